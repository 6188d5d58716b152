"""A table of unrounded values, in a form that every output can print."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..stats.estimate import Estimate, Interval, Number
from .style import Kind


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
        return cls(estimate.value, kind, estimate.interval, estimate.reason, detail)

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


@dataclass(frozen=True)
class Row:
    key: str
    title: str
    cells: Sequence[Cell]
    note: str = ""
    in_guide: bool = False
    threshold: float | None = None  # what a click on the row applies
    is_current: bool = False


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    heading: str  # of the column of row titles
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
