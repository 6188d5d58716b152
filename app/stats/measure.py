"""What a metric is: its name and meaning, and one formula that serves a matrix and a whole table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from . import intervals
from .allowances import Allowance
from .counts import Counts, Floats
from .design import TOO_FEW_SUBJECTS, Spread, Variance
from .estimate import Estimate, Interval, Number, as_typed
from .intervals import Confidence, Evidence, Four


@dataclass(frozen=True, kw_only=True)
class Measure:
    """Any reported figure. `meaning` and `formula` are what the guide prints."""

    key: str
    name: str
    short: str
    formula: str
    meaning: str
    scale: Literal["rate", "area", "number", "small"] = "rate"  # only a rate may be shown as a percentage
    span: str = "0 to 1; higher is better"


@dataclass(frozen=True)
class Condition:
    """A quantity that must not be zero for a metric to be defined, and what to say when it is."""

    amount: Callable[[Counts[Any]], Any]
    reason: str


@lru_cache(maxsize=64)
def _squared(beta: float) -> Fraction:
    return as_typed(beta) ** 2


@dataclass(frozen=True, kw_only=True)
class Metric(Measure):
    """A measure of four counts.

    `ratio` gives numerator and denominator from the counts and β², by plain arithmetic. So it is exact on integers,
    vectorised on arrays, and gives its own derivatives on complex numbers.
    """

    ratio: Callable[[Counts[Any], Any], tuple[Any, Any]]
    needs: tuple[Condition, ...]
    root_of_denominator: bool = False
    is_proportion: bool = False
    interval: Callable[[Evidence], Interval | None] | Literal["share", "cell by cell"] = "share"
    is_wald_by_convention: bool = False
    factors: tuple[Fraction, Fraction] | None = None  # on the positives and on the negatives, for another prevalence

    def why_undefined(self, counts: Counts[int]) -> str | None:
        if not counts.total:
            return "no cases"
        return next((need.reason for need in self.needs if not need.amount(counts)), None)

    def exact_ratio(self, counts: Counts[Any], beta: float = 1.0) -> tuple[Any, Any]:
        return self.ratio(self._reweighted(counts, Fraction), _squared(beta))

    def _reweighted(self, counts: Counts[Any], kind: Callable[[Fraction], Any]) -> Counts[Any]:
        if self.factors is None:
            return counts
        positive, negative = map(kind, self.factors)
        return Counts(counts.tp * positive, counts.fp * negative, counts.fn * positive, counts.tn * negative)

    def value(self, counts: Counts[Any], beta: float = 1.0) -> Number | None:
        if self.why_undefined(counts):
            return None
        top, bottom = self.exact_ratio(counts, beta)
        if not self.root_of_denominator:
            return Fraction(top, bottom)
        root = math.isqrt(bottom) if isinstance(bottom, int) else 0
        return (
            Fraction(top, root) if root * root == bottom else math.copysign(math.sqrt(Fraction(top * top, bottom)), top)
        )

    def quotient(self, counts: Counts[Floats], beta: float = 1.0) -> Floats:
        """The formula alone on every row, for callers who know that it is defined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            values: Floats = self._plainly(counts, beta)
        return values

    def _plainly(self, counts: Counts[Any], beta: float) -> Any:
        top, bottom = self.ratio(self._reweighted(counts, float), float(_squared(beta)))
        return top / (bottom**0.5 if self.root_of_denominator else bottom)

    def column(self, counts: Counts[Floats], beta: float = 1.0) -> Floats:
        """The value on every row, NaN where undefined."""
        values = self.quotient(counts, beta)
        for need in self.needs:
            values[need.amount(counts) == 0] = np.nan
        return values

    def gradient(self, cells: Four, beta: float = 1.0) -> Floats:
        """The influence of a case in each cell, by a step along the imaginary axis, which loses no digits."""
        step = 1e-20
        moved: Any = ([cell + step * 1j * (place == index) for place, cell in enumerate(cells)] for index in range(4))
        return np.array([self._plainly(Counts(*one), beta).imag / step for one in moved])

    def evidence(
        self, counts: Counts[int], beta: float, confidence: Confidence, spread: Spread | None
    ) -> tuple[Evidence | None, Variance | None]:
        """What an interval has to go on, and the variance if the metric is defined."""
        cells = list(map(float, counts))
        gradient = np.zeros(4) if self.why_undefined(counts) else self.gradient(cells, beta)
        if spread is None:
            value = float(gradient**2 @ cells)
            return Evidence.of_counts(list(counts), confidence), Variance(value, value)
        involved = self.gradient((cells + spread.unseen).tolist(), beta) != 0
        if not (variance := spread.variance(gradient, involved if involved.any() else ~involved)):
            return None, None
        times = variance.inflation(confidence.z)
        squares = (spread.squares * times).tolist()
        unseen = (spread.unseen * times).tolist()
        allowances = variance.allowances
        if spread.is_weighted:
            allowances += (Allowance.UNSEEN_CASE,)
        return Evidence(cells, squares, unseen, confidence, is_plain=False, allowances=allowances), variance

    def estimate(
        self, counts: Counts[int], beta: float = 1.0, confidence: Confidence | None = None, spread: Spread | None = None
    ) -> Estimate:
        """An undefined ratio may still have a lower limit."""
        point = Estimate(self.value(counts, beta), self.why_undefined(counts))
        if not confidence or (
            point.reason and (isinstance(self.interval, str) or not (counts.positives and counts.negatives))
        ):
            return point
        evidence, variance = self.evidence(counts, beta, confidence, spread)
        if not (evidence and variance):
            return replace(point, interval=None if point.reason else Interval("none", reason=TOO_FEW_SUBJECTS))
        error = None if point.value is None else math.sqrt(variance.value)
        if confidence.is_conventional and self.is_wald_by_convention and point.value is not None:
            wald = intervals.wald(point.value, error, confidence, "Wald", floor=-1.0)
            return replace(point, interval=wald, standard_error=error)
        interval = self._interval(evidence, beta)
        return replace(point, interval=interval and interval.allowing(evidence.allowances), standard_error=error)

    def _interval(self, evidence: Evidence, beta: float) -> Interval | None:
        if not isinstance(self.interval, str):
            return self.interval(evidence)
        if self.interval == "cell by cell":
            return intervals.cell_by_cell(lambda cells: self._plainly(Counts(*cells), beta), evidence)
        hits, trials = self.ratio(self._reweighted(Counts(*np.eye(4)), float), float(_squared(beta)))
        method = evidence.confidence.method_name + (
            "" if self.is_proportion else " on the odds of a true positive, transformed"
        )
        return intervals.bounded(
            evidence.named(method), *evidence.share_limits(hits.tolist(), (trials - hits).tolist())[1:]
        )
