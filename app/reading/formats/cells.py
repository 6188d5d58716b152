"""Cells of any type, as a CSV file would hold them."""

import polars as pl

from ...errors import InputError, refusal
from ...text import quoted
from ..table import LONGEST_CELL
from .arrow_schema import ArrowType
from .times import endless_dates_as_text, has_endless_dates, with_arrow_type

LONGEST_LIST = 16  # numbers, such as each class's probability. A longer one is an embedding or the like.


def is_plain(column: pl.Series) -> bool:
    """Whether each cell is one value or a few numbers. No other column is shown or read."""
    if isinstance(column.dtype, pl.BaseExtension):
        return is_plain(column.ext.storage())
    return not column.dtype.is_nested() or _has_few_numbers(column)


def unusable(name: str, type_name: str) -> InputError:
    """The refusal of a column that was chosen but cannot be read."""
    advice = "Choose another column, or convert this one to a number or a word for each case."
    return refusal(f"The column {quoted(name)} cannot be used, since its type is {type_name}. {advice}")


def _has_few_numbers(column: pl.Series) -> bool:
    dtype = column.dtype
    if isinstance(dtype, pl.Struct):
        return 0 < len(dtype.fields) <= LONGEST_LIST and all(map(_has_few_numbers, column.struct.unnest()))
    if isinstance(dtype, pl.Array):
        return dtype.size <= LONGEST_LIST and dtype.inner.is_numeric()
    if isinstance(dtype, pl.List):
        return dtype.inner.is_numeric() and (column.list.len() <= LONGEST_LIST).all()
    return dtype.is_numeric()


def simplified(column: pl.Series) -> pl.Series:
    """A plain column in a type that polars can sort and cast. Most columns have one already."""
    dtype = column.dtype
    if isinstance(dtype, pl.BaseExtension):
        arrow_type = ArrowType(extension=dtype.ext_name(), extension_metadata=dtype.ext_metadata() or "")
        return simplified(with_arrow_type(column.ext.storage(), arrow_type))
    if dtype == pl.Duration:
        return column.dt.to_string("polars")
    if dtype == pl.Binary:
        return _bytes_as_text(column)
    if dtype == pl.Object:
        return pl.Series([None if cell is None else str(cell) for cell in column.to_list()], dtype=pl.String)
    if has_endless_dates(column):
        dates, words = endless_dates_as_text(column)
        return as_strings(dates).fill_null(words)
    return column


def _bytes_as_text(column: pl.Series) -> pl.Series:
    """Some writers store text as bytes. Other bytes are spelled out, so that different values stay different."""
    try:
        return column.cast(pl.String)
    except pl.exceptions.ComputeError:
        return "0x" + column.bin.encode("hex")


def as_strings(column: pl.Series) -> pl.Series:
    """The column as text, with null where a value is missing."""
    column = simplified(column)
    if column.dtype.is_nested():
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
