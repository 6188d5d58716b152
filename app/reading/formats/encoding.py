"""Text in any common encoding to UTF-8, without loss. chardet says which encoding it is."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from ...errors import Answer, InputError, refusal
from ...text import clipped, printable, quoted
from .lines import start_of_line_at, start_of_next_line

_WESTERN = "cp1252"
# Those that spreadsheets save in. Each rarer one that chardet may choose makes it worse at these.
_SCRIPTS = {
    _WESTERN: "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# A few accents fit several encodings about as well, and the Western one is by far the commonest.
_WESTERN_ODDS = 1.5
_WESTERN_HEAD_START = 0.005
_LEAST_SHARE_OF_NULS = 0.2  # in UTF-16, where every digit and separator has one
_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 16
_BLOCKS_SAMPLED = 16
_LONGEST_CELL_BYTES = 2000
_CELLS_SHOWN = 3
_CELL = re.compile(rb'[^\x00-\x1f",;]+')  # none of these bytes is ever part of another character
_LAST_ASCII = 0x7F
_NEXT_LINE = "\x85"
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined", "charmap")


def as_utf8(data: bytes, stated: str | None) -> tuple[bytes, str | None]:
    """The text as UTF-8, and the name of the encoding that it was in. That is None for plain ASCII."""
    if stated:
        return _converted(data, _checked(stated)), stated
    if not _is_wide(data):
        if data.isascii():
            return data, None
        if _fits(data, "utf-8"):
            return data, "utf-8"
    likeliest, *_ = _likely_encodings(data) or ["utf-8"]
    return _converted(data, likeliest), likeliest


def _is_wide(data: bytes) -> bool:
    """Whether it starts as UTF-16 or UTF-32 does."""
    head = data[:_HEAD_BYTES]
    has_mark = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark or head.rstrip(b"\0").count(0) > len(head) * _LEAST_SHARE_OF_NULS


def _checked(name: str) -> str:
    """Python's own name for an encoding that the user gave."""
    try:
        encoding = codecs.lookup(name).name
        if encoding not in _NOT_FOR_FILES:
            "a".encode(encoding)  # refuses codecs such as zip and hex
            return encoding
    except (LookupError, ValueError):
        pass
    raise refusal(f"{quoted(name)} is not an encoding of text. Try utf-8, cp1252, shift_jis or gbk.", "encoding")


def _decoded(data: bytes, encoding: str) -> str:
    text = data.decode(encoding)
    # Latin-1 gives this control character for half of another encoding's letter, and it would be trimmed as a space.
    if not encoding.startswith("utf") and _NEXT_LINE in text:
        position = data.find(_NEXT_LINE.encode(encoding))
        raise UnicodeDecodeError(encoding, data, position, position + 1, "not a letter")
    return text


def _fits(data: bytes, encoding: str) -> bool:
    try:
        _decoded(data, encoding)
    except UnicodeError:
        return False
    return True


def _converted(data: bytes, encoding: str) -> bytes:
    try:
        return _decoded(data, encoding).encode()
    except UnicodeError as error:
        raise _misfit(data, encoding, getattr(error, "start", 0)) from None


def _likely_encodings(data: bytes) -> list[str]:
    """The encodings that a sample of the text could be in, likeliest first."""
    import chardet

    candidates: tuple[str, ...]
    if _is_wide(data):
        sample, candidates = data[:_HEAD_BYTES], _WIDE_ENCODINGS
    else:
        sample, candidates = b"".join(cell + b" " for cell in _foreign_cells(data)), tuple(_SCRIPTS)
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=candidates,
        compat_names=False,
        no_match_encoding=None,
        empty_input_encoding=None,
    )
    confidences = {guess["encoding"]: guess["confidence"] for guess in guesses if guess["encoding"]}
    if _WESTERN in candidates and _fits(sample, _WESTERN):
        has_one_accent = len({byte for byte in sample if byte > _LAST_ASCII}) == 1  # which is no evidence at all
        head_start = 1 if has_one_accent else _WESTERN_HEAD_START
        confidences[_WESTERN] = confidences.get(_WESTERN, 0) * _WESTERN_ODDS + head_start
    return sorted(confidences, key=lambda encoding: -confidences[encoding])


def _foreign_cells(data: bytes) -> list[bytes]:
    """The first different cells that are not ASCII. Among all the digits, chardet would miss them."""
    blocks = (block for block in _blocks(data) if not block.isascii())
    cells = (cell for block in islice(blocks, _BLOCKS_SAMPLED) for cell in _CELL.findall(block))
    return list(dict.fromkeys(cell for cell in cells if not cell.isascii()))


def _blocks(data: bytes) -> Iterator[bytes]:
    """The data in pieces that end where a cell does, unless it is very long."""
    start = 0
    while start < len(data):
        end = start + _BLOCK_BYTES
        rest_of_cell = _CELL.match(data, end, end + _LONGEST_CELL_BYTES)
        end = rest_of_cell.end() if rest_of_cell else end
        yield data[start:end]
        start = end


def _misfit(data: bytes, encoding: str, position: int) -> InputError:
    """The refusal of bytes that are not in an encoding, with the others that could be meant."""
    message = f"The text cannot all be read as {encoding}."
    if _is_wide(data):
        shown = data[:_HEAD_BYTES]
        others = [other for other in _likely_encodings(data) if _fits(data, other)]
    else:
        cells = _foreign_cells(data[start_of_line_at(data, position) : start_of_next_line(data, position)])
        cells = list(dict.fromkeys(cells + _foreign_cells(data)))
        sample = b", ".join(cells)
        shown = b", ".join(cells[:_CELLS_SHOWN]) or data[:_HEAD_BYTES]
        candidates = dict.fromkeys(("utf-8", *_likely_encodings(sample), *_SCRIPTS, "mac_roman"))
        others = [other for other in candidates if _fits(sample, other)]
    answers = [_answer(other, shown) for other in others if other != encoding]
    advice = "Which of these reads rightly? If none does, save" if answers else "It may be cut off or damaged. Save"
    return refusal(f"{message} {advice} the file again as UTF-8.", "encoding", answers)


def _answer(encoding: str, shown: bytes) -> Answer:
    reading = printable(clipped(" ".join(shown.decode(encoding, "ignore").split())))
    return Answer(f"{_SCRIPTS.get(encoding, encoding)}: {reading}", {"encoding": (encoding,)})
