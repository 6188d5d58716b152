"""A Parquet file's columns, with their types, their sizes and where they lie.

The footer is a FileMetaData structure, as parquet.thrift in Apache's parquet-format defines it. Its length and the
magic bytes end the file.
"""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import IO, NamedTuple

from ...errors import refusal
from ...settings import MEGABYTE
from .arrow_schema import ArrowField, ArrowType, arrow_fields
from .thrift import Structure, ThriftReader

MAGIC = b"PAR1"
LENGTH_BYTES = 4
# In a damaged footer, any field may be missing or of any type.
FOOTER_ERRORS = (AttributeError, LookupError, OSError, OverflowError, RecursionError, TypeError, ValueError)
_LARGEST_FOOTER_MB = 40

# The numbers of the fields in parquet.thrift.
FILE_VERSION = 1
FILE_SCHEMA = 2
FILE_ROWS = 3
FILE_ROW_GROUPS = 4
_FILE_NOTES = 5
_NOTE_KEY = 1
_NOTE_VALUE = 2
ELEMENT_TYPE = 1
_ELEMENT_LENGTH = 2
ELEMENT_REPETITION = 3
ELEMENT_NAME = 4
ELEMENT_CHILDREN = 5
_ELEMENT_CONVERTED_TYPE = 6
_ELEMENT_PRECISION = 8
_ELEMENT_LOGICAL_TYPE = 10
GROUP_CHUNKS = 1
GROUP_BYTES = 2
GROUP_ROWS = 3
CHUNK_OFFSET = 2
CHUNK_METADATA = 3
METADATA_TYPE = 1
METADATA_ENCODINGS = 2
METADATA_PATH = 3
METADATA_CODEC = 4
METADATA_VALUES = 5
METADATA_UNPACKED_BYTES = 6
METADATA_STORED_BYTES = 7
METADATA_DATA_OFFSET = 9
_METADATA_DICTIONARY_OFFSET = 11

# The values of its enumerations.
_REPEATED = 2
_NUMBER_TYPES = (0, 1, 2, 4, 5)  # booleans, integers and floats
_CONVERTED_INTERVAL = 21
_CONVERTED_MAPS = (1, 2)
_LAST_PLAIN_LOGICAL_TYPE = 15
_LATER_LOGICAL_TYPES = {16: "variant", 17: "geometry", 18: "geography"}

_MOST_DECIMAL_DIGITS = 38  # that polars holds
_BYTES_PER_NUMBER = 8
_SPARK_VECTOR = [b"type", b"size", b"indices", b"values"]


class Chunk(NamedTuple):
    """The values of one leaf of the schema in one row group."""

    start: int
    stored_bytes: int
    unpacked_bytes: int
    values: int
    type: int
    codec: int


class RowGroup(NamedTuple):
    rows: int
    chunks: Sequence[Chunk]  # one for each leaf


class _Node(NamedTuple):
    element: Structure
    children: Sequence["_Node"]
    leaf: int | None  # its place among the leaves

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class ParquetColumn:
    """A field of the file. Each field of a struct is a column of its own, with a name such as judge.score."""

    name: str
    parents: Sequence[Structure]  # the structs that it lies in
    elements: Sequence[Structure]  # of the schema: its own, and those below it
    leaves: Sequence[int]
    arrow_type: ArrowType

    @property
    def has_lists(self) -> bool:
        return any(element.get(ELEMENT_REPETITION) == _REPEATED for element in self.elements)

    @property
    def has_only_numbers(self) -> bool:
        leaves = (element for element in self.elements if not element.get(ELEMENT_CHILDREN))
        return all(leaf.get(ELEMENT_TYPE) in _NUMBER_TYPES for leaf in leaves)

    @property
    def unreadable_type(self) -> str | None:
        """The name of its type, if polars must not be asked to read it."""
        for element in self.elements:
            logical_type = min(element.get(_ELEMENT_LOGICAL_TYPE, ()), default=0)
            if logical_type > _LAST_PLAIN_LOGICAL_TYPE:
                return _LATER_LOGICAL_TYPES.get(logical_type, "unknown")
            if element.get(_ELEMENT_CONVERTED_TYPE) == _CONVERTED_INTERVAL:
                return "interval"
            if element.get(_ELEMENT_CONVERTED_TYPE) in _CONVERTED_MAPS:
                return "map"
            if element.get(_ELEMENT_PRECISION, 0) > _MOST_DECIMAL_DIGITS:
                return f"decimal of {element[_ELEMENT_PRECISION]} digits"
        if not self.leaves or (len(self.elements) > 1 and not self.has_only_numbers):
            return "list" if self.has_lists else "struct"
        return None

    def loaded_bytes(self, chunk: Chunk) -> int:
        """The least that a chunk takes in memory. A run of one value is stored in a few bytes, however long."""
        value_bytes: int = _BYTES_PER_NUMBER if self.has_lists else self.elements[0].get(_ELEMENT_LENGTH, 0)
        return max(chunk.unpacked_bytes, chunk.values * max(value_bytes, 1))


@dataclass(frozen=True)
class Footer:
    columns: Sequence[ParquetColumn]
    row_groups: Sequence[RowGroup]

    @property
    def rows(self) -> int:
        return sum(group.rows for group in self.row_groups)

    def chunks_of(self, column: ParquetColumn) -> list[Chunk]:
        return [group.chunks[leaf] for group in self.row_groups for leaf in column.leaves]


def read_footer(file: IO[bytes]) -> Footer:
    """What the file's footer says. A damaged one raises whichever of FOOTER_ERRORS it runs into."""
    size = file.seek(0, io.SEEK_END)
    metadata = ThriftReader(io.BytesIO(_footer_bytes(file)).read).structure()
    leaves = count()
    root = _tree(iter(metadata[FILE_SCHEMA]), leaves)
    notes = {note[_NOTE_KEY]: note.get(_NOTE_VALUE) for note in metadata.get(_FILE_NOTES, ())}
    arrow_note = notes.get(b"ARROW:schema")
    columns = list(_columns(root.children, arrow_fields(arrow_note) if arrow_note else iter(()), parents=()))

    row_groups = [
        RowGroup(int(group[GROUP_ROWS]), [_chunk(chunk[CHUNK_METADATA], size) for chunk in group[GROUP_CHUNKS]])
        for group in metadata.get(FILE_ROW_GROUPS, ())
        if group[GROUP_ROWS]
    ]
    leaf_count = next(leaves)
    if any(group.rows < 0 or len(group.chunks) != leaf_count for group in row_groups):
        raise ValueError("A row group does not match the schema.")
    return Footer(columns, row_groups)


def _footer_bytes(file: IO[bytes]) -> bytes:
    trailer = LENGTH_BYTES + len(MAGIC)
    end = file.seek(-trailer, io.SEEK_END)
    length = int.from_bytes(file.read(LENGTH_BYTES), "little")
    if length > end or file.read(len(MAGIC)) != MAGIC:
        raise ValueError("The file does not end in a footer.")
    if length > _LARGEST_FOOTER_MB * MEGABYTE:
        advice = "Write it with fewer columns or larger row groups."
        raise refusal(f"This Parquet file's list of its contents takes over {_LARGEST_FOOTER_MB} MB. {advice}")
    file.seek(end - length)
    return file.read(length)


def _tree(elements: Iterator[Structure], leaves: Iterator[int]) -> _Node:
    """The next element with those below it, which follow it in the schema."""
    element = next(elements, None)
    if element is None:
        raise ValueError("The schema ends early.")
    children = [_tree(elements, leaves) for _ in range(element.get(ELEMENT_CHILDREN, 0))]
    is_leaf = not children and ELEMENT_TYPE in element
    return _Node(element, children, next(leaves) if is_leaf else None)


def _columns(
    nodes: Sequence[_Node], fields: Iterator[ArrowField], parents: tuple[Structure, ...]
) -> Iterator[ParquetColumn]:
    for node in nodes:
        field = next(fields, None)
        arrow_type = field.type() if field else ArrowType()
        path = (*parents, node.element)
        if _is_record(node) and not arrow_type.extension:
            yield from _columns(node.children, field.children() if field else iter(()), path)
            continue
        below = list(node.walk())
        yield ParquetColumn(
            name=b".".join(element[ELEMENT_NAME] for element in path).decode(errors="replace"),
            parents=parents,
            elements=[each.element for each in below],
            leaves=[each.leaf for each in below if each.leaf is not None],
            arrow_type=arrow_type,
        )


def _is_record(node: _Node) -> bool:
    """Whether it is a struct whose fields mean something on their own."""
    element = node.element
    if not node.children or element.get(ELEMENT_REPETITION) == _REPEATED:
        return False
    if _ELEMENT_CONVERTED_TYPE in element or _ELEMENT_LOGICAL_TYPE in element:
        return False
    return [child.element[ELEMENT_NAME] for child in node.children] != _SPARK_VECTOR


def _chunk(metadata: Structure, file_size: int) -> Chunk:
    # Some writers put 0 for the offset of a page that is not there.
    offsets = (metadata.get(_METADATA_DICTIONARY_OFFSET), metadata[METADATA_DATA_OFFSET])
    chunk = Chunk(
        start=min(filter(None, offsets), default=0),
        stored_bytes=metadata[METADATA_STORED_BYTES],
        unpacked_bytes=metadata[METADATA_UNPACKED_BYTES],
        values=metadata[METADATA_VALUES],
        type=metadata[METADATA_TYPE],
        codec=metadata[METADATA_CODEC],
    )
    if min(chunk) < 0 or chunk.start + chunk.stored_bytes > file_size:
        raise ValueError("A chunk lies outside the file.")
    return chunk
