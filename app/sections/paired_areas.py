"""The paired differences in area, which no threshold affects."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from ..options import Uncertainty
from ..stats import influence
from ..stats.allowances import Allowance
from ..stats.area_intervals import fall_by_unseen, least_error, variance_method
from ..stats.counts import Floats
from ..stats.design import Design
from ..stats.differences import Difference, by_standard_error
from ..stats.intervals import ROUNDING_ERROR, Confidence
from ..study import Scored
from .areas import Areas
from .section import Cost, Job, Section

ON_AREAS = ("roc_auc", "average_precision_step")
# This much of one unseen case's effect, taken as a standard error, keeps the test near its level in the simulation.
_UNSEEN_AS_ERROR = 1 / 3


@dataclass(frozen=True)
class _Area:
    value: float
    influence: Floats  # of each row
    move_by_unseen: float  # by one heavy case

    @classmethod
    def of(cls, key: str, score: Scored, areas: Areas) -> "_Area":
        value = areas.areas[key].value
        assert value is not None
        assert score.slots is not None
        if key == "roc_auc":
            influences = influence.on_auc(score.steps, value)
            move = areas.auc_evidence.move_by_unseen(1) if areas.auc_evidence else 0.0
        else:
            influences = influence.on_average_precision(score.steps, value)
            move = fall_by_unseen(value, score.steps, score.design, 1)
        return cls(value, influence.by_row(influences, score.slots), move)


@dataclass(frozen=True)
class PairedAreas(Section):
    differences: dict[tuple[int, int, str], Difference]  # by the two scores' places, and the area's key

    asks = (Uncertainty,)
    needs = (Areas,)
    is_per_score = False
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        scores = job.study.scores
        if len(scores) < 2:
            return None
        absent_class = scores[0].steps.absent_class
        ranked = [score for score in scores if not score.is_prediction]
        measured = [] if absent_class else list(zip(ranked, job.needed(Areas), strict=True))
        confidence = job.asked(Uncertainty).certainty
        differences = {}
        for key in ON_AREAS:
            areas = {score.index: _Area.of(key, score, found) for score, found in measured}
            for first, second in combinations(range(len(scores)), 2):
                if first in areas and second in areas:
                    found = _difference(key, areas[first], areas[second], job.study.design, confidence)
                else:
                    found = Difference(None, reason=absent_class or "a yes/no prediction has no area")
                differences[first, second, key] = found
        return cls(differences)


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
