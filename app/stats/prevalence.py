"""What a test's recall and false positive rate imply where positives are more or less common."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from . import intervals
from .counts import Counts, Floats
from .estimate import Estimate, Interval, as_typed, undefined
from .measure import Metric
from .metrics import METRICS, Metrics


@dataclass(frozen=True)
class Factors:
    """The share of a population that one positive, and one negative, of the data stands for."""

    positive: Fraction
    negative: Fraction

    @classmethod
    def of(cls, positives: int, negatives: int, prevalence: float | None) -> "Factors | None":
        if prevalence is None:
            return cls(each := Fraction(1, max(positives + negatives, 1)), each)
        if not (positives and negatives):
            return None
        return cls(as_typed(prevalence) / positives, (1 - as_typed(prevalence)) / negatives)

    def shares(self, counts: Counts[int]) -> Counts[Any]:
        """The four counts as exact shares of that population."""
        shares: list[Any] = [count * weight for count, weight in zip(counts, self._by_cell, strict=True)]
        return Counts(*shares)

    def applied_to(self, metric: Metric) -> Metric:
        return metric if self.positive == self.negative else replace(metric, factors=(self.positive, self.negative))

    @property
    def _by_cell(self) -> tuple[Fraction, ...]:
        return self.positive, self.negative, self.positive, self.negative


NEEDS_BOTH_CLASSES = "another prevalence needs both actual positives and actual negatives"


@dataclass(frozen=True)
class Effects:
    """What four counts imply at the stated prevalence (or their own), and in the stated volume of cases."""

    rates: dict[str, Estimate]
    expected: dict[str, Estimate]

    @classmethod
    def of(cls, counts: Counts[int], prevalence: float | None, volume: int | None) -> "Effects":
        rates = {key: METRICS[key].estimate(counts) for key in ("recall", "specificity")}
        expected = ("alerts", "false_alarms", "misses") if volume else ()
        if not (counts.total and (weights := Factors.of(counts.positives, counts.negatives, prevalence))):
            unknown = undefined(NEEDS_BOTH_CLASSES if counts.total else "no cases")
            return cls(rates | {"precision": unknown, "flagged": unknown}, dict.fromkeys(expected, unknown))
        shares = weights.shares(counts)
        rates |= {"precision": METRICS["precision"].estimate(shares), "flagged": Estimate(shares.flagged)}
        amounts = (Estimate(share * (volume or 0)) for share in (shares.flagged, shares.fp, shares.fn))
        return cls(rates, dict(zip(expected, amounts, strict=False)))


def predictive_values(metrics: Metrics, prevalence: float) -> dict[str, Estimate]:
    """PPV, NPV and F1."""
    counts = metrics.counts
    if not (factors := Factors.of(counts.positives, counts.negatives, prevalence)):
        return dict.fromkeys(("precision", "npv", "f1"), undefined(NEEDS_BOTH_CLASSES))
    found = {key: METRICS[key].estimate(factors.shares(counts)) for key in ("precision", "npv", "f1")}
    for key, ratio in (("precision", metrics["lr_positive"]), ("npv", metrics["lr_negative"])):
        if (value := found[key].value) is None or not (limits := ratio.interval):
            continue
        method = (
            "Mercaldo's logit method" if limits.method == intervals.LOG_METHOD else f"Bayes' rule with {limits.method}"
        )
        interval = Interval(method, reason=limits.reason)
        if limits.low is not None:
            # On the logit scale Bayes' rule only shifts the log likelihood ratio, so its limits carry over.
            odds = (None if end is None else end * prevalence / (1 - prevalence) for end in (limits.low, limits.high))
            ends = (
                float(key == "precision") if one is None else (one if key == "precision" else 1) / (1 + one)
                for one in odds
            )
            interval = intervals.bounded(method, *sorted(ends)).allowing(limits.allowances)
        error = (
            ratio.standard_error / ratio.value * value * (1 - value) if ratio.standard_error and ratio.value else None
        )
        found[key] = replace(found[key], interval=interval, standard_error=error)
    return found


def across_prevalences(counts: Counts[int], prevalences: Floats) -> Counts[Floats]:
    """The four shares at each prevalence, for a test with both classes."""
    recall, fpr = float(counts.tp / counts.positives), float(counts.fp / counts.negatives)
    fnr, specificity = float(counts.fn / counts.positives), float(counts.tn / counts.negatives)
    return Counts(recall * prevalences, fpr * (1 - prevalences), fnr * prevalences, specificity * (1 - prevalences))


def natural_frequencies(counts: Counts[int], prevalence: float) -> Counts[int] | None:
    """Expected whole cases, out of the first power of ten from 1,000 at which rounding moves no cell by over 2%."""
    if not (weights := Factors.of(counts.positives, counts.negatives, prevalence)):
        return None
    shares = weights.shares(counts)
    for size in (10**power for power in range(3, 16)):
        positives, tp, fp = (int(size * share + Fraction(1, 2)) for share in (shares.positives, shares.tp, shares.fp))
        cases = Counts(tp, fp, positives - tp, size - positives - fp)
        if all(abs(cell - size * share) <= size * share / 50 for cell, share in zip(cases, shares, strict=True)):
            return cases
    return None
