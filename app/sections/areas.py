"""The areas under the curves, which no threshold affects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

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
from .section import Context, Cost, Job, Section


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
class PartialAreas(Section):
    areas: dict[str, Estimate]

    asks = (LargestFpr,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(LargestFpr).max_fpr is not None

    @classmethod
    def of(cls, job: Job) -> Self | None:
        limit = job.asked(LargestFpr).max_fpr
        return cls(areas.partial_areas(job.score.steps, limit)) if limit and not job.score.is_prediction else None

    def estimates(self) -> Mapping[str, Estimate]:
        return self.areas

    def json(self, context: Context) -> Json:
        return {"metrics": self.areas}

    def write(self, context: Context, prose: Prose) -> None:
        name = (
            "the McClish-standardised partial AUC up to a false positive rate of"
            f" {stated_percent(context.asked(LargestFpr).max_fpr or 0)}"
        )
        prose.results.append(context.whose + prose.say((name, self.areas["partial_auc_standardized"], "area")))


@dataclass(frozen=True)
class Areas(Section):
    areas: dict[str, Estimate]
    auc_evidence: AucEvidence | None

    asks = (Uncertainty,)
    reads = (PartialAreas,)
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if job.score.is_prediction:
            return None
        evidence = auc_evidence_of(job.score)
        return cls(areas_of(job.score, evidence, job.asked(Uncertainty).certainty), evidence)

    def estimates(self) -> Mapping[str, Estimate]:
        return reported(self.areas)

    def headlines(self, context: Context) -> Iterator[Headline]:
        if not context.score.is_yes_no:
            yield Headline(
                "roc_auc",
                "ROC AUC",
                "Area under the curve",
                Cell.of(self.areas["roc_auc"], "area", "over all thresholds"),
            )
            if context.style.wording != "clinical":
                cell = Cell.of(
                    self.areas["average_precision_step"],
                    "area",
                    "in the sample" if context.sample else "over all thresholds",
                )
                yield Headline("average_precision_step", "AP", "Average precision", cell)

    def notices(self, context: Context) -> Iterator[Notice]:
        score, (low, high) = context.score, context.score.ranking.extremes()
        if (auc := self.areas["roc_auc"].value) is not None and auc < 0.5:
            other = "lower" if score.direction == "higher" else "higher"
            message = f"The ROC AUC of {quoted(score.name)} is below 0.5, so {other} scores may mean positive."
            flip = Answer(f"Flip: {other} scores mean positive", {"direction": (f"{score.reference}={other}",)})
            yield Notice("auc_below_half", f"{message} Check the direction and the positive label.", flip)
        if codes := [exact_text(end) for end in (low, high) if _is_missing_code(end, score)]:
            message = f"{quoted(score.name)} has {listed(codes)}, far from its other values, and used as a score."
            yield Notice("missing_code", f"{message} If it is a code for a missing value, blank those cells.")
        if low == high:
            yield Notice(
                "one_score",
                capitalised(
                    f"{context.whose}every score is {exact_text(low)}, so no threshold can tell the cases apart."
                ),
            )
        elif score.is_yes_no:
            message = (
                f"{quoted(score.name)} has only two values, {exact_text(low)} and {exact_text(high)},"
                " like a yes/no prediction."
            )
            yield Notice("two_scores", f"{message} Curves and areas need the underlying scores.")

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = measured(all_areas(context), AREAS, is_explained=medium == "page")
        limit = context.asked(LargestFpr).max_fpr
        notes = (
            [f"The partial areas run from an FPR of 0 to {stated_percent(limit)}."]
            if limit and context.get(PartialAreas)
            else []
        )
        yield Table("areas", "Areas under the curves", "Area", [VALUE], rows, notes, context.sample)

    def json(self, context: Context) -> Json:
        return {"metrics": self.estimates()}

    def write(self, context: Context, prose: Prose) -> None:
        if not context.score.is_yes_no:
            said = prose.say(
                ("the ROC AUC", self.areas["roc_auc"], "area"),
                ("average precision", self.areas["average_precision_step"], "area"),
            )
            prose.results.append(
                f"for {quoted(context.score.name)} ({context.score.direction} values positive), {said}"
            )


def all_areas(context: Context) -> dict[str, Estimate]:
    """Of a score, with the partial ones if they were asked for."""
    partial = context.get(PartialAreas)
    return reported(context[Areas].areas) | (partial.areas if partial else {})
