"""A report as CSV: one figure to a line at full precision, a blank line, then the whole threshold table."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

import polars as pl

from ..report import DataReport, Report
from ..stats.estimate import Number, exact_text
from ..threshold_table import TABLE_METRICS
from .contents import tables_of
from .document import Table
from .paragraph import paragraph
from .style import NOT_AVAILABLE
from .tables.choices import COUNT_COLUMNS

HEADER = ("section", "key", "item", "measure", "value", "low", "high", "method", "note")
BLOCK_ROWS = 50_000
# Where commas are decimal marks, a spreadsheet starts a new cell at each semicolon.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")

Line = tuple[Number | str | None, ...]


def csv_report(report: Report) -> Iterator[bytes]:
    """The figures are written before the first byte is yielded, so that a fault cannot cut a download short."""
    lines = [_note_line("notices", notice.code, notice.message) for notice in report.notices]
    lines += [line for table in tables_of(report, complete=True).values() for line in _lines(table)]
    lines.append(_note_line("paper", "paragraph", paragraph(report)))
    out = io.StringIO()
    csv.writer(out).writerows([HEADER, *(map(_field, line) for line in lines)])
    if report.data:
        out.write("\r\n")
    return _stream(report, out.getvalue().encode())


def threshold_csv(report: Report) -> Iterator[bytes]:
    return _stream(report, b"")


def _stream(report: Report, figures: bytes) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + figures  # without the mark, Excel does not take the file for UTF-8
    if report.data:
        yield from _threshold_blocks(report.data, report.options.beta)


def _lines(table: Table) -> Iterator[Line]:
    for row in table.rows:
        note = row.note
        for column, cell in zip(table.columns, row.cells, strict=True):
            if cell.value == "" and not cell.interval:
                continue
            ends = cell.interval
            interval = (ends.low, ends.high, ends.method) if ends else ("", "", "")
            remarks = filter(None, (cell.detail, cell.reason, ends.reason if ends else None, note))
            yield table.key, row.key, row.title, column.key, cell.value, *interval, "; ".join(remarks)
            note = ""
    for note in table.notes:
        yield _note_line(table.key, "note", note)


def _note_line(section: str, key: str, text: str) -> Line:
    return section, key, "", "note", "", "", "", "", text


def _field(value: Number | str | None) -> str:
    if isinstance(value, str):
        return value if _PLAIN_NUMBER.fullmatch(value) else _FORMULA.sub(r"\1'", value)
    return NOT_AVAILABLE if value is None else str(value) if isinstance(value, int) else exact_text(float(value))


def _threshold_blocks(data: DataReport, beta: float) -> Iterator[bytes]:
    for number, (thresholds, counts) in enumerate(data.score.table.blocks(BLOCK_ROWS)):
        columns = [pl.Series("threshold", thresholds)]
        columns += [
            pl.Series(head.key, cells).cast(pl.Int64) for head, cells in zip(COUNT_COLUMNS, counts, strict=True)
        ]
        columns += [pl.Series(one.key, one.column(counts, beta), nan_to_null=True) for one in TABLE_METRICS]
        out = io.BytesIO()
        pl.DataFrame(columns).write_csv(
            out, include_header=not number, null_value=NOT_AVAILABLE, line_terminator="\r\n"
        )
        yield out.getvalue()
