"""What a metric is: its name and meaning, and one formula that serves a matrix and a whole table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from . import intervals
from .counts import Counts, Floats
from .estimate import Estimate, Interval, Number, as_typed, undefined
from .intervals import Confidence


@dataclass(frozen=True, kw_only=True)
class Measure:
    """Any reported figure. `meaning` and `formula` are what the guide prints."""

    key: str
    name: str
    short: str
    formula: str
    meaning: str
    scale: Literal["rate", "number", "small"] = "rate"  # only a rate may be shown as a percentage
    span: str = "0 to 1; higher is better"


@dataclass(frozen=True)
class Need:
    """A quantity that must not be zero, and what to say when it is."""

    amount: Callable[[Counts[Any]], Any]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Metric(Measure):
    """A measure of four counts.

    `ratio` gives numerator and denominator from the counts and β², by plain arithmetic,
    so that it is exact on integers and vectorised on arrays.
    """

    ratio: Callable[[Counts[Any], Any], tuple[Any, Any]]
    needs: tuple[Need, ...]
    root_of_denominator: bool = False
    is_proportion: bool = False
    interval: Callable[[Counts[int], Confidence], Interval] | None = None

    def why_undefined(self, counts: Counts[int]) -> str | None:
        if not counts.total:
            return "no cases"
        return next((need.reason for need in self.needs if not need.amount(counts)), None)

    def exact_ratio(self, counts: Counts[Any], beta: float = 1.0) -> tuple[Any, Any]:
        return self.ratio(counts, as_typed(beta) ** 2)

    def value(self, counts: Counts[int], beta: float = 1.0) -> Number | None:
        if self.why_undefined(counts):
            return None
        top, bottom = self.exact_ratio(counts, beta)
        if not self.root_of_denominator:
            return Fraction(top, bottom)
        root = math.isqrt(bottom)
        return Fraction(top, root) if root * root == bottom else float(top / math.sqrt(bottom))

    def estimate(self, counts: Counts[int], beta: float = 1.0, confidence: Confidence | None = None) -> Estimate:
        if reason := self.why_undefined(counts):
            return undefined(reason)
        interval = None
        if confidence and self.is_proportion:
            interval = intervals.proportion(*self.exact_ratio(counts), confidence)
        elif confidence and self.interval:
            interval = self.interval(counts, confidence)
        return Estimate(self.value(counts, beta), interval=interval)

    def quotient(self, counts: Counts[Floats], beta: float = 1.0) -> Floats:
        """The formula alone on every row, for callers who know that it is defined."""
        top, bottom = self.ratio(counts, float(as_typed(beta) ** 2))
        with np.errstate(divide="ignore", invalid="ignore"):
            values: Floats = top / (np.sqrt(bottom) if self.root_of_denominator else bottom)
        return values

    def column(self, counts: Counts[Floats], beta: float = 1.0) -> Floats:
        """The value on every row, NaN where undefined."""
        values = self.quotient(counts, beta)
        for need in self.needs:
            values[need.amount(counts) == 0] = np.nan
        return values
