"""The intervals of the likelihood ratios and of the diagnostic odds ratio.

Plain counts take the log method. Where a zero breaks that, or with weights or clusters, they take a score method: the
interval is every ratio that a chi-squared test would not reject.
"""

import math

from .estimate import Interval
from .evidence import Evidence
from .intervals import Confidence, bounded
from .search import edge

LOG_METHOD = "log method"
# These stand in for 0 and infinity in a search: beyond any limit that counts can give, yet safe to square.
_LEAST_RATIO = math.exp(-90)
_GREATEST_RATIO = math.exp(90)


def lr_positive(evidence: Evidence) -> Interval | None:
    tp, fp, fn, tn = evidence.effective_counts()
    return _ratio_of_rates(tp, tp + fn, fp, fp + tn, evidence)


def lr_negative(evidence: Evidence) -> Interval | None:
    tp, fp, fn, tn = evidence.effective_counts()
    return _ratio_of_rates(fn, tp + fn, tn, fp + tn, evidence)


def odds_ratio(evidence: Evidence) -> Interval | None:
    """None for 0 / 0. An infinite ratio has only a lower limit."""
    cells = evidence.effective_counts()
    tp, fp, fn, tn = cells
    if not (tp * tn or fp * fn):
        return None
    if evidence.is_plain and all(cells):
        variance_of_log = sum(1 / cell for cell in cells)  # Woolf's
        return _around_log(tp * tn / (fp * fn), variance_of_log, evidence.confidence)
    method = evidence.named("Cornfield's score method")
    low = _cornfield_lower_limit(tp, fp, fn, tn, evidence.confidence.z)
    low_of_inverse = _cornfield_lower_limit(fp, tp, tn, fn, evidence.confidence.z)
    if not low_of_inverse:
        return Interval(method, low)
    return bounded(method, low, 1 / low_of_inverse, ceiling=math.inf)


def _cornfield_lower_limit(a: float, b: float, c: float, d: float, z: float) -> float:
    """Cornfield's (1956) lower limit of ad / bc.

    Cases move off the diagonal, keeping the margins, for as long as the chi-squared test allows.
    """

    def is_plausible(moved: float) -> bool:
        expected = (a - moved, b + moved, c + moved, d - moved)
        chi_squared = moved**2 * sum(1 / cell for cell in expected)
        return chi_squared <= z**2

    moved = edge(is_plausible, 0.0, min(a, d)) if a * d else 0.0
    return (a - moved) * (d - moved) / ((b + moved) * (c + moved))


def _ratio_of_rates(a: float, m: float, b: float, n: float, evidence: Evidence) -> Interval | None:
    """The interval of (a / m) / (b / n), for a of m positives and b of n negatives. None for 0 / 0."""
    if not (m and n and a + b):
        return None
    if evidence.is_plain and a and b:
        variance_of_log = (m - a) / (a * m) + (n - b) / (b * n)  # Simel and others 1991
        if variance_of_log:
            return _around_log(a * n / (b * m), variance_of_log, evidence.confidence)
    return _koopman(a, m, b, n, evidence)


def _koopman(a: float, m: float, b: float, n: float, evidence: Evidence) -> Interval:
    """Koopman's (1984) score interval of (a / m) / (b / n). An infinite ratio has only a lower limit."""

    def is_plausible(ratio: float) -> bool:
        # Given the ratio, the likeliest second rate p is the lower root of ratio × (m + n) × p² − linear × p + a + b.
        linear = ratio * (m + b) + a + n
        discriminant = (ratio * (m + b) - a - n) ** 2 + 4 * ratio * (m - a) * (n - b)  # a form that loses no digits
        second_rate = 2 * (a + b) / (linear + math.sqrt(discriminant))
        first_rate = ratio * second_rate
        variance = first_rate * max(1 - first_rate, 0) / m + ratio**2 * second_rate * max(1 - second_rate, 0) / n
        return (a / m - ratio * b / n) ** 2 <= evidence.confidence.z**2 * variance

    method = evidence.named("Koopman's score method")
    if not b:
        return Interval(method, edge(is_plausible, _GREATEST_RATIO, _LEAST_RATIO))
    if not a:
        return bounded(method, 0.0, edge(is_plausible, _LEAST_RATIO, _GREATEST_RATIO), ceiling=math.inf)
    observed = a * n / (b * m)
    low = edge(is_plausible, observed, _LEAST_RATIO)
    high = edge(is_plausible, observed, _GREATEST_RATIO)
    return bounded(method, low, high, ceiling=math.inf)


def _around_log(ratio: float, variance_of_log: float, confidence: Confidence) -> Interval:
    factor = math.exp(confidence.z * math.sqrt(variance_of_log))
    return bounded(LOG_METHOD, ratio / factor, ratio * factor, ceiling=math.inf)
