"""The difference between two groups. `correlation` is that of their two figures, through any subjects in both."""

import math
from dataclasses import replace

from .area_intervals import AucEvidence
from .design import TOO_FEW_SUBJECTS, Design
from .differences import Difference, by_inversion, by_standard_error, interval_of, square_and_add, two_sided_p
from .intervals import Confidence
from .metrics import METRICS, Metrics
from .rates import Proportion, proportion_of, wilson_rate_of
from .variance import Variance


def of_aucs(first: AucEvidence, second: AucEvidence, correlation: float, confidence: Confidence) -> Difference:
    """From each area's own limits, since a small group's standard error shrinks as its area rises by chance."""
    difference = first.value - second.value
    reach = square_and_add(first, second, correlation)
    interval = interval_of(difference, reach, confidence, "square-and-add of each area's limits")
    return by_inversion(difference, reach, interval, confidence)


def of_aucs_by_delong(
    first: AucEvidence, second: AucEvidence, designs: tuple[Design, Design], correlation: float, confidence: Confidence
) -> Difference:
    """DeLong's unpaired test, with Welch's degrees of freedom as in pROC."""
    first_variance = first.standard_error**2
    second_variance = second.standard_error**2
    first_freedom, second_freedom = ((design.subjects or design.cases) - 1 for design in designs)
    total = first_variance + second_variance
    freedom = math.inf
    if total:
        freedom = total**2 / (first_variance**2 / first_freedom + second_variance**2 / second_freedom)
    total -= 2 * correlation * first.standard_error * second.standard_error
    variance = Variance(total, total, freedom)
    return by_standard_error(first.value - second.value, variance, confidence, f"{first.method}, symmetric")


def of_rates(key: str, first: Metrics, second: Metrics, correlation: float, confidence: Confidence) -> Difference:
    """Of recall or of specificity."""
    metric = METRICS[key]
    first_value = metric.value(first.counts)
    second_value = metric.value(second.counts)
    if first_value is None or second_value is None:
        return Difference(None, reason=metric.why_undefined(first.counts) or metric.why_undefined(second.counts))
    difference = float(first_value - second_value)
    compare = _by_chi_squared if confidence.is_conventional else _by_jeffreys_limits
    found = compare(key, difference, first, second, correlation, confidence)
    return found or Difference(difference, reason=TOO_FEW_SUBJECTS)


def _by_jeffreys_limits(
    key: str, difference: float, first: Metrics, second: Metrics, correlation: float, confidence: Confidence
) -> Difference | None:
    first_rate = proportion_of(key, first.counts, first.spread, confidence)
    second_rate = proportion_of(key, second.counts, second.spread, confidence)
    if not (first_rate and second_rate):
        return None
    reach = square_and_add(first_rate, second_rate, correlation)
    interval = interval_of(difference, reach, confidence, "square-and-add of each rate's Jeffreys limits")
    interval = interval.allowing(first_rate.allowances + second_rate.allowances)
    return replace(by_inversion(difference, reach, interval, confidence), z=None)


def _by_chi_squared(
    key: str, difference: float, first: Metrics, second: Metrics, correlation: float, confidence: Confidence
) -> Difference | None:
    """Newcombe's hybrid Wilson interval (1998a), and the N − 1 chi-squared test (Campbell 2007)."""
    first_rate = wilson_rate_of(key, first.counts, first.spread, confidence)
    second_rate = wilson_rate_of(key, second.counts, second.spread, confidence)
    if not (first_rate and second_rate):
        return None
    reach = square_and_add(first_rate, second_rate, correlation)
    interval = interval_of(difference, reach, confidence, "Newcombe's hybrid Wilson method")
    interval = interval.allowing(first_rate.proportion.allowances + second_rate.proportion.allowances)
    variance = _pooled_variance(first_rate.proportion, second_rate.proportion, correlation)
    p = two_sided_p(difference / math.sqrt(variance)) if variance > 0 else 1.0
    return Difference(difference, interval, p)


def _pooled_variance(first: Proportion, second: Proportion, correlation: float) -> float:
    total = first.size + second.size
    pooled = (first.value * first.size + second.value * second.size) / total
    sizes = 1 / first.size + 1 / second.size - 2 * correlation / math.sqrt(first.size * second.size)
    return pooled * (1 - pooled) * sizes * total / max(total - 1, 0.5)
