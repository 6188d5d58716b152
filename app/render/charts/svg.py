"""Any chart as SVG or PNG. Looks are attributes, which a strict content policy allows."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np
from markupsafe import Markup

from ...stats.counts import Floats
from ...text import printable
from .frame import LEGEND_ROW, LINE, TOP, WIDEST_IN_TWO_COLUMNS, WIDEST_ROW_NAME, WIDTH, Frame, text_width, wrapped
from .palette import BLOCKS, COLOURS, SERIES
from .spec import Chart, Marker, Series
from .ticks import ticks_of

DPI = 300
_DASHES = ("none", "7 3", "2 2.4", "9 2.5 2 2.5", "14 4")
_SYMBOLS = (
    "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0z",
    "m-3 -3h6v6h-6z",
    "m0 -4l3.8 7h-7.6z",
    "m0 -4.2l4.2 4.2l-4.2 4.2l-4.2 -4.2z",
    "m0 4l3.8 -7h-7.6z",
    "m-4 0l7 3.8v-7.6z",
    "m4 0l-7 3.8v-7.6z",
)
_FONTS = "'DejaVu Sans', Verdana, Arial, sans-serif"


def svg(chart: Chart, name: str = "chart", is_themed: bool = False) -> Markup:
    """`name` keeps its ids apart from those of other charts on a page. A themed one takes the stylesheet's colours."""
    frame = Frame.of(chart)
    legend, bottom = _legend(chart, frame)
    parts = [
        f'<clipPath id="{name}-plot"><rect x="{frame.left:.1f}" y="{TOP}"'
        f' width="{frame.width:.1f}" height="{frame.height:.1f}"/></clipPath>',
        f'<rect width="{WIDTH}" height="{bottom:.0f}" fill="@surface"/>',
        *(_axes(chart, frame) if chart.has_axes else ()),
        f'<g class="plot" clip-path="url(#{name}-plot)">',
        *(_series(one, frame.across(one.x, 30), frame.down(one.y, 30)) for one in chart.series),
        "</g>",
        *(
            _text(one.lines, float(frame.across(np.array(one.x))), float(frame.down(np.array(one.y))), "middle", 8.5)
            for one in chart.captions
        ),
        _marker(chart.marker, frame) if chart.marker else "",
        f'<g class="legend">{legend}</g>',
    ]
    # Users' text has its quotation marks escaped, so only our own attributes match.
    body = re.sub(
        r'="@(\w+)"', lambda found: f'="var(--{found[1]})"' if is_themed else f'="{COLOURS[found[1]]}"', "".join(parts)
    )
    label = escape(printable(f"{chart.title}. {chart.description}"))
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom:.0f}" role="img" aria-label="{label}"'
        f' font-family="{_FONTS}" stroke-linejoin="round">{body}</svg>'
    )


def png(chart: Chart) -> bytes:
    import resvg_py
    from PIL import Image

    drawn = resvg_py.svg_to_bytes(svg_string=str(svg(chart)), zoom=DPI / 72)
    Image.open(io.BytesIO(drawn)).convert("RGB").save(out := io.BytesIO(), "png", dpi=(DPI, DPI), compress_level=3)
    return out.getvalue()


def stop_positions(chart: Chart) -> str:
    """Where each stop lies in the SVG, so that a click can find the nearest: [x…] or [x…], [y…]."""
    if chart.stops is None:
        return ""
    frame, (x, y) = Frame.of(chart), chart.stops
    return json.dumps(
        np.round([frame.across(x), *([] if y is None else [frame.down(y)])], 1).tolist(), separators=(",", ":")
    )


def _text(
    lines: Sequence[str], x: float, y: float, anchor: str = "start", size: float = 10.5, colour: str = "ink"
) -> str:
    """Centred on `y`."""
    first = y + size * (0.35 - 0.575 * (len(lines) - 1))
    return "".join(
        f'<text x="{x:.1f}" y="{first + 1.15 * size * place:.1f}" text-anchor="{anchor}" font-size="{size}"'
        f' fill="@{colour}">{escape(printable(line))}</text>'
        for place, line in enumerate(lines)
    )


def _axes(chart: Chart, frame: Frame) -> Iterator[str]:
    left, right, bottom = frame.left, frame.left + frame.width, TOP + frame.height
    rows = [(chart.y.high + 0.5 + place, name) for place, name in enumerate(chart.rows)]
    for kind, ticks, place_of in (("x", ticks_of(chart.x), frame.across), ("y", rows or ticks_of(chart.y), frame.down)):
        for place, (_, text) in zip(place_of(np.array([value for value, _ in ticks])).tolist(), ticks, strict=True):
            if kind == "x":
                line, label = (
                    f"M{place:.2f} {TOP}V{bottom:.1f}",
                    _text([text], place, bottom + 10, "middle", 9.5, "muted"),
                )
            else:
                line, label = (
                    f"M{left:.1f} {place:.2f}H{right:.1f}",
                    _text(wrapped(text, WIDEST_ROW_NAME), left - 4, place, "end", 9.5, "muted"),
                )
            yield f'<g class="{kind}-tick"><path d="{line}" stroke="@line" stroke-width="0.6"/>{label}</g>'
    yield f'<path d="M{left:.1f} {TOP}V{bottom:.1f}H{right:.1f}" fill="none" stroke="@muted" stroke-width="0.8"/>'
    lines = wrapped(chart.x.label)
    yield _text(lines, left + frame.width / 2, bottom + 20 + LINE * len(lines) / 2, "middle")
    yield (
        f'<g transform="rotate(-90)">{_text([chart.y.label], -TOP - frame.height / 2, 10, "middle")}</g>'
        if chart.y.label
        else ""
    )


def _path(x: Floats, y: Floats) -> str:
    is_drawn = ~np.isnan(x + y)
    moves = np.where(np.append(False, is_drawn[:-1]), "L", "M")[is_drawn].tolist()
    return "".join(
        [f"{move}{a:.2f} {b:.2f}" for move, a, b in zip(moves, x[is_drawn].tolist(), y[is_drawn].tolist(), strict=True)]
    )


def _symbols(series: Series, x: Floats, y: Floats, fill: str) -> str:
    shape, colour = _SYMBOLS[series.look % len(_SYMBOLS)], SERIES[series.look % len(SERIES)]
    path = _path(x, y).replace("L", "M").replace("M", f"{shape}M").removeprefix(shape)
    return f'<path d="{path}{shape}" fill="@{fill}" stroke="@{colour}" stroke-width="1.1"/>' if path else ""


def _series(series: Series, x: Floats, y: Floats) -> str:
    kind, colour, dash = series.kind, SERIES[series.look % len(SERIES)], _DASHES[series.look % len(_DASHES)]
    looks = {
        "block": f'fill="@{BLOCKS[series.look % len(BLOCKS)]}"',
        "shade": f'fill="@{colour}" fill-opacity="0.2"',
        "outline": f'fill="@{colour}" fill-opacity="{0.2 if series.look else 0.5}" stroke="@{colour}"',
        "reference": 'fill="none" stroke="@muted" stroke-dasharray="2 3"',
        "rules": 'fill="none" stroke="@surface"',
        "boxes": 'fill="none" stroke="@muted"',
        "bars": f'fill="none" stroke="@{colour}" stroke-width="1.5"',
    }
    usual = f'fill="none" stroke="@{colour}" stroke-width="1.7" stroke-dasharray="{dash}"'
    drawn = (
        _symbols(series, x, y, colour) if kind == "points" else f'<path d="{_path(x, y)}" {looks.get(kind, usual)}/>'
    )
    if kind == "symbols":  # spaced along the line, and staggered between lines
        along = np.append(0, np.cumsum(np.nan_to_num(np.hypot(np.diff(x), np.diff(y)))))
        spots = along[-1] * (
            np.array([0.5]) if along[-1] < 30 else (np.arange(5) + 0.15 + series.look * 0.17 % 0.8) / 5
        )
        drawn += _symbols(series, np.interp(spots, along, x), np.interp(spots, along, y), "surface")
    return f'<g class="{kind}">{drawn}</g>'


def _mark(x: float, top: float, bottom: float | None) -> str:
    if bottom is None:
        return f'<circle cx="{x:.2f}" cy="{top:.2f}" r="4.5" fill="@ink" stroke="@surface" stroke-width="1.5"/>'
    return f'<path d="M{x:.2f} {top:.2f}V{bottom:.2f}" stroke="@ink" stroke-width="1.2"/>'


def _marker(marker: Marker, frame: Frame) -> str:
    ends = (TOP, TOP + frame.height) if marker.y is None else (float(frame.down(np.array(marker.y))), None)
    return f'<g class="marker">{_mark(float(frame.across(np.array(marker.x))), *ends)}</g>'


def _legend(chart: Chart, frame: Frame) -> tuple[str, float]:
    """And where it ends."""
    entries = [one for one in (*chart.series, chart.marker) if one and one.label]
    columns = 2 if all(text_width(one.label) <= WIDEST_IN_TWO_COLUMNS for one in entries) else 1
    parts, top, bottom = [], frame.legend_top, frame.legend_top
    for place, one in enumerate(entries):
        lines, left, top = wrapped(one.label), 14 + place % columns * WIDTH / 2, top if place % columns else bottom
        bottom = top + LEGEND_ROW + LINE * (len(lines) - 1)
        y = top + LEGEND_ROW / 2
        if isinstance(one, Marker):
            key = _mark(left + 12, y - 6, y + 6) if one.y is None else _mark(left + 12, y, None)
        elif one.kind in ("block", "shade", "outline"):
            key = _series(one, left + np.array([0.0, 24, 24, 0, 0]), y + np.array([-4.0, -4, 4, 4, -4]))
        else:
            across = left + np.array([12.0] if one.kind == "points" else [0.0, 24])
            key = _series(one, across, np.full(len(across), y))
        parts.append(f"<g>{key}{_text(lines, left + 30, (top + bottom) / 2)}</g>")
    return "".join(parts), bottom + 6
