"""A cap on the bytes under one directory, shared by all workers."""

import contextlib
import errno
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, FileLock

BLOCK = 4096


class Quota:
    """A running total spares each write a walk of the directory. Deletions reach it at the next recount."""

    def __init__(self, directory: Path, entries: Callable[[], list[Path]], most: int) -> None:
        self._directory, self._entries, self._most = directory, entries, most
        self._ledger = directory / "bytes-used"

    def take(self, size: int) -> None:
        with self._locked():
            used = int(self._ledger.read_text() or 0) if self._ledger.exists() else 0
            if used + size + BLOCK > self._most:
                used = self._measure()
            if used + size + BLOCK > self._most:
                raise OSError(errno.ENOSPC, "The store is full")
            self._ledger.write_text(str(used + size + BLOCK))

    def recount(self) -> None:
        with self._locked():
            self._ledger.write_text(str(self._measure()))

    def _locked(self) -> BaseFileLock:
        self._directory.stat()  # the lock would make a removed directory again, open to all
        return FileLock(self._directory / "bytes-used.lock", poll_interval=0.002)

    def _measure(self) -> int:
        total = 0
        for path in (path for entry in self._entries() for path in entry.glob("*")):
            with contextlib.suppress(FileNotFoundError):
                total += path.stat().st_size + BLOCK
        return total
