"""A table as strings, laid out for reading: intervals get a column, and reasons and methods become notes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from .document import Cell, Column, Row, Table
from .style import Style

Part = Literal["value", "interval", "detail"]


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
    places: list[tuple[int, Column, Part]] = []
    for index, column in enumerate(table.columns):
        places.append((index, column, "value"))
        if any(row.cells[index].interval and not row.cells[index].is_ends for row in table.rows):
            places.append((index, Column(column.key, f"{style.level} CI"), "interval"))
        if column.detail_title:
            places.append((index, replace(column, title=column.detail_title, in_guide=False), "detail"))
    rows = [
        GridRow(row, [cell_text(row.cells[index], part, style) for index, _, part in places], _note(row))
        for row in table.rows
    ]
    return Grid(table, [(column, part) for _, column, part in places], rows, [*table.notes, *_methods(table)])


def cell_text(cell: Cell, part: Part, style: Style) -> str:
    if part == "interval" or cell.is_ends:
        value = None if isinstance(cell.value, str) else cell.value
        return style.span(cell.interval, cell.kind, value) if cell.interval else ""
    return style.show(cell.value, cell.kind, cell.interval) if part == "value" else cell.detail


def _note(row: Row) -> str:
    reasons = [f"N/A: {cell.reason}." for cell in row.cells if cell.reason]
    intervals = (cell.interval for cell in row.cells if cell.value is not None and not cell.is_ends)
    reasons += [f"No interval: {interval.reason}." for interval in intervals if interval and interval.reason]
    return " ".join(filter(None, dict.fromkeys((row.note, *reasons))))


def _methods(table: Table) -> list[str]:
    users = defaultdict(list)
    for row in table.rows:
        for cell in row.cells:
            if cell.interval and cell.interval.low is not None and not cell.is_ends:
                users[cell.interval.method].append(row.title)
    if len(users) < 2:
        return [f"Confidence interval (CI): {method}." for method in users]
    # The commonest method goes last, as "the others", which keeps the note short.
    *rare, common = sorted(users, key=lambda method: len(users[method]))
    named = "; ".join(f"{', '.join(users[method])}: {method}" for method in rare)
    return [f"Confidence intervals (CI). {named}; the others: {common}."]
