"""Small pieces of English, and users' text made fit to print."""

import re
from collections.abc import Sequence

LONGEST_QUOTE = 100


def clipped(text: str) -> str:
    """Long names often differ only at the end, so that stays."""
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 31]}…{text[-30:]}"


def quoted(texts: str | Sequence[str], most: int = 8, joint: str = "and") -> str:
    """Texts as a phrase: “a”, “b” and “c”."""
    texts = [texts] if isinstance(texts, str) else texts
    parts = [f"“{clipped(text)}”" for text in texts[:most]]
    if len(texts) > most:
        parts.append(f"{len(texts) - most:,} more")
    return listed(parts, joint)


def listed(parts: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """Without the characters that would drive a terminal or break an XML document."""
    return re.sub("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
