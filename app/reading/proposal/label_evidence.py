"""Proposes the column of true labels."""

from collections.abc import Mapping, Sequence

from ...errors import Problem
from .. import names
from ..options import ReadOptions
from ..table import ROW_OF_A_CASE, Provenance
from .candidates import is_bookkeeping, narrowed, only, without_ids
from .columns import MOST_LABEL_VALUES, DataColumn
from .roles import Roles

_WHICH_LABEL = "Which column holds the true label?"
_NO_LABEL = "No column looks like a label, with two values or so."
LABELS_ELSEWHERE = Problem("If the true labels are in another file, give that file too.", "labels_from")


def propose_label(roles: Roles, options: ReadOptions, has_header: bool) -> None:
    """Gives a column the role of the label, or adds a doubt."""
    if options.labels_from:
        roles = roles.among(column for column in roles.columns if column.provenance is Provenance.LABELS_FILE)
    shares_with_test = not roles.tests and not options.labels_from
    pool = without_ids(roles.spare, 2 if shares_with_test else 1, has_header)
    is_label_and_score = len(pool) == 2 and shares_with_test
    possible = [] if len(pool) == 1 and shares_with_test else _possible_labels(pool, is_label_and_score)
    support = {column: _support(column, options) for column in possible}
    candidates = narrowed(
        possible,
        lambda column: not is_bookkeeping(column),
        lambda column: not names.mentions_prediction(column.name),
        lambda column: not column.is_graded or names.is_label(column.name),
    )
    varying = [column for column in candidates if column.distinct > 1]
    named_constants = [column for column in candidates if column.distinct <= 1 and support[column]]
    has_other_columns = len(pool) > (2 if shares_with_test else 1)
    if not (varying or named_constants) and (has_other_columns or not candidates or _names_of_parts(roles)):
        _ask_without_candidates(roles, options)
        return
    if varying and named_constants:  # it may be a file of one class, but the name alone does not show that
        roles.ask(_WHICH_LABEL, "label_column", [*named_constants, *varying])
        return

    candidates = varying or named_constants or candidates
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
    roles.ask(_WHICH_LABEL, "label_column", candidates, likely)


def _names_of_parts(roles: Roles) -> list[DataColumn]:
    return [column for column in roles.unused if column.provenance is Provenance.PART_NAME]


def _never_repeats(column: DataColumn) -> bool:
    return column.is_continuous or (column.is_unique and column.distinct > MOST_LABEL_VALUES)


def _ask_without_candidates(roles: Roles, options: ReadOptions) -> None:
    """With a file for each class, the label is the file's name."""
    of_two_parts = only(column for column in _names_of_parts(roles) if column.distinct == 2)
    among = [*_names_of_parts(roles), *(column for column in roles.spare if not _never_repeats(column))]
    if among:
        roles.ask(f"{_NO_LABEL} Which is it?", "label_column", among, of_two_parts)
    else:
        roles.doubts.append(Problem(f"{_NO_LABEL} {ROW_OF_A_CASE}"))
    if not options.labels_from and not of_two_parts:
        roles.doubts.append(LABELS_ELSEWHERE)


def _possible_labels(pool: list[DataColumn], is_label_and_score: bool) -> list[DataColumn]:
    """The columns that could be the label. Less is asked of them where there is little to choose from."""
    if len(pool) == 1 and (pool[0].is_whole or not pool[0].is_graded or pool[0].could_be_label):
        return pool
    possible = [
        column for column in pool if column.could_be_label or (names.is_label(column.name) and not column.is_graded)
    ]
    if is_label_and_score and not possible:
        with_few = [column for column in pool if column.distinct <= MOST_LABEL_VALUES]
        return [column for column in pool if column in with_few or not (column.is_graded or column.is_unique)]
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
