"""The study whose labelled cases stand for all, where the tests' results decided which were labelled."""

from dataclasses import dataclass
from typing import Self

from ..analysis import Analysis
from ..errors import refusal
from ..reading.options import BY_RESULT, Judged
from ..study import Scored, Study
from ..text import capitalised, quoted
from .section import Cost, Job, Runner, Section, Task
from .threshold import PREDICTED_POSITIVE, Basis, ThresholdOptions, threshold_of


@dataclass(frozen=True)
class Reweighted(Section):
    """Ranking again is as slow as any section, so a server keeps it and takes turns in the same way."""

    study: Study

    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self:
        assert job.study.cases
        directions = [score.direction for score in job.study.scores]
        return cls(Study.of(job.study.cases, directions, job.task.reweighted_at))


def corrected_by_result(study: Study, analysis: Analysis, run: Runner) -> Study:
    """The study re-weighted at the thresholds in use, or as it is if that was not asked for."""
    if study.cases is None or analysis.of(Judged).unlabelled != BY_RESULT:
        return study
    limits = tuple(_limit_of(score, study, analysis) for score in study.scores)
    task = Task(Reweighted, 0, (), (), limits)
    reweighted = run(task, lambda: Reweighted.of(Job(task, study, ())))
    assert isinstance(reweighted, Reweighted)
    corrected = reweighted.study
    _refuse_a_gap(corrected, "")
    if corrected.split:
        _refuse_a_gap(corrected.split.derivation, f"in {quoted(corrected.split.name)}, ")
    return corrected


def may_choose_thresholds(study: Study) -> bool:
    """Whether a rule may set the threshold in use, which the weights of a re-weighted study depend on."""
    choosing = study.split.derivation if study.split else study
    return not choosing.is_reweighted


def _limit_of(score: Scored, study: Study, analysis: Analysis) -> float:
    if score.is_prediction:
        return PREDICTED_POSITIVE
    threshold = threshold_of(score, study, analysis.of(ThresholdOptions, score.reference))
    lacks_labels_there = bool(threshold.chosen_on and study.split and study.split.derivation.unlabelled)
    if threshold.basis is not Basis.FIXED or lacks_labels_there:
        raise refusal(
            f"Give a number as the threshold of {quoted(score.name)}, such as the cut-off that decided which cases got"
            " a label. The correction for the rows with no label depends on it, so no rule can choose it here.",
            "threshold",
        )
    return threshold.limit


def _refuse_a_gap(study: Study, where: str) -> None:
    reweighting = study.scores[0].reweighting
    if reweighting and reweighting.gap:
        message = (
            f"{capitalised(where + reweighting.gap)}, so nothing shows how many of those are truly positive."
            " Label some of them at random, or give another answer about the rows with no label."
        )
        raise refusal(message, "unlabelled")
