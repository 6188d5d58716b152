"""Opens a file of any format that Fourfold reads, or a data frame, as a DataTable."""

import io
from collections.abc import Sized
from pathlib import Path
from typing import IO, Any

import polars as pl

from ...errors import refusal
from ...files import size_of
from ...settings import Limits
from ..options import LayoutOptions
from .decode import to_text
from .encoding import WESTERN
from .json_table import is_json, open_json
from .parquet import ParquetTable, is_parquet
from .single_table import SingleTable
from .statistics_file import StatisticsTable, statistics_program
from .text_table import TextTable
from .typed_table import FrameTable
from .workbook import is_workbook, read_sheet

_BLOCK_BYTES = 1 << 20
_SIGNATURE_BYTES = 8  # enough to tell Parquet, a workbook, SPSS or Stata


def open_file(file: Path | IO[bytes], options: LayoutOptions, limits: Limits) -> SingleTable:
    """The table in a file, whose format is told from its content and never from its name.

    Given a path, the table keeps no file open.
    """
    if isinstance(file, Path):
        with file.open("rb") as opened:
            return ParquetTable(file, limits) if _is_parquet_on_disk(opened) else open_file(opened, options, limits)
    if _is_parquet_on_disk(file):
        return ParquetTable(file, limits)  # left on disk, since most of it may never be needed
    data = read_within(file, limits)
    if is_parquet(data):
        return ParquetTable(data, limits)
    if is_workbook(data):
        return read_sheet(data, options, limits)
    if program := statistics_program(data):
        return StatisticsTable(data, program, options.encoding, limits)
    text, encoding = to_text(data, options.encoding)
    table = open_json(text, limits) if is_json(text) else TextTable(text, options, limits)
    table.encoding = encoding
    table.may_be_garbled = not options.encoding and encoding in WESTERN
    table.held_bytes = len(text)
    return table


def open_frame(frame: Any, limits: Limits) -> SingleTable:
    """The table in a polars or pandas data frame, or in a dict of columns."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return FrameTable(frame.columns, frame.get_columns(), limits)
    names = [str(name) for name in frame]
    columns = [column for _, column in frame.items()]
    if isinstance(frame, dict):
        for name, column in zip(names, columns, strict=True):
            if not isinstance(column, Sized) or isinstance(column, str):
                raise refusal("It must have one value for each case.", name)
        if len({len(column) for column in columns}) > 1:
            raise refusal("The columns differ in length.")
    return FrameTable(names, columns, limits)


def is_packed(file: IO[bytes]) -> bool:
    """Whether it may unpack to far more than its size."""
    start = file.read(_SIGNATURE_BYTES)
    file.seek(-len(start), io.SEEK_CUR)
    return is_parquet(start) or is_workbook(start) or statistics_program(start) is not None


def _is_parquet_on_disk(file: IO[bytes]) -> bool:
    if not isinstance(file, io.BufferedReader) or not file.seekable():
        return False
    return file.tell() == 0 and is_parquet(file.peek(_SIGNATURE_BYTES))


def read_within(file: IO[Any], limits: Limits) -> bytes:
    """The file's bytes. A file that is too large is refused unread, and a pipe is read only as far as the limit."""
    can_be_measured = file.seekable() and not isinstance(file, io.TextIOBase)
    size = size_of(file) if can_be_measured else 0
    if size:
        limits.check_size(size)
        data: bytes = file.read(size)
        return data
    received = io.BytesIO()
    while block := file.read(_BLOCK_BYTES):  # asking for all that the limit allows would allocate it
        received.write(block.encode(errors="replace") if isinstance(block, str) else block)
        limits.check_size(received.tell())
    return received.getvalue()
