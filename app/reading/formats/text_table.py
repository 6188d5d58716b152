"""A table in text. A sample of records settles the layout, polars reads every row, and odd rows get a second look."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl

from ...errors import Answer, BadLine, Problem, refusal
from ...settings import Limits
from ...text import clipped, quoted
from ..numbers import is_measurement, is_missing
from ..options import NONE, SEPARATORS, LayoutOptions
from ..table import HEAD_ROWS, NO_ROWS, SPOT_ROWS, SPOTS, Loaded, Table
from . import layout
from .decode import check_lines
from .records import FILLER, Dialect, Record, line_ends
from .separator import common_width, find_separator, is_comment, single_spaced
from .totals import closing_totals

SPARE_FIELDS = 2
BREAKS_CHECKED = 3_000  # a writer that has quoted so many line breaks rightly leaves no stray marks
HEAD_BYTES, FEWEST_ROWS, SPOT_BYTES = 100_000, 30, 4_000
_ROW_OF_A_CASE = "Each row needs a label and a score, such as 1,0.87."


def _field(index: int) -> pl.Expr:
    return pl.col(str(index))


class TextTable(Table):
    def __init__(self, text: bytes, options: LayoutOptions, limits: Limits) -> None:
        check_lines(text, limits)
        self._options, self._limits, self.hidden_lines = options, limits, NO_ROWS
        spans_lines, original = options.quoted_lines != "rows", text
        above = _line_start(text, options.header) if isinstance(options.header, int) else 0
        separator = SEPARATORS.get(options.separator or "") or find_separator(
            text[above:] if above else text, spans_lines
        )
        if separator is None:
            raise _no_table(text)
        self.separator, self._dialect = separator, Dialect(separator, spans_lines)
        self._text, self._quoted_breaks = self._dialect.strictly_quoted(
            single_spaced(text) if separator == " " else text
        )
        top = self._head(_line_start(self._text, options.header) if above else 0)
        self.is_all_sampled = not top or next(self._records(top[-1].end), None) is None
        rest = [] if self.is_all_sampled else list(self._spots(top[-1].end))
        rows = [row for row in top + rest if not is_comment(row)]
        if not (
            width := common_width(row for row in rows if row.has_number)
            if _mostly_numbered(rows)
            else common_width(rows)
        ):
            raise _no_table(text)
        limits.check_columns(width - 2 * (separator == "|"))
        _refuse_rows_for_columns(top)
        header, first = (None, 0) if options.header == NONE else layout.find_start(top, rest, width)
        if isinstance(options.header, int):
            header, first = 0, first if header == 0 else 1
        if first >= len(top):
            raise _no_table(text)
        self._start, self._header = top[first].start, None if header is None else top[header]
        self._lines_above = self._text.count(b"\n", 0, self._start)
        tail = list(self._records(self._record_at(max(len(self._text) - SPOT_BYTES, self._start))))
        self._totals = closing_totals(tail, top[first:] + rest)
        self._sample = [row for row in top[first:] + rest if row not in self._totals and not self._is_header(row)]
        self.names = [""] * width
        if self._header:
            self.header_line = self._text.count(b"\n", 0, self._header.start) + 1
            line = original[(start := _line_start(original, self.header_line)) : start + HEAD_BYTES].partition(b"\n")[0]
            self.names = layout.column_names(
                self._header, line.decode(errors="replace"), self._sample, separator, width
            )
            limits.check_columns(len(self.names) - 2 * (separator == "|"))
        self.first_position = int(separator == "|" and not self.names[0] and not any(self.sample(0)))

    def sample(self, index: int) -> list[str]:
        return [row.raw[index] if index < len(row.raw) else "" for row in self._sample]

    def _is_header(self, row: Record) -> bool:
        return self._header is not None and row.cells == self._header.cells and not row.has_number

    def _records(self, start: int) -> Iterator[Record]:
        return self._dialect.records(self._text, start, self._limits.max_columns + 3)

    def _head(self, start: int) -> list[Record]:
        top = []
        for record in islice(self._records(start), HEAD_ROWS):
            top.append(record)
            if record.end - start > HEAD_BYTES and len(top) >= FEWEST_ROWS:
                break
        return top

    def _record_at(self, position: int) -> int:
        """The start of the first record from here on."""
        if not position:
            return 0
        while position := self._text.find(b"\n", position - 1) + 1:
            place = np.searchsorted(self._quoted_breaks, position - 1)
            if place == len(self._quoted_breaks) or self._quoted_breaks[place] != position - 1:
                return position
            position += 1
        return len(self._text)

    def _spots(self, start: int) -> Iterator[Record]:
        """Runs from across the rest, since a sorted file's head shows one label only."""
        seen = start
        for spot in range(SPOTS):
            first = self._record_at(max(seen, start + (len(self._text) - start) * spot // SPOTS))
            for record in islice(self._records(first), SPOT_ROWS):
                seen = record.end
                yield record
                if seen > first + SPOT_BYTES:
                    break

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        marks = set(numbers.values()) - {None}
        # Told of decimal commas, polars still takes 1.234 for about one.
        has_commas = marks == {","} and self.separator != "," and self._text.find(b".", self._start) < 0
        plain = [index for index, mark in numbers.items() if mark == ("," if has_commas else ".")]
        types: dict[int, pl.DataType] = {index: pl.Categorical(pl.Categories.random()) for index in words}
        scan = self._scan(self._text, self._lines_above, types | dict.fromkeys(plain, pl.Float64()), has_commas)
        frame = scan.select(*map(_field, (*words, *numbers)), is_odd=self._is_odd(words, numbers, plain)).collect()
        self._limits.check_rows(frame.height)
        closing = np.array([frame.height - self._records_from(total.start) for total in self._totals], np.intp)
        odd = self._look_again(frame["is_odd"].arg_true().to_numpy().astype(np.intp), plain)
        cases = odd.filter(~pl.col("is_filler"))
        return Loaded(
            columns={index: frame[str(index)] for index in (*words, *numbers)},
            lines_of=lambda rows: self._first_lines(rows) + 1,
            text_of=lambda row: self._texts(np.array([row]))[0].decode(errors="replace"),
            unread={index: cases.select("row", cell=_field(index)) for index in plain},
            filler=odd.filter("is_filler")["row"].to_numpy(),
            closing=np.sort(closing),
            ragged=cases.filter("is_ragged")["row"].to_numpy(),
            hidden=np.intersect1d(self.hidden_lines - self._lines_above, np.arange(frame.height))
            if len(self.hidden_lines)
            else NO_ROWS,
            doubts=[*self._doubt_about_header(), *self._doubt_about_quotes()],
        )

    def _scan(self, text: bytes, skip: int, types: Mapping[int, pl.DataType], has_commas: bool = False) -> pl.LazyFrame:
        """Fields past the table's width are read too, since polars would drop them in silence."""
        # polars takes these first bytes for a compressed stream, and ignores a byte-order mark before them.
        text = codecs.BOM_UTF8 + text if text.startswith((b"x^", b"x\x01", b"x\xda")) else text
        return pl.scan_csv(
            text,
            has_header=False,
            separator=self._dialect.separator,
            skip_lines=skip,
            n_rows=self._limits.max_rows + 1,
            schema={str(index): types.get(index, pl.String) for index in range(len(self.names) + SPARE_FIELDS)},
            decimal_comma=has_commas,
            ignore_errors=pl.Float64() in types.values(),  # what is not a number becomes null
            empty_string_is_null=False,
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )

    def _is_odd(self, words: Sequence[int], numbers: Mapping[int, str | None], plain: Sequence[int]) -> pl.Expr:
        """Rows that may be filler, ragged, or hold a number that polars could not read."""
        signs = [self._is_ragged(closely=False), *(~_field(index).is_finite().fill_null(False) for index in plain)]
        if not plain:
            cell = _field(index := next(iter((*numbers, *words)))).cast(pl.String).fill_null("")
            signs.append(~cell.str.contains(r"^[^`~]*\w") | cell.str.contains(self.names[index] or "\0", literal=True))
        return pl.any_horizontal(signs)

    def _is_ragged(self, closely: bool) -> pl.Expr:
        """Only the closer look excuses extra fields that are just spaces."""
        width = len(self.names)
        spares = (_field(index) for index in range(width, width + SPARE_FIELDS))
        signs = [(spare.str.strip_chars() if closely else spare) != "" for spare in spares]
        if self.separator == "," and (empty := self._first_empty_column) is not None:
            # After a trailing comma, an empty column can catch the second half of 0,87.
            signs.append(_field(empty).cast(pl.String).str.contains(r"^[0-9.]+$"))
        if self.separator == " " and width > 2:
            # Between spaces, an empty cell shifts the rest of its row to the left.
            signs.append(_field(width - 1).cast(pl.String).fill_null("") == "")
        return pl.any_horizontal(signs).fill_null(False)

    @cached_property
    def _first_empty_column(self) -> int | None:
        unnamed = (index for index, name in enumerate(self.names) if index > 1 and not name)
        return next((index for index in unnamed if 2 * sum(map(bool, self.sample(index))) < len(self._sample)), None)

    def _look_again(self, rows: np.ndarray, plain: Sequence[int]) -> pl.DataFrame:
        """These rows' `row`, `is_filler`, `is_ragged`, and the text of their plain numbers."""
        texts = self._texts(rows) if len(rows) else []
        header = self._text[self._header.start : self._header.end].decode().strip() if self._header else None
        bare = pl.Series(texts, dtype=pl.Binary).cast(pl.String).str.strip_chars().str.strip_prefix("\ufeff")
        is_filler = bare.str.contains(FILLER) | bare.eq_missing(
            None if self._header and self._header.has_number else header
        )
        # A first and a last line of our own mean that there is always something to scan.
        body = b"\n".join([b"", *(b"" if skip else text for text, skip in zip(texts, is_filler, strict=True)), b"."])
        cells = self._scan(body, 1, {}).select(*map(_field, plain), is_ragged=self._is_ragged(closely=True)).collect()
        return cells.head(len(rows)).with_columns(row=pl.Series(rows), is_filler=is_filler)

    @cached_property
    def _line_ends(self) -> np.ndarray:
        return line_ends(self._text)

    @cached_property
    def _last_lines(self) -> np.ndarray | None:
        """The line on which each record ends, unless every record is one line."""
        if not len(breaks := self._quoted_breaks[self._quoted_breaks >= self._start]):
            return None
        lines = np.delete(np.arange(len(self._line_ends)), np.searchsorted(self._line_ends, breaks))
        return lines[lines >= self._lines_above]

    def _first_lines(self, rows: np.ndarray) -> np.ndarray:
        """Counted from 0."""
        if self._last_lines is None:
            return np.array(rows + self._lines_above)
        return np.where(rows > 0, self._last_lines[rows - 1] + 1, self._lines_above)

    def _texts(self, rows: np.ndarray) -> list[bytes]:
        first, last = self._first_lines(rows), self._first_lines(rows + 1) - 1
        starts, ends = np.where(first > 0, self._line_ends[first - 1] + 1, 0), self._line_ends[last]
        return [self._text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def _records_from(self, start: int) -> int:
        """Filler included."""
        lines = self._text.count(b"\n", start) + (not self._text.endswith(b"\n"))
        return lines - int((self._quoted_breaks >= start).sum())

    def _doubt_about_header(self) -> Iterator[Problem]:
        if self._options.header is None and not self._header and layout.may_be_numbered_header(self._sample):
            line = self._lines_above + 1
            answers = (Answer("It is a header", {"header": (str(line),)}), Answer("It is a case", {"header": (NONE,)}))
            yield Problem(
                f"Line {line} reads 0,1, which may be a header, as pandas writes one. Is it?", "header", answers
            )

    def _doubt_about_quotes(self) -> Iterator[Problem]:
        """Two stray quotation marks make one cell of the rows between them. Its first and last lines look like rows."""
        breaks = self._quoted_breaks[np.searchsorted(self._quoted_breaks, self._start) :][:BREAKS_CHECKED].tolist()
        if self._options.quoted_lines or not breaks:
            return
        text, looks_like_row, end = self._text, self._row_pattern().fullmatch, 0
        for opens in (one for one in breaks if one >= end):
            start, end = text.rfind(b"\n", 0, opens) + 1, self._record_at(opens + 1)
            last = text.rfind(b"\n", 0, end - 1) + 1
            if looks_like_row(text[last:end].rstrip(b"\n")) and looks_like_row(text, start, opens):
                first, closes = (text.count(b"\n", 0, place) + 1 for place in (start, last))
                bad = BadLine(
                    first, clipped(text[start:opens].decode().strip()), f"the quote closes on line {closes:,}"
                )
                answers = (
                    Answer("They are rows: the quotation marks are stray", {"quoted_lines": ("rows",)}, is_likely=True),
                    Answer("They are text in one cell", {"quoted_lines": ("text",)}),
                )
                yield Problem(
                    "Quoted text runs over lines that look like rows. What are they?", "quoted_lines", answers, [bad]
                )
                return

    def _row_pattern(self) -> re.Pattern[bytes]:
        separator, cells = re.escape(self._dialect.separator), []
        for index in range(common_width(self._sample)):
            seen = {cell.strip() for cell in self.sample(index)}
            if all(is_measurement(cell) or is_missing(cell) for cell in seen):
                cells.append(rf'[ "]*+(?:[^{separator}\d]{{0,8}}+\d[^{separator}]{{0,30}}+|(?i:n/?a|nan|null)?)')
            elif len(seen) <= 10 and not any("\n" in cell for cell in seen):
                cells.append(rf'[ "]*+(?:{"|".join(map(re.escape, seen))})?[ "]*')
            else:
                cells.append(f"[^{separator}]*+")
        return re.compile(f"{separator.join(cells)}\r?".encode())


def _mostly_numbered(rows: Sequence[Record]) -> bool:
    return 2 * sum(row.has_number for row in rows) >= len(rows) or any(row.has_number for row in rows[-3:-1])


def _line_start(text: bytes, line: int | str | None) -> int:
    start = 0
    for _ in range(line - 1 if isinstance(line, int) else 0):
        if not (start := text.find(b"\n", start) + 1):
            raise refusal(f"The data have no line {line}.", "header")
    return start


def _no_table(text: bytes) -> Exception:
    found = list(islice(Dialect("\t").records(text, 0, 1), FEWEST_ROWS))
    if not found:
        return refusal("There is no data: the input is empty.")
    line = text.count(b"\n", 0, found[-1].start) + 1
    example = f"Line {line} reads {quoted(' '.join(found[-1].cells))}."
    if any(row.has_number and len(row.cells) == 1 for row in found):
        return refusal(f"There is only one column. {_ROW_OF_A_CASE} {example}")
    return refusal(f"There are no rows of cases. {_ROW_OF_A_CASE} {example}")


def _refuse_rows_for_columns(rows: Sequence[Record]) -> None:
    width = min(row.filled_width for row in rows[-2:])
    few_rows = len(rows) == 2 or (len(rows) == 3 and width > 5)
    if few_rows and width > 3 and any(len(set(row.cells[1:width])) <= 2 for row in rows[-2:]):
        advice = "Transpose the data so that each case is a row, with its label and its score."
        raise refusal(f"The data seem to be laid out in two rows instead of two columns. {advice}")
