"""A table whose columns have types already: arrays, a data frame, Parquet, SPSS or Stata."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from ...errors import InputError
from ...settings import Limits
from ..table import HEAD_ROWS, LONGEST_CELL, SPOT_ROWS, SPOTS, Loaded
from .arrays import as_series
from .cells import as_strings, as_text, is_plain, simplified, unusable
from .single_table import SingleTable

COLUMNS_SAMPLED_TOGETHER = 250
UNPACKS_TOO_FAR = "The columns in use unpack to more than"


def loaded(columns: Mapping[int, pl.Series], lines: np.ndarray | None = None) -> Loaded:
    """Columns in which every row is a case. Without `lines`, a row's line is its position from 1."""

    def lines_of(rows: np.ndarray) -> np.ndarray:
        return rows + 1 if lines is None else lines.take(rows)

    def text_of(row: int) -> str:
        return ", ".join(as_text(columns[index].slice(row, 1))[0] for index in sorted(columns))

    return Loaded(columns, lines_of, text_of)


class TypedTable(SingleTable):
    """A column that is not plain has no sample. So nothing proposes it or reads it, unless the user chooses it."""

    def __init__(self, names: Sequence[str], limits: Limits) -> None:
        limits.check_columns(len(names))
        self.names = names
        self._samples: dict[int, dict[int, pl.Series]] = {}  # by the first index of their batch

    @abstractmethod
    def _sampled(self, indices: range) -> dict[int, pl.Series]:
        """The sampled rows of those of the columns that are plain, simplified."""

    def sample(self, index: int) -> list[str]:
        first = index - index % COLUMNS_SAMPLED_TOGETHER
        if first not in self._samples:
            batch = range(first, min(first + COLUMNS_SAMPLED_TOGETHER, len(self.names)))
            self._samples[first] = _as_previews(self._sampled(batch))
        cells = self._samples[first].get(index)
        return [] if cells is None else cells.to_list()

    def _usable(self, index: int, column: pl.Series) -> pl.Series:
        """A whole column, simplified. It is refused unless it is plain."""
        return simplified(self._plain(index, column))

    def _plain(self, index: int, column: pl.Series) -> pl.Series:
        if not is_plain(column):
            raise unusable(self.names[index], column.dtype.base_type().__name__.lower())
        return column


def _as_previews(columns: Mapping[int, pl.Series]) -> dict[int, pl.Series]:
    """Each column as short texts. Those of one type are converted as one, since a call costs more than its cells."""
    indices_by_type = defaultdict(list)
    for index, column in columns.items():
        indices_by_type[column.dtype].append(index)
    previews = {}
    for indices in indices_by_type.values():
        joined = pl.concat([columns[index] for index in indices], rechunk=True)
        texts = as_strings(joined).str.head(LONGEST_CELL).fill_null("")
        height = len(columns[indices[0]])
        for place, index in enumerate(indices):
            previews[index] = texts.slice(place * height, height)
    return previews


class FrameTable(TypedTable):
    """Columns in memory, each converted only when it is wanted."""

    def __init__(self, names: Sequence[str], columns: Sequence[Any], limits: Limits) -> None:
        super().__init__(names, limits)
        height = len(columns[0]) if columns else 0
        self.is_all_sampled = height <= HEAD_ROWS
        self._columns = columns
        self._rows = _sampled_rows(height)
        self._series = cache(lambda index: _converted(columns[index], names[index]))

    def _sampled(self, indices: range) -> dict[int, pl.Series]:
        samples = {}
        for index in indices:
            with suppress(InputError):
                samples[index] = self._sampled_column(index)
        return samples

    def _sampled_column(self, index: int) -> pl.Series:
        column = self._columns[index]
        if self.is_all_sampled:
            return self._usable(index, self._series(index))
        if hasattr(column, "iloc"):  # pandas can pick the rows first, which spares converting the rest
            return self._usable(index, _converted(column.iloc[self._rows], self.names[index]))
        return simplified(self._plain(index, self._series(index)).gather(self._rows))

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        return loaded({index: self._usable(index, self._series(index)) for index in (*words, *numbers)})


def _converted(values: Any, name: str) -> pl.Series:
    try:
        return as_series(values, name)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a cell can be any object at all, and fail in any way
        raise unusable(name, str(getattr(values, "dtype", "object"))) from error


def _sampled_rows(height: int) -> np.ndarray:
    """The head's rows, and those of evenly spaced runs from there to the end."""
    last_start = max(height - SPOT_ROWS, HEAD_ROWS)
    starts = np.linspace(HEAD_ROWS, last_start, SPOTS).astype(np.intp)
    runs = np.add.outer(starts, np.arange(SPOT_ROWS))
    rows = np.union1d(np.arange(HEAD_ROWS), runs)
    return rows[rows < height]
