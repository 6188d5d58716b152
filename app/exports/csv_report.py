"""A report as CSV: one figure to a line at full precision, a blank line, then the whole threshold table."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

import polars as pl

from ..render.document import Table
from ..render.style import NOT_AVAILABLE
from ..results import Results
from ..stats.estimate import Number, exact_text

HEADER = ("section", "key", "item", "measure", "value", "low", "high", "method", "note")
BLOCK_ROWS = 50_000
# Where commas are decimal marks, a spreadsheet starts a new cell at each semicolon.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")

Line = tuple[Number | str | None, ...]


def csv_report(results: Results) -> Iterator[bytes]:
    """The figures are written before the first byte is yielded, so that a fault cannot cut a download short."""
    lines = [_note_line("notices", notice.code, notice.message) for notice in results.notices]
    lines += [line for table in results.tables("complete") for line in _lines(table)]
    lines.append(_note_line("paper", "paragraph", " ".join(results.prose.values())))
    out = io.StringIO()
    csv.writer(out).writerows([HEADER, *(map(_field, line) for line in lines)])
    return _stream(results.threshold_blocks(BLOCK_ROWS), out.getvalue().encode())


def threshold_csv(results: Results) -> Iterator[bytes]:
    return _stream(results.threshold_blocks(BLOCK_ROWS), b"")


def _stream(blocks: Iterator[pl.DataFrame], figures: bytes) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + figures  # without the mark, Excel does not take the file for UTF-8
    for number, block in enumerate(blocks):
        out = io.BytesIO()
        out.write(b"\r\n" if figures and not number else b"")
        block.write_csv(out, include_header=not number, null_value=NOT_AVAILABLE, line_terminator="\r\n")
        yield out.getvalue()


def _lines(table: Table) -> Iterator[Line]:
    for row in table.rows:
        note = row.note
        for column, cell in zip(table.columns, row.cells, strict=True):
            if cell.value == "" and not cell.interval:
                continue
            ends = cell.interval
            interval = (ends.low, ends.high, ends.description) if ends else ("", "", "")
            remarks = filter(None, (table.population, cell.detail, cell.reason, ends.reason if ends else None, note))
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
