"""Confidence intervals for figures made from four counts."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import scipy

from .counts import Counts
from .estimate import Interval

PROPORTION_METHODS = {"exact": "Clopper–Pearson", "wilson": "Wilson"}
LOG_METHOD = "log method"


@dataclass(frozen=True)
class Confidence:
    level: float = 0.95
    method: str = "exact"

    @property
    def tail(self) -> float:
        return (1 - self.level) / 2

    @property
    def z(self) -> float:
        return -float(scipy.special.ndtri(self.tail))

    @property
    def method_name(self) -> str:
        return PROPORTION_METHODS[self.method]


def bounded(method: str, low: float, high: float, floor: float = 0.0, ceiling: float = 1.0) -> Interval:
    """An interval kept inside its range, and kept open where floats cannot tell its ends apart."""
    low, high = max(low, floor), min(high, ceiling)
    if low >= high:
        low, high = math.nextafter(high, floor), math.nextafter(low, ceiling)
    return Interval(method, low, high)


def edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last float, going from `inside` to `outside`, at which a condition holds."""
    while (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def _exact_limit(a: int, b: int, tail: float, rate: float, bound: float) -> float:
    quantile, beyond = (
        (scipy.special.betainccinv, scipy.special.betaincc)
        if bound
        else (scipy.special.betaincinv, scipy.special.betainc)
    )
    limit = float(quantile(a, b, tail))
    # SciPy's inverse is far off for some large counts (1,000 of 10^9), where its forward function is right.
    if math.isclose(beyond(a, b, limit), tail, rel_tol=1e-7):
        return limit
    return edge(lambda p: beyond(a, b, p) >= tail, rate, bound)


def proportion_limits(hits: int, trials: int, confidence: Confidence) -> tuple[float, float]:
    misses = trials - hits
    if confidence.method == "wilson":
        z = confidence.z
        centre = (hits + z * z / 2) / (trials + z * z)
        half = z * math.sqrt(hits * misses / trials + z * z / 4) / (trials + z * z)
        return (centre - half if hits else 0.0), (centre + half if misses else 1.0)
    low = _exact_limit(hits, misses + 1, confidence.tail, hits / trials, 0.0) if hits else 0.0
    high = _exact_limit(hits + 1, misses, confidence.tail, hits / trials, 1.0) if misses else 1.0
    return low, high


def proportion(hits: int, trials: int, confidence: Confidence) -> Interval:
    return bounded(confidence.method_name, *proportion_limits(hits, trials, confidence))


def f1(counts: Counts[int], confidence: Confidence) -> Interval:
    low, high = proportion_limits(counts.tp, counts.tp + counts.fp + counts.fn, confidence)
    method = f"{confidence.method_name} for TP / (TP + FP + FN), transformed"
    return bounded(method, 2 * low / (1 + low), 2 * high / (1 + high))


def _recall_plus_specificity(counts: Counts[int], confidence: Confidence) -> tuple[str, float, float]:
    total, below, above = 0.0, [], []
    for hits, trials in ((counts.tp, counts.positives), (counts.tn, counts.negatives)):
        low, high = proportion_limits(hits, trials, confidence)
        total += hits / trials
        below.append(hits / trials - low)
        above.append(high - hits / trials)
    method = f"Newcombe's square-and-add of {confidence.method_name} limits"
    return method, total - math.hypot(*below), total + math.hypot(*above)


def youden_j(counts: Counts[int], confidence: Confidence) -> Interval:
    method, low, high = _recall_plus_specificity(counts, confidence)
    return bounded(method, low - 1, high - 1, floor=-1.0)


def balanced_accuracy(counts: Counts[int], confidence: Confidence) -> Interval:
    method, low, high = _recall_plus_specificity(counts, confidence)
    return bounded(method, low / 2, high / 2)


def _around_log(ratio: float, variance: float, confidence: Confidence) -> Interval:
    if variance == 0:
        return Interval(LOG_METHOD, reason="every case has the same prediction")
    factor = math.exp(confidence.z * math.sqrt(variance))
    return bounded(LOG_METHOD, ratio / factor, ratio * factor, ceiling=math.inf)


_ZERO_CELL = Interval(LOG_METHOD, reason="the method cannot use a count of zero")


def _ratio_of_rates(of_positives: int, of_negatives: int, counts: Counts[int], confidence: Confidence) -> Interval:
    if not (of_positives and of_negatives):
        return _ZERO_CELL
    pairs = ((of_positives, counts.positives), (of_negatives, counts.negatives))
    variance = sum((trials - hits) / (hits * trials) for hits, trials in pairs)
    return _around_log(of_positives * counts.negatives / (of_negatives * counts.positives), variance, confidence)


def lr_positive(counts: Counts[int], confidence: Confidence) -> Interval:
    return _ratio_of_rates(counts.tp, counts.fp, counts, confidence)


def lr_negative(counts: Counts[int], confidence: Confidence) -> Interval:
    return _ratio_of_rates(counts.fn, counts.tn, counts, confidence)


def odds_ratio(counts: Counts[int], confidence: Confidence) -> Interval:
    if not all(counts):
        return _ZERO_CELL
    ratio = counts.tp * counts.tn / (counts.fp * counts.fn)
    return _around_log(ratio, sum(1 / cell for cell in counts), confidence)
