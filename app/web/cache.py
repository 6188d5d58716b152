"""Slow results, kept beside their dataset so that any worker can use them. A damaged one is worked out again.

Each process also holds the results that it used last, so that a large file is mapped only once.
"""

import contextlib
import gc
import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from .. import __version__
from . import result_file

Result = TypeVar("Result")
RESULT_PREFIX = "result-"
MOST_SMALL = 96
MOST_MAPPED = 24  # each takes a file descriptor


class _Stamp(NamedTuple):
    """What tells a file from one that has taken its place."""

    inode: int
    size: int
    modified_ns: int

    @property
    def is_mapped(self) -> bool:
        return self.size > result_file.LARGEST_COPIED


class _Held(NamedTuple):
    stamp: _Stamp
    result: Any


def _stamp_of(path: Path) -> _Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


class ResultCache:
    def __init__(self, make_room: Callable[[int], bool]) -> None:
        self._make_room = make_room
        self._lock = threading.Lock()
        self._held = OrderedDict[Path, _Held]()  # the one used longest ago comes first

    def remember(
        self, directory: Path, key: object, compute: Callable[[], Result], wait_for_turn: Callable[[], bool]
    ) -> Result:
        """The result kept under `key`, or else that of `compute`, which is kept unless it is None.

        `key` must show all that the result depends on in its repr. `wait_for_turn` tells whether it had to wait.
        """
        digest = hashlib.sha256(repr((__version__, key)).encode()).hexdigest()[:32]
        path = directory / f"{RESULT_PREFIX}{digest}"
        known = self._load(path)
        if known is None and wait_for_turn():
            known = self._load(path)  # another request may have worked it out meanwhile
        if known is not None:
            return cast(Result, known)
        result = compute()
        if result is not None:
            with contextlib.suppress(OSError):  # with no room to keep it, the result is still right
                self._save(path, result)
        return result

    def release(self, doomed: Path) -> None:
        """Let go of a result, or of all in a folder. Windows can neither delete a mapped file nor rename its folder."""
        self._forget(lambda path, stamp: doomed in (path, path.parent))

    def forget_deleted(self) -> None:
        """Let go of what another worker has deleted. Until then, a mapped file keeps its data on the disk."""
        self._forget(lambda path, stamp: _stamp_of(path) != stamp)

    def _forget(self, should_go: Callable[[Path, _Stamp], bool]) -> None:
        with self._lock:
            going = {path: held.stamp for path, held in self._held.items() if should_go(path, held.stamp)}
            for path in going:
                del self._held[path]
        if any(stamp.is_mapped for stamp in going.values()):
            gc.collect()  # a page's template is garbage that still refers to its report

    def _load(self, path: Path) -> Any:
        """The result, or None if it is missing or damaged."""
        stamp = _stamp_of(path)
        if stamp is None:
            return None
        with self._lock:
            held = self._held.get(path)
            if held and held.stamp == stamp:
                self._held.move_to_end(path)
                return held.result
        try:
            result = result_file.read(path, verify=True)
        except (OSError, ValueError):
            return None
        self._hold(path, stamp, result)
        return result

    def _save(self, path: Path, result: object) -> None:
        parts = result_file.parts_of(result)
        if not self._make_room(sum(len(part) for part in parts)):
            return
        result_file.write(path, parts)
        stamp = _stamp_of(path)
        if stamp is not None:
            # What is held is read back from the file, so that the arrays just computed can be freed.
            self._hold(path, stamp, result_file.read(path, verify=False))

    def _hold(self, path: Path, stamp: _Stamp, result: object) -> None:
        most = MOST_MAPPED if stamp.is_mapped else MOST_SMALL
        with self._lock:
            self._held[path] = _Held(stamp, result)
            alike = [other for other, held in self._held.items() if held.stamp.is_mapped == stamp.is_mapped]
            if len(alike) > most:
                del self._held[alike[0]]
