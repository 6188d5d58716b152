"""A whole column of any type, as a small number for each row and the value that each number stands for."""

import numpy as np
import polars as pl

from .formats.cells import as_strings

Encoded = tuple[np.ndarray, pl.Series]  # each row's code, and the value that each code stands for

_NARROW_RANGE = 256  # whole numbers this close can be their own codes, however few the rows
_SAFE_INTEGER = 2**62  # well within an int64


def encode(column: pl.Series) -> Encoded:
    """Each row's code, and the value that each code stands for. Not every code need occur."""
    if column.dtype == pl.Boolean:
        return _encode_booleans(column)
    if column.dtype.is_integer() and (encoded := _encode_by_offset(column)):
        return encoded
    if column.dtype.is_numeric() or column.dtype.is_temporal():
        values = column.unique().sort()
        return values.search_sorted(column).to_numpy(), values
    return _encode_words(column)


def _encode_booleans(column: pl.Series) -> Encoded:
    codes = column.cast(pl.UInt8)
    if column.has_nulls():
        return codes.fill_null(2).to_numpy(), pl.Series([False, True, None])
    return codes.to_numpy(), pl.Series([False, True])


def _encode_by_offset(column: pl.Series) -> Encoded | None:
    """Whole numbers as their distances from the least, which needs no sort. None if they are too far apart."""
    if column.is_empty() or column.has_nulls():
        return None
    values = column.to_numpy()
    low, high = int(values.min()), int(values.max())
    if high - low >= max(_NARROW_RANGE, len(values)) or high >= _SAFE_INTEGER:
        return None
    code_type = np.min_scalar_type(high - low)  # wrapping round does no harm to a difference that fits
    offsets = values.astype(code_type)
    offsets -= np.array(low).astype(code_type)
    return offsets, pl.Series(np.arange(low, high + 1))


def _encode_words(column: pl.Series) -> Encoded:
    has_own_categories = isinstance(column.dtype, pl.Categorical) and not column.dtype.categories.is_global()
    if not has_own_categories:
        column = as_strings(column).cast(pl.Categorical(pl.Categories.random()))
    assert isinstance(column.dtype, pl.Categorical)
    values = column.dtype.categories.to_series()
    codes = column.to_physical()
    if column.has_nulls():
        return codes.fill_null(len(values)).to_numpy(), values.extend_constant(None, 1)
    return codes.to_numpy(), values
