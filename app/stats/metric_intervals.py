"""The intervals of the metrics that are bounded: shares, sums of two rates, and measures of agreement."""

import math
from collections.abc import Callable

import scipy

from .estimate import Interval
from .evidence import RECALL, SPECIFICITY, Evidence, Four, Share
from .intervals import LOWER, UPPER, bounded

# How much of an unseen case a cell gains at each limit. Exact limits would take 0 and 1, and Jeffreys' a half at both.
_UNSEEN_AT_LIMIT = {LOWER: 0.3, UPPER: 0.7}


def of_share(share: Share, is_proportion: bool, evidence: Evidence) -> Interval:
    """For a proportion of cases, or for a share such as F1, in which some cells count for more than others."""
    method = evidence.confidence.method_name
    if not is_proportion:
        method += " on the odds of a true positive, transformed"
    limits = evidence.share_limits(share)
    return bounded(evidence.named(method), limits.low, limits.high)


def youden_j(evidence: Evidence) -> Interval:
    method, low, high = _recall_plus_specificity(evidence)
    return bounded(method, low - 1, high - 1, floor=-1.0)


def balanced_accuracy(evidence: Evidence) -> Interval:
    method, low, high = _recall_plus_specificity(evidence)
    return bounded(method, low / 2, high / 2)


def _recall_plus_specificity(evidence: Evidence) -> tuple[str, float, float]:
    """The method's name and the sum's limits. The two rates' distances to their own limits add in squares."""
    recall = evidence.share_limits(RECALL)
    specificity = evidence.share_limits(SPECIFICITY)
    total = recall.value + specificity.value
    fall = math.hypot(recall.value - recall.low, specificity.value - specificity.low)
    rise = math.hypot(recall.high - recall.value, specificity.high - specificity.value)
    method = evidence.named(f"Newcombe's square-and-add of {evidence.confidence.method_name} limits")
    return method, total - fall, total + rise


def cell_by_cell(statistic: Callable[[Four], float], evidence: Evidence) -> Interval:
    """For a measure of agreement: move each cell in turn to its own limits, and add the effects in squares."""
    value = statistic(evidence.totals)
    falls = []
    rises = []
    for cell in range(4):
        effects = []
        for side in (LOWER, UPPER):
            moved = list(evidence.totals)
            moved[cell] = _gamma_limit(evidence, cell, side)
            effects.append(statistic(moved) - value)
        falls.append(min(0.0, *effects))
        rises.append(max(0.0, *effects))
    method = evidence.named("square-and-add of each cell's gamma limits")
    return bounded(method, value - math.hypot(*falls), value + math.hypot(*rises), floor=-1.0)


def _gamma_limit(evidence: Evidence, cell: int, side: int) -> float:
    """A limit of one cell's total, from the gamma distribution that has its mean and variance."""
    if side == LOWER and not evidence.totals[cell]:
        return 0.0
    unseen = evidence.unseen[cell]
    mean = evidence.totals[cell] + _UNSEEN_AT_LIMIT[side] * unseen
    variance = evidence.squares[cell] + _UNSEEN_AT_LIMIT[side] * unseen**2
    scale = variance / mean
    quantile = scipy.special.gammainccinv if side == UPPER else scipy.special.gammaincinv
    return scale * float(quantile(mean / scale, evidence.confidence.tail))
