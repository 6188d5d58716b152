"""What a chart shows, apart from how it is drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...stats.counts import Floats

SeriesKind = Literal["line", "symbols", "points", "bars", "outline", "shade", "block", "reference", "rules", "boxes"]

# An axis whose values are outside this range is labelled in units of a power of ten.
_SMALLEST_PLAIN = 1e-4
_LARGEST_PLAIN = 1e6
_LARGEST_POWER = 300  # which leaves room for arithmetic within the range of floats
_MARGINS_IN_RANGE = 50
_LEAST_MARGIN = 1e-9  # as a share of the values, so that ticks differ


@dataclass(frozen=True)
class Axis:
    """`unit` divides every value, which keeps scores near the ends of the float range drawable."""

    label: str
    low: float = -0.02
    high: float = 1.02
    is_log: bool = False
    is_percent: bool = False
    unit: float = 1.0
    ticks: Sequence[tuple[float, str]] = ()  # in place of round numbers

    @classmethod
    def around(cls, label: str, low: float, high: float, is_log: bool = False) -> "Axis":
        """An axis that holds a range, with a margin at each end."""
        low, high = float(low), float(high)
        if is_log:
            factor = (high / low) ** (1 / _MARGINS_IN_RANGE)
            return cls(f"{label} (log scale)", low / factor, high * factor, is_log=True)
        size = max(abs(low), abs(high))
        power = _power_of_unit(size)
        if power:
            label = f"{label} (× 1e{power})"
        unit = 10.0**power
        low, high = low / unit, high / unit
        margin = _margin(low, high, size / unit)
        return cls(label, low - margin, high + margin, unit=unit)

    def share(self, values: Floats) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        with np.errstate(over="ignore"):
            if self.is_log:
                far_below = self.low / 1e9  # stands in for zero, which has no logarithm
                scaled = np.log10(np.maximum(values, far_below))
                low, high = np.log10((self.low, self.high))
            else:
                scaled = values / self.unit
                low, high = self.low, self.high
        largest = 10.0**_LARGEST_POWER
        shares: Floats = (np.clip(scaled, -largest, largest) - low) / (high - low)
        return shares


def _power_of_unit(size: float) -> int:
    if size == 0 or _SMALLEST_PLAIN <= size < _LARGEST_PLAIN:
        return 0
    return max(math.floor(math.log10(size)), -_LARGEST_POWER)


def _margin(low: float, high: float, size: float) -> float:
    if high > low:
        return max((high - low) / _MARGINS_IN_RANGE, size * _LEAST_MARGIN)
    return max(abs(low) / 10, 0.5)  # around a single value


@dataclass(frozen=True)
class Series:
    """`look` picks a colour, a dash and a symbol, so that series differ in greyscale too. NaN lifts the pen."""

    label: str
    x: Floats
    y: Floats
    kind: SeriesKind = "line"
    look: int = 0

    @classmethod
    def strokes(cls, label: str, ends: Sequence[Sequence[float]], kind: SeriesKind = "bars", look: int = 0) -> "Series":
        """Straight strokes, each given as x, y, x, y."""
        with_pen_lifted = [(*stroke, np.nan, np.nan) for stroke in ends]
        x, y = np.array(with_pen_lifted, float).reshape(-1, 2).T
        return cls(label, x, y, kind, look)


@dataclass(frozen=True)
class Marker:
    """A point, or without `y` a line across the chart."""

    label: str
    x: float
    y: float | None = None


@dataclass(frozen=True)
class Caption:
    """Lines of text, centred on a point."""

    lines: Sequence[str]
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    title: str
    description: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    is_square: bool = False
    has_axes: bool = True
    marker: Marker | None = None
    stops: tuple[Floats, Floats | None] | None = None  # where each threshold of the outline lies
    rows: Sequence[str] = ()  # of a forest plot, from the top: the first lies at y = 0
    captions: Sequence[Caption] = ()
    height: float | None = None

    def pages(self, most_rows: int) -> list["Chart"]:
        """A long forest plot in parts, each with its own axis."""
        if len(self.rows) <= most_rows:
            return [self]
        parts = []
        for start in range(0, len(self.rows), most_rows):
            rows = self.rows[start : start + most_rows]
            downwards = Axis("", low=start + len(rows) - 0.5, high=start - 0.5)
            parts.append(replace(self, rows=rows, y=downwards))
        return parts
