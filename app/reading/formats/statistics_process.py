"""Run as a script: a request and an SPSS or Stata file in, some of its columns out.

The request and the answer are a line of JSON each. The values of the numeric columns follow the answer, as floats.

It imports nothing of Fourfold's, so that it starts at once.
"""

import contextlib
import gc
import io
import json
import sys
from typing import Any, NamedTuple

import numpy as np
import pyreadstat

# The exit statuses, which statistics_file.py knows too.
_TOO_LARGE = 3
_TEXT_UNREADABLE = 4

_ALLOCATION_PER_BYTE = 7
_LEAST_ALLOCATION = 500_000_000
_MOST_TEXTS_TRIED_ALONE = 50
_READ_ERRORS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)

Columns = dict[str, list[Any]]  # by name, with None for every kind of missing value


class StatisticsRequest(NamedTuple):
    kind: str  # "SPSS" or "Stata"
    encoding: str | None
    names: list[str] | None  # None asks for a description of the file, with the head of every column
    rows: int  # the most that are read
    most_rows: int  # with more rows or columns than these, a file is only described
    most_columns: int
    most_bytes: int
    longest_cell: int  # in a head


class _Reader:
    def __init__(self, request: StatisticsRequest, data: bytes) -> None:
        self._request = request
        self._data = data
        self.metadata = self._read(metadataonly=True)[1]

    def is_text(self, name: str) -> bool:
        return bool(self.metadata.readstat_variable_types[name] == "string")

    def columns(self, names: list[str]) -> Columns:
        return dict(self._read(usecols=names, row_limit=self._request.rows)[0]) if names else {}

    def _read(self, **options: Any) -> tuple[Any, Any]:
        read = pyreadstat.read_sav if self._request.kind == "SPSS" else pyreadstat.read_dta
        return read(
            io.BytesIO(self._data),
            output_format="dict",
            encoding=self._request.encoding,
            disable_datetime_conversion=True,  # one impossible date would fail the whole file
            **options,
        )


def main() -> None:
    gc.disable()  # it would search every row again and again, and this process ends at once
    request = StatisticsRequest(**json.loads(sys.stdin.buffer.readline()))
    data = sys.stdin.buffer.read()
    _cap_allocation(request.most_bytes)
    reader = _Reader(request, data)
    answer: dict[str, Any] = {}
    if request.names is None:
        answer = {"rows": reader.metadata.number_rows, "variables": _variables(reader.metadata)}
        is_too_large = (answer["rows"] or 0) > request.most_rows or len(answer["variables"]) > request.most_columns
        columns = {} if is_too_large else _heads(reader, request.longest_cell)
    else:
        columns = _whole_columns(reader, request.names, request.most_bytes)

    answer["texts"] = {name: cells for name, cells in columns.items() if reader.is_text(name)}
    answer["numbers"] = [name for name in columns if not reader.is_text(name)]
    sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n")
    for name in answer["numbers"]:
        sys.stdout.buffer.write(np.array(columns.pop(name), np.float64).tobytes())


def _cap_allocation(most_bytes: int) -> None:
    with contextlib.suppress(ImportError, ValueError):  # Windows has no such limit
        import resource

        cap = max(_ALLOCATION_PER_BYTE * most_bytes, _LEAST_ALLOCATION)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))


def _variables(metadata: Any) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "storage": metadata.readstat_variable_types[name],
            "format": metadata.original_variable_types[name] or "",
            "measure": metadata.variable_measure[name],
            "labels": list(metadata.variable_value_labels.get(name, {}).items()),
        }
        for name in metadata.column_names
    ]


def _heads(reader: _Reader, longest_cell: int) -> Columns:
    """The first rows of every column, apart from any text that cannot be read."""
    names = reader.metadata.column_names
    heads = reader.columns([name for name in names if not reader.is_text(name)])
    texts = [name for name in names if reader.is_text(name)]
    readable: Columns = {}
    try:
        readable = reader.columns(texts)
    except (MemoryError, *_READ_ERRORS):
        for name in texts[:_MOST_TEXTS_TRIED_ALONE]:
            with contextlib.suppress(MemoryError, *_READ_ERRORS):
                readable |= reader.columns([name])
    return heads | {name: [cell and cell[:longest_cell] for cell in cells] for name, cells in readable.items()}


def _whole_columns(reader: _Reader, names: list[str], most_bytes: int) -> Columns:
    try:
        columns = reader.columns(names)
    except _READ_ERRORS:
        numeric = [name for name in reader.metadata.column_names if not reader.is_text(name)]
        reader.columns(numeric[:1])  # if that fails too, the fault is not in the text
        sys.exit(_TEXT_UNREADABLE)
    if sum(len(cell) for name in names if reader.is_text(name) for cell in columns[name] if cell) > most_bytes:
        raise MemoryError
    return columns


if __name__ == "__main__":
    try:
        main()
    except MemoryError:
        sys.exit(_TOO_LARGE)
