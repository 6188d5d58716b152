"""Quoting as strict as polars needs it, and the line breaks that lie inside quotes.

The search keeps one bit for each byte, 64 to a word, so that a large file costs a few passes of NumPy.
"""

import re

import numpy as np

from .lines import CARRIAGE_RETURN, LINE_FEED
from .records import Dialect

_QUOTATION_MARK = ord('"')
_BLOCK_BYTES = 1 << 18
_WORD_BITS = 64
_NO_BREAKS = np.empty(0, np.intp)


def strictly_quoted(text: bytes, dialect: Dialect) -> tuple[bytes, np.ndarray]:
    """The text with any loose quoting mended, and the positions in it of the line breaks that lie inside quotes."""
    if b'"' not in text:
        return text, _NO_BREAKS
    breaks = _quoted_breaks(text, dialect.separator)
    if breaks is not None and (dialect.spans_lines or len(breaks) == 0):
        return text, breaks
    mended = dialect.cell_with_quotation_mark.sub(_quote_strictly, text)
    breaks = _quoted_breaks(mended, dialect.separator)
    return mended, _NO_BREAKS if breaks is None else breaks


def _quote_strictly(cell: re.Match[bytes]) -> bytes:
    inside_quotes, literal = cell.groups()
    if inside_quotes is None:
        inside_quotes = literal.replace(b'"', b'""')
    return b'"%b"' % inside_quotes


def _quoted_breaks(text: bytes, separator: str) -> np.ndarray | None:
    """The positions of the line breaks inside quotes. None unless every quote stands at a cell's edge or is doubled."""
    octets = np.frombuffer(text, np.uint8)
    positions = [_NO_BREAKS]
    is_open = False
    for start in range(0, len(text), _BLOCK_BYTES):
        block = _block_with_neighbours(octets, start)
        is_quote = block == _QUOTATION_MARK
        is_break = block == LINE_FEED
        is_edge = is_quote | is_break | (block == CARRIAGE_RETURN) | (block == ord(separator))

        quotes = _to_bits(is_quote[1:-1])
        follows_edge = _to_bits(is_edge[:-2])
        precedes_edge = _to_bits(is_edge[2:])
        inside, is_open = _inside_quotes(quotes, is_open)
        may_open = inside & follows_edge
        may_close = ~inside & precedes_edge
        if (quotes & ~(may_open | may_close)).any():
            return None

        breaks = inside & _to_bits(is_break[1:-1])
        if breaks.any():
            positions.append(start + np.flatnonzero(_from_bits(breaks)))
    return None if is_open else np.concatenate(positions)


def _block_with_neighbours(octets: np.ndarray, start: int) -> np.ndarray:
    """A block that fills whole words, with a byte from either side. Beyond the text's ends it has line feeds."""
    size = min(_BLOCK_BYTES, len(octets) - start)
    words = (size + _WORD_BITS - 1) // _WORD_BITS
    block = np.full(1 + words * _WORD_BITS + 1, LINE_FEED, np.uint8)
    if start > 0:
        block[0] = octets[start - 1]
    with_next = octets[start : start + size + 1]
    block[1 : 1 + len(with_next)] = with_next
    return block


def _inside_quotes(quotes: np.ndarray, starts_open: bool) -> tuple[np.ndarray, bool]:
    """The bits from each opening quote up to its closing one, and whether a quote is still open at the end.

    A bit is set where the number of quotes so far is odd. That running parity is a prefix XOR: first within each
    word, by shifts that double, and then from word to word.
    """
    inside = quotes.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        inside ^= inside << np.uint64(shift)
    has_odd_quotes = (inside >> np.uint64(_WORD_BITS - 1)) == 1
    word_ends_open = np.logical_xor.accumulate(has_odd_quotes) ^ starts_open
    word_starts_open = np.append(starts_open, word_ends_open[:-1])
    inside[word_starts_open] = ~inside[word_starts_open]
    return inside, bool(word_ends_open[-1])


def _to_bits(mask: np.ndarray) -> np.ndarray:
    return np.packbits(mask, bitorder="little").view("<u8")


def _from_bits(words: np.ndarray) -> np.ndarray:
    return np.unpackbits(words.view(np.uint8), bitorder="little").view(bool)
