"""A Parquet file. Only the columns in use are loaded, and the limits hold for what they unpack to."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import polars as pl

from ...errors import InputError, refusal
from ...settings import MEGABYTE, Limits
from ..table import HEAD_ROWS, Loaded
from .cells import LONGEST_LIST, is_plain, simplified, unusable
from .parquet_excerpt import first_pages, read_excerpt
from .parquet_footer import FOOTER_ERRORS, MAGIC, Chunk, ParquetColumn, RowGroup, read_footer
from .times import with_arrow_type
from .typed_table import COLUMNS_SAMPLED_TOGETHER, UNPACKS_TOO_FAR, TypedTable, loaded

_DAMAGED = "This Parquet file is damaged or incomplete. Write it again."
_READ_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, *FOOTER_ERRORS)
_LARGEST_SAMPLED = 100 * MEGABYTE

_Head = list[list[Chunk]]  # a column's chunks in each of the first row groups, cut short where they can be


def is_parquet(start: bytes) -> bool:
    """Whether a file that starts so is Parquet, and not text whose first column is called PAR1."""
    next_byte = start[len(MAGIC) : len(MAGIC) + 1]
    return start.startswith(MAGIC) and next_byte < b" "


class ParquetTable(TypedTable):
    is_sampled_throughout = False

    def __init__(self, source: Path | IO[bytes] | bytes, limits: Limits) -> None:
        self._source = source
        self._limits = limits
        with self._reading() as file:
            self._footer = read_footer(file)
        self._columns = self._footer.columns
        self._height = self._footer.rows
        limits.check_rows(self._height)
        super().__init__([column.name for column in self._columns], limits)
        self.is_all_sampled = self._height <= HEAD_ROWS
        self.held_bytes = len(source) if isinstance(source, bytes) else 0

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        indices = list(dict.fromkeys((*words, *numbers)))
        columns = [self._columns[index] for index in indices]
        with self._reading() as file:
            for column in columns:
                if type_name := self._unreadable_type(column):
                    raise unusable(column.name, type_name)
            self._limits.check_size(sum(map(self._loaded_bytes, columns)), UNPACKS_TOO_FAR)
            row_groups = [
                RowGroup(group.rows, [group.chunks[leaf] for column in columns for leaf in column.leaves])
                for group in self._footer.row_groups
            ]
            stored = read_excerpt(file, columns, row_groups)
        # A dictionary lets every row share one long text, which costs its length each time it is looked at.
        self._limits.check_size(sum(map(_bytes_of_text, stored)), UNPACKS_TOO_FAR)
        return loaded(
            {
                index: self._usable(index, with_arrow_type(series, column.arrow_type))
                for index, column, series in zip(indices, columns, stored, strict=True)
            }
        )

    @contextmanager
    def _reading(self) -> Iterator[IO[bytes]]:
        """The file, which is refused as damaged if reading it fails."""
        source = self._source
        try:
            if isinstance(source, Path):
                with source.open("rb") as file:
                    yield file
            else:
                yield io.BytesIO(source) if isinstance(source, bytes) else source
        except InputError:
            raise
        except _READ_ERRORS as error:
            raise refusal(_DAMAGED) from error

    def _unreadable_type(self, column: ParquetColumn) -> str | None:
        if column.has_lists and not column.unreadable_type:
            values = sum(chunk.values for chunk in self._footer.chunks_of(column))
            if values > LONGEST_LIST * len(column.leaves) * self._height:
                return "list"
        return column.unreadable_type

    def _loaded_bytes(self, column: ParquetColumn) -> int:
        return sum(map(column.loaded_bytes, self._footer.chunks_of(column)))

    def _sampled(self, indices: range) -> dict[int, pl.Series]:
        with self._reading() as file:
            heads = self._affordable({index: self._head(file, index) for index in indices if self._can_show(index)})
            try:
                stored = self._read_heads(file, heads)
            except _READ_ERRORS:  # one column that polars cannot read must not hide the others
                stored = {}
                for index, head in heads.items():
                    with suppress(*_READ_ERRORS):
                        stored |= self._read_heads(file, {index: head})
                if not stored:
                    raise
        return {
            index: simplified(with_arrow_type(series, self._columns[index].arrow_type))
            for index, series in stored.items()
            if is_plain(series) and not self._is_vast_text(series)
        }

    def _can_show(self, index: int) -> bool:
        """Whether the column could be loaded. One that has a sample may be loaded without being chosen."""
        column = self._columns[index]
        if self._unreadable_type(column):
            return False
        is_number = column.has_only_numbers and not column.has_lists
        return is_number or self._loaded_bytes(column) <= self._limits.upload_bytes

    def _is_vast_text(self, head: pl.Series) -> bool:
        """Whether the whole column would pass the limit, to judge by its head."""
        return _bytes_of_text(head) * self._height > self._limits.upload_bytes * len(head)

    def _first_groups(self) -> Iterator[RowGroup]:
        rows = 0
        for group in self._footer.row_groups:
            if rows >= HEAD_ROWS:
                return
            yield group
            rows += group.rows

    def _head(self, file: IO[bytes], index: int) -> _Head:
        column = self._columns[index]
        head = [[group.chunks[leaf] for leaf in column.leaves] for group in self._first_groups()]
        if column.has_lists:  # its pages do not say how many rows they hold
            return head
        with suppress(*FOOTER_ERRORS):
            head = [[first_pages(file, chunk, HEAD_ROWS) for chunk in chunks] for chunks in head]
        return head

    def _affordable(self, heads: Mapping[int, _Head]) -> dict[int, _Head]:
        """The heads that fit these columns' share of the limit, from the smallest up. A page is unpacked whole."""
        growth = {}
        for index, head in heads.items():
            column = self._columns[index]
            chunks = [chunk for in_group in head for chunk in in_group]
            size = sum(map(column.loaded_bytes, chunks))
            if size < _LARGEST_SAMPLED or (column.has_only_numbers and not column.has_lists):
                growth[index] = size - sum(chunk.stored_bytes for chunk in chunks)
        room = self._limits.upload_bytes // math.ceil(len(self.names) / COLUMNS_SAMPLED_TOGETHER)
        affordable = {}
        for index in sorted(growth, key=lambda index: growth[index]):
            room -= growth[index]
            if room > 0:
                affordable[index] = heads[index]
        return affordable

    def _read_heads(self, file: IO[bytes], heads: Mapping[int, _Head]) -> dict[int, pl.Series]:
        if not heads:
            return {}
        row_groups = [
            RowGroup(group.rows, [chunk for head in heads.values() for chunk in head[place]])
            for place, group in enumerate(self._first_groups())
        ]
        columns = [self._columns[index] for index in heads]
        return dict(zip(heads, read_excerpt(file, columns, row_groups, HEAD_ROWS), strict=True))


def _bytes_of_text(column: pl.Series) -> int:
    if column.dtype not in (pl.String, pl.Binary):
        return 0
    return int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum())
