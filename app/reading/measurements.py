"""A whole column of numbers. Plain ones are taken at once, and only the others are looked at closely."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ..errors import Answer, Problem
from ..text import quoted
from . import money, numbers
from .probability_pairs import about_pairs
from .table import NO_ROWS, Measurements

_FLOAT32_DECIMALS = 6
_MARK_NAMES = {".": "point", ",": "comma"}
_SEVERAL_VALUES = "(several values)"
_CELL = pl.col("cell")
_VALUE = pl.col("value")


@dataclass(frozen=True)
class Notation:
    """How a column's sampled numbers are written. Nothing is worked out until it is asked for."""

    title: str
    sample: Callable[[], list[str]]
    separator: str | None
    stated_mark: str | None

    @cached_property
    def _cells(self) -> list[str]:
        return numbers.present(self.sample())

    @cached_property
    def unit(self) -> str:
        return numbers.unit_of(self._cells)

    @cached_property
    def favours_point(self) -> bool:
        """Whether 1.250 is taken as about one. It is so between commas, but money seldom has three decimals."""
        return self.separator == "," and not any(re.search(money.CURRENCY, cell) for cell in self._cells)

    @cached_property
    def bare_cells(self) -> pl.Series:
        return pl.Series([numbers.bare(cell, self.unit) for cell in self._cells], dtype=pl.String)

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark, if it is known."""
        if self.stated_mark:
            return self.stated_mark
        # Whole numbers show no mark, so a 1.250 further down must get the closer look.
        is_telling = self.separator == "," or any("." in cell or "," in cell for cell in self.bare_cells)
        if not is_telling:
            return None
        mark, _ = numbers.settle_mark(self.bare_cells, self.favours_point)
        return mark

    @property
    def plain_mark(self) -> str | None:
        """The decimal mark, if the numbers are so plain that polars can be left to read them."""
        if any(cell != cell.strip() or "%" in cell for cell in self.sample()):
            return None
        plain_cells = sum(numbers.is_number(cell) for cell in self._cells)
        return self.mark if plain_cells > len(self._cells) / 2 else None


def measure(column: pl.Series, unread: pl.DataFrame | None, notation: Notation) -> Measurements:
    """The numbers in a loaded column. `unread` has the text of those that loading it could not read."""
    if about_both_classes := about_pairs(column, notation.title):
        no_numbers = np.full(len(column), np.nan)
        every_row = np.arange(len(column))
        return Measurements(no_numbers, every_row, every_row, NO_ROWS, NO_ROWS, doubts=[about_both_classes])
    if column.dtype.is_nested():
        column = _unnested(column)
    is_typed = column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Null)
    if is_typed and unread is None:
        return _read_typed(column)
    return _read_text(column, unread, notation)


def _unnested(column: pl.Series) -> pl.Series:
    """The value in each list of one. Anything else that is nested becomes a text that is no number."""
    if isinstance(column.dtype, pl.Array) and column.dtype.size == 1:
        column = column.arr.first()
    elif isinstance(column.dtype, pl.List) and column.list.len().max() == 1:
        column = column.list.first()
    else:
        return pl.select(pl.when(column.is_not_null()).then(pl.lit(_SEVERAL_VALUES))).to_series()
    return _unnested(column) if column.dtype.is_nested() else column


def _read_typed(column: pl.Series) -> Measurements:
    """The measurements in a column that already holds numbers or booleans."""
    values = column.cast(pl.Float64).to_numpy()
    if column.dtype == pl.Float32:  # its 0.7 is a little under 0.7, and would miss that threshold
        rounded = values.round(_FLOAT32_DECIMALS)
        values = np.where(rounded.astype(np.float32) == values, rounded, values)
    with np.errstate(all="ignore"):
        are_all_finite = np.isfinite(values.sum())
    not_finite = NO_ROWS if are_all_finite else np.flatnonzero(~np.isfinite(values))
    missing = not_finite[np.isnan(values[not_finite])]
    infinite = not_finite[np.isinf(values[not_finite])]
    return Measurements(values, missing=missing, blank=missing, garbled=infinite, beyond_limit=NO_ROWS)


def _read_text(column: pl.Series, unread: pl.DataFrame | None, notation: Notation) -> Measurements:
    """The measurements in a column of text, or in one of numbers with nulls whose text is in `unread`."""
    if unread is None:
        column, unread = _read_plain_cells(column, notation)
    if not unread.height:
        return Measurements(column.to_numpy(), NO_ROWS, NO_ROWS, NO_ROWS, NO_ROWS)

    odd = numbers.with_bare_numbers(unread, notation.unit)
    mark = notation.stated_mark
    doubt = None
    if not mark:
        mark, doubt = _final_mark(notation, odd["bare"])
    odd = odd.lazy().with_columns(value=numbers.parse(pl.col("bare"), mark), missing=numbers.missing(_CELL)).collect()
    is_beyond_limit = _CELL.str.contains(numbers.BEYOND_LIMIT) & _VALUE.is_not_null()
    odd = odd.with_columns(value=pl.when(is_beyond_limit).then(_past_the_limit()).otherwise(_VALUE))

    units = _currencies(odd)
    if notation.unit:
        units.insert(0, notation.unit)
    doubts = [doubt] if doubt else []
    doubts += _about_units(notation.title, units) + _about_brackets(notation.title, odd, len(column))

    def rows_where(condition: pl.Expr) -> np.ndarray:
        return odd.filter(condition)["row"].to_numpy().astype(np.intp)

    values = column.to_numpy(writable=True)
    values[odd["row"].to_numpy()] = odd["value"].to_numpy()
    return Measurements(
        values,
        missing=rows_where(pl.col("missing")),
        blank=rows_where(_CELL == ""),
        garbled=rows_where(_VALUE.is_null() & ~pl.col("missing")),
        beyond_limit=rows_where(is_beyond_limit),
        unit=units[0] if units else "",
        doubts=doubts,
    )


def _read_plain_cells(texts: pl.Series, notation: Notation) -> tuple[pl.Series, pl.DataFrame]:
    """The numbers that a quick pass can read, and the `row` and `cell` of the rest."""
    cells = texts.cast(pl.String).to_frame("cell")
    values = cells.select(numbers.parse_commonest(_CELL, notation.mark, notation.sample())).to_series()
    is_read = values.is_finite().fill_null(False)
    return values, cells.with_row_index("row").filter(~is_read)


def _currencies(odd: pl.DataFrame) -> list[str]:
    """The currencies that were written with the numbers that could be read."""
    amounts = odd.filter(_VALUE.is_not_null())["cell"]
    amounts = amounts.filter(amounts.str.contains(money.CURRENCY))
    return amounts.str.extract(money.CURRENCY).unique(maintain_order=True).to_list()


def _about_units(title: str, units: list[str]) -> list[Problem]:
    if len(units) < 2:
        return []
    return [Problem(f"{quoted(title)} mixes {quoted(units)}. Convert its amounts to one currency.")]


def _about_brackets(title: str, odd: pl.DataFrame, height: int) -> list[Problem]:
    """A fault if every number is in brackets, which then need not mean that it is negative."""
    if odd.height < height:
        return []
    cells = odd.filter(_VALUE.is_not_null())["cell"]
    if cells.is_empty() or not cells.str.starts_with("(").all():
        return []
    advice = "Remove the brackets, and write a minus sign if they mean that it is negative."
    return [Problem(f"Every number in {quoted(title)} is in brackets, as in {quoted(cells[0])}. {advice}")]


def _past_the_limit() -> pl.Expr:
    """Half or twice the limit, or as far the other way where it is negative. Null for a limit of 0."""
    below = _VALUE - _VALUE.abs() / 2
    above = _VALUE + _VALUE.abs()
    beyond = pl.when(_CELL.str.contains("^[<≤]")).then(below).otherwise(above)
    return pl.when(_VALUE != 0).then(beyond)


def _final_mark(notation: Notation, odd_cells: pl.Series) -> tuple[str, Problem | None]:
    """The mark that the whole column settles on, with a doubt unless it is the one that the quick pass assumed."""
    mark, ambiguous_cell = numbers.settle_mark(pl.concat([notation.bare_cells, odd_cells]), notation.favours_point)
    if mark and notation.mark in (None, mark):
        return mark, None
    return ".", _ask_about_mark(notation.title, ambiguous_cell)


def _ask_about_mark(title: str, ambiguous_cell: str | None) -> Problem:
    if ambiguous_cell:
        fault = f"has {quoted(ambiguous_cell)}, which reads two ways"
        texts = {
            mark: f"{ambiguous_cell} is {numbers.parse_texts([ambiguous_cell], mark)[0]:g}" for mark in _MARK_NAMES
        }
    else:
        fault = "mixes decimal points and decimal commas"
        texts = {mark: f"The decimal mark is a {name}" for mark, name in _MARK_NAMES.items()}
    answers = [Answer(text, {"decimal_mark": (mark,)}) for mark, text in texts.items()]
    return Problem(f"{quoted(title)} {fault}. Which is the decimal mark?", "decimal_mark", answers)
