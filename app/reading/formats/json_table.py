"""Tells which form a JSON file has, and opens it as a table."""

import json
import re
from itertools import islice
from typing import Any

import numpy as np

from ...errors import InputError, TooLarge, refusal
from ...settings import Limits
from ...text import quoted
from .json_columns import JsonColumns, columns_in, records_in
from .json_records import JsonRecords
from .json_scan import FoundRecords, Scanner
from .json_values import as_record
from .single_table import SingleTable

_FIRST_RECORD = re.compile(rb'\s*(\[\s*)?\{\s*["}]')
_COMMENTS_AND_FENCES = re.compile(rb"(?:\s*+(?:#|//|```).*\n)+")
_LINE = re.compile(rb"\S.*")
_OBJECT_AT_MARGIN = re.compile(rb"\n\{")
_WRAPS_RECORDS = re.compile(rb'\{\s*"[^"]*"\s*:\s*\[\s*\{')
_START_BYTES = 4096
_LINES_TRIED = 20


def is_json(text: bytes) -> bool:
    return _FIRST_RECORD.match(_without_clutter(text[:_START_BYTES])) is not None


def _without_clutter(text: bytes) -> bytes:
    """With blank lines in place of any comments above the JSON, and of a code fence around it."""
    opening = _COMMENTS_AND_FENCES.match(text[:_START_BYTES])
    if not opening:
        return text
    return b"\n" * opening[0].count(b"\n") + text[opening.end() :].rstrip().removesuffix(b"```")


def open_json(text: bytes, limits: Limits) -> SingleTable:
    """The table in JSON Lines, an array of records, or one object that holds records or columns."""
    text = _without_clutter(text)
    is_array = text[:_START_BYTES].lstrip().startswith(b"[")
    if not is_array and _has_a_record_to_a_line(text):
        return JsonRecords(text, limits)

    scanner = Scanner(text.decode(), limits)
    scanner.next_character()
    if is_array:
        records = scanner.array()
        if scanner.next_character():
            raise scanner.damaged("it follows the end of the list of records")
        return _table_of_records(records, limits)
    members = _only_object(scanner, text)
    if members is not None and any(isinstance(value, list | dict | FoundRecords) for value in members.values()):
        return _table_in_object(members, limits)
    return _table_of_records(Scanner(text.decode(), limits).records(), limits)


def _has_a_record_to_a_line(text: bytes) -> bool:
    """Whether there are several lines, of which the first are mostly whole records."""
    lines = list(islice(_LINE.finditer(text), _LINES_TRIED))
    if len(lines) < 2:
        return False
    first_line = lines[0][0].strip()
    if first_line == b"{" or first_line.endswith(b"[") or _WRAPS_RECORDS.match(first_line):
        return as_record(first_line.decode()) is not None
    whole_records = sum(as_record(line[0].decode().strip()) is not None for line in lines)
    return whole_records > len(lines) / 2


def _only_object(scanner: Scanner, text: bytes) -> dict[str, Any] | None:
    """The members of the first object, or None if more records follow it."""
    try:
        members = scanner.members()
    except InputError as error:
        if isinstance(error, TooLarge) or scanner.has_met_records or not _OBJECT_AT_MARGIN.search(text):
            raise
        return None  # only the first of the records is damaged
    return None if scanner.next_character() else members


def _table_of_records(records: FoundRecords, limits: Limits) -> SingleTable:
    return JsonRecords(bytes(records.text), limits, np.array(records.lines))


def _table_in_object(members: dict[str, Any], limits: Limits) -> SingleTable:
    """The object's list of records or its columns, whichever has more rows."""
    if keyed_records := records_in(members):
        return JsonRecords("\n".join(map(json.dumps, keyed_records)).encode(), limits)
    columns = columns_in(members)
    heights = sorted((len(values) for _, values in columns), reverse=True)
    height = heights[1] if len(heights) > 1 else 0  # a table needs two columns
    lists = {key: value for key, value in members.items() if isinstance(value, FoundRecords)}
    if any(len(records.lines) >= height for records in lists.values()):
        if len(lists) > 1:
            raise refusal(f"This JSON has several lists of records: {quoted(list(lists))}. Save the one to use alone.")
        return _table_of_records(next(iter(lists.values())), limits)
    if not height:
        raise refusal(
            "This JSON is one object, with no table in it."
            ' Write a record for each case, as in [{"label": 1, "score": 0.9}, …].'
        )
    return JsonColumns(columns, limits)
