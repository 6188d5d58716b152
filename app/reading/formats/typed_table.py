"""A table whose columns have types already: arrays, a data frame, or Parquet."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from ...errors import refusal
from ...settings import Limits
from ..table import HEAD_ROWS, SPOT_ROWS, SPOTS, Loaded, Table


def as_text(column: pl.Series) -> list[str]:
    """Cells as a CSV file would hold them."""
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        return ["" if cell is None else str(cell)[:200] for cell in column.to_list()]
    texts = column.cast(pl.String).fill_null("")
    if column.dtype == pl.Datetime:
        texts = texts.str.replace(r"( 00:00:00)?\.0+$", "")
    return (texts.str.strip_suffix(".0") if column.dtype.is_float() else texts).to_list()


def sampled_rows(height: int) -> np.ndarray:
    starts = np.linspace(HEAD_ROWS, max(height - SPOT_ROWS, HEAD_ROWS), SPOTS).astype(np.intp)
    rows = np.union1d(np.arange(HEAD_ROWS), starts[:, None] + np.arange(SPOT_ROWS))
    return rows[rows < height]


def loaded(columns: Mapping[int, pl.Series], lines: np.ndarray | None = None) -> Loaded:
    return Loaded(
        columns,
        lines_of=lambda rows: rows + 1 if lines is None else lines[rows],
        text_of=lambda row: ", ".join(as_text(columns[index].slice(row, 1))[0] for index in sorted(columns)),
    )


class FrameTable(Table):
    """Columns in memory, each converted only when it is wanted."""

    def __init__(self, names: Sequence[str], columns: Sequence[Any], limits: Limits) -> None:
        limits.check_columns(len(names))
        self.names, self._columns = names, columns
        self._series = cache(lambda index: as_series(columns[index], names[index]))
        self.is_all_sampled = not columns or len(columns[0]) <= HEAD_ROWS

    def sample(self, index: int) -> list[str]:
        column = self._columns[index]
        rows = sampled_rows(len(column))
        return as_text(
            as_series(column.iloc[rows], self.names[index])
            if hasattr(column, "iloc")
            else self._series(index).gather(rows)
        )

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        return loaded({index: self._series(index) for index in (*words, *numbers)})


def as_series(values: Any, name: str) -> pl.Series:
    """A list, an array, or a pandas or polars column."""
    if isinstance(values, pl.Series):
        return values
    if hasattr(values, "factorize") and getattr(values.dtype, "kind", "O") == "O":  # pandas' text, without a loop
        codes, distinct = values.factorize()
        return as_series([*distinct, None], name).gather(np.where(codes < 0, len(distinct), codes))
    if hasattr(values, "isna") and values.dtype.kind in "iuf" and not isinstance(values.dtype, np.dtype):
        values = values.to_numpy(dtype=float, na_value=np.nan)
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.empty((0, 0))
    array = array[:, 0] if array.shape[1:] == (1,) else array
    if array.ndim != 1:
        advice = " For predict_proba's two columns, pass the positive class's: [:, 1]." if array.ndim == 2 else ""
        raise refusal(f"It must have one value for each case, but its shape is {array.shape}.{advice}", name)
    if array.dtype.kind in "biufU":
        return pl.Series(array.astype(np.float32) if array.dtype == np.float16 else array)
    cells = [
        None if cell is None or (isinstance(cell, float) and math.isnan(cell)) or str(cell) in ("<NA>", "NaT") else cell
        for cell in array
    ]
    present = [cell for cell in cells if cell is not None]
    if present and all(isinstance(cell, bool | np.bool_) for cell in present):
        return pl.Series([None if cell is None else bool(cell) for cell in cells])
    if all(isinstance(cell, Real) for cell in present):
        return pl.Series([None if cell is None else float(cell) for cell in cells], dtype=pl.Float64)
    texts = pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    return texts.str.replace(r"[T ]00:00:00[.0]*$", "") if array.dtype.kind == "M" else texts
