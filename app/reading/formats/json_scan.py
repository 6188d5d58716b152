"""Finds the records in JSON that does not have one to a line: an array, an object, or indented records."""

import re
from array import array
from dataclasses import dataclass, field
from typing import Any

from ...errors import BadLine, InputError, Problem
from ...settings import Limits
from ...text import clipped
from .json_values import DECODER, UNREADABLE

_GAP = re.compile(r"[\s,]*")
_COLON = re.compile(r"\s*:\s*")
_LIST_OF_RECORDS = re.compile(r"\[\s*\{")
_OBJECT_AND_KEY = re.compile(r'\{\s*("[^"]{0,200}")')
_BRACKET_OR_BOUNDARY = re.compile(r"[\[\]]|\}[\s,]*(?=\{)")
_LONGEST_EXCERPT = 200
_DEEPEST_INDENT = 100
# To place each fault, Python's decoder counts the lines before it. This bounds the time that that can take.
_MOST_CHARACTERS_RECOUNTED = 5_000_000_000


@dataclass
class FoundRecords:
    """Records as JSON Lines, damaged ones included, with the line on which each began."""

    text: bytearray = field(default_factory=bytearray)
    lines: "array[int]" = field(default_factory=lambda: array("q"))


class Scanner:
    """Moves once through the text."""

    def __init__(self, text: str, limits: Limits) -> None:
        self._text = text
        self._limits = limits
        self._position = 0
        self._line = 1
        self._line_counted_to = 0
        self._recounted = 0
        self.has_met_records = False  # in a list

    def next_character(self) -> str:
        """The character after any spaces and commas, to which it moves. At the end it is empty."""
        gap = _GAP.match(self._text, self._position)
        assert gap
        self._position = gap.end()
        return self._text[self._position : self._position + 1]

    def records(self, closing: str = "") -> FoundRecords:
        """The records from here to the closing character, or to the end if there is none."""
        found = FoundRecords()
        while (character := self.next_character()) != closing:
            if not character:
                raise self.damaged("the list of records is never closed")
            start = self._position
            found.lines.append(self._current_line())
            self._limits.check_rows(len(found.lines))
            try:
                _, self._position = DECODER.raw_decode(self._text, start)
            except UNREADABLE:
                self._position = self._end_of_damaged_record(closing)
            found.text += self._text[start : self._position].replace("\n", " ").encode() + b"\n"
        self._position += len(closing)
        return found

    def _end_of_damaged_record(self, closing: str) -> int:
        """Where the next record starts, going by its indent or else its first key, or where the records end."""
        start = self._position
        if self._recounted > _MOST_CHARACTERS_RECOUNTED:
            raise self.damaged("it is one of very many records that are not whole")
        _, line_break, indent = self._text[max(start - _DEEPEST_INDENT, 0) : start].rpartition("\n")
        first_key = _OBJECT_AND_KEY.match(self._text, start)
        if (line_break or start == len(indent)) and not indent.strip():
            before_next = rf"\n{indent}(?=\{{)"
        elif first_key:
            before_next = rf",\s*(?=\{{\s*{re.escape(first_key[1])})"
        else:
            before_next = r"\}\s*,\s*(?=\{)"
        before_closing = r"\}\s*(?=\])" if closing else r"\Z"
        found = re.compile(before_next).search(self._text, start)
        found = found or re.compile(before_closing).search(self._text, start)
        if not found:
            raise self.damaged("it is not a whole JSON record")
        self._recounted += found.end()
        return self._first_boundary(start, found.end())

    def _first_boundary(self, start: int, end: int) -> int:
        """Where a record with another indent or first key starts before `end`, so that it is not lost. Else `end`."""
        open_lists = 0
        for mark in _BRACKET_OR_BOUNDARY.finditer(self._text, start, end):
            if mark[0] == "[":
                open_lists += 1
            elif mark[0] == "]":
                open_lists -= 1
            elif open_lists <= 0:
                return mark.end()
        return end

    def array(self) -> FoundRecords:
        """The records of the array that starts here."""
        self.has_met_records = True
        self._position += len("[")
        return self.records("]")

    def members(self) -> dict[str, Any]:
        """The values in the object that starts here. A list of records is given as FoundRecords."""
        members: dict[str, Any] = {}
        self._position += len("{")
        while self.next_character() != "}":
            key = self._value()
            colon = _COLON.match(self._text, self._position)
            if not (colon and isinstance(key, str)):
                raise self.damaged("a key and a colon should be here")
            self._position = colon.end()
            members[key] = self.array() if _LIST_OF_RECORDS.match(self._text, self._position) else self._value()
        self._position += len("}")
        return members

    def _value(self) -> Any:
        try:
            value, self._position = DECODER.raw_decode(self._text, self._position)
        except UNREADABLE as error:
            self._position = getattr(error, "pos", self._position)
            raise self.damaged("it is not whole JSON") from None
        return value

    def _current_line(self) -> int:
        self._line += self._text.count("\n", self._line_counted_to, self._position)
        self._line_counted_to = self._position
        return self._line

    def damaged(self, reason: str) -> InputError:
        """The refusal of the whole file, for a fault at the current position."""
        excerpt, _, _ = self._text[self._position : self._position + _LONGEST_EXCERPT].partition("\n")
        bad_line = BadLine(self._current_line(), clipped(excerpt) or "the end of the file", reason)
        return InputError(Problem("The JSON is cut off or damaged.", lines=[bad_line]))
