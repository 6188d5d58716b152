"""From the rows that were read to Cases: each label takes its side, and what is left is gathered up."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ...cases import BY_COLUMN, LINES_LISTED, Cases, Grouping, LabelCount, Omission, OmissionKind, Score, Summary
from ...errors import Notice, Problem, refusal
from ...stats.counts import MAX_COUNT, Floats
from ...text import clipped, quoted
from ..table import NO_ROWS
from .categories import are_missing, encode
from .causes import Cause
from .columns import Column
from .doubts import beyond_limit
from .groups import MISSING_GROUP, MOST_GROUPS, dates_of, in_natural_order
from .labels import ignored_labels, label_sides
from .predictions import prediction_sides
from .rows import Rows
from .sides import Sides

_CLOSING_ROWS = 8


@dataclass(frozen=True)
class Sorting:
    labels: Sides
    verdicts: dict[Column, Sides]

    @property
    def doubts(self) -> list[Problem]:
        # Predictions are judged by the labels, so their doubts wait for those.
        is_open = any(doubt.field in ("positive", "negative") and not doubt.likely for doubt in self.labels.doubts)
        found = (doubt for sides in self.verdicts.values() for doubt in sides.doubts if not is_open)
        return [*self.labels.doubts, *found]

    @property
    def predictions(self) -> tuple[LabelCount, ...]:
        """Of all the prediction columns together."""
        cases: Counter[tuple[str, str]] = Counter()
        for one in (one for sides in self.verdicts.values() for one in sides.counts):
            cases[one.label, one.side] += one.cases
        return tuple(LabelCount(label, number, side) for (label, side), number in cases.items())  # type: ignore[arg-type]


def sort_out(rows: Rows) -> Sorting:
    """Drops each row that cannot be used, for its first reason."""
    roles, options = rows.roles, rows.options
    rows.drop_other_rows()
    if roles.one("positives_column"):
        for scores, one in rows.numbers.items():
            rows.drop(one.garbled, Cause(OmissionKind.UNREADABLE_SCORE, scores), is_bad=True)
    if not (column := roles.one("label_column")):
        rows.drop_unusable_numbers()
        return Sorting(Sides(()), {})
    labels = rows.categories(column)
    rows.drop(labels.rows([None]), Cause(OmissionKind.MISSING_LABEL, column))
    unwanted = ignored_labels([name for name in labels.names if name], options)
    rows.drop(
        labels.rows(unwanted),
        ignored := Cause(OmissionKind.IGNORED_LABEL, column),
    )
    rows.drop_unusable_numbers()
    predicted = (*roles.taken["prediction_column"], *roles.taken["score_is_confidence_in"])
    for column in predicted:
        rows.drop(rows.categories(column).rows([None]), Cause(OmissionKind.MISSING_PREDICTION, column))
    cases = labels.tally(np.setdiff1d(rows.dropped, rows.left_out.get(ignored, NO_ROWS)), rows.count)
    if sum(cases.values()) > MAX_COUNT:
        raise refusal("The counts add up to more than the limit of 10^15.")
    last = [labels.names[code] for code in rows.kept(labels.codes)[-_CLOSING_ROWS:]] if len(cases) > 2 else []
    closing = {name for place, name in enumerate(last) if name and all(cases[one or ""] == 1 for one in last[place:])}
    sides = label_sides(cases, unwanted, closing, options)
    verdicts = {
        one: prediction_sides(one.title, rows.categories(one).tally(rows.dropped, rows.count), sides, options)
        for one in predicted
    }
    for column, verdict in verdicts.items():
        for value in verdict.named("left out"):
            rows.drop(rows.categories(column).rows([value]), Cause(OmissionKind.IGNORED_PREDICTION, column, value))
    return Sorting(sides, verdicts)


def nothing_left(rows: Rows) -> list[Problem]:
    has_scores = not rows.roles.one("positives_column") or any(
        np.isfinite(rows.kept(one.values)).any() for one in rows.numbers.values()
    )
    if len(rows.dropped) < rows.height and has_scores:
        return []
    totals: Counter[str] = Counter()
    for cause, which in rows.left_out.items():
        totals[cause.reason] += len(which)
    reasons = "; ".join(f"{reason}: {total:,}" for reason, total in totals.items())
    return [Problem("There are no rows left to use" + (f" ({reasons})." if reasons else ": no row is a case."))]


def assemble(rows: Rows, sorting: Sorting, source: str) -> Cases:
    roles, table = rows.roles, rows.table
    titles = {role: column.title if (column := roles.one(role)) else None for role in roles.taken}
    notices = list(sorting.labels.notices)
    if beyond := len(beyond_limit(rows)):
        notices.append(
            Notice(
                "beyond_limit",
                f"Scores beyond a detection limit: {beyond:,}. They are read as half or twice the limit,"
                " so only thresholds within the limits can be judged.",
            )
        )
    summary = Summary(
        source=clipped(source),
        label_column=titles["label_column"] or BY_COLUMN,
        score_columns=tuple(column.title for column in roles.taken["score_column"]),
        prediction_columns=tuple(column.title for column in roles.taken["prediction_column"]),
        count_column=titles["count_column"],
        weight_column=titles["weight_column"],
        cluster_column=titles["cluster_column"],
        group_column=titles["group_column"],
        confidence_column=titles["score_is_confidence_in"],
        unused_columns=tuple(column.title for column in roles.unused),
        kept_rows=tuple(
            f"{quoted(one.title)} was {quoted(kept, joint='or')}" for one, kept in roles.kept_values.items()
        ),
        predictions=sorting.predictions,
        header_line=table.header_line,
        sheet=table.sheet,
    )
    if not (label := roles.one("label_column")):
        return _of_class_columns(rows, replace(summary, notices=tuple(notices)))
    labels = rows.categories(label)
    truth, counts = labels.mask(sorting.labels.named("positive")), sorting.labels.counts
    if any(cause.kind is OmissionKind.IGNORED_PREDICTION for cause in rows.left_out):
        used = labels.tally(rows.dropped, rows.count)
        counts = tuple(one if one.side == "left out" else replace(one, cases=used.get(one.label, 0)) for one in counts)
    cluster = _subjects(rows, column, notices) if (column := roles.one("cluster_column")) else None
    weights = roles.one("weight_column")
    return Cases(
        truth=rows.kept(truth),
        scores=tuple(
            Score(one.title, rows.kept(_values(rows, one, sorting)), one not in rows.numbers, one.reference)
            for one in roles.tests
        ),
        count=None if rows.count is None else rows.kept(rows.count),
        weight=rows.kept(rows.numbers[weights].values) if weights else None,
        cluster=cluster,
        groups=_groups(rows, column) if (column := roles.one("group_column")) else None,
        summary=replace(summary, labels=counts, omissions=tuple(rows.omissions(truth)), notices=tuple(notices)),
    )


def _is_predicted(rows: Rows, column: Column, sorting: Sorting) -> np.ndarray:
    return rows.categories(column).mask(sorting.verdicts[column].named("positive"))


def _values(rows: Rows, column: Column, sorting: Sorting) -> Floats:
    if column not in rows.numbers:
        return _is_predicted(rows, column, sorting).astype(np.float64)
    scores = rows.numbers[column].values
    if not (predicted := rows.roles.one("score_is_confidence_in")):
        return scores
    if len(rows.roles.taken["score_column"]) > 1 or not 0 <= (used := rows.kept(scores)).min() <= used.max() <= 100:
        raise refusal("A confidence must be the only score, from 0 to 1 or to 100.", "score_is_confidence_in")
    if used.max() > 1:
        scores = (scores / 100).round(15)
    # In floats 1 − 0.93 falls just short of 0.07, and would not tie with it.
    opposite = np.where(scores.round(15) == scores, (1 - scores).round(15), 1 - scores)
    return np.where(_is_predicted(rows, predicted, sorting), scores, opposite)


def _subjects(rows: Rows, column: Column, notices: list[Notice]) -> np.ndarray:
    codes, values = rows.codes(column)
    if values.dtype == pl.String:  # so that padding makes no new subject
        again, values = encode(values.str.strip_chars())
        codes = again[codes]
    codes = rows.kept(codes).astype(np.intp)
    if len(unknown := np.flatnonzero(are_missing(values)[codes])):
        codes[unknown] = len(values) + np.arange(len(unknown))
        message = f"Rows with nothing in {quoted(column.title)}: {len(unknown):,}. Each counts as a subject of its own."
        notices.append(Notice("missing_subject", message))
    return codes


def _groups(rows: Rows, column: Column) -> Grouping:
    found = rows.categories(column, is_label=False, most=MOST_GROUPS)
    unwanted = (OmissionKind.CLOSING, OmissionKind.NOT_KEPT, OmissionKind.HIDDEN)
    causes = [cause for cause in rows.left_out if cause.kind not in unwanted]
    left_out = np.concatenate([NO_ROWS, *(rows.left_out[cause] for cause in causes)])
    codes = rows.kept(found.codes)
    occurs = np.bincount(codes, minlength=len(found.names)) + np.bincount(
        found.codes[left_out], minlength=len(found.names)
    )
    present = {name for name, times in zip(found.names, occurs, strict=True) if times}
    named = in_natural_order([name for name in present if name is not None])
    order = {name: place for place, name in enumerate([*named, *({None} & present)])}
    place_of = np.array([order.get(name, 0) for name in found.names], np.uint16)
    lost = np.bincount(
        place_of[found.codes[left_out]], None if rows.count is None else rows.count[left_out], len(order)
    )
    dates = dates_of(named)
    return Grouping(
        codes=place_of[codes],
        names=tuple(MISSING_GROUP if name is None else name for name in order),
        left_out=tuple(map(int, lost)),
        dates=tuple(dates.get(name or "") for name in order) if dates else None,
    )


def _of_class_columns(rows: Rows, summary: Summary) -> Cases:
    """A blank cell is no case, since the columns may differ in length."""
    roles = rows.roles
    if len(roles.columns) - len(roles.unused) - len(roles.kept_values) > 2:
        raise refusal("With a column for each class, no other column can have a role.", "positives_column")
    scores, labels, omissions = [], [], list(rows.omissions())
    for column, side in zip(
        (*roles.taken["positives_column"], *roles.taken["negatives_column"]), ("positive", "negative"), strict=True
    ):
        found = rows.numbers[column]
        scores.append((values := rows.kept(found.values))[np.isfinite(values)])
        labels.append(LabelCount(column.title, len(scores[-1]), side))  # type: ignore[arg-type]
        if len(missing := np.setdiff1d(found.missing, np.concatenate((found.blank, rows.dropped)))):
            lines = tuple(rows.loaded.lines_of(missing[:LINES_LISTED]).tolist())
            omissions.append(
                Omission(
                    OmissionKind.MISSING_SCORE,
                    column.title,
                    f"missing score in {quoted(column.title)}",
                    len(missing),
                    len(missing),
                    lines,
                )
            )
    truth = np.repeat([True, False], list(map(len, scores)))
    summary = replace(summary, score_columns=("score",), labels=tuple(labels), omissions=tuple(omissions))
    return Cases(truth, (Score("score", np.concatenate(scores)),), summary=summary)
