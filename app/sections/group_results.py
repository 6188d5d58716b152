"""What is known of each group, and of how it differs from the reference group."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from ..reading.proposal.groups import MISSING_GROUP
from ..stats.counts import Counts
from ..stats.differences import Difference
from ..stats.estimate import Estimate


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
class GroupComparison:
    """All the groups of one score."""

    groups: list[GroupResult]
    reference: GroupResult
    differences: dict[str, list[Difference]]  # for each measure, of each of `others` minus the reference
    measures: list[str]  # the keys of the differences that people are shown
    chosen_on: str | None  # the name of the group on which the threshold was chosen

    @property
    def others(self) -> list[GroupResult]:
        return [group for group in self.groups if group is not self.reference]

    @property
    def validation_groups(self) -> list[GroupResult]:
        return [group for group in self.groups if self.is_validation(group)]

    def is_validation(self, group: GroupResult) -> bool:
        """Whether it has a name, and is judged at a threshold that was chosen on another group."""
        return bool(self.chosen_on) and group.name not in (self.chosen_on, MISSING_GROUP)
