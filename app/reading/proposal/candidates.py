"""Ways to narrow down the columns that could have a role."""

from collections.abc import Callable, Iterable, Sequence

from .. import names
from ..table import Provenance
from .columns import DataColumn


def narrowed(columns: Sequence[DataColumn], *preferences: Callable[[DataColumn], bool]) -> list[DataColumn]:
    """The columns that meet each preference in turn. One that would leave nothing is passed over."""
    left = list(columns)
    for is_preferred in preferences:
        left = [column for column in left if is_preferred(column)] or left
    return left


def only(columns: Iterable[DataColumn]) -> DataColumn | None:
    """The column, if there is exactly one."""
    listed = list(columns)
    return listed[0] if len(listed) == 1 else None


def without_ids(columns: Sequence[DataColumn], needed: int, has_header: bool) -> list[DataColumn]:
    """The columns that are not IDs. One that only looks like an ID, or is empty, stays if too few would be left."""
    possible = [column for column in columns if not _is_headed_as_id(column, has_header)]
    plausible = [column for column in possible if not column.is_id and (column.cells or names.is_role(column.name))]
    return plausible if len(plausible) >= needed else possible


def _is_headed_as_id(column: DataColumn, has_header: bool) -> bool:
    if column.provenance is Provenance.JOIN_KEY:
        return True
    name = column.name
    if not name:  # as pandas and R write an index
        return has_header and column.position == 1 and column.is_unique
    return column.is_id and (names.ends_in_id(name) or names.is_subject(name) or names.is_row_name(name))


def is_bookkeeping(column: DataColumn) -> bool:
    """Whether it seems to be a count, a weight or a split."""
    is_count = names.is_count(column.name) and column.could_be_count
    is_split = names.is_split(column.name) and column.could_be_label
    return is_count or is_split or names.is_weight(column.name)
