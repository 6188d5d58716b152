"""What a paper prints: one table of every test or group, and the STARD flow diagram."""

import textwrap
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import partial

from ..cases import OmissionKind
from ..render.charts.spec import Axis, Caption, Chart, Series
from ..render.document import BLANK, COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..stats.areas import AREAS
from ..stats.counts import Counts
from ..stats.estimate import Estimate
from ..stats.metrics import METRICS
from ..text import capitalised, clipped
from .areas import Areas
from .at_target import AtTarget
from .caveats import what_follows
from .groups import MOST_PRINTED, Groups
from .new_data import NewData
from .point import Point
from .section import Charts, Context, Section
from .threshold import GIVEN

_MEASURES = {
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "npv": "NPV",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
    "roc_auc": "ROC AUC",
}
_LINE = 10


class Paper(Section):
    needs = (Point,)
    reads = (Areas, Groups, AtTarget, NewData)
    is_per_score = False

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        if medium == "complete" or (medium == "print" and not context.study.summary):  # it would only repeat
            return
        each = list(context.for_each_score())
        keys = [key for key in _MEASURES if key != "roc_auc" or any(not one.score.is_yes_no for one in each)]
        has_cut_offs, rows = any(one[Point].threshold for one in each), []
        for one in each:
            threshold = one[Point].threshold
            cut_off = [Cell(threshold.condition(one.score) if threshold else "")] * has_cut_offs
            name = one.score.name if context.study.summary else "The test"
            in_groups = one.get(Groups)
            groups = in_groups.groups[:MOST_PRINTED] if in_groups else []
            areas = one.get(Areas)
            overall = ChainMap(areas.areas if areas else {}, one[Point].metrics)  # type: ignore[arg-type]
            lines: list[tuple[str, Counts[int], Mapping[str, Estimate]]] = [
                (f"{name}: all" if groups else name, one[Point].counts(one.score), overall)
            ]
            for group in groups:
                title = f"{name}: {clipped(group.name)}" if len(each) > 1 else clipped(group.name)
                lines.append((title, group.counts, group.metrics))
            for title, counts, metrics in lines:
                figures = [
                    BLANK
                    if key == "roc_auc" and one.score.is_yes_no
                    else Cell.of(metrics[key], (METRICS | AREAS)[key].scale)
                    for key in keys
                ]
                rows.append(Row("test", title, [*cut_off, *(Cell(count, "count") for count in counts), *figures]))
        columns = [
            *[Column("threshold", "Cut-off")] * has_cut_offs,
            *COUNT_COLUMNS,
            *(Column(key, _MEASURES[key]) for key in keys),
        ]
        notes = ["The four counts are weighted totals."] * bool(context.study.design.unit)
        for own in each:
            threshold = own[Point].threshold
            if threshold and (threshold.rule != GIVEN or threshold.is_default):
                notes.append(f"{own[Point].rule_in_words(own)} {what_follows(own, own.style.journal)}".strip())
        yield Table(
            "paper",
            "Diagnostic accuracy",
            "Test",
            columns,
            rows,
            notes,
            context.sample,
            has_users_titles=True,
            is_joined=True,
            is_journal=True,
            is_for_paper=True,
        )

    def charts(self, context: Context) -> Charts:
        return {"flow": partial(_flow, context)} if context.study.summary else {}


def _flow(context: Context) -> Chart:
    """Cases as they were observed, without their weights."""
    summary, score, design = context.study.summary, context.score, context.study.design
    assert summary
    cells = score.observed(context[Point].limit)
    unclear = [one for one in summary.omissions if one.kind is OmissionKind.IGNORED_PREDICTION]
    excluded = [
        one
        for one in summary.pooled_omissions
        if one.kind not in (OmissionKind.IGNORED_PREDICTION, OmissionKind.CLOSING)
    ]
    inconclusive, theirs = sum(one.cases for one in unclear), sum(one.positives or 0 for one in unclear)
    branches = [("Test positive", cells.tp, cells.fp), ("Test negative", cells.fn, cells.tn)]
    branches += [("Inconclusive", theirs, inconclusive - theirs)] * bool(unclear)
    tested, reasons = (
        design.cases + inconclusive,
        [line for one in excluded for line in textwrap.wrap(f"{capitalised(one.reason)}: {one.cases:,}", 27)],
    )
    left_out = sum(one.cases for one in excluded)
    aside = [f"Left out: {left_out:,}", *reasons] if excluded else []
    name = textwrap.wrap(f"Index test: {score.name}", 50)
    top = 40 + (len(aside) + 3) * _LINE * bool(aside)
    below = top + (len(name) + 3) * _LINE + 14
    boxes = [
        Caption(["Cases in the data", f"n = {tested + left_out:,}"], 50, 16),
        Caption([*name, f"n = {tested:,}"], 50, top + (len(name) + 2) * _LINE / 2),
    ]
    boxes += [Caption(aside, 77, (30 + top) / 2)] * bool(aside)
    links: list[tuple[float, ...]] = [
        (50, 31, 50, top),
        (50, below - 24, 50, below - 12),
        *[(50, (30 + top) / 2, 55, (30 + top) / 2)] * bool(aside),
    ]
    widths = [40.0, 90.0, *[44.0] * bool(aside)]
    for place, (title, present, absent) in enumerate(branches):
        x, width = (place + 0.5) * 100 / len(branches), 94 / len(branches)
        boxes += [
            Caption([title, f"n = {present + absent:,}"], x, below + 15),
            Caption(["Target condition", f"present: {present:,}", f"absent: {absent:,}"], x, below + 64),
        ]
        links += [(50, below - 12, x, below - 12), (x, below - 12, x, below), (x, below + 30, x, below + 44)]
        widths += [width, width]
    for box, width in zip(boxes, widths, strict=True):
        left, right, upper, lower = (
            box.x - width / 2,
            box.x + width / 2,
            *(box.y + side * (len(box.lines) + 1) * _LINE / 2 for side in (-1, 1)),
        )
        links += [
            (left, upper, right, upper),
            (right, upper, right, lower),
            (right, lower, left, lower),
            (left, lower, left, upper),
        ]
    description = f"{tested + left_out:,} cases, of which {left_out:,} were left out. " + " ".join(
        f"{title}: {present:,} with the condition and {absent:,} without." for title, present, absent in branches
    )
    height = below + 86
    return Chart(
        "Flow of cases (STARD)",
        description,
        Axis("", 0, 100),
        Axis("", height, 0),
        [Series.strokes("", links, "boxes")],
        has_axes=False,
        captions=boxes,
        height=height,
    )
