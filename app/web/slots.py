"""A limit on how many heavy jobs run at once, across all workers. A worker that dies frees its slot."""

import contextlib
import threading
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

THREADS = 16
# Each job in line holds a thread, and small requests need the rest.
_PLACES_IN_LINE = threading.BoundedSemaphore(THREADS // 2)


class Busy(Exception):
    pass


class Slots:
    def __init__(self, directory: Path, name: str, number: int, wait_seconds: float) -> None:
        self._paths = [directory / f"{name}-{index}.lock" for index in range(number)]
        self._wait_seconds = wait_seconds

    def claim(self) -> BaseFileLock:
        if lock := self._free_slot():
            return lock
        if not _PLACES_IN_LINE.acquire(blocking=False):
            raise Busy
        try:
            deadline = time.monotonic() + self._wait_seconds
            while time.monotonic() < deadline:
                time.sleep(0.03)
                if lock := self._free_slot():
                    return lock
            raise Busy
        finally:
            _PLACES_IN_LINE.release()

    def _free_slot(self) -> BaseFileLock | None:
        for path in self._paths:
            with contextlib.suppress(Timeout):
                return FileLock(path).acquire(blocking=False).lock
        return None
