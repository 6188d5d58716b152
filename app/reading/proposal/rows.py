"""The strict read: every row's values in the columns chosen, and each row that is not used, with its cause."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ...cases import LINES_LISTED, Omission, OmissionKind, kept
from ...errors import BadLine, InputError, TooLarge, refusal
from ...settings import Limits
from ...stats.counts import MAX_COUNT, Floats
from ...text import clipped, quoted
from ..codes import Encoded, encode
from ..formats.cells import as_text
from ..options import ReadOptions
from ..table import NO_ROWS, DataTable, Loaded, Provenance, Wanted
from .categories import Categories, by_value, tidy, tidy_names
from .causes import Cause
from .columns import DataColumn
from .groups import MOST_GROUPS, other_spellings
from .missing_codes import stated_codes, without_codes
from .roles import CLASS_ROLES, NUMERIC_ROLES, Roles

LINES_QUOTED = 10
_SPARE_SPELLINGS = 50  # with more values than this past a limit, tidying them is not worth a try
_WRONG_COLUMN = "Is it the right column?"


class Rows:
    """The columns that have a role, and which rows are still in use. A row is left out for its first cause."""

    def __init__(self, table: DataTable, roles: Roles, options: ReadOptions, limits: Limits) -> None:
        self.table = table
        self.roles = roles
        self.options = options
        self.most_labels = limits.max_labels

        numeric = [column for role in (*NUMERIC_ROLES, *CLASS_ROLES) for column in roles.taken[role]]
        not_words = {*roles.unused, *numeric}
        words = [column.index for column in roles.columns if column not in not_words]
        wanted = Wanted(words, [column.index for column in numeric], decimal_mark=options.decimal_mark)
        self.loaded = table.read(wanted)
        self.height = self.loaded.height
        self.numbers = {column: self.loaded.numbers[column.index] for column in numeric}
        self.score_columns = [column for role in ("score_column", *CLASS_ROLES) for column in roles.taken[role]]
        if codes := stated_codes(options.missing):
            self.numbers |= {column: without_codes(self.numbers[column], codes) for column in self.score_columns}
        self.doubts = [*self.loaded.doubts, *(doubt for numbers in self.numbers.values() for doubt in numbers.doubts)]

        self.left_out: dict[Cause, np.ndarray] = {}
        self.not_cases = self.loaded.filler
        self.dropped = self.loaded.filler  # those left out and those that are not cases, in order
        self._mask: np.ndarray | None = None
        self._encoded: dict[DataColumn, Encoded] = {}
        self._categories: dict[DataColumn, Categories] = {}

    @cached_property
    def count(self) -> Floats | None:
        """How many cases each row stands for, given a count column. A row whose count cannot be used stands for one."""
        column = self.roles.first("count_column")
        if not column:
            return None
        values = self.numbers[column].values
        is_usable = (values >= 0) & (values <= MAX_COUNT) & (values == np.floor(values))
        return np.where(is_usable, values, 1.0)

    def codes(self, column: DataColumn) -> Encoded:
        """The codes and their values, of a column that has a role or that `spare_codes` has given."""
        if column not in self._encoded:
            self._encoded[column] = encode(self.loaded.columns[column.index])
        return self._encoded[column]

    def spare_codes(self, columns: Sequence[DataColumn]) -> dict[DataColumn, Encoded]:
        """The codes of those that can be read, among some columns with no role and few values."""
        unread = [column for column in columns if column not in self._encoded]
        for column, loaded in read_spare(self.table, unread, lambda indices: Wanted(words=indices)).items():
            self._encoded[column] = encode(loaded.columns[column.index])
        return {column: self._encoded[column] for column in columns if column in self._encoded}

    def part_codes(self) -> np.ndarray | None:
        """A number for each row's file and sheet, if there are several."""
        named = [column for column in self.roles.columns if column.provenance is Provenance.PART_NAME]
        self.spare_codes([column for column in named if column.index not in self.loaded.columns])
        numbers = None
        for column in named:
            codes, values = self.codes(column)
            numbers = codes.astype(np.intp) if numbers is None else numbers * len(values) + codes
        return numbers

    def spare_ids(self, columns: Sequence[DataColumn]) -> dict[DataColumn, pl.Series]:
        """The cells of those that can be read, among some columns with no role and many values."""
        found = read_spare(self.table, columns, lambda indices: Wanted(ids=indices))
        return {column: loaded.columns[column.index] for column, loaded in found.items()}

    def categories(self, column: DataColumn) -> Categories:
        """A column of labels or of predictions."""
        if column not in self._categories:
            most = self.most_labels
            encoded = self._within_limit(column, most)
            if encoded is None:
                raise TooLarge(_too_many_values(column), f"{most:,}", "max_labels", _WRONG_COLUMN)
            codes, values = encoded
            self._categories[column] = Categories(codes, by_value(tidy(as_text(values))))
        return self._categories[column]

    def groups(self, column: DataColumn) -> Categories:
        """A column of groups' names, with the commonest spelling of each if the user chose to merge them."""
        groups = self._groups_as_written(column)
        if self.options.group_spellings != "merge":
            return groups
        commonest_of = self.other_spellings(column)
        return Categories(groups.codes, [name and commonest_of.get(name, name) for name in groups.names])

    def other_spellings(self, column: DataColumn) -> dict[str, str]:
        """The commonest spelling of each group that has a commoner one. Two files are never one group."""
        if column.provenance is Provenance.PART_NAME:
            return {}
        # A group is listed even if none of its rows can be used, but not if they were never wanted.
        unwanted = [rows for cause, rows in self.left_out.items() if not cause.is_of_a_group]
        return other_spellings(self._groups_as_written(column), np.concatenate([self.not_cases, *unwanted]), self.count)

    def _groups_as_written(self, column: DataColumn) -> Categories:
        """A column of groups' names. Unlike labels, numbers stay as they were written."""
        encoded = self._within_limit(column, MOST_GROUPS)
        if encoded is None:
            raise refusal(f"{_too_many_values(column)} the limit of {MOST_GROUPS:,}. {_WRONG_COLUMN}")
        codes, values = encoded
        return Categories(codes, tidy_names(as_text(values)))

    def _within_limit(self, column: DataColumn, most: int) -> Encoded | None:
        """A column's codes, or None if it has too many values. Blank cells and rows not in use do not count."""
        codes, values = self.codes(column)
        if len(values) <= most:
            return codes, values
        used = self.codes_in_use(column)
        if len(used) > most + _SPARE_SPELLINGS:
            return None
        used_values = values.gather(used)
        if len(set(tidy(as_text(used_values))) - {None}) > most:
            return None
        renumbered = np.full(len(values), len(used), np.uint32)  # every other value becomes a last, missing one
        renumbered[used] = np.arange(len(used))
        return renumbered[codes], used_values.extend_constant(None, 1)

    def codes_in_use(self, column: DataColumn) -> np.ndarray:
        """The codes that occur in the rows that are in use."""
        codes, values = self.codes(column)
        return np.flatnonzero(np.bincount(self.kept(codes), minlength=len(values)))

    def leave_out(self, rows: np.ndarray, cause: Cause) -> None:
        """Stops using some rows. Those that were still in use are counted under the cause."""
        rows = self._drop(rows)
        if len(rows):
            self.left_out[cause] = np.union1d(self.left_out.get(cause, NO_ROWS), rows)

    def discard(self, rows: np.ndarray) -> None:
        """Stops using some rows that are not cases at all, and so are not counted as left out."""
        rows = self._drop(rows)
        if len(rows):
            self.not_cases = np.concatenate((self.not_cases, rows))

    def _drop(self, rows: np.ndarray) -> np.ndarray:
        """Those of the rows that were in use until now."""
        if len(rows):
            rows = np.setdiff1d(rows, self.dropped)
        if len(rows):
            self.dropped = np.sort(np.concatenate((self.dropped, rows)))
            self._mask = None
        return rows

    @property
    def mask(self) -> np.ndarray:
        """Whether each row is in use."""
        if self._mask is None:
            self._mask = np.ones(self.height, bool)
            self._mask[self.dropped] = False
        return self._mask

    def kept(self, values: np.ndarray) -> np.ndarray:
        """The values in the rows that are in use."""
        return kept(values, self.mask) if len(self.dropped) else values

    def beyond_limit(self) -> np.ndarray:
        """The rows in use that have a number beyond a detection limit."""
        rows = np.concatenate([NO_ROWS, *(numbers.beyond_limit for numbers in self.numbers.values())])
        return np.setdiff1d(rows, self.dropped) if len(rows) else rows

    def left_out_within(self, within: np.ndarray | None) -> dict[Cause, np.ndarray]:
        """The rows that were left out for each cause, among those that a mask marks."""
        if within is None:
            return self.left_out
        return {cause: rows[within[rows]] for cause, rows in self.left_out.items() if within[rows].any()}

    def omissions(
        self, truth: np.ndarray | None = None, within: np.ndarray | None = None, unlabelled: np.ndarray = NO_ROWS
    ) -> Iterator[Omission]:
        """An omission for each cause. With the truth, those caused by a prediction are counted by class."""
        for cause, rows in self.left_out_within(within).items():
            is_total = cause.kind is OmissionKind.CLOSING  # its count is that of other rows
            cases = np.ones(len(rows)) if self.count is None or is_total else self.count[rows]
            positives = None
            without_label = 0
            is_of_prediction = cause.kind in (OmissionKind.MISSING_PREDICTION, OmissionKind.IGNORED_PREDICTION)
            if truth is not None and is_of_prediction:
                positives = int(cases[truth[rows]].sum())
                without_label = int(cases[np.isin(rows, unlabelled)].sum())
            yield Omission(
                kind=cause.kind,
                column=cause.column.title if cause.column else None,
                reason=cause.reason,
                rows=len(rows),
                cases=int(cases.sum()),
                lines=self.first_lines(rows),
                files=self.first_files(rows),
                positives=positives,
                unlabelled=without_label,
            )

    def first_lines(self, rows: np.ndarray) -> tuple[int, ...]:
        """The line numbers of as many of the rows as an omission lists."""
        return tuple(self.loaded.lines_of(rows[:LINES_LISTED]).tolist())

    def first_files(self, rows: np.ndarray) -> tuple[str, ...]:
        """The file that each of `first_lines` is in, if there are several files."""
        return tuple(self.loaded.files_of(rows[:LINES_LISTED])) if self.loaded.files_of else ()

    def quote(self, rows: np.ndarray, reason: str) -> list[BadLine]:
        """The first few of the rows, as they are in the file."""
        first = rows[:LINES_QUOTED]
        files = self.first_files(first) or [""] * len(first)
        places = zip(first.tolist(), self.first_lines(first), files, strict=True)
        return [BadLine(line, clipped(self.loaded.text_of(row).strip()), reason, file) for row, line, file in places]


def read_spare(
    table: DataTable, columns: Sequence[DataColumn], wanted: Callable[[list[int]], Wanted]
) -> dict[DataColumn, Loaded]:
    """What holds each column, from one read. A column that cannot be read must not matter, and is passed over."""
    if not columns:
        return {}
    try:
        loaded = table.read(wanted([column.index for column in columns]))
    except InputError:
        if len(columns) == 1:
            return {}
        half = len(columns) // 2
        return read_spare(table, columns[:half], wanted) | read_spare(table, columns[half:], wanted)
    return dict.fromkeys(columns, loaded)


def _too_many_values(column: DataColumn) -> str:
    return f"{quoted(column.title)} has more different values than"
