"""A table whose columns have types already: arrays, a data frame, or Parquet."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from ...settings import Limits
from ..table import HEAD_ROWS, SPOT_ROWS, SPOTS, Loaded
from .arrays import as_series
from .cells import as_text
from .single_table import SingleTable


def loaded(columns: Mapping[int, pl.Series], lines: np.ndarray | None = None) -> Loaded:
    """Columns in which every row is a case. Without `lines`, a row's line is its position from 1."""

    def lines_of(rows: np.ndarray) -> np.ndarray:
        return rows + 1 if lines is None else lines.take(rows)

    def text_of(row: int) -> str:
        return ", ".join(as_text(columns[index].slice(row, 1))[0] for index in sorted(columns))

    return Loaded(columns, lines_of, text_of)


class FrameTable(SingleTable):
    """Columns in memory, each converted only when it is wanted."""

    def __init__(self, names: Sequence[str], columns: Sequence[Any], limits: Limits) -> None:
        limits.check_columns(len(names))
        self.names = names
        self.is_all_sampled = not columns or len(columns[0]) <= HEAD_ROWS
        self._columns = columns
        self._series = cache(lambda index: as_series(columns[index], names[index]))

    def sample(self, index: int) -> list[str]:
        column = self._columns[index]
        rows = _sampled_rows(len(column))
        if hasattr(column, "iloc"):  # pandas can pick the rows first, which spares converting the rest
            return as_text(as_series(column.iloc[rows], self.names[index]))
        return as_text(self._series(index).gather(rows))

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        return loaded({index: self._series(index) for index in (*words, *numbers)})


def _sampled_rows(height: int) -> np.ndarray:
    """The head's rows, and those of evenly spaced runs from there to the end."""
    last_start = max(height - SPOT_ROWS, HEAD_ROWS)
    starts = np.linspace(HEAD_ROWS, last_start, SPOTS).astype(np.intp)
    runs = np.add.outer(starts, np.arange(SPOT_ROWS))
    rows = np.union1d(np.arange(HEAD_ROWS), runs)
    return rows[rows < height]
