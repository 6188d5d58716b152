"""Lays the options that a user gives over those that were saved."""

from collections.abc import Collection
from dataclasses import replace

from ..analysis import TEST_ROLES, Analysis
from ..options import Entry, Option
from ..reading.options import LABEL_LISTS, NONE

# An option that means nothing once a column is said to be “none”.
_DEPENDENT_ON = {"group_column": "reference_group", "split_column": "choose_on"}


def overruled(saved: Analysis | None, given: Analysis, cleared: Collection[str] = ()) -> Analysis:
    """Each given option replaces the saved one, and each that is `cleared` goes back to its default."""
    if saved is None:
        return given
    idle = [dependent for role, dependent in _DEPENDENT_ON.items() if given.texts(role) == [NONE]]
    saved = _without_labels_of(given, saved.changing(**dict.fromkeys((*cleared, *idle))))
    analysis = replace(saved, entries={**saved.entries, **given.entries})
    still_saved = [role for role in saved.naming_order if role not in given.naming_order]
    analysis = analysis.named_in([*still_saved, *given.naming_order])
    for name, option in analysis.options.items():
        if option.is_per_test:
            analysis = analysis.with_entries(name, _for_tests(option, saved, given, _tests_of(analysis)))
    return analysis


def _without_labels_of(given: Analysis, saved: Analysis) -> Analysis:
    """A label that is given a side leaves the side that it was saved on."""
    moved = {label for name in LABEL_LISTS.values() for label in given.value(name)}
    remaining = {name: [label for label in saved.value(name) if label not in moved] for name in LABEL_LISTS.values()}
    return saved.changing(**remaining)


def _for_tests(option: Option, saved: Analysis, given: Analysis, tests: set[str]) -> list[Entry]:
    """A value that is given for one test leaves the others' alone, and a saved one never passes to another test."""
    own = list(given.entries.get(option.name, ()))
    if any(entry.test is None for entry in own):
        return own
    entries = list(saved.entries.get(option.name, ()))
    if own or any(given.value(role) for role in TEST_ROLES):
        entries = _named(entries, option, saved.value("score_column"))
    replaced = {_folded(entry) for entry in own}
    # A new test may be a dropped one under another name, so unless its value is given, that is left to be asked.
    if own or tests <= _tests_of(saved):
        replaced |= _tests_of(saved) - tests
    return [*(entry for entry in entries if _folded(entry) not in replaced), *own]


def _named(entries: list[Entry], option: Option, scores: tuple[str, ...]) -> list[Entry]:
    """With each value that names no test given to the scores that it was saved for."""
    named = [entry for entry in entries if entry.test is not None]
    bare = [entry for entry in entries if entry.test is None]
    is_list_by_position = len(bare) > 1 and not option.repeats
    if not scores or (is_list_by_position and len(bare) != len(scores)):
        return entries
    if is_list_by_position:
        return named + [replace(entry, test=score) for entry, score in zip(bare, scores, strict=True) if entry.text]
    others = [score for score in scores if score.casefold() not in map(_folded, named)]
    return named + [replace(entry, test=score) for score in others for entry in bare]


def _folded(entry: Entry) -> str | None:
    return None if entry.test is None else entry.test.casefold()


def _tests_of(analysis: Analysis) -> set[str]:
    return {reference.casefold() for role in TEST_ROLES for reference in analysis.value(role)}
