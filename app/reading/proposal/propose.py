"""One proposal for how to read a table: a role for each column, each label's side, and the doubts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...cases import Cases, LabelCount
from ...errors import InputError, Problem, TooLarge
from ...settings import Limits
from ...text import clipped
from .. import names
from ..formats.typed_table import as_text
from ..formats.workbook import other_sheets
from ..options import ReadOptions
from ..table import Table
from . import assembly
from .columns import MOST_LABEL_VALUES, Column, describe
from .doubts import DOUBTS
from .evidence import assign
from .roles import Roles
from .rows import Rows

PREVIEW_ROWS = 5


@dataclass(frozen=True)
class Heading:
    """A column as the user is shown it."""

    title: str
    reference: str
    cells: tuple[str, ...]
    role: str | None
    is_numeric: bool
    is_hidden: bool
    is_index: bool
    has_few_values: bool


@dataclass(frozen=True)
class Proposal:
    columns: tuple[Heading, ...]
    roles: Mapping[str, tuple[str, ...]]  # each role's references, in order
    labels: tuple[LabelCount, ...]
    predictions: tuple[LabelCount, ...]
    doubts: tuple[Problem, ...]
    header_line: int | None
    separator: str | None
    sheet: str | None
    sheets: tuple[str, ...]

    @property
    def deserves_a_look(self) -> bool:
        has_spare = any(column.role is None and not column.is_index for column in self.columns)
        return bool(self.doubts) or has_spare or len(self.labels) > 2


def read(table: Table, source: str, options: ReadOptions, limits: Limits) -> Cases:
    """The cases, unless there are doubts."""
    reading = _Reading(table, options, limits)
    if reading.doubts:
        raise InputError(*reading.doubts, *other_sheets(table.sheet, table.sheets))
    return reading.cases(source)


def propose(table: Table, source: str, options: ReadOptions, limits: Limits) -> tuple[Proposal, Cases | None]:
    """The proposal, with the cases if there are no doubts."""
    reading = _Reading(table, options, limits)
    roles, sorting = reading.roles, reading.sorting
    role_of = {column: role for role, columns in roles.taken.items() for column in columns}

    def heading(column: Column) -> Heading:
        cells = tuple(clipped(" ".join(cell[:500].split())) for cell in column.sample()[:PREVIEW_ROWS])
        is_index = not column.cells or (column.is_id and names.is_row_name(column.name))
        has_few = column.distinct > 1 and not column.is_unique and (column.is_whole or not column.is_numeric)
        return Heading(
            column.title,
            column.reference,
            cells,
            role_of.get(column),
            column.is_numeric,
            column.is_hidden,
            is_index,
            has_few,
        )

    proposal = Proposal(
        columns=tuple(map(heading, roles.columns)),
        roles={role: tuple(column.reference for column in columns) for role, columns in roles.taken.items()},
        labels=sorting.labels.counts if sorting and roles.one("label_column") else (),
        predictions=sorting.predictions if sorting else (),
        doubts=tuple(reading.doubts),
        header_line=table.header_line,
        separator=table.separator,
        sheet=table.sheet,
        sheets=table.sheets,
    )
    return proposal, None if reading.doubts else reading.cases(source)


class _Reading:
    def __init__(self, table: Table, options: ReadOptions, limits: Limits) -> None:
        columns = describe(table)
        if not (table.is_all_sampled or options.label_column or any(map(names.is_label, table.names))):
            columns = _with_rare_values(columns, table)
        self.roles, self.sorting = Roles(columns), None
        self.doubts: list[Problem] = []
        try:
            self.roles = assign(columns, options, has_header=any(table.names))
            self.doubts += self.roles.doubts
            if len(self.roles.unused) < len(columns):
                self.rows = Rows(table, self.roles, options, limits)
                self.sorting = assembly.sort_out(self.rows)
                self.doubts += [*self.rows.doubts, *(doubt for find in DOUBTS for doubt in find(self.rows))]
                self.doubts += self.sorting.doubts
                self.doubts += [] if self.doubts else assembly.nothing_left(self.rows)
        except TooLarge as error:
            if error.setting != "max_labels":  # another column may do
                raise
            self.doubts += error.problems
        except InputError as error:
            self.doubts += error.problems

    def cases(self, source: str) -> Cases:
        assert self.sorting
        return assembly.assemble(self.rows, self.sorting, source)


def _with_rare_values(columns: list[Column], table: Table) -> list[Column]:
    """A label with rare positives looks constant in a sample, so look through the whole of each such column."""
    if not (constant := [column.index for column in columns if len(column.values) == 1]):
        return columns
    loaded = table.load(constant, {})
    end = min(loaded.closing, default=loaded.height)
    rare = {index: as_text(loaded.columns[index].head(end).unique().head(MOST_LABEL_VALUES + 1)) for index in constant}
    return [replace(column, rare_values=rare[column.index]) if column.index in rare else column for column in columns]
