"""One proposal for how to read a table: a role for each column, each label's side, and the doubts."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ...cases import Cases, Join, LabelCount, Part, origin_in_words, sheets_of
from ...errors import Given, InputError, Problem, TooLarge
from ...settings import Limits
from ...text import clipped
from .. import names
from ..formats.cells import as_text
from ..formats.workbook import other_sheets
from ..options import LABEL_LISTS, ReadOptions
from ..table import DataTable, Provenance, Wanted
from .assembly import assemble
from .categories import tidy
from .columns import MOST_LABEL_VALUES, DataColumn, describe
from .doubts import DOUBTS, about_nothing_left
from .evidence import assign
from .groups import in_natural_order
from .roles import Roles
from .rows import Rows, read_spare
from .sorting import Sorting, sort_out
from .unlabelled import about_unlabelled

PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 500
_MOST_CONSTANTS_READ = 50
_MOST_VALUES_LISTED = 12


@dataclass(frozen=True)
class Heading:
    """A column as the user is shown it."""

    title: str
    reference: str
    cells: tuple[str, ...]
    role: str | None
    is_numeric: bool
    is_hidden: bool
    provenance: Provenance
    is_index: bool
    has_few_values: bool
    values: tuple[str, ...]  # those in the sample, if they are few


@dataclass(frozen=True)
class Proposal:
    source: str
    columns: tuple[Heading, ...]
    roles: Mapping[str, tuple[str, ...]]  # each role's references, in order
    labels: tuple[LabelCount, ...]
    predictions: tuple[LabelCount, ...]
    doubts: tuple[Problem, ...]
    header_line: int | None
    separator: str | None
    parts: tuple[Part, ...]
    join: Join | None
    sheets: tuple[str, ...]
    has_unlabelled: bool
    understood: Given  # as for a Summary

    @property
    def origin(self) -> str:
        return origin_in_words(self.source, self.parts, self.join)

    @property
    def own_columns(self) -> list[Heading]:
        """Those of the data themselves, without a file's name or another file's labels."""
        return [column for column in self.columns if column.provenance in (Provenance.DATA, Provenance.JOIN_KEY)]

    @property
    def deserves_a_look(self) -> bool:
        has_spare = any(column.role is None and not column.is_index for column in self.columns)
        return bool(self.doubts) or has_spare or len(self.labels) > 2


def read(table: DataTable, source: str, options: ReadOptions, limits: Limits) -> Cases:
    """The cases. Doubts are raised as an InputError."""
    reading = _Reading(table, options, limits)
    if reading.doubts:
        raise InputError(*reading.doubts, *other_sheets(sheets_of(table.parts), table.sheets))
    return reading.cases(source)


def propose(table: DataTable, source: str, options: ReadOptions, limits: Limits) -> tuple[Proposal, Cases | None]:
    """The proposal, with the cases if there are no doubts."""
    reading = _Reading(table, options, limits)
    roles = reading.roles
    role_of = {column: role for role, columns in roles.taken.items() for column in columns}
    proposal = Proposal(
        source=source,
        columns=tuple(_heading(column, role_of.get(column)) for column in roles.columns),
        roles={role: tuple(column.reference for column in columns) for role, columns in roles.taken.items()},
        labels=reading.sorting.labels.counts if reading.sorting else (),
        predictions=reading.sorting.predictions if reading.sorting else (),
        doubts=tuple(reading.doubts),
        header_line=table.header_line,
        separator=table.separator,
        parts=table.parts,
        join=table.join,
        sheets=table.sheets,
        has_unlabelled=bool(reading.sorting and len(reading.sorting.unlabelled)),
        understood=reading.understood,
    )
    cases = None if reading.doubts else reading.cases(source)
    return proposal, cases


def _heading(column: DataColumn, role: str | None) -> Heading:
    on_one_line = (" ".join(cell[:_PREVIEW_CHARACTERS].split()) for cell in column.sample()[:PREVIEW_ROWS])
    is_row_name = column.is_id and names.is_row_name(column.name)
    return Heading(
        title=column.title,
        reference=column.reference,
        cells=tuple(clipped(cell) for cell in on_one_line),
        role=role,
        is_numeric=column.is_numeric,
        is_hidden=column.is_hidden,
        provenance=column.provenance,
        is_index=not column.cells or is_row_name or column.provenance is Provenance.JOIN_KEY,
        has_few_values=column.distinct > 1 and column.repeats_categories,
        values=_few_values(column),
    )


def _few_values(column: DataColumn) -> tuple[str, ...]:
    cells = set() if column.is_continuous else set(column.cells)
    if not 0 < len(cells) <= _MOST_VALUES_LISTED or not column.repeats_categories:
        return ()
    return tuple(in_natural_order([name for name in tidy(cells) if name]))


class _Reading:
    """A table read as far as it can be. A refusal on the way becomes a doubt, so that the user can choose again."""

    def __init__(self, table: DataTable, options: ReadOptions, limits: Limits) -> None:
        columns = describe(table)
        is_label_named = options.label_column or any(names.is_label(name) for name in table.names)
        if not (table.is_all_sampled or is_label_named):
            columns = _with_rare_values(columns, table)
        self.roles = Roles(columns)
        self.rows: Rows | None = None
        self.sorting: Sorting | None = None
        self.doubts: list[Problem] = []
        with self._noting_refusals():
            has_header = any(column.name and column.provenance is Provenance.DATA for column in columns)
            self.roles = assign(columns, options, has_header)
            self.doubts += self.roles.doubts
        unused = set() if self.doubts else set(self.roles.unused)  # while roles are in doubt, any column may matter
        if about_sources := table.doubts_about({column.index for column in columns if column not in unused}):
            raise InputError(*about_sources)
        if len(self.roles.unused) < len(columns):
            with self._noting_refusals():
                self._read_rows(table, options, limits)

    @contextlib.contextmanager
    def _noting_refusals(self) -> Iterator[None]:
        try:
            yield
        except TooLarge as error:
            if error.setting != "max_labels":  # only there may another column do
                raise
            self.doubts += error.problems
        except InputError as error:
            self.doubts += error.problems

    def _read_rows(self, table: DataTable, options: ReadOptions, limits: Limits) -> None:
        self.rows = Rows(table, self.roles, options, limits)
        self.sorting = sort_out(self.rows)
        about_rows = [doubt for find in DOUBTS for doubt in find(self.rows)]
        self.doubts += [*self.rows.doubts, *about_rows, *self.sorting.doubts]
        if not self.doubts:
            self.doubts += about_nothing_left(self.rows)
        if not self.doubts:  # it counts cases by their results, which any other answer may change
            self.doubts += about_unlabelled(self.rows, self.sorting)

    def cases(self, source: str) -> Cases:
        assert self.rows
        assert self.sorting
        return assemble(self.rows, self.sorting, source, self.understood)

    @property
    def understood(self) -> Given:
        """The options that state each column's role and each label's side."""
        taken = self.roles.taken.items()
        options = {role: tuple(column.reference for column in columns) for role, columns in taken if columns}
        labels = self.sorting.labels.counts if self.sorting else ()
        for side, name in LABEL_LISTS.items():
            options[name] = tuple(label.label for label in labels if label.side == side)
        return options


def _with_rare_values(columns: list[DataColumn], table: DataTable) -> list[DataColumn]:
    """The columns, after a look through the whole of each that is constant in the sample, as a rare label is."""
    constant = [column for column in columns if column.is_constant][:_MOST_CONSTANTS_READ]
    rare_values = {}
    for column, loaded in read_spare(table, constant, lambda indices: Wanted(words=indices)).items():
        cases = loaded.columns[column.index].filter(loaded.is_case)
        rare_values[column] = as_text(cases.unique().head(MOST_LABEL_VALUES + 1))
    return [replace(column, rare_values=rare_values[column]) if column in rare_values else column for column in columns]
