"""Which labels and predictions are positive, which negative and which left out."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...cases import LabelCount, Side
from ...errors import Answer, Notice, Problem
from ...text import counted, quoted
from .. import names
from ..formats.totals import is_summary_word
from ..numbers import is_number
from ..options import LabelOptions
from .categories import by_value, tidy


@dataclass(frozen=True)
class Sides:
    """With doubts, the sides are those of the likely answers."""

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
        def side(label: str) -> Side:
            return "left out" if label in left_out else "positive" if label in positive else "negative"

        order = sorted(cases, key=lambda label: (label in left_out, label not in positive, -cases[label], label))
        return cls(tuple(LabelCount(label, cases[label], side(label)) for label in order), doubts, notices)

    def named(self, side: Side) -> list[str]:
        return [one.label for one in self.counts if one.side == side]


def matching(wanted: Sequence[str], labels: Collection[str]) -> dict[str, list[str]]:
    """For each wanted text, the label that matches exactly, or else those that match apart from case."""
    found = {}
    for text, spelling in zip(wanted, by_value(tidy(wanted)) if wanted else (), strict=True):
        label = text if text in labels else spelling or text
        found[label] = [label] if label in labels else [one for one in labels if one.casefold() == label.casefold()]
    return found


def _all_matching(wanted: Sequence[str], labels: Collection[str]) -> list[str]:
    return [label for matches in matching(wanted, labels).values() for label in matches]


def _usual_positives(labels: Collection[str]) -> list[str] | None:
    """None unless the labels are one of the usual pairs."""
    folded = {label.casefold() for label in labels}
    positive = next((pair[0] for pair in names.LABEL_PAIRS if folded <= set(pair)), None)
    return None if positive is None else [label for label in labels if label.casefold() == positive]


def label_sides(cases: Mapping[str, int], closing: Collection[str], options: LabelOptions) -> Sides:
    """`closing` has the labels that occur only in the last rows."""
    ignored, found = _all_matching(options.ignore_label, cases), matching(options.positive, cases)
    positive = list(dict.fromkeys(matches[0] for matches in found.values() if len(matches) == 1))
    kept = [label for label in cases if label not in ignored]
    strays, doubts = _strays(kept, positive, cases, closing), []
    classes = [label for label in kept if label not in strays]
    if both := [label for label in positive if label in ignored]:
        doubts.append(_ask_positive(f"{quoted(both)} cannot be both positive and left out. ", classes, cases))
    elif not options.positive and (usual := _usual_positives(classes)) is not None:
        positive = usual
    elif len(classes) > 1 and (not positive or any(len(matches) > 1 for matches in found.values())):
        unmatched = [wanted for wanted, matches in found.items() if len(matches) != 1]
        doubts.append(_ask_positive(f"No label is exactly {quoted(unmatched)}. " if unmatched else "", classes, cases))
    if doubts:
        positive = list(doubts[0].likely.options["positive"]) if doubts[0].likely else []
    if not options.exact_labels:
        doubts += _ask_about_twins(positive, [label for label in kept if label not in positive])
        if strays:
            is_likely = all(_usual_positives([label]) is None for label in strays)
            answers = (
                Answer(f"Leave out {quoted(strays)}", {"ignore_label": (*options.ignore_label, *strays)}, is_likely),
                Answer(f"Count {quoted(strays)} as negative", {"exact_labels": ()}),
            )
            doubts.append(
                Problem(
                    f"{quoted(strays)} may not be a class, beside {quoted(classes)}. What does it mean?",
                    "ignore_label",
                    answers,
                )
            )
            ignored += strays
    negative = [label for label in cases if label not in positive and label not in ignored]
    return Sides.of(cases, positive, ignored, doubts, list(_notices(found, positive, negative, cases, options)))


def _strays(labels: list[str], positive: list[str], cases: Mapping[str, int], closing: Collection[str]) -> list[str]:
    """Words among numbers, and beside two other labels those that mean unknown, mark totals or close the file."""
    words = [label for label in labels if not is_number(label) and label not in positive]
    numeric_cases = sum(cases[label] for label in labels if is_number(label))
    if any(map(is_number, positive)) or numeric_cases > sum(cases[label] for label in words):
        return words
    odd = [label for label in words if names.means_unknown(label) or is_summary_word(label)]
    last = [label for label in words if label in closing and label not in odd]
    return next((found for found in (odd + last, odd) if len(labels) - len(found) >= 2), [])


def _ask_positive(
    problem: str, labels: Sequence[str], cases: Mapping[str, int], option: str = "positive", noun: str = "label"
) -> Problem:
    usual = _usual_positives(labels) or [label for label in labels if names.is_usually_positive(label)]
    likely = usual[0] if len(set(map(_likeness, usual))) == 1 else None
    answers = [
        Answer(f"{quoted(label)} is positive ({counted(cases[label], 'case')})", {option: (label,)}, label == likely)
        for label in sorted(labels, key=lambda label: (label != likely, cases[label], label))
    ]
    return Problem(f"{problem}Which {noun} is positive?", option, answers)


def _likeness(label: str) -> str:
    """What is left of a label without case, width, spacing and stray punctuation. A+ and A- stay apart."""
    plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return plain.lstrip("'\"“‘").rstrip(" .,;:!?*…。、'\"”’") or plain


def _ask_about_twins(positive: list[str], others: list[str]) -> list[Problem]:
    """The likely answer is added to `positive`."""
    likenesses = set(map(_likeness, positive))
    if not (twins := [label for label in others if _likeness(label) in likenesses]):
        return []
    message = f"The data hold {quoted(positive)} and also {quoted(twins)}. Is that the same?"
    positive += twins
    answers = (
        Answer(f"Count {quoted(twins)} as positive too", {"positive": tuple(positive)}, is_likely=True),
        Answer(f"Count {quoted(twins)} as negative", {"exact_labels": ()}),
    )
    return [Problem(message, "positive", answers)]


def _notices(
    found: Mapping[str, list[str]],
    positive: list[str],
    negative: list[str],
    cases: Mapping[str, int],
    options: LabelOptions,
) -> Iterator[Notice]:
    if absent := [text for text, matches in matching(options.ignore_label, cases).items() if not matches]:
        yield Notice("label_absent", f"The label to leave out, {quoted(absent)}, does not occur.")
    for wanted, matches in found.items():
        if matches and matches != [wanted]:
            yield Notice(
                "label_case", f"No label is exactly {quoted(wanted)}, so {quoted(matches)} is taken as positive."
            )
        elif not matches and positive:
            yield Notice("label_absent", f"The positive label {quoted(wanted)} does not occur.")
    if not (positive and negative):
        side = (
            "positive"
            if positive
            else "negative" + (f", since the positive label is {quoted(list(found))}" if found else "")
        )
        message = f"Every case has the label {quoted(positive or negative)} and counts as {side}."
        yield Notice("one_class", f"{message} Figures that need both classes are N/A.")
    elif len({label.casefold() for label in positive + negative}) > 2:
        message = f"There are {len(positive) + len(negative):,} labels. Positive: {quoted(positive)}."
        yield Notice("many_labels", f"{message} Negative: {quoted(sorted(negative))}.")


def prediction_sides(title: str, cases: Mapping[str, int], labels: Sides, options: LabelOptions) -> Sides:
    """Where the options name none of a column's values, they are judged as the labels are."""
    ignored, stated = _all_matching(options.ignore_prediction, cases), _all_matching(options.predicted_positive, cases)
    kept = [value for value in cases if value not in ignored]
    as_label = {_likeness(one.label): one.side for one in labels.counts}
    if len(labels.counts) == 1 and (usual := _usual_positives([*as_label, *kept])) is not None:
        as_label = {_likeness(value): "positive" if value in usual else "negative" for value in kept}
    negative = _all_matching(options.predicted_negative, cases)
    like_stated = set(map(_likeness, stated))
    positive = [
        value
        for value in kept
        if value not in negative
        and (_likeness(value) in like_stated if stated else as_label.get(_likeness(value)) == "positive")
    ]
    negative += [value for value in kept if value not in positive and as_label.get(_likeness(value)) == "negative"]
    open_ = [value for value in kept if value not in positive and value not in negative]
    third = [value for value in open_ if names.means_unknown(value)]
    doubts = []
    if (
        not positive
        and (unclear := [value for value in open_ if value not in third])
        and not (len(kept) == 1 and options.predicted_positive)
    ):
        doubts.append(
            _ask_positive(
                f"{quoted(title)} has other values than the labels. ",
                unclear,
                cases,
                "predicted_positive",
                "prediction",
            )
        )
        positive = list(doubts[0].likely.options["predicted_positive"]) if doubts[0].likely else []
    unclear = [value for value in open_ if value not in third and value not in positive]
    if positive and (negative or len(set(map(_likeness, unclear))) > 1):
        third += sorted(unclear, key=cases.__getitem__)[: len(unclear) - (not negative)]
    if third:
        is_likely = all(map(names.means_unknown, third))
        answers = (
            Answer(
                f"Leave out {quoted(third)}", {"ignore_prediction": (*options.ignore_prediction, *third)}, is_likely
            ),
            Answer(
                f"Count {quoted(third)} as positive",
                {"predicted_positive": tuple(dict.fromkeys((*options.predicted_positive, *positive, *third)))},
            ),
            Answer(
                f"Count {quoted(third)} as negative",
                {"predicted_negative": tuple(value for value in kept if value not in positive)},
            ),
        )
        doubts.append(
            Problem(
                f"{quoted(title)} has a third result, {quoted(third)}. How should it count?",
                "ignore_prediction",
                answers,
            )
        )
        ignored += third if is_likely else []
    return Sides.of(cases, positive, ignored, doubts)
