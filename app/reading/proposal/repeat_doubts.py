"""Doubts about rows that are not cases of one kind, each on its own: several models or splits, and repeated IDs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...errors import Answer, Problem
from ...text import counted, quoted
from .. import names
from ..options import NONE
from ..table import Provenance
from .column_doubts import MOST_VALUES_READ, values_in_use
from .columns import DataColumn
from .id_suspects import id_suspects, is_known_as_id
from .repeats import Repeats
from .rows import Rows
from .split import offers_to_validate

_MOST_DIVIDERS_READ = 20


def about_repeats(rows: Rows) -> Iterator[Problem]:
    """Whether to pool the rows of several models or splits, and whether several rows come from one subject."""
    finder = _RepeatFinder(rows)
    if finder.has_subjects_in_several_files():
        yield _ask_about_ids_across_files(rows.roles.taken["cluster_column"][0])
    if not rows.roles.unused:
        return
    yield from _about_pooling(rows, finder.splits + finder.stacked_tests())
    if not rows.options.cluster_column and (repeats := finder.subjects()):
        yield _ask_about_subjects(repeats)


class _RepeatFinder:
    """The columns that divide the rows, and the IDs that repeat. Each is read only when it is needed."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._is_pooled = any(text.lower() == NONE for text in rows.options.group_column)

    @cached_property
    def splits(self) -> list[DataColumn]:
        """The spare columns that are named as a model or a split and vary, unless the user chose to pool."""
        if self._is_pooled:
            return []
        named = [column for column in self._rows.roles.spare if names.is_split(column.name)]
        possible = [column for column in named if column.could_be_label or not column.is_graded]
        return [column for column in self._rows.spare_codes(possible) if len(values_in_use(self._rows, column)) > 1]

    @cached_property
    def _repeats(self) -> list[Repeats]:
        rows = self._rows
        if stated := rows.roles.first("cluster_column"):
            columns = {stated: rows.loaded.columns[stated.index]}
        else:
            columns = rows.spare_ids(id_suspects(rows))
        found = (Repeats.find(rows, column, cells) for column, cells in columns.items())
        return [repeats for repeats in found if repeats]

    @cached_property
    def _possible_dividers(self) -> list[DataColumn]:
        """The unused columns that could name each row's test, file or site."""
        rows = self._rows
        fewest = 2 if rows.table.is_sampled_throughout else 1
        return [
            column
            for column in rows.roles.unused
            if not column.is_hidden and column not in self.splits
            if column.provenance is Provenance.PART_NAME or fewest <= column.distinct <= MOST_VALUES_READ
        ]

    def _dividers(self, repeats: Repeats) -> dict[DataColumn, np.ndarray]:
        """The codes of the likeliest columns that have no more values than one ID has rows."""
        most = repeats.sizes.max()
        possible = [column for column in self._possible_dividers if column.distinct <= most]
        possible.sort(key=lambda column: (column.provenance is not Provenance.PART_NAME, -_regularity(column)))
        return {column: codes for column, (codes, _) in self._rows.spare_codes(possible[:_MOST_DIVIDERS_READ]).items()}

    def _known_groupings(self) -> list[np.ndarray]:
        """The codes of the columns that divide the rows, and are either settled or asked about by name."""
        roles = self._rows.roles
        columns = [*roles.taken["group_column"], *roles.taken["split_column"], *roles.kept_values, *self.splits]
        return [self._rows.codes(column)[0] for column in columns]

    def stacked_tests(self) -> list[DataColumn]:
        """The other columns for each of whose values the same cases occur again."""
        if self._is_pooled or not self._possible_dividers:
            return []
        repeats = next((repeats for repeats in self._repeats if repeats.are_same_cases), None)
        groupings = self._known_groupings()
        if not repeats or not repeats.repeat_within(groupings):
            return []
        stacked = []
        for column, codes in self._dividers(repeats).items():
            if repeats.occur_for_each(codes, groupings) and len(values_in_use(self._rows, column)) > 1:
                stacked.append(column)
                groupings.append(codes)  # so that another name for the same division is not asked about
        return stacked

    def has_subjects_in_several_files(self) -> bool:
        """Whether the subjects' IDs may start again in each file. Their labels may show that they do not."""
        rows = self._rows
        if rows.options.ids_across_files or not rows.roles.first("cluster_column"):
            return False
        are_parts_of_one_export = all(part.folder for part in rows.table.parts)
        parts = None if are_parts_of_one_export else rows.part_codes()
        if parts is None:
            return False
        return any(repeats.lie_across(parts) and not repeats.are_same_cases for repeats in self._repeats)

    def subjects(self) -> Repeats | None:
        """The first repeats that may mark rows from one subject."""
        return next((repeats for repeats in self._repeats if self._may_be_subjects(repeats)), None)

    def _may_be_subjects(self, repeats: Repeats) -> bool:
        if repeats.are_same_cases:
            return True
        if not is_known_as_id(self._rows, repeats.column):
            return False
        # A subject in two groups makes the pooled rows dependent. Another ID may just start again in each.
        if names.is_subject(repeats.column.name):
            return True
        if not repeats.repeat_within(self._known_groupings()):
            return False
        return not (
            repeats.have_unrelated_labels and any(map(repeats.start_again_in, self._dividers(repeats).values()))
        )


def _regularity(column: DataColumn) -> float:
    """How much more or less often its sampled cells change than at random. Tests take turns, or come in runs."""
    cells = column.cells
    if not cells:
        return 0.0
    changes = sum(earlier != later for earlier, later in pairwise(cells))
    changes_by_chance = len(cells) - sum(times**2 for times in Counter(cells).values()) / len(cells)
    return abs(changes - changes_by_chance)


def _about_pooling(rows: Rows, columns: Sequence[DataColumn]) -> Iterator[Problem]:
    """A doubt for each column that divides the rows. Only the first can become the group."""
    can_group = not rows.roles.first("group_column")
    where = rows.options.where
    for column in columns:
        values = values_in_use(rows, column)
        condition_of = {value: f"{column.reference}={value}" for value in values}
        keep_only = [Answer(f"Keep only {quoted(value)}", {"where": (*where, condition_of[value])}) for value in values]
        same_cases = "" if names.is_split(column.name) else ", each with the same cases"
        message = (
            f"{quoted(column.title)} has {quoted(values)}{same_cases}. Pooled, those rows would describe none of them."
        )
        if can_group:
            is_likely = names.is_split(column.name) or names.is_test_name(column.name)
            show_each = Answer("Show each as a group", {"group_column": (column.reference,)}, is_likely)
            pool = Answer("Pool them all", {"group_column": (NONE,)})
            yield Problem(
                message, "group_column", [show_each, *offers_to_validate(rows, column, values), *keep_only, pool]
            )
        else:
            pool = Answer("Pool them all", {"where": (*where, *condition_of.values())})
            yield Problem(message, "where", [*offers_to_validate(rows, column, values), *keep_only, pool])
        can_group = False


def _ask_about_subjects(repeats: Repeats) -> Problem:
    column = repeats.column
    title = quoted(column.title)
    is_named_as_case = names.ends_in_id(column.name) or names.is_row_name(column.name)
    is_likely = names.is_subject(column.name) or (is_named_as_case and repeats.are_same_cases)
    answers = (
        Answer(f"Rows with the same {title} are one subject's", {"cluster_column": (column.reference,)}, is_likely),
        Answer("Every row is independent", {"cluster_column": (NONE,)}),
    )
    same_label = ", each always with the same label" if repeats.are_same_cases else ""
    message = (
        f"{title} has {counted(len(repeats.sizes), 'value')} in {repeats.height:,} rows{same_label}."
        " Do several rows come from one subject?"
    )
    return Problem(message, "cluster_column", answers)


def _ask_about_ids_across_files(column: DataColumn) -> Problem:
    answers = (
        Answer("Yes, an ID means the same subject everywhere", {"ids_across_files": ("same",)}),
        Answer("No, each file numbers its own subjects", {"ids_across_files": ("different",)}),
    )
    message = f"Some values of {quoted(column.title)} occur in more than one file or sheet. Are they the same subjects?"
    return Problem(message, "ids_across_files", answers)
