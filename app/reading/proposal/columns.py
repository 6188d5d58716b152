"""What each column holds, as far as a sample shows. Nothing is worked out until it is asked for."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise

from ...text import clipped
from .. import names, numbers
from ..options import NONE
from ..table import Table

MOST_LABEL_VALUES = 10


@dataclass(frozen=True)
class Column:
    index: int  # in the table
    position: int  # as users count
    name: str
    title: str
    reference: str  # what an option must say to mean this column
    is_hidden: bool
    sample: Callable[[], list[str]] = field(compare=False)
    rare_values: list[str] = field(compare=False, default_factory=list)  # found beyond the sample

    @cached_property
    def cells(self) -> list[str]:
        """Those that are not missing."""
        trimmed = (cell.strip() for cell in (*self.sample(), *self.rare_values))
        return [cell for cell in trimmed if not numbers.is_missing(cell[:20])]

    @cached_property
    def unit(self) -> str:
        return numbers.unit_of(self.cells[:60])

    @cached_property
    def _parsed(self) -> list[float | None]:
        return numbers.parse_texts([numbers.bare(cell, self.unit)[:100] for cell in self.cells])

    @cached_property
    def numbers(self) -> list[float]:
        return [value for value in self._parsed if value is not None]

    @cached_property
    def values(self) -> set[str | float]:
        return {
            cell.casefold() if value is None else value for cell, value in zip(self.cells, self._parsed, strict=True)
        }

    @cached_property
    def distinct(self) -> int:
        """Without words such as “unknown”."""
        return sum(not (isinstance(value, str) and names.means_unknown(value)) for value in self.values)

    @property
    def is_numeric(self) -> bool:
        return 0 < 2 * (len(self.numbers) + self.cells.count(numbers.UNSAVED_FORMULA)) >= len(self.cells)

    @property
    def is_whole(self) -> bool:
        return bool(self.numbers) and all(value.is_integer() for value in self.numbers)

    @property
    def is_graded(self) -> bool:
        """Numbers that are more than two codes."""
        return self.is_numeric and (len(set(self.numbers)) > 2 or not self.is_whole)

    @property
    def could_be_count(self) -> bool:
        """Whole, if 1.250 is a thousand and more."""
        pairs = zip(self.cells, self._parsed, strict=True)
        return self.is_numeric and all(
            n is None or (n >= 0 and n.is_integer()) or numbers.reads_either_way(cell) for cell, n in pairs
        )

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.cells) > 1

    @property
    def is_rising(self) -> bool:
        return self.is_whole and len(self.numbers) == len(self.cells) and all(a < b for a, b in pairwise(self.numbers))

    @property
    def is_id(self) -> bool:
        if (self.is_numeric and not self.is_whole) or self.distinct <= 2 < len(self.cells):
            return False
        if names.ends_in_id(self.name) or names.is_subject(self.name):
            return True
        is_counter = self.is_whole and len(head := self.numbers[:30]) > 2 and all(b - a == 1 for a, b in pairwise(head))
        if self.name:
            return (self.is_unique and names.is_row_name(self.name)) or (
                is_counter and self.position == 1 and not names.mentions_score(self.name)
            )
        return self.position == 1 and (is_counter or (self.is_unique and not self.is_numeric))

    @property
    def could_be_label(self) -> bool:
        if self.distinct <= 2:
            return bool(self.cells) and numbers.UNSAVED_FORMULA not in self.cells
        return self.distinct <= MOST_LABEL_VALUES and not self.is_unique and (self.is_whole or not self.is_numeric)


def describe(table: Table) -> list[Column]:
    """Every column that has a name or a value."""
    columns, titles = [], Counter(map(clipped, table.names))
    for index, name in enumerate(table.names):
        if name or any(map(str.strip, table.sample(index))):
            position, is_own = index + 1 - table.first_position, bool(name) and titles[clipped(name)] == 1
            title = clipped(name if is_own else f"{name} (column {position})" if name else f"column {position}")
            reference = name if is_own and title == name == name.strip() and name.lower() != NONE else str(position)
            columns.append(
                Column(
                    index, position, name, title, reference, index in table.hidden_columns, partial(table.sample, index)
                )
            )
    return columns
