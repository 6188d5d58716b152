"""Just enough of Thrift's compact protocol to read and write the structures in a Parquet file.

A structure is a dict of its fields by number.
"""

from collections.abc import Callable
from typing import Any

Structure = dict[int, Any]

# The protocol's types.
_TRUE = 1
_FALSE = 2
_BYTE = 3
_INT32 = 5
_INT64 = 6
_INTEGERS = (4, _INT32, _INT64)
_DOUBLE = 7
_BINARY = 8
_LIST = 9
_SET = 10
_STRUCTURE = 12

_DOUBLE_BYTES = 8
_LONG_LIST = 15  # in place of a size, which then follows
_VARINT_SHIFTS = range(0, 70, 7)
_MORE_FOLLOWS = 128


class Int8(int):
    """A number that is written as one byte. A plain int is written as 32 bits."""


class Int64(int):
    """A number that is written as 64 bits."""


_TYPES = {Int8: _BYTE, int: _INT32, Int64: _INT64, bytes: _BINARY, list: _LIST, dict: _STRUCTURE}


class ThriftReader:
    """Each method reads the next thing of its kind."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def structure(self) -> Structure:
        fields: Structure = {}
        number = 0
        while header := self._read(1)[0]:  # a zero ends the structure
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
        if kind in (_TRUE, _FALSE, _BYTE):
            return Int8(self._read(1)[0])
        if kind == _DOUBLE:
            return self._read(_DOUBLE_BYTES)[0]  # only skipped, since nothing that is needed has this type
        raise ValueError("A type is unknown.")

    def _list(self) -> list[Any]:
        size, kind = divmod(self._read(1)[0], 16)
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
        for shift in _VARINT_SHIFTS:
            byte = self._read(1)[0]
            if byte < _MORE_FOLLOWS:
                return number | byte << shift
            number |= (byte - _MORE_FOLLOWS) << shift
        raise ValueError("A number is too long.")


def as_thrift(value: Any) -> bytes:
    """The bytes of a structure, or of a value in one."""
    if isinstance(value, dict):
        return b"".join([_field(number, field) for number, field in value.items()]) + b"\0"
    if isinstance(value, list):
        kind = _TYPES[type(value[0])] if value else _STRUCTURE
        return b"".join([bytes([16 * _LONG_LIST + kind]), _varint(len(value)), *map(as_thrift, value)])
    if isinstance(value, bytes):
        return _varint(len(value)) + value
    if isinstance(value, Int8):
        return bytes([value])
    return _varint(2 * value if value >= 0 else -2 * value - 1)


def _field(number: int, value: Any) -> bytes:
    """The long form, in which the field's number follows its type."""
    if isinstance(value, bool):
        return bytes([_TRUE if value else _FALSE]) + as_thrift(number)
    return bytes([_TYPES[type(value)]]) + as_thrift(number) + as_thrift(value)


def _varint(number: int) -> bytes:
    written = bytearray()
    while number >= _MORE_FOLLOWS:
        number, bits = divmod(number, _MORE_FOLLOWS)
        written.append(_MORE_FOLLOWS + bits)
    written.append(number)
    return bytes(written)
