"""Slow steps of an analysis, as the server runs them: heavy ones take a slot, and a kept dataset's are remembered."""

from collections.abc import Callable
from dataclasses import dataclass

from ..memo import Result
from . import services
from .store import Kept

# A small workbook can unpack to a large table, and a few rows of counts can stand for many cases to resample.
_ALWAYS_HEAVY = {"sheet", "bootstrap"}
_NEVER_HEAVY = {"chart"}


@dataclass(frozen=True)
class Jobs:
    """A Memo. `scope` names the study that its results belong to."""

    size: int
    kept: Kept | None = None
    scope: object = None

    def __call__(self, name: str, inputs: object, compute: Callable[[], Result]) -> Result:
        def run() -> Result:
            if name in _ALWAYS_HEAVY or (self.size > services.LARGE_BYTES and name not in _NEVER_HEAVY):
                services.claim("large")
            return compute()

        return self.kept.remember((self.scope, name, inputs), run) if self.kept else run()
