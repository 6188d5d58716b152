"""Text split into records and cells. A quotation mark quotes only if it opens a cell and another one closes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..numbers import is_number

# Blank lines, bare separators, table rules and code fences.
FILLER = r"""^(?:[\s,;|"\x1a]*|[\s|+:,;=-]*(?:--|==|-\s*\|\s*:?-)[\s|+:,;=-]*|\s*(?:```|~~~)\s*\w*\s*)$"""
_FILLER = re.compile(FILLER)
_BLANK_LINES = re.compile(rb"[\s,;]*\n")  # a sheet can end in a million of them
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Record:
    start: int
    end: int  # after its line break
    raw: list[str]
    cells: list[str]
    is_quoted: bool

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def filled_width(self) -> int:
        return max((index for index, cell in enumerate(self.cells, 1) if cell), default=0)


@dataclass(frozen=True)
class Dialect:
    separator: str
    spans_lines: bool = True  # whether a quoted cell may hold line breaks

    def records(self, text: bytes, start: int, most_cells: int) -> Iterator[Record]:
        """From the start of a record on, without filler."""
        separator, (cell, _) = self.separator.encode(), _patterns(self)
        while start < len(text):
            if blank := _BLANK_LINES.match(text, start):
                start = blank.end()
                continue
            end = text.find(b"\n", start) + 1 or len(text)
            line = text[start:end].decode(errors="replace").rstrip("\r\n")
            if '"' not in line:
                raw = line.split(self.separator, most_cells)
            else:
                raw, at = [], start
                while len(raw) <= most_cells and (found := cell.match(text, at)):
                    raw.append(
                        (found[2] if found[1] is None else found[1].replace(b'""', b'"')).decode(errors="replace")
                    )
                    if text[(at := found.end()) : at + 1] != separator:
                        break
                    at += 1
                end = text.find(b"\n", at) + 1 or len(text)
            cells = [one.strip() for one in raw]
            if any(cells) and not (text.find(b"\n", start, end - 1) < 0 and len(line) < 5000 and _FILLER.match(line)):
                yield Record(start, end, raw, cells, '"' in line)
            start = end

    def strictly_quoted(self, text: bytes) -> tuple[bytes, np.ndarray]:
        """The text with any loose quoting mended, as polars needs it, and where its line breaks lie inside quotes."""
        breaks = self._quoted_breaks(text) if b'"' in text else np.empty(0, np.intp)
        if breaks is None or (len(breaks) and not self.spans_lines):
            text = _patterns(self)[1].sub(
                lambda cell: b'"%b"' % (cell[2].replace(b'"', b'""') if cell[1] is None else cell[1]), text
            )
            breaks = self._quoted_breaks(text)
        return text, np.empty(0, np.intp) if breaks is None else breaks

    def _quoted_breaks(self, text: bytes) -> np.ndarray | None:
        """None unless every quote stands at a cell's edge or is doubled. It works on one bit for each byte."""
        octets, is_open, found = np.frombuffer(text, np.uint8), False, []
        for start in range(0, len(text), _BLOCK):
            size = min(_BLOCK, len(text) - start)
            block = np.full(-(-size // 64) * 64 + 2, 10, np.uint8)  # with a byte from either side
            around = octets[max(start - 1, 0) : start + size + 1]
            block[not start :][: len(around)] = around
            is_quote, is_break = block == 34, block == 10
            is_edge = is_quote | is_break | (block == 13) | (block == ord(self.separator))
            quotes = _bits(is_quote[1:-1])
            inside = quotes.copy()
            for shift in (1, 2, 4, 8, 16, 32):  # a running parity: set from an opening quote up to its closing one
                inside ^= inside << np.uint64(shift)
            ends_open = np.logical_xor.accumulate(inside >> np.uint64(63) == 1) ^ is_open
            inside[np.append(is_open, ends_open[:-1])] ^= ~np.uint64(0)
            is_open = bool(ends_open[-1])
            if (quotes & ~(inside & _bits(is_edge[:-2]) | ~inside & _bits(is_edge[2:]))).any():
                return None
            if (breaks := inside & _bits(is_break[1:-1])).any():
                found.append(start + np.flatnonzero(np.unpackbits(breaks.view(np.uint8), bitorder="little").view(bool)))
        return None if is_open else np.concatenate([np.empty(0, np.intp), *found])


def _bits(mask: np.ndarray) -> np.ndarray:
    return np.packbits(mask, bitorder="little").view("<u8")


@cache
def _patterns(dialect: Dialect) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Any cell, and any cell with a quotation mark. Group 1 is a quoted cell's inside, and group 2 a literal cell."""
    separator, padding = re.escape(dialect.separator), "" if dialect.separator == " " else " *+"
    inside = '[^"]' if dialect.spans_lines else r'[^"\n]'
    quoted = rf'{padding}"((?:{inside}++|"")*+)"{padding}(?=[{separator}\r\n]|\Z)'
    literal = rf"[^{separator}\r\n]*+"
    with_mark = rf'(?<![^{separator}\n])(?:{quoted}|([^{separator}\n"]*+"{literal}))'
    return re.compile(f"{quoted}|({literal})".encode()), re.compile(with_mark.encode())


def line_ends(text: bytes) -> np.ndarray:
    """Where each line's break lies, or would."""
    octets = np.frombuffer(text, np.uint8)
    blocks = [start + np.flatnonzero(octets[start : start + _BLOCK] == 10) for start in range(0, len(text), _BLOCK)]
    return np.concatenate([*blocks, np.array([] if text.endswith(b"\n") else [len(text)], np.intp)])
