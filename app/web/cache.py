"""Slow results, kept beside their dataset so that any worker can use them. A damaged one is worked out again.

A result is one file: a pickle, then its arrays. A large file is mapped, once in each process.
"""

import contextlib
import gc
import hashlib
import mmap
import os
import pickle
import struct
import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from .. import __version__
from ..files import appearing
from ..settings import MEGABYTE

Result = TypeVar("Result")
MOST_SMALL, MOST_MAPPED, LARGEST_COPIED = 96, 24, MEGABYTE
_ALIGNMENT = 64
_TRAILER = struct.Struct("<IQ")  # a checksum, and the length of the table of contents
_Stamp = tuple[int, int, int]


def _stamp(path: Path) -> _Stamp | None:
    with contextlib.suppress(OSError):
        return (found := path.stat()).st_ino, found.st_size, found.st_mtime_ns
    return None


class ResultCache:
    def __init__(self, make_room: Callable[[int], bool]) -> None:
        self._make_room, self._lock = make_room, threading.Lock()
        self._loaded = OrderedDict[Path, tuple[_Stamp, Any]]()

    def remember(
        self, directory: Path, key: object, compute: Callable[[], Result], wait_for_turn: Callable[[], bool]
    ) -> Result:
        """`key` must show all that the result depends on in its repr. `wait_for_turn` tells whether it had to wait."""
        path = directory / f"result-{hashlib.sha256(repr((__version__, key)).encode()).hexdigest()[:32]}"
        if (known := self._load(path)) or (wait_for_turn() and (known := self._load(path))):
            return known[0]  # type: ignore[no-any-return]
        result = compute()
        if result is not None:
            with contextlib.suppress(OSError):  # with no room to keep it, the result is still right
                self._save(path, result)
        return result

    def forget_deleted(self) -> None:
        """A mapped file keeps its data on the disk until it is let go."""
        with self._lock:
            gone = [path for path, (stamp, _) in self._loaded.items() if _stamp(path) != stamp]
            sizes = [self._loaded.pop(path)[0][1] for path in gone]
        if max(sizes, default=0) > LARGEST_COPIED:
            gc.collect()  # a page's template is garbage that still refers to its report

    def _load(self, path: Path) -> tuple[Any] | None:
        if not (stamp := _stamp(path)):
            return None
        with self._lock:
            if (known := self._loaded.get(path)) and known[0] == stamp:
                self._loaded.move_to_end(path)
                return (known[1],)
        try:
            result = _read(path, is_trusted=False)
        except (OSError, ValueError, struct.error):
            return None
        self._hold(path, stamp, result)
        return (result,)

    def _hold(self, path: Path, stamp: _Stamp, result: object) -> None:
        with self._lock:
            self._loaded[path] = stamp, result
            is_mapped = stamp[1] > LARGEST_COPIED
            alike = [other for other, (one, _) in self._loaded.items() if (one[1] > LARGEST_COPIED) == is_mapped]
            surplus = alike[: -(MOST_MAPPED if is_mapped else MOST_SMALL)]
            for other in surplus:
                del self._loaded[other]

    def _save(self, path: Path, result: object) -> None:
        buffers: list[pickle.PickleBuffer] = []
        parts = [
            memoryview(pickle.dumps(result, protocol=5, buffer_callback=buffers.append)),
            *(buffer.raw() for buffer in buffers),
        ]
        if not self._make_room(sum(map(len, parts))):
            return
        with appearing(path) as draft, draft.open("wb") as out:
            checksum, places = 0, []
            for part in parts:
                places += [out.tell(), out.tell() + len(part)]
                for piece in (part, bytes(-len(part) % _ALIGNMENT)):
                    out.write(piece)
                    checksum = zlib.crc32(piece, checksum)
            out.write(contents := struct.pack(f"<{len(places)}Q", *places))
            out.write(_TRAILER.pack(zlib.crc32(contents, checksum), len(places)))
        if stamp := _stamp(path):
            self._hold(path, stamp, _read(path, is_trusted=True))


def _read(path: Path, is_trusted: bool) -> Any:
    with path.open("rb") as file:
        is_large = os.fstat(file.fileno()).st_size > LARGEST_COPIED
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_large else file.read())
    checksum, count = _TRAILER.unpack(data[-_TRAILER.size :])
    body = data[: -_TRAILER.size]
    if not count or not (is_trusted or zlib.crc32(body) == checksum):
        raise ValueError("damaged")
    first, *arrays = (
        body[start:end] for start, end in list(pairwise(struct.unpack(f"<{count}Q", body[-8 * count :])))[::2]
    )
    return pickle.loads(first, buffers=arrays)
