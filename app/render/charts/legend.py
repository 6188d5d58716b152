"""The legend under a chart: a key and a label for each series that has one, and for the marker."""

import numpy as np

from .frame import LINE, WIDTH, Frame, text_width, wrapped
from .shapes import draw_dot, draw_series, draw_text, draw_upright
from .spec import Chart, Marker, Series

_WIDEST_IN_TWO_COLUMNS = 19  # ordinary letters

# In points.
_LEFT = 14
_ROW = 15
_KEY_WIDTH = 24
_GAP = 6


def draw_legend(chart: Chart, frame: Frame) -> tuple[str, float]:
    """The legend's SVG, and the y at which the chart ends."""
    entries = [entry for entry in (*chart.series, chart.marker) if entry and entry.label]
    columns = 2 if all(text_width(entry.label) <= _WIDEST_IN_TWO_COLUMNS for entry in entries) else 1
    parts = []
    top = bottom = frame.legend_top
    for place, entry in enumerate(entries):
        column = place % columns
        if column == 0:
            top = bottom
        lines = wrapped(entry.label)
        bottom = top + _ROW + LINE * (len(lines) - 1)
        left = _LEFT + column * WIDTH / 2
        key = _key(entry, left, top + _ROW / 2)
        label = draw_text(lines, left + _KEY_WIDTH + _GAP, (top + bottom) / 2)
        parts.append(f"<g>{key}{label}</g>")
    return f'<g class="legend">{"".join(parts)}</g>', bottom + _GAP


def _key(entry: Series | Marker, left: float, y: float) -> str:
    """A small sample of how the entry is drawn."""
    middle = left + _KEY_WIDTH / 2
    right = left + _KEY_WIDTH
    if isinstance(entry, Marker):
        return draw_upright(middle, y - 6, y + 6) if entry.y is None else draw_dot(middle, y)
    if entry.kind in ("block", "shade", "outline"):
        top, bottom = y - 4, y + 4
        return draw_series(entry, np.array([left, right, right, left, left]), np.array([top, top, bottom, bottom, top]))
    if entry.kind == "points":
        return draw_series(entry, np.array([middle]), np.array([y]))
    return draw_series(entry, np.array([left, right]), np.array([y, y]))
