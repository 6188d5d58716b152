"""Each group at the one threshold, and its differences from a reference group."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from ..errors import Answer, refusal
from ..options import OptionSet, Uncertainty, option
from ..reading.proposal.groups import MISSING_GROUP
from ..render.charts.spec import Chart
from ..render.document import Medium, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..rules import Text
from ..stats.metrics import Metrics
from ..study import Study
from ..text import quoted
from .areas import Areas
from .group_charts import GroupCurves, forest_or_trend
from .group_differences import GroupAreas, GroupDifferences
from .group_prose import group_verdict, write_groups
from .group_results import GroupComparison, GroupResult
from .group_tables import table_of_differences, table_of_groups
from .measures import difference_json
from .point import Point
from .section import Charts, Context, Job, Section

_CHART_NAMES = {"recall": "groups-recall", "specificity": "groups-specificity", "roc_auc": "groups-auc"}


@dataclass(frozen=True)
class Reference(OptionSet):
    reference_group: str | None = option(
        "Reference group", Text(), "The others are set against it. Default: the largest."
    )


@dataclass(frozen=True)
class Groups(Section):
    comparison: GroupComparison

    asks = (Uncertainty, Reference)
    needs = (Point, GroupAreas, GroupCurves)
    reads = (Areas,)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        named = job.asked(Reference).reference_group
        if not job.study.groups and not named:
            return None
        (point,) = job.needed(Point)
        reference = _reference_of(job.study, named)
        confidence = job.asked(Uncertainty).certainty
        areas = job.needed_for(GroupAreas, job.score)
        rates = []
        for part in job.score.groups:
            counts, spread = part.at(point.limit)
            rates.append(Metrics(counts, spread, point.metrics.beta, confidence))
        groups = _results_of_groups(job, rates, areas)
        differences = GroupDifferences(job.study, job.score, point, rates, areas, reference, confidence).by_measure()
        measures = [key for key in differences if key != "roc_auc" or not job.score.is_yes_no]
        chosen_on = None if job.study.derivation_place is None else groups[job.study.derivation_place].name
        return cls(GroupComparison(groups, groups[reference], differences, measures, chosen_on))

    @property
    def groups(self) -> list[GroupResult]:
        return self.comparison.groups

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        yield table_of_groups(self.comparison, context, medium)
        if self.comparison.others:
            yield table_of_differences(self.comparison, context, medium)

    def charts(self, context: Context) -> Charts:
        charts: dict[str, partial[Chart | None]] = {}
        for key in self.comparison.measures:
            charts[_CHART_NAMES[key]] = partial(forest_or_trend, key, self.groups, context)
        curves = context.get(GroupCurves)
        if curves:
            charts["groups-roc"] = partial(curves.chart, self.groups, context)
        return charts

    def json(self, context: Context) -> Json:
        comparisons = []
        for place, group in enumerate(self.comparison.others):
            entry: Json = {"group": group.name, "reference": self.comparison.reference.name}
            for key, differences in self.comparison.differences.items():
                entry[key] = difference_json(differences[place])
            comparisons.append(entry)
        return {
            "groups": [_json_of(group) for group in self.groups],
            "group_comparisons": comparisons,
            "group_verdict": group_verdict(self.comparison, context) if comparisons else None,
        }

    def write(self, context: Context, prose: Prose) -> None:
        write_groups(self.comparison, context, prose)


def _reference_of(study: Study, name: str | None) -> int:
    """The place of the group that is named, or else of the derivation, or of the largest that has a name."""
    if name:
        return _group_named(name, study)
    if study.derivation_place is not None:
        return study.derivation_place
    sizes = [part.design.cases for part in study.scores[0].groups]
    places = range(len(sizes))
    with_names = [place for place in places if study.groups[place].name != MISSING_GROUP]
    return max(with_names or places, key=lambda place: sizes[place])


def _group_named(name: str, study: Study) -> int:
    """The place of the group with this name, in any case if none has it exactly."""
    names = [group.name for group in study.groups]
    if not names:
        raise refusal("There are no groups. Give the group column too.", "reference_group")
    if name in names:
        return names.index(name)
    folded = [known.casefold() for known in names]
    if name.casefold() in folded:
        return folded.index(name.casefold())
    answers = [Answer(f"Use {quoted(known)}", {"reference_group": (known,)}) for known in names]
    raise refusal(f"There is no group {quoted(name)}.", "reference_group", answers)


def _results_of_groups(job: Job, rates: Sequence[Metrics], areas: GroupAreas | None) -> list[GroupResult]:
    results = []
    for place, (group, part) in enumerate(zip(job.study.groups, job.score.groups, strict=True)):
        own_areas = areas.areas[place] if areas else {}
        positives, _ = part.design.classes
        results.append(
            GroupResult(
                name=group.name,
                counts=part.amounts(rates[place].counts),
                metrics=ChainMap(own_areas, rates[place]),  # type: ignore[arg-type]
                rows=part.design.cases,
                positives=positives.cases,
                subjects=part.design.subjects,
                left_out=group.left_out,
                date=group.date,
            )
        )
    return results


def _json_of(group: GroupResult) -> Json:
    sizes = {"rows": group.rows, "positives": group.positives, "left_out": group.left_out, "clusters": group.subjects}
    return {"name": group.name, "input": sizes, "counts": group.counts, "metrics": group.metrics}
