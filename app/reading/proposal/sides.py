"""What labels and predictions share: each value's side, and how an option's text finds a value."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ...cases import LabelCount, Side
from ...errors import Answer, Notice, Problem
from ...text import counted, quoted
from .. import names
from .categories import by_value, tidy


@dataclass(frozen=True)
class Sides:
    """Each value with its cases and its side. With doubts, the sides are those of the likely answers."""

    counts: tuple[LabelCount, ...]
    doubts: Sequence[Problem] = ()
    notices: Sequence[Notice] = ()

    @classmethod
    def of(
        cls,
        cases: Mapping[str, int],
        positive: Collection[str],
        left_out: Collection[str],
        doubts: Sequence[Problem],
        notices: Sequence[Notice] = (),
    ) -> "Sides":
        """The positive values, then the negative ones, then those left out, each with the commonest first."""

        def side(value: str) -> Side:
            if value in left_out:
                return "left out"
            return "positive" if value in positive else "negative"

        ordered = sorted(cases, key=lambda value: (value in left_out, value not in positive, -cases[value], value))
        counts = tuple(LabelCount(value, cases[value], side(value)) for value in ordered)
        return cls(counts, doubts, notices)

    def named(self, side: Side) -> list[str]:
        return [count.label for count in self.counts if count.side == side]


def matching(wanted: Sequence[str], values: Collection[str]) -> dict[str, list[str]]:
    """For each wanted text, the value that matches exactly, or else those that match apart from case.

    The keys are spelled as values are, so “1.0” becomes “1”.
    """
    if not wanted:
        return {}
    matches = {}
    for text, tidied in zip(wanted, by_value(tidy(wanted)), strict=True):
        spelling = tidied if tidied and text not in values else text
        if spelling in values:
            matches[spelling] = [spelling]
        else:
            matches[spelling] = [value for value in values if value.casefold() == spelling.casefold()]
    return matches


def all_matching(wanted: Sequence[str], values: Collection[str]) -> list[str]:
    """The values that match any of the wanted texts."""
    return [value for matches in matching(wanted, values).values() for value in matches]


def likeness(value: str) -> str:
    """What is left of a value without case, width, spacing and stray punctuation. A+ and A- stay apart."""
    plain = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return plain.lstrip("'\"“‘").rstrip(" .,;:!?*…。、'\"”’") or plain


def sides_by_likeness(side_of: Mapping[str, Side]) -> dict[str, Side | None]:
    """The side of the labels with each likeness, or None where they are on different sides."""
    sides: dict[str, Side | None] = {}
    for label, side in side_of.items():
        key = likeness(label)
        sides[key] = side if sides.get(key, side) == side else None
    return sides


def usual_positives(values: Collection[str]) -> list[str] | None:
    """The positive values if all belong to one of the usual pairs, such as yes and no. Otherwise None."""
    folded = {value.casefold() for value in values}
    for positive, negative in names.LABEL_PAIRS:
        if folded <= {positive, negative}:
            return [value for value in values if value.casefold() == positive]
    return None


def ask_which_is_positive(message: str, option: str, values: Sequence[str], cases: Mapping[str, int]) -> Problem:
    """A doubt with an answer for each value: the likely one, and then the rarest first."""
    usual = usual_positives(values) or [value for value in values if names.is_usually_positive(value)]
    likely = usual[0] if are_alike(usual) else None
    answers = []
    for value in sorted(values, key=lambda value: (value != likely, cases[value], value)):
        text = f"{quoted(value)} is positive ({counted(cases[value], 'case')})"
        answers.append(Answer(text, {option: (value,)}, is_likely=value == likely))
    return Problem(message, option, answers)


def likely_positives(doubt: Problem) -> list[str]:
    """What the likely answer to `ask_which_is_positive` names, if there is one."""
    return list(doubt.likely.options[doubt.field]) if doubt.likely else []


def are_alike(values: Collection[str]) -> bool:
    """Whether there are values, and all are spellings of one."""
    return len({likeness(value) for value in values}) == 1
