"""DeLong's variance of the ROC AUC, and the intervals and the paired test built on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from .counts import Floats
from .estimate import Interval
from .intervals import Confidence, bounded, edge
from .steps import Steps

# With fewer cases than this out of order, the estimated variance is too often far too small.
FEWEST_FOR_LOGIT = 20
LOGIT_METHOD = "DeLong, logit scale"
SCORE_METHOD = "Newcombe's score method"
OUTER_METHOD = "the outer limits of DeLong's logit and Newcombe's score methods"
SYMMETRIC_METHOD = "DeLong, symmetric"
TOO_FEW = "fewer than two cases in a class"


@dataclass(frozen=True)
class Placements:
    """For some cases of one class: the share of the other class that each is ranked correctly against."""

    shares: Floats
    cases: Floats | None  # how many cases have each share; None for one each

    def squares_about(self, mean: float) -> float:
        deviations = self.shares - mean
        return float(deviations @ (deviations if self.cases is None else self.cases * deviations))


def _placements(steps: Steps) -> tuple[Placements, Placements, Placements]:
    """At each step: its positives, the negatives tied with them, and the negatives just above them."""
    gain = steps.gain
    return (
        Placements(1 - (steps.fp + steps.fp_before) / (2.0 * steps.negatives), gain),
        Placements((steps.tp - gain / 2) / steps.positives, steps.fp - steps.fp_before),
        Placements((steps.tp - gain) / steps.positives, steps.between),
    )


def _variance(of_positives: float, of_negatives: float, steps: Steps) -> float:
    """From each class's sum of squares."""
    m, n = steps.positives, steps.negatives
    return of_positives / (m * (m - 1)) + of_negatives / (n * (n - 1))


def auc_variance(steps: Steps, auc: float) -> float | None:
    if min(steps.positives, steps.negatives) < 2:
        return None
    squares = [[group.squares_about(auc) for group in _placements(part)] for part in steps.parts()]
    positives, tied, above = np.sum(squares, axis=0)
    below_all = (steps.negatives - steps.fp[-1]) * (1 - auc) ** 2
    return _variance(float(positives), float(tied + above + below_all), steps)


def case_shares(steps: Steps, positives: Floats, negatives: Floats) -> tuple[Floats, Floats]:
    """Each row's placement, in row order, from its score as the ranking stores it."""
    own, tied, above = (group.shares for group in _placements(steps))
    ascending = -steps.scores

    def steps_above(scores: Floats) -> np.ndarray:
        # Sorted needles keep the search in cache, which repays the sort several times over.
        order = np.argsort(-scores)
        found = np.empty(len(scores), dtype=np.intp)
        found[order] = np.searchsorted(ascending, -scores[order])
        return found

    step = steps_above(negatives)
    is_tied = steps.scores.take(step, mode="clip") == negatives
    return own[steps_above(positives)], np.where(is_tied, tied.take(step, mode="clip"), np.append(above, 1.0)[step])


def auc_interval(auc: float, variance: float | None, m: int, n: int, confidence: Confidence) -> Interval:
    if variance is None:
        return Interval(SCORE_METHOD, reason=TOO_FEW)
    if variance == 0 or auc in (0, 1):
        return bounded(SCORE_METHOD, *_score_limits(auc, m, n, confidence.z))
    half = confidence.z * math.sqrt(variance) / (auc * (1 - auc))
    low, high = (float(scipy.special.expit(scipy.special.logit(auc) + side * half)) for side in (-1, 1))
    if min(m, n) * min(auc, 1 - auc) >= FEWEST_FOR_LOGIT:
        return bounded(LOGIT_METHOD, low, high)
    score_low, score_high = _score_limits(auc, m, n, confidence.z)
    return bounded(OUTER_METHOD, min(low, score_low), max(high, score_high))


def _score_limits(auc: float, m: int, n: int, z: float) -> tuple[float, float]:
    h = (m + n) / 2 - 1

    def is_plausible(theta: float) -> bool:
        spread = 1 + h * (1 - theta) / (2 - theta) + h * theta / (1 + theta)
        return (auc - theta) ** 2 <= z * z * theta * (1 - theta) * spread / (m * n)

    return edge(is_plausible, auc, 0.0), edge(is_plausible, auc, 1.0)


def symmetric_interval(centre: float, variance: float | None, confidence: Confidence, floor: float = 0.0) -> Interval:
    if not variance:
        return Interval(SYMMETRIC_METHOD, reason=TOO_FEW if variance is None else "the estimated variance is zero")
    half = confidence.z * math.sqrt(variance)
    return bounded(SYMMETRIC_METHOD, centre - half, centre + half, floor)


@dataclass(frozen=True)
class Comparison:
    """The paired test of two scores, given by their positions."""

    first: int
    second: int
    difference: float | None
    variance: float | None = None
    z: float | None = None
    p: float | None = None
    p_holm: float | None = None
    reason: str | None = None


def paired_test(first: int, second: int, difference: float, gaps: Sequence[Placements], steps: Steps) -> Comparison:
    """`gaps` holds, for each class, every case's placement under the first score minus that under the second."""
    if all(np.ptp(gap.shares) < 1e-15 for gap in gaps):  # only rounding separates the gaps
        alike = "both scores place every case alike" if difference == 0 else "the gap is the same for every case"
        return Comparison(first, second, difference, 0.0, reason=f"{alike}, so there is no variance to test against")
    variance = _variance(gaps[0].squares_about(difference), gaps[1].squares_about(difference), steps)
    z = difference / math.sqrt(variance)
    return Comparison(first, second, difference, variance, z, float(2 * scipy.special.ndtr(-abs(z))))


def with_holm(comparisons: Sequence[Comparison]) -> tuple[Comparison, ...]:
    """Adjust over the pairs that could be tested."""
    tested = sorted((pair.p, index) for index, pair in enumerate(comparisons) if pair.p is not None)
    adjusted, highest = list(comparisons), 0.0
    for rank, (p, index) in enumerate(tested):
        highest = min(1.0, max(highest, (len(tested) - rank) * p))
        adjusted[index] = replace(comparisons[index], p_holm=highest)
    return tuple(adjusted)
