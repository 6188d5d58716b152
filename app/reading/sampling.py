"""A look at a few lines of a file, split into cells by whichever separator makes a table of them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .names import is_label_name
from .numbers import is_number

SEPARATORS = "\t;|, "
# Blank lines, bare separators, table rules and code fences.
FILLER = r"""^(?:[\s,;|"\x1a]*|[\s|+:,;=-]*(?:--|==|-\s*\|\s*:?-)[\s|+:,;=-]*|\s*(?:```|~~~)\s*\w*\s*)$"""
_FILLER = re.compile(FILLER)
HEAD_BYTES, HEAD_LINES, FEWEST_LINES = 100_000, 400, 30
SPOTS, SPOT_BYTES, SPOT_LINES = 12, 4_000, 25
LINES_FOR_SEPARATOR = 120

csv.field_size_limit(1 << 24)


@dataclass(frozen=True)
class Row:
    line: int  # counted from 0 in the lines given
    raw: list[str]
    cells: list[str]

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def filled_width(self) -> int:
        return max((index for index, cell in enumerate(self.cells, 1) if cell), default=0)


def _lines(block: bytes) -> list[str]:
    return block.decode(errors="replace").replace("\r", "").removesuffix("\n").split("\n")


def head(text: bytes) -> tuple[list[str], int]:
    """The first lines, and where they end."""
    end = count = 0
    while end < len(text) and count < HEAD_LINES and (end < HEAD_BYTES or count < FEWEST_LINES):
        end, count = text.find(b"\n", end) + 1 or len(text), count + 1
    return _lines(text[:end]), end


def spots(text: bytes, start: int) -> Iterator[list[str]]:
    """Runs of lines from across the rest, since a sorted file's head shows one label only."""
    seen = start
    for spot in range(SPOTS):
        position = max(seen, start + (len(text) - start) * spot // SPOTS)
        first = text.find(b"\n", position - 1) + 1
        lines = text[first : first + SPOT_BYTES].split(b"\n")[:-1][:SPOT_LINES] if first else []
        if lines:
            block = b"\n".join(lines)
            seen = first + len(block) + 1
            yield _lines(block)


def tail(text: bytes) -> list[str]:
    return _lines(text[-SPOT_BYTES:])[len(text) > SPOT_BYTES :]


def rows(lines: Iterable[str], separator: str) -> list[Row]:
    """Split lines into cells, leaving out filler."""
    lines = [" ".join(filter(None, re.split("[ \t]", line))) for line in lines] if separator == " " else list(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=any(f'{separator} "' in line for line in lines))
    found, line = [], 0
    for raw in reader:
        if not _FILLER.match(lines[line]):
            found.append(Row(line, raw, [cell.strip() for cell in raw]))
        line = reader.line_num
    return found


def common_width(candidates: Iterable[Row]) -> int:
    widths = Counter(len(row.cells) for row in candidates)
    return min(widths, key=lambda width: (-widths[width], width), default=0)


def find_separator(lines: list[str]) -> str | None:
    """None when no separator gives a row of two cells or more with a number among them."""
    stated = re.match(r'\s*"?sep=([\t;|, ])', lines[0], re.IGNORECASE)
    lines = [line[:2000] for line in lines if not _FILLER.match(line)]
    first_lines, lines = lines[:FEWEST_LINES], lines[-LINES_FOR_SEPARATOR:]
    tables = {separator: rows(lines, separator) for separator in SEPARATORS if any(separator in line for line in lines)}
    if " " in tables:
        tables[" "] = [row for row in tables[" "] if not any(cell.endswith((",", ";")) for cell in row.cells)]
    usable = {key: [row for row in table if len(row.cells) > 1 and row.has_number] for key, table in tables.items()}
    most = max(map(len, usable.values()), default=0)
    if not most:
        return None
    # Where a row's score is missing or bad, a wrong separator can still find a number, so near is enough.
    fitting = [separator for separator, found in usable.items() if len(found) >= 0.6 * most]
    if stated and stated[1] in fitting:
        return stated[1]
    # A field such as gi|12|r makes a second separator fit the rows, but not the header.
    for separator in fitting:
        headers = (row for row in rows(first_lines, separator) if len(row.cells) == common_width(usable[separator]))
        if separator != " " and any(any(map(is_label_name, row.cells)) and not row.has_number for row in headers):
            return separator
    if fitting != [",", " "]:
        return fitting[0]

    def fit(separator: str) -> tuple[int, float]:
        width = common_width(usable[separator])
        cells = [cell for row in usable[separator] for cell in row.cells]
        return sum(len(row.cells) == width for row in tables[separator]), sum(map(is_number, cells)) / len(cells)

    return max(fitting, key=fit)
