"""Small pieces of English, and users' text made fit to print."""

import re
from collections.abc import Sequence

LONGEST_QUOTE = 100
_KEPT_AT_END = 30
_KEPT_AT_START = LONGEST_QUOTE - _KEPT_AT_END - len("…")
# Control characters other than the tab, surrogates, and the two noncharacters that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def clipped(text: str) -> str:
    """The text, without its middle if it is too long. Long names often differ only at the end."""
    if len(text) <= LONGEST_QUOTE:
        return text
    return f"{text[:_KEPT_AT_START]}…{text[-_KEPT_AT_END:]}"


def quoted(texts: str | Sequence[str], most: int = 8, joint: str = "and") -> str:
    """Texts as a phrase: “a”, “b” and “c”."""
    if isinstance(texts, str):
        texts = [texts]
    parts = [f"“{clipped(text)}”" for text in texts[:most]]
    if len(texts) > most:
        parts.append(f"{len(texts) - most:,} more")
    return listed(parts, joint)


def listed(parts: Sequence[str], joint: str = "and") -> str:
    """Parts as a phrase: a, b and c."""
    if not parts:
        return ""
    *others, last = parts
    start = ", ".join(others)
    if start and last:
        return f"{start} {joint} {last}"
    return start or last


def counted(number: int, noun: str) -> str:
    """A number with its noun: 1 row, or 1,200 rows."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """The text with a mark in place of each character that would drive a terminal or break an XML document."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)
