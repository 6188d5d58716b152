"""What a chart shows, apart from how it is drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...stats.counts import Floats

SeriesKind = Literal["line", "symbols", "points", "bars", "outline", "shade", "block", "reference", "rules", "boxes"]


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
        low, high = float(low), float(high)
        if is_log:
            return cls(f"{label} (log scale)", low / (margin := (high / low) ** 0.02), high * margin, is_log=True)
        size = max(abs(low), abs(high))
        power = max(math.floor(math.log10(size)), -300) if size and not 1e-4 <= size < 1e6 else 0
        low, high = low / (unit := 10.0**power), high / unit
        margin = max((high - low) / 50, size / unit * 1e-9) if high > low else max(abs(low) / 10, 0.5)
        return cls(f"{label} (× 1e{power})" if power else label, low - margin, high + margin, unit=unit)

    def share(self, values: Floats) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        with np.errstate(over="ignore"):
            scaled = np.log10(np.maximum(values, self.low / 1e9)) if self.is_log else values / self.unit
        low, high = np.log10((self.low, self.high)) if self.is_log else (self.low, self.high)
        shares: Floats = (np.clip(scaled, -1e300, 1e300) - low) / (high - low)
        return shares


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
        x, y = np.array([(*one, np.nan, np.nan) for one in ends], float).reshape(-1, 2).T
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
        starts = range(0, len(self.rows), most_rows) if len(self.rows) > most_rows else ()
        parts = [(start, self.rows[start : start + most_rows]) for start in starts]
        return [
            replace(self, rows=rows, y=Axis("", start + len(rows) - 0.5, start - 0.5)) for start, rows in parts
        ] or [self]
