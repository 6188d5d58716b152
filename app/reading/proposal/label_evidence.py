"""Proposes the column of true labels."""

from collections.abc import Mapping, Sequence

from .. import names
from ..options import ReadOptions
from .candidates import is_bookkeeping, narrowed, only, without_ids
from .columns import MOST_LABEL_VALUES, DataColumn
from .roles import Roles


def propose_label(roles: Roles, options: ReadOptions, has_header: bool) -> None:
    """Gives a column the role of the label, or adds a doubt."""
    pool = without_ids(roles.spare, 1 if roles.tests else 2, has_header)
    is_label_and_score = len(pool) == 2 and not roles.tests
    possible = _possible_labels(pool, is_label_and_score)
    support = {column: _support(column, options) for column in possible}
    candidates = narrowed(
        possible,
        lambda column: not is_bookkeeping(column),
        lambda column: not names.mentions_prediction(column.name),
        lambda column: not column.is_graded or names.is_label(column.name),
        lambda column: column.distinct > 1 or support[column] > 0,
    )
    if not candidates:
        roles.ask("No column looks like a label: nearly every value differs. Which is it?", "label_column", roles.spare)
        return

    label = only(candidates) or _best_supported(candidates, support)
    are_plain_numbers = all(column.is_numeric and not support[column] for column in candidates)
    if is_label_and_score and len(candidates) == 2 and are_plain_numbers:
        label = _label_of_two_numbers(candidates)
    if label:
        roles.taken["label_column"].append(label)
        return
    not_traits = [column for column in candidates if not names.is_trait(column.name)]
    named_as_true = [column for column in candidates if names.says_it_is_true(column.name)]
    likely = only(not_traits) or only(named_as_true)
    roles.ask("Which column holds the true label?", "label_column", candidates, likely)


def _possible_labels(pool: list[DataColumn], is_label_and_score: bool) -> list[DataColumn]:
    """The columns that could be the label. Less is asked of them where there is little to choose from."""
    if len(pool) == 1:
        return pool
    possible = [
        column for column in pool if column.could_be_label or (names.is_label(column.name) and not column.is_graded)
    ]
    if is_label_and_score and not possible:
        return [column for column in pool if not column.is_graded or column.distinct <= MOST_LABEL_VALUES]
    return possible


def _support(column: DataColumn, options: ReadOptions) -> int:
    """How many signs there are that a column is the label."""
    positive_words = {label.casefold() for label in options.positive if not label.isdigit()}
    is_named_as_label = names.is_label(column.name)
    holds_positive_label = not positive_words.isdisjoint(column.values)
    return [is_named_as_label, holds_positive_label].count(True)


def _best_supported(candidates: Sequence[DataColumn], support: Mapping[DataColumn, int]) -> DataColumn | None:
    """The one candidate with the most signs. Having two values is a sign too, but not enough alone."""
    points = {column: support[column] + (1 if column.distinct <= 2 else 0) for column in candidates}
    most_points = max(points.values())
    leader = only(column for column in candidates if points[column] == most_points)
    return leader if leader and support[leader] else None


def _label_of_two_numbers(pair: Sequence[DataColumn]) -> DataColumn:
    """The one that is less like a score, or else the first, as in the clean form of a file."""
    return narrowed(
        pair,
        lambda column: not names.mentions_score(column.name),
        lambda column: column.is_whole,
        lambda column: column.distinct <= 2,
    )[0]
