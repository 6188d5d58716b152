"""A report as plain text, for a terminal."""

import textwrap
from collections.abc import Iterator

from ..render.grid import Grid, lay_out
from ..results import Results
from ..text import printable

WIDTH = 100
LONGEST_ALIGNED = 45


def text_report(results: Results) -> str:
    blocks = [textwrap.fill(f"Note: {notice.message}", WIDTH) for notice in results.notices]
    blocks += ["\n".join(_lines(lay_out(table, results.style))) for table in results.tables("text")]
    blocks += [f"{title.capitalize()}\n{textwrap.fill(text, WIDTH)}" for title, text in results.prose.items()]
    return "\n".join(map(printable, "\n\n".join(blocks).split("\n"))) + "\n"


def _lines(grid: Grid) -> Iterator[str]:
    heads = [grid.source.heading, *(column.title for column, _ in grid.columns)]
    widths = [min(max(len(head), width), LONGEST_ALIGNED) for head, width in zip(heads, grid.widths, strict=True)]
    sides = "<" + "".join("<" if column.is_text else ">" for column, _ in grid.columns)

    def line(texts: list[str]) -> str:
        cells = (f"{text:{side}{width}}" for text, side, width in zip(texts, sides, widths, strict=True))
        return f"  {'  '.join(cells)}".rstrip()

    yield grid.source.title
    yield line(heads)
    for row in grid.rows:
        yield line([row.source.title, *row.texts])
        yield from textwrap.wrap(row.note, WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6)
    for note in grid.notes:
        yield from textwrap.wrap(note, WIDTH, initial_indent="  ", subsequent_indent="  ")
