"""Each group at the one threshold, and its differences from a reference group."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Self

from ..options import OptionSet, Uncertainty, option
from ..render.charts.spec import Chart
from ..render.document import COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..render.json_report import Json
from ..render.prose import Prose
from ..rules import Text
from ..stats import differences, influence
from ..stats.areas import AREAS
from ..stats.counts import Counts, Floats
from ..stats.differences import Difference, with_holm
from ..stats.estimate import Estimate
from ..stats.metrics import METRICS, Metrics
from ..study import Scored
from ..text import capitalised, clipped, counted, listed, quoted
from .areas import areas_of, reported
from .compare import MEASURES, difference_json, say_difference
from .group_charts import GroupCurves, forest_or_trend
from .point import NAMES, Point, group_named
from .section import Charts, Job, Section, View

if TYPE_CHECKING:
    from ..report import Report


MOST_PRINTED, MOST_IN_PROSE = 200, 3


@dataclass(frozen=True)
class Reference(OptionSet):
    reference_group: str | None = option(
        "Reference group", Text(), "The others are set against it. Default: the largest."
    )


@dataclass(frozen=True)
class GroupAreas(Section):
    areas: list[dict[str, Estimate]]
    subject_totals: list[Floats | None]  # of each group's influence on its AUC, since groups may share subjects

    asks, is_slow = (Uncertainty,), True

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not (groups := job.score.groups) or job.score.is_prediction:
            return None
        found = [reported(areas_of(one, job.asked(Uncertainty).certainty)) for one in groups]
        return cls(
            found, [_subject_totals(one, areas["roc_auc"].value) for one, areas in zip(groups, found, strict=True)]
        )


def _subject_totals(group: Scored, auc: float | None) -> Floats | None:
    if group.design.subject is None or group.slots is None or auc is None:
        return None
    return group.design.subject_totals(influence.by_row(influence.on_auc(group.steps, auc), group.slots))


@dataclass(frozen=True)
class GroupResult:
    """One group's figures at the threshold in use."""

    name: str
    counts: Counts[int]
    metrics: Mapping[str, Estimate]
    rows: int
    positives: int
    subjects: int | None
    left_out: int
    date: date | None


@dataclass(frozen=True)
class Groups(Section):
    groups: list[GroupResult]
    reference: int
    differences: dict[str, list[Difference]]  # for each measure, of each other group minus the reference

    asks, needs, views = (Uncertainty, Reference), (Point, GroupAreas, GroupCurves), ("groups", "paper")
    view = View("groups", "Groups", ("reference_group", "choose_on"), applies=lambda study, score: bool(study.groups))

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not (parts := job.score.groups):
            if name := job.asked(Reference).reference_group:
                group_named(name, job.study, "reference_group")
            return None
        (point,), confidence, found = job.needed(Point), job.asked(Uncertainty).certainty, job.needed(GroupAreas)
        metrics = [Metrics(*part.at(point.limit), point.metrics.beta, confidence) for part in parts]
        areas = found[0].areas if found else [{}] * len(parts)
        groups = [
            GroupResult(
                name=group.name,
                counts=part.amounts(own.counts),
                metrics=ChainMap(area, own),  # type: ignore[arg-type]
                rows=part.design.cases,
                positives=part.design.classes[0].cases,
                subjects=part.design.subjects,
                left_out=group.left_out,
                date=group.date,
            )
            for group, part, own, area in zip(job.study.groups, parts, metrics, areas, strict=True)
        ]
        name = (point.threshold and point.threshold.chosen_on) or job.asked(Reference).reference_group
        base = (
            group_named(name, job.study, "reference_group")
            if name
            else max(range(len(parts)), key=lambda place: groups[place].rows)
        )
        others = [place for place in range(len(parts)) if place != base]

        def correlation(totals: Sequence[Floats | None], place: int) -> float:
            own, reference = totals[place], totals[base]
            return (
                0.0
                if own is None or reference is None
                else parts[place].design.correlation(own, parts[base].design, reference)
            )

        tests = {}
        for key in differences.RATES:
            totals = [_rate_totals(key, part, own, point.limit) for part, own in zip(parts, metrics, strict=True)]
            tests[key] = [
                differences.unpaired_rates(key, metrics[one], metrics[base], correlation(totals, one), confidence)
                for one in others
            ]
        if found:
            tests["roc_auc"] = [
                differences.unpaired_areas(
                    [areas[one]["roc_auc"], areas[base]["roc_auc"]],
                    [parts[one].design, parts[base].design],
                    correlation(found[0].subject_totals, one),
                    confidence,
                )
                for one in others
            ]
        return cls(groups, base, {key: with_holm(each) for key, each in tests.items()})

    @property
    def others(self) -> list[GroupResult]:
        return [group for place, group in enumerate(self.groups) if place != self.reference]

    def _measures(self, report: "Report") -> list[str]:
        return [key for key in self.differences if key != "roc_auc" or not report.score.is_yes_no]

    def _role(self, group: GroupResult, report: "Report") -> str:
        if not (chosen_on := report.threshold and report.threshold.chosen_on):
            return "Reference." if group is self.groups[self.reference] else ""
        return "The threshold was chosen here." if group.name == chosen_on else "Validation."

    def tables(self, report: "Report", medium: Medium) -> Iterator[Table]:
        is_complete, most = medium == "complete", MOST_PRINTED if medium == "print" else None
        keys = (
            list(self.groups[0].metrics)
            if is_complete
            else ["recall", "specificity", "precision", *self._measures(report)[2:]]
        )
        measures, has_left_out = METRICS | AREAS, is_complete or any(group.left_out for group in self.groups)
        columns = [
            Column("cases", "Cases"),
            Column("positives", "Positive"),
            *[Column("left_out", "Left out")] * has_left_out,
        ]
        columns += [*COUNT_COLUMNS * is_complete, *(Column(key, measures[key].short, in_guide=True) for key in keys)]
        rows = []
        for group in self.groups[:most]:
            numbers = [group.rows, group.positives, *[group.left_out] * has_left_out, *list(group.counts) * is_complete]
            cells = [
                *(Cell(number, "count") for number in numbers),
                *(Cell.of(group.metrics[key], measures[key].scale) for key in keys),
            ]
            rows.append(Row("group", clipped(group.name), cells, self._role(group, report)))
        more = [f"The CSV report has the other {len(self.groups) - len(rows):,} groups."] * (
            len(rows) < len(self.groups)
        )
        notes = [*filter(None, [report[Point].rule_in_words(report)]), *more]
        column = quoted(report.study.summary.group_column or "") if report.study.summary else ""
        yield Table(
            "groups",
            f"By {column}",
            "Group",
            columns,
            rows,
            notes,
            report.sample,
            has_users_titles=True,
            is_joined=True,
        )
        if self.others:
            yield self._differences(report, is_complete, most, more)

    def _differences(self, report: "Report", is_complete: bool, most: int | None, more: list[str]) -> Table:
        keys, has_holm = self._measures(report), len(self.others) > 1
        tests = [("p", "p"), ("p_holm", "Holm's p")][slice(None) if is_complete else slice(has_holm, has_holm + 1)]
        columns = [
            column
            for key in keys
            for column in (Column(key, MEASURES[key][0]), *(Column(f"{key}_{name}", title) for name, title in tests))
        ]
        rows = []
        for place, group in enumerate(self.others[:most]):
            found = [(self.differences[key][place], MEASURES[key][1]) for key in keys]
            cells = [
                cell
                for one, kind in found
                for cell in (Cell.of(one.estimate, kind), *(Cell(getattr(one, name), "p") for name, _ in tests))
            ]
            rows.append(Row("group", clipped(group.name), cells))
        notes = [
            f"{capitalised(self._method(report))}.",
            "A difference between groups is not by itself unfairness, or a cause.",
            *more,
        ]
        title = f"Each group minus {quoted(self.groups[self.reference].name)}"
        return Table(
            "group_comparisons",
            title,
            "Group",
            columns,
            rows,
            notes,
            has_users_titles=True,
            is_joined=True,
            is_for_paper=True,
        )

    def _method(self, report: "Report") -> str:
        said = (
            f"groups were compared with {quoted(self.groups[self.reference].name)} by the N − 1 chi-squared"
            " test for recall and specificity"
        )
        said += "" if report.study.design.is_plain else " (on effective counts)"
        said += " and DeLong's unpaired test for the ROC AUC" if "roc_auc" in self._measures(report) else ""
        said += ", allowing for subjects in more than one group" if report.study.design.is_clustered else ""
        said += ", with Holm's adjustment over the groups" if len(self.others) > 1 else ""
        is_chosen = report.threshold and report.threshold.rule != "given"
        return said + (
            "; for recall and specificity p is approximate, since the threshold was chosen on some of the same rows"
            if is_chosen
            else ""
        )

    def charts(self, report: "Report") -> Charts:
        charts: dict[str, partial[Chart | None]] = {
            f"groups-{key.replace('roc_', '')}": partial(forest_or_trend, key, self.groups, report)
            for key in self._measures(report)
        }
        if curves := report.get(GroupCurves):
            charts["groups-roc"] = partial(curves.chart, self.groups, report)
        return charts

    def json(self, report: "Report") -> Json:
        def of_group(one: GroupResult) -> Json:
            given = {"rows": one.rows, "positives": one.positives, "left_out": one.left_out, "clusters": one.subjects}
            return {"name": one.name, "input": given, "counts": one.counts, "metrics": one.metrics}

        reference = self.groups[self.reference].name
        comparisons = [
            {"group": one.name, "reference": reference}
            | {key: difference_json(each[place]) for key, each in self.differences.items()}
            for place, one in enumerate(self.others)
        ]
        return {"groups": list(map(of_group, self.groups)), "group_comparisons": comparisons}

    def write(self, report: "Report", prose: Prose) -> None:
        """A validation leads the results."""
        keys, reference = self._measures(report), self.groups[self.reference]
        is_validation = bool(report.threshold and report.threshold.chosen_on and self.others)
        names, target = NAMES | {"roc_auc": "the ROC AUC"}, prose.opening if is_validation else prose.results
        prose.methods += [self._method(report)] if self.others else []
        if len(self.groups) > MOST_IN_PROSE:
            groups = self.others if is_validation else self.groups
            for key, group in product(keys, self.groups):  # for the table
                prose.note_method(names[key].removeprefix("the "), group.metrics[key])
            values = {key: [value for one in groups if (value := one.metrics[key].value) is not None] for key in keys}
            spans = [
                f"{names[key]} from {prose.style.show(min(each), MEASURES[key][1])} to"
                f" {prose.style.show(max(each), MEASURES[key][1])}"
                for key, each in values.items()
                if each
            ]
            target.append(
                f"{report.whose}the {len(groups)} {'validation ' * is_validation}groups ranged in"
                f" {listed(spans).replace('the ROC', 'ROC')}, partly by chance"
            )
            return
        for group in [*self.others, reference] if is_validation else self.groups:
            said = prose.say(*((names[key], group.metrics[key], MEASURES[key][1]) for key in keys))
            role = ("the derivation group " if group is reference else "the validation group ") if is_validation else ""
            target.append(
                f"{report.whose}in {role}{quoted(group.name)} ({counted(group.rows, 'case')},"
                f" {group.positives:,} positive), {said}"
            )
        if len(self.others) == 1:
            said = listed([say_difference(prose, key, self.differences[key][0], False) for key in keys])
            prose.results.append(
                f"{report.whose}for {quoted(self.others[0].name)} minus {quoted(reference.name)},"
                f" the difference was {said}"
            )


def _rate_totals(key: str, group: Scored, metrics: Metrics, limit: float) -> Floats | None:
    if group.design.subject is None or METRICS[key].why_undefined(metrics.counts):
        return None
    return group.design.subject_totals(METRICS[key].gradient(list(metrics.counts))[group.cells(limit)])
