"""The tables of groups: each one's figures, and its differences from the reference group."""

from collections.abc import Sequence

from ..render.document import COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..stats.areas import AREAS
from ..stats.metrics import METRICS
from ..text import capitalised, clipped, quoted
from .group_prose import group_method, group_verdict
from .group_results import GroupComparison, GroupResult
from .measures import KINDS, NAMES
from .point import Point
from .section import Context

MOST_PRINTED = 200
_MEASURES = METRICS | AREAS


def table_of_groups(comparison: GroupComparison, context: Context, medium: Medium) -> Table:
    is_complete = medium == "complete"
    has_left_out = is_complete or any(group.left_out for group in comparison.groups)
    keys = _metric_keys(comparison, medium)

    columns = [Column("cases", "Cases"), Column("positives", "Positive")]
    if has_left_out:
        columns.append(Column("left_out", "Left out"))
    if is_complete:
        columns += COUNT_COLUMNS
    columns += [Column(key, _MEASURES[key].short, in_guide=True) for key in keys]

    rows = []
    for group in _shown(comparison.groups, medium):
        counts = [group.rows, group.positives]
        if has_left_out:
            counts.append(group.left_out)
        if is_complete:
            counts += group.counts
        cells = [Cell(count, "count") for count in counts]
        cells += [Cell.of(group.metrics[key], _MEASURES[key].scale) for key in keys]
        rows.append(Row("group", clipped(group.name), cells, _role(group, comparison)))

    rule = context[Point].rule_in_words(context)
    notes = [rule] if rule else []
    notes += _notes_on_the_rest(comparison.groups, medium)
    summary = context.study.summary
    group_column = quoted(summary.group_column or "") if summary else ""
    return Table(
        "groups",
        f"By {group_column}",
        "Group",
        columns,
        rows,
        notes,
        population=context.sample,
        has_users_titles=True,
        is_joined=True,
    )


def table_of_differences(comparison: GroupComparison, context: Context, medium: Medium) -> Table:
    """Each other group minus the reference. Only programs get p before its adjustment."""
    is_complete = medium == "complete"
    columns = []
    for key in comparison.measures:
        columns.append(Column(key, capitalised(NAMES[key])))
        if is_complete:
            columns.append(Column(f"{key}_p", "p"))
        columns.append(Column(f"{key}_p_holm", "Adjusted p"))

    rows = []
    for place, group in enumerate(_shown(comparison.others, medium)):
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
        *_notes_on_the_rest(comparison.others, medium),
    ]
    return Table(
        "group_comparisons",
        f"Each group minus {quoted(comparison.reference.name)}",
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


def _role(group: GroupResult, comparison: GroupComparison) -> str:
    """The note on a group's row."""
    if group.name == comparison.chosen_on:
        return "The threshold was chosen here."
    roles = []
    if comparison.is_validation(group):
        roles.append("Validation.")
    if group is comparison.reference:
        roles.append("Reference.")
    return " ".join(roles)


def _shown(groups: Sequence[GroupResult], medium: Medium) -> Sequence[GroupResult]:
    return groups[:MOST_PRINTED] if medium == "print" else groups


def _notes_on_the_rest(groups: Sequence[GroupResult], medium: Medium) -> list[str]:
    """Where to find the groups that are not shown, if there are any."""
    not_shown = len(groups) - len(_shown(groups, medium))
    if not not_shown:
        return []
    return [f"The CSV report has the other {not_shown:,} groups."]
