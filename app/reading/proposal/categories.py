"""A column of words or codes, as a small number for each row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...stats.counts import Floats
from ...stats.estimate import exact_text
from ..formats.typed_table import as_text
from ..numbers import is_missing, missing, parse_texts
from ..table import NO_ROWS

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_FEW = 4


def encode(column: pl.Series) -> tuple[np.ndarray, pl.Series]:
    """Each row's code, and the value that each code stands for. Not every code need occur."""
    if column.dtype == pl.Boolean:
        codes = column.cast(pl.UInt8).fill_null(2) if column.has_nulls() else column.cast(pl.UInt8)
        return codes.to_numpy(), pl.Series([False, True, None] if column.has_nulls() else [False, True])
    if column.dtype.is_integer() and len(column) and not column.has_nulls():
        values = column.to_numpy()
        if (high := int(values.max())) - (low := int(values.min())) < max(256, len(values)) and high < 2**62:
            small = np.min_scalar_type(high - low)  # wrapping round does no harm to a difference that fits
            offsets = values.astype(small)
            offsets -= np.array(low).astype(small)
            return offsets, pl.Series(np.arange(low, high + 1))
    if column.dtype.is_numeric() or column.dtype.is_temporal():
        distinct = column.unique().sort()
        return distinct.search_sorted(column).to_numpy(), distinct
    if not isinstance(column.dtype, pl.Categorical) or column.dtype.categories.is_global():
        texts = (
            pl.Series(as_text(column), dtype=pl.String)
            if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object)
            else column.cast(pl.String)
        )
        column = texts.cast(pl.Categorical(pl.Categories.random()))
    assert isinstance(column.dtype, pl.Categorical)
    distinct = column.dtype.categories.to_series()
    if column.has_nulls():
        return column.to_physical().fill_null(len(distinct)).to_numpy(), distinct.extend_constant(None, 1)
    return column.to_physical().to_numpy(), distinct


def are_missing(values: pl.Series) -> np.ndarray:
    """For columns with too many values to tidy one by one."""
    if values.dtype != pl.String:
        return (values.fill_nan(None) if values.dtype.is_float() else values).is_null().to_numpy()
    return (
        values.to_frame("cell").select(missing(pl.col("cell").fill_null("").str.strip_chars())).to_series().to_numpy()
    )


def tidy(texts: Iterable[str]) -> list[str | None]:
    """Trimmed and in NFC, or None if missing."""
    trimmed = (unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip() for text in texts)
    return [None if is_missing(text) else text for text in trimmed]


def tidy_names(texts: Sequence[str]) -> list[str | None]:
    """Among short codes in capitals, such as EU and APAC, NA is one of them."""
    found = tidy(texts)
    are_codes = all(re.fullmatch("[A-Z]{2,5}", name) for name in found if name) and any(found)
    return ["NA" if are_codes and text.strip() == "NA" else name for text, name in zip(texts, found, strict=True)]


def by_value(texts: Sequence[str | None]) -> list[str | None]:
    """One spelling for each number, so that 1 and 1.0 are one label."""
    values = parse_texts([text or "" for text in texts])
    return [text if value is None else exact_text(value) for text, value in zip(texts, values, strict=True)]


@dataclass(frozen=True)
class Categories:
    codes: np.ndarray
    names: Sequence[str | None]  # several codes may share one

    def mask(self, wanted: Iterable[str | None]) -> np.ndarray:
        among = set(wanted)
        table = np.array([name in among for name in self.names], bool)
        found: np.ndarray = self.codes == int(table.argmax()) if table.sum() == 1 else table[self.codes]
        return found

    def rows(self, wanted: Iterable[str | None]) -> np.ndarray:
        among = set(wanted)
        return NO_ROWS if among.isdisjoint(self.names) else np.flatnonzero(self.mask(among))

    def tally(self, skipping: np.ndarray, count: Floats | None) -> dict[str, int]:
        """The cases with each name that occurs, outside some rows."""
        size = len(self.names)
        if count is not None:
            count = count.copy()
            count[skipping] = 0
            totals = np.bincount(self.codes, count, size)
        else:
            few = [np.count_nonzero(self.codes == code) for code in range(size)] if size <= _FEW else None
            totals = np.array(few or np.bincount(self.codes, minlength=size)) - np.bincount(
                self.codes[skipping], minlength=size
            )
        found: dict[str, int] = {}
        for name, total in zip(self.names, totals.tolist(), strict=True):
            if name is not None and total:
                found[name] = found.get(name, 0) + int(total)
        return found
