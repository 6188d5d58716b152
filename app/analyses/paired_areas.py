"""The paired differences in area, which no threshold affects."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from ..options import Uncertainty
from ..stats import differences, influence
from ..stats.area_intervals import least_error, unseen_fall
from ..stats.differences import Difference, with_holm
from .areas import Areas
from .section import Job, Section

ON_AREAS = {
    "roc_auc": (influence.on_auc, "DeLong, symmetric"),
    "average_precision_step": (influence.on_average_precision, "linearised, symmetric"),
}


@dataclass(frozen=True)
class PairedAreas(Section):
    differences: dict[str, list[Difference]]

    asks, needs, is_per_score, is_slow = (Uncertainty,), (Areas,), False, True

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if len(scores := job.study.scores) < 2:
            return None
        areas = {
            score.index: one.areas
            for score, one in zip((one for one in scores if not one.is_prediction), job.needed(Areas), strict=True)
        }
        design, confidence, found = job.study.design, job.asked(Uncertainty).certainty, {}
        for key, (influence_on, method) in ON_AREAS.items():
            method = method.replace("DeLong", "Obuchowski") if design.is_clustered else method
            values = {
                index: value
                for index, one in areas.items()
                if (value := one[key].value) is not None and not scores[0].steps.absent_class
            }
            by_row = {
                index: influence.by_row(influence_on(scores[index].steps, value), slots)
                for index, value in values.items()
                if (slots := scores[index].slots) is not None
            }
            # A third of it, as a standard error, keeps the test near its level in the simulation.
            falls = {
                index: unseen_fall(value, scores[index].steps, design, 1) / 3
                for index, value in values.items()
                if key != "roc_auc"
            }
            tests = []
            for a, b in combinations(range(len(scores)), 2):
                if a not in values or b not in values:
                    tests.append(
                        Difference(None, reason=scores[0].steps.absent_class or "a yes/no prediction has no area")
                    )
                elif variance := design.variance(by_row[a] - by_row[b]):
                    unseen = falls.get(a, 0) ** 2 + falls.get(b, 0) ** 2
                    variance, least = (
                        replace(variance, value=variance.value + unseen),
                        least_error(design, values[a], values[b]),
                    )
                    tests.append(differences.wald(values[a] - values[b], variance, confidence, method, least))
                else:
                    tests.append(Difference(values[a] - values[b], reason=design.too_few))
            found[key] = with_holm(tests)
        return cls(found)
