"""A value with its interval, or the reason why there is none."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

Number = float | Fraction


@dataclass(frozen=True)
class Interval:
    method: str
    low: float | None = None
    high: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Estimate:
    value: Number | None
    reason: str | None = None
    interval: Interval | None = None
    standard_error: float | None = None


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason)


def as_typed(number: float) -> Fraction:
    """The decimal that a float was typed as: exactly 9/10 for 0.9."""
    return Fraction(repr(float(number)))


def exact_text(number: float) -> str:
    """The shortest text that reads back as this very float, with an exponent only where zeros would be many."""
    text = repr(float(number) + 0.0).removesuffix(".0")
    return f"{Decimal(text):f}" if 1e-10 <= abs(number) < 1e-4 else text
