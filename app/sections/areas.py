"""The areas under the curves, which no threshold affects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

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
from ..text import capitalised, quoted
from .section import Context, Cost, Job, Section


@dataclass(frozen=True)
class LargestFpr(OptionSet):
    max_fpr: float | None = option(
        "Largest false positive rate", SHARE, "Such as 1%. Adds the partial ROC AUC up to it, and its threshold."
    )


def auc_evidence_of(score: Scored) -> AucEvidence | None:
    """What the ROC AUC's interval is made from. None without two subjects in each class."""
    auc = areas.roc_auc(score.steps).value
    if auc is None:
        return None
    variance = influence.variance(influence.on_auc(score.steps, auc), score.steps, score.design, score.slots)
    return AucEvidence.of(auc, variance, score.design) if variance else None


def areas_of(score: Scored, evidence: AucEvidence | None, confidence: Confidence) -> dict[str, Estimate]:
    """Every whole area by its key, and also `pr_auc_from_one`, which is scikit-learn's."""
    steps = score.steps
    design = score.design
    auc = _roc_auc(score, evidence, confidence)
    by_key = {"roc_auc": auc, **areas.precision_areas(steps), "gini": _gini(auc), "ks": areas.kolmogorov_smirnov(steps)}
    average = by_key["average_precision_step"].value
    if auc.value is not None and average is not None:
        variance = influence.variance(influence.on_average_precision(steps, average), steps, design, score.slots)
        with_interval = area_intervals.for_average_precision(average, variance, steps, design, confidence)
        by_key["average_precision_step"] = with_interval
    return by_key


def _roc_auc(score: Scored, evidence: AucEvidence | None, confidence: Confidence) -> Estimate:
    """The ROC AUC with its interval, or with the reason that it has none."""
    if evidence:
        return evidence.estimate(confidence)
    auc = areas.roc_auc(score.steps)
    if auc.value is None:
        return auc
    return replace(auc, interval=Interval(area_intervals.variance_method(score.design), reason=score.design.too_few))


def _gini(auc: Estimate) -> Estimate:
    """The Gini coefficient, 2 × AUC − 1, with the AUC's uncertainty."""

    def rescaled(area: float | None) -> float | None:
        return None if area is None else 2 * area - 1

    interval = None
    if auc.interval:
        interval = replace(auc.interval, low=rescaled(auc.low), high=rescaled(auc.high))
    standard_error = None if auc.standard_error is None else 2 * auc.standard_error
    return Estimate(rescaled(auc.value), auc.reason, interval, standard_error)


def reported(by_key: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """The areas that a report lists, in its order."""
    return {key: by_key[key] for key in AREAS if key in by_key}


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
        if not limit or job.score.is_prediction:
            return None
        return cls(areas.partial_areas(job.score.steps, limit))

    def estimates(self) -> Mapping[str, Estimate]:
        return self.areas

    def json(self, context: Context) -> Json:
        return {"metrics": self.areas}

    def write(self, context: Context, prose: Prose) -> None:
        limit = stated_percent(context.asked(LargestFpr).max_fpr or 0)
        name = f"the McClish-standardised partial AUC up to a false positive rate of {limit}"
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
        if context.score.is_yes_no:
            return
        auc = Cell.of(self.areas["roc_auc"], "area", "over all thresholds")
        yield Headline("roc_auc", "ROC AUC", "Area under the curve", auc)
        if context.style.wording != "clinical":
            detail = "in the sample" if context.sample else "over all thresholds"
            average = Cell.of(self.areas["average_precision_step"], "area", detail)
            yield Headline("average_precision_step", "AP", "Average precision", average)

    def notices(self, context: Context) -> Iterator[Notice]:
        score = context.score
        name = quoted(score.name)
        auc = self.areas["roc_auc"].value
        if auc is not None and auc < 0.5:
            other = "lower" if score.direction == "higher" else "higher"
            message = f"The ROC AUC of {name} is below 0.5, so {other} scores may mean positive."
            flip = Answer(f"Flip: {other} scores mean positive", {"direction": (f"{score.reference}={other}",)})
            yield Notice("auc_below_half", f"{message} Check the direction and the positive label.", flip)

        low, high = score.ranking.extremes()
        if low == high:
            message = f"{context.whose}every score is {exact_text(low)}, so no threshold can tell the cases apart."
            yield Notice("one_score", capitalised(message))
        elif score.is_yes_no:
            message = f"{name} has only two values, {exact_text(low)} and {exact_text(high)}, like a yes/no prediction."
            yield Notice("two_scores", f"{message} Curves and areas need the underlying scores.")

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = measured(all_areas(context), AREAS, is_explained=medium == "page")
        limit = context.asked(LargestFpr).max_fpr
        notes = []
        if limit and context.get(PartialAreas):
            notes.append(f"The partial areas run from an FPR of 0 to {stated_percent(limit)}.")
        yield Table("areas", "Areas under the curves", "Area", [VALUE], rows, notes, context.sample)

    def json(self, context: Context) -> Json:
        return {"metrics": self.estimates()}

    def write(self, context: Context, prose: Prose) -> None:
        score = context.score
        if score.is_yes_no:
            return
        said = prose.say(
            ("the ROC AUC", self.areas["roc_auc"], "area"),
            ("average precision", self.areas["average_precision_step"], "area"),
        )
        prose.results.append(f"for {quoted(score.name)} ({score.direction} values positive), {said}")


def all_areas(context: Context) -> dict[str, Estimate]:
    """A score's areas, with the partial ones if they were asked for."""
    by_key = reported(context[Areas].areas)
    if partial := context.get(PartialAreas):
        by_key.update(partial.areas)
    return by_key
