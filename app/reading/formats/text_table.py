"""A table in text. A sample of records settles the layout, polars reads every row, and odd rows get a second look."""

import codecs
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ...errors import Answer, Problem
from ...settings import Limits
from ..options import NONE, LayoutOptions
from ..table import NO_ROWS, Loaded
from .delimited import RowFinder
from .header import may_be_numbered_header
from .layout import find_layout
from .lines import check_lines
from .records import FILLER
from .single_table import SingleTable
from .stray_quotes import doubt_about_quotes

_SPARE_FIELDS = 2
_ZLIB_SIGNATURES = (b"x^", b"x\x01", b"x\xda")
_AROUND_A_NAME = ' \t\r#"\ufeff'
_WORD_BEFORE_ANY_FENCE = r"^[^`~]*\w"


def _field(index: int) -> pl.Expr:
    return pl.col(str(index))


def _field_as_text(index: int) -> pl.Expr:
    return _field(index).cast(pl.String).fill_null("")


class TextTable(SingleTable):
    parses_numbers = True
    hidden_lines = NO_ROWS  # of a workbook's sheet, counted from 0

    def __init__(self, text: bytes, options: LayoutOptions, limits: Limits) -> None:
        check_lines(text, limits)
        self._options = options
        self._limits = limits
        self._layout = find_layout(text, options, limits)
        self._source = self._layout.source
        self._rows = RowFinder(self._source, self._layout.start)

        self.names = self._layout.names
        self.separator = self._source.dialect.separator
        self.header_line = self._layout.header_line
        self.is_all_sampled = self._layout.is_all_sampled
        if self.separator == "|" and not self.names[0] and not any(self.sample(0)):
            self.first_position = 1  # a Markdown table's left edge is no column

    def sample(self, index: int) -> list[str]:
        return self._layout.sampled_cells(index)

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        wanted = (*words, *numbers)
        decimal_mark = self._decimal_mark_for_polars(numbers)
        floats = [index for index, mark in numbers.items() if mark == decimal_mark]
        types: dict[int, pl.DataType] = {index: pl.Categorical(pl.Categories.random()) for index in words}
        types |= dict.fromkeys(floats, pl.Float64())

        scan = self._scan(self._source.text, self._rows.lines_above, types, decimal_mark)
        is_odd = self._is_odd(floats, telltale=[*numbers, *words][0])
        frame = scan.select(*map(_field, wanted), is_odd=is_odd).collect()
        self._limits.check_rows(frame.height)

        odd_rows = self._look_again(frame["is_odd"].arg_true().to_numpy().astype(np.intp), floats)
        odd_cases = odd_rows.filter(~pl.col("is_filler"))
        return Loaded(
            columns={index: frame[str(index)] for index in wanted},
            lines_of=self._rows.line_numbers,
            text_of=self._text_of,
            unread={index: odd_cases.select("row", cell=_field(index)) for index in floats},
            filler=odd_rows.filter("is_filler")["row"].to_numpy(),
            closing=self._closing_rows(frame.height),
            ragged=odd_cases.filter("is_ragged")["row"].to_numpy(),
            hidden=self._hidden_rows(frame.height),
            doubts=self._doubts(),
        )

    def _decimal_mark_for_polars(self, numbers: Mapping[int, str | None]) -> str:
        """The one mark that polars reads floats by. Columns with another are loaded as text."""
        marks = set(numbers.values()) - {None}
        if marks != {","} or self.separator == ",":
            return "."
        # Told of decimal commas, polars still takes 1.234 for about one.
        has_points = self._source.text.find(b".", self._layout.start) >= 0
        return "." if has_points else ","

    def _scan(
        self, text: bytes, lines_above: int, types: Mapping[int, pl.DataType], decimal_mark: str = "."
    ) -> pl.LazyFrame:
        """A query of every field, named by its index. A field is text unless `types` says otherwise.

        Fields past the table's width are read too, since polars would drop them in silence.
        """
        # polars takes these first bytes for a compressed stream, and ignores a byte-order mark before them.
        if text.startswith(_ZLIB_SIGNATURES):
            text = codecs.BOM_UTF8 + text
        return pl.scan_csv(
            text,
            has_header=False,
            separator=self._source.dialect.separator,
            skip_lines=lines_above,
            n_rows=self._limits.max_rows + 1,
            schema={str(index): types.get(index, pl.String) for index in range(len(self.names) + _SPARE_FIELDS)},
            decimal_comma=decimal_mark == ",",
            ignore_errors=pl.Float64() in types.values(),  # what is not a number becomes null
            empty_string_is_null=False,
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )

    def _is_odd(self, floats: Sequence[int], telltale: int) -> pl.Expr:
        """Whether a row may be filler, be ragged, or hold a number that polars could not read."""
        signs = [self._is_ragged(ignore_spaces=False)]
        if floats:
            signs += [~_field(index).is_finite().fill_null(False) for index in floats]
        else:  # no float fails on filler or on a repeated header, so the telltale column's text must give them away
            cell = _field_as_text(telltale)
            signs.append(~cell.str.contains(_WORD_BEFORE_ANY_FENCE))
            if name := self.names[telltale]:
                signs.append(cell.str.strip_chars(_AROUND_A_NAME) == name)
        return pl.any_horizontal(signs)

    def _is_ragged(self, ignore_spaces: bool) -> pl.Expr:
        """Whether a row's fields do not match the columns. Only the second look excuses extra ones of just spaces."""
        width = len(self.names)
        spares = [_field(index) for index in range(width, width + _SPARE_FIELDS)]
        if ignore_spaces:
            spares = [spare.str.strip_chars() for spare in spares]
        signs = [spare != "" for spare in spares]
        if self.separator == "," and self._first_empty_column is not None:
            # After a trailing comma, an empty column can catch the second half of 0,87.
            signs.append(_field(self._first_empty_column).cast(pl.String).str.contains(r"^[0-9.]+$"))
        if self.separator == " " and width > 2:
            # Between spaces, an empty cell shifts the rest of its row to the left.
            signs.append(_field_as_text(width - 1) == "")
        return pl.any_horizontal(signs).fill_null(False)

    @cached_property
    def _first_empty_column(self) -> int | None:
        """The first column, after a label's and a score's, that has no name and is mostly empty."""
        for index in range(2, len(self.names)):
            if self.names[index]:
                continue
            cells = self.sample(index)
            if cells.count("") > len(cells) / 2:
                return index
        return None

    def _look_again(self, rows: np.ndarray, floats: Sequence[int]) -> pl.DataFrame:
        """These rows' `row`, `is_filler` and `is_ragged`, and their text in the columns that were read as floats."""
        texts = self._rows.texts(rows)
        is_filler = self._are_filler(texts)
        lines = (b"" if is_blanked else text for text, is_blanked in zip(texts, is_filler, strict=True))
        # A first and a last line of our own mean that there is always something to scan.
        scan = self._scan(b"\n".join([b"", *lines, b"."]), lines_above=1, types={})
        cells = scan.select(*map(_field, floats), is_ragged=self._is_ragged(ignore_spaces=True)).collect()
        return cells.head(len(rows)).with_columns(row=pl.Series(rows), is_filler=is_filler)

    def _are_filler(self, texts: Sequence[bytes]) -> pl.Series:
        """Whether each row is blank, a rule, a fence, or the header again."""
        trimmed = pl.Series(texts, dtype=pl.Binary).cast(pl.String).str.strip_chars().str.strip_prefix("\ufeff")
        is_filler = trimmed.str.contains(FILLER)
        header = self._layout.header
        if header is None or header.has_number:  # a row like a header with a number may be a case
            return is_filler
        return is_filler | (trimmed == self._source.text[header.start : header.end].decode().strip())

    def _text_of(self, row: int) -> str:
        return self._rows.texts(np.array([row]))[0].decode(errors="replace")

    def _closing_rows(self, height: int) -> np.ndarray:
        rows = [height - self._source.count_rows_from(total.start) for total in self._layout.totals]
        return np.array(sorted(rows), np.intp)

    def _hidden_rows(self, height: int) -> np.ndarray:
        if len(self.hidden_lines) == 0:
            return NO_ROWS
        return np.intersect1d(self.hidden_lines - self._rows.lines_above, np.arange(height))

    def _doubts(self) -> list[Problem]:
        """Questions about the layout that the options have not answered."""
        doubts = []
        if self._options.header is None and not self._layout.header and may_be_numbered_header(self._layout.sample):
            doubts.append(_doubt_about_header(line=self._rows.lines_above + 1))
        if not self._options.quoted_lines and (doubt := doubt_about_quotes(self._layout)):
            doubts.append(doubt)
        return doubts


def _doubt_about_header(line: int) -> Problem:
    answers = (Answer("It is a header", {"header": (str(line),)}), Answer("It is a case", {"header": (NONE,)}))
    return Problem(f"Line {line} reads 0,1, which may be a header, as pandas writes one. Is it?", "header", answers)
