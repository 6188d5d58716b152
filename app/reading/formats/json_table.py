"""JSON Lines, or a JSON array of records."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from ...errors import BadLine, InputError, Problem, refusal
from ...settings import Limits
from ...text import clipped
from ..table import HEAD_ROWS, LONGEST_CELL, Loaded
from .lines import check_lines
from .single_table import SingleTable
from .typed_table import loaded

_JsonRecord = dict[str, Any]

_FIRST_RECORD = re.compile(rb'\s*(\[\s*)?\{\s*["}]')
_AFTER_GAP = re.compile(r"[^\s,]")
_BLANK_LINE = re.compile(rb"\n\s*\n")
_START_BYTES = 4096
_HEAD_BYTES = 4_000_000
_BATCH_ROWS = 50_000
_LONGEST_EXCERPT = 200
# Numbers stay as they were written, and so keep every digit.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def is_json(text: bytes) -> bool:
    return _FIRST_RECORD.match(text[:_START_BYTES]) is not None


class JsonTable(SingleTable):
    is_sampled_throughout = False

    def __init__(self, text: bytes, limits: Limits) -> None:
        self._text = text
        self._limits = limits
        self._is_array = text[:_START_BYTES].lstrip().startswith(b"[")
        if not self._is_array:
            check_lines(text, limits)
        self._head = self._read_head()
        self.names = list(dict.fromkeys(name for record in self._head for name in record))
        limits.check_columns(len(self.names))
        self.is_all_sampled = len(self._head) < HEAD_ROWS and len(text) <= _HEAD_BYTES
        if len(self._head) == 1 and any(isinstance(value, list | dict) for value in self._head[0].values()):
            raise refusal(
                'This JSON is one object. Write a record for each case, as in [{"label": 1, "score": 0.9}, …].'
            )

    def _read_head(self) -> list[_JsonRecord]:
        head = []
        records = _records(self._text[:_HEAD_BYTES].decode(errors="ignore"), self._is_array)
        try:
            for _, record in islice(records, HEAD_ROWS):
                head.append(record)
        except InputError:
            was_cut_here = len(self._text) > _HEAD_BYTES
            if not (was_cut_here and head):
                raise
        return head

    def sample(self, index: int) -> list[str]:
        return [_as_cell(record.get(self.names[index])) for record in self._head]

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        wanted = {index: self.names[index] for index in (*words, *numbers)}
        has_record_on_every_line = not self._is_array and not _BLANK_LINE.search(self._text)
        if has_record_on_every_line:  # so that a row's number is its line's
            try:
                return self._load_with_polars(wanted)
            except pl.exceptions.PolarsError:
                pass  # polars is far faster, but it does not take Python's NaN, and does not say where a fault lies
        return self._load_record_by_record(wanted)

    def _load_with_polars(self, wanted: Mapping[int, str]) -> Loaded:
        schema = dict.fromkeys(wanted.values(), pl.String)
        frame = pl.scan_ndjson(self._text, schema=schema, n_rows=self._limits.max_rows + 1).collect()
        self._limits.check_rows(frame.height)
        return loaded({index: frame[name] for index, name in wanted.items()})

    def _load_record_by_record(self, wanted: Mapping[int, str]) -> Loaded:
        records = _records(self._text.decode(), self._is_array)
        lines: list[int] = []
        parts: dict[int, list[pl.Series]] = {index: [] for index in wanted}
        while batch := list(islice(records, _BATCH_ROWS)):
            lines += [line for line, _ in batch]
            self._limits.check_rows(len(lines))
            for index, name in wanted.items():
                parts[index].append(pl.Series([_as_cell(record.get(name)) for _, record in batch]))
        return loaded({index: pl.concat(parts[index]) for index in wanted}, np.array(lines))


def _records(text: str, is_array: bool) -> Iterator[tuple[int, _JsonRecord]]:
    """Each record, with the line on which it starts. Anything else is refused, as is an array that never closes."""
    position = text.index("[") + 1 if is_array else 0
    end = len(text.rstrip())
    is_cut_off = is_array and not text.endswith("]", 0, end)
    if is_array and not is_cut_off:
        end -= 1
    line = 1
    previous_start = 0
    while True:
        after_gap = _AFTER_GAP.search(text, position)
        start = after_gap.start() if after_gap else len(text)
        if start >= end and not is_cut_off:
            return
        line += text.count("\n", previous_start, start)
        previous_start = start
        try:
            record, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise _damaged(text, start, line)
        yield line, record


def _damaged(text: str, start: int, line: int) -> InputError:
    excerpt, _, _ = text[start : start + _LONGEST_EXCERPT].partition("\n")
    bad_line = BadLine(line, clipped(excerpt), "it is not a whole JSON record")
    return InputError(Problem("The JSON is cut off or damaged.", lines=[bad_line]))


def _as_cell(value: Any) -> str:
    """A value as a CSV file would hold it. A list of one value is that value."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can spell half a surrogate pair, and UTF-8 cannot
    if isinstance(value, list) and len(value) == 1:
        return _as_cell(value[0])
    if value is None:
        return ""
    return json.dumps(value)[:LONGEST_CELL]
