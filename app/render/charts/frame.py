"""Where a chart's parts lie, in points. The frame is fixed, so a value's place is known without drawing."""

import textwrap
import unicodedata
from dataclasses import dataclass

import numpy as np

from ...stats.counts import Floats
from ...text import printable
from .spec import Chart

WIDTH = 330
TOP = 8
LINE = 12  # the height of a line of text
_RIGHT = 14
_LEFT_WITH_AXES = 52
_USUAL_HEIGHT = 190

# The names of a forest plot's rows.
_NAME_MARGIN = 12
_NAME_LETTER_WIDTH = 5.6
_NAME_LINE = 11
_MANY_ROWS = 15  # so many are set closer together

# In ordinary letters.
WIDEST_ROW_NAME = 24
_WIDEST_LABEL = 44
_EAST_ASIAN_WIDTH = 1.8
_CAPITAL_WIDTH = 1.25


def text_width(text: str) -> float:
    """In ordinary letters: capitals and East Asian characters take more room."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return _EAST_ASIAN_WIDTH
    return _CAPITAL_WIDTH if letter.isupper() else 1


def wrapped(label: str, widest: int = _WIDEST_LABEL) -> list[str]:
    """A label on as many lines as the chart needs to show all of it."""
    label = printable(label)
    letters_in_line = int(widest * len(label) / max(text_width(label), 1))
    if len(label) <= letters_in_line:
        return [label]
    return textwrap.wrap(label, max(letters_in_line, 1), break_on_hyphens=False)


@dataclass(frozen=True)
class Frame:
    """The rectangle in which the series are drawn. Its top is at TOP."""

    chart: Chart
    left: float
    width: float
    height: float

    @classmethod
    def of(cls, chart: Chart) -> "Frame":
        row_names = [wrapped(name, WIDEST_ROW_NAME) for name in chart.rows]
        left = _left_margin(chart, row_names)
        width = WIDTH - left - _RIGHT
        return cls(chart, left, width, _height(chart, row_names, width))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return TOP + self.height

    @property
    def legend_top(self) -> float:
        if not self.chart.has_axes:
            return self.bottom + 6
        axis_height = 28 + LINE * len(wrapped(self.chart.x.label))  # of its ticks and its label
        return self.bottom + axis_height

    def across(self, values: Floats, beyond: float = 0) -> Floats:
        """Each value's x. Values past the axis stand at its end, or at most `beyond` times its length further."""
        return self.left + self.width * np.clip(self.chart.x.share(values), -beyond, 1 + beyond)

    def down(self, values: Floats, beyond: float = 0) -> Floats:
        """Each value's y, likewise."""
        return TOP + self.height * (1 - np.clip(self.chart.y.share(values), -beyond, 1 + beyond))

    def x_of(self, value: float) -> float:
        return float(self.across(np.array(value)))

    def y_of(self, value: float) -> float:
        return float(self.down(np.array(value)))


def _left_margin(chart: Chart, row_names: list[list[str]]) -> float:
    if row_names:
        widest = max(text_width(line) for lines in row_names for line in lines)
        return _NAME_MARGIN + _NAME_LETTER_WIDTH * widest
    return _LEFT_WITH_AXES if chart.has_axes else _RIGHT


def _height(chart: Chart, row_names: list[list[str]], width: float) -> float:
    if chart.height:
        return chart.height
    if row_names:
        most_lines = max(map(len, row_names))
        gap = 9 if len(row_names) < _MANY_ROWS else 2
        return len(row_names) * (_NAME_LINE * most_lines + gap)
    return width if chart.is_square else _USUAL_HEIGHT
