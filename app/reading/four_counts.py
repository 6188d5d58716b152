"""Tells a confusion matrix that was saved as a table from a table of cases."""

import re
from collections.abc import Sequence

from .numbers import parse_texts

CELLS = ("tp", "fp", "fn", "tn")
_CELL_NAME = re.compile(r"(t|f)(?:rue|alse)?[ _.-]?(p|n)(?:os(?:itives?)?|eg(?:atives?)?)?", re.IGNORECASE)


def _cell_called(name: str) -> str | None:
    """“tp” for TP, true_pos or True positives."""
    found = _CELL_NAME.fullmatch(name.strip())
    return "".join(found.groups()).lower() if found else None


def names_the_cells(names: Sequence[str]) -> bool:
    return set(CELLS) <= set(map(_cell_called, names))


def named_counts(names: Sequence[str], cells: Sequence[str]) -> dict[str, int] | None:
    """TP, FP, FN and TN in that order, if each is named and its cell holds a count."""
    if not names_the_cells(names):
        return None
    cell_of = {_cell_called(name): cell for name, cell in zip(names, cells, strict=False)}
    counts = as_counts([cell_of.get(key, "") for key in CELLS])
    return dict(zip(CELLS, counts, strict=True)) if counts else None


def as_counts(cells: Sequence[str]) -> list[int] | None:
    """None unless every cell is a whole number of 0 or more."""
    counts = []
    for value in parse_texts([cell.strip() for cell in cells]):
        if value is None or value < 0 or not value.is_integer():
            return None
        counts.append(int(value))
    return counts
