"""What an option's value may be. Each rule takes a Python value or text as people type it."""

import contextlib
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .reading.numbers import parse_texts, reads_either_way
from .stats.counts import MAX_COUNT
from .stats.estimate import as_typed, exact_text
from .text import quoted

LONGEST_TEXT = 10_000


class Unfit(ValueError):
    """The rest of a sentence that starts with the option's label."""


def _unfit(description: str, given: object) -> Unfit:
    return Unfit(f"must be {description}, not {quoted(str(given))}.")


class Text:
    placeholder = "TEXT"

    def accept(self, given: object) -> Any:
        if not isinstance(given, str | Real | np.bool_):
            raise _unfit("text", given)
        if len(text := str(given).encode(errors="replace").decode()) > LONGEST_TEXT:
            raise Unfit(f"is longer than {LONGEST_TEXT:,} characters.")
        return text

    def trimmed(self, text: str) -> str:
        return text.strip()

    def write(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Choice(Text):
    choices: Mapping[str, str]  # each value, with its title
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def placeholder(self) -> str:  # type: ignore[override]
        return "|".join(self.choices)

    def trimmed(self, text: str) -> str:
        return text if text in self.aliases else text.strip()

    def accept(self, given: object) -> str:
        if (value := self.aliases.get(text := str(given).lower(), text)) not in self.choices:
            raise _unfit(quoted(list(self.choices), joint="or"), given)
        return value


class Switch(Text):
    def accept(self, given: object) -> bool:
        if (text := str(given).lower()) not in ("yes", "true", "1", "on", "no", "false", "0", "off"):
            raise _unfit("true or false", given)
        return text in ("yes", "true", "1", "on")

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
        value = None
        if isinstance(given, str):
            if given.lower() in self.words:
                return given.lower()
            value = self._read(super().accept(given))
        elif isinstance(given, Real | Decimal) and not isinstance(given, bool):
            with contextlib.suppress(OverflowError):
                value = float(str(given) if isinstance(given, np.floating) else given)  # a float32 0.3 means 0.3
        if value is None or not self._takes(value):
            raise _unfit(self.description, given)
        return int(value) if self.is_whole else value + 0.0

    def write(self, value: float | str) -> str:
        return value if isinstance(value, str) else exact_text(value)

    def _takes(self, value: float) -> bool:
        return self.holds(value) and (value.is_integer() or not self.is_whole)

    def _read(self, text: str) -> float | None:
        if self.is_share and len(parts := re.split(r"\s*(?:/|\bin\b|\bof\b)\s*", text, flags=re.IGNORECASE)) == 2:
            some, among = (None if "%" in part else parse_texts([part])[0] for part in parts)
            if re.fullmatch(r"\d+\.000", parts[1]):
                raise Unfit(f"reads two ways as {quoted(text)}. Write it without the point.")
            return float(as_typed(some) / as_typed(among)) if some is not None and among and some <= among else None
        if self.is_whole and "%" in text:
            return None
        return self._settle(text) if reads_either_way(text) else parse_texts([text])[0]

    def _settle(self, text: str) -> float | None:
        """1,234 is a thousand in a count, and 1.234 is about one elsewhere, as we print them. Ask about the reverse."""
        as_printed, other = (parse_texts([text], mark)[0] for mark in ".,")
        if as_printed is None or other is None or ("," in text) == self.is_whole or not self._takes(other):
            return as_printed
        if not self.is_whole and not self._takes(as_printed):
            return other
        ways = " or ".join(exact_text(way) for way in (as_printed, other) if self._takes(way))
        whole = " It must be a whole number." if self.is_whole else ""
        raise Unfit(f"reads two ways as {quoted(text)}.{whole} Write {ways}.")


COUNT = Number("a whole number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT, is_whole=True)
AMOUNT = Number("a whole number from 1 to 10^15", lambda n: 1 <= n <= MAX_COUNT, is_whole=True)
SHARE = Number("above 0% and at most 100%, such as 90% or 0.9", lambda n: 0 < n <= 1, is_share=True)
PART = Number("above 0% and below 100%, such as 2%, 0.02 or 1 in 50", lambda n: 0 < n < 1, is_share=True)
