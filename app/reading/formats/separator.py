"""Which separator makes the best table of a text. Each is scored on the first records."""

import re
from collections.abc import Sequence

from ...settings import Limits
from .. import names
from ..numbers import is_measurement
from ..options import SEPARATORS
from .records import Dialect, Record, common_width

_STATED = re.compile(rb'\s*"?sep=([\t;|, ])', re.IGNORECASE)  # Excel's own first line
_STATED_WITHIN_BYTES = 100
_BY_RARITY = ("\t", ";", "|", ",", " ")  # a tie goes to the one least likely to be there by chance
_SEVERAL_CELLS = re.compile(r"[,;|\t]|^\S+ +[-+]?[0-9.]+$")

# How much of the text is judged.
_HEAD_BYTES = 60_000
_SPACED_HEAD_BYTES = 4 * _HEAD_BYTES  # before the padding between columns is taken out
_MOST_RECORDS = 150
_FEWEST_RECORDS = 12
_MOST_CELLS = Limits.max_columns + 100  # records that are cut short would all seem to be of one width
_ROWS_SEARCHED_FOR_HEADER = 5
_ROWS_SEARCHED_FOR_NUMBER = 3
_ROWS_INSPECTED = 30
_CELLS_INSPECTED = 30

# What a separator's fit is multiplied by.
_WEIGHT_IF_STATED = 2
_WEIGHT_IF_HEADED = 1.5
_WEIGHT_OF_SPACE = 0.8


def find_separator(text: bytes, spans_lines: bool) -> str | None:
    """The separator that fits best, or None when none gives most records two cells or more."""
    statement = _STATED.match(text[:_STATED_WITHIN_BYTES])
    stated = statement[1].decode() if statement else None
    candidates = dict.fromkeys([stated, *SEPARATORS.values()] if stated else _BY_RARITY)
    fits = {separator: _fit(text, Dialect(separator, spans_lines)) for separator in candidates}
    if stated:
        fits[stated] *= _WEIGHT_IF_STATED
    best = max(fits, key=lambda separator: fits[separator])
    return best if fits[best] > 0 else None


def single_spaced(text: bytes) -> bytes:
    """Columns lined up with spaces, with one space between them."""
    has_padding = any(gap in text for gap in (b"  ", b"\t", b" \n", b" \r", b"\n "))
    if not (has_padding or text.startswith(b" ") or text.endswith(b" ")):
        return text
    return b"\n".join([b" ".join(line.split()) for line in text.split(b"\n")])


def _fit(text: bytes, dialect: Dialect) -> float:
    """How well the dialect makes a table of the text. It is 0 if it makes none."""
    records = _first_records(text, dialect)
    rows = [record for record in records if not record.is_comment] or records
    width = common_width(rows)
    if not width:
        return 0.0
    table = [row for row in rows if len(row.cells) == width]
    ends_with_numbers = any(row.has_number for row in table[-_ROWS_SEARCHED_FOR_NUMBER:])
    if len(table) < len(rows) / 2 and not ends_with_numbers:
        return 0.0
    evenness = len(table) / len(rows)
    last_rows = table[-_ROWS_INSPECTED:]
    return evenness * _tidiness(last_rows) * _weight(dialect, table) / (1 + _stranded_quotes_per_row(last_rows))


def _first_records(text: bytes, dialect: Dialect) -> list[Record]:
    if dialect.separator == " ":
        text = single_spaced(text[:_SPACED_HEAD_BYTES])
    records = []
    for record in dialect.records(text, 0, _MOST_CELLS):
        records.append(record)
        if len(records) == _MOST_RECORDS or (record.end > _HEAD_BYTES and len(records) >= _FEWEST_RECORDS):
            break
    return records


def _tidiness(rows: Sequence[Record]) -> float:
    """From 1, where every cell looks like one value, to 1/2, where every cell looks like several."""
    are_single = [
        row.is_quoted or is_measurement(cell) or not _SEVERAL_CELLS.search(cell)
        for row in rows
        for cell in row.cells[:_CELLS_INSPECTED]
    ]
    return (1 + are_single.count(True) / len(are_single)) / 2


def _weight(dialect: Dialect, table: Sequence[Record]) -> float:
    if dialect.separator == " ":
        return _WEIGHT_OF_SPACE
    for row in table[:_ROWS_SEARCHED_FOR_HEADER]:
        if any(map(names.is_role, row.cells)) and not row.has_number:
            return _WEIGHT_IF_HEADED
    return 1


def _stranded_quotes_per_row(rows: Sequence[Record]) -> float:
    """A separator that splits only some quoted cells' text leaves their quotation marks stranded."""
    stranded = 0
    for row in rows:
        for cell in row.cells[:_CELLS_INSPECTED]:
            if (cell.startswith('"') or cell.endswith('"')) and cell.count('"') % 2 == 1:
                stranded += 1
    return stranded / len(rows)
