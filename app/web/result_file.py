"""One result as one file, from which its arrays can be used without copying them.

In order, the file holds:

1. the parts, each padded to a multiple of 64 bytes: a pickle, then the buffers of its arrays (PEP 574);
2. a table of the offsets at which each part starts and ends;
3. a trailer: a checksum of all the above, and the number of offsets.
"""

import mmap
import os
import pickle
import struct
import zlib
from pathlib import Path
from typing import Any

from ..files import appearing
from ..settings import MEGABYTE

LARGEST_COPIED = MEGABYTE  # a larger file is mapped into memory
_ALIGNMENT = 64
_EXTENT = struct.Struct("<QQ")  # a part's start and end
_TRAILER = struct.Struct("<IQ")


class Damaged(ValueError):
    """The file is not as it was written."""


def parts_of(result: object) -> list[memoryview]:
    buffers: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(result, protocol=5, buffer_callback=buffers.append)
    return [memoryview(pickled), *(buffer.raw() for buffer in buffers)]


def write(path: Path, parts: list[memoryview]) -> None:
    with appearing(path) as draft, draft.open("wb") as out:
        checksum = 0
        table = bytearray()
        for part in parts:
            start = out.tell()
            table += _EXTENT.pack(start, start + len(part))
            padding = bytes(-len(part) % _ALIGNMENT)
            for piece in (part, padding):
                out.write(piece)
                checksum = zlib.crc32(piece, checksum)
        out.write(table)
        checksum = zlib.crc32(table, checksum)
        out.write(_TRAILER.pack(checksum, 2 * len(parts)))


def read(path: Path, verify: bool) -> Any:
    """The result. A large file stays mapped for as long as anything refers to one of its arrays."""
    contents = _contents(path)
    if len(contents) < _TRAILER.size:
        raise Damaged
    body = contents[: -_TRAILER.size]
    checksum, offset_count = _TRAILER.unpack(contents[-_TRAILER.size :])
    table_size = offset_count // 2 * _EXTENT.size
    if not 0 < table_size <= len(body):
        raise Damaged
    if verify and zlib.crc32(body) != checksum:
        raise Damaged
    table = body[-table_size:]
    pickled, *buffers = [body[start:end] for start, end in _EXTENT.iter_unpack(table)]
    return pickle.loads(pickled, buffers=buffers)


def _contents(path: Path) -> memoryview:
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size > LARGEST_COPIED:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return memoryview(file.read())
