"""Doubts about a spare column that would change the result: a count or a weight."""

from collections.abc import Iterator

import polars as pl

from ...errors import Answer, Problem
from ...text import quoted
from .. import names
from ..formats.cells import as_text
from ..options import NONE
from .categories import tidy
from .columns import DataColumn
from .rows import Rows

_ROWS_FOR_QUICK_LOOK = 2_000
MOST_VALUES_READ = 200
_SCORES_FOR_EACH_SHARED = 5  # rows look grouped if one score in this many occurs under both labels


def about_counts(rows: Rows) -> Iterator[Problem]:
    """Whether a column counts the cases in each row. Dropping it would silently give the result of other data."""
    if rows.options.count_column or not rows.roles.tests:
        return
    possible = [column for column in rows.roles.spare if _has_values_of_count(column)]
    named = [column for column in possible if names.is_count(column.name)]
    suspects = named or [column for column in possible if _has_no_other_meaning(column)]
    if not suspects or not (named or _rows_look_grouped(rows)):
        return
    answers = []
    for column in suspects:
        text = f"Each row stands for as many cases as {quoted(column.title)} says"
        answers.append(Answer(text, {"count_column": (column.reference,)}, is_likely=named == [column]))
    answers.append(Answer("Each row is one case", {"count_column": (NONE,)}))
    titles = quoted([column.title for column in suspects], joint="or")
    yield Problem(f"Is {titles} a count of the cases that each row stands for?", "count_column", answers)


def _has_values_of_count(column: DataColumn) -> bool:
    if not column.could_be_count or column.values <= {0, 1}:
        return False
    return not (column.is_id and column.is_rising)


def _has_no_other_meaning(column: DataColumn) -> bool:
    """Whether it has whole numbers that its name and place do not explain, as they do in “Platelet count”."""
    is_index = column.position == 1 and not column.name
    if not column.is_whole or column.is_id or is_index:
        return False
    meanings = (names.is_trait, names.mentions_count, names.is_weight, names.mentions_score, names.is_split)
    return not any(has_meaning(column.name) for has_meaning in meanings)


def _rows_look_grouped(rows: Rows) -> bool:
    """Whether many scores occur under both labels, while no label and score repeat together."""
    label = rows.roles.first("label_column")
    if not label:
        return False
    columns = {"label": rows.categories(label).codes}
    for test in rows.roles.tests:
        columns[str(test.index)] = rows.numbers[test].values if test in rows.numbers else rows.categories(test).codes
    frame = pl.DataFrame(columns).filter(rows.mask)
    if frame.head(_ROWS_FOR_QUICK_LOOK).is_duplicated().any():
        return False
    distinct_scores = frame.drop("label").n_unique()
    shared_scores = frame.height - distinct_scores
    if shared_scores < max(2, distinct_scores / _SCORES_FOR_EACH_SHARED):
        return False
    return frame.n_unique() == frame.height


def about_weights(rows: Rows) -> Iterator[Problem]:
    """Whether the first column that is named as a weight, and varies, holds sampling weights."""
    if rows.options.weight_column:
        return
    for column in rows.roles.spare:
        if names.is_weight(column.name) and column.is_numeric and _varies(rows, column):
            is_likely = names.is_sampling_weight(column.name)
            answers = (
                Answer(
                    f"Weight each case by {quoted(column.title)}", {"weight_column": (column.reference,)}, is_likely
                ),
                Answer("Every case counts the same", {"weight_column": (NONE,)}),
            )
            yield Problem(f"Does {quoted(column.title)} hold sampling weights?", "weight_column", answers)
            return


def _varies(rows: Rows, column: DataColumn) -> bool:
    """Whether it has several values. The whole column is read only if the sample has just one."""
    if column.distinct > 1:
        return True
    return column in rows.spare_codes([column]) and len(values_in_use(rows, column)) > 1


def values_in_use(rows: Rows, column: DataColumn) -> list[str]:
    """The first few values that the rows in use have, sorted."""
    _, values = rows.codes(column)
    first = values.gather(rows.codes_in_use(column)[:MOST_VALUES_READ])
    return sorted({name for name in tidy(as_text(first)) if name})
