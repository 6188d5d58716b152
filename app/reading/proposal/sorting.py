"""Sorts the rows out: which cannot be used, and which side each label and prediction takes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...cases import LabelCount, OmissionKind, added_up
from ...errors import Answer, InputError, Problem, refusal
from ...stats.counts import MAX_COUNT
from ...text import quoted
from .. import names
from ..formats.cells import as_text
from ..table import NO_ROWS, Provenance
from .categories import Categories, by_value, tidy_names
from .causes import Cause
from .columns import DataColumn
from .groups import spelling_of_group
from .labels import ignored_labels, label_sides
from .predictions import prediction_sides
from .rows import Rows
from .sides import Sides, matching
from .split import SplitRows, find_split

_CLOSING_ROWS = 8  # how many of the last rows may be totals or notes
_MOST_VALUES_OFFERED = 200
_HEAVIEST_WEIGHT = 1e150  # its square is still finite


@dataclass(frozen=True)
class Sorting:
    labels: Sides
    verdicts: dict[DataColumn, Sides]  # of each column of predictions
    unlabelled: np.ndarray  # the rows that have no label, or one such as “pending” that is left out
    split: SplitRows | None = None

    @property
    def doubts(self) -> list[Problem]:
        """The doubts about labels and predictions. Predictions are judged by the labels, so theirs wait for those."""
        doubts = list(self.labels.doubts)
        are_labels_open = any(doubt.field in ("positive", "negative") and not doubt.likely for doubt in doubts)
        if not are_labels_open:
            for sides in self.verdicts.values():
                doubts += sides.doubts
        return doubts

    @property
    def predictions(self) -> tuple[LabelCount, ...]:
        """The counts of all the prediction columns together."""
        return added_up(sides.counts for sides in self.verdicts.values())


def sort_out(rows: Rows) -> Sorting:
    """The sides of the labels and predictions. Each row that cannot be used is left out, for its first cause."""
    _leave_out_other_rows(rows)
    if rows.roles.first("positives_column"):
        for column, numbers in rows.numbers.items():
            rows.leave_out(numbers.garbled, Cause(OmissionKind.UNREADABLE_SCORE, column))
    label_column = rows.roles.first("label_column")
    if not label_column:
        _leave_out_unusable_numbers(rows)
        return Sorting(Sides(()), {}, NO_ROWS)

    labels = rows.categories(label_column)
    ignored = ignored_labels([name for name in labels.names if name], rows.options)
    on_request = Cause(OmissionKind.IGNORED_LABEL, label_column)
    unknown = [label for label in ignored if names.means_unknown(label)]
    unlabelled = _still_in_use(rows, labels.rows([None, *unknown]))
    if rows.options.uses_unlabelled:
        rows.leave_out(labels.rows(set(ignored) - set(unknown)), on_request)
    else:
        rows.leave_out(labels.rows([None]), Cause(OmissionKind.MISSING_LABEL, label_column))
        rows.leave_out(labels.rows(ignored), on_request)
    _leave_out_unusable_numbers(rows)
    prediction_columns = rows.roles.taken["prediction_column"] + rows.roles.taken["score_is_confidence_in"]
    for column in prediction_columns:
        rows.leave_out(rows.categories(column).rows([None]), Cause(OmissionKind.MISSING_PREDICTION, column))

    split = find_split(rows)
    if split:
        has_no_sample = np.flatnonzero(split.has_no_sample)
        # Rows with no label are often a batch of their own, which nobody has put in a sample.
        rows.leave_out(np.setdiff1d(has_no_sample, unlabelled), Cause(OmissionKind.MISSING_SPLIT, split.column))

    # A label that is left out on request is still listed, with its cases.
    uncounted = np.setdiff1d(rows.dropped, rows.left_out.get(on_request, NO_ROWS))
    cases = labels.tally(uncounted, rows.count)
    if sum(cases.values()) > MAX_COUNT:
        raise refusal("The counts add up to more than the limit of 10^15.")
    sides = label_sides(cases, ignored, _closing_labels(rows, labels, cases), rows.options)
    return Sorting(sides, _sort_predictions(rows, prediction_columns, sides), unlabelled, split)


def _still_in_use(rows: Rows, some: np.ndarray) -> np.ndarray:
    return some[rows.mask[some]] if len(some) else some


def _leave_out_other_rows(rows: Rows) -> None:
    """Leaves out the rows that were never meant as cases, or that the user does not want."""
    rows.leave_out(rows.loaded.closing, Cause(OmissionKind.CLOSING))
    if rows.options.hidden_rows == "skip":
        rows.leave_out(rows.loaded.hidden, Cause(OmissionKind.HIDDEN))
    rows.leave_out(rows.loaded.ragged, Cause(OmissionKind.RAGGED))
    for column, wanted in rows.roles.kept_values.items():
        _keep_only(rows, column, wanted)


def _keep_only(rows: Rows, column: DataColumn, wanted: list[str]) -> None:
    codes, values = rows.codes(column)
    # A missing value is called "", so that it can be asked for.
    categories = Categories(codes, [name or "" for name in by_value(tidy_names(as_text(values)))])
    present = categories.tally(rows.dropped, None)
    matches = matching(wanted, present)
    if absent := [text for text, found in matches.items() if not found]:
        offered = sorted(present)[:_MOST_VALUES_OFFERED]
        answers = [Answer(f"Keep {quoted(name)}", {"where": (f"{column.reference}={name}",)}) for name in offered]
        raise refusal(f"No row has {quoted(absent)} in {quoted(column.title)}.", "where", answers)
    to_keep = [name for found in matches.values() for name in found]
    like_kept = {spelling_of_group(name) for name in to_keep}
    alike = [name for name in present if name not in to_keep and spelling_of_group(name) in like_kept]
    if alike and column.provenance is not Provenance.PART_NAME:
        if not rows.options.group_spellings:
            raise _ask_about_spellings(column, to_keep, alike)
        if rows.options.group_spellings == "merge":
            to_keep += alike
    rows.leave_out(np.flatnonzero(~categories.mask(to_keep)), Cause(OmissionKind.NOT_KEPT, column))


def _ask_about_spellings(column: DataColumn, to_keep: list[str], alike: list[str]) -> InputError:
    answers = (
        Answer(f"Keep {quoted(alike)} too", {"group_spellings": ("merge",)}, is_likely=True),
        Answer(f"Leave out {quoted(alike)}", {"group_spellings": ("keep",)}),
    )
    message = f"{quoted(column.title)} has {quoted(alike)} beside {quoted(to_keep)}. Is that the same?"
    return refusal(message, "group_spellings", answers)


def _leave_out_unusable_numbers(rows: Rows) -> None:
    """Unreadable numbers come first, so that a missing one in the same row does not hide them."""
    scores = rows.roles.taken["score_column"]
    counts = rows.roles.first("count_column")
    weights = rows.roles.first("weight_column")

    for column in scores:
        rows.leave_out(rows.numbers[column].garbled, Cause(OmissionKind.UNREADABLE_SCORE, column))
    if counts:
        is_unfit = rows.numbers[counts].values != rows.count
        _leave_out_unfit(rows, counts, is_unfit, OmissionKind.UNREADABLE_COUNT)
    if weights:
        values = rows.numbers[weights].values
        is_unfit = (values < 0) | (values > _HEAVIEST_WEIGHT)
        _leave_out_unfit(rows, weights, is_unfit, OmissionKind.UNREADABLE_WEIGHT)

    for column in scores:
        rows.leave_out(rows.numbers[column].missing, Cause(OmissionKind.MISSING_SCORE, column))
    if counts:
        rows.leave_out(rows.numbers[counts].missing, Cause(OmissionKind.MISSING_COUNT, counts))
        rows.discard(np.flatnonzero(rows.numbers[counts].values == 0))
    if weights:
        rows.leave_out(rows.numbers[weights].missing, Cause(OmissionKind.MISSING_WEIGHT, weights))
        rows.leave_out(np.flatnonzero(rows.numbers[weights].values == 0), Cause(OmissionKind.ZERO_WEIGHT, weights))


def _leave_out_unfit(rows: Rows, column: DataColumn, is_unfit: np.ndarray, kind: OmissionKind) -> None:
    """Leaves out the counts or weights that are garbled, out of range, or written as a limit."""
    numbers = rows.numbers[column]
    out_of_range = np.flatnonzero(is_unfit & ~np.isnan(numbers.values))
    rows.leave_out(np.concatenate((numbers.garbled, out_of_range, numbers.beyond_limit)), Cause(kind, column))


def _closing_labels(rows: Rows, labels: Categories, cases: Mapping[str, int]) -> set[str]:
    """The labels at the very end that occur just once each, as totals and notes do."""
    closing: set[str] = set()
    if len(cases) <= 2:
        return closing
    for code in reversed(rows.kept(labels.codes)[-_CLOSING_ROWS:]):
        label = labels.names[code]
        if label is None or cases[label] != 1:
            break
        closing.add(label)
    return closing


def _sort_predictions(rows: Rows, columns: list[DataColumn], labels: Sides) -> dict[DataColumn, Sides]:
    """The sides of each column's predictions. All are counted before the rows of any are left out."""
    verdicts = {}
    for column in columns:
        cases = rows.categories(column).tally(rows.dropped, rows.count)
        verdicts[column] = prediction_sides(column.title, cases, labels, rows.options)
    for column, sides in verdicts.items():
        for prediction in sides.named("left out"):
            cause = Cause(OmissionKind.IGNORED_PREDICTION, column, prediction)
            rows.leave_out(rows.categories(column).rows([prediction]), cause)
    return verdicts
