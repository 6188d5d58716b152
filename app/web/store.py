"""Datasets kept between requests, each readable only by the browser that sent it.

A dataset is a directory. It appears and disappears by renaming, so none is ever seen half written.
"""

import contextlib
import errno
import hashlib
import json
import os
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from ..files import appearing, size_of
from .forms import Texts
from .quota import BLOCK, Quota
from .security import make_private

# Of the store: what one browser may fill, and what all the browsers at one address may.
OWNERS_SHARE, ADDRESS_SHARE = 0.25, 0.5
MOST_READINGS = 100
# The directory may hold other things, which are never touched.
_OURS = re.compile(r"[0-9a-f]{32}-[0-9a-f]{32}|(draft|deleted)-[0-9a-f]{16}")


class NotKept(Exception):
    """Expired, deleted, or another browser's: the three look alike from outside."""


class OverShare(Exception):
    """One visitor has as much in the store as one visitor may."""


@dataclass(frozen=True)
class Origin:
    name: str
    is_editable: bool
    added: Sequence[str] = ()  # the names of further files, each of which is a group
    sheets: Sequence[str] = ()  # theirs, or blank


@dataclass(frozen=True)
class Sender:
    owner: str  # a random name, which only the browser's cookie knows
    address: str


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _source_name(place: int) -> str:
    return f"source-{place + 1}" if place else "source"


@dataclass(frozen=True)
class StoredDataset:
    id: str
    origin: Origin
    size: int
    path: Path

    def source(self, place: int = 0) -> IO[bytes]:
        try:
            return (self.path / _source_name(place)).open("rb")
        except FileNotFoundError as error:
            raise NotKept from error

    def typed_rows(self) -> str:
        """What the text area held when a file was used instead."""
        with contextlib.suppress(FileNotFoundError):
            return (self.path / "typed").read_bytes().decode()
        return ""

    def save_reading(self, values: Texts) -> str:
        """Labels and column names are data too, so a URL holds only a key to them. A full store still takes these."""
        text = json.dumps(values, sort_keys=True)
        key = _digest(self.path.name + text)[:10]
        with appearing(self.path / f"reading-{key}") as draft:
            draft.write_text(text)
        if len(readings := list(self.path.glob("reading-*"))) > MOST_READINGS:
            min(readings, key=os.path.getmtime).unlink(missing_ok=True)
        return key

    def reading(self, key: str) -> Texts:
        try:
            return Texts(json.loads((self.path / f"reading-{key}").read_text()))
        except (OSError, ValueError) as error:
            raise NotKept from error

    def note_progress(self, done: int, total: int) -> None:
        with contextlib.suppress(OSError):
            (self.path / "progress").write_text(str(done / total) if done < total else "")

    def progress(self) -> float:
        """Of the bootstrap, from 0 to 1, for whichever worker is asked."""
        with contextlib.suppress(OSError, ValueError):
            return float((self.path / "progress").read_text())
        return 0.0


class Store:
    """With `is_temporary`, the datasets added go when this server stops, or else when any other finds it gone."""

    def __init__(self, directory: Path, most_bytes: int, keep_seconds: float, is_temporary: bool = False) -> None:
        self._directory, self._keep_seconds = directory, keep_seconds
        self.quota = Quota(directory, self._entries, most_bytes)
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

    def add(self, sender: Sender, sources: Sequence[IO[bytes]], origin: Origin, typed_rows: str = "") -> StoredDataset:
        self.prepare()
        dataset_id, sizes = secrets.token_hex(8), list(map(size_of, sources))
        size, address = (
            sum(sizes) + len(typed_rows),
            f"from-{_digest(sender.address)[:4]}",
        )  # too short to tell whose it is
        theirs = (self._owned_by(sender.owner), [path.parent for path in self._directory.glob(f"*/{address}")])
        for paths, share in zip(theirs, (OWNERS_SHARE, ADDRESS_SHARE), strict=True):
            if paths and size + sum(map(_size_of_data, paths)) > share * self.quota.most:
                raise OverShare
        if not self.quota.make_room(size + 4 * BLOCK):
            raise OSError(errno.ENOSPC, "The store is full")
        with appearing(self._path(sender.owner, dataset_id)) as draft:
            draft.mkdir(mode=0o700)
            (draft / address).touch()
            if self._server:
                (draft / "server").write_text(self._server)
            for place, source in enumerate(sources):
                with (draft / _source_name(place)).open("wb") as out:
                    out.truncate(sizes[place])  # so that a recount meanwhile sees all of it
                    shutil.copyfileobj(source, out, 1 << 20)
            if typed_rows:
                (draft / "typed").write_bytes(typed_rows.encode())
            (draft / "origin").write_text(json.dumps(asdict(origin)))
        return self.open(sender.owner, dataset_id)

    def open(self, owner: str, dataset_id: str) -> StoredDataset:
        path = self._path(owner, dataset_id)
        try:
            if self._has_expired(path):
                raise NotKept
            with contextlib.suppress(OSError):  # data on a disk that has become read-only can still be read
                os.utime(path)
            origin = Origin(**json.loads((path / "origin").read_text()))
            size = sum((path / _source_name(place)).stat().st_size for place in range(len(origin.added) + 1))
            return StoredDataset(dataset_id, origin, size, path)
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
        self.quota.recount()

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


def _size_of_data(path: Path) -> int:
    with contextlib.suppress(FileNotFoundError):
        return sum(
            one.stat().st_size + BLOCK for one in path.iterdir() if not one.name.startswith(("result-", "draft-"))
        )
    return 0
