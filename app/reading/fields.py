"""The whole text as columns, one row for each line, read by polars."""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from .layout import Layout
from .options import Limits
from .problems import BadLine, Notice, Refusal, TooLarge, clipped
from .sampling import FILLER

SPARE_FIELDS = 2


def field(index: int) -> pl.Expr:
    return pl.col(f"field {index}")


@dataclass(frozen=True)
class Types:
    """Fields that polars converts as it reads, which is twice as fast as converting their text afterwards."""

    by_field: Mapping[int, pl.DataType]
    has_decimal_commas: bool = False


@dataclass(frozen=True)
class Fields:
    text: bytes
    layout: Layout
    notices: tuple[Notice, ...] = ()

    def scan(self, text: bytes, skip: int, types: Types, most_rows: int | None = None) -> pl.LazyFrame:
        """Fields past the table's width are read too, since polars would drop them in silence."""
        indexes = range(len(self.layout.names) + SPARE_FIELDS)
        return pl.scan_csv(
            _as_plain(text),
            has_header=False,
            separator=self.layout.separator,
            skip_lines=skip,
            n_rows=most_rows,
            schema={f"field {index}": types.by_field.get(index, pl.String) for index in indexes},
            decimal_comma=types.has_decimal_commas,
            ignore_errors=pl.Float64() in types.by_field.values(),  # what is not a number becomes null
            empty_string_is_null=False,
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )

    def lines(self, rows: pl.Series, wanted: Sequence[pl.Expr]) -> pl.DataFrame:
        """Those of these rows that are not filler, ascending: their `row`, their `text`, and what is wanted."""
        line, bare = pl.col("line"), pl.col("text").str.strip_chars().str.strip_prefix("\ufeff")
        found = (
            pl.scan_lines(_as_plain(self.text), name="text", row_index_name="line")
            .filter(line.is_in((rows + self.layout.first_line).implode()))
            .filter(~bare.str.contains(FILLER) & bare.ne_missing(self.layout.header_text))
            .select("text", row=line - self.layout.first_line)
            .collect()
        )
        # A last line of our own means that there is always something to scan.
        text = f"\n{found['text'].str.join(chr(10)).item()}\n.".encode()
        return found.hstack(self.scan(text, 1, Types({})).select(wanted).collect().head(found.height))

    def line_count(self) -> int:
        return self.text.count(b"\n") + (not self.text.endswith(b"\n"))


def read_fields(
    text: bytes, layout: Layout, types: Types, wanted: Sequence[pl.Expr], limits: Limits
) -> tuple[Fields, pl.DataFrame]:
    """Evaluate expressions on every line below the header. Row i of the result is line `first_line` + i + 1."""
    fields = Fields(_single_spaced(text) if layout.separator == " " else text, layout)

    def collect(source: Fields) -> pl.DataFrame:
        frame = source.scan(source.text, layout.first_line, types, limits.max_rows + 1).select(wanted).collect()
        _check_rows(frame.height, limits)
        return frame

    if not data_contain(b'"', text, layout):
        return fields, collect(fields)
    rows = fields.line_count() - layout.first_line
    _check_rows(rows, limits)
    # An open quote swallows lines, which the count of rows shows, unless it is on the last line.
    last_line = fields.text[fields.text.rfind(b"\n", 0, -1) + 1 :]
    if last_line.count(b'"') % 2 == 0 and f'{layout.separator} "'.encode() not in fields.text:
        try:
            if (frame := collect(fields)).height == rows:
                return fields, frame
        except pl.exceptions.ComputeError:
            pass  # stray quotes, which the csv module takes literally
    fields = _requoted(fields)
    return fields, collect(fields)


def data_contain(character: bytes, text: bytes, layout: Layout) -> bool:
    """Whether it occurs below the header."""
    start = 0
    for _ in range(layout.first_line):
        start = text.index(b"\n", start) + 1
    return text.find(character, start) >= 0


def _as_plain(text: bytes) -> bytes:
    """polars takes these first bytes for a compressed stream, and ignores a byte-order mark before them."""
    return codecs.BOM_UTF8 + text if text.startswith((b"x^", b"x\x01", b"x\xda")) else text


def _check_rows(rows: int, limits: Limits) -> None:
    if rows > limits.max_rows:
        advice = "Group equal rows and give their number in a count column."
        raise TooLarge("There are more rows than", f"{limits.max_rows:,}", "max_rows", advice)


def _single_spaced(text: bytes) -> bytes:
    out = io.BytesIO()
    line = pl.col("line").str.strip_chars(" \t").str.replace_all("[ \t]{2,}|\t", " ")
    pl.scan_lines(_as_plain(text)).select(line).sink_csv(out, include_header=False, quote_style="never")
    return out.getvalue()


def _requoted(fields: Fields) -> Fields:
    """Rewrite loose quoting strictly. A cell of several lines becomes one, and blank lines keep the numbering."""
    separator, first = fields.layout.separator, fields.layout.first_line
    lines = fields.text.decode().removesuffix("\n").split("\n")
    out = io.StringIO("\n" * first)
    out.seek(first)
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    # The extra line shows up a quote that is still open at the end.
    reader = csv.reader([*lines[first:], ""], delimiter=separator, skipinitialspace=True)
    start, spanning = first, []
    try:
        while start < len(lines):
            cells, end = next(reader), first + reader.line_num
            if end > start + 1:
                record = (f"{line}\n" for line in lines[start:end])
                cells = next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
                cells = [" ".join(cell.split()) for cell in cells]
                spanning.append(start + 1)
            writer.writerow(cell.replace("\r", "") for cell in cells)
            out.write("\n" * (end - start - 1))
            start = end
    except csv.Error as error:
        bad = BadLine(start + 1, clipped(lines[start].strip()), "a quotation mark opens here and is not closed")
        raise Refusal("A quotation mark is not closed. Close it or remove it.", lines=[bad]) from error
    message = (
        f"Quoted text runs over several lines, first on line {spanning[:1] and spanning[0]}. It is read as one row."
    )
    return replace(fields, text=out.getvalue().encode(), notices=(Notice("multiline", message),) if spanning else ())
