"""Differences between two scores on the same cases, and between two groups, with their tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from .area_intervals import least_error
from .counts import Counts, Floats
from .design import TOO_FEW_SUBJECTS, Design, Spread, Variance
from .estimate import Estimate, Interval
from .intervals import RECALL, SPECIFICITY, Confidence, bounded
from .metrics import METRICS, Metrics

RATES = {"recall": RECALL, "specificity": SPECIFICITY}


@dataclass(frozen=True)
class Difference:
    """The first minus the second. Where there is no test, `reason` says why."""

    difference: float | None
    interval: Interval | None = None
    p: float | None = None
    p_holm: float | None = None
    z: float | None = None
    variance: float | None = None
    reason: str | None = None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.difference, self.reason if self.difference is None else None, self.interval)


def with_holm(differences: Sequence[Difference]) -> list[Difference]:
    """Adjust over those that could be tested."""
    tested = sorted((one.p, index) for index, one in enumerate(differences) if one.p is not None)
    adjusted, highest = list(differences), 0.0
    for rank, (p, index) in enumerate(tested):
        highest = min(1.0, max(highest, (len(tested) - rank) * p))
        adjusted[index] = replace(differences[index], p_holm=highest)
    return adjusted


def _two_sided(z: float, freedom: float) -> float:
    return 2 * float(scipy.special.ndtr(-abs(z)) if freedom == math.inf else scipy.special.stdtr(freedom, -abs(z)))


def wald(difference: float, variance: Variance, confidence: Confidence, method: str, floor: float = 0.0) -> Difference:
    if variance.value < 1e-30:  # only rounding
        alike = "both place every case alike" if difference == 0 else "the gap is the same for every case"
        return Difference(difference, variance=0.0, reason=f"{alike}, so there is no variance to test against")
    z = difference / (error := math.sqrt(variance.value))
    half = variance.critical(confidence.z) * max(error, floor)
    method += ", widened for near-perfect scores" * (error < floor)
    interval = bounded(method, difference - half, difference + half, floor=-1.0)
    return Difference(difference, interval, _two_sided(z, variance.freedom), z=z, variance=variance.value)


def unpaired_areas(
    areas: Sequence[Estimate], designs: Sequence[Design], correlation: float, confidence: Confidence
) -> Difference:
    """DeLong's unpaired test, with Welch's degrees of freedom as in pROC."""
    first, second = areas
    if first.value is None or second.value is None:
        return Difference(None, reason=first.reason or second.reason)
    if first.standard_error is None or second.standard_error is None:
        return Difference(
            first.value - second.value,
            reason=next(one.interval.reason for one in areas if one.interval and one.interval.reason),
        )
    a, b = (
        max(one.standard_error or 0, least_error(design, one.value or 0)) ** 2
        for one, design in zip(areas, designs, strict=True)
    )
    freedoms = [max((one.subjects or one.cases) - 1, 1) for one in designs]
    freedom = (a + b) ** 2 / (a**2 / freedoms[0] + b**2 / freedoms[1]) if a + b else math.inf
    value = a + b - 2 * correlation * math.sqrt(a * b)
    found = wald(first.value - second.value, Variance(value, value, freedom), confidence, "DeLong, symmetric")
    # A near-perfect group has almost no variance to go on, so the interval rests on each area's own limits.
    limits = [(one.value or 0, one.low or 0, one.high or 0) for one in areas]
    return replace(
        found, interval=_square_and_add(limits[0], limits[1], correlation, "square-and-add of each area's limits")
    )


def _square_and_add(first: Sequence[float], second: Sequence[float], correlation: float, method: str) -> Interval:
    """From each one's value, lower limit and upper limit."""

    def reach(a: float, b: float) -> float:
        return math.sqrt(max(a * a + b * b - 2 * correlation * a * b, 0))

    below, above = reach(first[0] - first[1], second[2] - second[0]), reach(first[2] - first[0], second[0] - second[1])
    return bounded(method, first[0] - second[0] - below, first[0] - second[0] + above, floor=-1.0)


def _wilson(
    key: str, counts: Counts[int], spread: Spread | None, level: float
) -> tuple[tuple[float, float, float], float] | None:
    """A rate with its Wilson limits, and its effective sample size."""
    evidence, _ = METRICS[key].evidence(counts, 1.0, Confidence(level, "wilson"), spread)
    if evidence is None:
        return None
    tp, fp, fn, tn = evidence.effective_counts()
    return evidence.share_limits(*RATES[key]), tp + fn if key == "recall" else fp + tn


def unpaired_rates(key: str, first: Metrics, second: Metrics, correlation: float, confidence: Confidence) -> Difference:
    """Newcombe's hybrid Wilson interval, and the N − 1 chi-squared test."""
    if reason := METRICS[key].why_undefined(first.counts) or METRICS[key].why_undefined(second.counts):
        return Difference(None, reason=reason)
    difference = float((METRICS[key].value(first.counts) or 0) - (METRICS[key].value(second.counts) or 0))
    one, other = (_wilson(key, group.counts, group.spread, confidence.level) for group in (first, second))
    if not (one and other):
        return Difference(difference, reason=TOO_FEW_SUBJECTS)
    (a, m), (b, n) = one, other
    pooled = (a[0] * m + b[0] * n) / (m + n)
    variance = (
        pooled * (1 - pooled) * (1 / m + 1 / n - 2 * correlation / math.sqrt(m * n)) * (m + n) / max(m + n - 1, 0.5)
    )
    p = _two_sided(difference / math.sqrt(variance), math.inf) if variance > 0 else 1.0
    return Difference(difference, _square_and_add(a, b, correlation, "Newcombe's hybrid Wilson method"), p)


# A pair's eight categories: 4 if the first score misses the flag, 2 if the second does, and 1 for a negative.
_CATEGORIES = np.arange(8)
_CELLS_OF = [
    np.array([(_CATEGORIES // bit % 2 * 2 + _CATEGORIES % 2) == cell for cell in range(4)], float) for bit in (4, 2)
]


def paired_rates(key: str, totals: Floats, spread: Spread | None, confidence: Confidence) -> Difference:
    """Newcombe's paired interval (1998, method 10), and the exact McNemar test."""
    is_own = np.equal(_CATEGORIES % 2, key != "recall")
    both, only_first, only_second, neither = totals[is_own][:: 1 if key == "recall" else -1].tolist()
    if not (size := both + only_first + only_second + neither):
        return Difference(None, reason=METRICS[key].needs[0].reason)
    difference = (only_first - only_second) / size
    first, second = (
        _wilson(key, Counts(*map(int, cells @ totals)), spread and spread.merged(cells), confidence.level)
        for cells in _CELLS_OF
    )
    if not (first and second):
        return Difference(difference, reason=TOO_FEW_SUBJECTS)
    margins = (both + only_first) * (only_second + neither) * (both + only_second) * (only_first + neither)
    cross, per_case = both * neither - only_first * only_second, size / min(first[1], second[1])
    correlation = (max(cross - size * per_case / 2, 0) if cross > 0 else cross) / math.sqrt(margins) if margins else 0.0
    if spread is not None:
        hits = [
            (np.array(RATES[key][0]) @ cells - rate[0][0]) * is_own
            for cells, rate in zip(_CELLS_OF, (first, second), strict=True)
        ]
        (a, shared), (_, b) = np.array(hits) @ spread.covariance @ np.transpose(hits)
        correlation = min(correlation, shared / math.sqrt(a * b)) if a * b > 0 else 0.0
        signs = np.array([0, 0, 1, 1, -1, -1, 0, 0]) * is_own
        discordant = spread.variance(signs, is_own)
        per_case = (
            max(signs @ spread.covariance @ signs, discordant.of_rows) / (only_first + only_second)
            if discordant and discordant.of_rows
            else 1.0
        )
        only_first, only_second = only_first / per_case, only_second / per_case
    fewer, more = sorted((only_first, only_second))
    p = min(1.0, 2 * float(scipy.special.betainc(more, fewer + 1, 0.5))) if more else 1.0
    return Difference(difference, _square_and_add(first[0], second[0], correlation, "Newcombe's paired method"), p)
