"""What every format gives: named columns, a sample of the rows as text, and whole columns on request."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..errors import Problem

HEAD_ROWS, SPOTS, SPOT_ROWS = 400, 12, 25
NO_ROWS = np.empty(0, np.intp)


@dataclass(frozen=True)
class Loaded:
    """Columns of one length, by their index, and what is known of particular rows."""

    columns: Mapping[int, pl.Series]
    lines_of: Callable[[np.ndarray], np.ndarray]
    text_of: Callable[[int], str]  # a row, to quote
    unread: Mapping[int, pl.DataFrame] = field(default_factory=dict)  # `row` and `cell`, where a number was not plain
    filler: np.ndarray = field(default_factory=lambda: NO_ROWS)  # blank lines and the like, which are not cases
    closing: np.ndarray = field(default_factory=lambda: NO_ROWS)
    ragged: np.ndarray = field(default_factory=lambda: NO_ROWS)
    hidden: np.ndarray = field(default_factory=lambda: NO_ROWS)
    doubts: Sequence[Problem] = ()

    @property
    def height(self) -> int:
        return len(next(iter(self.columns.values())))


class Table(ABC):
    names: Sequence[str]  # one for each column; empty where there is none
    is_all_sampled = False
    is_sampled_throughout = True  # rather than only at the start
    header_line: int | None = None
    separator: str | None = None  # of text
    first_position = 0  # the index of the column that users count as the first
    hidden_columns: frozenset[int] = frozenset()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @abstractmethod
    def sample(self, index: int) -> list[str]:
        """A column's untrimmed cells in the first rows, and in runs from across the rest."""

    @abstractmethod
    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        """`numbers` gives each such column's decimal mark if its sampled cells are plain numbers, or else None."""
