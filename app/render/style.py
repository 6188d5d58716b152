"""Numbers for people to read. Nothing is rounded before this point."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from app.report import Report
from app.stats.estimate import Interval, Number, as_typed, exact_text

NOT_AVAILABLE = "N/A"
MOST_DECIMALS = 17
# "exact" is never rounded; an "amount" is an expected number of cases.
Kind = Literal["text", "count", "rate", "number", "amount", "exact", "p"]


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

    def show(self, value: Number | str | None, kind: Kind = "rate", decimals: int | None = None) -> str:
        decimals = self.decimals if decimals is None else decimals
        if value is None or isinstance(value, str):
            return NOT_AVAILABLE if value is None else value
        if kind == "exact":
            return exact_text(float(value))
        if kind == "count":
            return f"{int(value):,}"
        if kind == "amount":
            return fixed(value, 0 if value >= 100 else 1 if value >= 1 or not value else 3)
        if kind == "p":
            least = Fraction(1, 10 ** (decimals := max(decimals, 3)))
            return f"<{fixed(least, decimals)}" if value < least else fixed(value, decimals)
        return f"{fixed(value, decimals, 100)}%" if kind == "rate" and self.percent else fixed(value, decimals)

    def span(self, interval: Interval, kind: Kind = "rate") -> str:
        """Both ends, with more decimals if it takes that to tell them apart."""
        if interval.low is None or interval.high is None:
            return NOT_AVAILABLE
        for decimals in range(self.decimals, MOST_DECIMALS + 1):
            low, high = (self.show(end, kind, decimals) for end in (interval.low, interval.high))
            if low != high or kind == "exact":
                break
        return f"{low} to {high}"
