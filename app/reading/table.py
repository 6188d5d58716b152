"""What every source gives: named columns, a sample of the rows as text, and whole columns on request."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np
import polars as pl

from ..cases import Join, Part
from ..errors import Problem
from ..stats.counts import Floats

# A table's sample is its head, and a short run of rows at each of several spots across the rest.
HEAD_ROWS = 400
SPOTS = 12
SPOT_ROWS = 25
LONGEST_CELL = 200  # characters that are kept of a list, an object or a long text that is only shown

ROW_OF_A_CASE = "Each row needs a label and a score, such as 1,0.87."

NO_ROWS = np.empty(0, np.intp)


class Provenance(Enum):
    """Where a column comes from, which limits what it may be proposed as."""

    DATA = auto()
    PART_NAME = auto()  # the added column `file` or `sheet`
    JOIN_KEY = auto()  # the ID by which the labels were found
    LABELS_FILE = auto()


@dataclass(frozen=True)
class Wanted:
    """The columns to read, by their indices."""

    words: Sequence[int] = ()  # with few values, such as labels
    numbers: Sequence[int] = ()
    ids: Sequence[int] = ()  # with many values, which are left as they are stored
    decimal_mark: str | None = None  # if the user stated it

    @property
    def indices(self) -> list[int]:
        return [*self.words, *self.numbers, *self.ids]

    def renumbered(self, own: Mapping[int, int]) -> "Wanted":
        """Those of the columns that another table has, by its own indices."""

        def among(indices: Sequence[int]) -> list[int]:
            return [own[index] for index in indices if index in own]

        return Wanted(among(self.words), among(self.numbers), among(self.ids), self.decimal_mark)


@dataclass(frozen=True)
class Measurements:
    """A number for each row, and the rows in which it was not a plain one."""

    values: Floats  # not finite in the rows below, apart from those beyond a limit
    missing: np.ndarray
    blank: np.ndarray  # among the missing
    garbled: np.ndarray
    beyond_limit: np.ndarray
    unit: str = ""  # that was written with the numbers
    doubts: Sequence[Problem] = ()


@dataclass(frozen=True)
class Loaded:
    """Columns of one length, by their index, and what is known of particular rows. Rows are counted from 0."""

    columns: Mapping[int, pl.Series]
    lines_of: Callable[[np.ndarray], np.ndarray]  # the lines on which these rows start in their file, counted from 1
    text_of: Callable[[int], str]  # a row, to quote
    numbers: Mapping[int, Measurements] = field(default_factory=dict)
    unread: Mapping[int, pl.DataFrame] = field(default_factory=dict)  # `row` and `cell`, where a number was not plain
    filler: np.ndarray = field(default_factory=lambda: NO_ROWS)  # blank lines and the like, which are not cases
    closing: np.ndarray = field(default_factory=lambda: NO_ROWS)  # totals and notes under the cases
    ragged: np.ndarray = field(default_factory=lambda: NO_ROWS)  # rows whose fields do not match the columns
    hidden: np.ndarray = field(default_factory=lambda: NO_ROWS)  # rows that a workbook hides
    doubts: Sequence[Problem] = ()
    files_of: Callable[[np.ndarray], list[str]] | None = None  # the names of these rows' files, if there are several

    @cached_property
    def is_case(self) -> np.ndarray:
        """Whether each row is neither filler nor a closing total."""
        is_case = np.ones(self.height, bool)
        is_case[self.filler] = False
        is_case[self.closing] = False
        return is_case

    @property
    def height(self) -> int:
        if self.columns:
            return len(next(iter(self.columns.values())))
        return len(next(iter(self.numbers.values())).values)


class DataTable(ABC):
    """Opened data. The sample is cheap, and decides which few columns are worth reading."""

    names: Sequence[str]  # one for each column; empty where there is none
    is_all_sampled = False  # the sample holds every row
    is_sampled_throughout = True  # rather than only at the start
    header_line: int | None = None
    separator: str | None = None  # of text
    encoding: str | None = None  # of text, unless it is plain ASCII
    first_position = 0  # the index of the column that users count as the first
    hidden_columns: frozenset[int] = frozenset()
    parts: tuple[Part, ...] = ()  # the files and sheets that it was read from
    sheets: tuple[str, ...] = ()  # all that their workbooks have
    join: Join | None = None

    @abstractmethod
    def sample(self, index: int) -> list[str]:
        """A column's untrimmed cells in the first rows, and in runs from across the rest.

        All columns have the same rows, except that a file of labels has a sample of its own.
        """

    @abstractmethod
    def read(self, wanted: Wanted) -> Loaded:
        """Every row of some columns: the words and IDs in `columns`, and the numbers in `numbers`."""

    @cached_property
    def plain_column(self) -> int:
        """The index of a column that can be read, for when only the rows themselves matter."""
        indices = range(self.first_position, len(self.names))
        return next((index for index in indices if self.sample(index)), self.first_position)

    @cached_property
    def sampled_rows(self) -> int:
        return len(self.sample(self.plain_column))

    def provenance(self, index: int) -> Provenance:
        return Provenance.DATA

    def doubts_about(self, indices: Collection[int]) -> list[Problem]:
        """What must be settled before these columns can be read. The answers may change which columns there are."""
        return []
