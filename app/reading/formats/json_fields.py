"""Which fields of JSON records are columns."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..table import SPOT_ROWS
from .json_values import JsonRecord, KeyPath

_DEEPEST = 8  # keys in a column's name
_FEW_KEYS = 30  # an object with no more is never taken as keyed by IDs
_MANY_KEYS = 500  # and one with more always is
_KEYS_PER_OBJECT = 4  # in between, it is if it has had this many times the keys that it ever has at once


@dataclass(slots=True)
class Field:
    """What has been seen under one key."""

    children: dict[str, "Field"] = field(default_factory=dict)
    rows: list[int] = field(default_factory=list)  # the first in which it has a value
    times_seen: int = 0
    most_keys: int = 0  # in any one object
    is_whole: bool = False  # its objects are cells, and their keys are not columns
    is_ever_nested: bool = False

    def note(self, record: JsonRecord, row: int, depth: int = 1) -> None:
        """Takes account of an object that was found under this key."""
        self.most_keys = max(self.most_keys, len(record))
        for key, value in record.items():
            child = self.children.get(key)
            if child is None:
                child = self.children[key] = Field()
            child.times_seen += 1
            if isinstance(value, dict | list):
                child.is_ever_nested = True
            if isinstance(value, dict) and not child.is_whole and depth < _DEEPEST:
                child.note(value, row, depth + 1)
                if child._is_keyed_by_ids():
                    child.keep_whole()
            elif len(child.rows) < SPOT_ROWS and value not in (None, "") and value == value:  # NaN is not itself
                child.rows.append(row)

    def _is_keyed_by_ids(self) -> bool:
        keys = len(self.children)
        return keys > _MANY_KEYS or keys > max(_FEW_KEYS, _KEYS_PER_OBJECT * self.most_keys)

    def keep_whole(self) -> None:
        self.is_whole = True
        self.children = {}

    def leaves(self, path: KeyPath) -> Iterator[tuple[KeyPath, "Field"]]:
        """This field if it has values of its own, and then those within it."""
        if self.rows or not self.children:
            yield path, self
        for key, child in self.children.items():
            yield from child.leaves((*path, key))


def columns_of(root: Field, most_columns: int) -> dict[KeyPath, Field]:
    """The fields that are columns, in order of appearance. Nested ones give way until the rest are within the limit."""
    fields = root.children
    if len(fields) > max(_MANY_KEYS, _KEYS_PER_OBJECT * root.most_keys):  # the records have IDs for keys
        fields = {key: child for key, child in fields.items() if child.times_seen > 1}
    widths = {key: len(list(child.leaves((key,)))) for key, child in fields.items()}
    excess = sum(widths.values()) - most_columns
    for key in sorted(widths, key=lambda key: -widths[key]):
        if excess <= 0:
            break
        fields[key].keep_whole()
        excess -= widths[key] - 1
    return {path: leaf for key, child in fields.items() for path, leaf in child.leaves((key,))}
