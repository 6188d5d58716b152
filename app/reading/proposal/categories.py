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

Encoded = tuple[np.ndarray, pl.Series]  # each row's code, and the value that each code stands for

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_FEW_CODES = 4  # up to this many, a comparison for each is quicker than a bincount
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
        column = _as_strings(column).cast(pl.Categorical(pl.Categories.random()))
    assert isinstance(column.dtype, pl.Categorical)
    values = column.dtype.categories.to_series()
    codes = column.to_physical()
    if column.has_nulls():
        return codes.fill_null(len(values)).to_numpy(), values.extend_constant(None, 1)
    return codes.to_numpy(), values


def _as_strings(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        return pl.Series(as_text(column), dtype=pl.String)
    return column.cast(pl.String)


def are_missing(values: pl.Series) -> np.ndarray:
    """Whether each value is missing, for columns with too many values to tidy one by one."""
    if values.dtype == pl.String:
        trimmed = pl.col("cell").fill_null("").str.strip_chars()
        return values.to_frame("cell").select(missing(trimmed)).to_series().to_numpy()
    if values.dtype.is_float():
        values = values.fill_nan(None)
    return values.is_null().to_numpy()


def tidy(texts: Iterable[str]) -> list[str | None]:
    """Each text trimmed and in NFC, or None if it is missing."""
    trimmed = (unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip() for text in texts)
    return [None if is_missing(text) else text for text in trimmed]


def tidy_names(texts: Sequence[str]) -> list[str | None]:
    """As `tidy`, but among short codes in capitals, such as EU and APAC, NA is one of them."""
    names = tidy(texts)
    are_codes = any(names) and all(re.fullmatch("[A-Z]{2,5}", name) for name in names if name)
    if not are_codes:
        return names
    return ["NA" if text.strip() == "NA" else name for text, name in zip(texts, names, strict=True)]


def by_value(texts: Sequence[str | None]) -> list[str | None]:
    """The texts with one spelling for each number, so that 1 and 1.0 are one label."""
    values = parse_texts([text or "" for text in texts])
    return [text if value is None else exact_text(value) for text, value in zip(texts, values, strict=True)]


@dataclass(frozen=True)
class Categories:
    codes: np.ndarray  # one for each row
    names: Sequence[str | None]  # one for each code, or None for a missing value; several codes may share a name

    def mask(self, wanted: Iterable[str | None]) -> np.ndarray:
        """Whether each row has one of the wanted names."""
        wanted = set(wanted)
        is_wanted = np.array([name in wanted for name in self.names], bool)
        is_single = is_wanted.sum() == 1  # then a comparison is quicker than a look-up
        mask: np.ndarray = self.codes == int(is_wanted.argmax()) if is_single else is_wanted[self.codes]
        return mask

    def rows(self, wanted: Iterable[str | None]) -> np.ndarray:
        """The rows that have one of the wanted names."""
        wanted = set(wanted)
        if wanted.isdisjoint(self.names):
            return NO_ROWS
        return np.flatnonzero(self.mask(wanted))

    def tally(self, skipping: np.ndarray, count: Floats | None) -> dict[str, int]:
        """The cases with each name that occurs, outside some rows."""
        cases: dict[str, int] = {}
        for name, total in zip(self.names, self._cases_by_code(skipping, count).tolist(), strict=True):
            if name is not None and total:
                cases[name] = cases.get(name, 0) + int(total)
        return cases

    def _cases_by_code(self, skipping: np.ndarray, count: Floats | None) -> np.ndarray:
        size = len(self.names)
        if count is not None:
            count = count.copy()
            count[skipping] = 0
            return np.bincount(self.codes, weights=count, minlength=size)
        if size <= _FEW_CODES:
            in_all_rows = np.array([np.count_nonzero(self.codes == code) for code in range(size)])
        else:
            in_all_rows = np.bincount(self.codes, minlength=size)
        return in_all_rows - np.bincount(self.codes[skipping], minlength=size)
