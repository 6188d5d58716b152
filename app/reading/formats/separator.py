"""Which separator makes the best table of a text. Each is scored on the first records."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from .. import names
from ..numbers import is_measurement, is_missing
from ..options import SEPARATORS
from .records import Dialect, Record

_HEAD_BYTES, _MOST_RECORDS, _FEWEST_RECORDS, _MOST_CELLS = 60_000, 150, 12, 1_100
_SEVERAL_CELLS = re.compile(r"[,;|\t]|^\S+ +[-+]?[0-9.]+$")


def common_width(records: Iterable[Record]) -> int:
    widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=0)


def is_comment(record: Record) -> bool:
    first = record.cells[0]
    if not first.startswith("#") or is_missing(first) or (record.is_quoted and len(record.cells) > 2):
        return False
    return not (first[1:2].isdigit() or (first[1:2].isalpha() and len(record.cells) > 2 and record.has_number))  # #A1


def single_spaced(text: bytes) -> bytes:
    """Columns lined up with spaces, with one space between them."""
    if not any(gap in text for gap in (b"  ", b"\t", b" \n", b" \r", b"\n ")) and b" " not in (text[:1], text[-1:]):
        return text
    return b"\n".join([b" ".join(line.split()) for line in text.split(b"\n")])


def find_separator(text: bytes, spans_lines: bool) -> str | None:
    """None when no separator gives most records two cells or more."""
    if stated := re.match(rb'\s*"?sep=([\t;|, ])', text[:100], re.IGNORECASE):
        candidates = [stated[1].decode(), *SEPARATORS.values()]
    else:
        candidates = ["\t", ";", "|", ",", " "]  # in a tie, the one least likely to be there by chance
    fits = {one: _fit(text, Dialect(one, spans_lines)) for one in dict.fromkeys(candidates)}
    best = max(fits, key=lambda one: fits[one] * (2 if stated and one == candidates[0] else 1))
    return best if fits[best] else None


def _fit(text: bytes, dialect: Dialect) -> float:
    is_space, records = dialect.separator == " ", list[Record]()
    for record in dialect.records(single_spaced(text[: 4 * _HEAD_BYTES]) if is_space else text, 0, _MOST_CELLS):
        records.append(record)
        if len(records) == _MOST_RECORDS or (record.end > _HEAD_BYTES and len(records) >= _FEWEST_RECORDS):
            break
    rows = [record for record in records if not is_comment(record)] or records
    if not (width := common_width(rows)):
        return 0.0
    table = [record for record in rows if len(record.cells) == width]
    is_headed = any(any(map(names.is_role, one.cells)) and not one.has_number for one in islice(table, 5))
    if len(table) < len(rows) / 2 and not any(record.has_number for record in table[-3:]):
        return 0.0
    cells = [(cell, record.is_quoted) for record in table[-30:] for cell in record.cells[:30]]
    whole = sum(is_quoted or is_measurement(cell) or not _SEVERAL_CELLS.search(cell) for cell, is_quoted in cells)
    evenness, tidiness = len(table) / len(rows), (1 + whole / len(cells)) / 2
    # A separator that splits only some quoted cells' text leaves their quotation marks stranded.
    stranded = sum(cell.count('"') % 2 for cell, _ in cells if '"' in (cell[:1], cell[-1:])) / len(table[-30:])
    return evenness * tidiness * (0.8 if is_space else 1.5 if is_headed else 1) / (1 + stranded)
