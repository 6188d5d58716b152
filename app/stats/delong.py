"""DeLong's variance of the ROC AUC, and the intervals and the paired test built on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit, ndtr

from app.stats.counts import Floats
from app.stats.estimate import Interval
from app.stats.intervals import Confidence, bounded, edge
from app.stats.steps import Steps

MIN_CLASS_FOR_DELONG = 30
LOGIT_METHOD = "DeLong, logit scale"
SCORE_METHOD = "Newcombe's score method"
SYMMETRIC_METHOD = "DeLong, symmetric"
TOO_FEW = "fewer than two cases in a class"


@dataclass(frozen=True)
class Placements:
    """For cases of one class: the share of the other class that each is ranked correctly against."""

    shares: Floats
    cases: Floats | None  # how many cases have each share; None for one each

    def variance_of_mean(self) -> float:
        cases = np.ones_like(self.shares) if self.cases is None else self.cases
        total = cases.sum()
        # Centring on a share that occurs makes a constant's variance exactly zero.
        deviations = self.shares - self.shares[np.argmax(cases)]
        deviations -= cases @ deviations / total
        deviations *= deviations
        return float(cases @ deviations / (total - 1) / total)


def placements(steps: Steps) -> tuple[Placements, Placements]:
    """Positives by step; negatives by place: above the first step, tied with it, between it and the next, and so on."""
    of_positives = Placements(1 - (steps.fp + steps.fp_before) / (2 * steps.negatives), steps.gain)
    shares, cases = np.zeros((2, 2 * len(steps.tp) + 1))
    shares[1::2] = steps.tp - steps.gain / 2
    shares[2::2] = steps.tp
    shares /= steps.positives
    cases[:-1:2] = steps.fp_before
    cases[-1] = steps.negatives
    cases[2::2] -= steps.fp
    cases[1::2] = steps.fp - steps.fp_before
    return of_positives, Placements(shares, cases)


def auc_variance(steps: Steps) -> float | None:
    if min(steps.positives, steps.negatives) < 2:
        return None
    return sum(group.variance_of_mean() for group in placements(steps))


def case_shares(steps: Steps, positives: Floats, negatives: Floats) -> tuple[Floats, Floats]:
    """Each row's placement, in row order, from its score as the ranking stores it."""
    of_positives, of_negatives = placements(steps)
    ascending = -steps.scores

    def steps_above(scores: Floats) -> np.ndarray:
        # Sorted needles keep the search in cache, which repays the sort several times over.
        order = np.argsort(-scores)
        found = np.empty(len(scores), dtype=np.intp)
        found[order] = np.searchsorted(ascending, -scores[order])
        return found

    above = steps_above(negatives)
    tied = steps.scores[np.minimum(above, len(ascending) - 1)] == negatives
    return of_positives.shares[steps_above(positives)], of_negatives.shares[2 * above + tied]


def auc_interval(auc: float, variance: float | None, m: int, n: int, confidence: Confidence) -> Interval:
    if variance is None:
        return Interval(SCORE_METHOD, reason=TOO_FEW)
    if min(m, n) < MIN_CLASS_FOR_DELONG or variance == 0 or auc in (0, 1):
        return _score_interval(auc, m, n, confidence.z)
    half = confidence.z * math.sqrt(variance) / (auc * (1 - auc))
    return bounded(LOGIT_METHOD, float(expit(logit(auc) - half)), float(expit(logit(auc) + half)))


def _score_interval(auc: float, m: int, n: int, z: float) -> Interval:
    h = (m + n) / 2 - 1

    def is_plausible(theta: float) -> bool:
        spread = 1 + h * (1 - theta) / (2 - theta) + h * theta / (1 + theta)
        return (auc - theta) ** 2 <= z * z * theta * (1 - theta) * spread / (m * n)

    return bounded(SCORE_METHOD, edge(is_plausible, auc, 0.0), edge(is_plausible, auc, 1.0))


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


def paired_test(first: int, second: int, difference: float, gaps: Sequence[Placements]) -> Comparison:
    """`gaps` holds, for each class, every case's placement under the first score minus that under the second."""
    if all(np.ptp(gap.shares) < 1e-15 for gap in gaps):  # only rounding separates the gaps
        alike = "both scores place every case alike" if difference == 0 else "the gap is the same for every case"
        return Comparison(first, second, difference, 0.0, reason=f"{alike}, so there is no variance to test against")
    variance = sum(gap.variance_of_mean() for gap in gaps)
    z = difference / math.sqrt(variance)
    return Comparison(first, second, difference, variance, z, float(2 * ndtr(-abs(z))))


def with_holm(comparisons: Sequence[Comparison]) -> tuple[Comparison, ...]:
    """Adjust over the pairs that could be tested."""
    tested = sorted((pair.p, index) for index, pair in enumerate(comparisons) if pair.p is not None)
    adjusted, highest = list(comparisons), 0.0
    for rank, (p, index) in enumerate(tested):
        highest = min(1.0, max(highest, (len(tested) - rank) * p))
        adjusted[index] = replace(comparisons[index], p_holm=highest)
    return tuple(adjusted)
