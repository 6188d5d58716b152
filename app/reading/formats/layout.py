"""Where the table starts in a text: which record is its header, and which its first case."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .. import names
from ..numbers import is_measurement, is_missing, is_number
from .records import Record
from .separator import is_comment

_UNIT = re.compile(r"|-|[(\[].*[)\]]|\S*[/%°]\S*|years?|yrs?|days?|kg|cm|mm|mg|ml|mmhg|bpm|units?", re.IGNORECASE)


@dataclass(frozen=True)
class _Habit:
    """What a column's cells are usually like."""

    seen: Counter[str]
    is_numeric: bool
    is_fractional: bool
    has_few_values: bool
    has_digits: bool

    @classmethod
    def all_of(cls, body: Sequence[Record], width: int) -> list["_Habit"]:
        columns = [
            Counter(row.cells[index] for row in body if not is_missing(row.cells[index])) for index in range(width)
        ]
        few = max(3, min((len(seen) for seen in columns if len(seen) > 1), default=1))
        habits = []
        for seen in columns:
            numbers = sum(times for cell, times in seen.items() if is_measurement(cell))
            wholes = sum(times for cell, times in seen.items() if cell.isdigit())
            digits = sum(times for cell, times in seen.items() if len(cell) < 40 and re.search("[0-9]", cell))
            is_numeric = bool(seen) and 2 * numbers >= seen.total()
            has_few = len(seen) <= (few if is_numeric else max(few, min(10, seen.total() // 3)))
            habits.append(
                cls(
                    seen,
                    is_numeric,
                    wholes <= max(1, numbers // 10) < numbers - 1,
                    has_few,
                    digits >= seen.total() - 2 > 1,
                )
            )
        return habits


@dataclass(frozen=True)
class _Likeness:
    """How a record's cells compare with their columns' habits."""

    fits: int = 0
    misfits: int = 0
    recurs: bool = False  # a label that other rows have too
    is_measured: bool = False  # a number with decimals, which no header has

    @classmethod
    def of(cls, record: Record, habits: Sequence[_Habit]) -> "_Likeness":
        fits = misfits = 0
        recurs = is_measured = False
        own, is_named = len(record.cells) == len(habits), any(map(names.is_label, record.cells))
        for cell, habit in zip(record.cells, habits, strict=False):
            if is_missing(cell):
                continue
            if habit.has_few_values and habit.seen[cell] > own:
                fits, recurs = fits + 1, True
            elif not own:
                misfits += 1
            elif habit.is_numeric:
                is_name = cell.isdigit() and habit.is_fractional and (is_named or cell not in "01")  # as in 450 nm
                is_fit = is_measurement(cell) and not is_name
                fits, misfits, is_measured = (
                    fits + is_fit,
                    misfits + (not is_fit),
                    is_measured or (is_fit and not cell.isdigit()),
                )
            elif habit.has_few_values or (habit.has_digits and not re.search("[0-9]", cell)):
                misfits += 1
            else:
                fits += (
                    habit.has_digits
                    and len(cell) < 40
                    and " " not in cell
                    and not names.is_role(cell)
                    and cell[-1].isdigit()
                )
        return cls(fits, misfits, recurs, is_measured)


def find_start(top: Sequence[Record], rest: Sequence[Record], width: int) -> tuple[int | None, int]:
    """The places in `top` of the header, if there is one, and of the first case."""
    body = [row for row in (*top, *rest) if len(row.cells) == width and not is_comment(row)]
    habits = _Habit.all_of(body, width)
    needed = sorted(row.filled_width for row in body)[len(body) // 2] if body else width
    likeness = [_Likeness.of(row, habits) for row in top[:60]]
    header: int | None = None
    for place, (row, like) in enumerate(zip(top, likeness, strict=False)):
        is_header_sure = header is not None and not likeness[header].fits and top[header].filled_width >= needed
        is_named = header is not None and any(map(names.is_role, top[header].cells)) and len(top[header].cells) > 1
        if header == place - 1 and is_header_sure and not like.fits and _are_units(row):
            return header, place + 1
        if is_comment(row) or (not place and _is_numbered(row, habits)):
            is_case = False
        elif is_named and is_header_sure and not is_comment(top[header or 0]):
            is_case = not any(map(names.is_role, row.cells)) or bool(like.fits)
        elif like.recurs:
            is_case = is_header_sure or not _heads_its_label(row, habits, like, body)
        else:
            is_blank = len(row.cells) >= needed and all(map(is_missing, row.cells))
            is_case = is_blank or (like.is_measured or like.fits >= (1 if is_header_sure else max(like.misfits, 1)))
            is_case = is_case and not _is_title(place, top, likeness)
        if is_case:
            return header, place
        if sum(map(bool, row.cells)) >= min(2, needed - 1) and not re.match("sep=", row.cells[0], re.IGNORECASE):
            header = place if len(row.cells) >= min(needed, width - 1) else header
    return header, len(likeness)


def _are_units(row: Record) -> bool:
    return all(map(_UNIT.fullmatch, row.cells)) and not all(map(is_missing, row.cells))


def _is_title(place: int, top: Sequence[Record], likeness: Sequence[_Likeness]) -> bool:
    """Whether a named header follows, with no label above it that recurs."""
    for row, like in zip(top[place + 1 : place + 6], likeness[place + 1 :], strict=False):
        if like.recurs or (not like.fits and any(map(names.is_role, row.cells))):
            return not like.recurs
    return False


def _heads_its_label(row: Record, habits: Sequence[_Habit], like: _Likeness, body: Sequence[Record]) -> bool:
    """As in Cancer,level over the labels Cancer and Control: no digit, and new words over all the numbers."""
    over_numbers = [(cell, habit) for cell, habit in zip(row.cells, habits, strict=False) if habit.is_numeric]
    repeats = sum(other.cells == row.cells for other in body)  # files joined end to end each bring their header
    are_names = all(
        habit.seen[cell] == repeats and cell[:1].isalpha() and not is_measurement(cell) for cell, habit in over_numbers
    )
    return are_names and not like.is_measured and (bool(over_numbers) or like.misfits > like.fits)


def _is_numbered(row: Record, habits: Sequence[_Habit]) -> bool:
    """pandas heads unnamed columns 0, 1, 2. That is a case only if the data spell their numbers the same way."""
    cells = row.cells[1:] if row.cells[0] == "" else row.cells
    if len(cells) < 2 or cells != [str(index) for index in range(len(cells))]:
        return False
    recurs = any(habit.seen[cell] > 1 for cell, habit in zip(row.cells, habits, strict=False))
    return row.cells[0] == "" or not (recurs or all(cell.isdigit() for cell in habits[0].seen))


def may_be_numbered_header(rows: Sequence[Record]) -> bool:
    """A first row of 0,1 reads as a case, but is suspect if no other score is written as a whole number."""
    others = zip(*(row.cells for row in rows if row.cells != ["0", "1"]), strict=False)
    return (
        len(rows) > 2
        and rows[0].cells == ["0", "1"]
        and any(all(is_number(cell) and not cell.isdigit() for cell in one) for one in others)
    )


def column_names(header: Record, line: str, data: Sequence[Record], separator: str, width: int) -> list[str]:
    """`line` is the header as it was written."""
    cells, full = list(header.cells), [row for row in data if len(row.cells) == width]
    if separator == " " and cells[0] == "#" and len(cells) > width:
        del cells[0]
    elif is_comment(header) and cells[0] != "#":
        cells[0] = cells[0].lstrip("# ")
    if separator == " " and len(cells) > width:
        cells = re.split(r"\s{2,}|\t", line.strip())
        return cells if len(cells) == width else [""] * width
    if len(cells) == width - 1 and all(row.cells[-1] for row in full):
        if len({row.cells[0] for row in full}) == len(full) > 2:
            return ["", *cells]  # R writes no name above its row names
        if separator == "," and all(row.cells[-1].isdigit() for row in full):
            return cells  # decimal commas split these rows, so each has a surplus field
    return [" ".join(cell.split()) for cell in cells] + [""] * (width - len(cells))
