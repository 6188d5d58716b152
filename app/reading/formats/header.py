"""Where the table starts in a text: which record is its header, which its first case, and the columns' names."""

import re
from collections.abc import Sequence
from statistics import median_high

from .. import names
from ..numbers import is_measurement, is_missing, is_number
from .habits import habits_of, likeness_of
from .records import Record

_UNIT = re.compile(r"|-|[(\[].*[)\]]|\S*[/%°]\S*|years?|yrs?|days?|kg|cm|mm|mg|ml|mmhg|bpm|units?", re.IGNORECASE)
_STATED_SEPARATOR = re.compile("sep=", re.IGNORECASE)
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_RECORDS_SEARCHED = 60
_MOST_TITLES = 5  # above a named header, that look like cases


def find_start(head: Sequence[Record], spots: Sequence[Record], width: int) -> tuple[int | None, int]:
    """The places in `head` of the header, if there is one, and of the first case. `spots` come from further down."""
    search = _Search(head, spots, width)
    header: int | None = None
    for place in range(len(search.candidates)):
        if search.is_row_of_units(place, header):
            return header, place + 1
        if search.is_case(place, header):
            return header, place
        if search.may_be_header(place):
            header = place
    return header, len(search.candidates)


class _Search:
    """Questions about the first records, each known by its place. `header` is the likeliest header above that place."""

    def __init__(self, head: Sequence[Record], spots: Sequence[Record], width: int) -> None:
        self.candidates = head[:_RECORDS_SEARCHED]
        self._width = width
        self._body = [row for row in (*head, *spots) if len(row.cells) == width and not row.is_comment]
        self._usual_filled_width = median_high(row.filled_width for row in self._body) if self._body else width
        self._habits = habits_of(self._body, width)
        self._likenesses = [likeness_of(row, self._habits) for row in self.candidates]

    def may_be_header(self, place: int) -> bool:
        """Whether a record that is not a case is full enough. A header may lack one name, as R's do."""
        row = self.candidates[place]
        if _STATED_SEPARATOR.match(row.cells[0]):
            return False
        has_enough_names = row.filled_cells >= min(2, self._usual_filled_width - 1)
        has_enough_cells = len(row.cells) >= min(self._usual_filled_width, self._width - 1)
        return has_enough_names and has_enough_cells

    def is_row_of_units(self, place: int, header: int | None) -> bool:
        if header != place - 1 or not self._is_sure(header) or self._likenesses[place].fits:
            return False
        cells = self.candidates[place].cells
        return all(map(_UNIT.fullmatch, cells)) and not all(map(is_missing, cells))

    def is_case(self, place: int, header: int | None) -> bool:
        row = self.candidates[place]
        likeness = self._likenesses[place]
        if row.is_comment or (place == 0 and self._is_numbered_by_pandas(row)):
            return False
        if self._is_sure_and_named(header):  # then anything is a case but another header
            return likeness.fits > 0 or not _names_a_role(row)
        if likeness.has_recurring_label:
            return self._is_sure(header) or not self._is_header_named_after_label(place)
        is_blank = len(row.cells) >= self._usual_filled_width and all(map(is_missing, row.cells))
        fits_needed = 1 if self._is_sure(header) else max(likeness.misfits, 1)
        looks_like_case = is_blank or likeness.is_measured or likeness.fits >= fits_needed
        return looks_like_case and not self._is_title(place)

    def _is_sure(self, header: int | None) -> bool:
        """Whether there is a header that spans the table, and has no cell like a case's."""
        if header is None:
            return False
        return not self._likenesses[header].fits and self.candidates[header].filled_width >= self._usual_filled_width

    def _is_sure_and_named(self, header: int | None) -> bool:
        if header is None or not self._is_sure(header):
            return False
        row = self.candidates[header]
        return _names_a_role(row) and len(row.cells) > 1 and not row.is_comment

    def _is_title(self, place: int) -> bool:
        """Whether a named header follows, with no label above it that recurs."""
        last = min(place + _MOST_TITLES, len(self.candidates) - 1)
        for below in range(place + 1, last + 1):
            likeness = self._likenesses[below]
            if likeness.has_recurring_label:
                return False
            if not likeness.fits and _names_a_role(self.candidates[below]):
                return True
        return False

    def _is_header_named_after_label(self, place: int) -> bool:
        """As Cancer,level is over the labels Cancer and Control: no decimals, and new words over all the numbers."""
        row = self.candidates[place]
        likeness = self._likenesses[place]
        if likeness.is_measured:
            return False
        over_numbers = [(cell, habit) for cell, habit in zip(row.cells, self._habits, strict=False) if habit.is_numeric]
        if not over_numbers:
            return likeness.misfits > likeness.fits
        copies = sum(other.cells == row.cells for other in self._body)  # files joined end to end each bring a header
        return all(
            habit.seen[cell] == copies and cell[:1].isalpha() and not is_measurement(cell)
            for cell, habit in over_numbers
        )

    def _is_numbered_by_pandas(self, row: Record) -> bool:
        """pandas heads unnamed columns 0, 1, 2. That is a case only if the data spell their numbers the same way."""
        has_index_column = row.cells[0] == ""
        cells = row.cells[1:] if has_index_column else row.cells
        if len(cells) < 2 or cells != [str(index) for index in range(len(cells))]:
            return False
        if has_index_column:
            return True
        recurs = any(habit.seen[cell] > 1 for cell, habit in zip(row.cells, self._habits, strict=False))
        first_column_is_whole = all(cell.isdigit() for cell in self._habits[0].seen)
        return not (recurs or first_column_is_whole)


def _names_a_role(row: Record) -> bool:
    return any(map(names.is_role, row.cells))


def may_be_numbered_header(rows: Sequence[Record]) -> bool:
    """Whether a first row of 0,1, which reads as a case, is suspect: no other score is written as a whole number."""
    numbered = ["0", "1"]
    if len(rows) <= 2 or rows[0].cells != numbered:
        return False
    columns = zip(*(row.cells for row in rows if row.cells != numbered), strict=False)
    return any(all(is_number(cell) and not cell.isdigit() for cell in column) for column in columns)


def column_names(header: Record, line: str, sample: Sequence[Record], separator: str, width: int) -> list[str]:
    """A name for each column, which is empty where there is none. `line` is the header as it was written."""
    cells = _without_comment_mark(header, separator, width)
    if separator == " " and len(cells) > width:  # the names have spaces of their own
        cells = _WIDE_GAP.split(line.strip())
        return cells if len(cells) == width else [""] * width

    full_rows = [row for row in sample if len(row.cells) == width]
    if len(cells) == width - 1 and all(row.cells[-1] for row in full_rows):
        first_cells = {row.cells[0] for row in full_rows}
        if len(full_rows) > 2 and len(first_cells) == len(full_rows):
            return ["", *cells]  # R writes no name above its row names
        if separator == "," and all(row.cells[-1].isdigit() for row in full_rows):
            return cells  # decimal commas split these rows, so each has a surplus field
    unnamed = [""] * (width - len(cells))
    return [" ".join(cell.split()) for cell in cells] + unnamed


def _without_comment_mark(header: Record, separator: str, width: int) -> list[str]:
    """The header's cells. A # that has a column under it is a name."""
    first, *others = header.cells
    if first == "#":
        is_surplus = separator == " " and len(header.cells) > width
        return others if is_surplus else [first, *others]
    if header.is_comment:
        first = first.lstrip("# ")
    return [first, *others]
