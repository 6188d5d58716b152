"""A cap on the bytes in the store, shared by all workers. Results can be worked out again, so they give way to data."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from .cache import RESULT_PREFIX

BLOCK = 4096  # what each file is charged beyond its size


class _File(NamedTuple):
    dataset_used_at: float
    size: int
    path: Path


class Quota:
    """A running total spares each write a walk of the directory. Deletions reach it at the next recount.

    `folders` lists the folders that count. `release` is called with a result's path just before it is removed.
    """

    def __init__(
        self, directory: Path, most: int, folders: Callable[[], list[Path]], release: Callable[[Path], None]
    ) -> None:
        self.most = most
        self._directory = directory
        self._folders = folders
        self._release = release
        self._ledger = directory / "bytes-used"

    def make_room(self, size: int) -> bool:
        """Whether a file of this size fits, if need be by removing results. If so, it is counted as written."""
        needed = size + BLOCK
        allowed = self.most - needed
        with self._locked():
            used = self._recorded_total()
            if used > allowed:
                used = self._remove_results_down_to(allowed)
            if used > allowed:
                return False
            self._ledger.write_text(str(used + needed))
        return True

    def recount(self) -> None:
        with self._locked():
            used = sum(file.size for file in self._files())
            self._ledger.write_text(str(used))

    def _remove_results_down_to(self, allowed: int) -> int:
        """The bytes in use afterwards. No result is removed if removing all of them would not be enough."""
        files = self._files()
        used = sum(file.size for file in files)
        results = [file for file in files if file.path.name.startswith(RESULT_PREFIX)]
        if used - sum(result.size for result in results) > allowed:
            return used
        for result in sorted(results):  # those of the dataset used longest ago come first
            if used <= allowed:
                break
            self._release(result.path)
            with contextlib.suppress(PermissionError):  # on Windows, a request is still using it
                result.path.unlink(missing_ok=True)
                used -= result.size
        return used

    def _recorded_total(self) -> int:
        """What the ledger says. Without one the store counts as full, so that its files are counted afresh."""
        try:
            return int(self._ledger.read_text())
        except (OSError, ValueError):
            return self.most

    def _locked(self) -> BaseFileLock:
        self._directory.stat()  # the lock would make a removed directory again, open to all
        return FileLock(self._directory / "bytes-used.lock", poll_interval=0.002)

    def _files(self) -> list[_File]:
        files = []
        for folder in self._folders():
            for path in folder.glob("*"):
                with contextlib.suppress(FileNotFoundError):
                    files.append(_File(folder.stat().st_mtime, path.stat().st_size + BLOCK, path))
        return files
