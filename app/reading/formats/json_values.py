"""JSON's values, as Python holds them and as cells."""

import json
from typing import Any

import numpy as np

from ..table import LONGEST_CELL

JsonRecord = dict[str, Any]
KeyPath = tuple[str, ...]  # the keys that lead to a field

DECODER = json.JSONDecoder(strict=False)  # a raw tab in a text harms nothing
UNREADABLE = (ValueError, RecursionError)


def _without_repeats(pairs: list[tuple[str, Any]]) -> JsonRecord:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key repeats")
    return record


REFUSES_REPEATED_KEYS = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)


def as_record(text: str, decoder: json.JSONDecoder = DECODER) -> JsonRecord | None:
    """The record that the text holds, or None if it is damaged. A comma after it is allowed."""
    try:
        value = decoder.decode(text.removesuffix(","))
    except UNREADABLE:
        return None
    return value if isinstance(value, dict) else None


def value_at(record: Any, path: KeyPath) -> Any:
    """The value of a field, or None if the record lacks it."""
    for key in path:
        if not isinstance(record, dict):
            return None
        record = record.get(key)
    return record


def as_cell(value: Any) -> str:
    """A value as text, with numbers spelled as polars spells them. A list of one value is that value."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    if value is None:
        return ""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()  # JSON can spell half a character, and UTF-8 cannot
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return np.format_float_positional(value, trim="-") if "e" in text else text
    if type(value) is int:
        return str(value)
    return json.dumps(value)[:LONGEST_CELL]
