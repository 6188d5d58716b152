"""A Parquet file. Only the columns in use are loaded, and the limits hold for what they unpack to."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import IO, Any

import polars as pl

from ...errors import refusal
from ...settings import MEGABYTE, Limits
from ..table import HEAD_ROWS, Loaded, Table
from .typed_table import as_text, loaded

DAMAGED = "This Parquet file is damaged or incomplete. Write it again."
_LARGEST_FOOTER = 20 * MEGABYTE
_LARGEST_SAMPLED = 100 * MEGABYTE


class ParquetTable(Table):
    is_sampled_throughout = False

    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        self._file, self._limits = file, limits
        try:
            rows, self._unpacked, self._first_unpacked = _sizes(file)
            self._schema = self._scan().collect_schema()
        except (pl.exceptions.PolarsError, LookupError, ValueError, OSError, TypeError, RecursionError) as error:
            raise refusal(DAMAGED) from error
        limits.check_rows(rows)
        limits.check_columns(len(self._schema))
        self.names, self.is_all_sampled = list(self._schema), rows <= HEAD_ROWS

    def _scan(self) -> pl.LazyFrame:
        self._file.seek(0)
        return pl.scan_parquet(self._file.getvalue() if isinstance(self._file, io.BytesIO) else self._file)

    def _collect(self, query: pl.LazyFrame) -> pl.DataFrame:
        try:
            return query.collect()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise refusal(DAMAGED) from error

    @cached_property
    def _head(self) -> pl.DataFrame:
        """A page is unpacked whole for its first rows, so vast columns are left out of the sample."""
        room, wanted = self._limits.upload_bytes, []
        for name in sorted(self.names, key=self._first_unpacked.__getitem__):
            room -= (size := self._first_unpacked[name])
            wanted += [name] if room > 0 and (size < _LARGEST_SAMPLED or self._schema[name].is_numeric()) else []
        head = self._scan().select(pl.selectors.by_name(wanted)).head(HEAD_ROWS)
        return self._collect(head.with_columns(pl.selectors.string().str.head(200)))

    def sample(self, index: int) -> list[str]:
        return as_text(self._head[self.names[index]]) if self.names[index] in self._head.columns else []

    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        wanted, what = [self.names[index] for index in (*words, *numbers)], "The columns in use unpack to more than"
        self._limits.check_size(sum(self._unpacked[name] for name in wanted), what)
        frame = self._collect(self._scan().select(pl.selectors.by_name(wanted)))
        # A dictionary lets every row share one long text, which costs its length each time it is looked at.
        texts = (column for column in frame if column.dtype == pl.String)
        self._limits.check_size(sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in texts), what)
        return loaded({index: frame[self.names[index]] for index in (*words, *numbers)})


def _sizes(file: IO[bytes]) -> tuple[int, Counter[str], Counter[str]]:
    """From the footer, which polars does not show: the rows, and each column's unpacked bytes in all and at first."""
    file.seek(-8, io.SEEK_END)
    if (length := int.from_bytes(file.read(4), "little")) > _LARGEST_FOOTER or file.read(4) != b"PAR1":
        raise ValueError
    file.seek(-8 - length, io.SEEK_END)
    row_groups = _Thrift(file.read(length)).value(12).get(4, [])
    total, first = Counter[str](), Counter[str]()
    for group in row_groups:
        for chunk in group[1]:  # a column's path, its values, and its unpacked size are fields 3, 5 and 6
            total[chunk[3][3][0].decode()] += max(chunk[3][6], chunk[3][5])
        first = first or total.copy()
    return sum(group[3] for group in row_groups), total, first


class _Thrift:
    """Just enough of Thrift's compact protocol to walk a footer. A structure is a dict by field number."""

    def __init__(self, data: bytes) -> None:
        self._read = io.BytesIO(data).read

    def _unsigned(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            number |= ((octet := self._read(1)[0]) & 127) << shift
            if octet < 128:
                return number
        raise ValueError

    def value(self, kind: int) -> Any:
        if kind in (4, 5, 6):
            return ((number := self._unsigned()) >> 1) ^ -(number & 1)
        if kind == 8:
            return self._read(self._unsigned())
        if kind in (9, 10):
            size, inner = divmod(self._read(1)[0], 16)
            return [self.value(inner) for _ in range(self._unsigned() if size == 15 else size)]
        if kind != 12:
            return self._read({1: 1, 2: 1, 3: 1, 7: 8}[kind])[0]
        fields, number = {}, 0
        while head := self._read(1)[0]:
            number = number + (head >> 4) if head >> 4 else self.value(4)
            fields[number] = head & 15 == 1 if head & 15 in (1, 2) else self.value(head & 15)
        return fields
