"""Datasets kept between requests, each readable only by the browser that sent it.

A dataset is a directory. It appears and disappears by renaming, so none is ever seen half written.
"""

import contextlib
import hashlib
import json
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import joblib

from app import __version__
from app.forms import Values
from app.memo import Result
from app.reading.decode import size_of
from app.web.quota import Quota


class NotKept(Exception):
    """Expired, deleted, or another browser's: the three look alike from outside."""


@dataclass(frozen=True)
class Origin:
    name: str
    is_editable: bool


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@contextlib.contextmanager
def _appearing(path: Path) -> Iterator[Path]:
    """A name to write to, which becomes `path` once the writing is done."""
    draft = path.with_name(f"draft-{secrets.token_hex(8)}")
    try:
        yield draft
        draft.replace(path)
    finally:
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)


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

    def save_reading(self, values: Values) -> str:
        """Labels and column names are data too, so a URL holds only a key to them."""
        text = json.dumps(values, sort_keys=True)
        key = _digest(self._path.name + text)[:10]
        self._quota.take(len(text))
        with _appearing(self._path / f"reading-{key}") as draft:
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
        with contextlib.suppress(OSError), _appearing(path) as draft:
            joblib.dump(result, draft)
            self._quota.take(draft.stat().st_size)
        return result


class Store:
    def __init__(self, directory: Path, most_bytes: int, keep_seconds: float) -> None:
        self._directory, self._keep_seconds = directory, keep_seconds
        self._quota = Quota(directory, most_bytes)

    def _path(self, owner: str, dataset_id: str) -> Path:
        return self._directory / f"{_digest(owner)}-{_digest(owner + dataset_id)}"

    def add(self, owner: str, source: IO[bytes], origin: Origin) -> Kept:
        dataset_id, size = secrets.token_hex(8), size_of(source)
        self._quota.take(size)
        with _appearing(self._path(owner, dataset_id)) as draft:
            draft.mkdir()
            with (draft / "source").open("wb") as out:
                out.truncate(size)  # so that a recount meanwhile sees all of it
                shutil.copyfileobj(source, out, 1 << 20)
            (draft / "origin").write_text(json.dumps(asdict(origin)))
        return self.open(owner, dataset_id)

    def open(self, owner: str, dataset_id: str) -> Kept:
        path = self._path(owner, dataset_id)
        try:
            if self._has_expired(path):
                raise NotKept
            os.utime(path)
            origin = Origin(**json.loads((path / "origin").read_text()))
            return Kept(dataset_id, origin, (path / "source").stat().st_size, path, self._quota)
        except (FileNotFoundError, ValueError) as error:
            raise NotKept from error

    def delete_all(self, owner: str) -> None:
        for path in self._directory.glob(f"{_digest(owner)}-*"):
            self._delete(path)

    def sweep(self) -> None:
        """Delete what has expired, with any drafts that a killed worker left."""
        for path in self._directory.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if path.is_dir() and self._has_expired(path):
                    self._delete(path)
        self._quota.recount()

    def _has_expired(self, path: Path) -> bool:
        return time.time() - path.stat().st_mtime > self._keep_seconds

    def _delete(self, path: Path) -> None:
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(path.rename(path.with_name(f"deleted-{secrets.token_hex(8)}")))
