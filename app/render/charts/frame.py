"""Where a chart's parts lie, in points. The frame is fixed, so a value's place is known without drawing."""

import textwrap
import unicodedata
from dataclasses import dataclass

import numpy as np

from ...reading.problems import printable
from ...stats.counts import Floats
from .spec import Chart

WIDTH, TOP, RIGHT, LEGEND_ROW, LINE = 330, 8, 14, 15, 14
MARKER_ID = "marker"
WIDEST_LABEL, WIDEST_IN_TWO_COLUMNS = 42, 19


def text_width(text: str) -> float:
    """In ordinary letters: capitals and East Asian characters take more room."""
    return sum(1.8 if unicodedata.east_asian_width(char) in "WF" else 1.25 if char.isupper() else 1 for char in text)


def wrapped(label: str) -> list[str]:
    """A label on as many lines as the chart needs to show all of it."""
    label = printable(label)
    letters = int(WIDEST_LABEL * len(label) / max(text_width(label), 1))
    return textwrap.wrap(label, max(letters, 1), break_on_hyphens=False)


@dataclass(frozen=True)
class Frame:
    left: float
    width: float
    height: float
    legend_top: float
    legend_columns: int
    total_height: float

    @classmethod
    def of(cls, chart: Chart) -> "Frame":
        left = 52 if chart.has_axes else RIGHT
        width = WIDTH - left - RIGHT
        height = width if chart.is_square else 190
        labels = [one.label for one in (*chart.series, chart.marker) if one and one.label]
        columns = 2 if max(map(text_width, labels)) <= WIDEST_IN_TWO_COLUMNS else 1
        legend_top = TOP + height + (25 + LINE * max(len(wrapped(chart.x.label)), 1) if chart.has_axes else 6)
        rows = LEGEND_ROW * -(-len(labels) // columns) + LINE * sum(len(wrapped(label)[1:]) for label in labels)
        return cls(left, width, height, legend_top, columns, legend_top + rows + 6)

    def across(self, shares: Floats) -> Floats:
        return self.left + self.width * np.clip(shares, 0, 1)

    def down(self, shares: Floats) -> Floats:
        return TOP + self.height * (1 - np.clip(shares, 0, 1))
