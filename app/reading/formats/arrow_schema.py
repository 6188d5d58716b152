"""What Arrow's writers note in a Parquet file about types that Parquet lacks: time zones, durations and periods.

The note is a Message that holds a Schema, as Message.fbs and Schema.fbs in Apache Arrow define them, in FlatBuffers.
"""

import base64
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

_PREFIX_BYTES = 8  # a marker and a length. Before Arrow 0.15 there was only the length.
_MARKER = b"\xff" * 4
_OFFSET_BYTES = 4

# The places of fields in their tables.
_MESSAGE_HEADER = 2
_SCHEMA_FIELDS = 1
_FIELD_TYPE_TAG = 2
_FIELD_TYPE = 3
_FIELD_CHILDREN = 5
_FIELD_METADATA = 6
_TIMESTAMP_ZONE = 1
_DURATION_UNIT = 0
_KEY = 0
_VALUE = 1

_TIMESTAMP_TAG = 10
_DURATION_TAG = 18
Unit = Literal["s", "ms", "us", "ns"]
_UNITS: tuple[Unit, ...] = ("s", "ms", "us", "ns")
_DEFAULT_UNIT = 1


@dataclass(frozen=True)
class ArrowType:
    time_zone: str = ""
    duration_unit: Unit | None = None
    extension: str = ""
    extension_metadata: str = ""


@dataclass(frozen=True)
class ArrowField:
    """A table in FlatBuffers, which starts at `position`. A damaged one raises a LookupError or a ValueError."""

    data: bytes
    position: int

    def children(self) -> Iterator["ArrowField"]:
        return self._tables(_FIELD_CHILDREN)

    def type(self) -> ArrowType:
        tag = self._number(_FIELD_TYPE_TAG, "<B", default=0)
        notes = {pair._text(_KEY): pair._text(_VALUE) for pair in self._tables(_FIELD_METADATA)}
        time_zone = ""
        unit = None
        if tag == _TIMESTAMP_TAG:
            time_zone = self._table(_FIELD_TYPE)._text(_TIMESTAMP_ZONE)
        elif tag == _DURATION_TAG:
            unit = _UNITS[self._table(_FIELD_TYPE)._number(_DURATION_UNIT, "<h", _DEFAULT_UNIT)]
        extension = notes.get("ARROW:extension:name", "")
        return ArrowType(time_zone, unit, extension, notes.get("ARROW:extension:metadata", ""))

    def _at(self, position: int, layout: str = "<I") -> int:
        try:
            number: int = struct.unpack_from(layout, self.data, position)[0]
        except struct.error as error:
            raise ValueError("An offset points outside the schema.") from error
        return number

    def _find(self, place: int) -> int | None:
        """Where a field lies, or None if it is left out. A table points back to a list of its fields' offsets."""
        offsets = self.position - self._at(self.position, "<i")
        entry = _OFFSET_BYTES + 2 * place
        offset = self._at(offsets + entry, "<H") if entry < self._at(offsets, "<H") else 0
        return self.position + offset if offset else None

    def _target(self, place: int) -> int | None:
        """Where a field points."""
        position = self._find(place)
        return None if position is None else position + self._at(position)

    def _number(self, place: int, layout: str, default: int) -> int:
        position = self._find(place)
        return default if position is None else self._at(position, layout)

    def _text(self, place: int) -> str:
        target = self._target(place)
        if target is None:
            return ""
        start = target + _OFFSET_BYTES
        return self.data[start : start + self._at(target)].decode(errors="replace")

    def _table(self, place: int) -> "ArrowField":
        target = self._target(place)
        if target is None:
            raise LookupError("A table is missing.")
        return ArrowField(self.data, target)

    def _tables(self, place: int) -> Iterator["ArrowField"]:
        target = self._target(place)
        if target is None:
            return
        for count in range(1, self._at(target) + 1):
            position = target + count * _OFFSET_BYTES
            yield ArrowField(self.data, position + self._at(position))


def arrow_fields(note: bytes) -> Iterator[ArrowField]:
    """The fields in the note, which are in the order of the file's own."""
    data = base64.b64decode(note)
    data = data[_PREFIX_BYTES if data.startswith(_MARKER) else _OFFSET_BYTES :]
    message = ArrowField(data, int.from_bytes(data[:_OFFSET_BYTES], "little"))
    return message._table(_MESSAGE_HEADER)._tables(_SCHEMA_FIELDS)
