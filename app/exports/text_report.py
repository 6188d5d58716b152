"""A report as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator

from ..render.grid import Grid, lay_out
from ..results import Results
from ..sections import requirements
from ..text import printable

WIDTH = 100
LONGEST_ALIGNED = 45  # a longer cell pushes the rest of its own row along


def text_report(results: Results) -> str:
    blocks = [textwrap.fill(f"Note: {notice.message}", WIDTH) for notice in results.notices]
    for table in results.tables("text"):
        block = "\n".join(_table_lines(lay_out(table, results.style)))
        blocks.insert(0 if table.key == requirements.TABLE_KEY else len(blocks), block)
    for title, text in results.prose.items():
        blocks.append(f"{title.capitalize()}\n{textwrap.fill(text, WIDTH)}")
    lines = "\n\n".join(blocks).split("\n")
    return "".join(f"{printable(line)}\n" for line in lines)


def _table_lines(grid: Grid) -> Iterator[str]:
    formats = _column_formats(grid)
    yield grid.source.title
    yield _aligned(grid.headings, formats)
    for row in grid.rows:
        yield _aligned([row.source.title, *row.texts], formats)
        yield from _indented(row.note, spaces=6)
    for note in grid.notes:
        yield from _indented(note, spaces=2)


def _column_formats(grid: Grid) -> list[str]:
    """A format specification for each column, such as >12. Words go to the left, and numbers to the right."""
    formats = []
    for heading, widest_cell, holds_text in zip(grid.headings, grid.widths, grid.holds_text, strict=True):
        width = min(max(len(heading), widest_cell), LONGEST_ALIGNED)
        formats.append(f"<{width}" if holds_text else f">{width}")
    return formats


def _aligned(texts: list[str], formats: list[str]) -> str:
    cells = [format(text, specification) for text, specification in zip(texts, formats, strict=True)]
    return f"  {'  '.join(cells)}".rstrip()


def _indented(text: str, spaces: int) -> list[str]:
    indent = " " * spaces
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent)
