"""Taking turns at heavy work, across all workers. Jobs wait in a lane by their cost. A dead worker frees its slot."""

import contextlib
import threading
import time
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout

Lane = Literal["small", "large", "pdf"]
THREADS = 64
# Each job in line holds a thread, and quick requests need the rest.
_PLACES_IN_LINE = threading.BoundedSemaphore(THREADS - 16)


class Busy(Exception):
    """The job's turn did not come in time."""


class Overloaded(Busy):
    """Even the line is full."""


class Slots:
    def __init__(self, directory: Path, lane: str, number: int) -> None:
        self._paths = [directory / f"{lane}-{index}.lock" for index in range(number)]
        self._first_in_line = threading.Lock()  # only that one polls

    def take(self) -> BaseFileLock | None:
        """A slot, if one is free and nobody here is waiting for it."""
        return None if self._first_in_line.locked() else self._free_slot()

    def wait(self, seconds: float) -> BaseFileLock:
        deadline = time.monotonic() + seconds
        with contextlib.ExitStack() as stack:
            if not _PLACES_IN_LINE.acquire(blocking=False):
                raise Overloaded
            stack.callback(_PLACES_IN_LINE.release)
            if not self._first_in_line.acquire(timeout=seconds):
                raise Busy
            stack.callback(self._first_in_line.release)
            while not (lock := self._free_slot()):
                if time.monotonic() > deadline:
                    raise Busy
                time.sleep(0.01)
            return lock

    def _free_slot(self) -> BaseFileLock | None:
        for path in self._paths:
            with contextlib.suppress(Timeout):
                return FileLock(path).acquire(blocking=False).lock
        return None
