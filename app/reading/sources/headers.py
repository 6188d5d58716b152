"""Which columns of several tables are the same column, and the question to ask where their headers differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import Answer, Problem, refusal
from ...text import counted, listed, quoted
from ..table import DataTable
from .sheets import Opened

_HEADERS_SHOWN = 6
_Key = tuple[str, int]  # a name, and how often it has occurred before in its header


@dataclass(frozen=True)
class Matched:
    """One column of a stack."""

    name: str
    indices: list[int | None]  # in each table, or None in one that lacks it


def by_name(tables: Sequence[DataTable]) -> list[Matched]:
    """Names match apart from case and padding. Columns with the same name, or with none, match in order."""
    matched: dict[_Key, Matched] = {}
    for place, table in enumerate(tables):
        for key, index in _keys_of(table).items():
            if key not in matched:
                matched[key] = Matched(table.names[index], [None] * len(tables))
            matched[key].indices[place] = index
    return list(matched.values())


def _keys_of(table: DataTable) -> dict[_Key, int]:
    indices = _indices_of(table)
    spellings: dict[str, set[str]] = {}
    for index in indices:
        spellings.setdefault(_folded(table.names[index]), set()).add(table.names[index])
    keys = {}
    times = Counter[str]()
    for index in indices:
        name = _folded(table.names[index])
        if len(spellings[name]) > 1:  # as p and P, which must not be matched by their order
            name = table.names[index]
        keys[name, times[name]] = index
        times[name] += 1
    return keys


def _folded(name: str) -> str:
    return name.strip().casefold()


def _indices_of(table: DataTable) -> range:
    """Its columns, without the empty ones that the edges of a Markdown table or a trailing separator make."""
    end = len(table.names)
    while end > table.first_position + 1 and not table.names[end - 1] and not "".join(table.sample(end - 1)).strip():
        end -= 1
    return range(table.first_position, end)


def by_position(opened: Sequence[Opened]) -> list[Matched]:
    """The names are those of the first table that has any."""
    tables = [member.table for member in opened]
    if not _have_one_width(tables):
        widths = [
            f"{quoted(member.part.title)} has {counted(len(_indices_of(member.table)), 'column')}" for member in opened
        ]
        message = f"Columns cannot be matched by position: {listed(widths[:8])}."
        raise refusal(message, "stack_by", [Answer("Match them by name", {"stack_by": ("name",)})])
    named = next((table for table in tables if any(table.names)), tables[0])
    names = [named.names[index] for index in _indices_of(named)]
    columns = zip(*(_indices_of(table) for table in tables), strict=True)
    return [Matched(name, list(indices)) for name, indices in zip(names, columns, strict=True)]


def _have_one_width(tables: Sequence[DataTable]) -> bool:
    return len({len(_indices_of(table)) for table in tables}) == 1


def ask_how_to_match(opened: Sequence[Opened], column: Matched, may_join: bool) -> Problem:
    """The doubt about a column that some of the tables lack. `may_join` is whether one might hold the labels."""
    having = next(member for member, index in zip(opened, column.indices, strict=True) if index is not None)
    lacking = opened[column.indices.index(None)]
    tables = [member.table for member in opened]
    answers = []
    if _have_one_width(tables):
        answers.append(Answer("They have the same columns, in the same order", {"stack_by": ("position",)}))
    if all(any(table.names) for table in tables):
        answers.append(Answer("Match the names, and leave a column empty where it is lacking", {"stack_by": ("name",)}))
    if may_join:
        answers += [_holding_the_labels(member) for member in reversed(opened) if member in (having, lacking)]
    with_each_header = {tuple(member.table.names): member for member in reversed(opened)}
    headers = [_header_of(member) for member in opened if with_each_header[tuple(member.table.names)] is member]
    if len(headers) > _HEADERS_SHOWN:
        headers[_HEADERS_SHOWN:] = [f"there are {len(headers) - _HEADERS_SHOWN:,} more"]
    return Problem(f"The headers do not match: {'; '.join(headers)}.", "stack_by", answers)


def _holding_the_labels(chosen: Opened) -> Answer:
    options = {"labels_from": (chosen.part.file,)}
    if chosen.part.sheet:
        options["labels_sheet"] = (chosen.part.sheet,)
    return Answer(f"{quoted(chosen.part.title)} holds the true labels for the rest", options)


def _header_of(opened: Opened) -> str:
    table = opened.table
    names = [table.names[index] for index in _indices_of(table)]
    columns = quoted(names) if any(names) else f"{counted(len(names), 'column')} and no header"
    return f"{quoted(opened.part.title)} has {columns}"
