"""Where the table lies in the text: its separator, header, first row and closing totals."""

import re
from collections import Counter
from dataclasses import dataclass

from . import names, sampling
from .numbers import is_missing, is_number
from .options import Limits
from .problems import Refusal, TooLarge, quoted
from .sampling import Row
from .totals import closing_totals

_STARTS_AS_NUMBER = re.compile(r"[<>≤≥~=\s+−-]*[.,]?[0-9]")
_IN_COLUMNS = "Transpose the data so that each case is a row, with its label and its score."


@dataclass(frozen=True)
class Layout:
    separator: str
    names: tuple[str, ...]  # one for each field; empty where the header gives none
    header_line: int | None  # counted from 1
    header_text: str | None
    first_line: int  # the number of lines above the data
    totals: tuple[int, ...]  # closing totals, counted back from the last line, which is 1
    sample: tuple[Row, ...]
    is_all_sampled: bool
    may_start_with_header: bool


def find_layout(text: bytes, limits: Limits) -> Layout:
    lines, head_end = sampling.head(text)
    spots = list(sampling.spots(text, head_end))
    separator = sampling.find_separator(lines) or sampling.find_separator(sum(spots, lines))
    if separator is None:
        raise _no_table(lines)
    if any(line.count(separator) > 20 * limits.max_columns and separator != " " for line in lines):
        raise _too_wide(limits)
    top = sampling.rows(lines, separator)
    rest = [row for spot in spots for row in sampling.rows(spot, separator)]
    numbered = [row for row in top + rest if len(row.cells) > 1 and row.has_number]
    width = sampling.common_width(row for row in numbered if not _is_comment(row)) or sampling.common_width(numbered)
    if width > limits.max_columns + (separator == "|") * 2:
        raise _too_wide(limits)
    body = [row for row in numbered if len(row.cells) == width]
    if not body or not top:
        raise _no_table(lines)
    _refuse_rows_for_columns(top)
    start = _first_data_row(top, body, width)
    header, header_names = _header(top[:start], top[start:] + rest, lines, separator, width)
    totals = closing_totals(sampling.tail(text), separator, top[start:] + rest)
    sample = tuple(row for row in top[start:] + rest if row.cells not in totals.values())
    return Layout(
        separator=separator,
        names=header_names,
        header_line=header.line + 1 if header else None,
        header_text=lines[header.line].strip() if header else None,
        first_line=top[start].line,
        totals=tuple(totals),
        sample=sample,
        is_all_sampled=head_end == len(text),
        may_start_with_header=not header and _may_be_numbered_header(sample),
    )


def _too_wide(limits: Limits) -> Refusal:
    advice = "Keep only the columns you need, with one case to a row."
    return TooLarge("The table has more columns than", f"{limits.max_columns:,}", "max_columns", advice)


def _no_table(lines: list[str]) -> Refusal:
    found = sampling.rows(lines, "\t")
    if not found:
        return Refusal("There is no data: the input is empty.")
    example = f"Line {found[-1].line + 1} reads {quoted([lines[found[-1].line].strip()])}."
    if any(row.has_number for row in found):
        return Refusal(f"There is only one column. Each row needs a label and a score, such as 1,0.87. {example}")
    return Refusal(f"There are no rows with a label and a numeric score, such as 1,0.87. {example}")


def _refuse_rows_for_columns(rows: list[Row]) -> None:
    width = min(row.filled_width for row in rows[-2:])
    few_rows = len(rows) == 2 or (len(rows) == 3 and width > 5)
    if few_rows and width > 3 and any(len(set(row.cells[1:width])) <= 2 for row in rows[-2:]):
        raise Refusal(f"The data seem to be laid out in two rows instead of two columns. {_IN_COLUMNS}")


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    is_name = first[1:2].isdigit() or (first[1:2].isalpha() and len(row.cells) > 2 and row.has_number)  # as in #A1
    return first.startswith("#") and not is_missing(first) and not is_name


def _first_data_row(top: list[Row], body: list[Row], width: int) -> int:
    """Start at the first row whose label recurs, which no title or header does, and go up while rows hold data."""
    columns = [Counter(row.cells[index] for row in body if not is_missing(row.cells[index])) for index in range(width)]
    numeric = [
        index
        for index, seen in enumerate(columns)
        if seen and 2 * sum(times for cell, times in seen.items() if is_number(cell)) >= seen.total()
    ]
    fewest = min((len(seen) for seen in columns if len(seen) > 1), default=1)
    label_like = [index for index, seen in enumerate(columns) if len(seen) <= max(3, fewest)]
    in_body = set(map(id, body))

    def recurs(row: Row) -> bool:
        own = id(row) in in_body
        return any(columns[index][cell] > own for index, cell in enumerate(row.cells) if index in label_like)

    def is_data(row: Row) -> bool:
        if _is_comment(row) or _is_numbered_header(row, columns):
            return False
        if recurs(row):
            return True
        cells = [row.cells[index] for index in numeric if index < len(row.cells)]
        if len(row.cells) < width or heads_classes(row):
            return False
        is_garbled = len(cells) < width and all(map(_STARTS_AS_NUMBER.match, cells)) and row is not top[0]
        return any(map(is_number, cells)) or all(map(is_missing, cells)) or is_garbled

    def heads_classes(row: Row) -> bool:
        """As in label,0,1, which heads each class's probability. True and Disease can also be a case's label."""
        digits = [row.cells[index].isdigit() for index in numeric if not all(map(str.isdigit, columns[index]))]
        return any(digits) and any(names.is_label_name(cell) and len(cell) > 1 for cell in row.cells)

    numbered = [index for index, row in enumerate(top) if id(row) in in_body] or [len(top) - 1]
    start = next((index for index in numbered if recurs(top[index]) and is_data(top[index])), numbered[-1])
    # Rows with labels of their own may lie above, and a bad row among them must not pass for the header.
    while start and (is_data(top[start - 1]) or (start > 2 and all(map(is_data, top[start - 3 : start - 1])))):
        if _looks_like_header(top[start - 1]) and not is_data(top[start - 1]):
            break
        start -= 1
    return start


def _looks_like_header(row: Row) -> bool:
    return any(names.is_label_name(cell) or names.mentions_score(cell) for cell in row.cells)


def _is_numbered_header(row: Row, columns: list[Counter[str]]) -> bool:
    """pandas heads unnamed columns 0, 1, 2. That is a case only if the data spell their numbers the same way."""
    cells = row.cells[1:] if row.cells[0] == "" else row.cells
    if row.line or len(cells) < 2 or cells != [str(index) for index in range(len(cells))]:
        return False
    others = [cell for cell, seen in zip(row.cells, columns, strict=False) if seen[cell] > 1]
    return row.cells[0] == "" or not (others or all(cell.isdigit() for cell in columns[0]))


def _may_be_numbered_header(sample: tuple[Row, ...]) -> bool:
    """A first row of 0,1 reads as a case, but is suspect if no other score is written as a whole number."""
    others = zip(*(row.cells for row in sample if row.cells != ["0", "1"]), strict=False)
    return len(sample) > 2 and sample[0].cells == ["0", "1"] and any(not any(map(str.isdigit, one)) for one in others)


def _header(
    above: list[Row], data: list[Row], lines: list[str], separator: str, width: int
) -> tuple[Row | None, tuple[str, ...]]:
    full = [row for row in data if len(row.cells) == width] or data
    needed = sorted(row.filled_width for row in full)[len(full) // 2]
    for row in reversed(above):
        cells, is_last = list(row.cells), row is above[-1]
        if separator == " " and cells[0] == "#" and len(cells) > width:
            del cells[0]
        elif _is_comment(row) and cells[0] != "#":
            cells[0] = cells[0].lstrip("# ")
        if separator == " " and len(cells) > width:
            cells = re.split(r"\s{2,}|\t", lines[row.line].strip())
        if re.match("sep=", cells[0], re.IGNORECASE) or sum(map(bool, cells)) < min(2, needed - 1):
            continue
        if needed <= len(cells) <= width or (len(cells) > width and is_last and separator != " "):
            return row, (*cells, *[""] * (width - len(cells)))
        if is_last and len(cells) > 1 and len(cells) == width - 1:
            if len({other.cells[0] for other in full}) == len(full) > 2:
                return row, ("", *cells)  # R writes no name above its row names
            if separator == "," and all(other.cells[-1].isdigit() for other in full):
                return row, tuple(cells)  # decimal commas split these rows, so each has a surplus field
    return None, ("",) * width
