"""The SVG for a series, a marker or a text, at places given in points.

A colour is written as its name in the palette, such as "@ink", until the whole chart is put together.
"""

from collections.abc import Sequence
from html import escape

import numpy as np

from ...stats.counts import Floats
from ...text import printable
from .palette import BLOCKS, SERIES
from .spec import Series

_DASHES = ("none", "7 3", "2 2.4", "9 2.5 2 2.5", "14 4")
_SYMBOLS = (
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0z",  # circle
    "m-3 -3h6v6h-6z",  # square
    "m0 -4l3.8 7h-7.6z",  # triangle
    "m0 -4.2l4.2 4.2l-4.2 4.2l-4.2 -4.2z",  # diamond
    "m0 4l3.8 -7h-7.6z",  # triangle pointing down
    "m-4 0l7 3.8v-7.6z",  # triangle pointing left
    "m4 0l-7 3.8v-7.6z",  # triangle pointing right
)
_SYMBOLS_ON_LINE = 5
_SHORT_LINE = 30  # a shorter one has a single symbol

# As shares of the type's size.
_LINE_SPACING = 1.15
_MIDDLE_TO_BASELINE = 0.35


def draw_text(
    lines: Sequence[str], x: float, y: float, anchor: str = "start", size: float = 10.5, colour: str = "ink"
) -> str:
    """Centred on `y`."""
    first_baseline = y + size * (_MIDDLE_TO_BASELINE - _LINE_SPACING / 2 * (len(lines) - 1))
    elements = []
    for place, line in enumerate(lines):
        baseline = first_baseline + _LINE_SPACING * size * place
        elements.append(
            f'<text x="{x:.1f}" y="{baseline:.1f}" text-anchor="{anchor}" font-size="{size}"'
            f' fill="@{colour}">{escape(printable(line))}</text>'
        )
    return "".join(elements)


def draw_dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.2f}" cy="{y:.2f}" r="4.5" fill="@ink" stroke="@surface" stroke-width="1.5"/>'


def draw_upright(x: float, top: float, bottom: float) -> str:
    return f'<path d="M{x:.2f} {top:.2f}V{bottom:.2f}" stroke="@ink" stroke-width="1.2"/>'


def draw_series(series: Series, x: Floats, y: Floats) -> str:
    """In the series' look, through the places given. A legend's key has places of its own."""
    if series.kind == "points":
        drawn = _symbols(series, x, y, fill=_of_look(SERIES, series))
    else:
        drawn = f'<path d="{_path(x, y)}" {_paint(series)}/>'
    if series.kind == "symbols":
        symbol_x, symbol_y = _spaced_along(x, y, series.look)
        drawn += _symbols(series, symbol_x, symbol_y, fill="surface")
    return f'<g class="{series.kind}">{drawn}</g>'


def _of_look(choices: Sequence[str], series: Series) -> str:
    return choices[series.look % len(choices)]


def _paint(series: Series) -> str:
    """The attributes that fill and stroke its path."""
    colour = _of_look(SERIES, series)
    by_kind = {
        "block": f'fill="@{_of_look(BLOCKS, series)}"',
        "shade": f'fill="@{colour}" fill-opacity="0.2"',
        "outline": f'fill="@{colour}" fill-opacity="{0.2 if series.look else 0.5}" stroke="@{colour}"',
        "reference": 'fill="none" stroke="@muted" stroke-dasharray="2 3"',
        "rules": 'fill="none" stroke="@surface"',
        "boxes": 'fill="none" stroke="@muted"',
        "bars": f'fill="none" stroke="@{colour}" stroke-width="1.5"',
    }
    line = f'fill="none" stroke="@{colour}" stroke-width="1.7" stroke-dasharray="{_of_look(_DASHES, series)}"'
    return by_kind.get(series.kind, line)


def _path(x: Floats, y: Floats) -> str:
    """A line through the places, which NaN breaks."""
    is_drawn = ~np.isnan(x + y)
    follows_drawn = np.append(False, is_drawn[:-1])
    commands = np.where(follows_drawn, "L", "M")
    steps = zip(commands[is_drawn].tolist(), x[is_drawn].tolist(), y[is_drawn].tolist(), strict=True)
    return "".join([f"{command}{across:.2f} {down:.2f}" for command, across, down in steps])


def _symbols(series: Series, x: Floats, y: Floats, fill: str) -> str:
    is_drawn = ~np.isnan(x + y)
    if not is_drawn.any():
        return ""
    shape = _of_look(_SYMBOLS, series)
    centres = zip(x[is_drawn].tolist(), y[is_drawn].tolist(), strict=True)
    path = "".join([f"M{across:.2f} {down:.2f}{shape}" for across, down in centres])
    return f'<path d="{path}" fill="@{fill}" stroke="@{_of_look(SERIES, series)}" stroke-width="1.1"/>'


def _spaced_along(x: Floats, y: Floats, look: int) -> tuple[Floats, Floats]:
    """Places for symbols, spaced along the line, and staggered between lines."""
    step_lengths = np.nan_to_num(np.hypot(np.diff(x), np.diff(y)))
    distances = np.append(0, np.cumsum(step_lengths))
    length = distances[-1]
    if length < _SHORT_LINE:
        shares = np.array([0.5])
    else:
        stagger = (look * 0.17) % 0.8
        shares = (np.arange(_SYMBOLS_ON_LINE) + 0.15 + stagger) / _SYMBOLS_ON_LINE
    return np.interp(length * shares, distances, x), np.interp(length * shares, distances, y)
