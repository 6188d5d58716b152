"""The charts of groups: a forest plot, and their curves overlaid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..render.charts.spec import Axis, Chart, Series
from ..render.style import Style
from ..stats.counts import Floats
from ..stats.estimate import Estimate
from ..stats.outline import Outline
from ..stats.threshold_table import ThresholdTable
from ..study import Scored
from ..text import capitalised, clipped
from .areas import Areas
from .curve_charts import labelled, overlaid, roc_chart, roc_curve
from .group_figures import groups_by_column
from .group_results import GroupComparison
from .measures import KINDS, NAMES
from .point import Point
from .section import Context, Cost, Job, Section

MOST_OVERLAID = 6
CHART_NAMES = {"recall": "groups-recall", "specificity": "groups-specificity", "roc_auc": "groups-auc"}
SCATTER_BY_CHANCE = (
    "Groups scatter by chance, and small ones most. The table of differences says which gaps are more than that."
)

Bar = tuple[float, float, float, float]  # place, low, place, high


def pooled_value(key: str, context: Context) -> float | None:
    """A measure on all the rows that are judged."""
    overall = context[Areas].areas if key == "roc_auc" else context[Point].metrics
    return overall[key].value


def forest(key: str, comparison: GroupComparison, context: Context) -> Chart | None:
    """One measure in each group, against its value in all together. None if that is undefined."""
    pooled = pooled_value(key, context)
    if pooled is None:
        return None
    style = context.style
    groups = comparison.with_cases
    estimates = [group.metrics[key] for group in groups]
    places = np.arange(len(groups), dtype=float)
    top = -0.5
    bottom = len(groups) - 0.5
    upright = [
        Series("Each group", places, values_of(estimates), "points"),
        Series.strokes(f"{style.level} CI", bars_of(places, estimates)),
        pooled_line(pooled, top, bottom, context),
    ]
    return Chart(
        f"{style.words(capitalised(NAMES[key]))} {comparison.column.by}",
        SCATTER_BY_CHANCE,
        measure_axis(key, estimates, pooled, style),
        Axis("", bottom, top),
        [replace(series, x=series.y, y=series.x) for series in upright],
        rows=[clipped(group.name) for group in groups],
    )


def values_of(estimates: Sequence[Estimate]) -> Floats:
    """NaN where one is undefined."""
    return np.array([np.nan if estimate.value is None else estimate.value for estimate in estimates], float)


def bars_of(places: Floats, estimates: Sequence[Estimate]) -> list[Bar]:
    """An upright stroke for each interval that has both its limits."""
    return [
        (place, estimate.low, place, estimate.high)
        for place, estimate in zip(places.tolist(), estimates, strict=True)
        if estimate.low is not None and estimate.high is not None
    ]


def pooled_line(pooled: float, start: float, end: float, context: Context) -> Series:
    label = "All validation rows" if context.study.split else "All together"
    return Series(label, np.array([start, end], float), np.full(2, pooled), "reference")


def measure_axis(key: str, estimates: Sequence[Estimate], pooled: float, style: Style) -> Axis:
    """From just under a round tenth that is below all that is drawn, and below 1."""
    lows = [estimate.low for estimate in estimates if estimate.low is not None and estimate.high is not None]
    lowest = np.nanmin([pooled, *values_of(estimates), *lows])
    tenth = min(np.floor(lowest * 10) / 10, 0.9)
    label = style.words(capitalised(NAMES[key]))
    return Axis(label, tenth - 0.02, is_percent=style.percent and KINDS[key] == "rate")


@dataclass(frozen=True)
class GroupCurves(Section):
    by_column: list[list[Outline | None]]  # empty for a column of many groups, and None for a group that lacks a class

    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not job.study.groups or job.score.is_yes_no:
            return None
        return cls([_outlines(groups) for groups in groups_by_column(job)])

    def chart(self, comparison: GroupComparison, context: Context) -> Chart | None:
        curves = []
        for group, outline in zip(comparison.groups, self.by_column[comparison.column.place], strict=True):
            if outline:
                label = labelled(clipped(group.name), "AUC", group.metrics["roc_auc"], context.style.journal)
                curves.append(roc_curve(label, outline))
        if not curves:
            return None
        return roc_chart(f"ROC curves {comparison.column.by}", overlaid(curves), context.style)


def _outlines(groups: Sequence[Scored]) -> list[Outline | None]:
    if sum(1 for group in groups if group.design.cases) > MOST_OVERLAID:
        return []
    return [None if group.steps.absent_class else ThresholdTable(group.ranking).outline for group in groups]
