"""What each column holds, as far as a sample shows. Nothing is worked out until it is asked for."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise

from ...text import clipped
from .. import names, numbers
from ..options import NONE
from ..table import DataTable, Provenance

MOST_LABEL_VALUES = 10
_LONGEST_NUMBER = 100  # characters
_CELLS_FOR_COUNTER = 30
_CELLS_FOR_FIRST_LOOK = 30
_FRACTION = re.compile(r"-?(0\.[0-9]+|[0-9]+\.([0-9]{1,2}|[0-9]{4,}))(?<!0)")  # but not 7.0, nor 1.250 for a thousand


@dataclass(frozen=True)
class DataColumn:
    index: int  # in the table
    position: int  # as users count
    name: str
    title: str
    reference: str  # what an option must say to mean this column
    is_hidden: bool
    provenance: Provenance
    sample: Callable[[], list[str]] = field(compare=False)
    rare_values: list[str] = field(compare=False, default_factory=list)  # found beyond the sample

    def is_sampled_with(self, other: "DataColumn") -> bool:
        """Whether their samples have the same rows. A file of labels has a sample of its own."""
        return (self.provenance is Provenance.LABELS_FILE) == (other.provenance is Provenance.LABELS_FILE)

    @cached_property
    def cells(self) -> list[str]:
        """The sampled cells that are not missing, trimmed."""
        return numbers.present((*self.sample(), *self.rare_values))

    @cached_property
    def unit(self) -> str:
        return numbers.unit_of(self.cells)

    @cached_property
    def _parsed(self) -> list[float | None]:
        """Each cell's number, or None for other text."""
        return numbers.parse_texts([numbers.bare(cell, self.unit)[:_LONGEST_NUMBER] for cell in self.cells])

    @cached_property
    def numbers(self) -> list[float]:
        return [number for number in self._parsed if number is not None]

    @cached_property
    def values(self) -> set[str | float]:
        """The different numbers, and the different words apart from case."""
        pairs = zip(self.cells, self._parsed, strict=True)
        return {cell.casefold() if number is None else number for cell, number in pairs}

    @cached_property
    def distinct(self) -> int:
        """How many values there are, without words such as “unknown”."""
        unknown = [value for value in self.values if isinstance(value, str) and names.means_unknown(value)]
        return len(self.values) - len(unknown)

    @property
    def is_constant(self) -> bool:
        return not self.is_continuous and len(self.values) == 1

    @cached_property
    def is_continuous(self) -> bool:
        """Whether its first cells alone show that it is a measurement. That spares a wide table most of its parsing."""
        first_cells = {cell.strip() for cell in self.sample()[:_CELLS_FOR_FIRST_LOOK]}
        return sum(1 for cell in first_cells if _FRACTION.fullmatch(cell)) > _CELLS_FOR_FIRST_LOOK / 2

    @property
    def is_numeric(self) -> bool:
        """Whether at least half of the cells are numbers, or formulas that would give them."""
        numeric_cells = len(self.numbers) + self.cells.count(numbers.UNSAVED_FORMULA)
        return numeric_cells > 0 and numeric_cells >= len(self.cells) / 2

    @property
    def is_whole(self) -> bool:
        return bool(self.numbers) and all(number.is_integer() for number in self.numbers)

    @property
    def is_graded(self) -> bool:
        """Whether it has numbers that are more than two codes."""
        return self.is_numeric and (len(set(self.numbers)) > 2 or not self.is_whole)

    @property
    def could_be_count(self) -> bool:
        """Whether its numbers are whole and not negative, given that 1.250 may be a thousand and more."""
        if self.is_continuous or not self.is_numeric:
            return False
        return all(
            (number >= 0 and number.is_integer()) or numbers.reads_either_way(cell)
            for cell, number in zip(self.cells, self._parsed, strict=True)
            if number is not None
        )

    @property
    def is_unique(self) -> bool:
        return len(self.cells) > 1 and len(self.values) == len(self.cells)

    @property
    def repeats_categories(self) -> bool:
        """Whether it has words or whole numbers, and some occur again."""
        return not self.is_unique and (self.is_whole or not self.is_numeric)

    @property
    def is_rising(self) -> bool:
        """Whether every cell is a whole number above the one before."""
        if not self.is_whole or len(self.numbers) < len(self.cells):
            return False
        return all(earlier < later for earlier, later in pairwise(self.numbers))

    @property
    def _is_counter(self) -> bool:
        """Whether it starts by counting up in ones."""
        first = self.numbers[:_CELLS_FOR_COUNTER]
        return self.is_whole and len(first) > 2 and all(later - earlier == 1 for earlier, later in pairwise(first))

    @property
    def is_id(self) -> bool:
        if self.provenance is Provenance.JOIN_KEY:
            return True
        if self.is_continuous:
            return False
        has_fractions = self.is_numeric and not self.is_whole
        repeats_two_values = self.distinct <= 2 and len(self.cells) > 2
        if has_fractions or repeats_two_values:
            return False
        if names.ends_in_id(self.name) or names.is_subject(self.name):
            return True
        is_first = self.position == 1
        if not self.name:
            return is_first and (self._is_counter or (self.is_unique and not self.is_numeric))
        if self.is_unique and names.is_row_name(self.name):
            return True
        return is_first and self._is_counter and not names.mentions_score(self.name)

    @property
    def could_be_label(self) -> bool:
        if self.is_continuous:
            return False
        if self.distinct <= 2:
            return bool(self.cells) and numbers.UNSAVED_FORMULA not in self.cells
        return self.distinct <= MOST_LABEL_VALUES and self.repeats_categories


def describe(table: DataTable) -> list[DataColumn]:
    """Every column that has a name or a value."""
    is_of_labels = [table.provenance(index) is Provenance.LABELS_FILE for index in range(len(table.names))]
    times_named = Counter(zip(is_of_labels, map(clipped, table.names), strict=True))
    columns = []
    for index, name in enumerate(table.names):
        if not name and not any(cell.strip() for cell in table.sample(index)):
            continue
        position = index + 1 - table.first_position
        has_own_name = bool(name) and times_named[is_of_labels[index], clipped(name)] == 1
        title = name if has_own_name else _title_by_position(name, position)
        reference = name if has_own_name and _can_be_typed(name) else str(position)
        if is_of_labels[index] and (not name or (has_own_name and times_named[False, clipped(name)])):
            # A position would move when the data gain a column.
            own_position = index + 1 - is_of_labels.index(True)
            title = reference = clipped(f"{name or f'column {own_position}'} (labels)")
        column = DataColumn(
            index=index,
            position=position,
            name=name,
            title=clipped(title),
            reference=reference,
            is_hidden=index in table.hidden_columns,
            provenance=table.provenance(index),
            sample=partial(table.sample, index),
        )
        columns.append(column)
    return columns


def _title_by_position(name: str, position: int) -> str:
    return f"{name} (column {position})" if name else f"column {position}"


def _can_be_typed(name: str) -> bool:
    """Whether a name is shown in full, and as an option's value would still mean its column."""
    return name == clipped(name) and name == name.strip() and name.lower() != NONE
