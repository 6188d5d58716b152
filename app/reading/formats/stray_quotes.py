"""Two stray quotation marks make one cell of the rows between them. Its first and last lines then look like rows."""

import re

from ...errors import Answer, BadLine, Problem
from ...text import clipped
from ..numbers import is_measurement, is_missing
from .layout import Layout
from .lines import line_number_at, start_of_line_at
from .records import common_width

_BREAKS_CHECKED = 3_000  # a writer that has quoted so many line breaks rightly leaves no stray marks
_MOST_LABELS = 10  # a column with more distinct cells is free text


def doubt_about_quotes(layout: Layout) -> Problem | None:
    """A question about the first record of several lines that starts and ends with what looks like a row, if any."""
    source = layout.source
    text = source.text
    breaks = source.quoted_breaks_from(layout.start)[:_BREAKS_CHECKED].tolist()
    if not breaks:
        return None
    row_pattern = _row_pattern(layout)
    record_end = 0
    for line_break in breaks:
        if line_break < record_end:  # only a record's first break matters
            continue
        record_start = start_of_line_at(text, line_break)
        record_end = source.next_record_start(line_break + 1)
        last_line_start = start_of_line_at(text, record_end - 1)
        first_line = text[record_start:line_break]
        last_line = text[last_line_start:record_end].rstrip(b"\n")
        if row_pattern.fullmatch(last_line) and row_pattern.fullmatch(first_line):
            reason = f"the quote closes on line {line_number_at(text, last_line_start):,}"
            return _question(BadLine(line_number_at(text, record_start), clipped(first_line.decode().strip()), reason))
    return None


def _question(opening: BadLine) -> Problem:
    answers = (
        Answer("They are rows: the quotation marks are stray", {"quoted_lines": ("rows",)}, is_likely=True),
        Answer("They are text in one cell", {"quoted_lines": ("text",)}),
    )
    return Problem(
        "Quoted text runs over lines that look like rows. What are they?", "quoted_lines", answers, [opening]
    )


def _row_pattern(layout: Layout) -> re.Pattern[bytes]:
    """What a line like the sampled rows matches."""
    separator = re.escape(layout.source.dialect.separator)
    cells = []
    for index in range(common_width(layout.sample)):
        seen = {cell.strip() for cell in layout.sampled_cells(index)}
        cells.append(_cell_pattern(seen, separator))
    return re.compile(f"{separator.join(cells)}\r?".encode())


def _cell_pattern(seen: set[str], separator: str) -> str:
    """A pattern for a number, for one of the labels seen, or for any text. `separator` is escaped."""
    if all(is_measurement(cell) or is_missing(cell) for cell in seen):
        short_with_digit = rf"[^{separator}\d]{{0,8}}+\d[^{separator}]{{0,30}}+"
        missing = "(?i:n/?a|nan|null)?"
        return f'[ "]*+(?:{short_with_digit}|{missing})'
    if len(seen) <= _MOST_LABELS and not any("\n" in cell for cell in seen):
        any_label = "|".join(map(re.escape, seen))
        return f'[ "]*+(?:{any_label})?[ "]*'
    return f"[^{separator}]*+"
