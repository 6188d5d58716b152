"""How a table lies in a text: its separator, its header, its first case and its closing totals.

All of it is settled on a sample of the records.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ...errors import NoRows, Problem, refusal
from ...settings import Limits
from ...text import quoted
from ..four_counts import names_the_cells
from ..numbers import is_number
from ..options import NONE, SEPARATORS, LayoutOptions
from ..table import HEAD_ROWS, ROW_OF_A_CASE
from .delimited import HEAD_BYTES, DelimitedText
from .header import column_names, find_start
from .lines import line_number_at, start_of_header_line
from .quoting import strictly_quoted
from .records import Dialect, Record, common_width
from .separator import find_separator, single_spaced
from .totals import closing_totals

_OUTER_PIPES = 2  # the edges of a Markdown table, which make an empty cell each
_OF_ONE_COLUMN = "\t"  # the separator that is least likely to be in a cell
_WORDS_INSPECTED = 10


@dataclass(frozen=True)
class Layout:
    source: DelimitedText
    header: Record | None
    header_line: int | None
    names: Sequence[str]
    start: int  # of the first case, in the source's text
    totals: Sequence[Record]
    sample: Sequence[Record]  # without the totals, or any repeat of the header
    is_all_sampled: bool

    def sampled_cells(self, index: int) -> list[str]:
        """A column's untrimmed cells in the sample."""
        return [row.untrimmed[index] if index < len(row.untrimmed) else "" for row in self.sample]


def find_layout(text: bytes, options: LayoutOptions, limits: Limits) -> Layout:
    """The layout that the options give or the text suggests. A text that holds no table is refused."""
    first_line = options.header if isinstance(options.header, int) else 1
    source = _delimit(text, first_line, options, limits)
    separator = source.dialect.separator

    head = source.head(_start_of_head(source, first_line))
    is_all_sampled = not head or not source.has_records_from(head[-1].end)
    spots = [] if is_all_sampled else source.spots(head[-1].end)
    if not head:
        raise NoRows(Problem("There is no data: the input is empty."))
    width = _table_width(head + spots) or 1
    _check_width(width, separator, limits)
    _refuse_rows_for_columns(head)

    header, first_case = _header_and_first_case(head, spots, width, options.header)
    if first_case >= len(head):
        raise _no_rows(source, head[-1])
    start = head[first_case].start
    rows = head[first_case:] + spots
    totals = closing_totals(source.tail(start), rows)
    sample = [row for row in rows if row not in totals and not _repeats_header(row, header)]

    header_line = None
    names = [""] * width
    if header:
        header_line = line_number_at(source.text, header.start)
        names = column_names(header, _header_as_written(text, header_line), sample, separator, width)
        _check_width(len(names), separator, limits)
    return Layout(source, header, header_line, names, start, totals, sample, is_all_sampled)


def _delimit(text: bytes, first_line: int, options: LayoutOptions, limits: Limits) -> DelimitedText:
    """The text with its separator settled, and its spacing and quoting as polars needs them. It keeps its lines."""
    spans_lines = options.quoted_lines != "rows"
    start = start_of_header_line(text, first_line)
    separator = SEPARATORS.get(options.separator or "") or find_separator(text[start:], spans_lines)
    if separator is None or (not options.separator and separator == " " and _is_column_of_phrases(text, start)):
        separator = _OF_ONE_COLUMN
    if separator == " ":
        text = single_spaced(text)
    dialect = Dialect(separator, spans_lines)
    text, quoted_breaks = strictly_quoted(text, dialect)
    too_many_cells = limits.max_columns + _OUTER_PIPES + 1
    return DelimitedText(text, dialect, quoted_breaks, too_many_cells)


def _is_column_of_phrases(text: bytes, start: int) -> bool:
    """Whether it has labels such as “spam” and “not spam”, which spaces do not divide into columns."""
    rows = list(islice(Dialect(" ").records(text, start, most_cells=_WORDS_INSPECTED), HEAD_ROWS))
    if any(is_number(cell) and not cell.isdigit() for row in rows for cell in row.cells):
        return False
    single_words = Counter(row.cells[0] for row in rows if len(row.cells) == 1 and not row.has_number)
    return any(times > 1 for times in single_words.values())


def _start_of_head(source: DelimitedText, first_line: int) -> int:
    """Where the line starts. One inside a quoted cell is refused, since every later quote would pair up wrongly."""
    start = start_of_header_line(source.text, first_line)
    if source.next_record_start(start) != start:
        advice = "Give another line, or remove the quotation mark that opens the cell."
        raise refusal(f"Line {first_line:,} lies inside a quoted cell, so it cannot be the header. {advice}", "header")
    return start


def _table_width(records: Sequence[Record]) -> int:
    """The common width, or 0 if there is none. Where cases have numbers, the titles and notes have no say."""
    rows = [record for record in records if not record.is_comment]
    with_numbers = [row for row in rows if row.has_number]
    before_last = rows[-3:-1]  # the last may be a note or a total
    if len(with_numbers) >= len(rows) / 2 or any(row.has_number for row in before_last):
        return common_width(with_numbers)
    return common_width(rows)


def _check_width(width: int, separator: str, limits: Limits) -> None:
    limits.check_columns(width - _OUTER_PIPES if separator == "|" else width)


def _header_and_first_case(
    head: Sequence[Record], spots: Sequence[Record], width: int, header_option: int | str | None
) -> tuple[Record | None, int]:
    """The header, if there is one, and the place in `head` of the first case."""
    if header_option == NONE:
        return None, 0
    header, first_case = find_start(head, spots, width)
    if isinstance(header_option, int) and header != 0:  # the head starts at the line given, which overrules the search
        return head[0], 1
    if header is None:
        return None, first_case
    return head[header], first_case


def _repeats_header(row: Record, header: Record | None) -> bool:
    return header is not None and row.cells == header.cells and not row.has_number


def _header_as_written(text: bytes, line: int) -> str:
    start = start_of_header_line(text, line)
    written, _, _ = text[start : start + HEAD_BYTES].partition(b"\n")
    return written.decode(errors="replace")


def _no_rows(source: DelimitedText, last: Record) -> NoRows:
    written = source.text[last.start : last.end].decode(errors="replace").strip()
    example = f"Line {line_number_at(source.text, last.start)} reads {quoted(written)}."
    return NoRows(Problem(f"There are no rows of cases. {ROW_OF_A_CASE} {example}"))


def _refuse_rows_for_columns(rows: Sequence[Record]) -> None:
    """Refuses a long row of labels with a long row of scores, under a header or not."""
    last_two = rows[-2:]
    width = min(row.filled_width for row in last_two)
    is_wide = (len(rows) == 2 and width > 3) or (len(rows) == 3 and width > 5)
    has_row_of_labels = any(len(set(row.cells[1:width])) <= 2 for row in last_two)  # the first cell may name the row
    if is_wide and has_row_of_labels and not names_the_cells(rows[0].cells):
        advice = "Transpose the data so that each case is a row, with its label and its score."
        raise refusal(f"The data seem to be laid out in two rows instead of two columns. {advice}")
