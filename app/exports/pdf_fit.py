"""How a wide table of numbers fits a PDF's page with nothing clipped."""

from dataclasses import dataclass

from ..render.grid import Grid

_FEWEST_COLUMNS = 5  # a table with fewer fits as it is

# In points. The widths are those that A4 can print.
_PORTRAIT_WIDTH = 504
_LANDSCAPE_WIDTH = 750
_LARGEST_TYPE = 7.5
_SMALLEST_UPRIGHT_TYPE = 5.9

_DIGIT_IN_EMS = 0.64

# In digits.
_WIDEST_CELL = 30
_WIDEST_WORD = 24
_ROOM_FOR_TITLES = 22
_ROOM_FOR_JOURNAL_TITLES = 12
_HEADING_LETTER = 0.8
_CELL_PADDING = 1.3


@dataclass(frozen=True)
class Fit:
    shares: list[float]  # of the table's width, in percent, starting with the titles' column
    font_size: float
    is_landscape: bool

    @classmethod
    def of(cls, grid: Grid) -> "Fit | None":
        """None for a table that fits as it is."""
        if len(grid.columns) < _FEWEST_COLUMNS:
            return None
        widths = _column_widths(grid)
        total = sum(widths)
        is_landscape = _PORTRAIT_WIDTH / _DIGIT_IN_EMS / total < _SMALLEST_UPRIGHT_TYPE
        page_width = _LANDSCAPE_WIDTH if is_landscape else _PORTRAIT_WIDTH
        font_size = min(_LARGEST_TYPE, page_width / _DIGIT_IN_EMS / total)
        return cls([100 * width / total for width in widths], font_size, is_landscape)


def _column_widths(grid: Grid) -> list[float]:
    """In digits. An interval goes under its value, and titles, text and headings wrap between words."""
    contents = [_width_of_titles(grid)]
    for texts in zip(*(row.texts for row in grid.rows), strict=True):
        width = max(map(_width_of_cell, texts))
        if grid.source.is_joined:
            width += 1  # for the opening bracket
        contents.append(min(width, _WIDEST_CELL))
    return [
        max(content, _HEADING_LETTER * _longest_word(heading)) + _CELL_PADDING
        for content, heading in zip(contents, grid.headings, strict=True)
    ]


def _width_of_titles(grid: Grid) -> int:
    if grid.source.is_journal:
        room = _ROOM_FOR_JOURNAL_TITLES
    elif any(row.note for row in grid.rows):
        room = _ROOM_FOR_TITLES
    else:
        room = min(grid.widths[0], _ROOM_FOR_TITLES)
    longest_word = max((_longest_word(row.source.title) for row in grid.rows), default=0)
    return max(min(longest_word, _WIDEST_WORD), room)


def _width_of_cell(text: str) -> int:
    value, _, interval = text.partition(" (")
    return max(len(value), len(interval))


def _longest_word(text: str) -> int:
    return max(map(len, text.split()), default=0)
