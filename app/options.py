"""How an option is declared, and the options that several analyses share.

An option is a field of an OptionSet. Its keyword, flag, API parameter and form field all follow from that.
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from .errors import Problem
from .rules import AMOUNT, COUNT, PART, Choice, Number, Switch, Text, Unfit, numbers_in
from .stats.intervals import PROPORTION_METHODS, Confidence

Kind = TypeVar("Kind", bound="OptionSet")


@dataclass(frozen=True)
class Entry:
    """One value of an option, as it was written and as it was understood. A blank or unfit one has no value."""

    text: str
    value: Any = None
    fault: str = ""  # the rest of a sentence that starts with the option's label
    test: str | None = None  # the one test that it is for


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    rule: Text
    help: str
    default: Any
    is_required: bool = False
    is_per_test: bool = False  # each test may have its own, as NAME=VALUE or in a dict
    is_by_column: bool = False  # its values are COLUMN=VALUE, or a dict
    is_list: bool = False  # one text may hold several numbers
    is_paired: bool = False  # its values go with another option's by their places, so none may be left blank

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)

    def entries_of(self, given: object) -> tuple[Entry, ...]:
        """From one value or several. A blank is kept only where it holds the place of a later value."""
        entries = [self._entry(item, test) for test, items in self._items(given) for item in self._listed(items)]
        while entries and not entries[-1].text and not entries[-1].fault:
            entries.pop()
        keeps_places = self.is_paired or (self.is_per_test and not self.repeats)
        return tuple(entry for entry in entries if entry.text or entry.fault or (keeps_places and entry.test is None))

    def value_of(self, entries: Sequence[Entry]) -> Any:
        """The default, if there are none or any is unfit."""
        values = [entry.value for entry in entries if entry.value is not None]
        if not values or any(entry.fault for entry in entries):
            return self.default
        return tuple(values) if self.repeats else values[0]

    def faults(self, entries: Sequence[Entry]) -> list[Problem]:
        """The first thing that is wrong with them, if anything is."""
        is_missing = f"is missing. Enter {getattr(self.rule, 'description', 'it')}."
        if self.is_required and not entries:
            return [Problem(f"{self.label} {is_missing}", self.name)]
        for place, entry in enumerate(entries if self.is_paired else ()):
            if entry.fault or not entry.text:
                label = f"{self.label} {place + 1}" if place else self.label
                return [Problem(f"{label} {entry.fault or is_missing}", self.name, place=place)]
        for entry in entries:
            if entry.fault:
                return [Problem(f"{self.label} {entry.fault}", self.name)]
        if self._is_given_twice(entries):
            return [Problem(f"{self.label} is given more than once.", self.name)]
        return []

    def _is_given_twice(self, entries: Sequence[Entry]) -> bool:
        if self.repeats:
            return False
        # Several bare values of a per-test option are a list by position.
        stated = {(entry.test, entry.value) for entry in entries if entry.test is not None or not self.is_per_test}
        return len(stated) > len({test for test, _ in stated})

    def _items(self, given: object) -> Iterator[tuple[str | None, object]]:
        """Each value, with the test that it is for."""
        if self.is_per_test and isinstance(given, Mapping):
            yield from ((str(test), item) for test, own in given.items() for item in _as_list(own))
            return
        if self.is_by_column and isinstance(given, Mapping):
            yield from ((None, f"{column}={item}") for column, own in given.items() for item in _as_list(own))
            return
        for item in _as_list(given):
            if self.is_per_test and isinstance(item, str) and "=" in item:
                test, _, text = item.rpartition("=")
                yield test.strip(), text
            else:
                yield None, item

    def _listed(self, item: object) -> Sequence[object]:
        return numbers_in(item) if self.is_list and isinstance(item, str) else [item]

    def _entry(self, item: object, test: str | None) -> Entry:
        if isinstance(item, str):
            item = self.rule.trimmed(item) or None
        if item is None:
            return Entry("", test=test)
        try:
            value = self.rule.accept(item)
        except Unfit as error:
            return Entry(item if isinstance(item, str) else "", fault=str(error), test=test)
        return Entry(item if isinstance(item, str) else self.rule.write(value), value, test=test)


def _as_list(given: object) -> list[object]:
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) and getattr(given, "ndim", 1) > 0:
        return list(given)
    return [given]


def option(label: str, rule: Text, help: str = "", default: Any = None, **traits: bool) -> Any:
    """Declares a field of an OptionSet. One with a tuple as its default may be given several times."""
    if isinstance(rule, Switch):
        default = bool(default)
    declaration = {"label": label, "rule": rule, "help": help, "default": default, **traits}
    return dataclasses.field(default=default, metadata=declaration)


@dataclass(frozen=True)
class OptionSet:
    def problems(self) -> Iterator[Problem]:
        """What is wrong with these options taken together."""
        yield from ()


def _declared(*kinds: type[OptionSet]) -> dict[str, Option]:
    fields = (field for kind in kinds for field in dataclasses.fields(kind))
    return {field.name: Option(field.name, **field.metadata) for field in fields}


declared: Callable[..., dict[str, Option]] = cache(_declared)


@dataclass(frozen=True)
class Cells(OptionSet):
    tp: int = option("True positives (TP)", COUNT, is_required=True)
    fp: int = option("False positives (FP)", COUNT, is_required=True)
    fn: int = option("False negatives (FN)", COUNT, is_required=True)
    tn: int = option("True negatives (TN)", COUNT, is_required=True)


@dataclass(frozen=True)
class Direction(OptionSet):
    direction: str = option(
        "Direction",
        Choice({"higher": "Higher scores mean positive", "lower": "Lower scores mean positive"}),
        "Which scores mean positive.",
        "higher",
        is_per_test=True,
    )


@dataclass(frozen=True)
class Display(OptionSet):
    decimals: int | None = option(
        "Decimals",
        Number("a whole number from 0 to 10", lambda n: 0 <= n <= 10, True),
        "From 0 to 10, for display only.",
    )
    percent: bool = option("Show rates as percentages", Switch())
    wording: str | None = option(
        "Wording", Choice({"clinical": "Sensitivity and PPV", "ml": "Recall and precision"}), "The names of the rates."
    )


@dataclass(frozen=True)
class Level(OptionSet):
    confidence: float = option(
        "Confidence level",
        Number("at least 50% and below 100%, such as 95% or 0.95", lambda n: 0.5 <= n < 1, is_share=True),
        "Such as 95%.",
        0.95,
    )


@dataclass(frozen=True)
class IntervalMethod(Level):
    interval: str = option("Interval method", Choice(PROPORTION_METHODS), "For proportions.", "exact")

    @property
    def certainty(self) -> Confidence:
        return Confidence(self.confidence, self.interval)


@dataclass(frozen=True)
class Uncertainty(IntervalMethod):
    conventional: bool = option(
        "Conventional methods",
        Switch(),
        "For a protocol that names DeLong, Wald or chi-squared. On small data they are too sure of themselves.",
    )

    @property
    def certainty(self) -> Confidence:
        return Confidence(self.confidence, self.interval, self.conventional)


@dataclass(frozen=True)
class Beta(OptionSet):
    beta: float = option(
        "Beta (β)",
        Number("above 0 and at most 1,000,000", lambda n: 0 < n <= 1e6),
        "For F-beta. Above 1 favours recall.",
        1.0,
    )


@dataclass(frozen=True)
class Prevalence(OptionSet):
    prevalence: float | None = option(
        "Real prevalence", PART, "The share of positives where the test will be used, such as 2% or 1 in 50."
    )


@dataclass(frozen=True)
class Population(Prevalence):
    volume: int | None = option("Volume", AMOUNT, "Cases in a period, such as a day.")
