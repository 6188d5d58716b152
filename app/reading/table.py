"""What every format gives: named columns, a sample of the rows as text, and whole columns on request."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..errors import Problem

# A table's sample is its head, and a short run of rows at each of several spots across the rest.
HEAD_ROWS = 400
SPOTS = 12
SPOT_ROWS = 25
LONGEST_CELL = 200  # characters that are kept of a list, an object or a long text that is only shown

NO_ROWS = np.empty(0, np.intp)


@dataclass(frozen=True)
class Loaded:
    """Columns of one length, by their index, and what is known of particular rows. Rows are counted from 0."""

    columns: Mapping[int, pl.Series]
    lines_of: Callable[[np.ndarray], np.ndarray]  # the lines on which these rows start in the file, counted from 1
    text_of: Callable[[int], str]  # a row, to quote
    unread: Mapping[int, pl.DataFrame] = field(default_factory=dict)  # `row` and `cell`, where a number was not plain
    filler: np.ndarray = field(default_factory=lambda: NO_ROWS)  # blank lines and the like, which are not cases
    closing: np.ndarray = field(default_factory=lambda: NO_ROWS)  # totals and notes under the cases
    ragged: np.ndarray = field(default_factory=lambda: NO_ROWS)  # rows whose fields do not match the columns
    hidden: np.ndarray = field(default_factory=lambda: NO_ROWS)  # rows that a workbook hides
    doubts: Sequence[Problem] = ()

    @property
    def height(self) -> int:
        return len(next(iter(self.columns.values())))


class DataTable(ABC):
    """An opened source. The sample is cheap, and decides which few columns are worth loading."""

    names: Sequence[str]  # one for each column; empty where there is none
    is_all_sampled = False  # the sample holds every row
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
        """Every row of the columns with these indices: `words` for labels and the like, and `numbers` for the rest.

        `numbers` gives each such column's decimal mark if its sampled cells are plain numbers, or else None.
        """
