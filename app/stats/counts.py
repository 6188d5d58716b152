"""The four cells of a confusion matrix, for one threshold or for many at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

# Counts in arrays are floats: whole up to 2^53, and their products cannot overflow.
Floats = NDArray[np.float64]
Cell = TypeVar("Cell", int, Floats)

MAX_COUNT = 10**15


@dataclass(frozen=True)
class Counts(Generic[Cell]):
    tp: Cell
    fp: Cell
    fn: Cell
    tn: Cell

    def __iter__(self) -> Iterator[Cell]:
        return iter((self.tp, self.fp, self.fn, self.tn))

    @property
    def positives(self) -> Cell:
        return self.tp + self.fn

    @property
    def negatives(self) -> Cell:
        return self.fp + self.tn

    @property
    def flagged(self) -> Cell:
        return self.tp + self.fp

    @property
    def cleared(self) -> Cell:
        return self.fn + self.tn

    @property
    def total(self) -> Cell:
        return self.flagged + self.cleared


def counts_at(columns: Counts[Floats], row: int) -> Counts[int]:
    return Counts(*(int(column[row]) for column in columns))
