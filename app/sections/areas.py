"""The areas under the curves, which no threshold affects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from ..errors import Answer, Notice
from ..options import OptionSet, Uncertainty, option
from ..render.document import VALUE, Cell, Headline, Medium, Table, measured
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import stated_percent
from ..rules import SHARE
from ..stats import area_intervals, areas, influence
from ..stats.area_intervals import AucEvidence
from ..stats.areas import AREAS
from ..stats.estimate import Estimate, Interval, exact_text
from ..stats.intervals import Confidence
from ..study import Scored
from ..text import capitalised, listed, quoted
from .section import Job, Section

if TYPE_CHECKING:
    from ..report import Report


@dataclass(frozen=True)
class LargestFpr(OptionSet):
    max_fpr: float | None = option(
        "Largest false positive rate", SHARE, "Such as 1%. Adds the partial ROC AUC up to it, and its threshold."
    )


def auc_evidence_of(score: Scored) -> AucEvidence | None:
    """None without two subjects in each class."""
    auc = areas.roc_auc(score.steps).value
    if auc is None:
        return None
    variance = influence.variance(influence.on_auc(score.steps, auc), score.steps, score.design, score.slots)
    return AucEvidence.of(auc, variance, score.design) if variance else None


def areas_of(score: Scored, evidence: AucEvidence | None, confidence: Confidence) -> dict[str, Estimate]:
    """With `pr_auc_from_one`, which is scikit-learn's."""
    steps = score.steps
    design = score.design
    auc = evidence.estimate(confidence) if evidence else areas.roc_auc(steps)
    if auc.value is not None and not evidence:
        auc = replace(auc, interval=Interval(area_intervals.variance_method(design), reason=design.too_few))
    found = {"roc_auc": auc, **areas.precision_areas(steps), "gini": _gini(auc), "ks": areas.kolmogorov_smirnov(steps)}
    average = found["average_precision_step"].value
    if auc.value is not None and average is not None:
        variance = influence.variance(influence.on_average_precision(steps, average), steps, design, score.slots)
        found["average_precision_step"] = area_intervals.for_average_precision(
            average, variance, steps, design, confidence
        )
    return found


def _gini(auc: Estimate) -> Estimate:
    def rescaled(area: float | None) -> float | None:
        return None if area is None else 2 * area - 1

    interval = auc.interval and replace(auc.interval, low=rescaled(auc.low), high=rescaled(auc.high))
    return Estimate(rescaled(auc.value), auc.reason, interval, auc.standard_error and 2 * auc.standard_error)


def _is_missing_code(value: float, score: Scored) -> bool:
    if abs(value) not in (99, 999, 9999):
        return False
    code, ends = abs(value), []
    for scores in (score.ranking.positives.values, score.ranking.negatives.values):
        # They are sorted, so the largest other value lies at an end, or just inside the codes.
        inside = scores[np.searchsorted(scores, -code, "right") : np.searchsorted(scores, code)]
        ends += [*scores[:1], *scores[-1:], *inside[:1], *inside[-1:]]
    others = max((abs(float(end)) for end in ends if abs(end) != code), default=0.0)
    return 0 < others < code / 9


def reported(found: Mapping[str, Estimate]) -> dict[str, Estimate]:
    return {key: found[key] for key in AREAS if key in found}


@dataclass(frozen=True)
class Areas(Section):
    areas: dict[str, Estimate]
    auc_evidence: AucEvidence | None

    asks, is_slow, measures = (Uncertainty,), True, {"From scores": AREAS}

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if job.score.is_prediction:
            return None
        evidence = auc_evidence_of(job.score)
        return cls(areas_of(job.score, evidence, job.asked(Uncertainty).certainty), evidence)

    def estimates(self) -> Mapping[str, Estimate]:
        return reported(self.areas)

    def headlines(self, report: "Report") -> Iterator[Headline]:
        if not report.score.is_yes_no:
            yield Headline(
                "roc_auc",
                "ROC AUC",
                "Area under the curve",
                Cell.of(self.areas["roc_auc"], "area", "over all thresholds"),
            )
            if report.style.wording != "clinical":
                cell = Cell.of(
                    self.areas["average_precision_step"],
                    "area",
                    "in the sample" if report.sample else "over all thresholds",
                )
                yield Headline("average_precision_step", "AP", "Average precision", cell)

    def notices(self, report: "Report") -> Iterator[Notice]:
        score, (low, high) = report.score, report.score.ranking.extremes()
        if (auc := self.areas["roc_auc"].value) is not None and auc < 0.5:
            other = "lower" if score.direction == "higher" else "higher"
            message = f"The ROC AUC of {quoted(score.name)} is below 0.5, so {other} scores may mean positive."
            directions = tuple(other if one is score else one.direction for one in report.study.scores)
            flip = Answer(f"Flip: {other} scores mean positive", {"direction": directions})
            yield Notice("auc_below_half", f"{message} Check the direction and the positive label.", flip)
        if codes := [exact_text(end) for end in (low, high) if _is_missing_code(end, score)]:
            message = f"{quoted(score.name)} has {listed(codes)}, far from its other values, and used as a score."
            yield Notice("missing_code", f"{message} If it is a code for a missing value, blank those cells.")
        if low == high:
            yield Notice(
                "one_score",
                capitalised(
                    f"{report.whose}every score is {exact_text(low)}, so no threshold can tell the cases apart."
                ),
            )
        elif score.is_yes_no:
            message = (
                f"{quoted(score.name)} has only two values, {exact_text(low)} and {exact_text(high)},"
                " like a yes/no prediction."
            )
            yield Notice("two_scores", f"{message} Curves and areas need the underlying scores.")

    def tables(self, report: "Report", medium: Medium) -> Iterator[Table]:
        rows = measured(report.metrics, AREAS, is_explained=medium == "page")
        limit = report.asked(LargestFpr).max_fpr
        notes = (
            [f"The partial areas run from an FPR of 0 to {stated_percent(limit)}."]
            if limit and report.get(PartialAreas)
            else []
        )
        yield Table("areas", "Areas under the curves", "Area", [VALUE], rows, notes, report.sample)

    def json(self, report: "Report") -> Json:
        return {"metrics": self.estimates()}

    def write(self, report: "Report", prose: Prose) -> None:
        if not report.score.is_yes_no:
            said = prose.say(
                ("the ROC AUC", self.areas["roc_auc"], "area"),
                ("average precision", self.areas["average_precision_step"], "area"),
            )
            prose.results.append(f"for {quoted(report.score.name)} ({report.score.direction} values positive), {said}")


@dataclass(frozen=True)
class PartialAreas(Section):
    areas: dict[str, Estimate]

    runs_with = ("max_fpr",)
    asks, is_slow, views = (LargestFpr,), True, ("results", "choose", "compare", "paper")

    @classmethod
    def of(cls, job: Job) -> Self | None:
        limit = job.asked(LargestFpr).max_fpr
        return cls(areas.partial_areas(job.score.steps, limit)) if limit and not job.score.is_prediction else None

    def estimates(self) -> Mapping[str, Estimate]:
        return self.areas

    def json(self, report: "Report") -> Json:
        return {"metrics": self.areas}

    def write(self, report: "Report", prose: Prose) -> None:
        name = (
            "the McClish-standardised partial AUC up to a false positive rate of"
            f" {stated_percent(report.asked(LargestFpr).max_fpr or 0)}"
        )
        prose.results.append(report.whose + prose.say((name, self.areas["partial_auc_standardized"], "area")))
