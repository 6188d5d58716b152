"""A variable of an SPSS or Stata file, whose values may be codes with labels, or dates."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from ..numbers import is_number
from .cells import as_strings, as_text
from .times import periods_as_text

_SPSS_DATE = re.compile(r"[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR")
_STATA_DATE = re.compile(r"%-?(?:t([cCdmq])|(d))")
_SPSS_EPOCH = datetime(1582, 10, 14)
_STATA_EPOCH = datetime(1960, 1, 1)
_UNIX_EPOCH = datetime(1970, 1, 1)
_MILLISECONDS_PER_SECOND = 1_000
_STATA_MILLISECONDS = {"c": 1, "C": 1, "d": 86_400_000}
_STATA_PERIODS = {"m": ("M", 120), "q": ("Q", 40)}  # the frequency, and how many there are from 1960 to 1970


@dataclass(frozen=True)
class Variable:
    name: str
    storage: str  # such as "string", "float" or "double"
    format: str  # such as DATE11 or %td
    measure: str  # "nominal", "ordinal", "scale" or "unknown"
    labels: list[tuple[float | str, str]]  # each code with its label

    def as_words(self, codes: pl.Series) -> pl.Series:
        """The values for a label or a group. A value with no label stays as it is."""
        labels = self._labels_by_code(codes.dtype)
        if not labels:
            return self._with_dates(codes)
        distinct = codes.drop_nulls().unique()
        written = as_text(distinct)
        words = [labels.get(code, text) for code, text in zip(distinct, written, strict=True)]
        # Codes that share a label stay apart. Unused codes count too, so that a word is the same in every file.
        bare = (text for code, text in zip(distinct, written, strict=True) if code not in labels)
        uses = Counter(word.casefold() for word in (*labels.values(), *bare))
        for place, code in enumerate(distinct):
            if code in labels and uses[words[place].casefold()] > 1:
                words[place] += f" ({written[place]})"
        return codes.replace_strict(distinct, pl.Series(words, dtype=pl.String), default=None, return_dtype=pl.String)

    def as_numbers(self, codes: pl.Series) -> pl.Series:
        """The values for a score: the codes, unless the labels are numbers, as Stata's `encode` leaves them."""
        labels = self._labels_by_code(codes.dtype)
        if labels and all(map(is_number, labels.values())) and self._are_all_labelled(codes):
            return codes.replace_strict(labels, default=None, return_dtype=pl.String)
        return self._with_dates(codes)

    def as_sample(self, codes: pl.Series) -> pl.Series:
        """Words where the codes only name categories. A rating or a measurement shows numbers, as a score should."""
        if not self.labels:
            return self._with_dates(codes)
        is_category = self.measure == "nominal" and self._are_all_labelled(codes)
        if is_category or self.storage == "string" or codes.drop_nulls().n_unique() <= 2:
            return self.as_words(codes)
        return as_strings(self.as_numbers(codes))

    def _labels_by_code(self, dtype: pl.DataType) -> dict[float | str, str]:
        """Without blank labels, and those of Stata's missing values, whose codes are letters."""
        is_text = dtype == pl.String
        usable = [(code, label) for code, label in self.labels if isinstance(code, str) == is_text and label.strip()]
        return {code if is_text else float(code): label.strip() for code, label in usable}

    def _are_all_labelled(self, codes: pl.Series) -> bool:
        labels = self._labels_by_code(codes.dtype)
        return all(code in labels for code in codes.drop_nulls().unique())

    def _with_dates(self, values: pl.Series) -> pl.Series:
        if self.storage == "string":
            return values
        if _SPSS_DATE.match(self.format):
            return _times(values, _MILLISECONDS_PER_SECOND, _SPSS_EPOCH)
        found = _STATA_DATE.match(self.format)
        if not found:
            return values
        unit = found[1] or found[2]
        if unit in _STATA_PERIODS:
            frequency, before_1970 = _STATA_PERIODS[unit]
            return periods_as_text((values - before_1970).cast(pl.Int32, strict=False), frequency)
        return _times(values, _STATA_MILLISECONDS[unit], _STATA_EPOCH)


def _times(counts: pl.Series, milliseconds_each: int, epoch: datetime) -> pl.Series:
    start = (epoch - _UNIX_EPOCH).total_seconds() * _MILLISECONDS_PER_SECOND
    milliseconds = counts.cast(pl.Float64) * milliseconds_each + start
    return milliseconds.cast(pl.Int64, strict=False).cast(pl.Datetime("ms"))
