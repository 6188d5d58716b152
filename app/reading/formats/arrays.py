"""A list, an array or a pandas column, as a polars Series in which a missing value is null or NaN."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from ...errors import refusal
from .cells import LONGEST_LIST, unusable

# Values of NumPy's dtype.kind, which pandas' own types have too.
_NUMBER_KINDS = ("i", "u", "f")
_KINDS_THAT_POLARS_TAKES = (*_NUMBER_KINDS, "b", "U")
_OBJECT_KIND = "O"
_DATE_KIND = "M"
_MISSING = ("None", "nan", "<NA>", "NaT")  # as they are printed


def as_series(values: Any, name: str) -> pl.Series:
    """A list, an array, or a pandas or polars column, as a Series. A refusal is about the argument `name`."""
    if isinstance(values, pl.Series):
        return values
    if _is_pandas_text(values):
        return _from_pandas_text(values, name)
    if _is_pandas_nullable_number(values):
        values = values.to_numpy(dtype=float, na_value=np.nan)
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # which has None where a value is masked
    array = _one_dimensional(values, name)
    if array.dtype == np.float16:
        return pl.Series(array.astype(np.float32))
    if array.dtype.kind in _KINDS_THAT_POLARS_TAKES:
        return pl.Series(array)
    return _cell_by_cell(array, name)


def _is_pandas_text(values: Any) -> bool:
    """Whether it is a pandas column of strings, categories or other objects."""
    return hasattr(values, "factorize") and getattr(values.dtype, "kind", _OBJECT_KIND) == _OBJECT_KIND


def _is_pandas_nullable_number(values: Any) -> bool:
    return hasattr(values, "isna") and values.dtype.kind in _NUMBER_KINDS and not isinstance(values.dtype, np.dtype)


def _from_pandas_text(values: Any, name: str) -> pl.Series:
    """Only the distinct values are converted, so there is no loop over the rows."""
    try:
        codes, distinct = values.factorize()  # a missing value's code is -1
    except (TypeError, NotImplementedError):  # lists and dicts cannot be hashed
        return _cell_by_cell(np.fromiter(values, object), name)
    distinct_then_null = _cell_by_cell(np.fromiter([*distinct, None], object), name)
    return distinct_then_null.gather(np.where(codes < 0, len(distinct), codes))


def _one_dimensional(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:  # lists of unequal lengths
        array = np.empty((0, 0))
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        advice = " For predict_proba's two columns, pass the positive class's: [:, 1]." if array.ndim == 2 else ""
        raise refusal(f"It must have one value for each case, but its shape is {array.shape}.{advice}", name)
    return array


def _cell_by_cell(array: np.ndarray, name: str) -> pl.Series:
    """Booleans or floats if all the cells that are present allow it, and otherwise text."""
    if array.dtype.kind == _OBJECT_KIND and any(map(_is_collection, set(map(type, array)))):
        return _from_collections(array, name)
    # The test stays inline, since a call for each of millions of cells would slow it.
    cells = [
        None if cell is None or (isinstance(cell, float) and math.isnan(cell)) or str(cell) in ("<NA>", "NaT") else cell
        for cell in array
    ]
    present = [cell for cell in cells if cell is not None]
    if present and all(isinstance(cell, bool | np.bool_) for cell in present):
        return pl.Series([None if cell is None else bool(cell) for cell in cells])
    if all(isinstance(cell, Real) and not isinstance(cell, np.timedelta64) for cell in present):
        return pl.Series([None if cell is None else float(cell) for cell in cells], dtype=pl.Float64)
    texts = pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    if array.dtype.kind == _DATE_KIND:
        return texts.str.replace(r"[T ]00:00:00[.0]*$", "")  # a date, without its midnight
    return texts


def _is_collection(kind: type) -> bool:
    return issubclass(kind, Collection) and not issubclass(kind, str | bytes)


def _from_collections(array: np.ndarray, name: str) -> pl.Series:
    """Short lists of numbers as such. Tuples, and stray lists among single values, are text. The rest are refused."""
    kinds = set(filter(_is_collection, set(map(type, array))))
    has_single_values = any(type(cell) not in kinds and str(cell) not in _MISSING for cell in array)
    if has_single_values or all(issubclass(kind, tuple) for kind in kinds):
        return _cell_by_cell(np.array([str(cell) if type(cell) in kinds else cell for cell in array], object), name)
    lists = [_few_numbers(cell, name) if type(cell) in kinds else None for cell in array]
    return pl.Series(lists, dtype=pl.List(pl.Float64))


def _few_numbers(cell: Any, name: str) -> list[float]:
    numbers = cell.ravel() if isinstance(cell, np.ndarray) else cell
    is_short_list = isinstance(numbers, list | tuple | np.ndarray) and len(numbers) <= LONGEST_LIST
    if not (is_short_list and all(isinstance(number, Real) for number in numbers)):
        raise unusable(name, type(cell).__name__)
    return [float(number) for number in numbers]
