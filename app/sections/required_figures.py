"""The figures that a requirement is about: one, or one for each group or each other test."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..options import Prevalence
from ..render.style import at_prevalence
from ..requirement import CORRECTED, DIFFERENCE, DIFFERENCES_WITH_LIMITS, GROUP, PSI, Requirement
from ..stats.areas import AREAS, step_precision_at
from ..stats.estimate import Estimate, undefined
from ..stats.metrics import METRICS, Metrics
from ..stats.prevalence import NEEDS_BOTH_CLASSES, Factors, predictive_values
from ..study import Scored, Study
from ..text import quoted
from .areas import Areas, PartialAreas
from .at_target import AtTarget
from .compare import Compare
from .corrected import Corrected
from .goals import Goals
from .group_figures import GroupFigures
from .pairs import Pair
from .point import Point
from .section import Job
from .stability import Stability
from .threshold import Basis

_COMPLEMENTS = {"fpr": "specificity", "fnr": "recall", "fdr": "precision"}
_AT_STATED_PREVALENCE = ("precision", "fdr", "npv", "f1", "f_beta", "average_precision_step")
_AT_SAMPLE_PREVALENCE = ("accuracy", "mcc", "kappa", "average_precision", "pr_auc", "prevalence")


class CannotJudge(Exception):
    """Says, in sentences, why this analysis has no fair figure for a requirement, and what would give it one."""


@dataclass(frozen=True)
class RequiredFigure:
    estimate: Estimate
    whose: str = ""  # as in “north” in “site”, where the requirement is about several
    where: str = ""  # as in “at a prevalence of 2%”, where the report has several figures by this name


def figures_for(requirement: Requirement, job: Job) -> list[RequiredFigure]:
    """At least one. Raises `CannotJudge`."""
    key = requirement.key
    first = job.study.scores[0]
    if requirement.whose == GROUP:
        figures = list(_of_groups(key, first, job))
        if not figures:
            raise CannotJudge("There are no groups. Give a group column.")
        return figures
    if requirement.whose == DIFFERENCE:
        compared = job.needed(Compare)
        if not compared:
            raise CannotJudge("There is only one test, and a difference needs two.")
        return [_of_pair(key, pair, job) for pair in compared[0].pairs if pair.first.index == first.index]
    if key == PSI:
        stability = job.needed_for(Stability, first)
        if not stability:
            raise CannotJudge("The stability index needs derivation and validation rows. Give a split.")
        return [RequiredFigure(Estimate(stability.psi))]
    if key == CORRECTED:
        return [RequiredFigure(_corrected(first, job).share.prevalence)]
    return [_of_test(key, first, job)]


def _of_test(key: str, score: Scored, job: Job) -> RequiredFigure:
    if at_target := _at_target(key, score, job):
        return at_target
    _need_fixed_threshold(key, score, job)
    return _of_rows(key, score, _point(score, job).metrics, _areas(key, score, job), job)


def _of_groups(key: str, score: Scored, job: Job) -> Iterator[RequiredFigure]:
    for column, grouping in enumerate(job.study.groupings):
        for place in _places_judged(grouping):
            whose = f"{quoted(grouping.groups[place].name)} in {quoted(grouping.group_column)}"
            if key == CORRECTED:
                yield RequiredFigure(_corrected(score, job).by_column[column].shares[place].prevalence, whose)
                continue
            _need_fixed_threshold(key, score, job)
            _areas(key, score, job)
            groups = job.needed_for(GroupFigures, score)
            assert groups
            part = grouping.scores[score.index].groups[place]
            figure = _of_rows(key, part, groups.rates[column][place], groups.results[column][place].metrics, job)
            yield replace(figure, whose=whose)


def _places_judged(grouping: Study) -> list[int]:
    return [place for place in range(len(grouping.groups)) if place != grouping.derivation_place]


def _of_pair(key: str, pair: Pair, job: Job) -> RequiredFigure:
    measured = _COMPLEMENTS.get(key, key)
    if not pair.is_at_target(measured):
        _need_fixed_threshold(key, pair.first, job)
        _need_fixed_threshold(key, pair.second, job)
    first = _of_test(key, pair.first, job)
    second = _of_test(key, pair.second, job)
    whose = f"{quoted(pair.first.name)} minus {quoted(pair.second.name)}"
    if first.estimate.exact is None or second.estimate.exact is None:
        return RequiredFigure(undefined(first.estimate.reason or second.estimate.reason or ""), whose)
    difference = Estimate(first.estimate.exact - second.estimate.exact)
    # The paired limits are those of the sample's prevalence.
    if key in DIFFERENCES_WITH_LIMITS and not _stated_prevalence(key, job):
        paired = pair.differences[measured].estimate
        if key in _COMPLEMENTS:
            paired = _taken_from(0, paired)
        difference = replace(difference, interval=paired.interval)
    return RequiredFigure(difference, whose, first.where)


def _of_rows(key: str, score: Scored, rates: Metrics, areas: Mapping[str, Estimate], job: Job) -> RequiredFigure:
    """A figure of all the rows or of one group's, at the stated prevalence if it has one there."""
    if prevalence := _stated_prevalence(key, job):
        return RequiredFigure(_at_prevalence(key, score, rates, prevalence), where=at_prevalence(prevalence))
    estimate = rates[key] if key in METRICS else areas[key]
    if key in _AT_SAMPLE_PREVALENCE and job.asked(Prevalence).prevalence:
        return RequiredFigure(estimate, where="at the sample's prevalence")
    return RequiredFigure(estimate)


def _stated_prevalence(key: str, job: Job) -> float | None:
    return job.asked(Prevalence).prevalence if key in _AT_STATED_PREVALENCE else None


def _at_prevalence(key: str, score: Scored, rates: Metrics, prevalence: float) -> Estimate:
    factors = Factors.of(rates.counts.positives, rates.counts.negatives, prevalence)
    if factors is None:
        return undefined(NEEDS_BOTH_CLASSES)
    if key == "average_precision_step":
        return Estimate(step_precision_at(score.steps, factors.negative / factors.positive))
    if key == "f_beta":
        return METRICS[key].estimate(factors.shares(rates.counts), rates.beta)
    values = predictive_values(rates, prevalence)
    return _taken_from(1, values["precision"]) if key == "fdr" else values[key]


def _at_target(key: str, score: Scored, job: Job) -> RequiredFigure | None:
    """The rate at the target that set the threshold on these rows. None if it has no such figure."""
    threshold = _point(score, job).threshold
    at_target = job.needed_for(AtTarget, score)
    if not (threshold and at_target and threshold.basis is Basis.MATCHED):
        return None
    goals = job.asked(Goals)
    if _COMPLEMENTS.get(key, key) != goals.target(threshold.rule).measured:
        return None
    estimate = at_target.estimates_by_rule[threshold.rule]
    if key in _COMPLEMENTS:
        estimate = _taken_from(1, estimate)
    return RequiredFigure(estimate, where=f"at {goals.target_in_words(threshold.rule)}")


def _need_fixed_threshold(key: str, score: Scored, job: Job) -> None:
    threshold = _point(score, job).threshold
    depends_on_threshold = key not in AREAS and key != "prevalence"
    if depends_on_threshold and threshold and threshold.basis is not Basis.FIXED:
        raise CannotJudge(
            f"The threshold of {quoted(score.name)} was chosen on these rows, so this would pass too easily."
            " Give a threshold that was fixed beforehand, or choose it on other rows with a split."
        )


def _areas(key: str, score: Scored, job: Job) -> Mapping[str, Estimate]:
    """The score's areas. Raises `CannotJudge` if the key is that of an area which it lacks."""
    if key not in AREAS:
        return {}
    whole = job.needed_for(Areas, score)
    if not whole:
        raise CannotJudge("An area needs scores, and a yes/no test has none.")
    if key in whole.areas:
        return whole.areas
    partial = job.needed_for(PartialAreas, score)
    if not partial:
        raise CannotJudge("A partial area needs the largest false positive rate. Give that too.")
    return partial.areas


def _corrected(score: Scored, job: Job) -> Corrected:
    corrected = job.needed_for(Corrected, score)
    if not corrected:
        raise CannotJudge("The corrected prevalence needs rows with no label, and an answer on how they were picked.")
    _need_fixed_threshold(CORRECTED, score, job)
    return corrected


def _point(score: Scored, job: Job) -> Point:
    point = job.needed_for(Point, score)
    assert point
    return point


def _taken_from(whole: int, part: Estimate) -> Estimate:
    """`whole` minus an estimate, whose limits change places."""
    if part.exact is None:
        return undefined(part.reason or "")
    interval = part.interval
    if interval:
        low = None if interval.high is None else whole - interval.high
        high = None if interval.low is None else whole - interval.low
        interval = replace(interval, low=low, high=high)
    return Estimate(whole - part.exact, interval=interval)
