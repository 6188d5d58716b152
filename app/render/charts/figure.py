"""Any chart, drawn by matplotlib."""

import io
import warnings
from functools import cache
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ...stats.estimate import exact_text
from .frame import LEGEND_ROW, MARKER_ID, TOP, WIDTH, Frame, wrapped
from .palette import BLOCKS, COLOURS, SERIES
from .spec import Axis, Chart, Marker, Series

FONT_SIZE = 10.5
_DASHES = ("solid", (0, (4, 1.6)), (0, (1, 1.3)), (0, (5, 1.4, 1, 1.4)), (0, (8, 2)))
_SYMBOLS = "os^DvPX<>*"
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS", "Nirmala UI")


@cache
def _settings() -> dict[Any, Any]:
    installed = fontManager.get_font_names()
    return {
        **{key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"},  # not the user's matplotlibrc
        "font.family": ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in installed)],
        "font.size": FONT_SIZE,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "fourfold",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": COLOURS["muted"],
        "axes.axisbelow": True,
        "grid.color": COLOURS["line"],
        "grid.linewidth": 0.6,
        "figure.facecolor": COLOURS["surface"],
        "axes.facecolor": "none",
        **dict.fromkeys(("text.color", "axes.labelcolor"), COLOURS["ink"]),
        **dict.fromkeys(("xtick.color", "ytick.color"), COLOURS["muted"]),
        **dict.fromkeys(("xtick.labelsize", "ytick.labelsize"), FONT_SIZE - 1),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
    }


def save(chart: Chart, format_: Literal["svg", "png"]) -> bytes:
    out = io.BytesIO()
    with mpl.rc_context(_settings()), warnings.catch_warnings():
        # An SVG's text is drawn by its viewer, which has its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type")) if format_ == "svg" else {"Title": chart.title}
        _figure(chart).savefig(out, format=format_, dpi=300, metadata=metadata)
    return out.getvalue()


def _figure(chart: Chart) -> Figure:
    frame = Frame.of(chart)
    tall = frame.total_height
    figure = Figure(figsize=(WIDTH / 72, tall / 72))
    axes = figure.add_axes(
        (frame.left / WIDTH, 1 - (TOP + frame.height) / tall, frame.width / WIDTH, frame.height / tall)
    )
    _set_up(axes, chart, frame)
    entries = [(_series(axes, series, chart), series.label) for series in chart.series]
    if chart.marker:
        entries.append((_marker(axes, chart.marker, chart), chart.marker.label))
    figure.legend(
        [artist for artist, label in entries if label],
        ["\n".join(wrapped(label)) for _, label in entries if label],
        loc="upper left",
        bbox_to_anchor=(10 / WIDTH, 1 - frame.legend_top / tall),
        ncols=frame.legend_columns,
        frameon=False,
        borderaxespad=0,
        handlelength=2.4,
        handletextpad=0.5,
        columnspacing=1,
        labelspacing=(LEGEND_ROW - FONT_SIZE) / FONT_SIZE - 0.05,
    )
    return figure


def _set_up(axes: Axes, chart: Chart, frame: Frame) -> None:
    axes.set(
        xscale="log" if chart.x.is_log else "linear", xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high)
    )
    if not chart.has_axes:
        axes.set_axis_off()
        return
    axes.grid()
    # With every position given, matplotlib has no text to measure twice.
    axes.set_title("", y=1)
    axes.xaxis.set_label_coords(0.5, -20 / frame.height)
    axes.yaxis.set_label_coords(-37 / frame.width, 0.5)
    for drawn, axis in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        drawn.set_label_text("\n".join(wrapped(axis.label)))
        drawn.set_major_locator(_locator(axis))
        drawn.set_minor_locator(NullLocator())
        drawn.set_major_formatter(FuncFormatter(_percent_label if axis.is_percent else _number_label))


def _percent_label(value: float, position: int) -> str:
    return f"{exact_text(float(f'{abs(round(value * 100, 14)):.6g}'))}%"  # a share below the line is still a share


def _number_label(value: float, position: int) -> str:
    return f"{round(value, 15) + 0.0:.12g}"


def _locator(axis: Axis) -> LogLocator | MaxNLocator:
    has_long_labels = axis.high - axis.low < 1e-4 * abs(axis.high)
    return (
        LogLocator(numticks=6 if axis.low >= 1e-5 else 4)
        if axis.is_log
        else MaxNLocator(2 if has_long_labels else 6, steps=[1, 2, 5, 10])
    )


def _series(axes: Axes, series: Series, chart: Chart) -> Artist:
    x, y, kind = series.x / chart.x.unit, series.y, series.kind
    colour, dash = SERIES[series.look % len(SERIES)], _DASHES[series.look % len(_DASHES)]
    if kind == "block":
        return axes.fill(x, y, facecolor=BLOCKS[series.look], linewidth=0)[0]
    if kind in ("shade", "outline"):
        edge = {"edgecolor": colour, "linewidth": 1.2} if kind == "outline" else {"linewidth": 0}
        return axes.fill(x, y, facecolor=(colour, 0.5 if kind == "outline" and not series.look else 0.2), **edge)[0]
    symbol = {"marker": _SYMBOLS[series.look], "markersize": 5}
    hollow = {"markersize": 6.5, "markerfacecolor": COLOURS["surface"], "linewidth": 1.4}
    looks: dict[str, dict[str, Any]] = {
        "line": {},
        "symbols": {**symbol, **hollow, "markevery": (0.03 + series.look / 50, 0.2)},
        "points": {**symbol, "linestyle": "none"},
        "reference": {"color": COLOURS["muted"], "linewidth": 1, "linestyle": (0, (2, 3))},
        "rules": {"color": COLOURS["surface"], "linewidth": 1},
    }
    look: dict[str, Any] = {"color": colour, "linestyle": dash, "linewidth": 1.8}
    return axes.plot(x, y, **look | looks[kind])[0]


def _marker(axes: Axes, marker: Marker, chart: Chart) -> Artist:
    """A marker beyond the axis stands at its end."""
    x = float(chart.x.share(np.array(marker.x)).clip(0, 1))
    common: dict[str, Any] = {"transform": axes.transAxes, "color": COLOURS["ink"], "clip_on": False, "gid": MARKER_ID}
    if marker.y is None:
        return axes.plot([x, x], [0, 1], linewidth=1.2, **common)[0]
    y = float(chart.y.share(np.array(marker.y)))
    return axes.plot([x], [y], "o", markersize=9, markeredgecolor=COLOURS["surface"], markeredgewidth=1.5, **common)[0]
