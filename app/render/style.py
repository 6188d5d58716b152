"""Numbers for people to read. Nothing is rounded before this point."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from ..options import Display
from ..stats.estimate import Interval, Number, as_typed, exact_text
from .wording import reworded

# "exact" is never rounded; an "amount" is an expected number of cases; a "small" number shows three digits.
Kind = Literal["text", "count", "rate", "area", "number", "small", "amount", "exact", "p"]

NOT_AVAILABLE = "N/A"
MOST_DECIMALS = 12
_MOST_DECIMALS_TO_PART_ENDS = 17  # enough to tell any two floats near 1 apart
_FEWEST_P_DECIMALS = 3
_PERCENT_DECIMALS = 2
_JOURNAL_DECIMALS = {"rate": 1, "area": 3, "small": 3, "number": 2, "p": 3}
_NEAR_ONE = 1e-9  # nearer than this, a fraction's gap would be lost in making it a float
_FLOAT_NOISE = 1e-13
_LOGARITHM_NOISE = 1e-12  # keeps a power of ten from falling just short of its exponent


def fixed(value: Number, decimals: int, scale: int = 1) -> str:
    """The value times `scale`, rounded as on paper: halves away from zero, and no minus on a zero."""
    numerator, denominator = _as_ratio(value, decimals)
    size = abs(numerator) * scale * 10**decimals
    rounded = (2 * size + denominator) // (2 * denominator)  # the floor of size / denominator + 1/2
    whole, part = divmod(rounded, 10**decimals)
    sign = "-" if numerator < 0 and rounded else ""
    if decimals == 0:
        return f"{sign}{whole:,}"
    return f"{sign}{whole:,}.{part:0{decimals}}"


def stated_percent(share: float) -> str:
    """A share that the user gave, in full: 0.999 is 99.9%."""
    return f"{exact_text(float(as_typed(share) * 100))}%"


def at_prevalence(stated: float | None) -> str:
    """How a table or a sentence says whose figures it gives. Empty for the sample's."""
    return f"at a prevalence of {stated_percent(stated)}" if stated else ""


def cause(reason: str | None) -> str:
    """Why a figure is undefined, without the aside on what other tools report."""
    why, _, _ = (reason or "").partition(";")
    return why


@dataclass(frozen=True)
class Style:
    decimals: int
    percent: bool
    level: str  # of confidence, such as "95%"
    wording: str | None = None
    is_chosen: bool = True  # whether the user gave the decimals
    is_journal: bool = False

    @classmethod
    def of(cls, display: Display, confidence: float, has_scores: bool) -> "Style":
        usual_decimals = 4 if has_scores else 2
        return cls(
            decimals=usual_decimals if display.decimals is None else display.decimals,
            percent=display.percent or not has_scores,
            level=stated_percent(confidence),
            wording=display.wording,
            is_chosen=display.decimals is not None,
        )

    @property
    def journal(self) -> "Style":
        return replace(self, percent=True, wording=self.wording or "clinical", is_journal=True)

    def words(self, text: str) -> str:
        """Our own text in the user's terms. What stands in quotation marks is theirs, and stays."""
        return reworded(text, self.wording) if self.wording else text

    def show(self, value: Number | str | None, kind: Kind = "rate", interval: Interval | None = None) -> str:
        """The value as text. It takes the same decimals as its interval's ends, so it is seen to lie between them."""
        if value is None:
            return NOT_AVAILABLE
        if isinstance(value, str):
            return value
        if kind == "exact":
            return exact_text(float(value))
        if kind == "count" and value == int(value):
            return f"{int(value):,}"
        if kind in ("count", "amount"):
            return _amount(value)
        if kind == "p":
            return _p_value(value, max(self._usual_decimals(kind), _FEWEST_P_DECIMALS))
        return self._rounded(value, kind, self._decimals(value, kind, interval))

    def roughly(self, rate: float | None) -> str:
        """A rate that is only an estimate of what to expect, with two digits."""
        return replace(self, decimals=0 if self.percent else 2, is_chosen=True).show(rate)

    def ends(self, interval: Interval, kind: Kind, value: Number | None) -> list[str]:
        """Whichever ends the interval has, with the decimals that they share with the value."""
        if kind == "exact":
            return [exact_text(end) for end in _ends_of(interval)]
        decimals = self._decimals(value, kind, interval)
        return [self._rounded(end, kind, decimals) for end in _ends_of(interval)]

    def span(self, interval: Interval, kind: Kind = "rate", value: Number | None = None) -> str:
        """As in 46.94% to 77.88%, or in a journal 46.9–77.9."""
        ends = self.ends(interval, kind, value)
        if not ends:
            return NOT_AVAILABLE
        if len(ends) == 1:
            return f"{ends[0]} or more"
        if not self.is_journal:
            return " to ".join(ends)
        has_sign = any(re.search("[−<>]", end) for end in ends)  # beside which a dash is hard to read
        joint = " to " if has_sign else "–"
        return joint.join(end.removesuffix("%") for end in ends)

    def _usual_decimals(self, kind: Kind) -> int:
        if self.is_chosen:
            return self.decimals
        if self.is_journal:
            return _JOURNAL_DECIMALS[kind]
        if kind == "rate" and self.percent:
            return _PERCENT_DECIMALS
        return self.decimals

    def _scale(self, kind: Kind) -> int:
        return 100 if kind == "rate" and self.percent else 1

    def _decimals(self, value: Number | None, kind: Kind, interval: Interval | None) -> int:
        """More than asked for, if fewer would make a figure look like 0 or 1, or an interval look like a point."""
        ends = _ends_of(interval) if interval else []
        decimals = self._usual_decimals(kind)
        if value is not None:
            decimals = max(decimals, self._decimals_to_reveal(value, kind, digits=3 if kind == "small" else 2))
        for end in ends:
            decimals = max(decimals, self._decimals_to_reveal(end, kind, digits=1))
        if len(ends) == 2:
            low, high = ends
            while decimals < _MOST_DECIMALS_TO_PART_ENDS and _look_alike(low, high, decimals, self._scale(kind)):
                decimals += 1
        return decimals

    def _decimals_to_reveal(self, figure: Number, kind: Kind, digits: int) -> int:
        """Enough for so many digits of its gap from 0 or ±1. It is 0 if the usual will do, or if too many would."""
        gap = _gap(figure, self._scale(kind))
        is_hidden = kind == "small" or gap <= 0.5 * 10.0 ** -self._usual_decimals(kind)
        if gap == 0 or not is_hidden:
            return 0
        needed = _decimals_for(gap, digits)
        return needed if needed <= MOST_DECIMALS else 0

    def _rounded(self, value: Number, kind: Kind, decimals: int) -> str:
        """The value as text. One too near 0 or ±1 to print apart from it is a bound, such as >99.99%."""
        scale = self._scale(kind)
        gap = _gap(value, scale)
        is_noise = kind in ("number", "area") and isinstance(value, float) and gap < _FLOAT_NOISE
        if 0 < gap < 0.5 * 10.0**-decimals and not is_noise:
            text = _as_bound(value, decimals, scale)
        else:
            text = fixed(value, decimals, scale)
        if scale == 100:
            text += "%"
        return text.replace("-", "−") if self.is_journal else text


def _as_ratio(value: Number, decimals: int) -> tuple[int, int]:
    if not isinstance(value, float):
        return value.as_integer_ratio()
    # The last bits of a float are noise that could hide an exact half.
    digits = f"{value:.15g}" if decimals < MOST_DECIMALS else repr(float(value))
    return Decimal(digits).as_integer_ratio()


def _amount(cases: Number) -> str:
    """A number of cases that need not be whole: 123, 12.3, 1.2 or 0.012."""
    if cases >= 100:
        return fixed(cases, 0)
    if cases >= 1 or cases == 0:
        return fixed(cases, 1)
    decimals = _decimals_for(float(cases), digits=2)
    return fixed(cases, decimals) if decimals <= MOST_DECIMALS else "<0.1"


def _p_value(p: Number, decimals: int) -> str:
    least = Fraction(1, 10**decimals)
    if p < least:
        return f"<{fixed(least, decimals)}"
    if 1 - least < p < 1:
        return f">{fixed(1 - least, decimals)}"
    return fixed(p, decimals)


def _as_bound(value: Number, decimals: int, scale: int) -> str:
    whole = round(value)
    step = Fraction(1, scale * 10**decimals)
    if value < whole:
        return f">{fixed(whole - step, decimals, scale)}"
    return f"<{fixed(whole + step, decimals, scale)}"


def _ends_of(interval: Interval) -> list[float]:
    return [end for end in (interval.low, interval.high) if end is not None]


def _look_alike(low: float, high: float, decimals: int, scale: int) -> bool:
    is_narrow = (high - low) * scale < 10.0**-decimals  # which is quicker to tell than rounding both
    return is_narrow and fixed(low, decimals, scale) == fixed(high, decimals, scale)


def _gap(value: Number, scale: int) -> float:
    """How far a value lies from 0 or ±1, in the units shown."""
    size = abs(float(value))
    if abs(size - 1) < _NEAR_ONE:
        return abs(float(value - round(value))) * scale
    return min(size, abs(size - 1)) * scale


def _decimals_for(gap: float, digits: int) -> int:
    """Enough to show so many digits of a gap."""
    return digits - 1 - math.floor(math.log10(gap) + _LOGARITHM_NOISE)
