"""The sizes in a Parquet file's footer, which polars does not show.

The footer is a FileMetaData structure, as parquet.thrift in Apache's parquet-format defines it, written in Thrift's
compact protocol. Its length and the magic bytes end the file.
"""

import io
from collections import Counter
from dataclasses import dataclass
from typing import IO, Any

from ...settings import MEGABYTE

MAGIC = b"PAR1"
# In a damaged footer, any field may be missing or of any type.
FOOTER_ERRORS = (AttributeError, LookupError, OSError, RecursionError, TypeError, ValueError)
_LENGTH_BYTES = 4
_LARGEST_FOOTER = 20 * MEGABYTE

# The numbers of the fields in parquet.thrift.
_FILE_ROW_GROUPS = 4
_GROUP_CHUNKS = 1
_GROUP_ROWS = 3
_CHUNK_METADATA = 3
_METADATA_PATH = 3
_METADATA_VALUES = 5
_METADATA_UNPACKED_BYTES = 6

# The compact protocol's types.
_TRUE = 1
_FALSE = 2
_BYTE = 3
_INTEGERS = (4, 5, 6)  # of 16, 32 and 64 bits
_DOUBLE = 7
_BINARY = 8
_LIST = 9
_SET = 10
_STRUCTURE = 12
_FIXED_WIDTHS = {_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}
_LONG_LIST = 15  # in place of a size, which then follows
_LONGEST_VARINT = 10  # bytes


@dataclass(frozen=True)
class Footer:
    rows: int
    unpacked_bytes: Counter[str]  # by the column's name
    first_group_bytes: Counter[str]  # the same, in the first row group alone


def read_footer(file: IO[bytes]) -> Footer:
    """The file's sizes. A damaged footer raises whichever of FOOTER_ERRORS it runs into."""
    row_groups = _ThriftReader(_footer_bytes(file)).structure().get(_FILE_ROW_GROUPS, [])
    unpacked_bytes = Counter[str]()
    first_group_bytes = Counter[str]()
    for group in row_groups:
        for chunk in group[_GROUP_CHUNKS]:
            metadata = chunk[_CHUNK_METADATA]
            name = metadata[_METADATA_PATH][0].decode()
            # A run of one value is stored in a few bytes, but takes at least a byte a row once it is loaded.
            unpacked_bytes[name] += max(metadata[_METADATA_UNPACKED_BYTES], metadata[_METADATA_VALUES])
        if not first_group_bytes:
            first_group_bytes = unpacked_bytes.copy()
    rows = sum(group[_GROUP_ROWS] for group in row_groups)
    return Footer(rows, unpacked_bytes, first_group_bytes)


def _footer_bytes(file: IO[bytes]) -> bytes:
    trailer = _LENGTH_BYTES + len(MAGIC)
    file.seek(-trailer, io.SEEK_END)
    length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
    if length > _LARGEST_FOOTER or file.read(len(MAGIC)) != MAGIC:
        raise ValueError("The file does not end in a footer.")
    file.seek(-trailer - length, io.SEEK_END)
    return file.read(length)


class _ThriftReader:
    """Just enough of Thrift's compact protocol to walk a footer. Each method reads the next thing of its kind."""

    def __init__(self, data: bytes) -> None:
        self._read = io.BytesIO(data).read

    def structure(self) -> dict[int, Any]:
        """Its fields, by number."""
        fields: dict[int, Any] = {}
        number = 0
        while header := self._byte():  # a zero ends the structure
            step, kind = divmod(header, 16)
            number = number + step if step else self._integer()
            if kind in (_TRUE, _FALSE):  # in a structure, a boolean's type is its value
                fields[number] = kind == _TRUE
            else:
                fields[number] = self._value(kind)
        return fields

    def _value(self, kind: int) -> Any:
        if kind in _INTEGERS:
            return self._integer()
        if kind == _BINARY:
            return self._read(self._varint())
        if kind in (_LIST, _SET):
            return self._list()
        if kind == _STRUCTURE:
            return self.structure()
        return self._read(_FIXED_WIDTHS[kind])[0]  # only skipped, since no size has such a type

    def _list(self) -> list[Any]:
        size, kind = divmod(self._byte(), 16)
        if size == _LONG_LIST:
            size = self._varint()
        return [self._value(kind) for _ in range(size)]

    def _integer(self) -> int:
        """Zigzag encoding writes 0, -1, 1, -2 as 0, 1, 2, 3."""
        half, is_negative = divmod(self._varint(), 2)
        return -half - 1 if is_negative else half

    def _varint(self) -> int:
        """Seven bits to a byte, lowest first. The top bit says that more follow."""
        number = 0
        for place in range(_LONGEST_VARINT):
            has_more, bits = divmod(self._byte(), 128)
            number |= bits << (7 * place)
            if not has_more:
                return number
        raise ValueError("A number is too long.")

    def _byte(self) -> int:
        return self._read(1)[0]
