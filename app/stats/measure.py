"""What a metric is: its name and meaning, and one formula that serves a matrix and a whole table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import metric_intervals
from .allowances import Allowance
from .counts import Counts, Floats
from .design import TOO_FEW_SUBJECTS
from .estimate import Estimate, Interval, Number, as_typed
from .evidence import Evidence, Four, Share
from .intervals import Confidence, wald
from .variance import Spread, Variance

_IMAGINARY_STEP = 1e-20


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
    root_of_denominator: bool = False  # the metric is numerator / √denominator
    is_proportion: bool = False  # of cases, each of which counts once
    # A function of its own, or the name of a method that works from `ratio`.
    interval: Callable[[Evidence], Interval | None] | Literal["share", "cell by cell"] = "share"
    is_wald_by_convention: bool = False
    factors: tuple[Fraction, Fraction] | None = None  # on the positives and on the negatives, for another prevalence

    def why_undefined(self, counts: Counts[int]) -> str | None:
        if not counts.total:
            return "no cases"
        for need in self.needs:
            if not need.amount(counts):
                return need.reason
        return None

    def exact_ratio(self, counts: Counts[Any], beta: float = 1.0) -> tuple[Any, Any]:
        """The numerator and the denominator, without rounding."""
        return self.ratio(self._reweighted(counts, Fraction), _squared(beta))

    def value(self, counts: Counts[Any], beta: float = 1.0) -> Number | None:
        """The value as a fraction, or as a float if it is irrational. None where it is undefined."""
        if self.why_undefined(counts):
            return None
        numerator, denominator = self.exact_ratio(counts, beta)
        if self.root_of_denominator:
            return _divide_by_root(numerator, denominator)
        return Fraction(numerator, denominator)

    def quotient(self, counts: Counts[Floats], beta: float = 1.0) -> Floats:
        """The formula alone on every row, for callers who know that it is defined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            values: Floats = self._in_floats(counts, beta)
        return values

    def column(self, counts: Counts[Floats], beta: float = 1.0) -> Floats:
        """The value on every row, NaN where undefined."""
        values = self.quotient(counts, beta)
        for need in self.needs:
            values[need.amount(counts) == 0] = np.nan
        return values

    def gradient(self, cells: Four, beta: float = 1.0) -> Floats:
        """The influence of a case in each cell, by a step along the imaginary axis, which loses no digits."""
        slopes = []
        for cell in range(4):
            moved: list[Any] = [complex(total) for total in cells]
            moved[cell] += _IMAGINARY_STEP * 1j
            slopes.append(self._in_floats(Counts(*moved), beta).imag / _IMAGINARY_STEP)
        return np.array(slopes)

    def evidence(
        self, counts: Counts[int], beta: float, confidence: Confidence, spread: Spread | None
    ) -> tuple[Evidence | None, Variance | None]:
        """What an interval has to go on, and the variance, which is 0 if the metric is undefined.

        Both are None if a class that the metric involves has fewer than two subjects.
        """
        cells = [float(count) for count in counts]
        gradient = np.zeros(4) if self.why_undefined(counts) else self.gradient(cells, beta)
        if spread is None:
            of_rows = float(gradient**2 @ cells)
            return Evidence.of_counts(list(counts), confidence), Variance(of_rows, of_rows)
        variance = spread.variance(gradient, self._involved_cells(cells, beta, spread))
        if variance is None:
            return None, None
        inflation = variance.inflation(confidence.z)
        squares = (spread.squares * inflation).tolist()
        unseen = (spread.unseen * inflation).tolist()
        allowances = variance.allowances
        if spread.is_weighted:
            allowances += (Allowance.UNSEEN_CASE,)
        return Evidence(cells, squares, unseen, confidence, is_plain=False, allowances=allowances), variance

    def estimate(
        self, counts: Counts[int], beta: float = 1.0, confidence: Confidence | None = None, spread: Spread | None = None
    ) -> Estimate:
        """The value, with its interval if a confidence is given. An undefined ratio may still have a lower limit."""
        point = Estimate(self.value(counts, beta), self.why_undefined(counts))
        if confidence is None:
            return point
        if point.reason and not self._may_have_limit_without_value(counts):
            return point
        evidence, variance = self.evidence(counts, beta, confidence, spread)
        if evidence is None or variance is None:
            if point.reason:
                return point
            return replace(point, interval=Interval("none", reason=TOO_FEW_SUBJECTS))
        error = None if point.value is None else math.sqrt(variance.value)
        if confidence.is_conventional and self.is_wald_by_convention and point.value is not None:
            conventional = wald(point.value, error, confidence, "Wald", floor=-1.0)
            return replace(point, interval=conventional, standard_error=error)
        interval = self._interval(evidence, beta)
        if interval is not None:
            interval = interval.allowing(evidence.allowances)
        return replace(point, interval=interval, standard_error=error)

    def _may_have_limit_without_value(self, counts: Counts[int]) -> bool:
        return callable(self.interval) and bool(counts.positives and counts.negatives)

    def _interval(self, evidence: Evidence, beta: float) -> Interval | None:
        if callable(self.interval):
            return self.interval(evidence)
        if self.interval == "cell by cell":
            return metric_intervals.cell_by_cell(lambda cells: self._in_floats(Counts(*cells), beta), evidence)
        return metric_intervals.of_share(self._as_share(beta), self.is_proportion, evidence)

    def _as_share(self, beta: float) -> Share:
        """Each cell's part in the hits and in the misses, read off the formula by putting one case in each in turn."""
        hits, trials = self._float_ratio(Counts(*np.eye(4)), beta)
        return Share(hits.tolist(), (trials - hits).tolist())

    def _involved_cells(self, cells: Four, beta: float, spread: Spread) -> NDArray[np.bool_]:
        """Which cells the metric depends on, or all if none seems to. Unseen cases keep a zero from hiding one."""
        padded = (cells + spread.unseen).tolist()
        is_involved: NDArray[np.bool_] = self.gradient(padded, beta) != 0
        return is_involved if is_involved.any() else np.ones(4, dtype=bool)

    def _in_floats(self, counts: Counts[Any], beta: float) -> Any:
        """The formula on floats, complex numbers or arrays, whether or not the metric is defined."""
        numerator, denominator = self._float_ratio(counts, beta)
        if self.root_of_denominator:
            return numerator / denominator**0.5
        return numerator / denominator

    def _float_ratio(self, counts: Counts[Any], beta: float) -> tuple[Any, Any]:
        return self.ratio(self._reweighted(counts, float), float(_squared(beta)))

    def _reweighted(self, counts: Counts[Any], number_type: Callable[[Fraction], Any]) -> Counts[Any]:
        if self.factors is None:
            return counts
        positive, negative = map(number_type, self.factors)
        return Counts(counts.tp * positive, counts.fp * negative, counts.fn * positive, counts.tn * negative)


def _divide_by_root(numerator: int | Fraction, denominator: int | Fraction) -> Number:
    """numerator / √denominator, exactly if the root is a whole number."""
    if isinstance(denominator, int):
        root = math.isqrt(denominator)
        if root * root == denominator:
            return Fraction(numerator, root)
    return math.copysign(math.sqrt(Fraction(numerator * numerator, denominator)), numerator)
