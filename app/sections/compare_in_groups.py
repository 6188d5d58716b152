"""Several tests compared within each group: which is better there?

Thresholds that were set to one target on all the rows do not meet it within a group, and the error in setting them is
the same in every group. So their rates get no test, just as at a tuned threshold, and the ROC AUC decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from ..options import Level, Uncertainty
from ..render.document import BLANK, Cell, Column, Medium, Row, Table
from ..render.prose import Prose
from ..study import Study
from ..text import capitalised, clipped, listed, quoted
from .compare import name_of_test
from .group_prose import MOST_IN_VERDICT, opening_of
from .group_results import GroupColumn
from .group_tables import notes_on_rows, notes_on_the_rest, shown_in
from .measures import KINDS, NAMES
from .paired_areas import PairedAreasInGroups
from .pairs import Entrant, Pair, adjusted
from .point import Point
from .risk import multiplied_in_words, share_of_a_family
from .section import Context, Job, Section
from .threshold import Basis


@dataclass(frozen=True)
class PairsInGroups:
    """The tests compared within each group of one column."""

    column: GroupColumn
    names: list[str]
    pairs: list[tuple[Pair, ...]]  # for each group
    derivation_place: int | None

    @property
    def with_cases(self) -> list[tuple[str, tuple[Pair, ...]]]:
        groups = zip(self.names, self.pairs, strict=True)
        return [(name, pairs) for name, pairs in groups if pairs[0].first.design.cases]

    @property
    def is_worth_showing(self) -> bool:
        """Whether the rows that are judged fall in several groups. If not, this repeats the comparison on all."""
        judged = len(self.with_cases) if self.derivation_place is None else len(self.with_cases) - 1
        return judged > 1

    def verdict(self, context: Context) -> str:
        return f"{capitalised(self.verdict_clause(context))}."

    def verdict_clause(self, context: Context) -> str:
        """Where each test is better than each other, by what survives the adjustment."""
        confidence = context.asked(Level).confidence
        groups_won: dict[tuple[str, str], list[str]] = {}
        for name, pairs in self.with_cases:
            for pair in pairs:
                if better := pair.better(confidence):
                    groups_won.setdefault((better.name, pair.other_than(better).name), []).append(name)
        claims = [
            f"{quoted(better)} is better than {quoted(worse)} in {quoted(names, MOST_IN_VERDICT)}"
            for (better, worse), names in groups_won.items()
        ]
        if claims:
            return f"there is evidence that {', and that '.join(claims)}"
        if not self._tests_used(context):
            return "these data cannot say which test is better within a group"
        return (
            "allowing for the number of comparisons, these data do not show that one test is better within any single"
            " group, which does not make them equal"
        )

    def method(self, context: Context) -> str:
        """What decides within a group, how it was tested, and how p was adjusted."""
        said = "tests were compared within each group"
        if tests := self._tests_used(context):
            uses = [f"in {listed(names)} by {test}" for test, names in tests.items()]
            said += f" {listed(uses)}; Holm's method adjusted two-sided p over all of a column's groups and pairs"
            said += multiplied_in_words(share_of_a_family(context.study))
        thresholds = [own[Point].threshold for own in context.for_each_score()]
        if any(threshold and threshold.basis is Basis.MATCHED for threshold in thresholds):
            said += "; rates were not tested there, since a target that is met on all the rows is not met in each group"
        return said

    def _tests_used(self, context: Context) -> dict[str, list[str]]:
        """For each statistical test that gave a deciding p, the names of its measures."""
        tests: dict[str, list[str]] = {}
        for pairs in self.pairs:
            for pair in pairs:
                for key in pair.rests_on:
                    if pair.differences[key].p is not None:
                        tests.setdefault(name_of_test(pair, key, context.study.design), []).append(NAMES[key])
        return {test: list(dict.fromkeys(names)) for test, names in tests.items()}


@dataclass(frozen=True)
class CompareInGroups(Section):
    by_column: list[PairsInGroups]

    asks = (Uncertainty,)
    needs = (Point, PairedAreasInGroups)
    is_per_score = False

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not job.needed(PairedAreasInGroups):
            return None
        columns = zip(GroupColumn.each_of(job.study), job.study.groupings, strict=True)
        return cls([_pairs_in_groups(job, column, grouping) for column, grouping in columns])

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        for within in self.by_column:
            if medium == "complete" or within.is_worth_showing:
                yield _table(within, context, medium)

    def write(self, context: Context, prose: Prose) -> None:
        for within in self.by_column:
            if not within.is_worth_showing:
                continue
            prose.methods.append(within.method(context))
            prose.results.append(opening_of(within.column, context) + within.verdict_clause(context))
            _note_methods(within, prose)


def _note_methods(within: PairsInGroups, prose: Prose) -> None:
    """The methods must cover the intervals, though the results do not quote them."""
    for name, pairs in within.with_cases:
        with prose.about(quoted(name)):
            for pair in pairs:
                for key, difference in pair.compared.items():
                    prose.note_method(f"the difference in {NAMES[key]} within a group", difference.estimate)


def _pairs_in_groups(job: Job, column: GroupColumn, grouping: Study) -> PairsInGroups:
    (paired_areas,) = job.needed(PairedAreasInGroups)
    confidence = job.asked(Uncertainty).certainty
    tests = [(score, point, score.is_yes_no) for score, point in zip(grouping.scores, job.needed(Point), strict=True)]
    pairs = []
    for place, areas in enumerate(paired_areas.by_column[column.place]):
        is_derivation = place == grouping.derivation_place
        entrants = [
            Entrant(score.groups[place], point, None, is_yes_no, is_derivation) for score, point, is_yes_no in tests
        ]
        for first, second in combinations(entrants, 2):
            pairs.append(Pair.of(first, second, areas[first.score.index, second.score.index], confidence))
    names = [group.name for group in grouping.groups]
    pairs = adjusted(pairs, share_of_a_family(job.study))
    in_a_group = len(pairs) // len(names)
    by_group = [tuple(pairs[start : start + in_a_group]) for start in range(0, len(pairs), in_a_group)]
    return PairsInGroups(column, names, by_group, grouping.derivation_place)


def _table(within: PairsInGroups, context: Context, medium: Medium) -> Table:
    """A row for each group and pair. Programs get every measure, and people only those that decide."""
    is_complete = medium == "complete"
    first_pairs = within.pairs[0]
    keys = [key for key in NAMES if is_complete or any(key in pair.rests_on for pair in first_pairs)]
    columns = []
    for key in keys:
        columns.append(Column(key, capitalised(NAMES[key])))
        if is_complete:
            columns.append(Column(f"{key}_p", "p"))
        columns.append(Column(f"{key}_p_holm", "Adjusted p"))
    columns.append(Column("better", "Better", is_text=True))

    groups = list(zip(within.names, within.pairs, strict=True)) if is_complete else within.with_cases
    names_pairs = is_complete or len(first_pairs) > 1
    confidence = context.asked(Level).confidence
    rows = []
    for name, pairs in shown_in(medium, groups):
        for pair in pairs:
            title = f"{clipped(name)}: {_minus(pair)}" if names_pairs else clipped(name)
            better = pair.better(confidence)
            cells = [cell for key in keys for cell in _cells(pair, key, is_complete)]
            rows.append(Row("group", title, [*cells, Cell(clipped(better.name) if better else "Unclear")]))

    notes = [within.verdict(context)]
    if not names_pairs:
        notes.append(
            f"Each difference is {quoted(first_pairs[0].first.name)} minus {quoted(first_pairs[0].second.name)}."
        )
    notes.append(f"{capitalised(within.method(context))}.")
    notes += notes_on_rows(within.column, context, medium)
    notes += notes_on_the_rest(medium, groups)
    return Table(
        within.column.table_key("within_groups"),
        f"Is one test better within a group of {quoted(within.column.title)}?",
        "Group",
        columns,
        rows,
        notes,
        has_users_titles=True,
        is_joined=True,
        is_for_paper=True,
    )


def _minus(pair: Pair) -> str:
    return f"{clipped(pair.first.name)} minus {clipped(pair.second.name)}"


def _cells(pair: Pair, key: str, is_complete: bool) -> list[Cell]:
    """The difference in one measure, and its p."""
    if not is_complete and key not in pair.rests_on:
        return [BLANK, BLANK]
    difference = pair.differences[key]
    p_values = [difference.p, difference.p_holm] if is_complete else [difference.p_holm]
    return [Cell.of(difference.estimate, KINDS[key]), *(Cell(p, "p", reason=difference.reason) for p in p_values)]
