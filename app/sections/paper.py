"""What a paper prints: one table of every test or group, and the STARD flow diagram."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ..render.document import BLANK, COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..stats.areas import AREAS
from ..stats.counts import Counts
from ..stats.estimate import Estimate
from ..stats.metrics import METRICS
from ..text import clipped
from .areas import Areas
from .at_target import AtTarget
from .caveats import what_follows
from .flow_diagram import flow_diagram
from .group_tables import MOST_PRINTED
from .groups import Groups
from .new_data import NewData
from .point import Point
from .section import Charts, Context, Section
from .threshold import GIVEN

_TITLES = {
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "npv": "NPV",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
    "roc_auc": "ROC AUC",
}
_MEASURES = METRICS | AREAS


class Paper(Section):
    needs = (Point,)
    reads = (Areas, Groups, AtTarget, NewData)
    is_per_score = False

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        would_only_repeat = medium == "complete" or (medium == "print" and not context.study.summary)
        if not would_only_repeat:
            yield _accuracy_table(context)

    def charts(self, context: Context) -> Charts:
        if not context.study.summary:
            return {}
        return {"flow": partial(flow_diagram, context)}


def _accuracy_table(context: Context) -> Table:
    of_each_score = context.for_each_score()
    has_cut_offs = any(own[Point].threshold for own in of_each_score)
    keys = list(_TITLES)
    if all(score.is_yes_no for score in context.study.scores):
        keys.remove("roc_auc")

    columns = [Column("threshold", "Cut-off")] if has_cut_offs else []
    columns += COUNT_COLUMNS
    columns += [Column(key, _TITLES[key]) for key in keys]
    rows = []
    for own in of_each_score:
        rows += _rows_of_score(own, keys, has_cut_offs)
    return Table(
        "paper",
        "Diagnostic accuracy",
        "Test",
        columns,
        rows,
        _notes(context),
        population=context.sample,
        has_users_titles=True,
        is_joined=True,
        is_journal=True,
        is_for_paper=True,
    )


def _rows_of_score(context: Context, keys: Sequence[str], has_cut_offs: bool) -> list[Row]:
    """A row for all the cases, and then one for each group."""
    score = context.score
    point = context[Point]

    def row(title: str, counts: Counts[int], metrics: Mapping[str, Estimate]) -> Row:
        cells = []
        if has_cut_offs:
            cells.append(Cell(point.threshold.condition(score)) if point.threshold else BLANK)
        cells += [Cell(count, "count") for count in counts]
        for key in keys:
            if key == "roc_auc" and score.is_yes_no:
                cells.append(BLANK)
            else:
                cells.append(Cell.of(metrics[key], _MEASURES[key].scale))
        return Row("test", title, cells)

    name = score.name if context.study.summary else "The test"
    areas = context.get(Areas)
    overall = ChainMap(areas.areas if areas else {}, point.metrics)  # type: ignore[arg-type]
    by_group = context.get(Groups)
    if not by_group:
        return [row(name, point.counts(score), overall)]
    whole = "validation" if context.study.split else "all"
    rows = [row(f"{name}: {whole}", point.counts(score), overall)]
    prefix = f"{name}: " if len(context.study.scores) > 1 else ""
    for grouping, comparison in zip(context.study.groupings, by_group.by_column, strict=True):
        column = f"{grouping.group_column} " if len(by_group.by_column) > 1 else ""
        for group in comparison.with_cases[:MOST_PRINTED]:
            rows.append(row(prefix + column + clipped(group.name), group.counts, group.metrics))
    return rows


def _notes(context: Context) -> list[str]:
    """Whether the counts are weighted, and where each threshold came from unless the user gave it."""
    notes = []
    if context.study.weighting:
        notes.append(f"The four counts are {context.study.weighting} totals.")
    for own in context.for_each_score():
        threshold = own[Point].threshold
        if threshold and (threshold.rule != GIVEN or threshold.is_default):
            notes.append(f"{own[Point].rule_in_words(own)} {what_follows(own, own.style.journal)}".strip())
    return notes
