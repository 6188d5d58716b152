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
from ..stats.metrics import METRICS
from ..stats.prevalence import NEEDS_BOTH_CLASSES, Factors
from ..stats.targets import Rules, assured_rank
from ..study import Scored
from ..text import counted
from .areas import LargestFpr

COST = Number("a number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT)
# Each rule that seeks a metric's highest value, and that metric's key.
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
_RATE_HELD = {"min_recall": "recall", "min_specificity": "specificity", "max_fpr": "false positive rate"}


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
        if self.cost_fp is None and self.cost_fn is not None:
            yield Problem("Give the cost of a false positive too, or neither cost.", "cost_fp")
        elif self.cost_fn is None and self.cost_fp is not None:
            yield Problem("Give the cost of a false negative too, or neither cost.", "cost_fn")
        elif self.cost_fp == self.cost_fn == 0:
            yield Problem("At least one of the two costs must be above 0.", "cost_fn")
        if self.capacity and not self.volume:
            yield Problem(
                "Give the volume too: a review capacity is a number of alerts out of so many cases.", "volume"
            )

    @property
    def targets(self) -> list[str]:
        """The rules that these options make possible. Half of a pair makes none."""
        return [rule for rule in TARGET_OPTIONS if self._is_possible(rule)]

    def _is_possible(self, rule: str) -> bool:
        if rule == "cost":
            has_both = self.cost_fp is not None and self.cost_fn is not None
            return has_both and bool(self.cost_fp or self.cost_fn)
        if rule == "max_flagged":
            return bool(self.share_flagged)
        return self._stated_for(rule) is not None

    def _stated_for(self, rule: str) -> float | None:
        """The value of a target's first option."""
        value: float | None = getattr(self, TARGET_OPTIONS[rule][0])
        return value

    @property
    def share_flagged(self) -> Fraction | None:
        """The largest share that may be flagged: the tighter of the stated share and the capacity."""
        shares = []
        if self.max_flagged is not None:
            shares.append(as_typed(self.max_flagged))
        if self.capacity and self.volume:
            shares.append(Fraction(self.capacity, self.volume))
        return min(shares, default=None)

    def target(self, rule: str) -> Target:
        """The rate that a matching rule holds, and at what value."""
        value = as_typed(getattr(self, rule))
        if rule == "min_recall":
            return Target("recall", value)
        return Target("specificity", 1 - value if rule == "max_fpr" else value)

    def target_in_words(self, rule: str) -> str:
        """A matching rule's target, as in “a false positive rate of 1%”."""
        return f"a {_RATE_HELD[rule]} of {stated_percent(getattr(self, rule))}"

    def title(self, rule: str) -> str:
        """What a rule seeks, as a row's title."""
        if rule in OPTIMISED:
            titles = {
                "f1": "Best F1",
                "youden": "Best J",
                "f_beta": f"Best F-beta (β = {exact_text(self.beta)})",
                "cost": "Lowest total cost",
            }
            return titles[rule]
        if rule == "max_flagged":
            return f"At most {self._flagging_limits()}"
        target = stated_percent(self._stated_for(rule) or 0)
        titles = {
            "min_recall": f"Recall of at least {target}",
            "assured_recall": f"Assured recall of {target}",
            "min_specificity": f"Specificity of at least {target}",
            "max_fpr": f"A false positive rate of at most {target}",
            "min_precision": f"Precision of at least {target}",
        }
        return titles[rule]

    def _flagging_limits(self) -> str:
        limits = []
        if self.max_flagged:
            limits.append(f"{stated_percent(self.max_flagged)} flagged")
        if self.capacity and self.volume:
            limits.append(counted(self.capacity, "alert"))
        return " and ".join(limits)

    def phrase(self, rule: str) -> str:
        """What a rule seeks, as part of a sentence: “the best F1”, or “recall of at least 90%”."""
        if rule == "youden":
            return "the best Youden's J"
        title = self.title(rule)
        phrase = title[0].lower() + title[1:]
        return f"the {phrase}" if rule in OPTIMISED else phrase


def choose(score: Scored, rules: Sequence[str], goals: Goals) -> dict[str, Pick]:
    """What each rule picks, by its key."""
    if not score.design.cases:
        return dict.fromkeys(rules, Pick(reason="no cases"))
    picks = {}
    candidates = None  # built once, and only if some rule has a target
    for rule in rules:
        if rule in TARGET_OPTIONS:
            candidates = candidates or Rules.of(score.ranking, score.steps, goals.prevalence)
            picks[rule] = _meet(rule, candidates, score, goals)
        else:
            picks[rule] = _best(rule, score, goals)
    return picks


def merit_of(rule: str, score: Scored, goals: Goals) -> merits.Merit:
    """A rule in the form in which the bootstrap applies it. The matching rules need no resampling."""
    if rule == "cost":
        return merits.lowest_cost(goals.cost_fp or 0, goals.cost_fn or 0, goals.prevalence)
    if rule == "min_precision":
        return merits.min_precision(goals.min_precision or 0, goals.prevalence)
    if rule == "max_flagged":
        return merits.max_flagged(float(goals.share_flagged or 1), goals.prevalence)
    if rule == "assured_recall":
        rank = assured_rank(score.steps.positives, goals.min_recall or 1, goals.confidence)
        return merits.max_missed(rank - 1)
    prevalence = None if rule == "youden" else goals.prevalence  # J is the same at any
    return merits.highest(METRICS[BEST_METRICS[rule]], goals.beta, prevalence)


def _best(rule: str, score: Scored, goals: Goals) -> Pick:
    """The threshold at which a rule's metric is highest, at the stated prevalence."""
    metric = METRICS[BEST_METRICS[rule]]
    if rule != "youden":  # J is the same at any prevalence
        factors = Factors.of(score.steps.positives, score.steps.negatives, goals.prevalence)
        if factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        metric = factors.applied_to(metric)
    return highest(metric, score.ranking, score.steps, goals.beta)


def _meet(rule: str, candidates: Rules, score: Scored, goals: Goals) -> Pick:
    """The threshold that meets a rule's target."""
    if rule == "cost":
        pick = candidates.lowest_cost(goals.cost_fp or 0, goals.cost_fn or 0)
        if pick.value and score.design.unit:
            return replace(pick, value=score.design.amount(float(pick.value)))
        return pick
    if rule == "max_flagged":
        return candidates.max_flagged(goals.share_flagged or Fraction(1))

    target: float = getattr(goals, TARGET_OPTIONS[rule][0])
    if rule == "assured_recall":
        if not score.design.is_plain:
            return Pick(reason="it cannot yet allow for weights or clusters")
        return candidates.assured_recall(target, goals.confidence)
    if rule == "min_recall":
        return candidates.min_recall(target)
    if rule == "min_specificity":
        return candidates.min_specificity(target)
    if rule == "max_fpr":
        return candidates.min_specificity(1 - as_typed(target))
    return candidates.min_precision(target)
