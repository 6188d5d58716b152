"""Rows that sum a table up, and are not cases."""

import re
from collections.abc import Sequence

from .records import Record

_TOTAL = r"(grand |sub-?)?totals?"
_JUST_TOTAL = re.compile(rf"{_TOTAL}\W*", re.IGNORECASE)
_SUMMARY = re.compile(
    rf"{_TOTAL}\b.{{0,40}}|.{{0,40}} total|(source|notes?):.*"
    r"|(sum|count|mean|average|median|sd|std|stdev|min|max|overall|gesamt|summe)\W*",
    re.IGNORECASE,
)


def is_summary_word(cell: str) -> bool:
    return _SUMMARY.fullmatch(cell) is not None


def closing_totals(tail: Sequence[Record], sample: Sequence[Record]) -> list[Record]:
    """The totals and notes under the last case, from the bottom up. `sample` shows what the cases are like."""
    totals = []
    for row in reversed(tail):
        first_filled = next(index for index, cell in enumerate(row.cells) if cell)
        if is_summary_word(row.cells[first_filled]):
            if _is_a_case(row, first_filled, sample):
                break
            totals.append(row)
        elif row.has_number or row.filled_cells > 1:
            break
    return totals


def _is_a_case(row: Record, word_index: int, sample: Sequence[Record]) -> bool:
    """Whether a row is a case in spite of its summary word.

    The word may be a label like any other, as in total resection, a name, as in Max, or part of a note. Then it
    recurs, or another cell does, as a case's label would.
    """
    if _recurs(row, word_index, sample):
        return True
    if _JUST_TOTAL.fullmatch(row.cells[word_index]) or len(row.cells) <= 2:
        return False
    return any(_recurs(row, index, sample) for index, cell in enumerate(row.cells) if cell and index != word_index)


def _recurs(row: Record, index: int, sample: Sequence[Record]) -> bool:
    """Whether another row has the same cell in this column."""
    others = (other for other in sample if other.start != row.start and index < len(other.cells))
    return any(other.cells[index] == row.cells[index] for other in others)
