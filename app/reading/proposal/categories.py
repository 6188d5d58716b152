"""A column of words or codes, as a small number for each row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...stats.counts import Floats
from ...stats.estimate import exact_text
from ..numbers import is_missing, missing, parse_texts
from ..table import NO_ROWS

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_FEW_CODES = 4  # up to this many, a comparison for each is quicker than a bincount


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
