"""Which labels are positive, which negative and which left out."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..stats.estimate import exact_text
from .numbers import is_missing, is_number, parse_texts
from .options import ReadOptions
from .problems import Answer, Notice, Refusal, quoted
from .totals import is_summary_word

Side = Literal["positive", "negative", "left out"]
_USUALLY_POSITIVE = {
    "1",
    "+",
    "true",
    "t",
    "yes",
    "y",
    "positive",
    "pos",
    "case",
    "sick",
    "disease",
    "diseased",
    "poor",
}
_USUALLY_POSITIVE |= {"malignant", "m", "abnormal", "dead", "died", "event", "present", "fraud", "spam", "bad", "ja"}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))


@dataclass(frozen=True)
class LabelCount:
    label: str
    cases: int
    side: Side


def canonical(texts: Sequence[str]) -> list[str | None]:
    """One spelling for each label: trimmed, in NFC, a number by its value, and None if missing."""
    trimmed = [unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip() for text in texts]
    return [
        None if is_missing(text) else text if value is None else exact_text(value)
        for text, value in zip(trimmed, parse_texts(trimmed), strict=True)
    ]


def matching(wanted: Sequence[str], labels: Sequence[str]) -> dict[str, list[str]]:
    """For each wanted text, the label that matches exactly, or else those that match apart from case."""
    found = {}
    for text, spelling in zip(wanted, canonical(wanted), strict=True):
        label = spelling or text
        found[label] = [label] if label in labels else [one for one in labels if one.casefold() == label.casefold()]
    return found


def to_ignore(wanted: Sequence[str], labels: Sequence[str | None]) -> tuple[set[str], list[Notice]]:
    found = matching(wanted, [label for label in dict.fromkeys(labels) if label])
    absent = [text for text, matches in found.items() if not matches]
    notices = [Notice("label_absent", f"The label to leave out, {quoted(absent)}, does not occur.")] if absent else []
    return {label for matches in found.values() for label in matches}, notices


def take_sides(
    cases: Mapping[str, int], ignored: set[str], options: ReadOptions
) -> tuple[tuple[LabelCount, ...], list[Notice]]:
    kept = [label for label in cases if label not in ignored]
    found = matching(options.positive, list(cases))
    positive = list(dict.fromkeys(matches[0] for matches in found.values() if len(matches) == 1))
    if both := [label for label in positive if label in ignored]:
        raise _ask_positive(f"{quoted(both)} cannot be both positive and left out.", kept, cases)
    if len(kept) > 1 and (not positive or any(len(matches) > 1 for matches in found.values())):
        unmatched = [wanted for wanted, matches in found.items() if len(matches) != 1]
        raise _ask_positive(f"No label is exactly {quoted(unmatched)}.", kept, cases)
    negative = [label for label in kept if label not in positive]
    if not options.exact_labels:
        _ask_about_twins(positive, negative)
        _ask_about_strays(positive, negative, cases, options)
    sides: dict[Side, Sequence[str]] = {"positive": positive, "negative": negative, "left out": sorted(ignored)}
    counted = tuple(
        LabelCount(label, cases[label], side)
        for side, group in sides.items()
        for label in sorted(cases.keys() & group, key=lambda label: (-cases[label], label))
    )
    return counted, _notices(found, positive, negative)


def _notices(found: Mapping[str, list[str]], positive: list[str], negative: list[str]) -> list[Notice]:
    notices = []
    for wanted, matches in found.items():
        if matches and matches != [wanted]:
            message = f"No label is exactly {quoted([wanted])}, so {quoted(matches)} is taken as positive."
            notices.append(Notice("label_case", message))
        elif not matches and positive:
            notices.append(Notice("label_absent", f"The positive label {quoted([wanted])} does not occur."))
    if not (positive and negative):
        side = "positive" if positive else f"negative, since the positive label is {quoted(list(found))}"
        message = f"Every case has the label {quoted(positive or negative)} and counts as {side}."
        notices.append(Notice("one_class", f"{message} Figures that need both classes are N/A."))
    elif len(positive) + len(negative) > 2:
        message = f"There are {len(positive) + len(negative):,} labels. Positive: {quoted(positive)}."
        notices.append(Notice("many_labels", f"{message} Negative: {quoted(sorted(negative))}."))
    return notices


def _ask_positive(problem: str, labels: list[str], cases: Mapping[str, int]) -> Refusal:
    likeliest = sorted(labels, key=lambda label: (label.casefold() not in _USUALLY_POSITIVE, cases[label], label))
    answers = [Answer(f"{label} ({cases[label]:,})", {"positive": (label,)}) for label in likeliest]
    return Refusal(f"{problem} Which label is positive?", "positive", answers)


def _likeness(label: str) -> str:
    """What is left of a label without case, width, spacing and stray punctuation. A+ and A- stay apart."""
    plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"""^['"“‘]+|[\s.,;:!?*…。、'"”’]+$""", "", plain) or plain


def _ask_about_twins(positive: list[str], negative: list[str]) -> None:
    likenesses = set(map(_likeness, positive))
    if twins := [label for label in negative if _likeness(label) in likenesses]:
        answers = (
            Answer(f"Count {quoted(twins)} as positive too", {"positive": (*positive, *twins)}),
            Answer(f"Match exactly: {quoted(twins)} is negative", {"exact_labels": ()}),
        )
        raise Refusal(
            f"The data hold {quoted(positive)} and also {quoted(twins)}. Is that the same?", "positive", answers
        )


def _ask_about_strays(positive: list[str], negative: list[str], cases: Mapping[str, int], options: ReadOptions) -> None:
    strays = [label for label in negative if not is_number(label)]
    numeric_cases = sum(cases[label] for label in positive + negative if is_number(label))
    problem = f"The labels are numbers, apart from {quoted(strays)}."
    if not (any(map(is_number, positive)) or numeric_cases > sum(cases[label] for label in strays)):
        strays = [label for label in strays if is_summary_word(label)] if len(negative) > 1 else []
        problem = f"{quoted(strays)} may mark totals rather than cases."
    if strays:
        answers = (
            Answer(f"Leave out {quoted(strays)}", {"ignore_label": (*options.ignore_label, *strays)}),
            Answer(f"Match exactly: {quoted(strays)} is negative", {"exact_labels": ()}),
        )
        raise Refusal(f"{problem} What does it mean?", "ignore_label", answers)
