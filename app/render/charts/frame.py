"""Where a chart's parts lie, in points. The frame is fixed, so a value's place is known without drawing."""

import textwrap
import unicodedata
from dataclasses import dataclass

import numpy as np

from ...stats.counts import Floats
from ...text import printable
from .spec import Chart

WIDTH, TOP, RIGHT, LEGEND_ROW, LINE = 330, 8, 14, 15, 12
WIDEST_LABEL, WIDEST_IN_TWO_COLUMNS, WIDEST_ROW_NAME = 44, 19, 24


def text_width(text: str) -> float:
    """In ordinary letters: capitals and East Asian characters take more room."""
    return sum(1.8 if unicodedata.east_asian_width(char) in "WF" else 1.25 if char.isupper() else 1 for char in text)


def wrapped(label: str, widest: int = WIDEST_LABEL) -> list[str]:
    """A label on as many lines as the chart needs to show all of it."""
    label = printable(label)
    letters = int(widest * len(label) / max(text_width(label), 1))
    return [label] if len(label) <= letters else textwrap.wrap(label, max(letters, 1), break_on_hyphens=False)


@dataclass(frozen=True)
class Frame:
    chart: Chart
    left: float
    width: float
    height: float

    @classmethod
    def of(cls, chart: Chart) -> "Frame":
        names = [wrapped(name, WIDEST_ROW_NAME) for name in chart.rows]
        left = (
            12 + 5.6 * max(text_width(line) for lines in names for line in lines)
            if names
            else 52
            if chart.has_axes
            else RIGHT
        )
        width = WIDTH - left - RIGHT
        height = (
            len(names) * (11 * max(map(len, names)) + (9 if len(names) < 15 else 2))
            if names
            else width
            if chart.is_square
            else 190
        )
        return cls(chart, left, width, chart.height or height)

    @property
    def legend_top(self) -> float:
        return TOP + self.height + (28 + LINE * len(wrapped(self.chart.x.label)) if self.chart.has_axes else 6)

    def across(self, values: Floats, beyond: float = 0) -> Floats:
        """Values past the axis stand at its end, or as far beyond it as allowed."""
        return self.left + self.width * np.clip(self.chart.x.share(values), -beyond, 1 + beyond)

    def down(self, values: Floats, beyond: float = 0) -> Floats:
        return TOP + self.height * (1 - np.clip(self.chart.y.share(values), -beyond, 1 + beyond))
