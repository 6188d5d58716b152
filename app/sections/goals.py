"""What a threshold should achieve: the options that state it, and the rule that meets each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..errors import Problem
from ..options import Beta, Level, Population, option
from ..render.style import stated_percent
from ..rules import AMOUNT, SHARE, Number
from ..stats import merits
from ..stats.at_target import Target
from ..stats.best import Pick, highest
from ..stats.counts import MAX_COUNT
from ..stats.estimate import as_typed, exact_text
from ..stats.measure import Metric
from ..stats.metrics import METRICS
from ..stats.prevalence import NEEDS_BOTH_CLASSES, Factors
from ..stats.targets import Rules, assured_rank
from ..study import Scored
from ..text import counted
from .areas import LargestFpr

COST = Number("a number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT)
BEST_METRICS = {"f1": "f1", "youden": "youden_j", "f_beta": "f_beta"}
# Each target's rule, and the options of which it needs one.
TARGET_OPTIONS = {
    "cost": ("cost_fp",),
    "min_recall": ("min_recall",),
    "assured_recall": ("min_recall",),
    "min_specificity": ("min_specificity",),
    "max_fpr": ("max_fpr",),
    "min_precision": ("min_precision",),
    "max_flagged": ("max_flagged", "capacity"),
}
MATCHING = ("min_recall", "min_specificity", "max_fpr")  # these hold one of the two rates at a target
OPTIMISED = (*BEST_METRICS, "cost")  # the others meet a target, which has a column of its own


@dataclass(frozen=True)
class Goals(Beta, Population, Level, LargestFpr):
    cost_fp: float | None = option("Cost of a false positive", COST, "In any unit.")
    cost_fn: float | None = option("Cost of a false negative", COST, "In the same unit.")
    min_recall: float | None = option("Required recall", SHARE, "The share of positives to find, such as 90%.")
    min_specificity: float | None = option("Required specificity", SHARE, "The share of negatives to clear.")
    min_precision: float | None = option("Required precision", SHARE, "The share of alerts that must be real.")
    max_flagged: float | None = option("Largest share flagged", SHARE, "Of all cases, such as 1%.")
    capacity: int | None = option("Review capacity", AMOUNT, "Alerts you can review in the volume's period.")

    def problems(self) -> Iterator[Problem]:
        if (self.cost_fp is None) != (self.cost_fn is None):
            name, error = ("cost_fp", "positive") if self.cost_fp is None else ("cost_fn", "negative")
            yield Problem(f"Give the cost of a false {error} too, or neither cost.", name)
        elif self.cost_fp == self.cost_fn == 0:
            yield Problem("At least one of the two costs must be above 0.", "cost_fn")
        if self.capacity and not self.volume:
            yield Problem(
                "Give the volume too: a review capacity is a number of alerts out of so many cases.", "volume"
            )

    @property
    def targets(self) -> list[str]:
        """The rules that these options make possible. Half of a pair makes none."""
        unusable = {
            "cost": None in (self.cost_fp, self.cost_fn) or not (self.cost_fp or self.cost_fn),
            "max_flagged": not self.share_flagged,
        }
        return [
            rule for rule, names in TARGET_OPTIONS.items() if not unusable.get(rule, getattr(self, names[0]) is None)
        ]

    @property
    def share_flagged(self) -> Fraction | None:
        """The tighter of the stated share and the capacity."""
        shares = [] if self.max_flagged is None else [as_typed(self.max_flagged)]
        return min(
            shares + ([Fraction(self.capacity, self.volume)] if self.capacity and self.volume else []), default=None
        )

    def target(self, rule: str) -> Target:
        """Of a matching rule."""
        value = as_typed(getattr(self, rule))
        if rule == "min_recall":
            return Target("recall", value)
        return Target("specificity", 1 - value if rule == "max_fpr" else value)

    def target_in_words(self, rule: str) -> str:
        """As in “a false positive rate of 1%”."""
        rate = {"min_recall": "recall", "min_specificity": "specificity", "max_fpr": "false positive rate"}[rule]
        return f"a {rate} of {stated_percent(getattr(self, rule))}"

    def title(self, rule: str) -> str:
        """What a rule seeks, in words."""
        limits = [f"{stated_percent(self.max_flagged)} flagged"] if self.max_flagged else []
        limits += [counted(self.capacity, "alert")] if self.capacity and self.volume else []
        target = stated_percent(getattr(self, TARGET_OPTIONS[rule][0]) or 0) if rule in TARGET_OPTIONS else ""
        return {
            "f1": "Best F1",
            "youden": "Best J",
            "f_beta": f"Best F-beta (β = {exact_text(self.beta)})",
            "cost": "Lowest total cost",
            "min_recall": f"Recall of at least {target}",
            "assured_recall": f"Assured recall of {target}",
            "min_specificity": f"Specificity of at least {target}",
            "max_fpr": f"A false positive rate of at most {target}",
            "min_precision": f"Precision of at least {target}",
            "max_flagged": f"At most {' and '.join(limits)}",
        }[rule]

    def phrase(self, rule: str) -> str:
        title = self.title(rule).replace("Best J", "Best Youden's J")
        return f"{'the ' * (rule in OPTIMISED)}{title[0].lower()}{title[1:]}"


def _best_metric(rule: str, score: Scored, prevalence: float | None) -> Metric | None:
    """At the stated prevalence, which needs both classes."""
    factors, metric = Factors.of(score.steps.positives, score.steps.negatives, prevalence), METRICS[BEST_METRICS[rule]]
    return metric if rule == "youden" else factors.applied_to(metric) if factors else None


def choose(score: Scored, rules: Sequence[str], goals: Goals) -> dict[str, Pick]:
    if not score.design.cases:
        return dict.fromkeys(rules, Pick(reason="no cases"))
    among = Rules.of(score.ranking, score.steps, goals.prevalence) if TARGET_OPTIONS.keys() & rules else None
    return {
        rule: _meet(rule, among, score, goals) if among and rule in TARGET_OPTIONS else _best(rule, score, goals)
        for rule in rules
    }


def merit_of(rule: str, score: Scored, goals: Goals) -> merits.Merit:
    """A rule in the form in which the bootstrap applies it. The matching rules need no resampling."""
    if rule == "cost":
        return merits.lowest_cost(goals.cost_fp or 0, goals.cost_fn or 0, goals.prevalence)
    if rule == "min_precision":
        return merits.min_precision(goals.min_precision or 0, goals.prevalence)
    if rule == "max_flagged":
        return merits.max_flagged(float(goals.share_flagged or 1), goals.prevalence)
    if rule == "assured_recall":
        return merits.max_missed(assured_rank(score.steps.positives, goals.min_recall or 1, goals.confidence) - 1)
    prevalence = None if rule == "youden" else goals.prevalence  # J is the same at any
    return merits.highest(METRICS[BEST_METRICS[rule]], goals.beta, prevalence)


def _best(rule: str, score: Scored, goals: Goals) -> Pick:
    metric = _best_metric(rule, score, goals.prevalence)
    return highest(metric, score.ranking, score.steps, goals.beta) if metric else Pick(reason=NEEDS_BOTH_CLASSES)


def _meet(rule: str, rules: Rules, score: Scored, goals: Goals) -> Pick:
    target = getattr(goals, TARGET_OPTIONS[rule][0])
    if rule == "cost":
        choice = rules.lowest_cost(target, goals.cost_fn or 0)
        is_weighted = choice.value and score.design.unit
        return replace(choice, value=score.design.amount(float(choice.value or 0))) if is_weighted else choice
    if rule == "assured_recall":
        is_plain = score.design.is_plain
        return (
            rules.assured_recall(target, goals.confidence)
            if is_plain
            else Pick(reason="it cannot yet allow for weights or clusters")
        )
    if rule == "max_flagged":
        return rules.max_flagged(goals.share_flagged or Fraction(1))
    if rule == "max_fpr":
        return rules.min_specificity(1 - as_typed(target))
    return getattr(rules, rule)(target)  # type: ignore[no-any-return]
