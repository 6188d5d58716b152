"""Any chart as SVG or PNG. Looks are attributes, which a strict content policy allows."""

import io
import json
import re
from html import escape

import numpy as np
from markupsafe import Markup

from ...text import printable
from .frame import LINE, TOP, WIDEST_ROW_NAME, WIDTH, Frame, wrapped
from .legend import draw_legend
from .palette import COLOURS
from .shapes import draw_dot, draw_series, draw_text, draw_upright
from .spec import Chart, Marker
from .ticks import ticks_of

DPI = 300
_POINTS_PER_INCH = 72
_FONTS = "'DejaVu Sans', Verdana, Arial, sans-serif"
_TICK_TYPE = 9.5
_CAPTION_TYPE = 8.5
_FAR_OUTSIDE = 30  # times the frame's size. A line that leaves the frame keeps its slope, and is clipped.
# Users' text has its quotation marks escaped, so only our own attributes match.
_NAMED_COLOUR = re.compile(r'="@(\w+)"')


def svg(chart: Chart, name: str = "chart", is_themed: bool = False) -> Markup:
    """The chart as an element.

    `name` keeps its ids apart from those of other charts on a page. A themed one takes the stylesheet's colours.
    """
    frame = Frame.of(chart)
    legend, height = draw_legend(chart, frame)
    parts = [
        f'<clipPath id="{name}-plot"><rect x="{frame.left:.1f}" y="{TOP}"'
        f' width="{frame.width:.1f}" height="{frame.height:.1f}"/></clipPath>',
        f'<rect width="{WIDTH}" height="{height:.0f}" fill="@surface"/>',
    ]
    if chart.has_axes:
        parts += _axes(chart, frame)
    parts.append(f'<g class="plot" clip-path="url(#{name}-plot)">')
    for series in chart.series:
        parts.append(draw_series(series, frame.across(series.x, _FAR_OUTSIDE), frame.down(series.y, _FAR_OUTSIDE)))
    parts.append("</g>")
    for caption in chart.captions:
        parts.append(draw_text(caption.lines, frame.x_of(caption.x), frame.y_of(caption.y), "middle", _CAPTION_TYPE))
    if chart.marker:
        parts.append(_marker(chart.marker, frame))
    parts.append(legend)

    body = _coloured("".join(parts), is_themed)
    label = escape(printable(f"{chart.title}. {chart.description}"))
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}" role="img" aria-label="{label}"'
        f' font-family="{_FONTS}" stroke-linejoin="round">{body}</svg>'
    )


def png(chart: Chart) -> bytes:
    import resvg_py
    from PIL import Image

    drawn = resvg_py.svg_to_bytes(svg_string=str(svg(chart)), zoom=DPI / _POINTS_PER_INCH)
    opaque = Image.open(io.BytesIO(drawn)).convert("RGB")
    file = io.BytesIO()
    opaque.save(file, "png", dpi=(DPI, DPI), compress_level=3)
    return file.getvalue()


def stop_positions(chart: Chart) -> str:
    """Where each stop lies in the SVG, so that a click can find the nearest: [x…] or [x…], [y…]."""
    if chart.stops is None:
        return ""
    frame = Frame.of(chart)
    x, y = chart.stops
    positions = [frame.across(x)]
    if y is not None:
        positions.append(frame.down(y))
    return json.dumps(np.round(positions, 1).tolist(), separators=(",", ":"))


def _coloured(body: str, is_themed: bool) -> str:
    """With each colour's name replaced by the stylesheet's variable, or else by the palette's value."""
    if is_themed:
        return _NAMED_COLOUR.sub(r'="var(--\1)"', body)
    return _NAMED_COLOUR.sub(lambda found: f'="{COLOURS[found[1]]}"', body)


def _axes(chart: Chart, frame: Frame) -> list[str]:
    corner = f"M{frame.left:.1f} {TOP}V{frame.bottom:.1f}H{frame.right:.1f}"
    x_label = wrapped(chart.x.label)
    parts = [
        *_x_ticks(chart, frame),
        *_y_ticks(chart, frame),
        f'<path d="{corner}" fill="none" stroke="@muted" stroke-width="0.8"/>',
        draw_text(x_label, frame.left + frame.width / 2, frame.bottom + 20 + LINE * len(x_label) / 2, "middle"),
    ]
    if chart.y.label:
        y_label = draw_text([chart.y.label], -TOP - frame.height / 2, 10, "middle")
        parts.append(f'<g transform="rotate(-90)">{y_label}</g>')
    return parts


def _x_ticks(chart: Chart, frame: Frame) -> list[str]:
    ticks = ticks_of(chart.x)
    places = frame.across(np.array([value for value, _ in ticks])).tolist()
    parts = []
    for x, (_, text) in zip(places, ticks, strict=True):
        label = draw_text([text], x, frame.bottom + 10, "middle", _TICK_TYPE, "muted")
        parts.append(_tick("x", f"M{x:.2f} {TOP}V{frame.bottom:.1f}", label))
    return parts


def _y_ticks(chart: Chart, frame: Frame) -> list[str]:
    """A forest plot has one for each row."""
    first_row = chart.y.high + 0.5
    ticks = [(first_row + place, name) for place, name in enumerate(chart.rows)] or ticks_of(chart.y)
    places = frame.down(np.array([value for value, _ in ticks])).tolist()
    parts = []
    for y, (_, text) in zip(places, ticks, strict=True):
        label = draw_text(wrapped(text, WIDEST_ROW_NAME), frame.left - 4, y, "end", _TICK_TYPE, "muted")
        parts.append(_tick("y", f"M{frame.left:.1f} {y:.2f}H{frame.right:.1f}", label))
    return parts


def _tick(axis: str, grid_line: str, label: str) -> str:
    return f'<g class="{axis}-tick"><path d="{grid_line}" stroke="@line" stroke-width="0.6"/>{label}</g>'


def _marker(marker: Marker, frame: Frame) -> str:
    x = frame.x_of(marker.x)
    mark = draw_upright(x, TOP, frame.bottom) if marker.y is None else draw_dot(x, frame.y_of(marker.y))
    return f'<g class="marker">{mark}</g>'
