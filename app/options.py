"""How an option is declared, and the options that several analyses share.

An option is a field of an OptionSet. Its keyword, flag, API parameter and form field all follow from that.
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from .errors import InputError, Problem
from .rules import AMOUNT, COUNT, PART, Choice, Number, Switch, Text, Unfit
from .stats.intervals import PROPORTION_METHODS, Confidence
from .text import quoted

Kind = TypeVar("Kind", bound="OptionSet")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    rule: Text
    help: str
    default: Any
    is_required: bool = False

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)

    def accept(self, given: object) -> Any:
        """One value or several, checked. Blanks and None leave the default."""
        is_several = (
            isinstance(given, Iterable) and not isinstance(given, str | bytes) and getattr(given, "ndim", 1) > 0
        )
        items = list(given) if isinstance(given, Iterable) and is_several else [given]
        items = [self.rule.trimmed(item) or None if isinstance(item, str) else item for item in items]
        try:
            values = [self.rule.accept(item) for item in items if item is not None]
            if not values and self.is_required:
                raise Unfit(f"is missing. Enter {getattr(self.rule, 'description', 'it')}.")
            if len(set(values)) > 1 and not self.repeats:
                raise Unfit("is given more than once.")
        except Unfit as error:
            raise InputError(Problem(f"{self.label} {error}", self.name)) from None
        return self.default if not values else tuple(values) if self.repeats else values[0]

    def texts(self, value: Any) -> list[str]:
        return [self.rule.write(one) for one in (value if self.repeats else [value]) if one is not None]


def option(label: str, rule: Text, help: str = "", default: Any = None, is_required: bool = False) -> Any:
    """An option with a tuple as its default may be given several times."""
    default = bool(default) if isinstance(rule, Switch) else default
    return dataclasses.field(default=default, metadata={"option": (label, rule, help, default, is_required)})


@dataclass(frozen=True)
class OptionSet:
    def problems(self) -> Iterator[Problem]:
        """What is wrong with these options taken together."""
        yield from ()


def _declared(*kinds: type[OptionSet]) -> dict[str, Option]:
    fields = (field for kind in kinds for field in dataclasses.fields(kind))
    return {field.name: Option(field.name, *field.metadata["option"]) for field in fields}


declared: Callable[..., dict[str, Option]] = cache(_declared)


@dataclass(frozen=True)
class Options:
    """Checked values of all the options that some sets declare."""

    kinds: tuple[type[OptionSet], ...]
    values: Mapping[str, Any]

    @classmethod
    def checked(cls, kinds: tuple[type[OptionSet], ...], given: Mapping[str, object]) -> "Options":
        known, values = declared(*kinds), {}
        problems = [Problem(f"There is no option {quoted(name)}.", name) for name in given if name not in known]
        for name, one in known.items():
            try:
                values[name] = one.accept(given.get(name)) if name in given or one.is_required else one.default
            except InputError as error:
                problems += error.problems
        options = cls(kinds, values)
        if problems := problems or options.problems():
            raise InputError(*problems)
        return options

    def is_given(self, name: str) -> bool:
        """Of an option that is off by default. A cost of 0 is given."""
        return (value := self.values.get(name)) is not None and value is not False and value != ()

    def problems(self) -> list[Problem]:
        return list({problem.message: problem for kind in self.kinds for problem in self.of(kind).problems()}.values())

    def of(self, kind: type[Kind]) -> Kind:
        """The options of one set. Any that a calculator lacks have their defaults."""
        return kind(**{name: self.values[name] for name in declared(kind) if name in self.values})


def one_for(index: int, values: tuple[Value, ...]) -> Value:
    """Of an option given once, or once for each score."""
    return values[index % len(values)]


def check_one_each(name: str, values: tuple[object, ...], scores: int) -> None:
    if len(values) not in (1, scores):
        raise InputError(
            Problem(f"Give one {name}, or one for each score: there are {len(values)} for {scores}.", name)
        )


@dataclass(frozen=True)
class Cells(OptionSet):
    tp: int = option("True positives (TP)", COUNT, is_required=True)
    fp: int = option("False positives (FP)", COUNT, is_required=True)
    fn: int = option("False negatives (FN)", COUNT, is_required=True)
    tn: int = option("True negatives (TN)", COUNT, is_required=True)


@dataclass(frozen=True)
class Direction(OptionSet):
    direction: tuple[str, ...] = option(
        "Direction",
        Choice({"higher": "Higher scores mean positive", "lower": "Lower scores mean positive"}),
        "Which scores mean positive.",
        ("higher",),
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
