"""A Parquet file. Only the columns in use are loaded, and the limits hold for what they unpack to."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

import polars as pl

from ...errors import refusal
from ...settings import MEGABYTE, Limits
from ..table import HEAD_ROWS, LONGEST_CELL, Loaded
from .cells import as_text
from .parquet_footer import FOOTER_ERRORS, MAGIC, read_footer
from .single_table import SingleTable
from .typed_table import loaded

_DAMAGED = "This Parquet file is damaged or incomplete. Write it again."
_TOO_LARGE = "The columns in use unpack to more than"
_LARGEST_SAMPLED = 100 * MEGABYTE


def is_parquet(start: bytes) -> bool:
    """Whether a file that starts so is Parquet, and not text whose first column is called PAR1."""
    next_byte = start[len(MAGIC) : len(MAGIC) + 1]
    return start.startswith(MAGIC) and next_byte < b" "


class ParquetTable(SingleTable):
    is_sampled_throughout = False

    def __init__(self, source: Path | IO[bytes] | bytes, limits: Limits) -> None:
        self._source = source
        self._limits = limits
        try:
            with self._opened() as file:
                self._footer = read_footer(io.BytesIO(file) if isinstance(file, bytes) else file)
            with self._opened() as file:
                self._schema = pl.scan_parquet(file).collect_schema()
        except (pl.exceptions.PolarsError, *FOOTER_ERRORS) as error:
            raise refusal(_DAMAGED) from error
        limits.check_rows(self._footer.rows)
        limits.check_columns(len(self._schema))
        self.names = list(self._schema)
        self.is_all_sampled = self._footer.rows <= HEAD_ROWS
        self.held_bytes = len(source) if isinstance(source, bytes) else 0

    def sample(self, index: int) -> list[str]:
        name = self.names[index]
        return as_text(self._head[name]) if name in self._head.columns else []

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        indices = (*words, *numbers)
        names = [self.names[index] for index in indices]
        self._limits.check_size(sum(self._footer.unpacked_bytes[name] for name in names), _TOO_LARGE)
        with self._opened() as file:
            frame = _collect(pl.scan_parquet(file).select(pl.selectors.by_name(names)))
        # A dictionary lets every row share one long text, which costs its length each time it is looked at.
        self._limits.check_size(_bytes_of_text(frame), _TOO_LARGE)
        return loaded({index: frame[self.names[index]] for index in indices})

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes] | bytes]:
        """What polars is to read. It never gets a path, in which it would look for patterns and partitions."""
        if isinstance(self._source, Path):
            with self._source.open("rb") as file:
                yield file
        else:
            if not isinstance(self._source, bytes):
                self._source.seek(0)
            yield self._source

    @cached_property
    def _head(self) -> pl.DataFrame:
        with self._opened() as file:
            head = pl.scan_parquet(file).select(pl.selectors.by_name(self._names_to_sample())).head(HEAD_ROWS)
            return _collect(head.with_columns(pl.selectors.string().str.head(LONGEST_CELL)))

    def _names_to_sample(self) -> list[str]:
        """The columns that fit within the limit, from the smallest up.

        A page is unpacked whole for its first rows, so vast columns are left out of the sample.
        """
        sizes = self._footer.first_group_bytes
        room = self._limits.upload_bytes
        names = []
        for name in sorted(self.names, key=lambda name: sizes[name]):
            room -= sizes[name]
            if room > 0 and (sizes[name] < _LARGEST_SAMPLED or self._schema[name].is_numeric()):
                names.append(name)
        return names


def _collect(query: pl.LazyFrame) -> pl.DataFrame:
    try:
        return query.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise refusal(_DAMAGED) from error


def _bytes_of_text(frame: pl.DataFrame) -> int:
    texts = (column for column in frame if column.dtype == pl.String)
    return sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in texts)
