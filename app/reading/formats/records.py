"""Text split into records and cells. A quotation mark quotes only if it opens a cell and another one closes it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..numbers import is_missing, is_number
from .lines import start_of_next_line

_BARE_SEPARATORS = r'[\s,;|"\x1a]*'  # or nothing at all. DOS ends a file with \x1a.
_TABLE_RULE = r"[\s|+:,;=-]*(?:--|==|-\s*\|\s*:?-)[\s|+:,;=-]*"
_CODE_FENCE = r"\s*(?:```|~~~)\s*\w*\s*"
FILLER = f"^(?:{_BARE_SEPARATORS}|{_TABLE_RULE}|{_CODE_FENCE})$"
_FILLER_IN_PYTHON = re.compile(FILLER)
_LONGEST_FILLER = 4_999  # characters
_BLANK_LINES = re.compile(rb"[\s,;]*\n")  # a sheet can end in a million of them


@dataclass(frozen=True)
class Record:
    """One row of text. It takes several lines if a quoted cell holds line breaks."""

    start: int
    end: int  # after its line break
    untrimmed: list[str]
    cells: list[str]
    is_quoted: bool  # its first line has a quotation mark

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def filled_cells(self) -> int:
        return sum(1 for cell in self.cells if cell)

    @property
    def filled_width(self) -> int:
        """The number of cells up to the last that is not empty."""
        return max((position for position, cell in enumerate(self.cells, 1) if cell), default=0)

    @property
    def is_comment(self) -> bool:
        """Whether it starts with a # that is not part of a value, as that of #N/A, #12 or #A1 is."""
        first = self.cells[0]
        if not first.startswith("#") or is_missing(first):
            return False
        has_many_cells = len(self.cells) > 2
        if self.is_quoted and has_many_cells:
            return False
        after_hash = first[1:2]
        is_id = after_hash.isdigit() or (after_hash.isalpha() and has_many_cells and self.has_number)
        return not is_id


def common_width(records: Iterable[Record]) -> int:
    """The commonest number of cells above 1, or 0 if there is none. A tie goes to the smaller."""
    widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    return max(widths, key=lambda width: (widths[width], -width), default=0)


@dataclass(frozen=True)
class Dialect:
    separator: str
    spans_lines: bool = True  # whether a quoted cell may hold line breaks

    def records(self, text: bytes, start: int, most_cells: int) -> Iterator[Record]:
        """The records from the start of one on, without filler. Splitting stops at one cell past `most_cells`."""
        while start < len(text):
            if blank_lines := _BLANK_LINES.match(text, start):
                start = blank_lines.end()
                continue
            end = start_of_next_line(text, start)
            line = text[start:end].decode(errors="replace").rstrip("\r\n")
            is_quoted = '"' in line
            if is_quoted:
                untrimmed, end = self._split_quoted(text, start, most_cells)
            else:
                untrimmed = line.split(self.separator, most_cells)
            cells = [cell.strip() for cell in untrimmed]
            is_one_line = text.find(b"\n", start, end - 1) < 0
            if any(cells) and not (is_one_line and _is_filler(line)):
                yield Record(start, end, untrimmed, cells, is_quoted)
            start = end

    def _split_quoted(self, text: bytes, start: int, most_cells: int) -> tuple[list[str], int]:
        """A record's cells without their quoting, and where it ends."""
        separator = self.separator.encode()
        cells: list[str] = []
        position = start
        while len(cells) <= most_cells and (found := self._any_cell.match(text, position)):
            inside_quotes, literal = found.groups()
            cell = literal if inside_quotes is None else inside_quotes.replace(b'""', b'"')
            cells.append(cell.decode(errors="replace"))
            position = found.end()
            if not text.startswith(separator, position):
                break
            position += 1
        return cells, start_of_next_line(text, position)

    @cached_property
    def _any_cell(self) -> re.Pattern[bytes]:
        """Its groups are a quoted cell's inside, and a literal cell. One of them is None."""
        return re.compile(f"{self._quoted_cell}|({self._rest_of_cell})".encode())

    @cached_property
    def cell_with_quotation_mark(self) -> re.Pattern[bytes]:
        """Its groups are a quoted cell's inside, and a literal cell. One of them is None."""
        separator = re.escape(self.separator)
        at_start_of_cell = rf"(?<![^{separator}\n])"
        literal = rf'[^{separator}\n"]*+"{self._rest_of_cell}'
        return re.compile(f"{at_start_of_cell}(?:{self._quoted_cell}|({literal}))".encode())

    @property
    def _quoted_cell(self) -> str:
        padding = "" if self.separator == " " else " *+"
        character = '[^"]' if self.spans_lines else r'[^"\n]'
        at_end_of_cell = rf"(?=[{re.escape(self.separator)}\r\n]|\Z)"
        return f'{padding}"((?:{character}++|"")*+)"{padding}{at_end_of_cell}'

    @property
    def _rest_of_cell(self) -> str:
        return rf"[^{re.escape(self.separator)}\r\n]*+"


def _is_filler(line: str) -> bool:
    return len(line) <= _LONGEST_FILLER and _FILLER_IN_PYTHON.match(line) is not None
