"""Recognises a column that holds both classes' probabilities, as predict_proba and Spark ML give them."""

import math
import re
from typing import Any

import polars as pl

from ..errors import Problem
from ..text import quoted
from .numbers import present

_CELLS_TRIED = 400
_TOLERANCE = 0.011  # each of the two may have been rounded to two decimals
_NUMBER = r"([0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)"
_PAIR = re.compile(rf"\[\s*{_NUMBER}(?:\s*,\s*|\s+){_NUMBER}\s*\]")
_SPARK_FIELDS = {"type", "size", "indices", "values"}


def about_pairs(column: pl.Series, title: str) -> Problem | None:
    """The refusal of a column whose first cells are all pairs that add up to 1, or else None."""
    cells = column.head(_CELLS_TRIED)
    if isinstance(cells.dtype, pl.Struct) and set(cells.struct.fields) == _SPARK_FIELDS:
        cells = cells.struct.field("values")
    if isinstance(cells.dtype, pl.Array) and cells.dtype.shape == (2,):
        cells = cells.arr.to_list()
    cells = cells.drop_nulls()
    if isinstance(cells.dtype, pl.List):
        if not (cells.dtype.inner.is_numeric() and (cells.list.len() == 2).all()):
            return None
        pairs = cells.to_list()
    elif cells.dtype == pl.String:
        pairs = [_pair_in(cell) for cell in present(cells)]
    else:
        return None
    if not pairs or not all(map(_adds_up_to_one, pairs)):
        return None
    return Problem(
        f"{quoted(title)} holds two probabilities in each row, one for each class, as predict_proba gives them."
        " Keep only the positive class's: predict_proba(X)[:, 1] in Python,"
        " or vector_to_array(probability)[1] in Spark."
    )


def _pair_in(cell: str) -> tuple[str, ...]:
    found = _PAIR.fullmatch(cell)
    return found.groups() if found else ()


def _adds_up_to_one(pair: Any) -> bool:
    return None not in pair and math.isclose(sum(map(float, pair)), 1, abs_tol=_TOLERANCE)
