"""A report as CSV: one figure to a line at full precision, a blank line, then the whole threshold table."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

import polars as pl

from ..render.document import Row, Table
from ..render.style import NOT_AVAILABLE
from ..results import Results
from ..stats.estimate import Number, exact_text

HEADER = ("section", "key", "item", "measure", "value", "low", "high", "method", "note")
BLOCK_ROWS = 50_000
# Where commas are decimal marks, a spreadsheet starts a new cell at each semicolon.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")

Line = tuple[Number | str | None, ...]  # with the fields of HEADER


def csv_report(results: Results) -> Iterator[bytes]:
    """The file in pieces. The figures are written before the first, so that a fault cannot cut a download short."""
    lines = [_note_line("notices", notice.code, notice.message) for notice in results.notices]
    lines += [line for table in results.tables("complete") for line in _table_lines(table)]
    lines.append(_note_line("paper", "paragraph", " ".join(results.prose.values())))
    figures = io.StringIO()
    writer = csv.writer(figures)
    writer.writerow(HEADER)
    writer.writerows(map(_field, line) for line in lines)
    return _stream(figures.getvalue().encode(), results.threshold_blocks(BLOCK_ROWS))


def threshold_csv(results: Results) -> Iterator[bytes]:
    """The threshold table alone."""
    return _stream(b"", results.threshold_blocks(BLOCK_ROWS))


def _stream(figures: bytes, blocks: Iterator[pl.DataFrame]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + figures  # without the mark, Excel does not take the file for UTF-8
    for number, block in enumerate(blocks):
        is_first = number == 0
        piece = io.BytesIO()
        if is_first and figures:
            piece.write(b"\r\n")
        block.write_csv(piece, include_header=is_first, null_value=NOT_AVAILABLE, line_terminator="\r\n")
        yield piece.getvalue()


def _table_lines(table: Table) -> Iterator[Line]:
    for row in table.rows:
        yield from _row_lines(table, row)
    for note in table.notes:
        yield _note_line(table.key, "note", note)


def _row_lines(table: Table, row: Row) -> Iterator[Line]:
    """A line for each cell that is not blank. Only the first has the row's note."""
    row_note = row.note
    for column, cell in zip(table.columns, row.cells, strict=True):
        interval = cell.interval
        if cell.value == "" and not interval:
            continue
        ends_and_method = (interval.low, interval.high, interval.description) if interval else ("", "", "")
        remarks = (table.population, cell.detail, cell.reason, interval.reason if interval else None, row_note)
        note = "; ".join(remark for remark in remarks if remark)
        yield table.key, row.key, row.title, column.key, cell.value, *ends_and_method, note
        row_note = ""


def _note_line(section: str, key: str, text: str) -> Line:
    return section, key, "", "note", "", "", "", "", text


def _field(value: Number | str | None) -> str:
    """A number in full, or a text with an apostrophe before anything that a spreadsheet would run as a formula."""
    if value is None:
        return NOT_AVAILABLE
    if isinstance(value, str):
        return value if _PLAIN_NUMBER.fullmatch(value) else _FORMULA.sub(r"\1'", value)
    if isinstance(value, int):
        return str(value)
    return exact_text(float(value))
