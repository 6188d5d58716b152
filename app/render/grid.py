"""A table as strings, laid out for reading: intervals get a column, and reasons and methods become notes."""

from dataclasses import dataclass, replace
from typing import Literal

from ..text import quoted
from .document import Cell, Column, Row, Table
from .methods_used import MethodsUsed
from .style import Style

# What a printed column shows of its cells. "joined" is the value with its interval in brackets.
Part = Literal["value", "interval", "joined", "detail"]


@dataclass(frozen=True)
class GridRow:
    source: Row
    texts: list[str]
    note: str


@dataclass(frozen=True)
class Grid:
    source: Table
    columns: list[tuple[Column, Part]]
    rows: list[GridRow]
    notes: list[str]

    @property
    def headings(self) -> list[str]:
        """Of every column, starting with that of the rows' titles."""
        return [self.source.heading, *(column.title for column, _ in self.columns)]

    @property
    def holds_text(self) -> list[bool]:
        """For each heading, whether its column has words rather than numbers."""
        return [True, *(column.is_text for column, _ in self.columns)]

    @property
    def widths(self) -> list[int]:
        """In characters: the titles' column first, then the others without their headings."""
        lines = [(row.source.title, *row.texts) for row in self.rows]
        return [max(map(len, column)) for column in zip(*lines, strict=True)]


@dataclass(frozen=True)
class _PrintedColumn:
    place: int  # of its cell in each of the table's rows
    column: Column
    part: Part


def lay_out(table: Table, style: Style) -> Grid:
    if table.is_journal:
        style = style.journal
    columns = _printed_columns(table, style)
    rows = [_printed_row(row, columns, table, style) for row in table.rows]
    title = f"{table.title}, {table.population}" if table.population else table.title
    notes = [style.words(note) for note in (*table.notes, *_notes_on_methods(table, style))]
    parts = [(printed.column, printed.part) for printed in columns]
    return Grid(replace(table, title=style.words(title)), parts, rows, notes)


def cell_text(cell: Cell, part: Part, style: Style) -> str:
    number = None if isinstance(cell.value, str) else cell.value
    if part == "interval" or cell.is_ends:
        return style.span(cell.interval, cell.kind, number) if cell.interval else ""
    if part == "detail":
        return cell.detail
    text = style.show(cell.value, cell.kind, cell.interval)
    if part == "joined" and cell.interval and cell.interval.low is not None:
        return f"{text} ({style.span(cell.interval, cell.kind, number)})"
    return text


def _printed_columns(table: Table, style: Style) -> list[_PrintedColumn]:
    """Each of the table's columns, followed by one for its intervals and one for its details where it has them."""
    printed = []
    for place, column in enumerate(table.columns):
        reworded = replace(column, title=style.words(column.title))
        printed.append(_PrintedColumn(place, reworded, "joined" if table.is_joined else "value"))
        cells = (row.cells[place] for row in table.rows)
        if not table.is_joined and any(cell.interval and not cell.is_ends for cell in cells):
            printed.append(_PrintedColumn(place, Column(column.key, f"{style.level} CI"), "interval"))
        if column.detail_title:
            printed.append(_PrintedColumn(place, replace(column, title=column.detail_title, in_guide=False), "detail"))
    return printed


def _printed_row(row: Row, columns: list[_PrintedColumn], table: Table, style: Style) -> GridRow:
    texts = []
    for printed in columns:
        text = cell_text(row.cells[printed.place], printed.part, style)
        texts.append(style.words(text) if printed.column.has_terms else text)
    if style.wording and not table.has_users_titles:
        row = replace(row, title=style.words(row.title))
    return GridRow(row, texts, style.words(_note_on_row(row)))


def _note_on_row(row: Row) -> str:
    """The row's own note, then why any value or interval is missing. Nothing is said twice."""
    sentences = [row.note] if row.note else []
    sentences += [f"N/A: {cell.reason}." for cell in row.cells if cell.reason]
    for cell in row.cells:
        has_value = cell.value is not None and not cell.is_ends
        if has_value and cell.interval and cell.interval.reason:
            sentences.append(f"No interval: {cell.interval.reason}.")
    return " ".join(dict.fromkeys(sentences))


def _notes_on_methods(table: Table, style: Style) -> list[str]:
    """A note that names each interval's method, or none for a table without intervals."""
    opening = f"In brackets, {style.level} confidence intervals" if table.is_joined else "Confidence intervals (CI)"
    figures = _methods_used(table).figures_by_method()
    if len(figures) < 2:
        return [f"{opening}: {method}." for method in figures]
    # The commonest method goes last, as "the others", which keeps the note short.
    *rare, common = sorted(figures, key=lambda method: len(figures[method]))
    named = "; ".join(f"{', '.join(figures[method])}: {method}" for method in rare)
    last = figures[common][0] if len(figures[common]) == 1 else "the others"
    return [f"{opening}. {named}; {last}: {common}."]


def _methods_used(table: Table) -> MethodsUsed:
    used = MethodsUsed()
    rows_are_subjects = table.has_users_titles or table.is_joined
    subject = ""
    for row in table.rows:
        subject = row.title or subject  # a row without a title goes on from the one above
        for column, cell in zip(table.columns, row.cells, strict=True):
            if cell.is_ends:
                continue
            if rows_are_subjects and not row.in_guide:  # the guide explains measures, not subjects
                used.note(row.measure or column.title, quoted(subject), cell.interval)
            else:
                used.note(row.title, column.title, cell.interval)
    return used
