"""Opens a file of any format that Fourfold reads, or a data frame, as a Table."""

import io
from typing import IO, Any

import polars as pl

from ...errors import refusal
from ...files import size_of
from ...settings import Limits
from ..options import LayoutOptions
from ..table import Table
from .decode import to_text
from .json_table import JsonTable, is_json
from .parquet import ParquetTable
from .text_table import TextTable
from .typed_table import FrameTable, as_series
from .workbook import is_workbook, read_sheet

_BLOCK = 1 << 20


def open_file(file: IO[bytes], options: LayoutOptions, limits: Limits) -> Table:
    if isinstance(file, io.BufferedReader) and file.seekable() and not file.tell() and _is_parquet(file.peek(5)):
        return ParquetTable(file, limits)  # left on disk, since most of it may never be needed
    data = _read_within(file, limits)
    if _is_parquet(data):
        return ParquetTable(io.BytesIO(data), limits)
    if is_workbook(data):
        return read_sheet(data, options, limits)
    text = to_text(data)
    return JsonTable(text, limits) if is_json(text) else TextTable(text, options, limits)


def open_frame(frame: Any, limits: Limits) -> Table:
    """A polars or pandas data frame, or a dict of columns."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return FrameTable(frame.columns, frame.get_columns(), limits)
    names, columns = [str(name) for name in frame], [column for _, column in frame.items()]
    if isinstance(frame, dict):
        columns = [as_series(column, name) for name, column in zip(names, columns, strict=True)]
        if len({len(column) for column in columns}) > 1:
            raise refusal("The columns differ in length.")
    return FrameTable(names, columns, limits)


def is_packed(file: IO[bytes]) -> bool:
    """Whether it may unpack to far more than its size."""
    start = file.read(8)
    file.seek(-len(start), io.SEEK_CUR)
    return _is_parquet(start) or is_workbook(start)


def _is_parquet(start: bytes) -> bool:
    return start[:4] == b"PAR1" and start[4:5] < b" "


def _read_within(file: IO[Any], limits: Limits) -> bytes:
    """A file that is too large is refused unread, and a pipe is read only as far as the limit."""
    if file.seekable() and not isinstance(file, io.TextIOBase) and (size := size_of(file)):
        limits.check_size(size)
        return file.read(size)  # type: ignore[no-any-return]
    out = io.BytesIO()
    while block := file.read(_BLOCK):  # asking for all that the limit allows would allocate it
        out.write(block.encode(errors="replace") if isinstance(block, str) else block)
        limits.check_size(out.tell())
    return out.getvalue()
