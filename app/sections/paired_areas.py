"""The paired differences in area, which no threshold affects."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from ..options import Uncertainty
from ..stats import influence
from ..stats.allowances import Allowance
from ..stats.area_intervals import AucEvidence, fall_by_unseen, least_error, variance_method
from ..stats.counts import Floats
from ..stats.design import Design
from ..stats.differences import Difference, by_standard_error
from ..stats.estimate import Estimate
from ..stats.intervals import ROUNDING_ERROR, Confidence
from ..study import Scored
from .areas import Areas
from .group_figures import GroupAreas
from .section import Cost, Job, Section

ON_AREAS = ("roc_auc", "average_precision_step")
# This much of one unseen case's effect, taken as a standard error, keeps the test near its level in the simulation.
_UNSEEN_AS_ERROR = 1 / 3

AreaDifferences = dict[tuple[int, int], dict[str, Difference]]  # by the two scores' places, and then the area's key
_Measured = tuple[Mapping[str, Estimate], AucEvidence | None]  # a score's areas, and its ROC AUC's evidence


@dataclass(frozen=True)
class _Area:
    value: float
    influence: Floats  # of each row
    move_by_unseen: float  # by one heavy case

    @classmethod
    def of(cls, key: str, score: Scored, areas: Mapping[str, Estimate], evidence: AucEvidence | None) -> "_Area":
        value = areas[key].value
        assert value is not None
        assert score.slots is not None
        if key == "roc_auc":
            influences = influence.on_auc(score.steps, value)
            move = evidence.move_by_unseen(1) if evidence else 0.0
        else:
            influences = influence.on_average_precision(score.steps, value)
            move = fall_by_unseen(value, score.steps, score.design, 1)
        return cls(value, influence.by_row(influences, score.slots), move)


@dataclass(frozen=True)
class PairedAreas(Section):
    differences: AreaDifferences

    asks = (Uncertainty,)
    needs = (Areas,)
    is_per_score = False
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        scores = job.study.scores
        if len(scores) < 2:
            return None
        measured = [(found.areas, found.auc_evidence) for found in job.needed(Areas)]
        return cls(_differences(scores, measured, job.asked(Uncertainty).certainty))


@dataclass(frozen=True)
class PairedAreasInGroups(Section):
    by_column: list[list[AreaDifferences]]  # for each group of each group column

    asks = (Uncertainty,)
    needs = (GroupAreas,)
    is_per_score = False
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if len(job.study.scores) < 2 or not job.study.groups:
            return None
        confidence = job.asked(Uncertainty).certainty
        by_column = []
        for column, grouping in enumerate(job.study.groupings):
            by_group = []
            for place in range(len(grouping.groups)):
                scores = [score.groups[place] for score in grouping.scores]
                of_scores = [found.by_column[column][place] for found in job.needed(GroupAreas)]
                measured = [(found.areas, found.auc.evidence) for found in of_scores]
                by_group.append(_differences(scores, measured, confidence))
            by_column.append(by_group)
        return cls(by_column)


def _differences(scores: Sequence[Scored], measured: Sequence[_Measured], confidence: Confidence) -> AreaDifferences:
    """For scores on the same cases. `measured` has an entry for each that is not a prediction."""
    absent_class = scores[0].steps.absent_class
    ranked = [score for score in scores if not score.is_prediction]
    with_areas = [] if absent_class else list(zip(ranked, measured, strict=True))
    differences: AreaDifferences = {pair: {} for pair in combinations(range(len(scores)), 2)}
    for key in ON_AREAS:
        areas = {score.index: _Area.of(key, score, *found) for score, found in with_areas}
        for (first, second), by_key in differences.items():
            if first in areas and second in areas:
                by_key[key] = _difference(key, areas[first], areas[second], scores[0].design, confidence)
            else:
                by_key[key] = Difference(None, reason=absent_class or "a yes/no prediction has no area")
    return differences


def _difference(key: str, first: _Area, second: _Area, design: Design, confidence: Confidence) -> Difference:
    difference = first.value - second.value
    influence_on_difference = first.influence - second.influence
    variance = design.variance(influence_on_difference)
    if variance is None:
        return Difference(difference, reason=design.too_few)
    if confidence.is_conventional:
        variance = replace(variance, freedom=math.inf)
    allowances = list(variance.allowances)
    has_variance = variance.value > ROUNDING_ERROR**2
    if has_variance and not confidence.is_conventional:
        # A few cases at the top of the ranking, or a few heavy ones, can carry most of the variance.
        if key != "roc_auc" or design.weight is not None:
            freedom = design.contributors(influence_on_difference)
            if freedom < variance.freedom:
                variance = replace(variance, freedom=freedom)
                allowances = [Allowance.FEW_INFLUENTIAL]
        unseen = _UNSEEN_AS_ERROR**2 * (first.move_by_unseen**2 + second.move_by_unseen**2)
        if unseen:
            variance = replace(variance, value=variance.value + unseen)
            allowances.append(Allowance.UNSEEN_WEIGHT)
        least = least_error(design, first.value, second.value) ** 2
        if variance.value < least:
            variance = replace(variance, value=least)
            allowances.append(Allowance.NEAR_PERFECT)
    method = variance_method(design) if key == "roc_auc" else "linearised"
    found = by_standard_error(difference, variance, confidence, f"{method}, symmetric")
    return replace(found, interval=found.interval and found.interval.allowing(allowances))
