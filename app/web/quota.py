"""A cap on the bytes in the store, shared by all workers. Results can be worked out again, so they give way to data."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, FileLock

BLOCK = 4096


class Quota:
    """A running total spares each write a walk of the directory. Deletions reach it at the next recount."""

    def __init__(self, directory: Path, entries: Callable[[], list[Path]], most: int) -> None:
        self._directory, self._entries, self.most = directory, entries, most
        self._ledger = directory / "bytes-used"

    def make_room(self, size: int) -> bool:
        with self._locked():
            used, size = self._used(), size + BLOCK
            if used + size > self.most:
                files = self._files()
                results = sorted((one for one in files if one[2].name.startswith("result-")), reverse=True)
                used = sum(one[1] for one in files)
                if used - sum(one[1] for one in results) + size > self.most:
                    return False
                while used + size > self.most:
                    _, freed, path = results.pop()  # that of the dataset used longest ago
                    path.unlink(missing_ok=True)
                    used -= freed
            self._ledger.write_text(str(used + size))
        return True

    def recount(self) -> None:
        with self._locked():
            self._ledger.write_text(str(sum(size for _, size, _ in self._files())))

    def _used(self) -> int:
        with contextlib.suppress(OSError, ValueError):
            return int(self._ledger.read_text())
        return self.most

    def _locked(self) -> BaseFileLock:
        self._directory.stat()  # the lock would make a removed directory again, open to all
        return FileLock(self._directory / "bytes-used.lock", poll_interval=0.002)

    def _files(self) -> list[tuple[float, int, Path]]:
        found = []
        for entry in self._entries():
            for path in entry.glob("*"):
                with contextlib.suppress(FileNotFoundError):
                    found.append((entry.stat().st_mtime, path.stat().st_size + BLOCK, path))
        return found
