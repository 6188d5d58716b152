"""Rows that sum a table up, and are not cases."""

import re

from . import sampling
from .sampling import Row

_SUMMARY = re.compile(
    r"(grand |sub-?)?totals?\b.*|.* total|(source|notes?):.*"
    r"|(sum|count|mean|average|median|sd|std|stdev|min|max|overall|gesamt|summe)\W*",
    re.IGNORECASE,
)


def is_summary_word(cell: str) -> bool:
    return _SUMMARY.fullmatch(cell) is not None


def closing_totals(lines: list[str], separator: str, data: list[Row]) -> dict[int, list[str]]:
    """Their cells, by their place counted back from the last line."""
    totals = {}
    for row in reversed(sampling.rows(lines, separator)):
        index = next((index for index, cell in enumerate(row.cells) if is_summary_word(cell)), None)
        if index is not None and not any(row.cells[:index]):
            # The word may be a label like any other, as in total resection, or a name, as in Max.
            if _recurs(row, index, data) or (row.cells[index].isalpha() and _fills_a_label(row, index, data)):
                break
            totals[len(lines) - row.line] = row.cells
        elif row.has_number:
            break
    return totals


def _recurs(row: Row, index: int, data: list[Row]) -> bool:
    return sum(other.cells[index : index + 1] == [row.cells[index]] for other in data) > 1


def _fills_a_label(row: Row, index: int, data: list[Row]) -> bool:
    """Whether a row that is not called a total has another cell that recurs, as a case's label does."""
    others = (other for other, cell in enumerate(row.cells) if cell and other != index)
    return "total" not in row.cells[index].lower() and len(row.cells) > 2 and any(_recurs(row, i, data) for i in others)
