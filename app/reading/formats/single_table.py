"""What the tables of all formats share: a format loads its cells, and numbers are then read in one way."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...errors import Problem
from ..measurements import Notation, measure
from ..table import DataTable, Loaded, Wanted
from .encoding import doubt_about_letters


class SingleTable(DataTable):
    """The table in one file, sheet or data frame."""

    parses_numbers = False  # its cells are all text, of which `load` can read plain numbers at once
    sheet: str | None = None
    may_be_garbled = False  # its encoding is only a guess
    held_bytes = 0  # that it keeps in memory

    @abstractmethod
    def load(self, words: Sequence[int], numbers: Mapping[int, str | None]) -> Loaded:
        """Every row of the columns with these indices: `words` for labels and the like, and `numbers` for the rest.

        `numbers` gives each such column's decimal mark if its sampled cells are plain numbers, or else None.
        """

    def read(self, wanted: Wanted) -> Loaded:
        notations = {index: self._notation(index, wanted.decimal_mark) for index in wanted.numbers}
        marks: dict[int, str | None] = dict.fromkeys((*wanted.numbers, *wanted.ids))
        if self.parses_numbers:
            marks |= {index: notation.plain_mark for index, notation in notations.items()}
        loaded = self.load(wanted.words, marks)
        numbers = {
            index: measure(loaded.columns[index], loaded.unread.get(index), notation)
            for index, notation in notations.items()
        }
        others = {index: loaded.columns[index] for index in (*wanted.words, *wanted.ids)}
        return replace(loaded, columns=others, numbers=numbers, unread={})

    def doubts_about(self, indices: Collection[int]) -> list[Problem]:
        if not (self.may_be_garbled and self.encoding):
            return []
        texts = (text for index in sorted(indices) for text in (self.names[index], *self.sample(index)))
        doubt = doubt_about_letters(texts, self.encoding)
        return [doubt] if doubt else []

    def _notation(self, index: int, stated_mark: str | None) -> Notation:
        title = self.names[index] or f"column {index + 1 - self.first_position}"
        # Text in a typed file was written by a program, as that in a comma-separated file usually is.
        separator = self.separator if self.parses_numbers else ","
        return Notation(title, lambda: self.sample(index), separator, stated_mark)
