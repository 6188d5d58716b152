"""Which labels are positive, which negative and which left out."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ...errors import Answer, Notice, Problem
from ...text import quoted
from .. import names
from ..formats.totals import is_summary_word
from ..numbers import is_number
from ..options import LabelOptions
from .label_lists import LabelLists
from .sides import Sides, all_matching, ask_which_is_positive, likely_positives, likeness, matching, usual_positives
from .two_codings import ask_about_two_codings


def ignored_labels(labels: Collection[str], options: LabelOptions) -> list[str]:
    """The labels whose rows the user asked to leave out."""
    ignored = all_matching(options.ignore_label, labels)
    if ignored and options.negative:
        lists = LabelLists(labels, options)
        return [label for label in ignored if lists.side(label) == "left out"]
    return ignored


def label_sides(
    cases: Mapping[str, int], ignored: Collection[str], closing: Collection[str], options: LabelOptions
) -> Sides:
    """Each label's side, given its cases. `closing` has the labels that occur only in the last rows."""
    if options.negative:
        return _sides_by_lists(cases, ignored, options)
    return _sides_by_positives(cases, ignored, closing, options)


def _sides_by_lists(cases: Mapping[str, int], ignored: Collection[str], options: LabelOptions) -> Sides:
    """Where the negative labels are listed, a label on no list is a doubt."""
    lists = LabelLists(cases, options)
    positive = []
    left_out = list(ignored)
    unlisted = []
    for label in cases:
        if label in ignored:
            continue
        side = lists.side(label)
        if side not in ("positive", "negative"):
            unlisted.append(label)
            side = lists.likely_side(label)
        if side == "positive":
            positive.append(label)
        elif side == "left out":
            left_out.append(label)
    doubts = list(lists.clashes()) or lists.doubts(unlisted, cases)
    return Sides.of(cases, positive, left_out, doubts, _notices(cases, positive, left_out, options))


def _sides_by_positives(
    cases: Mapping[str, int], ignored: Collection[str], closing: Collection[str], options: LabelOptions
) -> Sides:
    """Every label that is not positive is negative, unless it looks like a positive one or like no class at all."""
    kept = [label for label in cases if label not in ignored]
    matches = matching(options.positive, cases)
    stated = list(dict.fromkeys(labels[0] for labels in matches.values() if len(labels) == 1))
    if not options.exact_labels and (doubt := ask_about_two_codings(kept, stated)):
        return Sides.of(cases, likely_positives(doubt), ignored, [doubt])
    strays = _strays(kept, stated, cases, closing)
    thirds = _third_labels([label for label in kept if label not in strays], stated)
    classes = [label for label in kept if label not in strays and label not in thirds]

    positive = stated
    left_out = list(ignored)
    doubts = []
    usual = None if options.positive else usual_positives(classes)
    if usual is not None:
        positive = usual
    elif question := _question_about_positives(matches, stated, ignored, classes):
        doubts.append(ask_which_is_positive(question, "positive", classes, cases))
        positive = likely_positives(doubts[0])

    if not options.exact_labels:
        if twins := _twins(positive, kept):
            doubts.append(_ask_about_twins(positive, twins))
            positive = positive + twins
        if strays:
            doubts.append(_ask_about_strays(strays, classes, options))
            left_out += strays
        if thirds:
            doubts.append(_ask_about_third_labels(thirds, classes, positive, options))
    return Sides.of(cases, positive, left_out, doubts, _notices(cases, positive, left_out, options))


def _question_about_positives(
    matches: Mapping[str, list[str]], stated: Sequence[str], ignored: Collection[str], classes: Sequence[str]
) -> str | None:
    """What to ask, unless the options settle which labels are positive."""
    question = "Which label is positive?"
    if both := [label for label in stated if label in ignored]:
        return f"{quoted(both)} cannot be both positive and left out. {question}"
    is_ambiguous = any(len(labels) > 1 for labels in matches.values())
    if len(classes) <= 1 or (stated and not is_ambiguous):
        return None
    if unmatched := [text for text, labels in matches.items() if len(labels) != 1]:
        return f"No label is exactly {quoted(unmatched)}. {question}"
    return question


def _strays(labels: list[str], positive: list[str], cases: Mapping[str, int], closing: Collection[str]) -> list[str]:
    """Words among numbers, and beside two other labels those that mean unknown, mark totals or close the file."""
    words = [label for label in labels if not is_number(label) and label not in positive]
    cases_with_numbers = sum(cases[label] for label in labels if is_number(label))
    cases_with_words = sum(cases[label] for label in words)
    if any(is_number(label) for label in positive) or cases_with_numbers > cases_with_words:
        return words
    odd = [label for label in words if names.means_unknown(label) or is_summary_word(label)]
    last = [label for label in words if label in closing and label not in odd]
    for strays in (odd + last, odd):
        if len(labels) - len(strays) >= 2:
            return strays
    return []


def _ask_about_strays(strays: list[str], classes: list[str], options: LabelOptions) -> Problem:
    is_likely = all(usual_positives([label]) is None for label in strays)
    answers = (
        Answer(f"Leave out {quoted(strays)}", {"ignore_label": (*options.ignore_label, *strays)}, is_likely),
        Answer(f"Count {quoted(strays)} as negative", {"exact_labels": ()}),
    )
    message = f"{quoted(strays)} may not be a class, beside {quoted(classes)}. What does it mean?"
    return Problem(message, "ignore_label", answers)


def _third_labels(labels: list[str], stated: list[str]) -> list[str]:
    """The other labels beside a usual pair of words. Beside 0 and 1, a 2 is as likely to be a grade."""
    present = {likeness(label) for label in labels}
    like_stated = {likeness(label) for label in stated}
    for pair in names.LABEL_PAIRS:
        is_the_contrast = not stated or len(like_stated.intersection(pair)) == 1
        if present.issuperset(pair) and is_the_contrast and not is_number(pair[0]):
            return [label for label in labels if likeness(label) not in like_stated.union(pair)]
    return []


def _ask_about_third_labels(
    thirds: list[str], classes: list[str], positive: list[str], options: LabelOptions
) -> Problem:
    answers = (
        Answer(f"Leave out {quoted(thirds)}", {"ignore_label": (*options.ignore_label, *thirds)}),
        Answer(f"Count {quoted(thirds)} as positive", {"positive": (*positive, *thirds)}),
        Answer(f"Count {quoted(thirds)} as negative", {"exact_labels": ()}),
    )
    message = f"Beside {quoted(classes)}, the labels include {quoted(thirds)}. How should that count?"
    return Problem(message, "ignore_label", answers)


def _twins(positive: list[str], labels: list[str]) -> list[str]:
    """The other labels that look like a positive one."""
    likenesses = {likeness(label) for label in positive}
    return [label for label in labels if label not in positive and likeness(label) in likenesses]


def _ask_about_twins(positive: list[str], twins: list[str]) -> Problem:
    answers = (
        Answer(f"Count {quoted(twins)} as positive too", {"positive": (*positive, *twins)}, is_likely=True),
        Answer(f"Count {quoted(twins)} as negative", {"exact_labels": ()}),
    )
    message = f"The data hold {quoted(positive)} and also {quoted(twins)}. Is that the same?"
    return Problem(message, "positive", answers)


def _notices(
    cases: Mapping[str, int], positive: list[str], left_out: Collection[str], options: LabelOptions
) -> list[Notice]:
    negative = [label for label in cases if label not in positive and label not in left_out]
    notices = list(_notices_about_options(cases, positive, options))
    if not (positive and negative):
        stated = list(matching(options.positive, cases))
        notices.append(_one_class_notice(positive, negative, stated))
    elif len({label.casefold() for label in positive + negative}) > 2:
        message = (
            f"There are {len(positive) + len(negative):,} labels."
            f" Positive: {quoted(positive)}. Negative: {quoted(sorted(negative))}."
        )
        notices.append(Notice("many_labels", message))
    return notices


def _notices_about_options(cases: Mapping[str, int], positive: list[str], options: LabelOptions) -> Iterator[Notice]:
    """Where a label that the user named does not occur just as it was written."""
    absent = [text for text, labels in matching(options.ignore_label, cases).items() if not labels]
    if absent:
        yield Notice("label_absent", f"The label to leave out, {quoted(absent)}, does not occur.")
    for text, labels in matching(options.positive, cases).items():
        taken = [label for label in labels if label in positive]  # another list may have it exactly
        if taken and taken != [text]:
            yield Notice("label_case", f"No label is exactly {quoted(text)}, so {quoted(taken)} is taken as positive.")
        elif positive and not taken:
            yield Notice("label_absent", f"The positive label {quoted(text)} does not occur.")


def _one_class_notice(positive: list[str], negative: list[str], stated: list[str]) -> Notice:
    side = "positive" if positive else "negative"
    if stated and not positive:
        side += f", since the positive label is {quoted(stated)}"
    message = f"Every case has the label {quoted(positive or negative)} and counts as {side}."
    return Notice("one_class", f"{message} Figures that need both classes are N/A.")
