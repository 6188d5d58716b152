"""For each group column, each group at the one threshold, and its differences from a reference group."""

from collections.abc import Iterator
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
from ..study import Study
from ..text import quoted
from .areas import Areas
from .compare import pair_json
from .compare_in_groups import CompareInGroups
from .group_charts import CHART_NAMES, GroupCurves, forest
from .group_differences import GroupDifferences
from .group_figures import GroupAreas, GroupFigures
from .group_prose import group_verdict, write_groups
from .group_results import GroupColumn, GroupComparison, GroupResult, MeanOverGroups
from .group_tables import tables_of_column
from .group_trends import times_of_groups
from .measures import difference_json
from .point import Point
from .risk import share_for_each_test
from .section import Charts, Context, Job, Section


@dataclass(frozen=True)
class Reference(OptionSet):
    reference_group: str | None = option(
        "Reference group", Text(), "The others are set against it. Default: the largest."
    )


@dataclass(frozen=True)
class Groups(Section):
    by_column: list[GroupComparison]

    asks = (Uncertainty, Reference)
    needs = (Point, GroupAreas, GroupFigures, GroupCurves)
    reads = (Areas, CompareInGroups)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        references = references_of(job.study, job.asked(Reference).reference_group)
        if not references:
            return None
        return cls([_comparison(job, column, references[column.place]) for column in GroupColumn.each_of(job.study)])

    @property
    def groups(self) -> list[GroupResult]:
        """Those of the first column that have cases."""
        return self.by_column[0].with_cases

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        for comparison in self.by_column:
            yield from tables_of_column(comparison, context, medium)

    def charts(self, context: Context) -> Charts:
        charts: dict[str, partial[Chart | None]] = {}
        curves = context.get(GroupCurves)
        for comparison, grouping in zip(self.by_column, context.study.groupings, strict=True):
            column = comparison.column
            if not times_of_groups(grouping):
                for key in comparison.measures:
                    charts[column.chart_name(CHART_NAMES[key])] = partial(forest, key, comparison, context)
            if curves and curves.by_column[column.place]:
                charts[column.chart_name("groups-roc")] = partial(curves.chart, comparison, context)
        return charts

    def json(self, context: Context) -> Json:
        by_column = [_json_of_column(comparison, context) for comparison in self.by_column]
        groupings = [
            {"column": comparison.column.title} | described
            for comparison, described in zip(self.by_column, by_column, strict=True)
        ]
        return by_column[0] | {"groupings": groupings}

    def write(self, context: Context, prose: Prose) -> None:
        for comparison in self.by_column:
            write_groups(comparison, context, prose)


def references_of(study: Study, name: str | None) -> list[int]:
    """For each group column, the place of its reference group. A name applies to whichever columns have it."""
    named = [_place_of(name, grouping) if name else None for grouping in study.groupings]
    if name and not named:
        raise refusal("There are no groups. Give the group column too.", "reference_group")
    if name and all(place is None for place in named):
        answers = [Answer(f"Use {quoted(known)}", {"reference_group": (known,)}) for known in study.group_names]
        raise refusal(f"There is no group {quoted(name)}.", "reference_group", answers)
    return [
        _usual_reference(grouping) if place is None else place
        for grouping, place in zip(study.groupings, named, strict=True)
    ]


def _usual_reference(grouping: Study) -> int:
    """The place of the derivation, or else of the largest group that has a name."""
    if grouping.derivation_place is not None:
        return grouping.derivation_place
    sizes = [part.design.cases for part in grouping.scores[0].groups]
    places = range(len(sizes))
    with_names = [place for place in places if grouping.groups[place].name != MISSING_GROUP]
    return max(with_names or places, key=lambda place: sizes[place])


def _place_of(name: str, grouping: Study) -> int | None:
    """The place of the group with this name, in any case if none has it exactly."""
    names = [group.name for group in grouping.groups]
    if name in names:
        return names.index(name)
    folded = [known.casefold() for known in names]
    return folded.index(name.casefold()) if name.casefold() in folded else None


def _comparison(job: Job, column: GroupColumn, reference: int) -> GroupComparison:
    grouping = job.study.groupings[column.place]
    (point,) = job.needed(Point)
    (figures,) = job.needed(GroupFigures)
    areas = job.needed_for(GroupAreas, job.score)
    differences = GroupDifferences(
        study=grouping,
        score=grouping.scores[job.score.index],
        point=point,
        rates=figures.rates[column.place],
        areas=areas.by_column[column.place] if areas else None,
        reference=reference,
        confidence=job.asked(Uncertainty).certainty,
        share=share_for_each_test(job.study),
    ).by_measure()
    measures = [key for key in differences if key != "roc_auc" or not job.score.is_yes_no]
    groups = figures.results[column.place]
    derivation = None if grouping.derivation_place is None else groups[grouping.derivation_place]
    return GroupComparison(column, groups, groups[reference], differences, measures, derivation)


def _json_of_column(comparison: GroupComparison, context: Context) -> Json:
    differences = []
    for place, group in enumerate(comparison.others):
        entry: Json = {"group": group.name, "reference": comparison.reference.name}
        for key, in_measure in comparison.differences.items():
            entry[key] = difference_json(in_measure[place])
        differences.append(entry)
    averaged = comparison.averaged
    described: Json = {
        "groups": [_json_of(group) for group in comparison.groups],
        "over_groups": {key: MeanOverGroups.of(key, averaged) for key in comparison.reference.metrics},
        "group_comparisons": differences,
        "group_verdict": group_verdict(comparison, context) if differences else None,
    }
    if compared := context.get(CompareInGroups):
        within = compared.by_column[comparison.column.place]
        for entry, pairs in zip(described["groups"], within.pairs, strict=True):
            entry["comparisons"] = [pair_json(pair, context) for pair in pairs]
        described["within_groups_verdict"] = within.verdict(context)
    return described


def _json_of(group: GroupResult) -> Json:
    sizes = {"rows": group.rows, "positives": group.positives, "left_out": group.left_out, "clusters": group.subjects}
    return {"name": group.name, "input": sizes, "counts": group.counts, "metrics": group.metrics}
