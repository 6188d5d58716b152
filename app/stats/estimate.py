"""A value with its interval, or the reason why there is none."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from .allowances import Allowance

Number = float | Fraction


@dataclass(frozen=True)
class Interval:
    """With a lower limit alone, it has no upper one."""

    method: str
    low: float | None = None
    high: float | None = None
    reason: str | None = None
    allowances: tuple[Allowance, ...] = ()

    def allowing(self, allowances: Iterable[Allowance]) -> "Interval":
        return replace(self, allowances=tuple(dict.fromkeys((*self.allowances, *allowances))))

    @property
    def description(self) -> str:
        """The method, with the allowances that were added to it."""
        if not self.allowances:
            return self.method
        return f"{self.method}, allowing for {' and '.join(allowance.subject for allowance in self.allowances)}"


@dataclass(frozen=True, repr=False)
class Estimate:
    """A figure. Where it is undefined, `value` is None and `reason` says why."""

    exact: Number | None
    reason: str | None = None
    interval: Interval | None = None
    standard_error: float | None = None

    @property
    def value(self) -> float | None:
        return None if self.exact is None else float(self.exact)

    @property
    def low(self) -> float | None:
        return self.interval.low if self.interval else None

    @property
    def high(self) -> float | None:
        return self.interval.high if self.interval else None

    def __repr__(self) -> str:
        return f"Estimate(value={self.value}, low={self.low}, high={self.high}, reason={self.reason!r})"


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason)


def as_typed(number: Number) -> Fraction:
    """The decimal that a float was typed as: exactly 9/10 for 0.9."""
    return number if isinstance(number, Fraction) else Fraction(repr(float(number)))


def exact_text(number: float) -> str:
    """The shortest text that reads back as this very float, with an exponent only where zeros would be many."""
    text = repr(float(number) + 0.0).removesuffix(".0")
    return f"{Decimal(text):f}" if 1e-10 <= abs(number) < 1e-4 else text
