"""Numbers for people to read. Nothing is rounded before this point."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ..report import Report
from ..stats.estimate import Interval, Number, as_typed, exact_text

NOT_AVAILABLE = "N/A"
MOST_DECIMALS = 12
# "exact" is never rounded; an "amount" is an expected number of cases; a "small" number shows three digits.
Kind = Literal["text", "count", "rate", "number", "small", "amount", "exact", "p"]


def fixed(value: Number, decimals: int, scale: int = 1) -> str:
    """Round as on paper: halves away from zero, and no minus on a zero."""
    if isinstance(value, float):
        # The last bits of a float are noise that could hide an exact half.
        value = Fraction(f"{value:.15g}" if decimals < 12 else repr(float(value)))
    top, bottom = abs(value.numerator) * scale * 10**decimals, value.denominator
    whole, part = divmod((2 * top + bottom) // (2 * bottom), 10**decimals)
    sign = "-" if value < 0 and (whole or part) else ""
    return f"{sign}{whole:,}.{part:0{decimals}}" if decimals else f"{sign}{whole:,}"


def stated_percent(share: float) -> str:
    """A share that the user gave, in full: 0.999 is 99.9%."""
    return f"{exact_text(float(as_typed(share) * 100))}%"


def _gap(value: Number, scale: int) -> float:
    """How far a value lies from 0 or ±1, in the units shown."""
    return min(abs(float(value - whole)) for whole in (0, 1 if value > 0 else -1)) * scale


def _decimals_for(gap: float, digits: int) -> int:
    """Enough to show so many digits of a gap."""
    return digits - 1 - math.floor(math.log10(gap) + 1e-12)


def cause(reason: str | None) -> str:
    """Why a figure is undefined, without the aside on what other tools report."""
    return (reason or "").partition(";")[0]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass(frozen=True)
class Style:
    decimals: int
    percent: bool
    level: str

    @classmethod
    def of(cls, report: Report) -> "Style":
        percent, chosen = report.data is None, report.options.decimals
        decimals = (2 if percent else 4) if chosen is None else chosen
        return cls(decimals, percent, stated_percent(report.options.confidence))

    def show(self, value: Number | str | None, kind: Kind = "rate", interval: Interval | None = None) -> str:
        """With its interval, a value takes the same decimals as the ends, so that it is seen to lie between them."""
        if value is None or isinstance(value, str):
            return NOT_AVAILABLE if value is None else value
        if kind == "exact":
            return exact_text(float(value))
        if kind == "count":
            return f"{int(value):,}"
        if kind == "amount":
            decimals = 0 if value >= 100 else 1 if value >= 1 or not value else _decimals_for(float(value), 2)
            return fixed(value, decimals) if decimals <= MOST_DECIMALS else "<0.1"
        if kind == "p":
            least = Fraction(1, 10 ** (decimals := max(self.decimals, 3)))
            if value < least or 1 - least < value < 1:
                return f"<{fixed(least, decimals)}" if value < least else f">{fixed(1 - least, decimals)}"
            return fixed(value, decimals)
        return self._rounded(value, kind, self._decimals(value, kind, interval))

    def span(self, interval: Interval, kind: Kind = "rate", value: Number | None = None) -> str:
        if interval.low is None or interval.high is None:
            return NOT_AVAILABLE
        if kind == "exact":
            return f"{exact_text(interval.low)} to {exact_text(interval.high)}"
        decimals = self._decimals(value, kind, interval)
        return " to ".join(self._rounded(end, kind, decimals) for end in (interval.low, interval.high))

    def _scale(self, kind: Kind) -> int:
        return 100 if kind == "rate" and self.percent else 1

    def _decimals(self, value: Number | None, kind: Kind, interval: Interval | None) -> int:
        """More than asked for, if fewer would make a figure look like 0 or 1, or an interval look like a point."""
        scale, decimals = self._scale(kind), self.decimals
        ends = [end for end in (interval.low, interval.high) if end is not None] if interval else []
        for figure, digits in ((value, 3 if kind == "small" else 2), *((end, 1) for end in ends)):
            gap = 0.0 if figure is None else _gap(figure, scale)
            is_hidden = kind == "small" or gap <= 0.5 * 10.0**-self.decimals
            if gap and is_hidden and (needed := _decimals_for(gap, digits)) <= MOST_DECIMALS:
                decimals = max(decimals, needed)
        while ends and decimals < MOST_DECIMALS + 5 and len({fixed(end, decimals, scale) for end in ends}) == 1:
            decimals += 1
        return decimals

    def _rounded(self, value: Number, kind: Kind, decimals: int) -> str:
        scale, step, side = self._scale(kind), Fraction(1, 10**decimals), ""
        is_noise = kind == "number" and isinstance(value, float) and _gap(value, 1) < 1e-13
        if 0 < _gap(value, scale) < 0.5 * step and not is_noise:  # too near to print apart
            whole = round(value)
            side, value = (">", whole - step / scale) if value < whole else ("<", whole + step / scale)
        return f"{side}{fixed(value, decimals, scale)}{'%' if scale > 1 else ''}"
