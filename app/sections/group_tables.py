"""The tables of groups: each one's figures, and its differences from the reference group."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from ..reading.proposal.groups import MISSING_GROUP
from ..render.document import BLANK, COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..stats.areas import AREAS
from ..stats.metrics import METRICS
from ..text import capitalised, clipped, counted, quoted
from .group_prose import group_method, group_verdict, has_only_validation_rows
from .group_results import GroupColumn, GroupComparison, GroupResult, MeanOverGroups
from .measures import KINDS, NAMES
from .point import Point
from .section import Context

Entry = TypeVar("Entry")
MOST_PRINTED = 200
_MEASURES = METRICS | AREAS


def tables_of_column(comparison: GroupComparison, context: Context, medium: Medium) -> Iterator[Table]:
    yield _table_of_groups(comparison, context, medium)
    if medium == "complete":
        yield _table_of_means(comparison, context)
    if comparison.compared or (medium == "complete" and comparison.others):
        yield _table_of_differences(comparison, context, medium)


def _table_of_groups(comparison: GroupComparison, context: Context, medium: Medium) -> Table:
    is_complete = medium == "complete"
    has_left_out = is_complete or any(group.left_out for group in comparison.with_cases)
    keys = _metric_keys(comparison, medium)

    columns = [Column("cases", "Cases"), Column("positives", "Positive")]
    if has_left_out:
        columns.append(Column("left_out", "Left out"))
    if is_complete:
        columns += COUNT_COLUMNS
    columns += [Column(key, _MEASURES[key].short, in_guide=True) for key in keys]

    groups = comparison.groups if is_complete else comparison.with_cases
    rows = []
    for group in shown_in(medium, groups):
        counts = [group.rows, group.positives]
        if has_left_out:
            counts.append(group.left_out)
        if is_complete:
            counts += group.counts
        cells = [Cell(count, "count") for count in counts]
        cells += [Cell.of(group.metrics[key], _MEASURES[key].scale) for key in keys]
        rows.append(Row("group", clipped(group.name), cells, _role(group, comparison, context)))
    if not is_complete and len(comparison.averaged) > 1:
        rows.append(_row_of_means(comparison, keys, len(columns), context))

    rule = context[Point].rule_in_words(context)
    notes = [rule] if rule else []
    notes += notes_on_rows(comparison.column, context, medium)
    notes += notes_on_the_rest(medium, groups)
    empty = [group for group in comparison.groups if not group.rows]
    if empty and not is_complete:
        left_out = sum(group.left_out for group in empty)
        lost = f" ({counted(left_out, 'case')} left out)" if left_out else ""
        lack = "Too few cases have a label" if context.study.is_reweighted else "No case has both a label and a result"
        notes.append(f"{lack} in {quoted([group.name for group in empty])}{lost}.")
    return Table(
        comparison.column.table_key("groups"),
        f"By {quoted(comparison.column.title)}",
        "Group",
        columns,
        rows,
        notes,
        population=context.sample,
        has_users_titles=True,
        is_joined=True,
    )


def _row_of_means(comparison: GroupComparison, keys: Sequence[str], width: int, context: Context) -> Row:
    """For people: the mean of each of the last columns, with its standard deviation in brackets."""
    groups = comparison.averaged
    cells = [BLANK] * (width - len(keys))
    fewer = []
    for key in keys:
        found = MeanOverGroups.of(key, groups)
        mean = context.style.show(found.mean, _MEASURES[key].scale)
        sd = context.style.show(found.sd, _MEASURES[key].scale)
        cells.append(Cell(mean if found.sd is None else f"{mean} (SD {sd})"))
        if found.groups < len(groups):
            fewer.append(f"{_MEASURES[key].short}: {found.groups:,}")
    note = f"Of {counted(len(groups), 'group')}"
    if fewer:
        note += f", or those where it is defined ({'; '.join(fewer)})"
    return Row("mean", "Mean", cells, f"{note}.")


def _table_of_means(comparison: GroupComparison, context: Context) -> Table:
    """For programs: a row for each measure."""
    groups = comparison.averaged
    rows = []
    for key in comparison.reference.metrics:
        found = MeanOverGroups.of(key, groups)
        measure = _MEASURES[key]
        cells = [Cell(found.mean, measure.scale), Cell(found.sd, measure.scale), Cell(found.groups, "count")]
        rows.append(Row(key, measure.name, cells))
    columns = [Column("mean", "Mean"), Column("sd", "SD"), Column("groups", "Groups")]
    notes = ["Every group counts alike, and the standard deviation divides by n − 1.", *comparison.column.notes]
    key = comparison.column.table_key("over_groups")
    return Table(key, "Over the groups", "Measure", columns, rows, notes, population=context.sample)


def _table_of_differences(comparison: GroupComparison, context: Context, medium: Medium) -> Table:
    """Each other group minus the reference. Only programs get p before its adjustment."""
    is_complete = medium == "complete"
    columns = []
    for key in comparison.measures:
        columns.append(Column(key, capitalised(NAMES[key])))
        if is_complete:
            columns.append(Column(f"{key}_p", "p"))
        columns.append(Column(f"{key}_p_holm", "Adjusted p"))

    compared = list(enumerate(comparison.others)) if is_complete else comparison.compared
    rows = []
    for place, group in shown_in(medium, compared):
        cells = []
        for key in comparison.measures:
            difference = comparison.differences[key][place]
            cells.append(Cell.of(difference.estimate, KINDS[key]))
            if is_complete:
                cells.append(Cell(difference.p, "p", reason=difference.reason))
            cells.append(Cell(difference.p_holm, "p", reason=difference.reason))
        rows.append(Row("group", clipped(group.name), cells))

    notes = [
        group_verdict(comparison, context),
        f"{capitalised(group_method(comparison, context))}.",
        "A difference between groups is not by itself unfairness, or a cause.",
        *notes_on_the_rest(medium, compared),
    ]
    return Table(
        comparison.column.table_key("group_comparisons"),
        capitalised(f"{comparison.column.opening}each group minus {quoted(comparison.reference.name)}"),
        "Group",
        columns,
        rows,
        notes,
        has_users_titles=True,
        is_joined=True,
        is_for_paper=True,
    )


def _metric_keys(comparison: GroupComparison, medium: Medium) -> list[str]:
    if medium == "complete":
        return list(comparison.reference.metrics)
    keys = ["recall", "specificity", "precision"]
    if "roc_auc" in comparison.measures:
        keys.append("roc_auc")
    return keys


def _role(group: GroupResult, comparison: GroupComparison, context: Context) -> str:
    """The note on a group's row."""
    if group is comparison.derivation:
        threshold = context[Point].threshold
        return "The threshold was chosen here." if threshold and threshold.chosen_on else "Derivation."
    roles = []
    if comparison.derivation and group.name != MISSING_GROUP:
        roles.append("Validation.")
    if group is comparison.reference:
        roles.append("Reference.")
    return " ".join(roles)


def notes_on_rows(column: GroupColumn, context: Context, medium: Medium) -> list[str]:
    """Which rows a column's groups are made of, where a table does not show it."""
    notes = column.notes if medium == "complete" else []
    if has_only_validation_rows(column, context):
        notes.append("These groups have the validation rows only.")
    return notes


def shown_in(medium: Medium, entries: Sequence[Entry]) -> Sequence[Entry]:
    """Of a list with an entry for each group."""
    return entries[:MOST_PRINTED] if medium == "print" else entries


def notes_on_the_rest(medium: Medium, entries: Sequence[object]) -> list[str]:
    """Where to find the groups that are not shown, if there are any."""
    not_shown = len(entries) - len(shown_in(medium, entries))
    if not not_shown:
        return []
    return [f"The CSV report has the other {not_shown:,} groups."]
