"""What a paper prints: one table of every test or group, and the STARD flow diagram."""

import textwrap
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..cases import OmissionKind
from ..render.charts.spec import Axis, Caption, Chart, Series
from ..render.document import BLANK, COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..stats.areas import AREAS
from ..stats.metrics import METRICS
from ..text import capitalised, clipped
from .caveats import what_follows
from .groups import MOST_PRINTED, GroupResult
from .point import Point
from .section import Charts, Section, View
from .threshold import GIVEN

if TYPE_CHECKING:
    from ..report import Report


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
    needs, is_per_score, views = (Point,), False, ("paper",)
    view = View("paper", "For a paper")

    def tables(self, report: "Report", medium: Medium) -> Iterator[Table]:
        if medium == "complete" or (medium == "print" and not report.study.summary):  # it would only repeat
            return
        each = list(report.scores.values())
        keys = [key for key in _MEASURES if key != "roc_auc" or any(not one.score.is_yes_no for one in each)]
        has_cut_offs, rows = any(one.threshold for one in each), []
        for one in each:
            cut_off = [Cell(one.threshold.condition(one.score) if one.threshold else "")] * has_cut_offs
            name = one.score.name if report.study.summary else "The test"
            groups = [
                (f"{name}: {clipped(group.name)}" if len(each) > 1 else clipped(group.name), group)
                for group in one.groups.values()
            ]
            whole: tuple[str, Report | GroupResult] = (f"{name}: all" if groups else name, one)
            for title, found in [whole, *groups[:MOST_PRINTED]]:
                figures = [
                    BLANK
                    if key == "roc_auc" and one.score.is_yes_no
                    else Cell.of(found.metrics[key], (METRICS | AREAS)[key].scale)
                    for key in keys
                ]
                rows.append(Row("test", title, [*cut_off, *(Cell(count, "count") for count in found.counts), *figures]))
        columns = [
            *[Column("threshold", "Cut-off")] * has_cut_offs,
            *COUNT_COLUMNS,
            *(Column(key, _MEASURES[key]) for key in keys),
        ]
        notes = ["The four counts are weighted totals."] * bool(report.study.design.unit)
        for own in each:
            if own.threshold and (own.threshold.rule != GIVEN or own.threshold.is_default):
                notes.append(f"{own[Point].rule_in_words(own)} {what_follows(own, own.style.journal)}".strip())
        yield Table(
            "paper",
            "Diagnostic accuracy",
            "Test",
            columns,
            rows,
            notes,
            report.sample,
            has_users_titles=True,
            is_joined=True,
            is_journal=True,
            is_for_paper=True,
        )

    def charts(self, report: "Report") -> Charts:
        return {"flow": partial(_flow, report)} if report.study.summary else {}

    def figures(self, report: "Report") -> list[str]:
        charts = report.charts()
        return [*[name for name in ("compare-roc", "groups-roc", "roc") if name in charts][:1], *self.charts(report)]


def _flow(report: "Report") -> Chart:
    """Cases as they were observed, without their weights."""
    summary, score, design = report.study.summary, report.score, report.study.design
    assert summary
    cells = score.observed(report[Point].limit)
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
