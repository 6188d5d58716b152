"""A strictly quoted text, entered at any record without reading the records before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ..table import HEAD_ROWS, SPOT_ROWS, SPOTS
from .lines import line_ends, line_number_at, start_of_next_line
from .records import Dialect, Record

# Long rows make for a shorter sample.
HEAD_BYTES = 100_000
FEWEST_HEAD_ROWS = 30
_SPOT_BYTES = 4_000


@dataclass(frozen=True)
class DelimitedText:
    """Positions are offsets in `text`, in bytes."""

    text: bytes
    dialect: Dialect
    quoted_breaks: np.ndarray  # the positions, in order, of the line breaks that do not end a record
    most_cells: int  # that a record is split into

    def head(self, start: int) -> list[Record]:
        """The first records from `start` on."""
        head = []
        for record in islice(self._records(start), HEAD_ROWS):
            head.append(record)
            if record.end - start > HEAD_BYTES and len(head) >= FEWEST_HEAD_ROWS:
                break
        return head

    def spots(self, start: int) -> list[Record]:
        """Runs of records from across the text after `start`, since a sorted file's head shows one label only."""
        records = []
        sampled_to = start
        for spot in range(SPOTS):
            evenly_spaced = start + (len(self.text) - start) * spot // SPOTS
            run_start = self.next_record_start(max(sampled_to, evenly_spaced))
            for record in islice(self._records(run_start), SPOT_ROWS):
                records.append(record)
                sampled_to = record.end
                if sampled_to > run_start + _SPOT_BYTES:
                    break
        return records

    def tail(self, start: int) -> list[Record]:
        """The last records, none of which lies before `start`."""
        near_end = max(len(self.text) - _SPOT_BYTES, start)
        return list(self._records(self.next_record_start(near_end)))

    def has_records_from(self, start: int) -> bool:
        return next(self._records(start), None) is not None

    def count_rows_from(self, start: int) -> int:
        """How many rows polars finds from here to the end, filler included."""
        lines = self.text.count(b"\n", start)
        if not self.text.endswith(b"\n"):
            lines += 1
        return lines - len(self.quoted_breaks_from(start))

    def quoted_breaks_from(self, start: int) -> np.ndarray:
        first = np.searchsorted(self.quoted_breaks, start)
        return self.quoted_breaks[first:]

    def next_record_start(self, position: int) -> int:
        """The start of the first record from here on, or the text's length if there is none."""
        if position == 0:
            return 0
        start = start_of_next_line(self.text, position - 1)
        while start < len(self.text) and self._is_quoted_break(start - 1):
            start = start_of_next_line(self.text, start)
        return start

    def _is_quoted_break(self, position: int) -> bool:
        later = self.quoted_breaks_from(position)
        return len(later) > 0 and later[0] == position

    def _records(self, start: int) -> Iterator[Record]:
        return self.dialect.records(self.text, start, self.most_cells)


class RowFinder:
    """Where the rows that polars reads lie in the text. Row 0 starts at `start`.

    Finding every line takes a pass over the text, so that waits until a row's text is wanted.
    """

    def __init__(self, source: DelimitedText, start: int) -> None:
        self._source = source
        self._start = start
        self.lines_above = line_number_at(source.text, start) - 1

    def line_numbers(self, rows: np.ndarray) -> np.ndarray:
        """The line on which each row starts, counted from 1."""
        lines: np.ndarray = self._first_lines(rows) + 1
        return lines

    def texts(self, rows: np.ndarray) -> list[bytes]:
        """Each row as it is written, without its last line feed."""
        if len(rows) == 0:
            return []
        first_lines = self._first_lines(rows)
        last_lines = self._first_lines(rows + 1) - 1
        starts = np.where(first_lines > 0, self._line_ends[first_lines - 1] + 1, 0)
        ends = self._line_ends[last_lines]
        text = self._source.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def _first_lines(self, rows: np.ndarray) -> np.ndarray:
        """The line on which each row starts, counted from 0."""
        if self._last_lines is None:
            return np.array(rows + self.lines_above)
        return np.where(rows > 0, self._last_lines[rows - 1] + 1, self.lines_above)

    @cached_property
    def _last_lines(self) -> np.ndarray | None:
        """The line on which each row ends, counted from 0, or None if every row is one line."""
        breaks = self._source.quoted_breaks_from(self._start)
        if len(breaks) == 0:
            return None
        lines = np.delete(np.arange(len(self._line_ends)), np.searchsorted(self._line_ends, breaks))
        return lines[lines >= self.lines_above]

    @cached_property
    def _line_ends(self) -> np.ndarray:
        return line_ends(self._source.text)
