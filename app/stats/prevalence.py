"""What a test's recall and false positive rate imply where positives are more or less common."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from .counts import Counts, Floats
from .estimate import Estimate, Interval, as_typed, undefined
from .intervals import bounded
from .measure import Metric
from .metrics import METRICS, Metrics
from .ratio_intervals import LOG_METHOD

NEEDS_BOTH_CLASSES = "another prevalence needs both actual positives and actual negatives"
_POPULATIONS = tuple(10**power for power in range(3, 16))
_MOST_ROUNDING = Fraction(2, 100)  # of a cell of natural frequencies


@dataclass(frozen=True)
class Factors:
    """The share of a population that one positive, and one negative, of the data stands for."""

    positive: Fraction
    negative: Fraction

    @classmethod
    def of(cls, positives: int, negatives: int, prevalence: float | None) -> "Factors | None":
        """At a stated prevalence, or at the data's own. None if one is stated and a class is absent."""
        if prevalence is None:
            one_case = Fraction(1, max(positives + negatives, 1))
            return cls(one_case, one_case)
        if not (positives and negatives):
            return None
        return cls(as_typed(prevalence) / positives, (1 - as_typed(prevalence)) / negatives)

    def shares(self, counts: Counts[int]) -> Counts[Any]:
        """The four counts as exact shares of that population."""
        shares: list[Any] = [
            counts.tp * self.positive,
            counts.fp * self.negative,
            counts.fn * self.positive,
            counts.tn * self.negative,
        ]
        return Counts(*shares)

    def applied_to(self, metric: Metric) -> Metric:
        """The metric as it would be in that population."""
        if self.positive == self.negative:
            return metric
        return replace(metric, factors=(self.positive, self.negative))


@dataclass(frozen=True)
class Effects:
    """What four counts imply at the stated prevalence (or their own), and in the stated volume of cases."""

    rates: dict[str, Estimate]
    expected: dict[str, Estimate]  # empty without a volume

    @classmethod
    def of(cls, counts: Counts[int], prevalence: float | None, volume: int | None) -> "Effects":
        rates = {key: METRICS[key].estimate(counts) for key in ("recall", "specificity")}
        expected = {}
        factors = Factors.of(counts.positives, counts.negatives, prevalence)
        if not counts.total or factors is None:
            unknown = undefined(NEEDS_BOTH_CLASSES if counts.total else "no cases")
            rates["precision"] = unknown
            rates["flagged"] = unknown
            if volume:
                expected = dict.fromkeys(("alerts", "false_alarms", "misses"), unknown)
            return cls(rates, expected)
        shares = factors.shares(counts)
        rates["precision"] = METRICS["precision"].estimate(shares)
        rates["flagged"] = Estimate(shares.flagged)
        if volume:
            expected = {
                "alerts": Estimate(shares.flagged * volume),
                "false_alarms": Estimate(shares.fp * volume),
                "misses": Estimate(shares.fn * volume),
            }
        return cls(rates, expected)


def predictive_values(metrics: Metrics, prevalence: float) -> dict[str, Estimate]:
    """PPV, NPV and F1 at a stated prevalence. The first two have intervals if the likelihood ratios do."""
    counts = metrics.counts
    factors = Factors.of(counts.positives, counts.negatives, prevalence)
    if factors is None:
        return dict.fromkeys(("precision", "npv", "f1"), undefined(NEEDS_BOTH_CLASSES))
    shares = factors.shares(counts)
    return {
        "precision": _predictive_value("precision", shares, metrics["lr_positive"], prevalence),
        "npv": _predictive_value("npv", shares, metrics["lr_negative"], prevalence),
        "f1": METRICS["f1"].estimate(shares),
    }


def _predictive_value(key: str, shares: Counts[Any], likelihood_ratio: Estimate, prevalence: float) -> Estimate:
    """The "precision" or the "npv", with the uncertainty of the likelihood ratio of the same result.

    On the logit scale Bayes' rule only shifts the log likelihood ratio, so its limits and standard error carry over
    (Mercaldo and others 2007).
    """
    point = METRICS[key].estimate(shares)
    if point.value is None or likelihood_ratio.interval is None:
        return point
    error = None
    if likelihood_ratio.standard_error and likelihood_ratio.value:
        error_of_logit = likelihood_ratio.standard_error / likelihood_ratio.value
        error = error_of_logit * point.value * (1 - point.value)
    interval = _predictive_interval(key, likelihood_ratio.interval, prevalence)
    return replace(point, interval=interval, standard_error=error)


def _predictive_interval(key: str, of_ratio: Interval, prevalence: float) -> Interval:
    method = "Mercaldo's logit method" if of_ratio.method == LOG_METHOD else f"Bayes' rule with {of_ratio.method}"
    if of_ratio.low is None:
        return Interval(method, reason=of_ratio.reason)
    limits = [_by_bayes_rule(key, ratio, prevalence) for ratio in (of_ratio.low, of_ratio.high)]
    return bounded(method, min(limits), max(limits)).allowing(of_ratio.allowances)


def _by_bayes_rule(key: str, likelihood_ratio: float | None, prevalence: float) -> float:
    """The "precision" or the "npv" that a likelihood ratio gives. None is an infinite ratio."""
    if likelihood_ratio is None:
        return 1.0 if key == "precision" else 0.0
    odds_of_positive = likelihood_ratio * prevalence / (1 - prevalence)
    if key == "precision":
        return odds_of_positive / (1 + odds_of_positive)
    return 1 / (1 + odds_of_positive)


def across_prevalences(counts: Counts[int], prevalences: Floats) -> Counts[Floats]:
    """The four shares at each prevalence, for a test with both classes."""
    return Counts(
        tp=float(counts.tp / counts.positives) * prevalences,
        fp=float(counts.fp / counts.negatives) * (1 - prevalences),
        fn=float(counts.fn / counts.positives) * prevalences,
        tn=float(counts.tn / counts.negatives) * (1 - prevalences),
    )


def natural_frequencies(counts: Counts[int], prevalence: float) -> Counts[int] | None:
    """Expected whole cases, out of the first power of ten from 1,000 at which rounding moves no cell by over 2%."""
    factors = Factors.of(counts.positives, counts.negatives, prevalence)
    if factors is None:
        return None
    shares = factors.shares(counts)
    for population in _POPULATIONS:
        positives = _round_half_up(population * shares.positives)
        tp = _round_half_up(population * shares.tp)
        fp = _round_half_up(population * shares.fp)
        rounded = Counts(tp, fp, positives - tp, population - positives - fp)
        expected = [population * share for share in shares]
        if all(abs(whole - exact) <= exact * _MOST_ROUNDING for whole, exact in zip(rounded, expected, strict=True)):
            return rounded
    return None


def _round_half_up(number: Fraction) -> int:
    return math.floor(number + Fraction(1, 2))
