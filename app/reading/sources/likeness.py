"""Doubts about tables that are too alike to stack, or too unlike. Their samples decide."""

from collections.abc import Sequence

from ...errors import Answer, Problem
from ...stats.estimate import exact_text
from ...text import quoted
from .. import numbers
from .headers import Matched
from .sheets import Opened

_ROWS_COMPARED = 30
_FEWEST_VALUES = 10  # so that rows cannot be the same, or scales differ, by chance
_SHARE_ABOVE_ONE = 0.8


def about_copies(opened: Sequence[Opened], columns: Sequence[Matched]) -> Problem | None:
    """A fault if two tables start with the same rows, as a file and its copy do, or two exports of a growing table."""
    first_with_rows: dict[tuple[tuple[str, ...], ...], Opened] = {}
    for place, member in enumerate(opened):
        indices = (column.indices[place] for column in columns)
        start = tuple(tuple(member.table.sample(index)[:_ROWS_COMPARED]) for index in indices if index is not None)
        if not any(len(set(cells)) >= _FEWEST_VALUES for cells in start):
            continue
        earlier = first_with_rows.setdefault(start, member)
        if earlier is not member:
            both = quoted([earlier.part.title, member.part.title])
            return Problem(f"{both} start with the same rows, which would count twice. Remove one of them.")
    return None


def about_scales(opened: Sequence[Opened], column: Matched) -> Problem | None:
    """A doubt if a column has fractions from 0 to 1 in one table, and mostly larger numbers in another."""
    with_fractions = None
    with_larger = None
    for member, index in zip(opened, column.indices, strict=True):
        cells = [] if index is None else numbers.present(member.table.sample(index)[:_ROWS_COMPARED])
        values = {value for value in numbers.parse_texts(cells) if value is not None}
        if len(values) < _FEWEST_VALUES:
            continue
        if min(values) >= 0 and max(values) <= 1:
            with_fractions = member
        elif sum(value > 1 for value in values) >= _SHARE_ABOVE_ONE * len(values):
            with_larger = (member, max(values))
    if not (with_fractions and with_larger):
        return None
    other, largest = with_larger
    message = (
        f"{quoted(column.name or 'A column')} runs from 0 to 1 in {quoted(with_fractions.part.title)}, but reaches"
        f" {exact_text(largest)} in {quoted(other.part.title)}. If those are two scales, convert one of them."
    )
    return Problem(message, "stack_by", [Answer("They are on one scale", {"stack_by": ("name",)})])
