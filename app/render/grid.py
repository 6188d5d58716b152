"""A table as strings, laid out for reading: intervals get a column, and reasons and methods become notes."""

from dataclasses import dataclass, replace
from typing import Literal

from ..text import quoted
from .document import Cell, Column, Row, Table
from .methods_used import MethodsUsed
from .style import Style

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
    def widths(self) -> list[int]:
        """In characters: the titles' column first, then the others without their headings."""
        lines = [(row.source.title, *row.texts) for row in self.rows]
        return [max(map(len, column)) for column in zip(*lines, strict=True)]


def lay_out(table: Table, style: Style) -> Grid:
    style = style.journal if table.is_journal else style
    places: list[tuple[int, Column, Part]] = []
    for index, column in enumerate(table.columns):
        places.append(
            (index, replace(column, title=style.words(column.title)), "joined" if table.is_joined else "value")
        )
        if not table.is_joined and any(
            row.cells[index].interval and not row.cells[index].is_ends for row in table.rows
        ):
            places.append((index, Column(column.key, f"{style.level} CI"), "interval"))
        if column.detail_title:
            places.append((index, replace(column, title=column.detail_title, in_guide=False), "detail"))
    rows = [
        GridRow(
            row if table.has_users_titles or not style.wording else replace(row, title=style.words(row.title)),
            [
                (style.words if one.has_terms else str)(cell_text(row.cells[index], part, style))
                for index, one, part in places
            ],
            style.words(_note(row)),
        )
        for row in table.rows
    ]
    title = style.words(table.title + (f", {table.population}" if table.population else ""))
    notes = [style.words(note) for note in (*table.notes, *_methods(table, style))]
    return Grid(replace(table, title=title), [(column, part) for _, column, part in places], rows, notes)


def cell_text(cell: Cell, part: Part, style: Style) -> str:
    value = None if isinstance(cell.value, str) else cell.value
    if part == "interval" or cell.is_ends:
        return style.span(cell.interval, cell.kind, value) if cell.interval else ""
    if part == "detail":
        return cell.detail
    text = style.show(cell.value, cell.kind, cell.interval)
    return (
        f"{text} ({style.span(cell.interval, cell.kind, value)})"
        if part == "joined" and cell.interval and cell.interval.low is not None
        else text
    )


def _note(row: Row) -> str:
    reasons = [f"N/A: {cell.reason}." for cell in row.cells if cell.reason]
    intervals = (cell.interval for cell in row.cells if cell.value is not None and not cell.is_ends)
    reasons += [f"No interval: {interval.reason}." for interval in intervals if interval and interval.reason]
    return " ".join(filter(None, dict.fromkeys((row.note, *reasons))))


def _methods(table: Table, style: Style) -> list[str]:
    used = MethodsUsed()
    subject = ""
    for row in table.rows:
        subject = row.title or subject  # a row without a title goes on from the one above
        for column, cell in zip(table.columns, row.cells, strict=True):
            if cell.is_ends:
                continue
            if table.has_users_titles or table.is_joined:
                used.note(row.measure or column.title, quoted(subject), cell.interval)
            else:
                used.note(row.title, column.title, cell.interval)
    opening = f"In brackets, {style.level} confidence intervals" if table.is_joined else "Confidence intervals (CI)"
    figures = used.figures_by_method()
    if len(figures) < 2:
        return [f"{opening}: {method}." for method in figures]
    # The commonest method goes last, as "the others", which keeps the note short.
    *rare, common = sorted(figures, key=lambda method: len(figures[method]))
    named = "; ".join(f"{', '.join(figures[method])}: {method}" for method in rare)
    last = figures[common][0] if len(figures[common]) == 1 else "the others"
    return [f"{opening}. {named}; {last}: {common}."]
