"""An analysis: everything that the user chose, as one frozen value. Every interface makes one, and reports from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Protocol

from .errors import Answer, InputError, Problem, refusal
from .options import Entry, Kind, Option, OptionSet, declared
from .text import quoted

TEST_ROLES = ("score_column", "prediction_column")


class Test(Protocol):
    """A score or a yes/no prediction, as far as its own settings are concerned."""

    @property
    def name(self) -> str: ...

    @property
    def reference(self) -> str:
        """What an option must say to mean its column."""

    @property
    def is_prediction(self) -> bool: ...


@dataclass(frozen=True)
class Analysis:
    """It holds each option as it was written, even one that is unfit, so that a page can show it again."""

    kinds: tuple[type[OptionSet], ...]
    entries: Mapping[str, tuple[Entry, ...]]  # by the option's name; one that is absent has its default
    naming_order: tuple[str, ...] = ()  # each test's role, in the order in which the user named the tests

    @classmethod
    def draft(cls, kinds: tuple[type[OptionSet], ...], given: Mapping[str, object]) -> "Analysis":
        """From Python values or typed text. It may have faults, and names that are no option's are passed over."""
        options = declared(*kinds)
        entries = {name: options[name].entries_of(value) for name, value in given.items() if name in options}
        analysis = cls(kinds, {name: found for name, found in entries.items() if found})
        return analysis.named_in(name for name, found in entries.items() for _ in found)

    @classmethod
    def checked(cls, kinds: tuple[type[OptionSet], ...], given: Mapping[str, object]) -> "Analysis":
        """Raises InputError with everything that is wrong."""
        analysis = cls.draft(kinds, given)
        analysis.check(given)
        return analysis

    def check(self, names: Iterable[str] = ()) -> None:
        """Raises InputError with what is wrong with its options, or with the `names` that they were given under."""
        if problems := [*self.unknown(names), *self.faults()] or self.conflicts():
            raise InputError(*problems)

    def unknown(self, names: Iterable[str]) -> list[Problem]:
        """A problem for each name that is no option's."""
        problems = []
        for name in names:
            if name not in self.options:
                near = get_close_matches(name, self.options, 1)
                hint = f" Is it {quoted(near[0])}?" if near else ""
                problems.append(Problem(f"There is no option {quoted(name)}.{hint}", name))
        return problems

    @property
    def options(self) -> dict[str, Option]:
        return declared(*self.kinds)

    def entries_for(self, name: str, test: str | None = None) -> tuple[Entry, ...]:
        """A test's own, by its reference, or else those that are for all."""
        entries = self.entries.get(name, ())
        own = tuple(entry for entry in entries if entry.test == test)
        return own or tuple(entry for entry in entries if entry.test is None)

    def texts(self, name: str, test: str | None = None) -> list[str]:
        return [entry.text for entry in self.entries_for(name, test)]

    def value(self, name: str, test: str | None = None) -> Any:
        """Its default, if it is absent or unfit."""
        return self.options[name].value_of(self.entries_for(name, test))

    def of(self, kind: type[Kind], test: str | None = None) -> Kind:
        """The options of one set. Any that a calculator lacks have their defaults."""
        return kind(**{name: self.value(name, test) for name in declared(kind) if name in self.entries})

    def changing(self, **given: object) -> "Analysis":
        """With these options replaced, for every test. None restores a default."""
        kept = {name: entries for name, entries in self.entries.items() if name not in given}
        return replace(self, entries=kept | dict(Analysis.draft(self.kinds, given).entries))

    def changing_for(self, test: str, name: str, given: object) -> "Analysis":
        """With one test's own value replaced, and nobody else's."""
        others = [entry for entry in self.entries.get(name, ()) if entry.test != test]
        own = self.options[name].entries_of({test: given})
        return self.with_entries(name, [*others, *own])

    def named_in(self, order: Iterable[str]) -> "Analysis":
        """Given the name of each option, as often as it was given and in that order."""
        return replace(self, naming_order=tuple(name for name in order if name in TEST_ROLES))

    def with_entries(self, name: str, entries: Iterable[Entry]) -> "Analysis":
        changed = {**self.entries, name: tuple(entries)}
        return replace(self, entries={key: found for key, found in changed.items() if found})

    def faults(self) -> list[Problem]:
        """What is wrong with each option by itself."""
        return [
            problem for name, option in self.options.items() for problem in option.faults(self.entries.get(name, ()))
        ]

    def conflicts(self) -> list[Problem]:
        """What is wrong with the options taken together, for any test."""
        tests = {entry.test: None for entries in self.entries.values() for entry in entries} | {None: None}
        problems = (problem for test in tests for kind in self.kinds for problem in self.of(kind, test).problems())
        return list({problem.message: problem for problem in problems}.values())

    def for_tests(self, tests: Sequence[Test]) -> "Analysis":
        """With each test's own settings under its reference. Raises InputError for one that fits no test."""
        analysis = self
        for name, option in self.options.items():
            if option.is_per_test and name in self.entries:
                analysis = analysis.with_entries(name, self._attached(option, tests))
        return analysis

    def _attached(self, option: Option, tests: Sequence[Test]) -> Iterator[Entry]:
        entries = self.entries[option.name]
        unnamed = [entry for entry in entries if entry.test is None]
        if option.repeats or len(unnamed) < 2:
            for entry in entries:
                if entry.test is None:
                    yield entry
                else:
                    yield replace(entry, test=_test_named(entry, entries, option, tests).reference)
            return
        owners = self._owners_of_a_list(len(unnamed), tests)
        if owners is None or len(unnamed) < len(entries):
            example = next((test.name for test in tests if not test.is_prediction), "NAME")
            raise refusal(
                f"It is not clear which test each of these {len(unnamed)} is for. Give one {option.name} for all, or"
                f" name each one's test, as in {example}={unnamed[-1].text}.",
                option.name,
            )
        for entry, test in zip(unnamed, owners, strict=True):
            if entry.text and not test.is_prediction:
                yield replace(entry, test=test.reference)

    def _owners_of_a_list(self, length: int, tests: Sequence[Test]) -> list[Test] | None:
        """The tests that so many bare values are for, in order, or None if that is unclear."""
        scores = [test for test in tests if not test.is_prediction]
        if length == len(scores):
            return scores
        if not length == len(tests) == len(self.naming_order):
            return None
        remaining = {"score_column": iter(scores), "prediction_column": (test for test in tests if test.is_prediction)}
        return [next(remaining[role]) for role in self.naming_order]


def _test_named(entry: Entry, entries: Sequence[Entry], option: Option, tests: Sequence[Test]) -> Test:
    wanted = entry.test or ""
    matches = [test for test in tests if wanted in (test.reference, test.name)]
    matches = matches or [test for test in tests if wanted.casefold() == test.name.casefold()]
    if len(matches) != 1:
        texts = [other.text for other in entries if other.test == entry.test]
        answers = [
            Answer(f"It is for {quoted(test.name)}", {option.name: tuple(f"{test.reference}={text}" for text in texts)})
            for test in matches or tests
            if not test.is_prediction
        ]
        problem = "Several tests are called" if matches else "There is no test"
        raise refusal(f"{problem} {quoted(wanted)}. Whose {option.name} is meant?", option.name, answers)
    if matches[0].is_prediction:
        raise refusal(f"{quoted(matches[0].name)} is a yes/no prediction, which has no {option.name}.", option.name)
    return matches[0]
