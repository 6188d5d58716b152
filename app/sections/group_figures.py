"""Each group's own figures. Each section here holds a list, with an entry for each group column."""

from collections import ChainMap
from dataclasses import dataclass
from typing import Self

from ..options import Uncertainty
from ..stats.estimate import Estimate
from ..stats.intervals import Confidence
from ..stats.metrics import Metrics
from ..study import Group, Scored
from .areas import areas_of, auc_evidence_of, reported
from .between_rows import AucOnRows
from .group_results import GroupResult
from .point import Point, metrics_at
from .section import Cost, Job, Section


def groups_by_column(job: Job) -> list[tuple[Scored, ...]]:
    """For each group column, the job's score on each group's cases."""
    return [grouping.scores[job.score.index].groups for grouping in job.study.groupings]


@dataclass(frozen=True)
class AreasOfGroup:
    areas: dict[str, Estimate]
    auc: AucOnRows

    @classmethod
    def of(cls, group: Scored, confidence: Confidence) -> Self:
        evidence = auc_evidence_of(group)
        areas = reported(areas_of(group, evidence, confidence))
        return cls(areas, AucOnRows.of(group, areas["roc_auc"], evidence))


@dataclass(frozen=True)
class GroupAreas(Section):
    by_column: list[list[AreasOfGroup]]

    asks = (Uncertainty,)
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not job.study.groups or job.score.is_prediction:
            return None
        confidence = job.asked(Uncertainty).certainty
        return cls([[AreasOfGroup.of(group, confidence) for group in groups] for groups in groups_by_column(job)])


@dataclass(frozen=True)
class GroupFigures(Section):
    """At the threshold in use."""

    rates: list[list[Metrics]]
    results: list[list[GroupResult]]

    asks = (Uncertainty,)
    needs = (Point, GroupAreas)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not job.study.groups:
            return None
        (point,) = job.needed(Point)
        areas = job.needed_for(GroupAreas, job.score)
        confidence = job.asked(Uncertainty).certainty
        figures = cls([], [])
        for column, parts in enumerate(groups_by_column(job)):
            rates = [metrics_at(part, point.limit, point.metrics.beta, confidence) for part in parts]
            results = []
            for place, group in enumerate(job.study.groupings[column].groups):
                own_areas = areas.by_column[column][place].areas if areas else {}
                results.append(_result_of(group, parts[place], rates[place], own_areas))
            figures.rates.append(rates)
            figures.results.append(results)
        return figures


def _result_of(group: Group, part: Scored, rates: Metrics, areas: dict[str, Estimate]) -> GroupResult:
    positives, _ = part.design.classes
    return GroupResult(
        name=group.name,
        counts=part.amounts(rates.counts),
        metrics=ChainMap(areas, rates),  # type: ignore[arg-type]
        rows=part.design.cases,
        positives=positives.cases,
        subjects=part.design.subjects,
        left_out=group.left_out,
        date=group.date,
    )
