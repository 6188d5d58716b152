"""How many cases a study needs."""

import math
from collections.abc import Callable

import numpy as np
import scipy

from .area_intervals import AucEvidence, has_few_out_of_order
from .counts import Floats
from .design import Variance
from .intervals import LOWER, UPPER, Confidence, proportion_limit
from .search import edge

MOST_CASES = 10_000_000


def smallest(is_enough: Callable[[int], bool]) -> int | None:
    """For a condition that goes on holding once it does. None past the limit."""
    low, high = 1, MOST_CASES + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle + 1, high)
    return low if low <= MOST_CASES else None


def margin_of_rate(rate: float, cases: float, confidence: Confidence) -> float:
    """Half the interval's width, at exactly the expected rate."""
    low, high = (proportion_limit(rate * cases, (1 - rate) * cases, side, confidence) for side in (-1, 1))
    return (high - low) / 2


def size_for_margin(rate: float, margin: float, confidence: Confidence) -> int | None:
    return smallest(lambda size: margin_of_rate(rate, size, confidence) <= margin)


def wald_size(rate: float, margin: float, confidence: Confidence) -> float:
    return confidence.z**2 * rate * (1 - rate) / margin**2


def margin_of_auc(auc: float, positives: float, negatives: float, confidence: Confidence) -> float:
    """Half the interval's width, from Hanley and McNeil's (1982) standard error.

    Where few cases are out of order, Fourfold reports a wider interval than that, and the plan is for the wider one.
    """
    spread = (
        auc * (1 - auc)
        + (positives - 1) * (auc / (2 - auc) - auc**2)
        + (negatives - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    )
    variance = max(spread, 0) / (positives * negatives)
    margin = confidence.z * math.sqrt(variance)
    if not has_few_out_of_order(auc, min(positives, negatives)):
        return margin
    expected = AucEvidence(auc, Variance(variance, variance), positives, negatives)
    return max(margin, (expected.limit(UPPER, confidence.z) - expected.limit(LOWER, confidence.z)) / 2)


def _at_least(hits: Floats | float, cases: Floats | float, rate: float) -> Floats:
    """The binomial chance, which also runs smoothly between whole numbers."""
    return np.where(hits < cases + 1, scipy.special.betainc(hits, np.maximum(cases - hits + 1, 1e-300), rate), 0.0)


def power(rate: float, minimum: float, cases: Floats, confidence: Confidence) -> Floats:
    """The chance that the exact lower limit lies above the minimum."""
    low, high = np.ones(len(cases)), cases + 1
    while (low < high).any():  # to the fewest hits that show it
        middle = (low + high) // 2
        is_shown = _at_least(middle, cases, minimum) < confidence.tail
        low, high = np.where(is_shown, low, middle + 1), np.where(is_shown, middle, high)
    return _at_least(low, cases, rate)


def size_for_power(rate: float, minimum: float, wanted: float, confidence: Confidence) -> int | None:
    """Power rises in a sawtooth, so this is the size after its last dip below what is wanted."""

    def is_safe(cases: int) -> bool:
        hits = edge(lambda hits: bool(_at_least(hits, cases, minimum) < confidence.tail), cases + 1, 0.5)
        return bool(_at_least(hits + 1, cases, rate) >= wanted)  # a whole number of hits is never one further

    end = smallest(is_safe)
    while end:
        sizes = np.arange(max(end - 1000, 1), end + 1, dtype=float)
        if len(short := sizes[power(rate, minimum, sizes, confidence) < wanted]) or sizes[0] == 1:
            return int(short.max(initial=0)) + 1
        end = int(sizes[0])
    return None
