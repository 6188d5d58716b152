"""Lines of UTF-8 text, found without splitting it. A position is an offset in bytes, and lines are counted from 1."""

import numpy as np

from ...errors import TooLarge, refusal
from ...settings import MEGABYTE, Limits

LINE_FEED = ord("\n")
CARRIAGE_RETURN = ord("\r")
_BLOCK_BYTES = 1 << 18


def line_number_at(text: bytes, position: int) -> int:
    return text.count(b"\n", 0, position) + 1


def start_of_line_at(text: bytes, position: int) -> int:
    return text.rfind(b"\n", 0, position) + 1


def start_of_next_line(text: bytes, position: int) -> int:
    """The position after the first line break from here on, or the text's length if there is none."""
    line_break = text.find(b"\n", position)
    return len(text) if line_break < 0 else line_break + 1


def start_of_header_line(text: bytes, line: int) -> int:
    """Where the line with this number starts. If there is none, the `header` option is refused."""
    start = 0
    for _ in range(line - 1):
        line_break = text.find(b"\n", start)
        if line_break < 0:
            raise refusal(f"The data have no line {line}.", "header")
        start = line_break + 1
    return start


def line_ends(text: bytes) -> np.ndarray:
    """Where each line's break lies, or would."""
    octets = np.frombuffer(text, np.uint8)
    ends = []
    for start in range(0, len(text), _BLOCK_BYTES):
        ends.append(start + np.flatnonzero(octets[start : start + _BLOCK_BYTES] == LINE_FEED))
    if not text.endswith(b"\n"):
        ends.append(np.array([len(text)], np.intp))
    return np.concatenate(ends)


def check_lines(text: bytes, limits: Limits) -> None:
    """Refuses a line that is too long. Each step leaps to the last line break within the limit."""
    longest = int(limits.max_line_mb * MEGABYTE)
    start = 0
    while len(text) - start > longest:
        line_break = text.rfind(b"\n", start, start + longest + 1)
        if line_break < 0:
            line = line_number_at(text, start)
            advice = "Put each case on a line of its own."
            raise TooLarge(f"Line {line:,} is longer than", f"{limits.max_line_mb:g} MB", "max_line_mb", advice)
        start = line_break + 1
