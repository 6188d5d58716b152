"""A table of unrounded values, in a form that every output can print."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..stats.estimate import Estimate, Interval, Number
from ..stats.measure import Measure
from .style import Kind

# A "complete" table has long lists in full, and keeps the columns that programs read.
Medium = Literal["page", "text", "print", "complete"]


@dataclass(frozen=True)
class Cell:
    """A value of None is N/A, and an empty text is a blank."""

    value: Number | str | None
    kind: Kind = "text"
    interval: Interval | None = None
    reason: str | None = None
    detail: str = ""

    @classmethod
    def of(cls, estimate: Estimate, kind: Kind = "rate", detail: str = "") -> "Cell":
        return cls(estimate.exact, kind, estimate.interval, estimate.reason, detail)

    @classmethod
    def ends(cls, interval: Interval, kind: Kind) -> "Cell":
        """An interval that stands in a value's place."""
        return cls("", kind, interval)

    @property
    def is_ends(self) -> bool:
        return self.value == "" and self.interval is not None


BLANK = Cell("")


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    is_text: bool = False
    in_guide: bool = False
    detail_title: str = ""
    has_terms: bool = False  # its cells are our own words, and follow the wording


VALUE = Column("value", "Value")
COUNT_COLUMNS = [Column(key, key.upper()) for key in ("tp", "fp", "fn", "tn")]


@dataclass(frozen=True)
class Row:
    key: str
    title: str
    cells: Sequence[Cell]
    note: str = ""
    in_guide: bool = False
    threshold: str | None = None  # what a click on the row applies
    is_current: bool = False
    measure: str = ""  # what its figures measure, where neither its title nor their columns' say so


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    heading: str  # of the column of row titles
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    population: str = ""  # whose figures these are, where a report has two
    has_users_titles: bool = False  # on its rows
    is_joined: bool = False  # each interval shares its value's cell
    is_journal: bool = False  # always in the style of the prose
    is_for_paper: bool = False


@dataclass(frozen=True)
class Headline:
    key: str
    title: str
    subtitle: str
    cell: Cell
    remark: str = ""


def measured(
    estimates: Mapping[str, Estimate], measures: Mapping[str, Measure], is_explained: bool = False
) -> list[Row]:
    """A row for each measure that has an estimate."""
    rows = []
    for key, measure in measures.items():
        if key in estimates:
            note = measure.meaning if is_explained else ""
            rows.append(Row(key, measure.name, [Cell.of(estimates[key], measure.scale)], note, in_guide=True))
    return rows
