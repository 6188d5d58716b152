"""Proposes the column of the test: a score, or a yes/no prediction."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import Answer
from ...text import quoted
from .. import names
from ..options import MOST_SCORES, ReadOptions
from .candidates import is_bookkeeping, narrowed, only, without_ids
from .columns import DataColumn
from .rival_results import ask_result_or_score, rival_results
from .roles import Roles

_MOST_VERDICTS_OFFERED = 4


def propose_test(roles: Roles, options: ReadOptions, has_header: bool) -> None:
    """Gives a column the role of the score or of the prediction, or adds a doubt."""
    pool = without_ids(roles.spare, 1, has_header)
    numeric = [column for column in pool if column.is_numeric or _is_named_as_score(column)]
    verdicts = [
        column for column in pool if column.could_be_label and not column.is_numeric and not is_bookkeeping(column)
    ]
    if not _is_test_a_verdict(verdicts, numeric):
        _propose_score(roles, pool, numeric, options, has_header)
    elif roles.first("label_column"):
        _propose_prediction(roles, verdicts)
    else:
        _offer_other_verdicts(roles, verdicts)


def _is_named_as_score(column: DataColumn) -> bool:
    return names.is_model_output(column.name) and not column.could_be_label


def _is_test_a_verdict(verdicts: Sequence[DataColumn], numeric: Sequence[DataColumn]) -> bool:
    """Whether the test is one of the columns of words, rather than of numbers."""
    if not verdicts:
        return False
    if all(is_bookkeeping(column) for column in numeric):
        return True
    has_graded = any(column.is_graded for column in numeric)
    return not has_graded and any(names.mentions_prediction(column.name) for column in verdicts)


def _propose_score(
    roles: Roles, pool: Sequence[DataColumn], numeric: Sequence[DataColumn], options: ReadOptions, has_header: bool
) -> None:
    label = roles.first("label_column")
    possible = pool if len(pool) == 1 else numeric
    candidates = narrowed(possible, lambda column: not is_bookkeeping(column), _is_more_than_codes)
    if label and (results := rival_results(label, pool, candidates)):
        ask_result_or_score(roles, results, candidates)
    elif score := only(candidates) or _only_model_output(candidates):
        is_prediction = label and _is_predicted_class(score, label, options)
        roles.taken["prediction_column" if is_prediction else "score_column"].append(score)
    elif not candidates:
        roles.ask("No column looks like a score, which must be a number. Which is it?", "score_column", roles.unused)
    elif label or any(column.is_graded for column in candidates):
        likely = _likely_score(candidates, has_header)
        comparison = _comparing("score_column", candidates)
        roles.ask("Which column holds the score?", "score_column", candidates, likely, comparison)


def _is_more_than_codes(column: DataColumn) -> bool:
    # A constant column of whole numbers with no name may be the 0 of 0,87, split off by a decimal comma.
    may_be_split_off = not column.name and column.distinct == 1
    return column.is_graded or not column.is_numeric or may_be_split_off


def _only_model_output(candidates: Sequence[DataColumn]) -> DataColumn | None:
    """The one column that is named as a model's output, unless another has the output for the negative class."""
    for column in candidates:
        if names.mentions_prediction(column.name) and names.is_of_negatives(column.name):
            return None
    return only(column for column in candidates if names.is_model_output(column.name))


def _is_predicted_class(column: DataColumn, label: DataColumn, options: ReadOptions) -> bool:
    """Whether it has the label's own two codes. Those are a score only if higher means positive, as with 0 and 1."""
    if column.values == {0, 1} and "0" not in options.positive:
        return False
    codes = {value for value in column.values if not names.means_unknown(str(value))}
    return len(codes) == 2 and label.distinct == 2 and codes <= label.values


def _likely_score(candidates: Sequence[DataColumn], has_header: bool) -> DataColumn | None:
    predicted = only(
        column
        for column in candidates
        if names.mentions_prediction(column.name) and not names.is_of_negatives(column.name)
    )
    if predicted or not has_header:
        return predicted
    return only(column for column in candidates if not names.is_trait(column.name))


def _propose_prediction(roles: Roles, verdicts: Sequence[DataColumn]) -> None:
    candidates = narrowed(verdicts, lambda column: column.distinct > 1 or names.mentions_verdict(column.name))
    prediction = only(candidates)
    if prediction and not names.is_trait(prediction.name):
        roles.taken["prediction_column"].append(prediction)
        return
    likely = only(column for column in candidates if names.mentions_verdict(column.name))
    comparison = _comparing("prediction_column", [column for column in candidates if not names.is_trait(column.name)])
    message = "There is no score. Which column holds the yes/no prediction?"
    roles.ask(message, "prediction_column", candidates, likely, comparison)


def _offer_other_verdicts(roles: Roles, verdicts: Sequence[DataColumn]) -> None:
    """Extends the doubt about the label: in a table of verdicts, whichever is the truth, the others are the tests."""
    offered = [column for column in verdicts if column.distinct > 1 and not names.is_trait(column.name)]
    if not 1 < len(offered) <= _MOST_VERDICTS_OFFERED:
        return
    about_label = roles.doubts[-1]
    answers = []
    for answer in about_label.answers:
        tests = [column for column in offered if column.reference not in answer.options["label_column"]]
        text = f"{answer.text}, and judge {quoted([column.title for column in tests])}"
        references = tuple(column.reference for column in tests)
        answers.append(Answer(text, {**answer.options, "prediction_column": references}))
    roles.doubts[-1] = replace(about_label, answers=answers)


def _comparing(role: str, columns: Sequence[DataColumn]) -> list[Answer]:
    """The answer that compares all the columns, if they have names and are not too many."""
    if not 1 < len(columns) <= MOST_SCORES or not all(column.name for column in columns):
        return []
    titles = quoted([column.title for column in columns], MOST_SCORES)
    return [Answer(f"Compare {titles}", {role: tuple(column.reference for column in columns)})]
