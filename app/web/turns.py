"""Taking turns at heavy work, across all workers. Jobs wait in a lane by their cost. A dead worker frees its slot."""

import contextlib
import threading
import time
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

Lane = Literal["small", "large", "pdf"]
THREADS = 64
_THREADS_FOR_QUICK_REQUESTS = 16
_PLACES_IN_LINE = threading.BoundedSemaphore(THREADS - _THREADS_FOR_QUICK_REQUESTS)  # each job in line holds a thread
_POLL_SECONDS = 0.01


class Busy(Exception):
    """The job's turn did not come in time."""


class Overloaded(Busy):
    """Even the line is full."""


class Slots:
    """The slots of one lane. Each is a lock on a file, which the job releases when it is done."""

    def __init__(self, directory: Path, lane: str, number: int) -> None:
        self._paths = [directory / f"{lane}-{index}.lock" for index in range(number)]
        self._first_in_line = threading.Lock()  # only that one polls

    def take(self) -> BaseFileLock | None:
        """A slot, if one is free and nobody here is waiting for it."""
        if self._first_in_line.locked():
            return None
        return self._free_slot()

    def wait(self, seconds: float) -> BaseFileLock:
        """A slot, after waiting in line for at most so long."""
        if not _PLACES_IN_LINE.acquire(blocking=False):
            raise Overloaded
        try:
            return self._wait_in_line(seconds)
        finally:
            _PLACES_IN_LINE.release()

    def _wait_in_line(self, seconds: float) -> BaseFileLock:
        deadline = time.monotonic() + seconds
        if not self._first_in_line.acquire(timeout=seconds):
            raise Busy
        try:
            while (slot := self._free_slot()) is None:
                if time.monotonic() > deadline:
                    raise Busy
                time.sleep(_POLL_SECONDS)
            return slot
        finally:
            self._first_in_line.release()

    def _free_slot(self) -> BaseFileLock | None:
        for path in self._paths:
            with contextlib.suppress(Timeout):
                return FileLock(path).acquire(blocking=False).lock
        return None
