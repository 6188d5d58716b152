"""The stages in order, from a file's bytes to each class's scores and a summary of what was read."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import polars as pl

from ..memo import Memo, keep_nothing
from ..stats.counts import MAX_COUNT, Floats
from . import columns, decode, doubts, labels, workbook
from .columns import Column
from .labels import LabelCount, Side
from .layout import Layout, find_layout
from .leftovers import COUNT, LABEL, Omission
from .options import Limits, ReadOptions
from .problems import Notice, Preview, Refusal, clipped
from .roles import Roles, assign
from .values import Values, read_values, score_key

PREVIEW_ROWS, PREVIEW_COLUMNS = 6, 12


@dataclass(frozen=True)
class Cases:
    """One class's rows: an array for each score column, and how many cases each row stands for."""

    scores: tuple[Floats, ...]
    counts: Floats | None


@dataclass(frozen=True)
class InputSummary:
    roles: Roles
    columns: tuple[Column, ...]
    labels: tuple[LabelCount, ...]
    omissions: tuple[Omission, ...]
    header_line: int | None
    sheet: str | None
    sheets: tuple[str, ...]
    preview: Preview
    notices: tuple[Notice, ...]

    def named(self, side: Side) -> list[str]:
        return [label.label for label in self.labels if label.side == side]

    @property
    def rows(self) -> int:
        return sum(label.cases for label in self.labels if label.side != "left out")

    @property
    def positives(self) -> int:
        return sum(label.cases for label in self.labels if label.side == "positive")

    @property
    def left_out(self) -> int:
        return sum(omission.cases for omission in self.omissions)


@dataclass(frozen=True)
class Dataset:
    positives: Cases
    negatives: Cases
    summary: InputSummary


def read_dataset(data: bytes, options: ReadOptions, limits: Limits, memo: Memo = keep_nothing) -> Dataset:
    sheet = preview = None
    if workbook.is_zip(data):
        sheet = memo("sheet", options.sheet, partial(workbook.read_sheet, data, options.sheet, limits))
    try:
        text = decode.to_text(sheet.text if sheet else data, limits)
        layout = find_layout(text, limits)
        found = columns.describe(text, layout, options.label_column is not None, limits)
        preview = _preview(layout, found)
        roles = assign(found, layout, options)
        values = read_values(text, layout, roles, options, limits)
        del data, text  # the file's bytes are the largest thing in memory
        if options.label_column is None:
            doubts.ask_about_label(values, roles)
        if options.count_column is None:
            doubts.ask_about_counts(values, roles)
        counted, notices = labels.take_sides(_cases_by_label(values), values.ignored, options)
    except Refusal as refusal:
        refusal.preview = preview
        if sheet and not refusal.answers:
            refusal.answers = tuple(workbook.sheet_answers(name for name in sheet.all_names if name != sheet.name))
        raise
    summary = InputSummary(
        roles=roles,
        columns=tuple(found),
        labels=counted,
        omissions=tuple(values.omissions),
        header_line=layout.header_line,
        sheet=sheet.name if sheet else None,
        sheets=sheet.all_names if sheet else (),
        preview=preview,
        notices=(*values.notices, *notices),
    )
    return Dataset(_cases(values, summary, "positive"), _cases(values, summary, "negative"), summary)


def _preview(layout: Layout, found: list[Column]) -> Preview:
    shown = found[:PREVIEW_COLUMNS]
    rows = (row.cells + [""] * len(layout.names) for row in layout.sample[:PREVIEW_ROWS])
    cells = tuple(tuple(clipped(row[column.field]) for column in shown) for row in rows)
    return Preview(tuple(clipped(column.title) for column in shown), cells)


def _cases_by_label(values: Values) -> dict[str, int]:
    amount = pl.col(COUNT).sum() if COUNT in values.frame.columns else pl.len()
    cases: Counter[str] = Counter()
    for code, number in values.frame.group_by(LABEL).agg(amount).drop_nulls(LABEL).rows():
        cases[values.labels[code] or ""] += int(number)
    if cases.total() > MAX_COUNT:
        raise Refusal("The counts add up to more than the limit of 10^15.")
    if not any(number for label, number in cases.items() if label not in values.ignored):
        reasons = "; ".join(f"{omission.reason}: {omission.rows:,}" for omission in values.omissions)
        raise Refusal("There are no rows left to use" + (f" ({reasons})." if reasons else ": no row is a case."))
    return dict(+cases)


def _cases(values: Values, summary: InputSummary, side: Side) -> Cases:
    on_side = set(summary.named(side))
    wanted = pl.col(LABEL).is_in([code for code, name in enumerate(values.labels) if name in on_side])
    has_counts = summary.roles.count is not None
    rows = values.frame.lazy().filter(wanted & (pl.col(COUNT) > 0) if has_counts else wanted).drop(LABEL).collect()
    scores = tuple(rows[score_key(position)].to_numpy() for position in range(len(summary.roles.scores)))
    return Cases(scores, rows[COUNT].to_numpy() if has_counts else None)
