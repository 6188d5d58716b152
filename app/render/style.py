"""Numbers for people to read. Nothing is rounded before this point."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from ..options import Display
from ..stats.estimate import Interval, Number, as_typed, exact_text

NOT_AVAILABLE = "N/A"
MOST_DECIMALS = 12
# "exact" is never rounded; an "amount" is an expected number of cases; a "small" number shows three digits.
Kind = Literal["text", "count", "rate", "area", "number", "small", "amount", "exact", "p"]
_JOURNAL_DECIMALS = {"rate": 1, "area": 3, "small": 3, "number": 2, "p": 3}
_TERMS = {
    "clinical": {
        "true positive rate (sensitivity, recall)": "sensitivity",
        "true positive rate (recall)": "sensitivity",
        "positive predictive value (precision)": "positive predictive value",
        "recall": "sensitivity",
        "precision": "PPV",
    },
    "ml": {
        "true positive rate (sensitivity, recall)": "recall",
        "true positive rate (recall)": "recall",
        "positive predictive value (precision)": "precision",
        "positive predictive value": "precision",
        "sensitivity": "recall",
        "ppv": "precision",
    },
}
_FIXED_PHRASES = r"“[^”]*”|average precision|precision-recall"


@lru_cache(maxsize=1024)
def _reworded(text: str, wording: str) -> str:
    terms = _TERMS[wording]

    def reword(found: re.Match[str]) -> str:
        if (new := terms.get(found[0].lower())) is None:
            return found[0]
        is_capital = found[0][0].isupper() and (found[0] != "PPV" or not found.start())
        return new[0].upper() + new[1:] if is_capital else new

    return re.sub(rf"{_FIXED_PHRASES}|\b(?:{'|'.join(map(re.escape, terms))})(?!\w)", reword, text, flags=re.IGNORECASE)


def fixed(value: Number, decimals: int, scale: int = 1) -> str:
    """Round as on paper: halves away from zero, and no minus on a zero."""
    if isinstance(value, float):
        # The last bits of a float are noise that could hide an exact half.
        top, bottom = Decimal(f"{value:.15g}" if decimals < 12 else repr(float(value))).as_integer_ratio()
    else:
        top, bottom = value.as_integer_ratio()
    is_negative, top = top < 0, abs(top) * scale * 10**decimals
    whole, part = divmod((2 * top + bottom) // (2 * bottom), 10**decimals)
    sign = "-" if is_negative and (whole or part) else ""
    return f"{sign}{whole:,}.{part:0{decimals}}" if decimals else f"{sign}{whole:,}"


def stated_percent(share: float) -> str:
    """A share that the user gave, in full: 0.999 is 99.9%."""
    return f"{exact_text(float(as_typed(share) * 100))}%"


def at_prevalence(stated: float | None) -> str:
    """How a table or a sentence says whose figures it gives. Empty for the sample's."""
    return f"at a prevalence of {stated_percent(stated)}" if stated else ""


def _gap(value: Number, scale: int) -> float:
    """How far a value lies from 0 or ±1, in the units shown."""
    size = abs(float(value))
    return (abs(float(value - round(value))) if abs(size - 1) < 1e-9 else min(size, abs(size - 1))) * scale


def _decimals_for(gap: float, digits: int) -> int:
    """Enough to show so many digits of a gap."""
    return digits - 1 - math.floor(math.log10(gap) + 1e-12)


def cause(reason: str | None) -> str:
    """Why a figure is undefined, without the aside on what other tools report."""
    return (reason or "").partition(";")[0]


@dataclass(frozen=True)
class Style:
    decimals: int
    percent: bool
    level: str
    wording: str | None = None
    is_chosen: bool = True  # whether the user gave the decimals
    is_journal: bool = False

    @classmethod
    def of(cls, display: Display, confidence: float, has_scores: bool) -> "Style":
        usual = 4 if has_scores else 2
        decimals, percent = usual if display.decimals is None else display.decimals, display.percent or not has_scores
        return cls(decimals, percent, stated_percent(confidence), display.wording, display.decimals is not None)

    @property
    def journal(self) -> "Style":
        return replace(self, percent=True, wording=self.wording or "clinical", is_journal=True)

    def words(self, text: str) -> str:
        """Our own text in the user's terms. What stands in quotation marks is theirs, and stays."""
        return _reworded(text, self.wording) if self.wording else text

    def _usual(self, kind: Kind) -> int:
        if self.is_chosen:
            return self.decimals
        return _JOURNAL_DECIMALS[kind] if self.is_journal else 2 if kind == "rate" and self.percent else self.decimals

    def show(self, value: Number | str | None, kind: Kind = "rate", interval: Interval | None = None) -> str:
        """With its interval, a value takes the same decimals as the ends, so that it is seen to lie between them."""
        if value is None or isinstance(value, str):
            return NOT_AVAILABLE if value is None else value
        if kind == "exact":
            return exact_text(float(value))
        if kind == "count" and value == int(value):
            return f"{int(value):,}"
        if kind in ("count", "amount"):
            decimals = 0 if value >= 100 else 1 if value >= 1 or not value else _decimals_for(float(value), 2)
            return fixed(value, decimals) if decimals <= MOST_DECIMALS else "<0.1"
        if kind == "p":
            least = Fraction(1, 10 ** (decimals := max(self._usual(kind), 3)))
            if value < least or 1 - least < value < 1:
                return f"<{fixed(least, decimals)}" if value < least else f">{fixed(1 - least, decimals)}"
            return fixed(value, decimals)
        return self._rounded(value, kind, self._decimals(value, kind, interval))

    def roughly(self, rate: float | None) -> str:
        """A rate that is only an estimate of what to expect, with two digits."""
        return replace(self, decimals=0 if self.percent else 2, is_chosen=True).show(rate)

    def ends(self, interval: Interval, kind: Kind, value: Number | None) -> list[str]:
        limits = [end for end in (interval.low, interval.high) if end is not None]
        if kind == "exact":
            return list(map(exact_text, limits))
        decimals = self._decimals(value, kind, interval)
        return [self._rounded(end, kind, decimals) for end in limits]

    def span(self, interval: Interval, kind: Kind = "rate", value: Number | None = None) -> str:
        if len(ends := self.ends(interval, kind, value)) < 2:
            return f"{ends[0]} or more" if ends else NOT_AVAILABLE
        if not self.is_journal:
            return " to ".join(ends)
        return (" to " if re.search("[−<>]", "".join(ends)) else "–").join(end.removesuffix("%") for end in ends)

    def _scale(self, kind: Kind) -> int:
        return 100 if kind == "rate" and self.percent else 1

    def _decimals(self, value: Number | None, kind: Kind, interval: Interval | None) -> int:
        """More than asked for, if fewer would make a figure look like 0 or 1, or an interval look like a point."""
        scale, decimals = self._scale(kind), (usual := self._usual(kind))
        ends = [end for end in (interval.low, interval.high) if end is not None] if interval else []
        for figure, digits in ((value, 3 if kind == "small" else 2), *((end, 1) for end in ends)):
            gap = 0.0 if figure is None else _gap(figure, scale)
            is_hidden = kind == "small" or gap <= 0.5 * 10.0**-usual
            if gap and is_hidden and (needed := _decimals_for(gap, digits)) <= MOST_DECIMALS:
                decimals = max(decimals, needed)
        while len(ends) == 2 and (ends[1] - ends[0]) * scale < 10.0**-decimals and decimals < MOST_DECIMALS + 5:
            if fixed(ends[0], decimals, scale) != fixed(ends[1], decimals, scale):
                break
            decimals += 1
        return decimals

    def _rounded(self, value: Number, kind: Kind, decimals: int) -> str:
        scale, side, gap = self._scale(kind), "", _gap(value, self._scale(kind))
        is_noise = kind in ("number", "area") and isinstance(value, float) and gap < 1e-13
        if 0 < gap < 0.5 * 10.0**-decimals and not is_noise:  # too near to print apart
            whole, step = round(value), Fraction(1, scale * 10**decimals)
            side, value = (">", whole - step) if value < whole else ("<", whole + step)
        text = f"{side}{fixed(value, decimals, scale)}{'%' if scale > 1 else ''}"
        return text.replace("-", "−") if self.is_journal else text
