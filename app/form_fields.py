"""Kinds of form field: numbers as people type them, options that repeat, and switches."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from wtforms import Field

from .reading.numbers import parse_texts, reads_either_way
from .reading.problems import quoted
from .stats.estimate import exact_text

LONGEST_TEXT = 1_000


@dataclass(frozen=True)
class Allowed:
    """The numbers that a field takes, and how an error describes them."""

    description: str
    holds: Callable[[float], bool] = math.isfinite
    whole: bool = False


class OptionField(Field):
    """A field that takes its default when left blank, and that can write its value back as text."""

    data: Any
    repeats = False
    placeholder = "TEXT"

    def process_formdata(self, valuelist: Sequence[str]) -> None:
        texts = [text.strip().encode(errors="replace").decode() for text in valuelist if text.strip()]
        if len(set(texts)) > 1 and not self.repeats:
            raise ValueError(f"{self.label.text} is given more than once.")
        if any(len(text) > LONGEST_TEXT for text in texts):
            raise ValueError(f"{self.label.text} is longer than {LONGEST_TEXT:,} characters.")
        if texts:
            self.data = tuple(map(self.parse, texts)) if self.repeats else self.parse(texts[0])

    def parse(self, text: str) -> Any:
        return text

    def write(self, value: Any) -> str:
        return str(value)

    @property
    def is_blank(self) -> bool:
        """No value was given, as opposed to a bad one."""
        return self.data is None and not self.process_errors

    @property
    def texts(self) -> list[str]:
        """What the user typed, or else the value."""
        if typed := [text for text in self.raw_data or () if text.strip()]:
            return typed
        values = self.data if self.repeats else [self.data]
        return [self.write(value) for value in values if value is not None]


class TextField(OptionField):
    pass


class TextsField(OptionField):
    repeats = True


class ChoiceField(OptionField):
    def __init__(self, label: str, choices: dict[str, str], **kwargs: Any) -> None:
        super().__init__(label, **kwargs)
        self.choices, self.placeholder = choices, "|".join(choices)

    def parse(self, text: str) -> str:
        if text.lower() not in self.choices:
            allowed = " or ".join(quoted([choice]) for choice in self.choices)
            raise ValueError(f"{self.label.text} must be {allowed}, not {quoted([text])}.")
        return text.lower()


class ChoicesField(ChoiceField):
    repeats = True


class SwitchField(OptionField):
    def process_formdata(self, valuelist: Sequence[str]) -> None:
        super().process_formdata([text or "yes" for text in valuelist])

    def parse(self, text: str) -> bool:
        if text.lower() not in ("yes", "true", "1", "on", "no", "false", "0", "off"):
            raise ValueError(f"{quoted([self.name])} must be true or false, not {quoted([text])}.")
        return text.lower() in ("yes", "true", "1", "on")

    def write(self, value: bool) -> str:
        return "yes" if value else "no"


class NumberField(OptionField):
    placeholder = "NUMBER"

    def __init__(self, label: str, allowed: Allowed, required: bool = False, **kwargs: Any) -> None:
        super().__init__(label, **kwargs)
        self.allowed, self.required = allowed, required

    def pre_validate(self, form: Any) -> None:
        if self.required and self.is_blank:
            self.errors.append(f"{self.label.text} is missing. Enter {self.allowed.description}.")

    def parse(self, text: str) -> float:
        value = self._settle(text) if reads_either_way(text) else parse_texts([text])[0]
        if value is None or not self._takes(value) or (self.allowed.whole and "%" in text):
            raise ValueError(f"{self.label.text} must be {self.allowed.description}, not {quoted([text])}.")
        return int(value) if self.allowed.whole else value + 0.0

    def write(self, value: float) -> str:
        return exact_text(value)

    def _takes(self, value: float) -> bool:
        return self.allowed.holds(value) and (value.is_integer() or not self.allowed.whole)

    def _settle(self, text: str) -> float | None:
        """1,234 is a thousand in a count, and 1.234 is about one elsewhere, as we print them. Ask about the reverse."""
        as_printed, other = (parse_texts([text], mark)[0] for mark in ".,")
        if as_printed is None or other is None or ("," in text) == self.allowed.whole or not self._takes(other):
            return as_printed
        if not self.allowed.whole and not self._takes(as_printed):
            return other
        ways = " or ".join(exact_text(way) for way in (as_printed, other) if self._takes(way))
        whole = " It must be a whole number." if self.allowed.whole else ""
        raise ValueError(f"{self.label.text}: {quoted([text])} reads two ways.{whole} Write {ways}.")
