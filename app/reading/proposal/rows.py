"""The strict read: every row's values in the columns chosen, and each row that is not used, with its reason."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from ...cases import LINES_LISTED, Omission, OmissionKind, kept
from ...errors import Answer, BadLine, Problem, TooLarge, refusal
from ...settings import Limits
from ...stats.counts import MAX_COUNT, Floats
from ...text import clipped, counted, quoted
from ..formats.typed_table import as_text
from ..numbers import UNSAVED_FORMULA
from ..options import ReadOptions
from ..table import NO_ROWS, Table
from . import measurements
from .categories import Categories, by_value, encode, tidy, tidy_names
from .causes import Cause
from .columns import Column
from .measurements import Measurements, Notation
from .roles import Roles
from .sides import matching

LINES_QUOTED = 10
_NUMERIC_ROLES = {
    "score_column": (OmissionKind.MISSING_SCORE, OmissionKind.UNREADABLE_SCORE),
    "count_column": (OmissionKind.MISSING_COUNT, OmissionKind.UNREADABLE_COUNT),
    "weight_column": (OmissionKind.MISSING_WEIGHT, OmissionKind.UNREADABLE_WEIGHT),
}
_CLASS_ROLES = ("positives_column", "negatives_column")


class Rows:
    """A row is left out for the first reason that applies. Rows in `bad` are left out only on request."""

    def __init__(self, table: Table, roles: Roles, options: ReadOptions, limits: Limits) -> None:
        self.table, self.roles, self.options, self._limits = table, roles, options, limits
        numeric = [column for role in (*_NUMERIC_ROLES, *_CLASS_ROLES) for column in roles.taken[role]]
        words = [column for column in roles.columns if column not in roles.unused and column not in numeric]
        is_text = table.separator or table.sheet
        self._notations = {
            column: Notation.of(column, table.separator, options.decimal_mark) for column in numeric if is_text
        }
        marks = {column.index: self._notations[column].plain_mark if is_text else None for column in numeric}
        self.loaded = table.load([column.index for column in words], marks)
        self.height = self.loaded.height
        self.numbers = {column: self._measure(column) for column in numeric}
        self.left_out: dict[Cause, np.ndarray] = {}
        self.bad: dict[Cause, np.ndarray] = {}
        self.not_cases = self.dropped = self.loaded.filler
        self.doubts = [*self.loaded.doubts, *(one.doubt for one in self.numbers.values() if one.doubt)]
        self._codes: dict[Column, tuple[np.ndarray, pl.Series]] = {}
        self._categories: dict[Column, Categories] = {}

    def _measure(self, column: Column) -> Measurements:
        values, unread = self.loaded.columns[column.index], self.loaded.unread.get(column.index)
        if values.dtype.is_nested() and (
            values.dtype == pl.Struct or (lists := values.cast(pl.List(pl.Float64), strict=False)).list.len().max() != 1
        ):
            values = pl.Series(as_text(values))
        elif values.dtype.is_nested():
            values = lists.list.first()
        if unread is None and (values.dtype.is_numeric() or values.dtype in (pl.Boolean, pl.Null)):
            return measurements.read_typed(values)
        notation = self._notations.get(column) or Notation.of(column, ",", self.options.decimal_mark)
        return measurements.read_text(values, unread, notation, self.options)

    def codes(self, column: Column) -> tuple[np.ndarray, pl.Series]:
        """Of any column. One that has no role is loaded when it is first asked for."""
        if column not in self._codes:
            loaded = self.loaded if column.index in self.loaded.columns else self.table.load([column.index], {})
            self._codes[column] = encode(loaded.columns[column.index])
        return self._codes[column]

    def categories(self, column: Column, is_label: bool = True, most: int | None = None) -> Categories:
        if column not in self._categories:
            codes, values = self.codes(column)
            if len(values) > (most or self._limits.max_labels):
                codes, values = self._only_occurring(column, codes, values, most)
            texts = as_text(values)
            self._categories[column] = Categories(codes, by_value(tidy(texts)) if is_label else tidy_names(texts))
        return self._categories[column]

    def _only_occurring(
        self, column: Column, codes: np.ndarray, values: pl.Series, most: int | None
    ) -> tuple[np.ndarray, pl.Series]:
        """Blank cells, and those of rows that are not used, do not count towards the limit."""
        used = np.flatnonzero(np.bincount(self.kept(codes), minlength=len(values)))
        limit = most or self._limits.max_labels
        if len(used) > limit + 50 or len(set(tidy(as_text(values.gather(used)))) - {None}) > limit:
            what = f"{quoted(column.title)} has more different values than"
            if most:
                raise refusal(f"{what} the limit of {most:,}. Is it the right column?")
            raise TooLarge(what, f"{limit:,}", "max_labels", "Is it the right column?")
        renumbered = np.full(len(values), len(used), np.uint32)
        renumbered[used] = np.arange(len(used))
        return renumbered[codes], values.gather(used).extend_constant(None, 1)

    def drop(self, rows: np.ndarray, cause: Cause | None = None, is_bad: bool = False) -> None:
        """Without a cause, the rows are not cases at all."""
        if len(rows) and len(rows := np.setdiff1d(rows, self.dropped)):
            self.dropped = np.sort(np.concatenate((self.dropped, rows)))
            self.__dict__.pop("mask", None)
            if cause is None:
                self.not_cases = np.concatenate((self.not_cases, rows))
                return
            self.left_out[cause] = np.union1d(self.left_out.get(cause, NO_ROWS), rows)
            if is_bad:
                self.bad[cause] = self.left_out[cause]

    @cached_property
    def mask(self) -> np.ndarray:
        mask = np.ones(self.height, bool)
        mask[self.dropped] = False
        return mask

    def kept(self, values: np.ndarray) -> np.ndarray:
        return kept(values, self.mask) if len(self.dropped) else values

    @cached_property
    def count(self) -> Floats | None:
        """A row whose count cannot be used stands for one case."""
        if not (column := self.roles.one("count_column")):
            return None
        values = self.numbers[column].values
        return np.where((values >= 0) & (values <= MAX_COUNT) & (values == np.floor(values)), values, 1.0)

    def drop_other_rows(self) -> None:
        """Those that were never meant as cases, or that the user does not want."""
        self.drop(self.loaded.closing, Cause(OmissionKind.CLOSING))
        if self.options.hidden_rows == "skip":
            self.drop(self.loaded.hidden, Cause(OmissionKind.HIDDEN))
        self.drop(self.loaded.ragged, Cause(OmissionKind.RAGGED), is_bad=True)
        for column, wanted in self.roles.kept_values.items():
            codes, values = self.codes(column)
            found = Categories(codes, [name or "" for name in by_value(tidy_names(as_text(values)))])
            present = found.tally(self.dropped, None)
            matches = matching(wanted, present)
            if absent := [text for text, names in matches.items() if not names]:
                answers = [
                    Answer(f"Keep {quoted(name)}", {"where": (f"{column.reference}={name}",)})
                    for name in sorted(present)[:200]
                ]
                raise refusal(f"No row has {quoted(absent)} in {quoted(column.title)}.", "where", answers)
            self.drop(
                np.flatnonzero(~found.mask(name for names in matches.values() for name in names)),
                Cause(OmissionKind.NOT_KEPT, column),
            )

    def drop_unusable_numbers(self) -> None:
        found = [(role, column, self.numbers[column]) for role in _NUMERIC_ROLES for column in self.roles.taken[role]]
        for role, column, one in found:
            self.drop(one.garbled, Cause(_NUMERIC_ROLES[role][1], column), is_bad=True)
            if role != "score_column":
                is_unfit = (one.values < 0) | (
                    one.values != self.count if role == "count_column" else one.values > 1e150
                )
                self.drop(
                    np.union1d(np.flatnonzero(is_unfit & ~np.isnan(one.values)), one.beyond_limit),
                    Cause(_NUMERIC_ROLES[role][1], column),
                    is_bad=True,
                )
        for role, column, one in found:
            self.drop(one.missing, Cause(_NUMERIC_ROLES[role][0], column))
            if role != "score_column":
                self.drop(
                    np.flatnonzero(one.values == 0),
                    None if role == "count_column" else Cause(OmissionKind.ZERO_WEIGHT, column),
                )

    def omissions(self, truth: np.ndarray | None = None) -> Iterator[Omission]:
        """With the truth, predictions that were left out are counted by class."""
        for cause, rows in self.left_out.items():
            is_of_prediction = cause.kind in (OmissionKind.MISSING_PREDICTION, OmissionKind.IGNORED_PREDICTION)
            cases = np.ones(len(rows)) if self.count is None or cause.kind is OmissionKind.CLOSING else self.count[rows]
            positives = int(cases[truth[rows]].sum()) if truth is not None and is_of_prediction else None
            yield Omission(
                cause.kind,
                cause.column.title if cause.column else None,
                cause.reason,
                len(rows),
                int(cases.sum()),
                tuple(self.loaded.lines_of(rows[:LINES_LISTED]).tolist()),
                positives,
            )

    def quote(self, rows: np.ndarray, reason: str) -> list[BadLine]:
        first = rows[:LINES_QUOTED]
        lines = zip(self.loaded.lines_of(first).tolist(), first.tolist(), strict=True)
        return [BadLine(line, clipped(self.loaded.text_of(row).strip()), reason) for line, row in lines]

    def doubt_about_bad_rows(self) -> Iterator[Problem]:
        if self.options.skip_bad_rows or not (number := sum(map(len, self.bad.values()))):
            return
        lines = sorted(
            (line for cause, rows in self.bad.items() for line in self.quote(rows, cause.reason)),
            key=lambda bad: bad.line,
        )
        message = f"{counted(number, 'row')} cannot be read." + f" These are the first {LINES_QUOTED}." * (
            number > LINES_QUOTED
        )
        texts = " ".join(bad.text for bad in lines).lower()
        hints = {
            " Leaving out infinite scores biases the result. Write a number beyond the others instead.": "inf" in texts,
            " Leaving out scores beyond a detection limit biases the result. Write the limit, as in <0.01.": "<lo"
            in texts.replace(" ", ""),
            " A decimal comma, or a comma in a label, splits a field that is not in quotes.": self.table.separator
            == ","
            and Cause(OmissionKind.RAGGED) in self.bad,
            " A quotation mark may not be closed.": '"""' in texts,
            " Open the workbook in a spreadsheet and save it, so that its formulas are calculated.": UNSAVED_FORMULA
            in texts,
        }
        message += "".join(hint for hint, applies in hints.items() if applies)
        answer = Answer(
            "Leave this row out" if number == 1 else f"Leave these {number:,} rows out", {"skip_bad_rows": ()}
        )
        yield Problem(
            message, "data", [answer] if 5 * number <= self.height - len(self.not_cases) else [], lines[:LINES_QUOTED]
        )
