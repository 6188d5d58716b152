"""A report as the HTML from which its PDF is laid out."""

from dataclasses import dataclass
from datetime import date

from ..render.grid import Grid
from ..render.templating import standalone
from ..results import Results

# The printable width of A4 in points, and the width of a digit in ems.
PORTRAIT, LANDSCAPE, DIGIT = 504, 750, 0.64
LARGEST_TYPE, SMALLEST_UPRIGHT_TYPE = 7.5, 5.9


@dataclass(frozen=True)
class Fit:
    """How a wide table of numbers fits the page with nothing clipped."""

    shares: list[float]
    font_size: float
    is_landscape: bool

    @classmethod
    def of(cls, grid: Grid) -> "Fit | None":
        """None for a table that fits as it is."""
        if len(grid.columns) < 5:
            return None
        heads = [grid.source.heading, *(column.title for column, _ in grid.columns)]
        # An interval goes under its value, and titles, text and headings wrap between words.
        cells = [[max(text.partition(" (")[::2], key=len) for text in row.texts] for row in grid.rows]
        figures = [min(max(map(len, column)) + grid.source.is_joined, 30) for column in zip(*cells, strict=True)]
        words = (word for row in grid.rows for word in row.source.title.split())
        room = 22 if any(row.note for row in grid.rows) else min(grid.widths[0], 22)
        titles = max(min(max(map(len, words), default=0), 24), 12 if grid.source.is_journal else room)
        widths = [
            max(cell, 0.8 * max(map(len, head.split() or [""]))) + 1.3
            for cell, head in zip([titles, *figures], heads, strict=True)
        ]
        upright, turned = (page / DIGIT / sum(widths) for page in (PORTRAIT, LANDSCAPE))
        is_landscape = upright < SMALLEST_UPRIGHT_TYPE
        size = min(LARGEST_TYPE, turned if is_landscape else upright)
        return cls([100 * width / sum(widths) for width in widths], size, is_landscape)


def html_of(results: Results) -> str:
    return (
        standalone()
        .get_template("report.html")
        .render(report=results, style=results.style, today=date.today(), fit_of=Fit.of)
    )
