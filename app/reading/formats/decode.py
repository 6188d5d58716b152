"""A file's bytes to UTF-8 text with one kind of line, or a refusal that names the format found."""

import codecs
import re

import numpy as np

from ...errors import refusal
from .encoding import as_utf8
from .lines import CARRIAGE_RETURN, LINE_FEED

_UNPACK = "Unpack it and use the CSV file inside."
_EXPORT = "Export the label and score columns as CSV."
_COPY = "Copy the table out of it and paste that."
# How a file starts, what it is then, and what to do with it.
_SIGNATURES = (
    (rb"ARROW1\x00", "an Arrow or Feather file", _EXPORT),
    (rb"\x93NUMPY", "a NumPy array file", "Write it out with numpy.savetxt."),
    (rb"SQLite format 3", "a SQLite database", _EXPORT),
    (rb"RD[XA][23]\n", "an R data file", _EXPORT),
    (rb"\x28\xb5\x2f\xfd|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ]", "an archive", _UNPACK),
    (rb"%PDF-", "a PDF document", _COPY),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "Type or paste the numbers as text."),
    (rb"(?i:\s*(<!doctype html|<html|<table|<\?xml))|\{\\rtf", "an HTML, XML or rich-text document", _COPY),
    (rb"\s*\[\s*\[", "a printed array, or JSON without names", _EXPORT),
)
_CONTROL_CHARACTER = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_BYTES_PER_CONTROL_CHARACTER = 50  # text has them no more often than this
_LARGEST_SHARE_OF_NULS = 0.6  # half of UTF-16 without a byte-order mark is NUL
_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 20


def to_text(data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The text, and the name of the encoding that it was in, which is None for plain ASCII.

    The text is UTF-8 without a byte-order mark or NULs, and its every line break is LF or CRLF.
    """
    _refuse_other_formats(data[:_HEAD_BYTES])
    text, encoding = as_utf8(data, encoding)
    text = text.removeprefix(codecs.BOM_UTF8)
    _refuse_binary(text[:_HEAD_BYTES])
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    if _has_bare_return(text):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text, encoding


def _refuse_other_formats(head: bytes) -> None:
    for signature, description, advice in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            raise refusal(f"This is {description}, which Fourfold does not read. {advice}")


def _refuse_binary(head: bytes) -> None:
    has_many_controls = len(_CONTROL_CHARACTER.findall(head)) > len(head) / _BYTES_PER_CONTROL_CHARACTER
    if has_many_controls or head.count(b"\0") > len(head) * _LARGEST_SHARE_OF_NULS:
        raise refusal(f"This is a binary file, not text. {_EXPORT}")


def _has_bare_return(text: bytes) -> bool:
    """Whether any carriage return has no line feed after it."""
    if b"\r" not in text:
        return False
    if text.endswith(b"\r"):
        return True
    octets = np.frombuffer(text, np.uint8)
    for start in range(0, len(octets), _BLOCK_BYTES):
        block = octets[start : start + _BLOCK_BYTES + 1]  # with the next block's first byte
        if ((block[:-1] == CARRIAGE_RETURN) & (block[1:] != LINE_FEED)).any():
            return True
    return False
