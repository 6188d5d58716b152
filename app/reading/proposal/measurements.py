"""A whole column of numbers. Plain ones are taken at once, and only the others are looked at closely."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...errors import Answer, Problem
from ...stats.counts import Floats
from ...text import quoted
from .. import numbers
from ..options import LabelOptions
from ..table import NO_ROWS
from .columns import Column


@dataclass(frozen=True)
class Measurements:
    values: Floats  # not finite in the rows below, apart from those beyond a limit
    missing: np.ndarray
    blank: np.ndarray  # among the missing
    garbled: np.ndarray
    beyond_limit: np.ndarray
    doubt: Problem | None = None


@dataclass(frozen=True)
class Notation:
    """How a column's sampled numbers are written."""

    column: Column
    mark: str | None
    separator: str | None

    @classmethod
    def of(cls, column: Column, separator: str | None, stated: str | None) -> "Notation":
        cells = [numbers.bare(cell, column.unit) for cell in column.cells]
        # Whole numbers show no mark, so a 1.250 further down must get the closer look.
        is_telling = separator == "," or any("." in cell or "," in cell for cell in cells)
        return cls(
            column,
            stated or (_settle(pl.Series(cells, dtype=pl.String), separator)[0] if is_telling else None),
            separator,
        )

    @property
    def plain_mark(self) -> str | None:
        """The decimal mark, if the numbers are so plain that polars can be left to read them."""
        is_plain = all(cell == cell.strip() and "%" not in cell for cell in self.column.sample())
        return (
            self.mark
            if is_plain and 2 * sum(map(numbers.is_number, self.column.cells)) > len(self.column.cells)
            else None
        )


def read_typed(column: pl.Series) -> Measurements:
    values = column.cast(pl.Float64).to_numpy()
    if column.dtype == pl.Float32:  # its 0.7 is a little under 0.7, and would miss that threshold
        short = values.round(6)
        values = np.where(short.astype(np.float32) == values, short, values)
    with np.errstate(all="ignore"):
        odd = NO_ROWS if np.isfinite(values.sum()) else np.flatnonzero(~np.isfinite(values))
    missing = odd[np.isnan(values[odd])]
    return Measurements(values, missing, missing, odd[np.isinf(values[odd])], NO_ROWS)


def read_text(
    column: pl.Series, unread: pl.DataFrame | None, notation: Notation, options: LabelOptions
) -> Measurements:
    """`column` is text, or else numbers with nulls whose text is in `unread`."""
    cell, sampled = pl.col("cell"), notation.column
    if unread is None:
        cells = column.cast(pl.String).to_frame("cell")
        column = cells.select(numbers.parse_commonest(cell, notation.mark, sampled.sample())).to_series()
        unread = cells.with_row_index("row").filter(~column.is_finite().fill_null(False))
    if not unread.height:
        return Measurements(column.to_numpy(), NO_ROWS, NO_ROWS, NO_ROWS, NO_ROWS)
    trimmed = cell.fill_null("").str.strip_chars()
    bare = cell.str.replace(numbers.WRAPPED, "$1").str.replace(numbers.BEYOND_LIMIT, "")
    odd = unread.with_columns(cell=trimmed).with_columns(bare=bare.str.strip_suffix(sampled.unit).str.strip_chars())
    mark, doubt = (options.decimal_mark, None) if options.decimal_mark else _final_mark(notation, odd["bare"])
    odd = odd.lazy().with_columns(value=numbers.parse(pl.col("bare"), mark), is_missing=numbers.missing(cell)).collect()
    value, is_beyond = pl.col("value"), cell.str.contains(numbers.BEYOND_LIMIT) & pl.col("value").is_not_null()
    # Half and twice the limit, or as far the other way where it is negative.
    beyond = pl.when(cell.str.contains("^[<≤]")).then(value - value.abs() / 2).otherwise(value + value.abs())
    odd = odd.with_columns(value=pl.when(is_beyond).then(pl.when(value != 0).then(beyond)).otherwise(value))
    values = column.to_numpy(writable=True)
    values[odd["row"].to_numpy()] = odd["value"].to_numpy()
    kinds = (pl.col("is_missing"), cell == "", value.is_null() & ~pl.col("is_missing"), is_beyond)
    missing, blank, garbled, limited = (odd.filter(kind)["row"].to_numpy().astype(np.intp) for kind in kinds)
    return Measurements(values, missing, blank, garbled, limited, doubt)


def _settle(cells: pl.Series, separator: str | None) -> tuple[str | None, str | None]:
    return numbers.settle_mark(cells, separator == ",")


def _final_mark(notation: Notation, odd_cells: pl.Series) -> tuple[str, Problem | None]:
    """The mark that the whole column settles on, which must be the one that the quick pass assumed."""
    column = notation.column
    sampled = pl.Series([numbers.bare(cell, column.unit) for cell in column.cells], dtype=pl.String)
    mark, example = _settle(pl.concat([sampled, odd_cells]), notation.separator)
    if mark and notation.mark in (None, mark):
        return mark, None
    problem, texts = (
        "mixes decimal points and decimal commas.",
        ["The decimal mark is a point", "The decimal mark is a comma"],
    )
    if example:
        problem = f"has {quoted(example)}, which reads two ways."
        texts = [f"{example} is {numbers.parse_texts([example], mark)[0]:g}" for mark in ".,"]
    answers = [Answer(text, {"decimal_mark": (mark,)}) for text, mark in zip(texts, ".,", strict=True)]
    return ".", Problem(f"{quoted(column.title)} {problem} Which is the decimal mark?", "decimal_mark", answers)
