"""Why data could not be read, and the answers that would let reading go on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LONGEST_QUOTE = 100


@dataclass(frozen=True)
class Answer:
    """One way forward: the options that it sets. A switch is set by an empty tuple."""

    text: str
    options: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Notice:
    code: str
    message: str
    remedy: Answer | None = None


@dataclass(frozen=True)
class BadLine:
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Preview:
    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Refusal(Exception):
    """A message for the user. With answers it is a question, and the likeliest answer comes first."""

    def __init__(
        self, message: str, field: str = "data", answers: Sequence[Answer] = (), lines: Sequence[BadLine] = ()
    ) -> None:
        super().__init__(message)
        self.message, self.field, self.answers, self.lines = message, field, tuple(answers), tuple(lines)
        self.preview: Preview | None = None


class TooLarge(Refusal):
    def __init__(self, what: str, limit: str, setting: str, advice: str = "") -> None:
        advice = f" {advice}" if advice else ""
        super().__init__(f"{what} the limit of {limit} (set by FOURFOLD_{setting.upper()}).{advice}")


def clipped(text: str) -> str:
    """Long names often differ only at the end, so that stays."""
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 31]}…{text[-30:]}"


def quoted(texts: Sequence[str], most: int = 8) -> str:
    """Texts as a phrase: “a”, “b” and “c”."""
    parts = [f"“{clipped(text)}”" for text in texts[:most]]
    if len(texts) > most:
        parts.append(f"{len(texts) - most:,} more")
    return listed(parts)


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def printable(text: str) -> str:
    """Without the characters that would drive a terminal or break an XML document."""
    return re.sub("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
