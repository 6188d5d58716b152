"""Gathers the rows that are still in use into Cases, with the account of how they were read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from ...cases import (
    BY_COLUMN,
    Cases,
    Grouping,
    LabelCount,
    Omission,
    OmissionKind,
    Score,
    Side,
    Summary,
    added_up,
    kept,
    sheets_of,
)
from ...errors import Given, Notice, refusal
from ...stats.counts import Floats
from ...text import clipped, quoted
from ..codes import encode
from ..options import BY_RESULT
from ..table import NO_ROWS, DataTable
from .categories import Categories, are_missing
from .columns import DataColumn
from .groups import MISSING_GROUP, dates_of, in_natural_order
from .rows import Rows
from .sorting import Sorting

_DECIMALS = 15  # as many as a float holds of a number below 1


def assemble(rows: Rows, sorting: Sorting, source: str, understood: Given) -> Cases:
    """The cases, once there are no doubts."""
    summary = replace(_summary(rows, sorting, source), understood=understood)
    label_column = rows.roles.first("label_column")
    if not label_column:
        return _of_class_columns(rows, summary)
    assembler = _Assembler(rows, sorting, summary, label_column)
    split = sorting.split
    if not split:
        return assembler.cases(within=None)
    derivation = assembler.cases(split.in_derivation, is_grouped=False)
    validation = assembler.cases(~split.in_derivation)
    assert validation.summary
    notices = (*validation.summary.notices, *_about_shared_subjects(derivation, validation))
    return replace(validation, derivation=derivation, summary=replace(validation.summary, notices=notices))


def _about_shared_subjects(derivation: Cases, validation: Cases) -> list[Notice]:
    if derivation.cluster is None or validation.cluster is None:
        return []
    shared = len(np.intersect1d(derivation.cluster, validation.cluster))
    if not shared:
        return []
    message = (
        f"Subjects in both the derivation and the validation: {shared:,}. So this checks the test on new rows of known"
        " subjects, and it may do worse on new subjects."
    )
    return [Notice("shared_subjects", message)]


class _Assembler:
    """Every row's values, from which the cases of all the rows, or of one side of a split, are taken."""

    def __init__(self, rows: Rows, sorting: Sorting, summary: Summary, label_column: DataColumn) -> None:
        self._rows = rows
        self._sorting = sorting
        self._summary = summary
        self._labels = rows.categories(label_column)
        self._truth = self._labels.mask(sorting.labels.named("positive"))
        self._scores = [_score(rows, column, sorting) for column in rows.roles.tests]
        self._subjects = None
        if cluster_column := rows.roles.first("cluster_column"):
            self._subjects, notices = _subjects(rows, cluster_column)
            self._summary = replace(summary, notices=(*summary.notices, *notices))

    def cases(self, within: np.ndarray | None, is_grouped: bool = True) -> Cases:
        """`within` marks some of the table's rows, whether or not they are in use."""
        rows = self._rows
        groupings = self._groupings(within) if is_grouped else []
        samples = self._samples() if is_grouped else None
        has_unlabelled = rows.options.uses_unlabelled and len(self._sorting.unlabelled) > 0
        if within is None and not has_unlabelled:
            return replace(self._taking(rows.kept, groupings, samples), summary=self._account(None, None))

        in_use = rows.mask if within is None else rows.mask & within
        is_unlabelled = np.zeros(rows.height, bool)
        is_unlabelled[self._sorting.unlabelled] = in_use[self._sorting.unlabelled]
        is_judged = in_use & ~is_unlabelled
        if not is_judged.any() and within is None:
            raise refusal("No row has a label.")
        if not is_judged.any():
            side = "validation" if is_grouped else "derivation"
            message = f"No row of the {side} has a label. Choose on other rows, or use the column as a group instead."
            raise refusal(message, "choose_on")
        unlabelled = None
        if is_unlabelled.any():
            unlabelled = self._taking(partial(kept, mask=is_unlabelled), groupings, samples)
            unlabelled = replace(unlabelled, truth=np.ones(len(unlabelled.truth), bool))
        judged = self._taking(partial(kept, mask=is_judged), groupings, samples)
        return replace(judged, summary=self._account(within, unlabelled), unlabelled=unlabelled)

    def _taking(self, take: Callable[[Any], Any], groupings: Sequence[Grouping], samples: Grouping | None) -> Cases:
        rows = self._rows
        weight_column = rows.roles.first("weight_column")
        return Cases(
            truth=take(self._truth),
            scores=tuple(replace(score, values=take(score.values)) for score in self._scores),
            count=None if rows.count is None else take(rows.count),
            weight=take(rows.numbers[weight_column].values) if weight_column else None,
            cluster=None if self._subjects is None else take(self._subjects),
            groupings=tuple(replace(grouping, codes=take(grouping.codes)) for grouping in groupings),
            samples=replace(samples, codes=take(samples.codes)) if samples else None,
        )

    def _groupings(self, within: np.ndarray | None) -> list[Grouping]:
        split = self._sorting.split
        groupings = []
        for column in self._rows.roles.taken["group_column"]:
            samples = self._samples() if split and column == split.column else None
            groupings.append(samples or _grouping(self._rows, column, within))
        return groupings

    def _samples(self) -> Grouping | None:
        """The split column's groups, among which the derivation is listed too."""
        split = self._sorting.split
        if not split:
            return None
        grouping = _grouping(self._rows, split.column, None)
        return replace(grouping, derivation_place=grouping.names.index(split.derivation))

    def _account(self, within: np.ndarray | None, unlabelled: Cases | None) -> Summary:
        """The summary, with the labels and the omissions of some rows."""
        rows = self._rows
        sorting = self._sorting
        omissions = tuple(rows.omissions(self._truth, within, sorting.unlabelled))
        summary = replace(self._summary, omissions=omissions, labels=sorting.labels.counts)
        lost_predictions = any(cause.kind is OmissionKind.IGNORED_PREDICTION for cause in rows.left_out)
        if within is not None or lost_predictions:  # then the sorting counted other rows too
            summary = replace(summary, labels=self._recounted(sorting.labels.counts, self._labels, within))
        if unlabelled:
            cases = len(unlabelled.truth) if unlabelled.count is None else int(unlabelled.count.sum())
            summary = replace(summary, unlabelled=cases)
        if within is None or not sorting.split:
            return summary
        verdicts = sorting.verdicts.items()
        predictions = added_up(
            self._recounted(sides.counts, rows.categories(column), within) for column, sides in verdicts
        )
        is_judged = rows.mask & within
        if rows.options.unlabelled != BY_RESULT:  # only that makes the labelled rows stand for the others
            is_judged[sorting.unlabelled] = False
        samples = rows.groups(sorting.split.column).tally(np.flatnonzero(~is_judged), None)
        return replace(
            summary,
            predictions=predictions,
            split_column=sorting.split.column.title,
            samples=tuple(in_natural_order(list(samples))) or (MISSING_GROUP,),
        )

    def _recounted(
        self, counts: Sequence[LabelCount], values: Categories, within: np.ndarray | None
    ) -> tuple[LabelCount, ...]:
        """The cases with each label or prediction, among some rows. One that is left out is still counted."""
        rows = self._rows
        outside = NO_ROWS if within is None else np.flatnonzero(~within)
        in_use = values.tally(rows.dropped if within is None else np.flatnonzero(~(rows.mask & within)), rows.count)
        left_out = (
            {count.label: count.cases for count in counts} if within is None else values.tally(outside, rows.count)
        )
        return tuple(
            replace(count, cases=(left_out if count.side == "left out" else in_use).get(count.label, 0))
            for count in counts
        )


def _summary(rows: Rows, sorting: Sorting, source: str) -> Summary:
    """The account of the reading, as yet without its labels and omissions."""
    roles = rows.roles

    def title_of(role: str) -> str | None:
        column = roles.first(role)
        return column.title if column else None

    notices = list(sorting.labels.notices)
    if beyond_limit := len(rows.beyond_limit()):
        message = (
            f"Scores beyond a detection limit: {beyond_limit:,}. They are read as half or twice the limit,"
            " so only thresholds within the limits can be judged."
        )
        notices.append(Notice("beyond_limit", message))
    conditions = [
        f"{quoted(column.title)} was {quoted(values, joint='or')}" for column, values in roles.kept_values.items()
    ]
    return Summary(
        source=clipped(source),
        label_column=title_of("label_column") or BY_COLUMN,
        score_columns=tuple(column.title for column in roles.taken["score_column"]),
        prediction_columns=tuple(column.title for column in roles.taken["prediction_column"]),
        count_column=title_of("count_column"),
        weight_column=title_of("weight_column"),
        cluster_column=title_of("cluster_column"),
        group_columns=tuple(column.title for column in roles.taken["group_column"]),
        confidence_column=title_of("score_is_confidence_in"),
        unused_columns=tuple(column.title for column in roles.unused),
        kept_rows=tuple(conditions),
        predictions=sorting.predictions,
        header_line=rows.table.header_line,
        parts=rows.table.parts,
        unread_sheets=_unread_sheets(rows.table),
        join=rows.table.join,
        has_scores_beyond_limit=beyond_limit > 0,
        notices=tuple(notices),
    )


def _unread_sheets(table: DataTable) -> tuple[str, ...]:
    sheets_read = sheets_of((*table.parts, table.join.labels_from) if table.join else table.parts)
    return tuple(sheet for sheet in table.sheets if sheet not in sheets_read)


def _score(rows: Rows, column: DataColumn, sorting: Sorting) -> Score:
    """With a value for every row of the table."""
    is_prediction = column not in rows.numbers
    predicted_class = rows.roles.first("score_is_confidence_in")
    if is_prediction:
        values = _says_positive(rows, column, sorting).astype(np.float64)
    elif predicted_class:
        values = _probabilities(rows, column, predicted_class, sorting)
    else:
        values = rows.numbers[column].values
    return Score(column.title, values, is_prediction, column.reference)


def _says_positive(rows: Rows, column: DataColumn, sorting: Sorting) -> np.ndarray:
    return rows.categories(column).mask(sorting.verdicts[column].named("positive"))


def _probabilities(rows: Rows, column: DataColumn, predicted_class: DataColumn, sorting: Sorting) -> Floats:
    """Each row's probability of the positive class, from its confidence in the class that was predicted."""
    confidence = rows.numbers[column].values
    in_use = rows.kept(confidence)
    highest = in_use.max()
    if len(rows.roles.taken["score_column"]) > 1 or in_use.min() < 0 or highest > 100:
        raise refusal("A confidence must be the only score, from 0 to 1 or to 100.", "score_is_confidence_in")
    if highest > 1:  # percentages
        confidence = (confidence / 100).round(_DECIMALS)
    # In floats 1 − 0.93 falls just short of 0.07, and would not tie with it.
    is_short_decimal = confidence.round(_DECIMALS) == confidence
    opposite = np.where(is_short_decimal, (1 - confidence).round(_DECIMALS), 1 - confidence)
    return np.where(_says_positive(rows, predicted_class, sorting), confidence, opposite)


def _subjects(rows: Rows, column: DataColumn) -> tuple[np.ndarray, list[Notice]]:
    """The number of each row's subject, and a notice if some rows name none."""
    codes, values = rows.codes(column)
    if values.dtype == pl.String:  # so that padding makes no new subject
        trimmed_codes, values = encode(values.str.strip_chars())
        codes = trimmed_codes[codes]
    codes = codes.astype(np.intp)
    unknown = np.flatnonzero(are_missing(values)[codes] & rows.mask)
    parts = rows.part_codes() if rows.options.ids_across_files == "different" else None
    if parts is not None:
        _, codes = np.unique(parts * len(values) + codes, return_inverse=True)
    if not len(unknown):
        return codes, []
    codes[unknown] = codes.max() + 1 + np.arange(len(unknown))
    message = f"Rows with nothing in {quoted(column.title)}: {len(unknown):,}. Each counts as a subject of its own."
    return codes, [Notice("missing_subject", message)]


def _grouping(rows: Rows, column: DataColumn, within: np.ndarray | None) -> Grouping:
    """The groups in natural order, with the missing one last. A group whose rows were all left out is among them.

    It has a code for every row of the table, but only the groups of the rows that `within` marks.
    """
    groups = rows.groups(column)
    lost_by_cause = [lost for cause, lost in rows.left_out_within(within).items() if cause.is_of_a_group]
    lost_rows = np.concatenate([NO_ROWS, *lost_by_cause])
    lost_codes = groups.codes[lost_rows]
    kept_codes = rows.kept(groups.codes) if within is None else kept(groups.codes, rows.mask & within)

    size = len(groups.names)
    rows_by_code = np.bincount(kept_codes, minlength=size) + np.bincount(lost_codes, minlength=size)
    present = {groups.names[code] for code in np.flatnonzero(rows_by_code).tolist()}
    named = in_natural_order([name for name in present if name is not None])
    ordered: list[str | None] = [*named]
    if None in present:
        ordered.append(None)
    place_of_name = {name: place for place, name in enumerate(ordered)}
    place_of_code = np.array([place_of_name.get(name, 0) for name in groups.names], np.uint16)

    lost_counts = None if rows.count is None else rows.count[lost_rows]
    lost_cases = np.bincount(place_of_code[lost_codes], weights=lost_counts, minlength=len(ordered))
    dates = dates_of(named)
    return Grouping(
        column=column.title,
        codes=place_of_code[groups.codes],
        names=tuple(name or MISSING_GROUP for name in ordered),
        left_out=tuple(int(cases) for cases in lost_cases),
        dates=tuple(dates.get(name or MISSING_GROUP) for name in ordered) if dates else None,
    )


def _of_class_columns(rows: Rows, summary: Summary) -> Cases:
    """The cases where each class's scores have a column."""
    roles = rows.roles
    columns_with_roles = len(roles.columns) - len(roles.unused) - len(roles.kept_values)
    if columns_with_roles > 2 or rows.options.choose_on:
        raise refusal("With a column for each class, no other column can have a role.", "positives_column")
    column_of: dict[Side, DataColumn] = {
        "positive": roles.taken["positives_column"][0],
        "negative": roles.taken["negatives_column"][0],
    }
    scores = {}
    labels = []
    omissions = list(rows.omissions())
    for side, column in column_of.items():
        values = rows.kept(rows.numbers[column].values)
        scores[side] = values[np.isfinite(values)]
        labels.append(LabelCount(column.title, len(scores[side]), side))
        if omission := _missing_scores(rows, column):
            omissions.append(omission)
    truth = np.repeat([True, False], [len(scores["positive"]), len(scores["negative"])])
    score = Score("score", np.concatenate([scores["positive"], scores["negative"]]))
    summary = replace(summary, score_columns=(score.name,), labels=tuple(labels), omissions=tuple(omissions))
    return Cases(truth, (score,), summary=summary)


def _missing_scores(rows: Rows, column: DataColumn) -> Omission | None:
    """The cells of one class's column that say they are missing. A blank is no case, as columns differ in length."""
    numbers = rows.numbers[column]
    missing = np.setdiff1d(numbers.missing, np.concatenate((numbers.blank, rows.dropped)))
    if not len(missing):
        return None
    return Omission(
        kind=OmissionKind.MISSING_SCORE,
        column=column.title,
        reason=f"missing score in {quoted(column.title)}",
        rows=len(missing),
        cases=len(missing),
        lines=rows.first_lines(missing),
        files=rows.first_files(missing),
    )
