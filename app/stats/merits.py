"""The threshold rules as the bootstrap applies them, to many resamples at once.

A merit takes the counts at each threshold, and is highest where the rule would choose. It is −∞ where the rule may not.
"""

from collections.abc import Callable

import numpy as np

from .counts import Counts, Floats
from .measure import Metric

Merit = Callable[[Counts[Floats]], Floats]
_SLACK = 1 + 1e-12  # so that rounding cannot make a threshold miss a target that it meets exactly


def at_prevalence(counts: Counts[Floats], prevalence: float | None) -> Counts[Floats]:
    """The counts as shares of a population with a stated prevalence. Without one they stay as they are."""
    if prevalence is None:
        return counts
    with np.errstate(divide="ignore", invalid="ignore"):  # a resample of subjects may lack a class
        per_positive = prevalence / counts.positives
        per_negative = (1 - prevalence) / counts.negatives
        return Counts(
            counts.tp * per_positive, counts.fp * per_negative, counts.fn * per_positive, counts.tn * per_negative
        )


def highest(metric: Metric, beta: float, prevalence: float | None) -> Merit:
    def merit(counts: Counts[Floats]) -> Floats:
        return np.where(counts.tp > 0, metric.quotient(at_prevalence(counts, prevalence), beta), -np.inf)

    return merit


def lowest_cost(cost_fp: float, cost_fn: float, prevalence: float | None) -> Merit:
    def merit(counts: Counts[Floats]) -> Floats:
        shares = at_prevalence(counts, prevalence)
        return -(cost_fp * shares.fp + cost_fn * shares.fn)

    return merit


def min_precision(target: float, prevalence: float | None) -> Merit:
    def merit(counts: Counts[Floats]) -> Floats:
        shares = at_prevalence(counts, prevalence)
        is_met = (counts.tp > 0) & (shares.tp * _SLACK >= target * shares.flagged)
        return np.where(is_met, counts.tp, -np.inf)

    return merit


def max_flagged(share: float, prevalence: float | None) -> Merit:
    def merit(counts: Counts[Floats]) -> Floats:
        shares = at_prevalence(counts, prevalence)
        return np.where(shares.flagged <= share * shares.total * _SLACK, counts.tp, -np.inf)

    return merit


def max_missed(misses: int) -> Merit:
    """Every threshold that misses no more is as good, so the strictest is chosen."""
    return lambda counts: np.where(counts.fn <= misses, 0.0, -np.inf)
