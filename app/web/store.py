"""Datasets kept between requests, each readable only by the browser that sent it.

A dataset is a directory. It appears and disappears by renaming, so none is ever seen half written.

A dataset never changes: an edit, or adding or removing a file, makes a new one of the same family. The user sees a
family as one set of data, so it is counted and deleted as one. Each member expires by itself.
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

from ..files import DRAFT_PREFIX, appearing, size_of
from ..reading.sources.files import Source
from .cache import RESULT_PREFIX, ResultCache
from .forms import Texts
from .quota import BLOCK, Quota
from .security import make_private

OWNERS_SHARE = 0.25  # of the store, that one browser may fill
ADDRESS_SHARE = 0.5  # that all the browsers at one address may fill
MOST_READINGS = 100
# How the names of sources that are not files start.
PASTED = "Pasted data"
EXAMPLE = "Example: "
_FAMILY_LENGTH = 16  # characters
_SMALL_FILES = 4  # for which a new dataset needs room beside its sources
_COPY_BYTES = 1 << 20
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
    added: Sequence[str] = ()  # the names of further files
    family: str = ""  # that of the dataset from which this one was made, if any

    @property
    def names(self) -> list[str]:
        return [self.name, *self.added]

    @property
    def has_no_file(self) -> bool:
        """Whether the first source was pasted or is an example, so that the user has no file of it."""
        return self.name.startswith((PASTED, EXAMPLE))


@dataclass(frozen=True)
class Sender:
    owner: str  # a random name, which only the browser's cookie knows
    address: str


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _source_name(place: int) -> str:
    return f"source-{place + 1}" if place else "source"


def _new_id(family: str) -> str:
    """An id that starts with its family's, so that the family can be told after the dataset itself has gone."""
    return family + secrets.token_hex(_FAMILY_LENGTH // 2)


def _address_marker(sender: Sender) -> str:
    """The name of an empty file in each dataset from this address. It is too short to tell whose address it is."""
    return f"from-{_digest(sender.address)[:4]}"


def _read_origin(folder: Path) -> Origin:
    fields = json.loads((folder / "origin").read_text())
    if fields.pop("sheets", None):
        raise ValueError("Version 0.2.0 read added files by other rules, so their figures could change unnoticed.")
    return Origin(**fields)


def _size_of_data(folder: Path) -> int:
    """The bytes that count towards a visitor's share, which leave out results."""
    try:
        files = [path for path in folder.iterdir() if not path.name.startswith((RESULT_PREFIX, DRAFT_PREFIX))]
        return sum(path.stat().st_size + BLOCK for path in files)
    except FileNotFoundError:
        return 0


@dataclass(frozen=True)
class StoredDataset:
    id: str
    origin: Origin
    size: int
    path: Path

    @property
    def family(self) -> str:
        """The id of the first dataset in the line of edits that led to this one."""
        return self.origin.family or self.id

    @property
    def sources(self) -> list[Source]:
        return [Source(name, self.path / _source_name(place)) for place, name in enumerate(self.origin.names)]

    def source(self, place: int = 0) -> IO[bytes]:
        try:
            return (self.path / _source_name(place)).open("rb")
        except FileNotFoundError as error:
            raise NotKept from error

    def typed_rows(self) -> str:
        """What the text area held when a file was used instead."""
        try:
            return (self.path / "typed").read_bytes().decode()
        except FileNotFoundError:
            return ""

    def save_reading(self, values: Texts) -> str:
        """A key to these values for use in a URL, because labels and column names are data too.

        A full store still takes these.
        """
        text = json.dumps(values, sort_keys=True)
        key = _digest(self.path.name + text)[:10]
        with appearing(self.path / f"reading-{key}") as draft:
            draft.write_text(text)
        readings = list(self.path.glob("reading-*"))
        if len(readings) > MOST_READINGS:
            oldest = min(readings, key=os.path.getmtime)
            oldest.unlink(missing_ok=True)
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
        """How far the bootstrap has got, from 0 to 1. It is kept in a file because any worker may be asked."""
        try:
            return float((self.path / "progress").read_text())
        except (OSError, ValueError):
            return 0.0


class Store:
    """The datasets in one directory, with their cached results and the cap on their size.

    With `is_temporary`, the datasets added go when this server stops, or else when any other finds it gone.
    """

    def __init__(self, directory: Path, most_bytes: int, keep_seconds: float, is_temporary: bool = False) -> None:
        self._directory = directory
        self._keep_seconds = keep_seconds
        self.cache: ResultCache = ResultCache(make_room=lambda size: self.quota.make_room(size))
        self.quota: Quota = Quota(directory, most_bytes, folders=self._folders, release=self.cache.release)
        # A temporary server writes its name in its datasets, and holds a lock of that name while it runs.
        self._server = secrets.token_hex(8) if is_temporary else ""
        self._running_lock = self._lock_of(self._server)

    def prepare(self) -> None:
        """Make what is missing: a cleaner may remove the directory at any time."""
        make_private(self._directory.parent)
        self._directory.mkdir(exist_ok=True)
        if self._server and not os.path.exists(self._running_lock.lock_file):
            self._running_lock.release(force=True)
            self._running_lock.acquire()

    def check_writable(self) -> None:
        self.prepare()
        with tempfile.TemporaryFile(dir=self._directory):
            pass

    def add(self, sender: Sender, sources: Sequence[IO[bytes]], origin: Origin, typed_rows: str = "") -> StoredDataset:
        """A new dataset. One that is made from an earlier one must name that one's family in its `origin`."""
        self.prepare()
        size = sum(size_of(source) for source in sources) + len(typed_rows)
        self._check_shares(sender, size)
        if not self.quota.make_room(size + _SMALL_FILES * BLOCK):
            raise OSError(errno.ENOSPC, "The store is full")
        dataset_id = _new_id(origin.family)
        with appearing(self._folder(sender.owner, dataset_id)) as draft:
            draft.mkdir(mode=0o700)
            (draft / _address_marker(sender)).touch()
            if self._server:
                (draft / "server").write_text(self._server)
            for place, source in enumerate(sources):
                with (draft / _source_name(place)).open("wb") as out:
                    out.truncate(size_of(source))  # so that a recount meanwhile sees all of it
                    shutil.copyfileobj(source, out, _COPY_BYTES)
            if typed_rows:
                (draft / "typed").write_bytes(typed_rows.encode())
            (draft / "origin").write_text(json.dumps(asdict(origin)))
        return self.open(sender.owner, dataset_id)

    def open(self, owner: str, dataset_id: str) -> StoredDataset:
        """The dataset, whose time to expiry starts again."""
        folder = self._folder(owner, dataset_id)
        try:
            if self._has_expired(folder):
                raise NotKept
            with contextlib.suppress(OSError):  # data on a disk that has become read-only can still be read
                os.utime(folder)
            origin = _read_origin(folder)
            sources = [folder / _source_name(place) for place in range(1 + len(origin.added))]
            size = sum(source.stat().st_size for source in sources)
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise NotKept from error
        return StoredDataset(dataset_id, origin, size, folder)

    def count(self, owner: str) -> int:
        """The number of families that an owner has."""
        return len({self._first_of_family(owner, folder) for folder in self._owned_by(owner)})

    def delete(self, owner: str, dataset_id: str | None = None) -> None:
        """Delete the whole family of a dataset, which may itself have expired, or else all that an owner has."""
        folders = self._owned_by(owner)
        if dataset_id is not None:
            first = self._folder(owner, dataset_id[:_FAMILY_LENGTH])
            named = self._folder(owner, dataset_id)
            folders = [folder for folder in folders if folder == named or self._first_of_family(owner, folder) == first]
        for folder in folders:
            self._delete(folder)

    def sweep(self) -> None:
        """Delete what has expired or lost its server, with any drafts that a killed worker left."""
        if not self._directory.exists():
            return
        for folder in self._folders():
            with contextlib.suppress(FileNotFoundError):
                if self._has_expired(folder) or self._is_orphan(folder):
                    self._delete(folder)
        self.quota.recount()

    def close(self) -> None:
        """Delete the datasets of this temporary server, by making them orphans."""
        self._running_lock.release(force=True)
        self._server = ""
        self.sweep()
        Path(self._running_lock.lock_file).unlink(missing_ok=True)

    def _check_shares(self, sender: Sender, size: int) -> None:
        """Refuse data that would take a browser or an address over its share. A first dataset may be of any size."""
        from_address = [marker.parent for marker in self._directory.glob(f"*/{_address_marker(sender)}")]
        for folders, share in ((self._owned_by(sender.owner), OWNERS_SHARE), (from_address, ADDRESS_SHARE)):
            used = sum(_size_of_data(folder) for folder in folders)
            if folders and used + size > share * self.quota.most:
                raise OverShare

    def _folder(self, owner: str, dataset_id: str) -> Path:
        return self._directory / f"{_digest(owner)}-{_digest(owner + dataset_id)}"

    def _owned_by(self, owner: str) -> list[Path]:
        return list(self._directory.glob(f"{_digest(owner)}-*"))

    def _folders(self) -> list[Path]:
        return [folder for folder in self._directory.glob("*/") if _OURS.fullmatch(folder.name)]

    def _first_of_family(self, owner: str, folder: Path) -> Path:
        """The folder of the first dataset in this one's family, whether or not that is still there."""
        try:
            family = _read_origin(folder).family
        except (OSError, ValueError):  # deleted meanwhile, or damaged
            return folder
        return self._folder(owner, family) if family else folder

    def _lock_of(self, server: str) -> FileLock:
        return FileLock(self._directory.parent / f"server-{server}.lock", thread_local=False)

    def _has_expired(self, folder: Path) -> bool:
        return time.time() - folder.stat().st_mtime > self._keep_seconds

    def _is_orphan(self, folder: Path) -> bool:
        """Whether a temporary server added this dataset and is no longer running."""
        try:
            server = (folder / "server").read_text()
        except FileNotFoundError:
            return False
        if server in ("", self._server):
            return False
        try:
            with self._lock_of(server).acquire(blocking=False):
                return True
        except Timeout:
            return False

    def _delete(self, folder: Path) -> None:
        self.cache.release(folder)
        with contextlib.suppress(FileNotFoundError):
            renamed = folder.rename(folder.with_name(f"deleted-{secrets.token_hex(8)}"))
            shutil.rmtree(renamed)
