"""What went in: the settings, and the summary of the data that were read."""

from dataclasses import fields

from ...form_fields import NumberField
from ...forms import AnalysisForm, CountsForm
from ...reading.dataset import InputSummary
from ...reading.leftovers import Omission
from ...reading.problems import clipped
from ...report import Report
from ..document import Cell, Column, Row, Table

LABELS_LISTED = 40
_VALUE = Column("value", "Value", is_text=True)


def settings(report: Report) -> Table:
    form, rows = AnalysisForm() if report.data else CountsForm(), []
    names = {field.name for field in fields(report.options)} - {"decimals"}
    for field in sorted(form.option_fields(), key=lambda field: field.name not in ("threshold", "direction")):
        if field.name not in names or (value := getattr(report.options, field.name)) is None or value is False:
            continue
        if isinstance(field, NumberField):
            cell = Cell(value, "count" if field.allowed.whole else "exact")
        else:
            choices = getattr(field, "choices", {True: "Yes"})
            cell = Cell("; ".join(choices[one] for one in (value if field.repeats else [value])))
        rows.append(Row(field.name, field.label.text, [cell]))
    return Table("settings", "Settings", "Setting", [_VALUE], rows)


def summary(summary: InputSummary) -> Table:
    roles = summary.roles
    items = [
        ("rows", "Cases used", Cell(summary.rows, "count")),
        ("left_out", "Cases left out", Cell(summary.left_out, "count")),
        ("sheet", "Sheet", Cell(summary.sheet and clipped(summary.sheet))),
        ("header_line", "Header", Cell(f"line {summary.header_line:,}" if summary.header_line else "none")),
        ("label_column", "Label column", Cell(roles.label.title)),
        *(("score_column", "Score column", Cell(column.title)) for column in roles.scores),
        ("count_column", "Count column", Cell(roles.count.title if roles.count else None)),
    ]
    rows = [Row(key, title, [cell]) for key, title, cell in items if cell.value is not None]
    return Table("input", "Input summary", "Item", [_VALUE], rows)


def labels(summary: InputSummary, complete: bool) -> Table:
    shown = summary.labels if complete else summary.labels[:LABELS_LISTED]
    rows = [Row(one.side, clipped(one.label), [Cell(one.cases, "count"), Cell(one.side)]) for one in shown]
    more = len(summary.labels) - len(shown)
    columns = [Column("cases", "Cases"), Column("side", "Counted as", True)]
    return Table("labels", "Labels", "Label", columns, rows, [f"The CSV report lists {more:,} more."] if more else [])


def omissions(summary: InputSummary) -> Table | None:
    rows = [
        Row("left_out", one.reason.capitalize(), [Cell(one.rows, "count"), Cell(_lines(one))])
        for one in summary.omissions
    ]
    columns = [Column("rows", "Rows"), Column("lines", "Lines", is_text=True)]
    return Table("left_out", "Rows left out", "Reason", columns, rows) if rows else None


def _lines(omission: Omission) -> str:
    more = omission.rows - len(omission.lines)
    return ", ".join(map(str, omission.lines)) + (f" and {more:,} more" if more else "")
