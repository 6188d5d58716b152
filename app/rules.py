"""What an option's value may be. Each rule takes a Python value or text as people type it."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .reading.numbers import is_number, parse_texts, reads_either_way
from .stats.counts import MAX_COUNT
from .stats.estimate import as_typed, exact_text
from .text import quoted

LONGEST_TEXT = 10_000
_ON = ("yes", "true", "1", "on")
_OFF = ("no", "false", "0", "off")
_FRACTION_BAR = re.compile(r"\s*(?:/|\bin\b|\bof\b)\s*", re.IGNORECASE)  # 1/50, 1 in 50, or 1 of 50
_LIST_MARK = re.compile(r";|,\s")
_BARE_LIST_MARK = re.compile(r"[,\s]+")
_WHOLE_OR_THOUSANDS = re.compile(r"\d+\.000")  # 5.000 is five, or five thousand


class Unfit(ValueError):
    """The rest of a sentence that starts with the option's label."""


def _unfit(description: str, given: object) -> Unfit:
    return Unfit(f"must be {description}, not {quoted(str(given))}.")


class Text:
    """Any text. The other rules narrow this one."""

    placeholder = "TEXT"

    def accept(self, given: object) -> Any:
        """The option's value. Raises `Unfit` if what was given cannot be one."""
        if not isinstance(given, str | Real | np.bool_):
            raise _unfit("text", given)
        text = str(given).encode(errors="replace").decode()  # without lone surrogates
        if len(text) > LONGEST_TEXT:
            raise Unfit(f"is longer than {LONGEST_TEXT:,} characters.")
        return text

    def trimmed(self, text: str) -> str:
        return text.strip()

    def write(self, value: Any) -> str:
        """Text that `accept` takes as this value."""
        return str(value)


@dataclass(frozen=True)
class Choice(Text):
    choices: Mapping[str, str]  # each value, with its title
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def placeholder(self) -> str:  # type: ignore[override]
        return "|".join(self.choices)

    def trimmed(self, text: str) -> str:
        if text in self.aliases:  # an alias may itself be white space, such as a tab
            return text
        return text.strip()

    def accept(self, given: object) -> str:
        text = str(given).lower()
        value = self.aliases.get(text, text)
        if value not in self.choices:
            raise _unfit(quoted(list(self.choices), joint="or"), given)
        return value


class Switch(Text):
    def accept(self, given: object) -> bool:
        text = str(given).lower()
        if text not in _ON + _OFF:
            raise _unfit("true or false", given)
        return text in _ON

    def write(self, value: bool) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True)
class Number(Text):
    description: str
    holds: Callable[[float], bool] = math.isfinite
    is_whole: bool = False
    is_share: bool = False
    words: tuple[str, ...] = ()  # which may stand in a number's place
    placeholder = "NUMBER"

    def accept(self, given: object) -> Any:
        if isinstance(given, str):
            if given.lower() in self.words:
                return given.lower()
            value = self._read(super().accept(given))
        else:
            value = _as_float(given)
        if value is None or not self._takes(value):
            raise _unfit(self.description, given)
        if self.is_whole:
            return int(value)
        return value + 0.0  # which turns -0.0 into 0.0

    def write(self, value: float | str) -> str:
        return value if isinstance(value, str) else exact_text(value)

    def _takes(self, value: float) -> bool:
        if self.is_whole and not value.is_integer():
            return False
        return self.holds(value)

    def _read(self, text: str) -> float | None:
        """The number that was typed, or None if the text is not one."""
        if self.is_share:
            parts = _FRACTION_BAR.split(text)
            if len(parts) == 2:
                return _read_fraction(text, *parts)
        if self.is_whole and "%" in text:
            return None
        if reads_either_way(text):
            return self._settle(text)
        return parse_texts([text])[0]

    def _settle(self, text: str) -> float | None:
        """The number meant by a text whose one mark may be decimal or may group thousands.

        1,234 is a thousand in a count, and 1.234 is about one elsewhere, as we print them. We ask about the reverse.
        """
        by_point = parse_texts([text], ".")[0]
        by_comma = parse_texts([text], ",")[0]
        if by_point is None or by_comma is None:
            return by_point
        our_mark = "," if self.is_whole else "."
        if our_mark in text or not self._takes(by_comma):
            return by_point
        if not self.is_whole and not self._takes(by_point):
            return by_comma
        ways = " or ".join(exact_text(way) for way in (by_point, by_comma) if self._takes(way))
        reminder = " It must be a whole number." if self.is_whole else ""
        raise Unfit(f"reads two ways as {quoted(text)}.{reminder} Write {ways}.")


def numbers_in(text: str) -> list[str]:
    """The numbers in a list. A bare comma or space divides them only where it cannot be part of one number."""
    pieces = [piece.strip() for piece in _LIST_MARK.split(text)]
    return [part for piece in pieces for part in ([piece] if is_number(piece) else _BARE_LIST_MARK.split(piece))]


def _as_float(given: object) -> float | None:
    """A Python or NumPy number as a float, or None for anything else."""
    if isinstance(given, bool) or not isinstance(given, Real | Decimal):
        return None
    if isinstance(given, np.floating):
        return float(str(given))  # a float32 0.3 means 0.3
    try:
        return float(given)
    except OverflowError:
        return None


def _read_fraction(text: str, above: str, below: str) -> float | None:
    """The share meant by a text with these two sides, or None if they do not make one."""
    if _WHOLE_OR_THOUSANDS.fullmatch(below):
        raise Unfit(f"reads two ways as {quoted(text)}. Write it without the point.")
    if "%" in text:
        return None
    numerator = parse_texts([above])[0]
    denominator = parse_texts([below])[0]
    if numerator is None or not denominator:
        return None
    if numerator <= denominator:
        return float(as_typed(numerator) / as_typed(denominator))
    return None


COUNT = Number("a whole number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT, is_whole=True)
AMOUNT = Number("a whole number from 1 to 10^15", lambda n: 1 <= n <= MAX_COUNT, is_whole=True)
SHARE = Number("above 0% and at most 100%, such as 90% or 0.9", lambda n: 0 < n <= 1, is_share=True)
PART = Number("above 0% and below 100%, such as 2%, 0.02 or 1 in 50", lambda n: 0 < n < 1, is_share=True)
