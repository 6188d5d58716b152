"""One JSON object that holds columns: as lists, or as pandas writes them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from ...errors import refusal
from ...settings import Limits
from ...text import quoted
from ..table import HEAD_ROWS, Loaded
from .json_values import as_cell
from .single_table import SingleTable
from .typed_table import loaded

Columns = list[tuple[str, list[Any]]]  # each one's name and values

_DEEPEST = 3  # keys in a column's name
_LONGEST_ASIDE = 10  # values in a list, such as that of the classes, that is not a column beside far longer ones
_SPREAD_ROWS = 300  # that are sampled after the head


class JsonColumns(SingleTable):
    """Lists of any lengths. Only those that are used have to match."""

    def __init__(self, columns: Columns, limits: Limits) -> None:
        limits.check_columns(len(columns))
        self.names = [as_cell(name) for name, _ in columns]
        self._columns = [values for _, values in columns]
        height = max(map(len, self._columns))
        limits.check_rows(height)
        step = max(1, (height - HEAD_ROWS) // _SPREAD_ROWS)
        self._sampled_rows = [*range(min(height, HEAD_ROWS)), *range(HEAD_ROWS, height, step)]
        self.is_all_sampled = len(self._sampled_rows) == height

    def sample(self, index: int) -> list[str]:
        values = self._columns[index]
        return [as_cell(values[row]) if row < len(values) else "" for row in self._sampled_rows]

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        indices = (*words, *numbers)
        name_by_length = {len(self._columns[index]): self.names[index] for index in indices}
        if len(name_by_length) > 1:
            lengths = ", ".join(f"{quoted(name)} has {length:,}" for length, name in name_by_length.items())
            raise refusal(f"The lists differ in length: {lengths}. Each needs one value for each case.")
        return loaded({index: pl.Series(map(as_cell, self._columns[index]), dtype=pl.String) for index in indices})


def columns_in(members: dict[str, Any]) -> Columns:
    """The columns in an object, in whichever form it has them. Empty if it has none."""
    return _from_split(members) or _from_indexed(members) or _from_lists(members)


def _from_split(members: dict[str, Any]) -> Columns:
    """The columns of pandas' orient="split"."""
    names = members.get("columns")
    rows = members.get("data")
    if not (isinstance(names, list) and isinstance(rows, list)):
        return []
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(names):
            raise refusal(f"Row {number:,} of “data” does not have one value for each of the “columns”.")
    return [(as_cell(name), [row[index] for row in rows]) for index, name in enumerate(names)]


def _from_indexed(members: dict[str, Any]) -> Columns:
    """The columns of pandas' default form, in which each maps the same row names to its values."""
    if not _are_objects(members) or _are_rows(members):
        return []
    row_names = next(iter(members.values())).keys()
    if any(column.keys() != row_names for column in members.values()):
        return []
    return [(name, [column[row_name] for row_name in row_names]) for name, column in members.items()]


def records_in(members: dict[str, Any]) -> list[Any]:
    """The records of an object that maps each row's name to its record. Empty for any other."""
    return list(members.values()) if _are_objects(members) and _are_rows(members) else []


def _are_objects(members: dict[str, Any]) -> bool:
    """Whether every member is an object, and they do not just hold lists that are columns."""
    if not all(isinstance(value, dict) for value in members.values()):
        return False
    return any(not isinstance(cell, list) for value in members.values() for cell in value.values())


def _are_rows(objects: dict[str, Any]) -> bool:
    """Whether these are rows, and not columns. Rows are the ones that are numbered, or else the more numerous."""
    inner_keys = next(iter(objects.values()))
    is_numbered = all(map(str.isdigit, objects))
    if is_numbered != all(map(str.isdigit, inner_keys)):
        return is_numbered
    return len(objects) > len(inner_keys)


def _from_lists(members: dict[str, Any]) -> Columns:
    lists = list(_lists(members))
    longest = max((len(values) for _, values in lists), default=0)
    return [(name, values) for name, values in lists if len(values) > min(_LONGEST_ASIDE, longest / 2)]


def _lists(members: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, list[Any]]]:
    for key, value in members.items():
        if isinstance(value, list):
            yield prefix + key, value
        elif isinstance(value, dict) and depth < _DEEPEST:
            yield from _lists(value, f"{prefix}{key}.", depth + 1)
