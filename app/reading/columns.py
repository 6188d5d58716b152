"""What each column holds, as far as a sample shows."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from . import names
from .fields import Types, field, read_fields
from .layout import Layout
from .numbers import is_missing, parse_texts, reads_either_way
from .options import NO_COUNT_COLUMN, Limits
from .problems import clipped

MOST_LABEL_VALUES = 10


@dataclass(frozen=True)
class Column:
    field: int  # its place among a line's fields
    name: str
    title: str
    reference: str  # what an option must say to mean this column
    position: int
    filled: int
    distinct: int
    is_numeric: bool
    is_whole: bool
    could_be_count: bool  # whole, if 1.250 is a thousand and more
    is_sequence: bool

    @property
    def is_unique(self) -> bool:
        return self.distinct == self.filled > 1

    @property
    def is_id(self) -> bool:
        if (self.is_numeric and not self.is_whole) or self.distinct <= 2 < self.filled:
            return False
        if self.name:
            return names.is_id_name(self.name, self.is_unique) or (self.is_sequence and self.position == 1)
        return self.position == 1 and (self.is_sequence or (self.is_unique and not self.is_numeric))

    @property
    def could_be_label(self) -> bool:
        if self.distinct <= 2:
            return self.filled > 0
        is_measured = self.is_numeric and not self.is_whole
        return self.distinct <= MOST_LABEL_VALUES and not is_measured and not self.is_unique


def describe(text: bytes, layout: Layout, is_label_stated: bool, limits: Limits) -> list[Column]:
    """Every column that has a name or a value."""
    by_field = [
        [row.cells[index] for row in layout.sample if index < len(row.cells) and row.cells[index]]
        for index in range(len(layout.names))
    ]
    if not (layout.is_all_sampled or is_label_stated or any(map(names.is_label_name, layout.names))):
        _add_rare_values(by_field, text, layout, limits)
    texts = list({cell for cells in by_field for cell in cells})
    value_of = dict(zip(texts, parse_texts(texts), strict=True))
    in_head = len(layout.sample) if len(layout.sample) < 40 else 30
    border = int(layout.separator == "|" and not layout.names[0] and not by_field[0])
    columns, titles = [], Counter(map(clipped, layout.names))
    for index, (name, found) in enumerate(zip(layout.names, by_field, strict=True)):
        if not (name or found):
            continue
        cells = [cell for cell in found if not is_missing(cell)]
        numbers = [(cell, value) for cell in cells if (value := value_of[cell]) is not None]
        values = [value for _, value in numbers]
        position, is_whole = index + 1 - border, bool(values) and all(value.is_integer() for value in values)
        has_own_name = bool(name) and titles[clipped(name)] == 1
        columns.append(
            Column(
                field=index,
                name=name,
                title=clipped(
                    name if has_own_name else f"{name} (column {position})" if name else f"column {position}"
                ),
                reference=name if has_own_name and clipped(name) == name != NO_COUNT_COLUMN else str(position),
                position=position,
                filled=len(cells),
                distinct=len({cell if value_of[cell] is None else value_of[cell] for cell in cells}),
                is_numeric=bool(values) and 2 * len(values) >= len(cells),
                is_whole=is_whole,
                could_be_count=bool(values) and all(n.is_integer() or reads_either_way(cell) for cell, n in numbers),
                is_sequence=is_whole and len(values) > 2 and all(b - a == 1 for a, b in pairwise(values[:in_head])),
            )
        )
    return columns


def _add_rare_values(by_field: list[list[str]], text: bytes, layout: Layout, limits: Limits) -> None:
    """A label with rare positives looks constant in a sample, so look through the whole of each such column."""
    constant = [index for index, cells in enumerate(by_field) if len({c for c in cells if not is_missing(c)}) == 1]
    if constant:
        types = Types({index: pl.Categorical(pl.Categories.random()) for index in constant})
        frame = read_fields(text, layout, types, [field(index) for index in constant], limits)[1]
        for index, column in zip(constant, frame.head(frame.height - max(layout.totals, default=0)), strict=True):
            by_field[index] += [cell.strip() for cell in column.drop_nulls().unique().head(MOST_LABEL_VALUES + 1)]
