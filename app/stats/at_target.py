"""One rate where the other meets a target, such as the recall at a false positive rate of 1%.

The threshold that meets the target in the sample is not the one that meets it in the population. So the rate is
uncertain twice over: by which cases of its own class were drawn, and by where the other class put the threshold. Each
ingredient is moved to its own limits, and the two effects are added in squares.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import scipy

from .counts import Counts
from .design import TOO_FEW_SUBJECTS
from .differences import Difference, by_inversion, in_squares, interval_of
from .estimate import Estimate, Interval, Number
from .intervals import LOWER, UPPER, Confidence, bounded, tail_beyond
from .metrics import METRICS
from .paired import JointCounts
from .ranking import Ranking, SortedScores
from .rates import Proportion, proportion_of
from .search import first_where
from .variance import Spread

METHOD = "square-and-add of the rate's Jeffreys limits and the threshold's order-statistic limits"
PAIRED_METHOD = "paired square-and-add of the rates' Jeffreys limits and the thresholds' order-statistic limits"
_SHORT_STEP = 3  # a third of the way is near enough to show the slope where the figure lies


@dataclass(frozen=True)
class Target:
    """`held` is "recall" or "specificity", and is to equal `value`."""

    held: str
    value: Fraction

    @property
    def measured(self) -> str:
        return "specificity" if self.held == "recall" else "recall"

    @property
    def share_flagged(self) -> Fraction:
        """Of the held rate's class."""
        return self.value if self.held == "recall" else 1 - self.value


@dataclass(frozen=True)
class RateAtTarget:
    """What the figure and its limits rest on, apart from the ranking. That is passed in, so that this stays small."""

    target: Target
    exact: Number
    is_between_thresholds: bool  # tied scores straddle the target, so no threshold gives this figure
    rate: Proportion | None  # None with too few subjects
    held_size: int = 0  # the effective number of cases in the held rate's class
    correlation: float = 0.0  # of the two ingredients, through subjects who have cases of both classes

    @classmethod
    def of(
        cls, target: Target, ranking: Ranking, counts: Counts[int], spread: Spread | None, confidence: Confidence
    ) -> "RateAtTarget":
        """For a ranking with both classes, given the counts at the threshold that meets the target in the sample."""
        exact = _read_off_curve(ranking, target, target.share_flagged, UPPER)
        is_between = exact != METRICS[target.measured].value(counts)
        measured = proportion_of(target.measured, counts, spread, confidence)
        held = proportion_of(target.held, counts, spread, confidence)
        if not (measured and held):
            return cls(target, exact, is_between, None)
        rate = replace(measured, value=float(exact))
        return cls(target, exact, is_between, rate, max(round(held.size), 1), _correlation_of_rates(counts, spread))

    def estimate(self, ranking: Ranking, confidence: Confidence) -> Estimate:
        if self.rate is None:
            return Estimate(self.exact, interval=Interval(METHOD, reason=TOO_FEW_SUBJECTS))
        limits = []
        for side in (LOWER, UPPER):
            by_cases = self.reach_by_cases(side, confidence.z)
            by_threshold = self.reach_by_threshold(ranking, side, confidence.z)
            limits.append(self.rate.value + side * in_squares(by_cases, by_threshold, -self.correlation))
        return Estimate(self.exact, interval=bounded(METHOD, *limits).allowing(self.rate.allowances))

    def reach_by_cases(self, side: int, z: float) -> float:
        assert self.rate
        return abs(self.rate.limit(side, z) - self.rate.value)

    def reach_by_threshold(self, ranking: Ranking, side: int, z: float) -> float:
        reach = self._move_along_curve(ranking, side, z)
        if not self.is_between_thresholds:
            return reach
        # Tied scores give the curve corners. Just short of one it flattens out, though the truth may lie above it.
        return max(reach, self._move_along_curve(ranking, side, z / _SHORT_STEP) * _SHORT_STEP)

    def _move_along_curve(self, ranking: Ranking, side: int, z: float) -> float:
        """The number of the held class's cases beyond the true threshold is binomial, so two ranks bracket it."""
        is_looser = (side == UPPER) == (self.target.measured == "recall")
        share = float(self.target.share_flagged)
        if is_looser:
            rank = self.held_size - _binomial_quantile(self.held_size, 1 - share, tail_beyond(z))
        else:
            rank = _binomial_quantile(self.held_size, share, tail_beyond(z))
        rate = _read_off_curve(ranking, self.target, Fraction(rank, self.held_size), side)
        return max(side * float(rate - self.exact), 0.0)


def difference_at_target(
    rates: tuple[RateAtTarget, RateAtTarget],
    rankings: tuple[Ranking, Ranking],
    joint: JointCounts,
    confidence: Confidence,
) -> Difference:
    """Two tests at one target. Each ingredient is combined as Newcombe does, by how far their results agree."""
    first, second = rates
    difference = float(first.exact - second.exact)
    if not (first.rate and second.rate):
        return Difference(difference, reason=TOO_FEW_SUBJECTS)
    among_measured = joint.correlation(first.target.measured, min(first.rate.size, second.rate.size))
    among_held = joint.correlation(first.target.held, min(first.held_size, second.held_size))
    between_classes = max(first.correlation, second.correlation)

    def reach(side: int, z: float) -> float:
        by_cases = in_squares(first.reach_by_cases(side, z), second.reach_by_cases(-side, z), among_measured)
        by_thresholds = in_squares(
            first.reach_by_threshold(rankings[0], side, z), second.reach_by_threshold(rankings[1], -side, z), among_held
        )
        return in_squares(by_cases, by_thresholds, -between_classes)

    interval = interval_of(difference, reach, confidence, PAIRED_METHOD)
    interval = interval.allowing(first.rate.allowances + second.rate.allowances)
    return replace(by_inversion(difference, reach, interval, confidence), z=None)


def _read_off_curve(ranking: Ranking, target: Target, share_flagged: Fraction, side: int) -> Fraction:
    """The measured rate where the ROC curve flags a share of the held class.

    Where the curve has a range of values there, `side` picks the highest or the lowest.
    """
    if target.measured == "recall":
        return _flagged_alongside(ranking.negatives, ranking.positives, share_flagged, is_loosest=side == UPPER)
    return 1 - _flagged_alongside(ranking.positives, ranking.negatives, share_flagged, is_loosest=side == LOWER)


def _flagged_alongside(held: SortedScores, other: SortedScores, share: Fraction, is_loosest: bool) -> Fraction:
    """The share of the other class that is flagged with a share of the held one. Tied cases count in proportion."""
    flagged = share * held.total
    place = math.floor(flagged) if is_loosest else math.ceil(flagged) - 1  # of the case at the edge, from the top
    if place < 0:
        return Fraction(0)
    if place >= held.total:
        return Fraction(1)
    score = held.at_ranks(np.array([held.total - 1 - place]))
    held_reaching, held_passing = (int(cases[0]) for cases in held.reaching_and_passing(score))
    other_reaching, other_passing = (int(cases[0]) for cases in other.reaching_and_passing(score))
    share_of_ties = (flagged - held_passing) / (held_reaching - held_passing)
    return (other_passing + share_of_ties * (other_reaching - other_passing)) / other.total


def _binomial_quantile(trials: int, chance: float, tail: float) -> int:
    """The smallest k with P(Binomial(trials, chance) ≤ k) ≥ tail."""

    def is_enough(k: int) -> bool:
        return bool(scipy.special.betaincc(k + 1, trials - k, chance) >= tail)

    return first_where(is_enough, range(trials))


def _correlation_of_rates(counts: Counts[int], spread: Spread | None) -> float:
    """Of recall and specificity, where it is positive: subjects who are easy in one class are easy in the other."""
    if spread is None:
        return 0.0
    influences = np.array([METRICS[key].gradient(list(counts)) for key in ("recall", "specificity")])
    (of_recall, covariance), (_, of_specificity) = influences @ spread.covariance @ influences.T
    if covariance <= 0 or of_recall * of_specificity <= 0:
        return 0.0
    return float(covariance) / math.sqrt(of_recall * of_specificity)
