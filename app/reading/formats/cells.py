"""Cells of any type, as a CSV file would hold them."""

import polars as pl

from ..table import LONGEST_CELL


def as_strings(column: pl.Series) -> pl.Series:
    """The column as text, with null where a value is missing."""
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        shown = [None if cell is None else str(cell)[:LONGEST_CELL] for cell in column.to_list()]
        return pl.Series(shown, dtype=pl.String)
    texts = column.cast(pl.String)
    if column.dtype == pl.Datetime:
        texts = texts.str.replace(r"( 00:00:00)?\.0+$", "")
    if column.dtype.is_float():
        texts = texts.str.strip_suffix(".0")
    return texts


def as_text(column: pl.Series) -> list[str]:
    """A few cells as text, which is empty where a value is missing."""
    return as_strings(column).fill_null("").to_list()
