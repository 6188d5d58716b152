"""Rows that sum a table up, and are not cases."""

import re
from collections.abc import Sequence

from .records import Record

_TOTAL = r"(grand |sub-?)?totals?"
_SUMMARY = re.compile(
    rf"{_TOTAL}\b.{{0,40}}|.{{0,40}} total|(source|notes?):.*"
    r"|(sum|count|mean|average|median|sd|std|stdev|min|max|overall|gesamt|summe)\W*",
    re.IGNORECASE,
)


def is_summary_word(cell: str) -> bool:
    return _SUMMARY.fullmatch(cell) is not None


def closing_totals(tail: Sequence[Record], data: Sequence[Record]) -> list[Record]:
    totals = []
    for row in reversed(tail):
        index = next((index for index, cell in enumerate(row.cells) if is_summary_word(cell)), None)
        if index is not None and not any(row.cells[:index]):
            # The word may be a label like any other, as in total resection, a name, as in Max, or part of a note.
            if _recurs(row, index, data) or _has_a_label(row, index, data):
                break
            totals.append(row)
        elif row.has_number or sum(map(bool, row.cells)) > 1:
            break
    return totals


def _recurs(row: Record, index: int, data: Sequence[Record]) -> bool:
    return any(other.cells[index : index + 1] == [row.cells[index]] and other.start != row.start for other in data)


def _has_a_label(row: Record, index: int, data: Sequence[Record]) -> bool:
    """Whether a row that is not just called a total has another cell that recurs, as a case's label does."""
    others = (other for other, cell in enumerate(row.cells) if cell and other != index)
    is_total = re.fullmatch(rf"{_TOTAL}\W*", row.cells[index], re.IGNORECASE)
    return not is_total and len(row.cells) > 2 and any(_recurs(row, other, data) for other in others)
