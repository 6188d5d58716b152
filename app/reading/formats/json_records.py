"""A table of JSON records, one to a line. A damaged record is a ragged row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ...errors import BadLine, InputError, Problem
from ...settings import Limits
from ...text import clipped
from ..table import HEAD_ROWS, NO_ROWS, SPOT_ROWS, SPOTS, Loaded
from .json_fields import Field, columns_of
from .json_shapes import telling_records
from .json_values import REFUSES_REPEATED_KEYS, KeyPath, as_cell, as_record, value_at
from .lines import start_of_next_line
from .single_table import SingleTable

_BLOCK_BYTES = 1 << 21
_MOST_ADDED_ROWS = 2000  # that the sample gains for the sake of rare keys


@dataclass(frozen=True)
class _Block:
    """Some whole lines of the text."""

    start: int
    end: int
    first_line: int
    first_row: int
    height: int
    is_irregular: bool  # a record is damaged, or repeats a key, of which polars would take the first value


class JsonRecords(SingleTable):
    def __init__(self, text: bytes, limits: Limits, lines: np.ndarray | None = None) -> None:
        """`lines` has each record's line in its file, if the text is not the file's own."""
        self._text = text
        self._lines = lines
        root = Field()
        self._blocks = list(self._survey(root, limits))
        self._height = sum(block.height for block in self._blocks)
        fields = columns_of(root, limits.max_columns)
        limits.check_columns(len(fields))
        if not fields:
            first = BadLine(int(self._lines_of(np.array([0]))[0]), clipped(self._text_of(0)), "it has no fields")
            raise InputError(Problem("The JSON is empty, cut off or damaged.", lines=[first]))
        self._paths = list(fields)
        self._fields = list(fields.values())
        self.names = [as_cell(".".join(path)) for path in fields]
        self._sample = [as_record(text) for text in self._records_at(self._sampled_rows())["text"]]
        self.is_all_sampled = len(self._sample) == self._height

    def _survey(self, root: Field, limits: Limits) -> Iterator[_Block]:
        """The blocks that have records. Every key in them is noted in `root`."""
        start = 0
        line = 1
        first_row = 0
        while start < len(self._text):
            end = start_of_next_line(self._text, start + _BLOCK_BYTES)
            records = self._records(start, end, line, first_row)
            limits.check_rows(first_row + records.height)
            if records.height:
                is_irregular = False
                for row, text in telling_records(records).select("row", "text").iter_rows():
                    record = as_record(text, REFUSES_REPEATED_KEYS)
                    if record is None:
                        is_irregular = True
                        record = as_record(text)
                    if record is not None:
                        root.note(record, row)
                yield _Block(start, end, line, first_row, records.height, is_irregular)
            line += self._text.count(b"\n", start, end)
            first_row += records.height
            start = end

    def _records(self, start: int, end: int, first_line: int, first_row: int) -> pl.DataFrame:
        """The `row`, `line` and `text` of each line that is not blank."""
        texts: pl.Series = pl.Series([self._text[start:end].decode()]).str.split("\n")[0]
        lines = texts.str.strip_chars().to_frame("text").with_row_index("line", first_line)
        return lines.filter(pl.col("text") != "").with_row_index("row", first_row)

    def _records_in(self, block: _Block) -> pl.DataFrame:
        return self._records(block.start, block.end, block.first_line, block.first_row)

    def _records_at(self, rows: np.ndarray) -> pl.DataFrame:
        """The records in these rows, of which there is at least one, in the same order."""
        places = np.searchsorted([block.first_row for block in self._blocks], rows, "right") - 1
        wanted = pl.Series("row", rows, pl.UInt32).to_frame()
        found = [self._records_in(self._blocks[place]).join(wanted, "row", "semi") for place in np.unique(places)]
        return wanted.join(pl.concat(found), "row", maintain_order="left")

    def _sampled_rows(self) -> np.ndarray:
        """The head, runs from across the rest, and the first rows in which each column has a value."""
        rows = set(range(HEAD_ROWS))
        for start in np.linspace(HEAD_ROWS, max(self._height - SPOT_ROWS, HEAD_ROWS), SPOTS).astype(int):
            rows.update(range(start, start + SPOT_ROWS))
        most_rows = len(rows) + _MOST_ADDED_ROWS
        for field in sorted(self._fields, key=lambda field: -field.times_seen):
            if len(rows) < most_rows:
                rows.update(field.rows)
        return np.array(sorted(row for row in rows if row < self._height))

    def sample(self, index: int) -> list[str]:
        return [as_cell(value_at(record, self._paths[index])) for record in self._sample]

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        paths = {index: self._paths[index] for index in (*words, *numbers)}
        are_scalars = not any(self._fields[index].is_ever_nested for index in paths)
        has_pattern = any(key.startswith("^") for path in paths.values() for key in path)  # as polars would take it
        suits_polars = are_scalars and not has_pattern
        parts = []
        damaged = [NO_ROWS]
        for block in self._blocks:
            columns = self._read_with_polars(block, paths) if suits_polars and not block.is_irregular else None
            if columns is None:
                columns, damaged_rows = self._read_one_by_one(block, paths)
                damaged.append(damaged_rows)
            parts.append(columns)
        whole = {index: pl.concat([part[index] for part in parts]) for index in paths}
        return Loaded(whole, self._lines_of, self._text_of, ragged=np.concatenate(damaged))

    def _read_with_polars(self, block: _Block, paths: Mapping[int, KeyPath]) -> dict[int, pl.Series] | None:
        """A block's columns, or None if polars cannot read it. It is far faster, but does not take Python's NaN."""
        try:
            text = self._text[block.start : block.end]
            frame = pl.scan_ndjson(text, schema=_schema(list(paths.values()))).collect()
        except (pl.exceptions.PolarsError, UnicodeError):
            return None
        if frame.height != block.height:
            return None
        return {index: _column_at(frame, path).fill_null("") for index, path in paths.items()}

    def _read_one_by_one(self, block: _Block, paths: Mapping[int, KeyPath]) -> tuple[dict[int, pl.Series], np.ndarray]:
        """A block's columns, and its damaged rows."""
        cells: dict[int, list[str]] = {index: [] for index in paths}
        damaged = []
        for row, text in enumerate(self._records_in(block)["text"], block.first_row):
            record = as_record(text)
            if record is None:
                damaged.append(row)
            for index, path in paths.items():
                cells[index].append(as_cell(value_at(record, path)))
        return {index: pl.Series(cells[index], dtype=pl.String) for index in paths}, np.array(damaged, np.intp)

    def _lines_of(self, rows: np.ndarray) -> np.ndarray:
        if self._lines is not None:
            return self._lines.take(rows)
        return self._records_at(rows)["line"].to_numpy().astype(np.intp) if len(rows) else NO_ROWS

    def _text_of(self, row: int) -> str:
        return str(self._records_at(np.array([row]))["text"][0])


def _schema(paths: Sequence[KeyPath]) -> dict[str, Any]:
    """The schema that reads these fields as text, and no others."""
    schema: dict[str, Any] = {}
    for key in dict.fromkeys(path[0] for path in paths):
        within = [path[1:] for path in paths if path[0] == key and len(path) > 1]
        schema[key] = pl.Struct(_schema(within)) if within else pl.String
    return schema


def _column_at(frame: pl.DataFrame, path: KeyPath) -> pl.Series:
    column = frame.get_column(path[0])
    for key in path[1:]:
        column = column.struct.unnest().get_column(key)
    return column
