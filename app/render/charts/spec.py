"""What a chart shows, apart from how it is drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...stats.counts import Floats

SeriesKind = Literal["line", "symbols", "points", "outline", "shade", "block", "reference", "rules"]


@dataclass(frozen=True)
class Axis:
    """`unit` divides every value, which keeps scores near the ends of the float range drawable."""

    label: str
    low: float = -0.02
    high: float = 1.02
    is_log: bool = False
    is_percent: bool = False
    unit: float = 1.0

    @classmethod
    def around(cls, label: str, low: float, high: float) -> "Axis":
        low, high = float(low), float(high)
        size = max(abs(low), abs(high))
        power = max(math.floor(math.log10(size)), -300) if size and not 1e-4 <= size < 1e6 else 0
        low, high = low / (unit := 10.0**power), high / unit
        margin = max((high - low) / 50, size / unit * 1e-9) if high > low else max(abs(low) / 10, 0.5)
        return cls(f"{label} (× 1e{power})" if power else label, low - margin, high + margin, unit=unit)

    def share(self, values: Floats) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        scale = np.log10 if self.is_log else np.asarray
        with np.errstate(over="ignore"):
            shares: Floats = (scale(values / self.unit) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return shares


@dataclass(frozen=True)
class Series:
    """`look` picks a colour together with a dash and a symbol, so that series differ in greyscale too."""

    label: str
    x: Floats
    y: Floats
    kind: SeriesKind = "line"
    look: int = 0


@dataclass(frozen=True)
class Marker:
    """A point, or without `y` a line across the chart."""

    label: str
    x: float
    y: float | None = None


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
