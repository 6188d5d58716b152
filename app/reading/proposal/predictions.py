"""Which yes/no predictions are positive, which negative and which left out."""

from collections.abc import Mapping

from ...cases import Side
from ...errors import Answer, Problem
from ...text import quoted
from .. import names
from ..options import LabelOptions
from .sides import (
    Sides,
    all_matching,
    are_alike,
    ask_which_is_positive,
    likely_positives,
    likeness,
    sides_by_likeness,
    usual_positives,
)


def prediction_sides(title: str, cases: Mapping[str, int], labels: Sides, options: LabelOptions) -> Sides:
    """The side of each value in a column of predictions. Those that the options do not name follow the labels."""
    left_out = _listed(options.ignore_prediction, cases, options)
    kept = [value for value in cases if value not in left_out]
    positive, negative = _known_sides(cases, kept, labels, options)
    undecided = [value for value in kept if value not in positive and value not in negative]
    third_results = [value for value in undecided if names.means_unknown(value)]
    unclear = [value for value in undecided if value not in third_results]

    doubts = []
    never_says_positive = len(kept) == 1 and bool(options.predicted_positive)
    if unclear and not positive and not never_says_positive:
        message = f"{quoted(title)} has other values than the labels. Which prediction is positive?"
        doubts.append(ask_which_is_positive(message, "predicted_positive", unclear, cases))
        positive = likely_positives(doubts[0])
        unclear = [value for value in unclear if value not in positive]

    if positive:
        rarest_first = sorted(unclear, key=lambda value: cases[value])
        if negative:
            third_results += rarest_first
        elif not are_alike(unclear):
            third_results += rarest_first[:-1]  # the commonest is the negative result
    if third_results:
        doubt = _ask_about_third_results(title, third_results, kept, positive, options)
        doubts.append(doubt)
        if doubt.likely:
            left_out += third_results
    return Sides.of(cases, positive, left_out, doubts)


def _listed(wanted: tuple[str, ...], cases: Mapping[str, int], options: LabelOptions) -> list[str]:
    """The values that one of the three lists has. An exact match on another wins over one apart from case."""
    on_any_list = {*options.predicted_positive, *options.predicted_negative, *options.ignore_prediction}
    return [value for value in all_matching(wanted, cases) if value in wanted or value not in on_any_list]


def _known_sides(
    cases: Mapping[str, int], kept: list[str], labels: Sides, options: LabelOptions
) -> tuple[list[str], list[str]]:
    """The values that the options or the labels make positive, and those that they make negative."""
    stated_positive = _listed(options.predicted_positive, cases, options)
    stated_negative = _listed(options.predicted_negative, cases, options)
    like_stated_positive = {likeness(value) for value in stated_positive}
    side_of_label = _sides_of_labels(labels, kept)
    side_of_twins = sides_by_likeness(side_of_label)

    positive = []
    negative = list(stated_negative)
    for value in kept:
        if value in stated_negative:
            continue
        side_as_label = side_of_label.get(value) or side_of_twins.get(likeness(value))
        is_told_from_twins = value in side_of_label and side_of_twins[likeness(value)] is None
        if not stated_positive:
            is_positive = side_as_label == "positive"
        elif is_told_from_twins:
            is_positive = value in stated_positive
        else:
            is_positive = likeness(value) in like_stated_positive
        if is_positive:
            positive.append(value)
        elif side_as_label == "negative":
            negative.append(value)
    return positive, negative


def _sides_of_labels(labels: Sides, predictions: list[str]) -> dict[str, Side]:
    """Each label's side. A single label that counts as usual, such as a negative “no”, brings the rest of its pair."""
    side_of = {count.label: count.side for count in labels.counts}
    if len(side_of) != 1:
        return side_of
    only = labels.counts[0]
    pair = [likeness(only.label), *predictions]
    usual = usual_positives(pair)
    if usual is None or (pair[0] in usual) != (only.side == "positive"):
        return side_of
    return {value: "positive" if value in usual else "negative" for value in pair}


def _ask_about_third_results(
    title: str, results: list[str], kept: list[str], positive: list[str], options: LabelOptions
) -> Problem:
    to_leave_out = (*options.ignore_prediction, *results)
    as_positive = tuple(dict.fromkeys((*options.predicted_positive, *positive, *results)))
    as_negative = tuple(value for value in kept if value not in positive)
    all_mean_unknown = all(names.means_unknown(result) for result in results)
    answers = (
        Answer(f"Leave out {quoted(results)}", {"ignore_prediction": to_leave_out}, is_likely=all_mean_unknown),
        Answer(f"Count {quoted(results)} as positive", {"predicted_positive": as_positive}),
        Answer(f"Count {quoted(results)} as negative", {"predicted_negative": as_negative}),
    )
    message = f"{quoted(title)} has a third result, {quoted(results)}. How should it count?"
    return Problem(message, "ignore_prediction", answers)
