"""JSON Lines, or a JSON array of records."""

import contextlib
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
from ..table import HEAD_ROWS, Loaded, Table
from .decode import check_lines
from .typed_table import loaded

_GAP = re.compile(r"[\s,]*")
_HEAD_BYTES = 4_000_000
# Numbers stay as they were written, and so keep every digit.
_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).raw_decode


def is_json(text: bytes) -> bool:
    return re.match(rb'\s*(\[\s*)?\{\s*["}]', text[:4096]) is not None


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, list) and len(value) == 1:
        return _cell(value[0])
    return "" if value is None else json.dumps(value)[:200]


class JsonTable(Table):
    is_sampled_throughout = False

    def __init__(self, text: bytes, limits: Limits) -> None:
        self._text, self._limits, self._is_array = text, limits, text[:4096].lstrip().startswith(b"[")
        if not self._is_array:
            check_lines(text, limits)
        self._head = []
        try:
            for _, record in islice(self._records(text[:_HEAD_BYTES].decode(errors="ignore")), HEAD_ROWS):
                self._head.append(record)
        except InputError:
            if len(text) <= _HEAD_BYTES or not self._head:
                raise
        self.names = list(dict.fromkeys(name for record in self._head for name in record))
        limits.check_columns(len(self.names))
        self.is_all_sampled = len(self._head) < HEAD_ROWS and len(text) <= _HEAD_BYTES
        if len(self._head) == 1 and any(isinstance(value, list | dict) for value in self._head[0].values()):
            raise refusal(
                'This JSON is one object. Write a record for each case, as in [{"label": 1, "score": 0.9}, …].'
            )

    def sample(self, index: int) -> list[str]:
        return [_cell(record.get(self.names[index])) for record in self._head]

    def _records(self, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each with its line."""
        at, line, counted_to = text.index("[") + 1 if self._is_array else 0, 1, 0
        end = len(text.rstrip()) - (is_closed := self._is_array and text.rstrip().endswith("]"))
        while (at := next(_GAP.finditer(text, at)).end()) < end or is_closed != self._is_array:
            line, counted_to = line + text.count("\n", counted_to, at), at
            record = None
            with contextlib.suppress(ValueError, RecursionError):
                record, at = _decode(text, at)
            if not isinstance(record, dict):
                bad = BadLine(
                    line,
                    clipped(text[counted_to : counted_to + 200].partition("\n")[0]),
                    "it is not a whole JSON record",
                )
                raise InputError(Problem("The JSON is cut off or damaged.", lines=[bad]))
            yield line, record

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        wanted = {index: self.names[index] for index in (*words, *numbers)}
        if not self._is_array and not re.search(rb"\n\s*\n", self._text):  # so that a row's number is its line's
            # polars is far faster, but it does not take Python's NaN, and does not say where a fault lies.
            with contextlib.suppress(pl.exceptions.PolarsError):
                schema = dict.fromkeys(wanted.values(), pl.String)
                frame = pl.scan_ndjson(self._text, schema=schema, n_rows=self._limits.max_rows + 1).collect()
                self._limits.check_rows(frame.height)
                return loaded({index: frame[name] for index, name in wanted.items()})
        records, lines, parts = self._records(self._text.decode()), list[int](), []
        while batch := list(islice(records, 50_000)):
            lines += [line for line, _ in batch]
            self._limits.check_rows(len(lines))
            parts.append(
                {index: pl.Series([_cell(one.get(name)) for _, one in batch]) for index, name in wanted.items()}
            )
        return loaded({index: pl.concat([part[index] for part in parts]) for index in wanted}, np.array(lines))
