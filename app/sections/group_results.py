"""What is known of each group, and of how it differs from the reference group."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ..reading.proposal.groups import MISSING_GROUP
from ..stats.counts import Counts
from ..stats.differences import Difference
from ..stats.estimate import Estimate
from ..study import Study
from ..text import quoted


@dataclass(frozen=True, eq=False)
class GroupResult:
    """One group's figures at the threshold in use."""

    name: str
    counts: Counts[int]
    metrics: Mapping[str, Estimate]
    rows: int
    positives: int
    subjects: int | None
    left_out: int
    date: date | None


@dataclass(frozen=True)
class GroupColumn:
    """A group column, and how a report tells its tables, charts and sentences from those of the others."""

    title: str
    place: int
    is_only: bool

    @classmethod
    def each_of(cls, study: Study) -> list["GroupColumn"]:
        groupings = study.groupings
        return [cls(grouping.group_column, place, len(groupings) == 1) for place, grouping in enumerate(groupings)]

    def table_key(self, key: str) -> str:
        return f"grouping_{self.place + 1}_{key}" if self.place else key

    def chart_name(self, name: str) -> str:
        return f"grouping-{self.place + 1}-{name}" if self.place else name

    @property
    def by(self) -> str:
        """As in “Recall by group”."""
        return "by group" if self.is_only else f"by {quoted(self.title)}"

    @property
    def opening(self) -> str:
        """The start of a sentence about one column among several."""
        return "" if self.is_only else f"{self.by}, "

    @property
    def notes(self) -> list[str]:
        """For a CSV section, which has no title to name the column."""
        return [] if self.is_only else [f"The groups are those of {quoted(self.title)}."]


@dataclass(frozen=True)
class MeanOverGroups:
    """Every group counts alike, whatever its size. The standard deviation divides by n − 1."""

    mean: float | None
    sd: float | None
    groups: int  # in which the figure is defined

    @classmethod
    def of(cls, key: str, groups: Sequence[GroupResult]) -> "MeanOverGroups":
        values = [value for group in groups if (value := group.metrics[key].value) is not None]
        mean = statistics.fmean(values) if values else None
        sd = statistics.stdev(values) if len(values) > 1 else None
        return cls(mean, sd, len(values))


@dataclass(frozen=True)
class GroupComparison:
    """All the groups of one column, for one score."""

    column: GroupColumn
    groups: list[GroupResult]
    reference: GroupResult
    differences: dict[str, list[Difference]]  # for each measure, of each of `others` minus the reference
    measures: list[str]  # the keys of the differences that people are shown
    derivation: GroupResult | None  # only where this is the split column

    @property
    def others(self) -> list[GroupResult]:
        return [group for group in self.groups if group is not self.reference]

    @property
    def with_cases(self) -> list[GroupResult]:
        """The groups that people are shown. A batch with no labels has nothing but N/A."""
        return [group for group in self.groups if group.rows]

    @property
    def compared(self) -> list[tuple[int, GroupResult]]:
        """The groups whose differences people are shown, each after its place among `others`."""
        if not self.reference.rows:
            return []
        return [(place, group) for place, group in enumerate(self.others) if group.rows]

    @property
    def averaged(self) -> list[GroupResult]:
        """The groups that a mean is taken over."""
        return [group for group in self.with_cases if group is not self.derivation and group.name != MISSING_GROUP]
