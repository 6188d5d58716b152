"""Each group at the one threshold, and its differences from a reference group."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import product
from typing import Self

from ..options import Level, OptionSet, Uncertainty, option
from ..reading.proposal.groups import MISSING_GROUP
from ..render.charts.spec import Chart
from ..render.document import COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..rules import Text
from ..stats.area_intervals import variance_method
from ..stats.areas import AREAS
from ..stats.counts import Counts
from ..stats.differences import Difference
from ..stats.estimate import Estimate
from ..stats.metrics import METRICS, Metrics
from ..study import Study
from ..text import capitalised, clipped, counted, listed, quoted
from . import measures
from .areas import Areas
from .derivation import Derivation, group_named
from .group_charts import GroupCurves, forest_or_trend
from .group_differences import SHARE_BESIDE_TESTS, GroupAreas, GroupDifferences
from .measures import KINDS, difference_json, say_difference
from .point import NAMES, Point
from .section import Charts, Context, Job, Section

MOST_PRINTED = 200
MOST_IN_PROSE = 3
MOST_IN_VERDICT = 5
_DIFFERENCE = "the groups' difference"
_PROSE_NAMES = NAMES | {"roc_auc": "the ROC AUC"}


@dataclass(frozen=True)
class Reference(OptionSet):
    reference_group: str | None = option(
        "Reference group", Text(), "The others are set against it. Default: the largest."
    )


@dataclass(frozen=True, eq=False)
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

    asks = (Uncertainty, Reference, Derivation)
    needs = (Point, GroupAreas, GroupCurves)
    reads = (Areas,)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        named = job.asked(Reference).reference_group
        if not (job.study.groups or named):
            return None
        (point,) = job.needed(Point)
        reference = _reference_of(job.study, named or job.asked(Derivation).choose_on)
        confidence = job.asked(Uncertainty).certainty
        group_areas = job.needed_for(GroupAreas, job.score)
        rates = [Metrics(*part.at(point.limit), point.metrics.beta, confidence) for part in job.score.groups]
        groups = []
        for place, (group, part) in enumerate(zip(job.study.groups, job.score.groups, strict=True)):
            areas = group_areas.areas[place] if group_areas else {}
            groups.append(
                GroupResult(
                    name=group.name,
                    counts=part.amounts(rates[place].counts),
                    metrics=ChainMap(areas, rates[place]),  # type: ignore[arg-type]
                    rows=part.design.cases,
                    positives=part.design.classes[0].cases,
                    subjects=part.design.subjects,
                    left_out=group.left_out,
                    date=group.date,
                )
            )
        differences = GroupDifferences(job.study, job.score, point, rates, group_areas, reference, confidence)
        return cls(groups, reference, differences.by_measure())

    @property
    def others(self) -> list[GroupResult]:
        return [group for place, group in enumerate(self.groups) if place != self.reference]

    def _measures(self, context: Context) -> list[str]:
        return [key for key in self.differences if key != "roc_auc" or not context.score.is_yes_no]

    def _validation_groups(self, context: Context) -> list[GroupResult]:
        chosen_on = _chosen_on(context)
        return [group for group in self.groups if chosen_on and group.name not in (chosen_on, MISSING_GROUP)]

    def _role(self, group: GroupResult, context: Context) -> str:
        chosen_on = _chosen_on(context)
        if group.name == chosen_on:
            return "The threshold was chosen here."
        roles = ["Validation."] if chosen_on and group.name != MISSING_GROUP else []
        if group is self.groups[self.reference]:
            roles.append("Reference.")
        return " ".join(roles)

    def verdict(self, context: Context) -> str:
        """Which groups differ from the reference, by what survives the adjustment. Empty for a single group."""
        if not self.others:
            return ""
        confidence = context.asked(Level).confidence
        reference = quoted(self.groups[self.reference].name)
        shown = [difference for key in self._measures(context) for difference in self.differences[key]]
        if all(difference.p is None for difference in shown):
            return f"No group can be tested against {reference}."
        claims = list(filter(None, (self._claim(place, context) for place in range(len(self.others)))))
        if len(claims) > MOST_IN_VERDICT:
            claims[MOST_IN_VERDICT - 1 :] = [f"{len(claims) - MOST_IN_VERDICT + 1:,} more groups differ"]
        if claims:
            said = f"Against {reference}, there is evidence that {'; '.join(claims)}."
        else:
            said = f"These data do not show that any group differs from {reference}, which does not make them equal."
        doubtful = sum(found.is_suggestive(confidence) and not found.is_clear(confidence) for found in shown)
        if doubtful:
            said += (
                f" Chance could still explain the {counted(doubtful, 'other difference' if claims else 'difference')}"
                f" whose interval leaves out 0, among the {len(shown):,} in the table."
            )
        return context.style.words(said)

    def _claim(self, place: int, context: Context) -> str:
        """How one of the other groups clearly differs, if it does."""
        clear = {
            measures.NAMES[key]: self.differences[key][place].difference or 0
            for key in self._measures(context)
            if self.differences[key][place].is_clear(context.asked(Level).confidence)
        }
        lower = [name for name, difference in clear.items() if difference < 0]
        higher = [name for name, difference in clear.items() if difference > 0]
        ways = [f"a {way} {listed(names)}" for way, names in (("lower", lower), ("higher", higher)) if names]
        return f"{quoted(self.others[place].name)} has {', and '.join(ways)}" if ways else ""

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        is_complete, most = medium == "complete", MOST_PRINTED if medium == "print" else None
        keys = (
            list(self.groups[0].metrics)
            if is_complete
            else ["recall", "specificity", "precision", *self._measures(context)[2:]]
        )
        known = METRICS | AREAS
        has_left_out = is_complete or any(group.left_out for group in self.groups)
        columns = [
            Column("cases", "Cases"),
            Column("positives", "Positive"),
            *[Column("left_out", "Left out")] * has_left_out,
        ]
        columns += [*COUNT_COLUMNS * is_complete, *(Column(key, known[key].short, in_guide=True) for key in keys)]
        rows = []
        for group in self.groups[:most]:
            numbers = [group.rows, group.positives, *[group.left_out] * has_left_out, *list(group.counts) * is_complete]
            cells = [
                *(Cell(number, "count") for number in numbers),
                *(Cell.of(group.metrics[key], known[key].scale) for key in keys),
            ]
            rows.append(Row("group", clipped(group.name), cells, self._role(group, context)))
        more = [f"The CSV report has the other {len(self.groups) - len(rows):,} groups."] * (
            len(rows) < len(self.groups)
        )
        notes = [*filter(None, [context[Point].rule_in_words(context)]), *more]
        column = quoted(context.study.summary.group_column or "") if context.study.summary else ""
        yield Table(
            "groups",
            f"By {column}",
            "Group",
            columns,
            rows,
            notes,
            context.sample,
            has_users_titles=True,
            is_joined=True,
        )
        if self.others:
            yield self._differences(context, is_complete, most, more)

    def _differences(self, context: Context, is_complete: bool, most: int | None, more: list[str]) -> Table:
        keys = self._measures(context)
        tests = {"p": "p", "p_holm": "Adjusted p"} if is_complete else {"p_holm": "Adjusted p"}
        columns = []
        for key in keys:
            columns.append(Column(key, capitalised(measures.NAMES[key])))
            columns += [Column(f"{key}_{name}", title) for name, title in tests.items()]
        rows = []
        for place, group in enumerate(self.others[:most]):
            cells = []
            for key in keys:
                difference = self.differences[key][place]
                cells.append(Cell.of(difference.estimate, KINDS[key]))
                cells += [Cell(getattr(difference, name), "p", reason=difference.reason) for name in tests]
            rows.append(Row("group", clipped(group.name), cells))
        notes = [
            self.verdict(context),
            f"{capitalised(self._method(context))}.",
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

    def _method(self, context: Context) -> str:
        design = context.study.design
        said = f"groups were compared with {quoted(self.groups[self.reference].name)}"
        if context.asked(Uncertainty).conventional:
            said += " by the N − 1 chi-squared test for recall and specificity"
            if "roc_auc" in self._measures(context):
                said += f" and {variance_method(design)}'s unpaired test for the ROC AUC"
        else:
            said += ", taking as two-sided p the level at which a difference's interval reaches 0"
        if not design.is_plain:
            said += ", with rates on effective counts"
        if design.is_clustered:
            said += " and the correlation that subjects in both groups give"
        said += "; Holm's method adjusted p over all the groups and measures"
        if (tests := len(context.study.scores)) > 1:
            factor = round(tests / SHARE_BESIDE_TESTS)
            said += f", and that was multiplied by {factor} since the report also compares {tests} tests"
        return said

    def charts(self, context: Context) -> Charts:
        charts: dict[str, partial[Chart | None]] = {
            f"groups-{key.replace('roc_', '')}": partial(forest_or_trend, key, self.groups, context)
            for key in self._measures(context)
        }
        if curves := context.get(GroupCurves):
            charts["groups-roc"] = partial(curves.chart, self.groups, context)
        return charts

    def json(self, context: Context) -> Json:
        def of_group(one: GroupResult) -> Json:
            given = {"rows": one.rows, "positives": one.positives, "left_out": one.left_out, "clusters": one.subjects}
            return {"name": one.name, "input": given, "counts": one.counts, "metrics": one.metrics}

        reference = self.groups[self.reference].name
        comparisons = [
            {"group": one.name, "reference": reference}
            | {key: difference_json(each[place]) for key, each in self.differences.items()}
            for place, one in enumerate(self.others)
        ]
        groups = list(map(of_group, self.groups))
        return {"groups": groups, "group_comparisons": comparisons, "group_verdict": self.verdict(context) or None}

    def write(self, context: Context, prose: Prose) -> None:
        """A validation leads the results."""
        validation = self._validation_groups(context)
        describe = self._ranges if len(self.groups) > MOST_IN_PROSE else self._each_group
        (prose.opening if validation else prose.results).extend(describe(context, prose))
        if not self.others:
            return
        prose.methods.append(self._method(context))
        for key in self._measures(context):  # for the table
            for group, difference in zip(self.others, self.differences[key], strict=True):
                with prose.about(quoted(group.name)):
                    prose.note_method(f"{_DIFFERENCE} in {measures.NAMES[key]}", difference.estimate)
        if len(self.others) == 1:
            with prose.about(quoted(self.others[0].name)):
                differences = [
                    say_difference(prose, key, measures.NAMES[key], self.differences[key][0], _DIFFERENCE)
                    for key in self._measures(context)
                ]
            prose.results.append(
                f"{context.whose}for {quoted(self.others[0].name)} minus {quoted(self.groups[self.reference].name)},"
                f" the difference was {listed(differences)}"
            )
        else:
            verdict = self.verdict(context).removesuffix(".")
            prose.results.append(f"{context.whose}{verdict[0].lower()}{verdict[1:]}")

    def _ranges(self, context: Context, prose: Prose) -> Iterator[str]:
        keys = self._measures(context)
        validation = self._validation_groups(context)
        groups = validation or self.groups
        for key, group in product(keys, self.groups):  # for the table
            with prose.about(quoted(group.name)):
                prose.note_method(_PROSE_NAMES[key].removeprefix("the "), group.metrics[key])
        spans = []
        for key in keys:
            values = [value for group in groups if (value := group.metrics[key].value) is not None]
            if values:
                lowest, highest = (prose.style.show(end, KINDS[key]) for end in (min(values), max(values)))
                spans.append(f"{_PROSE_NAMES[key].removeprefix('the ')} from {lowest} to {highest}")
        noun = "validation groups" if validation else "groups"
        yield f"{context.whose}the {len(groups)} {noun} ranged in {listed(spans)}"

    def _each_group(self, context: Context, prose: Prose) -> Iterator[str]:
        validation = self._validation_groups(context)
        chosen_on = _chosen_on(context)
        roles = {group.name: "the validation group " for group in validation}
        if validation and chosen_on:
            roles[chosen_on] = "the derivation group "
        for group in [*validation, *(group for group in self.groups if group not in validation)]:
            with prose.about(quoted(group.name)):
                said = prose.say(
                    *((_PROSE_NAMES[key], group.metrics[key], KINDS[key]) for key in self._measures(context))
                )
            yield (
                f"{context.whose}in {roles.get(group.name, '')}{quoted(group.name)} ({counted(group.rows, 'case')},"
                f" {group.positives:,} positive), {said}"
            )


def _reference_of(study: Study, name: str | None) -> int:
    """The place of the group that is named, or else of the largest that has a name."""
    if name:
        return group_named(name, study, "reference_group")
    sizes = [part.design.cases for part in study.scores[0].groups]
    return max(range(len(sizes)), key=lambda place: (study.groups[place].name != MISSING_GROUP, sizes[place]))


def _chosen_on(context: Context) -> str | None:
    threshold = context[Point].threshold
    return threshold.chosen_on if threshold else None
