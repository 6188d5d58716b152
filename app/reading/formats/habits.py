"""What each column's cells are usually like, and how far a record follows suit. Cases do, and headers do not."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .. import names
from ..numbers import is_measurement, is_missing
from .records import Record

_FEW_VALUES = 3  # so many distinct values are few in any table
_MOST_WORD_LABELS = 10
_ROWS_PER_WORD_LABEL = 3
_NUMBERS_PER_WHOLE_NUMBER = 10  # a column of fractions has whole numbers no more often than this
_LONGEST_CODE = 39
_CELLS_THAT_MAY_LACK_DIGITS = 2  # in a column of codes, such as its header
_DIGIT = re.compile("[0-9]")


@dataclass(frozen=True)
class Habit:
    """What a column's cells are usually like."""

    seen: Counter[str]  # how often each cell occurs, apart from missing ones
    is_numeric: bool
    is_fractional: bool
    has_few_values: bool  # as labels do
    has_codes: bool  # short cells with a digit, such as P-17


def habits_of(body: Sequence[Record], width: int) -> list[Habit]:
    """A habit for each column of records that all have this width."""
    columns = [Counter(row.cells[index] for row in body if not is_missing(row.cells[index])) for index in range(width)]
    # Some column holds the labels, so the one that varies least counts as having few values.
    fewest_values = min((len(seen) for seen in columns if len(seen) > 1), default=1)
    return [_habit_of(seen, max(_FEW_VALUES, fewest_values)) for seen in columns]


def _habit_of(seen: Counter[str], few_values: int) -> Habit:
    cells = seen.total()
    numbers = sum(times for cell, times in seen.items() if is_measurement(cell))
    whole_numbers = sum(times for cell, times in seen.items() if cell.isdigit())
    codes = sum(times for cell, times in seen.items() if len(cell) <= _LONGEST_CODE and _DIGIT.search(cell))

    is_numeric = cells > 0 and numbers >= cells / 2
    if not is_numeric:
        few_values = max(few_values, min(_MOST_WORD_LABELS, cells // _ROWS_PER_WORD_LABEL))
    most_whole_numbers = max(1, numbers // _NUMBERS_PER_WHOLE_NUMBER)
    fewest_codes = cells - _CELLS_THAT_MAY_LACK_DIGITS
    # It takes two fractions, or two codes, to make a habit.
    return Habit(
        seen=seen,
        is_numeric=is_numeric,
        is_fractional=whole_numbers <= most_whole_numbers and numbers - most_whole_numbers >= 2,
        has_few_values=len(seen) <= few_values,
        has_codes=codes >= fewest_codes and fewest_codes >= 2,
    )


@dataclass(frozen=True)
class Likeness:
    """How a record's cells compare with their columns' habits. A missing cell or free text counts neither way."""

    fits: int
    misfits: int
    has_recurring_label: bool  # one that other rows have too
    is_measured: bool  # it has a number with decimals, which no header has


def likeness_of(record: Record, habits: Sequence[Habit]) -> Likeness:
    has_table_width = len(record.cells) == len(habits)
    own_sightings = 1 if has_table_width else 0  # only such records went into the habits
    names_the_label = any(map(names.is_label, record.cells))
    fits = 0
    misfits = 0
    has_recurring_label = False
    is_measured = False
    for cell, habit in zip(record.cells, habits, strict=False):
        if is_missing(cell):
            continue
        if habit.has_few_values and habit.seen[cell] > own_sightings:
            fits += 1
            has_recurring_label = True
        elif not has_table_width:
            misfits += 1
        elif habit.is_numeric:
            if is_measurement(cell) and not _is_number_as_name(cell, habit, names_the_label):
                fits += 1
                is_measured = is_measured or not cell.isdigit()
            else:
                misfits += 1
        elif habit.has_few_values or (habit.has_codes and not _DIGIT.search(cell)):
            misfits += 1
        elif habit.has_codes and _is_code(cell):
            fits += 1
    return Likeness(fits, misfits, has_recurring_label, is_measured)


def _is_number_as_name(cell: str, habit: Habit, is_beside_label_name: bool) -> bool:
    """Whether a whole number heads a column of fractions, as a wavelength of 450 does. A 0 or 1 may be a score."""
    if not (cell.isdigit() and habit.is_fractional):
        return False
    return is_beside_label_name or cell not in ("0", "1", "01")


def _is_code(cell: str) -> bool:
    return len(cell) <= _LONGEST_CODE and " " not in cell and cell[-1].isdigit() and not names.is_role(cell)
