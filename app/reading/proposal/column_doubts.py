"""Doubts about a spare column that would change the result: a count, a weight, a split or a subject."""

from collections.abc import Iterator

import polars as pl

from ...errors import Answer, Problem
from ...text import counted, quoted
from .. import names
from ..formats.cells import as_text
from ..options import NONE
from .categories import are_missing, tidy
from .columns import DataColumn
from .rows import Rows

_ROWS_FOR_QUICK_LOOK = 2_000
_MOST_VALUES_READ = 200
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
    return column.distinct > 1 or len(_values_in_use(rows, column)) > 1


def _values_in_use(rows: Rows, column: DataColumn) -> list[str]:
    """The first few values that the rows in use have, sorted."""
    _, values = rows.codes(column)
    first = values.gather(rows.codes_in_use(column)[:_MOST_VALUES_READ])
    return sorted({name for name in tidy(as_text(first)) if name})


def about_pooling(rows: Rows) -> Iterator[Problem]:
    """Whether to pool the rows of several models or splits. Only the first such column can become the group."""
    can_group = not rows.roles.first("group_column")
    where = rows.options.where
    for column, values in _splits(rows).items():
        condition_of = {value: f"{column.reference}={value}" for value in values}
        keep_only = [Answer(f"Keep only {quoted(value)}", {"where": (*where, condition_of[value])}) for value in values]
        message = f"{quoted(column.title)} has {quoted(values)}. Pooled, those rows would describe none of them."
        if can_group:
            show_each = Answer("Show each as a group", {"group_column": (column.reference,)}, is_likely=True)
            pool = Answer("Pool them all", {"group_column": (NONE,)})
            yield Problem(message, "group_column", [show_each, *keep_only, pool])
        else:
            pool = Answer("Pool them all", {"where": (*where, *condition_of.values())})
            yield Problem(message, "where", [*keep_only, pool])
        can_group = False


def _splits(rows: Rows) -> dict[DataColumn, list[str]]:
    """The values of each spare column that is named as a model or a split and varies, unless the user chose to pool."""
    if (rows.options.group_column or "").lower() == NONE:
        return {}
    splits = {}
    for column in rows.roles.spare:
        if names.is_split(column.name) and (column.could_be_label or not column.is_graded):
            values = _values_in_use(rows, column)
            if len(values) > 1:
                splits[column] = values
    return splits


def about_subjects(rows: Rows) -> Iterator[Problem]:
    """Whether the first ID that repeats marks rows from one subject. Those named as subjects are tried first."""
    if rows.options.cluster_column:
        return
    suspects = [column for column in rows.roles.spare if _could_be_subject(rows, column)]
    for column in sorted(suspects, key=lambda column: not names.is_subject(column.name)):
        ids = _ids_in_use(rows, column)
        if ids.n_unique() == ids.height:
            continue
        title = quoted(column.title)
        is_likely = names.is_subject(column.name)
        answers = (
            Answer(f"Rows with the same {title} are one subject's", {"cluster_column": (column.reference,)}, is_likely),
            Answer("Every row is independent", {"cluster_column": (NONE,)}),
        )
        values = counted(ids.to_series().n_unique(), "value")
        message = f"{title} has {values} in {ids.height:,} rows. Do several rows come from one subject?"
        yield Problem(message, "cluster_column", answers)
        return


def _could_be_subject(rows: Rows, column: DataColumn) -> bool:
    is_named = names.is_subject(column.name) or (names.ends_in_id(column.name) and column.distinct > 2)
    if not is_named or names.is_trait(column.name) or names.is_split(column.name):
        return False
    never_repeats = column.is_rising and rows.table.is_sampled_throughout
    return not never_repeats


def _ids_in_use(rows: Rows, column: DataColumn) -> pl.DataFrame:
    """The code of each ID that is not missing, followed by those of the groups within which it may start again."""
    codes, values = rows.codes(column)
    is_known = ~are_missing(values)[codes]
    # Another ID may just start again in each group. A subject in two groups makes the pooled rows dependent.
    groups = [] if names.is_subject(column.name) else [*rows.roles.taken["group_column"], *_splits(rows)]
    group_codes = [rows.codes(group)[0] for group in groups]
    return pl.DataFrame([codes, *group_codes]).filter(rows.mask & is_known)
