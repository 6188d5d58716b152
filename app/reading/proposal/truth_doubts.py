"""Doubts about a tool's own output: the label may be its prediction, and the score its confidence in that."""

from collections.abc import Iterator

import numpy as np

from ...errors import Answer, Problem
from ...text import quoted
from .. import names
from ..options import NONE
from .columns import DataColumn
from .roles import answer_with
from .rows import Rows

_FEWEST_FOR_SUSPICION = 20  # with fewer rows, a real score may well separate the classes


def about_truth(rows: Rows) -> Iterator[Problem]:
    """Whether the label is really a prediction. Some tools head their predictions “label” or “class”."""
    label = rows.roles.first("label_column")
    if not label:
        return
    others = _other_truths(rows)
    if not others:
        return
    scores = _first_score(rows)
    if scores is None:
        return
    is_confidence = _looks_like_confidence(rows)
    is_separated = _separates(scores, rows.kept(rows.categories(label).codes))
    if is_confidence:
        suspicion = f"The scores look like confidences in {quoted(label.title)}, which may be a prediction."
    elif is_separated:
        suspicion = f"The score separates {quoted(label.title)} perfectly, as it would predicted labels."
    else:
        return

    is_named_as_true = names.says_it_is_true(label.name)
    rivals = [column for column in others if not names.is_trait(column.name)]
    answers = []
    for column in others:
        answer = answer_with("label_column", column, is_likely=rivals == [column] and not is_named_as_true)
        answers.append(_with_confidence_in(label, answer) if is_confidence else answer)
    answers.append(answer_with("label_column", label, is_likely=is_named_as_true and not is_separated))
    yield Problem(f"{suspicion} Which column holds the true label?", "label_column", answers)


def _with_confidence_in(predicted: DataColumn, answer: Answer) -> Answer:
    return Answer(
        f"{answer.text}. The score is the confidence in {quoted(predicted.title)}, the predicted class",
        {**answer.options, "score_is_confidence_in": (predicted.reference,)},
        answer.is_likely,
    )


def about_confidence(rows: Rows) -> Iterator[Problem]:
    """Whether the score is the confidence in the class that a spare column predicts."""
    label = rows.roles.first("label_column")
    classes = _spare_classes(rows)
    if not classes or not _looks_like_confidence(rows):
        return
    if label and _other_truths(rows) and not names.says_it_is_true(label.name):
        return  # the answers about the truth settle this too
    likely = [column for column in classes if names.mentions_prediction(column.name)]
    if label and not likely:
        likely = [column for column in classes if column.values == label.values and not names.is_trait(column.name)]
    answers = []
    for column in classes:
        text = f"It is the confidence in the class that {quoted(column.title)} predicts"
        answers.append(Answer(text, {"score_is_confidence_in": (column.reference,)}, is_likely=likely == [column]))
    answers.append(Answer("It is the probability of the positive class", {"score_is_confidence_in": (NONE,)}))
    score = rows.roles.tests[0]
    message = f"{quoted(score.title)} may be a confidence in the predicted class, as some tools write. Is it?"
    yield Problem(message, "score_is_confidence_in", answers)


def _first_score(rows: Rows) -> np.ndarray | None:
    """Its values in the rows in use, if there are any."""
    column = rows.roles.first("score_column")
    if not column:
        return None
    scores = rows.kept(rows.numbers[column].values)
    return scores if len(scores) else None


def _spare_classes(rows: Rows) -> list[DataColumn]:
    """The spare columns with two values. A prediction may have a third."""
    categories = [column for column in rows.roles.spare if column.could_be_label and not column.is_id]
    return [
        column
        for column in categories
        if column.distinct == 2 or (column.distinct == 3 and names.mentions_prediction(column.name))
    ]


def _other_truths(rows: Rows) -> list[DataColumn]:
    """The spare columns that could be the true label, unless that is stated or already in doubt."""
    if rows.options.label_column or any(doubt.field == "label_column" for doubt in rows.roles.doubts):
        return []
    return [
        column
        for column in _spare_classes(rows)
        if not names.mentions_prediction(column.name) and not names.is_split(column.name)
    ]


def _looks_like_confidence(rows: Rows) -> bool:
    """Whether the only score lies from 0.5 to 1, or is named as a confidence beside a column named as a verdict."""
    if rows.options.score_is_confidence_in or len(rows.roles.tests) > 1:
        return False
    scores = _first_score(rows)
    if scores is None:
        return False
    lowest = scores.min()
    if lowest >= 0.5 and lowest < scores.max() <= 1:
        return True
    if not names.is_confidence(rows.roles.tests[0].name):
        return False
    has_verdict = any(names.mentions_verdict(column.name) for column in _spare_classes(rows))
    return bool(has_verdict and lowest >= 0 and scores.max() <= 100)


def _separates(scores: np.ndarray, label_codes: np.ndarray) -> bool:
    """Whether one threshold divides the rows with the first row's label from all the others."""
    if len(scores) < _FEWEST_FOR_SUSPICION:
        return False
    is_like_first = label_codes == label_codes[0]
    like_first = scores[is_like_first]
    others = scores[~is_like_first]
    if not len(others):
        return False
    return bool(like_first.max() < others.min() or others.max() < like_first.min())
