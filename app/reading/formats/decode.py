"""A file's bytes to UTF-8 text with one kind of line, or a refusal that names the format found."""

import codecs
import re

import numpy as np

from ...errors import TooLarge, refusal
from ...settings import MEGABYTE, Limits

_UNPACK = "Unpack it and use the CSV file inside."
_EXPORT = "Export the label and score columns as CSV."
_COPY = "Copy the table out of it and paste that."
_SIGNATURES = (
    (rb"ARROW1\x00", "an Arrow or Feather file", _EXPORT),
    (rb"\x93NUMPY", "a NumPy array file", "Write it out with numpy.savetxt."),
    (rb"SQLite format 3", "a SQLite database", _EXPORT),
    (rb"\$FL[23]@|<stata_dta>|RD[XA][23]\n", "an SPSS, Stata or R data file", _EXPORT),
    (rb"\x1f\x8b", "a gzip archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ]", "an archive", _UNPACK),
    (rb"%PDF-", "a PDF document", _COPY),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "Type or paste the numbers as text."),
    (rb"(?i:\s*(<!doctype html|<html|<table|<\?xml))|\{\\rtf", "an HTML, XML or rich-text document", _COPY),
    (rb"\s*\[\s*\[", "a printed array, or JSON without names", _EXPORT),
)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_HEAD = 4096
_BLOCK = 1 << 20


def to_text(data: bytes) -> bytes:
    for signature, found, advice in _SIGNATURES:
        if re.match(signature, data[:_HEAD], re.DOTALL):
            raise refusal(f"This is {found}, which Fourfold does not read. {advice}")
    # ASCII is UTF-8 already, and converting a large file would copy it twice.
    text = plain if (plain := data.removeprefix(codecs.BOM_UTF8)).isascii() else _utf8(data)
    head = text[:_HEAD]
    if len(_CONTROL.findall(head)) > len(head) / 50 or head.count(0) > len(head) * 0.6:
        raise refusal(f"This is a binary file, not text. {_EXPORT}")
    if b"\0" in text:
        text = text.replace(b"\0", b"")
    if _has_bare_return(text):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text


def _utf8(data: bytes) -> bytes:
    from bs4 import UnicodeDammit

    return (UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "").encode(errors="replace")


def _has_bare_return(text: bytes) -> bool:
    if b"\r" not in text:
        return False
    octets = np.frombuffer(text, np.uint8)
    blocks = (octets[start : start + _BLOCK + 1] for start in range(0, len(octets), _BLOCK))
    return text.endswith(b"\r") or any(((block[:-1] == 13) & (block[1:] != 10)).any() for block in blocks)


def check_lines(text: bytes, limits: Limits) -> None:
    longest, start = int(limits.max_line_mb * MEGABYTE), 0
    while len(text) - start > longest:
        end = text.rfind(b"\n", start, start + longest + 1)
        if end < 0:
            line = text.count(b"\n", 0, start) + 1
            advice = "Put each case on a line of its own."
            raise TooLarge(f"Line {line:,} is longer than", f"{limits.max_line_mb:g} MB", "max_line_mb", advice)
        start = end + 1
