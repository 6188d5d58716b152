"""The recall at a required specificity or false positive rate, and the specificity at a required recall."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from ..options import Uncertainty
from ..render.document import VALUE, Cell, Headline, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import stated_percent
from ..stats.at_target import RateAtTarget
from ..stats.estimate import Estimate, undefined
from ..text import capitalised
from .derivation import in_derivation
from .goals import MATCHING, Goals, choose
from .point import NAMES, Point
from .section import Context, Cost, Job, Section
from .threshold import Basis

_SHORT_NAMES = {"min_recall": "recall", "min_specificity": "specificity", "max_fpr": "FPR"}


@dataclass(frozen=True)
class AtTarget(Section):
    """Each is by its rule. Without both classes a rule has an undefined estimate, and no evidence."""

    estimates_by_rule: dict[str, Estimate]
    evidence: dict[str, RateAtTarget]

    asks = (Goals, Uncertainty)
    reads = (Point,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return any(rule in MATCHING for rule in job.asked(Goals).targets)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        score = job.study.choosing(job.score)
        if score.is_prediction:
            return None
        goals = job.asked(Goals)
        rules = [rule for rule in MATCHING if rule in goals.targets]
        if score.steps.absent_class:
            return cls(dict.fromkeys(rules, undefined(score.steps.absent_class)), {})
        confidence = job.asked(Uncertainty).certainty
        evidence = {}
        for rule, choice in choose(score, rules, goals).items():
            limit = score.beyond_all if choice.threshold is None else choice.threshold
            counts, spread = score.at(limit)
            evidence[rule] = RateAtTarget.of(goals.target(rule), score.ranking, counts, spread, confidence)
        estimates = {rule: rate.estimate(score.ranking, confidence) for rule, rate in evidence.items()}
        return cls(estimates, evidence)

    def rule_in_use(self, context: Context) -> str | None:
        """The rule that set the threshold, if the figures are therefore to be read at its target."""
        threshold = context[Point].threshold
        if threshold and threshold.basis is Basis.MATCHED and threshold.rule in self.evidence:
            return threshold.rule
        return None

    def headlines(self, context: Context) -> Iterator[Headline]:
        rule = self.rule_in_use(context)
        if rule is None:
            return
        goals = context.asked(Goals)
        estimate = self.estimates_by_rule[rule]
        by_key = {goals.target(rule).measured: estimate}
        if "specificity" in by_key:
            by_key["fpr"] = _complement(estimate)
        target = context.style.words(f"{_SHORT_NAMES[rule]} {stated_percent(getattr(goals, rule))}")
        for headline in context[Point].headlines(context):
            if headline.key in by_key:
                cell = Cell.of(by_key[headline.key], detail=f"{headline.cell.detail} at this threshold")
                yield replace(headline, title=f"{headline.title} at {target}", cell=cell)

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        goals = context.asked(Goals)
        rows = [
            Row(rule, capitalised(name_at_target(rule, goals)), [Cell.of(estimate)], self._remark(rule, context))
            for rule, estimate in self.estimates_by_rule.items()
        ]
        note = "Other cases would put the threshold elsewhere, and these intervals allow for that."
        where = in_derivation(context.study)
        yield Table("at_target", "At each target", "Rate", [VALUE], rows, [note], where, is_for_paper=True)

    def _remark(self, rule: str, context: Context) -> str:
        if rule in self.evidence and self.evidence[rule].is_between_thresholds:
            return "Tied scores straddle the target, so this is read off the ROC curve between two thresholds."
        return ""

    def json(self, context: Context) -> Json:
        return {"best": {rule: {"at_target": estimate} for rule, estimate in self.estimates_by_rule.items()}}

    def write(self, context: Context, prose: Prose) -> None:
        goals = context.asked(Goals)
        for rule, evidence in self.evidence.items():
            name = f"{NAMES[evidence.target.measured]} at {goals.target_in_words(rule)}"
            said = prose.say((name, self.estimates_by_rule[rule], "rate"))
            where = in_derivation(context.study)
            prose.results.append(f"{context.whose}{where}, {said}" if where else context.whose + said)
            if evidence.is_between_thresholds:
                prose.methods.append(f"{context.whose}{name} was interpolated along the ROC curve, between tied scores")


def name_at_target(rule: str, goals: Goals) -> str:
    """As in “recall at a false positive rate of 1%”."""
    return f"{goals.target(rule).measured} at {goals.target_in_words(rule)}"


def _complement(rate: Estimate) -> Estimate:
    assert rate.exact is not None
    interval = rate.interval
    if interval and interval.low is not None and interval.high is not None:
        interval = replace(interval, low=1 - interval.high, high=1 - interval.low)
    return Estimate(1 - rate.exact, interval=interval)
