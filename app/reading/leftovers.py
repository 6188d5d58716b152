"""Rows that the quick pass could not read: each is a case after all, left out for a reason, or bad."""

from dataclasses import dataclass

import polars as pl

from ..stats.counts import MAX_COUNT
from . import numbers
from .layout import Layout
from .problems import Answer, BadLine, Refusal, clipped

LABEL, COUNT, SURPLUS = "label", "count", "surplus"
LINES_LISTED = 200
LINES_QUOTED = 10
_SURPLUS = "the number of fields does not match the columns"
_NOT_A_NUMBER = "the score is not a finite number"
_NOT_A_COUNT = "the count is not a whole number from 0 to 10^15"
_MAYBE_HEADER = "it may be a header, as pandas writes one; if it is a case, write its score with a decimal point"
_BAD = (_MAYBE_HEADER, _SURPLUS, _NOT_A_NUMBER, _NOT_A_COUNT)
_TOTAL = "a closing total or note"


@dataclass(frozen=True)
class Omission:
    reason: str
    rows: int
    cases: int  # differs from rows only with a count column
    lines: tuple[int, ...]  # the first few


@dataclass(frozen=True)
class Sorting:
    """Labels by their codes, and particular rows by their numbers."""

    unlabelled: list[int]
    ignored: list[int]
    maybe_header: list[int]
    totals: list[int]


def cell_key(key: str) -> str:
    """The column that holds a number's text."""
    return f"{key} cell"


def is_valid_count(count: pl.Expr) -> pl.Expr:
    return count.is_between(0, MAX_COUNT) & (count == count.floor())


def omission(reason: str, rows: pl.DataFrame, layout: Layout) -> Omission:
    has_counts = COUNT in rows.columns and reason != _TOTAL
    cases = int(rows[COUNT].fill_null(1).sum()) if has_counts else rows.height
    return Omission(reason, rows.height, cases, tuple(rows["row"].head(LINES_LISTED) + layout.first_line + 1))


def sort_out(
    odd: pl.DataFrame, marks: dict[str, str], sorting: Sorting, layout: Layout, skip_bad: bool
) -> tuple[pl.DataFrame, list[Omission]]:
    """The rows that are cases after all, and those left out. `marks` gives each number's decimal mark."""
    cells = {key: pl.col(cell_key(key)) for key in marks}
    judged = odd.lazy().with_columns(numbers.parse(cells[key], mark).alias(key) for key, mark in marks.items())
    if COUNT in cells:
        judged = judged.with_columns(pl.when(is_valid_count(pl.col(COUNT))).then(COUNT).alias(COUNT))
    rows = judged.with_columns(reason=_reason(cells, sorting)).collect()
    bad = rows.filter(pl.col("reason").is_in(_BAD))
    if bad.height and not skip_bad:
        raise _refuse(bad, layout)
    left_out = rows.filter(pl.col("reason").is_not_null()).partition_by("reason", maintain_order=True)
    return rows.filter(pl.col("reason").is_null()), [omission(group["reason"][0], group, layout) for group in left_out]


def _reason(cells: dict[str, pl.Expr], sorting: Sorting) -> pl.Expr:
    scores = [key for key in cells if key != COUNT]
    unread = {key: pl.col(key).is_null() for key in cells}
    garbled = {key: unread[key] & ~numbers.missing(cell) for key, cell in cells.items()}
    never = pl.lit(False)
    in_order = (
        (pl.col("row").is_in(sorting.totals), _TOTAL),
        (pl.col("row").is_in(sorting.maybe_header), _MAYBE_HEADER),
        (pl.col(SURPLUS), _SURPLUS),
        (pl.col(LABEL).is_in(sorting.unlabelled), "missing label"),
        (pl.col(LABEL).is_in(sorting.ignored), None),  # counted with the label's other rows
        (pl.any_horizontal(garbled[key] for key in scores), _NOT_A_NUMBER),
        (garbled.get(COUNT, never), _NOT_A_COUNT),
        (pl.any_horizontal(unread[key] for key in scores), "missing score"),
        (unread.get(COUNT, never), "missing count"),
    )
    reason = pl.lit(None, pl.String)
    for condition, text in reversed(in_order):
        reason = pl.when(condition).then(pl.lit(text, pl.String)).otherwise(reason)
    return reason


def _refuse(bad: pl.DataFrame, layout: Layout) -> Refusal:
    first = bad.head(LINES_QUOTED).select("row", "text", "reason").rows()
    lines = [BadLine(row + layout.first_line + 1, clipped(text.strip()), reason) for row, text, reason in first]
    one = bad.height == 1
    message = "1 row cannot be read." if one else f"{bad.height:,} rows cannot be read."
    if bad.height > LINES_QUOTED:
        message += f" These are the first {LINES_QUOTED}."
    if bad.filter(pl.col("reason") == _NOT_A_NUMBER)["text"].str.contains(r"[<>≤≥]=?\s*[-.,0-9]|[<>]\s*LO[DQ]").any():
        message += (
            " Leaving out scores beyond a detection limit biases the result."
            " Write a number beyond the limit instead, such as 0.005 for <0.01: that keeps their rank."
        )
    if layout.separator == "," and (bad["reason"] == _SURPLUS).any():
        message += " A decimal comma, or a comma in a label, splits a field unless the field is in quotes."
    answer = Answer("Leave this row out" if one else f"Leave these {bad.height:,} rows out", {"skip_bad_rows": ()})
    return Refusal(message, "data", [answer], lines)
