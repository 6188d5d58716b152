"""What a planned study expects to find, and what it must show."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ..errors import Problem
from ..options import IntervalMethod, option
from ..rules import PART, Number
from ..stats import sample_size
from ..stats.estimate import as_typed

CLASS_OF = {"sensitivity": "positive", "specificity": "negative"}  # the class that each rate is measured in
_RATE = replace(PART, description="above 0% and below 100%, such as 90% or 0.9")


@dataclass(frozen=True)
class PlanOptions(IntervalMethod):
    sensitivity: float | None = option("Expected sensitivity", _RATE, "Give this, the specificity, or both.")
    specificity: float | None = option("Expected specificity", _RATE)
    auc: float | None = option(
        "Expected ROC AUC", Number("at least 0.5 and below 1", lambda n: 0.5 <= n < 1), "Such as 0.8."
    )
    margin: float | None = option(
        "Margin",
        Number("above 0% and below 50%, such as 5% or 0.05", lambda n: 0 < n < 0.5, is_share=True),
        "Half the interval's expected width.",
    )
    sensitivity_above: float | None = option("Minimum sensitivity", _RATE, "What the lower limit must exceed.")
    specificity_above: float | None = option("Minimum specificity", _RATE, "What the lower limit must exceed.")
    power: float = option(
        "Power",
        Number("at least 50% and below 100%, such as 80%", lambda n: 0.5 <= n < 1, is_share=True),
        "The chance of showing it. With two minimums, of showing both.",
        0.8,
    )
    prevalence: float = option("Prevalence", PART, "Among those recruited, such as 10% or 1 in 200.", is_required=True)

    @property
    def rates(self) -> dict[str, float]:
        """The expected rates that were given, by name."""
        return {name: value for name in CLASS_OF if (value := getattr(self, name))}

    @property
    def minimums(self) -> dict[str, float]:
        """The minimums that were given, by the rate's name."""
        return {name: value for name in CLASS_OF if (value := getattr(self, f"{name}_above"))}

    @property
    def power_of_each(self) -> float:
        """The power that each rate needs. They are measured on different cases, so their chances multiply."""
        return math.sqrt(self.power) if len(self.minimums) == 2 else self.power

    def problems(self) -> Iterator[Problem]:
        if bool(self.auc) == bool(self.rates):
            field = "auc" if self.auc else "sensitivity"
            yield Problem("Give an expected sensitivity, specificity or both, or else an AUC.", field)
        elif bool(self.margin) == bool(self.minimums) or (self.auc and self.minimums):
            yield Problem("Give a margin to estimate within, or else a minimum for a rate to exceed.", "margin")
        if self.minimums:
            for name in CLASS_OF:
                yield from self._problems_with_minimum(name)

    def _problems_with_minimum(self, name: str) -> Iterator[Problem]:
        expected = self.rates.get(name)
        minimum = self.minimums.get(name)
        if expected and minimum:
            if minimum >= expected:
                message = f"The expected {name} must be above its minimum, or no study could show it."
                yield Problem(message, f"{name}_above")
        elif expected or minimum:
            lacking = f"{name}_above" if expected else name
            yield Problem(f"Give both the expected and the minimum {name}, or neither.", lacking)

    def share(self, name: str) -> Fraction:
        """The share of all cases that are in the class which this rate is measured in."""
        prevalence = as_typed(self.prevalence)
        return prevalence if name == "sensitivity" else 1 - prevalence

    def auc_margin(self, cases: float) -> float:
        """The margin to expect of the ROC AUC, with so many cases in all."""
        positives = cases * self.prevalence
        negatives = cases * (1 - self.prevalence)
        return sample_size.margin_of_auc(self.auc or 0, positives, negatives, self.certainty)
