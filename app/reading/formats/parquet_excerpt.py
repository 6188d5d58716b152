"""A few columns of a Parquet file, as a Parquet file of their own.

polars looks at the type of every column before it reads any, and panics at some. So it is only ever given an excerpt.
"""

import io
from collections.abc import Sequence
from typing import IO

import polars as pl

from . import parquet_footer as fields
from .parquet_footer import LENGTH_BYTES, MAGIC, Chunk, ParquetColumn, RowGroup
from .thrift import Int64, Structure, ThriftReader, as_thrift

# The numbers of the fields of a PageHeader in parquet.thrift.
_PAGE_UNPACKED_BYTES = 2
_PAGE_STORED_BYTES = 3
_PAGE_DATA_HEADERS = (5, 8)  # of the two versions of a data page
_DATA_HEADER_VALUES = 1

_PLAIN_ENCODING = 0  # each page names its own, so the chunk's list of them need not be true
_LONGEST_PAGE_HEADER = 1 << 16


def first_pages(file: IO[bytes], chunk: Chunk, values: int) -> Chunk:
    """As much of the start of a chunk as holds so many values."""
    if chunk.values <= values:
        return chunk
    position = chunk.start
    unpacked_bytes = 0
    found = 0
    while found < values:
        file.seek(position)
        page = ThriftReader(lambda size: file.read(min(size, _LONGEST_PAGE_HEADER))).structure()
        position = file.tell() + page[_PAGE_STORED_BYTES]
        if not file.tell() <= position <= chunk.start + chunk.stored_bytes:
            return chunk  # a header that cannot be followed is left to polars
        unpacked_bytes += page[_PAGE_UNPACKED_BYTES]
        found += sum(page[header][_DATA_HEADER_VALUES] for header in _PAGE_DATA_HEADERS if header in page)
    return chunk._replace(stored_bytes=position - chunk.start, unpacked_bytes=unpacked_bytes, values=found)


def read_excerpt(
    file: IO[bytes], columns: Sequence[ParquetColumn], row_groups: Sequence[RowGroup], rows: int | None = None
) -> list[pl.Series]:
    """The columns, or their first rows. The row groups have only these columns' chunks, in order."""
    frame = pl.scan_parquet(_excerpt(file, columns, row_groups), n_rows=rows).collect()
    return [_innermost(series, len(column.parents)) for series, column in zip(frame, columns, strict=True)]


def _innermost(series: pl.Series, depth: int) -> pl.Series:
    for _ in range(depth):
        series = series.struct.unnest().to_series()
    return series


def _excerpt(file: IO[bytes], columns: Sequence[ParquetColumn], row_groups: Sequence[RowGroup]) -> bytes:
    out = io.BytesIO()
    out.write(MAGIC)
    groups = [
        {
            fields.GROUP_CHUNKS: [_copy(chunk, file, out) for chunk in group.chunks],
            fields.GROUP_BYTES: Int64(sum(chunk.unpacked_bytes for chunk in group.chunks)),
            fields.GROUP_ROWS: Int64(group.rows),
        }
        for group in row_groups
    ]
    metadata = {
        fields.FILE_VERSION: 1,
        fields.FILE_SCHEMA: _schema(columns),
        fields.FILE_ROWS: Int64(sum(group.rows for group in row_groups)),
        fields.FILE_ROW_GROUPS: groups,
    }
    footer = as_thrift(metadata)
    out.write(footer + len(footer).to_bytes(LENGTH_BYTES, "little") + MAGIC)
    return out.getvalue()


def _schema(columns: Sequence[ParquetColumn]) -> list[Structure]:
    """Each column is named by its place, and has its own copy of the structs around it, which say what is null."""
    schema: list[Structure] = [{fields.ELEMENT_NAME: b"excerpt", fields.ELEMENT_CHILDREN: len(columns)}]
    for place, column in enumerate(columns):
        parents = [parent | {fields.ELEMENT_CHILDREN: 1} for parent in column.parents]
        outermost, *inner = parents + list(column.elements)
        schema += [outermost | {fields.ELEMENT_NAME: str(place).encode()}, *inner]
    return schema


def _copy(chunk: Chunk, file: IO[bytes], out: IO[bytes]) -> Structure:
    """The footer's entry for a chunk, once it is copied to the end of `out`."""
    start = Int64(out.tell())
    file.seek(chunk.start)
    out.write(file.read(chunk.stored_bytes))
    metadata = {
        fields.METADATA_TYPE: chunk.type,
        fields.METADATA_ENCODINGS: [_PLAIN_ENCODING],
        fields.METADATA_PATH: [b""],
        fields.METADATA_CODEC: chunk.codec,
        fields.METADATA_VALUES: Int64(chunk.values),
        fields.METADATA_UNPACKED_BYTES: Int64(chunk.unpacked_bytes),
        fields.METADATA_STORED_BYTES: Int64(chunk.stored_bytes),
        fields.METADATA_DATA_OFFSET: start,
    }
    return {fields.CHUNK_OFFSET: start, fields.CHUNK_METADATA: metadata}
