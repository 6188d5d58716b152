"""How many cases a study needs."""

import math
from collections.abc import Callable

import numpy as np
import scipy

from .area_intervals import AucEvidence, has_few_out_of_order
from .counts import Floats
from .intervals import LOWER, UPPER, Confidence, proportion_limit
from .search import edge, first_where, firsts_where
from .variance import Variance

MOST_CASES = 10_000_000
_SIZES_AT_ONCE = 1_000
_ABOVE_ZERO = 1e-300


def smallest(is_enough: Callable[[int], bool]) -> int | None:
    """The fewest cases that are enough, if more always are too. None if that is over MOST_CASES."""
    cases = first_where(is_enough, range(1, MOST_CASES + 1))
    return cases if cases <= MOST_CASES else None


def margin_of_rate(rate: float, cases: float, confidence: Confidence) -> float:
    """Half the interval's width, at exactly the expected rate."""
    hits = rate * cases
    misses = (1 - rate) * cases
    low = proportion_limit(hits, misses, LOWER, confidence)
    high = proportion_limit(hits, misses, UPPER, confidence)
    return (high - low) / 2


def size_for_margin(rate: float, margin: float, confidence: Confidence) -> int | None:
    """The fewest cases at which the expected rate's interval is within the margin."""
    return smallest(lambda size: margin_of_rate(rate, size, confidence) <= margin)


def wald_size(rate: float, margin: float, confidence: Confidence) -> float:
    """The textbook size for a margin, from the normal approximation."""
    return confidence.z**2 * rate * (1 - rate) / margin**2


def margin_of_auc(auc: float, positives: float, negatives: float, confidence: Confidence) -> float:
    """Half the interval's width, from Hanley and McNeil's (1982) standard error.

    Where few cases are out of order, Fourfold reports a wider interval than that, and the plan is for the wider one.
    """
    q1 = auc / (2 - auc)  # the chance that two positives both outrank a negative
    q2 = 2 * auc**2 / (1 + auc)  # the chance that a positive outranks both of two negatives
    numerator = auc * (1 - auc) + (positives - 1) * (q1 - auc**2) + (negatives - 1) * (q2 - auc**2)
    variance = max(numerator, 0) / (positives * negatives)
    margin = confidence.z * math.sqrt(variance)
    if not has_few_out_of_order(auc, min(positives, negatives)):
        return margin
    expected = AucEvidence(auc, Variance(variance, variance), positives, negatives)
    return max(margin, (expected.limit(UPPER, confidence.z) - expected.limit(LOWER, confidence.z)) / 2)


def _at_least(hits: Floats | float, cases: Floats | float, rate: float) -> Floats:
    """The binomial chance of at least so many hits, which also runs smoothly between whole numbers."""
    misses_and_one = np.maximum(cases - hits + 1, _ABOVE_ZERO)  # the beta function takes nothing less
    return np.where(hits < cases + 1, scipy.special.betainc(hits, misses_and_one, rate), 0.0)


def power(rate: float, minimum: float, cases: Floats, confidence: Confidence) -> Floats:
    """For each whole number of cases, the chance that the exact lower limit lies above the minimum."""

    def clears_minimum(hits: Floats) -> np.ndarray:
        return _at_least(hits, cases, minimum) < confidence.tail

    hits_needed = firsts_where(clears_minimum, 1, cases + 1)
    return _at_least(hits_needed, cases, rate)


def size_for_power(rate: float, minimum: float, wanted: float, confidence: Confidence) -> int | None:
    """The fewest cases from which on the power is always what is wanted. None if that is over MOST_CASES.

    Power rises in a sawtooth, since hits come in whole numbers. So this finds a size that is safe however they round,
    and looks back from there for the last dip.
    """

    def is_safe(cases: int) -> bool:
        def clears_minimum(hits: float) -> bool:
            return bool(_at_least(hits, cases, minimum) < confidence.tail)

        hits_needed = edge(clears_minimum, inside=cases + 1, outside=0.5)
        # Rounding up to a whole number of hits never adds more than one.
        return bool(_at_least(hits_needed + 1, cases, rate) >= wanted)

    largest = smallest(is_safe)
    if largest is None:
        return None
    while True:
        least = max(largest - _SIZES_AT_ONCE, 1)
        sizes = np.arange(least, largest + 1, dtype=float)
        too_small = sizes[power(rate, minimum, sizes, confidence) < wanted]
        if len(too_small):
            return int(too_small.max()) + 1
        if least == 1:
            return 1
        largest = least
