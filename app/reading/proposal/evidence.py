"""Proposes the roles that the options leave open, by the columns' names and values, with a doubt where that is weak."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import Answer, Problem, refusal
from ...text import quoted
from .. import names
from ..options import ReadOptions
from .candidates import without_ids
from .columns import DataColumn
from .label_evidence import propose_label
from .roles import Roles, stated
from .score_evidence import propose_test

_SPLIT_DECIMALS = " If the scores have decimal commas, separate the columns with semicolons or tabs instead."


def assign(columns: Sequence[DataColumn], options: ReadOptions, has_header: bool) -> Roles:
    """The roles that the options state, and a proposal for the label and the test if they are not among those."""
    roles = stated(columns, options)
    if roles.doubts or roles.first("positives_column"):
        return roles
    needs_label = not roles.first("label_column")
    needs_test = not roles.tests
    if len(roles.unused) < [needs_label, needs_test].count(True):
        raise refusal("There are too few columns. Each row needs a label and a score, such as 1,0.87.")
    if needs_label and needs_test and (doubt := _about_class_columns(roles, has_header)):
        roles.doubts.append(doubt)
        return roles
    if needs_label:
        propose_label(roles, options, has_header)
    if needs_test:
        propose_test(roles, options, has_header)
    if roles.doubts and not has_header and _may_be_split_decimals(columns):
        first = roles.doubts[0]
        roles.doubts[0] = replace(first, message=first.message + _SPLIT_DECIMALS)
    return roles


def _may_be_split_decimals(columns: Sequence[DataColumn]) -> bool:
    """Whether the last two columns could be the halves of a score such as 0,87."""
    return len(columns) > 2 and columns[-2].is_whole and columns[-1].is_whole


def _about_class_columns(roles: Roles, has_header: bool) -> Problem | None:
    """A doubt if there is no label because each class's scores seem to have a column."""
    pool = without_ids(roles.spare, 2, has_header)
    measured = [column for column in pool if column.is_graded]
    by_class = {names.class_named(column.name): column for column in measured}
    if "positive" not in by_class or "negative" not in by_class:
        has_label = any(column.could_be_label or names.is_label(column.name) for column in pool)
        if has_label or len(measured) != 2:
            return None
        return _ask_about_class_columns(measured[0], measured[1], is_likely=False)

    pair = [by_class["positive"], by_class["negative"]]
    if len(measured) > 2 and all(column.is_whole for column in pair):
        raise refusal(
            f"{quoted([column.title for column in pair])} seem to count each class in a column of its own."
            " Give each class its own rows instead, with three columns: label, score and count."
        )
    has_score = any(names.mentions_score(column.name) for column in pool)
    has_label = any(column.could_be_label for column in pool if column not in pair)
    if has_score or has_label:
        return None
    return _ask_about_class_columns(pair[0], pair[1], is_likely=True)


def _ask_about_class_columns(first: DataColumn, second: DataColumn, is_likely: bool) -> Problem:
    """A doubt with an answer each way round. `is_likely` is whether the first probably has the positives."""

    def answer(positives: DataColumn, negatives: DataColumn, is_likely: bool) -> Answer:
        return Answer(
            f"{quoted(positives.title)} holds the positives' scores, and {quoted(negatives.title)} the negatives'",
            {"positives_column": (positives.reference,), "negatives_column": (negatives.reference,)},
            is_likely,
        )

    answers = [answer(first, second, is_likely), answer(second, first, is_likely=False)]
    return Problem(
        "No column looks like a label. Does each class have a column of its own?", "positives_column", answers
    )
