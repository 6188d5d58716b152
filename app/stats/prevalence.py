"""What a test's recall and false positive rate imply where positives are more or less common."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from . import intervals
from .counts import Counts, Floats
from .estimate import Estimate, Interval, as_typed, undefined
from .intervals import Confidence
from .metrics import METRICS

METHOD = "Mercaldo's logit method"


@dataclass(frozen=True)
class Weights:
    """The share of a population that one positive, and one negative, of the data stands for."""

    positive: Fraction
    negative: Fraction

    @classmethod
    def of(cls, positives: int, negatives: int, prevalence: float | None) -> "Weights | None":
        if prevalence is None:
            return cls(Fraction(1, positives + negatives), Fraction(1, positives + negatives))
        if not (positives and negatives):
            return None
        return cls(as_typed(prevalence) / positives, (1 - as_typed(prevalence)) / negatives)

    def shares(self, counts: Counts[int]) -> Counts[Any]:
        """The four counts as exact shares of that population."""
        shares: list[Any] = [count * weight for count, weight in zip(counts, self._by_cell, strict=True)]
        return Counts(*shares)

    @property
    def _by_cell(self) -> tuple[Fraction, ...]:
        return self.positive, self.negative, self.positive, self.negative


NEEDS_BOTH_CLASSES = "another prevalence needs both actual positives and actual negatives"


@dataclass(frozen=True)
class Outlook:
    """What four counts imply at the stated prevalence (or their own), and in the stated volume of cases."""

    rates: dict[str, Estimate]
    expected: dict[str, Estimate]

    @classmethod
    def of(cls, counts: Counts[int], prevalence: float | None, volume: int | None) -> "Outlook":
        rates = {key: METRICS[key].estimate(counts) for key in ("recall", "specificity")}
        expected = ("alerts", "false_alarms", "misses") if volume else ()
        if not (counts.total and (weights := Weights.of(counts.positives, counts.negatives, prevalence))):
            unknown = undefined(NEEDS_BOTH_CLASSES if counts.total else "no cases")
            return cls(rates | {"precision": unknown, "flagged": unknown}, dict.fromkeys(expected, unknown))
        shares = weights.shares(counts)
        rates |= {"precision": METRICS["precision"].estimate(shares), "flagged": Estimate(shares.flagged)}
        amounts = (Estimate(share * (volume or 0)) for share in (shares.flagged, shares.fp, shares.fn))
        return cls(rates, dict(zip(expected, amounts, strict=False)))


def predictive_values(counts: Counts[int], prevalence: float, confidence: Confidence) -> dict[str, Estimate]:
    weights = Weights.of(counts.positives, counts.negatives, prevalence)
    if weights is None:
        return dict.fromkeys(("precision", "npv"), undefined(NEEDS_BOTH_CLASSES))
    odds = prevalence / (1 - prevalence)

    def estimate(key: str, likelihood_ratio: Interval) -> Estimate:
        point = METRICS[key].estimate(weights.shares(counts))
        if point.value is None:
            return point
        if likelihood_ratio.low is None or likelihood_ratio.high is None:
            return Estimate(point.value, interval=Interval(METHOD, reason=likelihood_ratio.reason))
        # On the logit scale Bayes' rule only shifts the log likelihood ratio, so its limits carry over.
        ends = (odds * likelihood_ratio.low, odds * likelihood_ratio.high)
        limits = sorted((end if key == "precision" else 1) / (1 + end) for end in ends)
        return Estimate(point.value, interval=intervals.bounded(METHOD, *limits))

    return {
        "precision": estimate("precision", intervals.lr_positive(counts, confidence)),
        "npv": estimate("npv", intervals.lr_negative(counts, confidence)),
    }


def across_prevalences(counts: Counts[int], prevalences: Floats) -> Counts[Floats]:
    """The four shares at each prevalence, for a test with both classes."""
    positive, negative = prevalences / counts.positives, (1 - prevalences) / counts.negatives
    return Counts(counts.tp * positive, counts.fp * negative, counts.fn * positive, counts.tn * negative)


def natural_frequencies(counts: Counts[int], prevalence: float) -> Counts[int] | None:
    """Expected whole cases, out of the first power of ten from 1,000 at which rounding moves no cell by over 2%."""
    if not (weights := Weights.of(counts.positives, counts.negatives, prevalence)):
        return None
    shares = weights.shares(counts)
    for size in (10**power for power in range(3, 16)):
        positives, tp, fp = (int(size * share + Fraction(1, 2)) for share in (shares.positives, shares.tp, shares.fp))
        cases = Counts(tp, fp, positives - tp, size - positives - fp)
        if all(abs(cell - size * share) <= size * share / 50 for cell, share in zip(cases, shares, strict=True)):
            return cases
    return None
