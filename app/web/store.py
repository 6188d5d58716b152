"""Datasets kept between requests, each readable only by the browser that sent it.

A dataset is a directory. It appears and disappears by renaming, so none is ever seen half written.
"""

import contextlib
import hashlib
import json
import os
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import joblib
from filelock import FileLock, Timeout

from .. import __version__
from ..files import appearing
from ..forms import Values
from ..memo import Result
from ..reading.decode import size_of
from .quota import Quota
from .security import make_private

# The directory may hold other things, which are never touched.
_OURS = re.compile(r"[0-9a-f]{32}-[0-9a-f]{32}|(draft|deleted)-[0-9a-f]{16}")


class NotKept(Exception):
    """Expired, deleted, or another browser's: the three look alike from outside."""


@dataclass(frozen=True)
class Origin:
    name: str
    is_editable: bool


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Kept:
    id: str
    origin: Origin
    size: int
    _path: Path
    _quota: Quota

    def source(self) -> IO[bytes]:
        try:
            return (self._path / "source").open("rb")
        except FileNotFoundError as error:
            raise NotKept from error

    def typed_rows(self) -> str:
        """What the text area held when a file was used instead."""
        with contextlib.suppress(FileNotFoundError):
            return (self._path / "typed").read_bytes().decode()
        return ""

    def save_reading(self, values: Values) -> str:
        """Labels and column names are data too, so a URL holds only a key to them."""
        text = json.dumps(values, sort_keys=True)
        key = _digest(self._path.name + text)[:10]
        self._quota.take(len(text))
        with appearing(self._path / f"reading-{key}") as draft:
            draft.write_text(text)
        return key

    def reading(self, key: str) -> Values:
        try:
            return Values(json.loads((self._path / f"reading-{key}").read_text()))
        except (OSError, ValueError) as error:
            raise NotKept from error

    def note_progress(self, done: int, total: int) -> None:
        with contextlib.suppress(OSError):
            (self._path / "progress").write_text(str(done / total) if done < total else "")

    def progress(self) -> float:
        """Of the bootstrap, from 0 to 1, for whichever worker is asked."""
        with contextlib.suppress(OSError, ValueError):
            return float((self._path / "progress").read_text())
        return 0.0

    def remember(self, key: object, compute: Callable[[], Result]) -> Result:
        """Arrays come back memory-mapped, so a large result costs nothing to load."""
        path = self._path / f"result-{joblib.hash((__version__, key), coerce_mmap=True)}"
        with contextlib.suppress(FileNotFoundError):
            known: Result = joblib.load(path, mmap_mode="r")
            return known
        result = compute()
        # With no room to keep it, the result is still right: it will only be worked out again.
        with contextlib.suppress(OSError), appearing(path) as draft:
            joblib.dump(result, draft)
            self._quota.take(draft.stat().st_size)
        return result


class Store:
    """With `is_temporary`, the datasets added go when this server stops, or else when any other finds it gone."""

    def __init__(self, directory: Path, most_bytes: int, keep_seconds: float, is_temporary: bool = False) -> None:
        self._directory, self._keep_seconds = directory, keep_seconds
        self._quota = Quota(directory, self._entries, most_bytes)
        self._server = secrets.token_hex(8) if is_temporary else ""
        self._alive = self._lock_of(self._server)

    def prepare(self) -> None:
        """Make what is missing: a cleaner may remove the directory at any time."""
        make_private(self._directory.parent)
        self._directory.mkdir(exist_ok=True)
        if self._server and not os.path.exists(self._alive.lock_file):
            self._alive.release(force=True)
            self._alive.acquire()

    def check_writable(self) -> None:
        self.prepare()
        with tempfile.TemporaryFile(dir=self._directory):
            pass

    def add(self, owner: str, source: IO[bytes], origin: Origin, typed_rows: str = "") -> Kept:
        self.prepare()
        dataset_id, size = secrets.token_hex(8), size_of(source)
        self._quota.take(size + len(typed_rows))
        with appearing(self._path(owner, dataset_id)) as draft:
            draft.mkdir(mode=0o700)
            if self._server:
                (draft / "server").write_text(self._server)
            with (draft / "source").open("wb") as out:
                out.truncate(size)  # so that a recount meanwhile sees all of it
                shutil.copyfileobj(source, out, 1 << 20)
            if typed_rows:
                (draft / "typed").write_bytes(typed_rows.encode())
            (draft / "origin").write_text(json.dumps(asdict(origin)))
        return self.open(owner, dataset_id)

    def open(self, owner: str, dataset_id: str) -> Kept:
        path = self._path(owner, dataset_id)
        try:
            if self._has_expired(path):
                raise NotKept
            with contextlib.suppress(OSError):  # data on a disk that has become read-only can still be read
                os.utime(path)
            origin = Origin(**json.loads((path / "origin").read_text()))
            return Kept(dataset_id, origin, (path / "source").stat().st_size, path, self._quota)
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise NotKept from error

    def count(self, owner: str) -> int:
        return len(self._owned_by(owner))

    def delete(self, owner: str, dataset_id: str | None = None) -> None:
        """One of an owner's datasets, or all of them."""
        for path in self._owned_by(owner) if dataset_id is None else [self._path(owner, dataset_id)]:
            self._delete(path)

    def sweep(self) -> None:
        """Delete what has expired or lost its server, with any drafts that a killed worker left."""
        if not self._directory.exists():
            return
        for path in self._entries():
            with contextlib.suppress(FileNotFoundError):
                if self._has_expired(path) or self._is_orphan(path):
                    self._delete(path)
        self._quota.recount()

    def close(self) -> None:
        self._alive.release(force=True)
        self._server = ""
        self.sweep()
        Path(self._alive.lock_file).unlink(missing_ok=True)

    def _path(self, owner: str, dataset_id: str) -> Path:
        return self._directory / f"{_digest(owner)}-{_digest(owner + dataset_id)}"

    def _owned_by(self, owner: str) -> list[Path]:
        return list(self._directory.glob(f"{_digest(owner)}-*"))

    def _entries(self) -> list[Path]:
        """Including those of version 0.1.0's `fourfold serve`, which kept them by port."""
        found = (*self._directory.glob("*/"), *self._directory.parent.glob("port-*/datasets/*/"))
        return [path for path in found if _OURS.fullmatch(path.name)]

    def _lock_of(self, server: str) -> FileLock:
        return FileLock(self._directory.parent / f"server-{server}.lock", thread_local=False)

    def _has_expired(self, path: Path) -> bool:
        return time.time() - path.stat().st_mtime > self._keep_seconds

    def _is_orphan(self, path: Path) -> bool:
        if (server := (path / "server").read_text()) in ("", self._server):
            return False
        with contextlib.suppress(Timeout), self._lock_of(server).acquire(blocking=False):
            return True
        return False

    def _delete(self, path: Path) -> None:
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(path.rename(path.with_name(f"deleted-{secrets.token_hex(8)}")))
