"""Doubts about a table that has no column of labels: it may be a confusion matrix, or have a column for each class."""

from collections.abc import Mapping, Sequence

from ...errors import Answer, Problem, refusal
from ...text import quoted
from .. import names
from ..four_counts import as_counts, named_counts, names_the_cells
from .columns import DataColumn

_NOT_CASES = "not a row for each case. Enter them in Four counts, or run: fourfold counts"


def about_four_counts(columns: Sequence[DataColumn]) -> Problem | None:
    """A fault if the whole table is a 2×2 table, or gives TP, FP, FN and TN by name."""
    headers = [column.name for column in columns]
    if names_the_cells(headers):
        has_one_row = len(columns[0].sample()) == 1
        return _naming_counts(
            named_counts(headers, [column.sample()[0] for column in columns]) if has_one_row else None
        )
    if len(columns) == 2 and (counts := named_counts(columns[0].sample(), columns[1].sample())):
        return _naming_counts(counts)
    if _is_two_by_two(columns):
        # Which way round it lies cannot be told, and a guess would swap FP and FN.
        return Problem(f"This is a 2×2 table of counts, {_NOT_CASES} TP FP FN TN", four_counts={})
    return None


def _naming_counts(counts: Mapping[str, int] | None) -> Problem:
    arguments = " ".join(map(str, counts.values())) if counts else "TP FP FN TN"
    return Problem(f"These are the counts of a confusion matrix, {_NOT_CASES} {arguments}", four_counts=counts or {})


def _is_two_by_two(columns: Sequence[DataColumn]) -> bool:
    """Whether two rows have two counts each, perhaps after a title and before their total."""
    if len(columns[0].sample()) != 2:
        return False
    has_one_score = [names.mentions_score(column.name) for column in columns].count(True) == 1
    if has_one_score:  # then they are two cases. Both columns of a 2×2 table may be named as predictions.
        return False
    counts = [as_counts(column.sample()) for column in columns]
    has_titles = counts[0] is None or set(counts[0]) == {0, 1}
    body = [found for found in counts[1 if has_titles else 0 :] if found]
    if len(body) != len(columns) - (1 if has_titles else 0):
        return False
    has_totals = len(body) == 3 and body[2] == [body[0][row] + body[1][row] for row in (0, 1)]
    return len(body) == 2 or has_totals


def about_class_columns(pool: Sequence[DataColumn]) -> Problem | None:
    """A doubt if two columns hold measurements and none could be a label. Their names only make an answer likely."""
    measured = [column for column in pool if column.is_graded]
    by_class = {names.class_named(column.name): column for column in measured}
    if "positive" not in by_class or "negative" not in by_class:
        has_label = any(_could_be_any_label(column) for column in pool)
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


def _could_be_any_label(column: DataColumn) -> bool:
    return column.could_be_label or (names.is_label(column.name) and not column.is_graded)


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
