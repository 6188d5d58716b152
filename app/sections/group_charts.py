"""The charts of groups: a forest plot, or a trend where they are dates, and their curves overlaid."""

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
from ..text import capitalised, clipped
from .areas import Areas
from .curve_charts import labelled, overlaid, roc_chart, roc_curve
from .group_results import GroupResult
from .measures import KINDS, NAMES
from .point import Point
from .section import Context, Cost, Job, Section

MOST_OVERLAID = 6
FEWEST_DATES_FOR_TREND = 3
MOST_DATES_WITH_BARS = 60
_CHARACTERS_ALONG_AXIS = 40
_DESCRIPTION = (
    "Groups scatter by chance, and small ones most. The table of differences says which gaps are more than that."
)

Bar = tuple[float, float, float, float]  # place, low, place, high


def forest_or_trend(key: str, groups: Sequence[GroupResult], context: Context) -> Chart | None:
    """One measure in each group, against its value in all together. None if that is undefined."""
    overall = context[Areas].areas if key == "roc_auc" else context[Point].metrics
    pooled = overall[key].value
    if pooled is None:
        return None
    dated = [group for group in groups if group.date]
    if len(dated) >= FEWEST_DATES_FOR_TREND:
        return _trend(key, dated, pooled, context)
    return _forest(key, groups, pooled, context.style)


def _forest(key: str, groups: Sequence[GroupResult], pooled: float, style: Style) -> Chart:
    estimates = [group.metrics[key] for group in groups]
    places = np.arange(len(groups), dtype=float)
    top = -0.5
    bottom = len(groups) - 0.5
    upright = [
        Series("Each group", places, _values(estimates), "points"),
        Series.strokes(f"{style.level} CI", _bars(places, estimates)),
        _pooled_line(pooled, top, bottom),
    ]
    return Chart(
        style.words(f"{capitalised(NAMES[key])} by group"),
        _DESCRIPTION,
        _measure_axis(key, estimates, pooled, style),
        Axis("", bottom, top),
        [replace(series, x=series.y, y=series.x) for series in upright],
        rows=[clipped(group.name) for group in groups],
    )


def _trend(key: str, dated: Sequence[GroupResult], pooled: float, context: Context) -> Chart:
    style = context.style
    estimates = [group.metrics[key] for group in dated]
    days = np.array([group.date.toordinal() for group in dated if group.date], float)
    values = _values(estimates)
    bars = _bars(days, estimates)
    interval_label = f"{style.level} CI"
    if len(dated) > MOST_DATES_WITH_BARS and bars:  # they would run together
        series = [_shade_over(bars, interval_label)]
    else:
        series = [Series("Each group", days, values, "points"), Series.strokes(interval_label, bars)]
    series.append(_pooled_line(pooled, days.min(), days.max()))
    series.append(Series("", days, values))
    summary = context.study.summary
    group_column = summary.group_column if summary else None
    return Chart(
        style.words(f"{capitalised(NAMES[key])} over time"),
        _DESCRIPTION,
        _date_axis(group_column or "", days.tolist(), [group.name for group in dated]),
        _measure_axis(key, estimates, pooled, style),
        series,
    )


def _values(estimates: Sequence[Estimate]) -> Floats:
    """NaN where one is undefined."""
    return np.array([np.nan if estimate.value is None else estimate.value for estimate in estimates], float)


def _bars(places: Floats, estimates: Sequence[Estimate]) -> list[Bar]:
    """An upright stroke for each interval that has both its limits."""
    return [
        (place, estimate.low, place, estimate.high)
        for place, estimate in zip(places.tolist(), estimates, strict=True)
        if estimate.low is not None and estimate.high is not None
    ]


def _shade_over(bars: Sequence[Bar], label: str) -> Series:
    """The area that runs out along the bars' lower ends and back along their upper ends."""
    days, lows, _, highs = np.array(bars, float).T
    return Series(label, np.append(days, np.flip(days)), np.append(lows, np.flip(highs)), "shade")


def _pooled_line(pooled: float, start: float, end: float) -> Series:
    return Series("All together", np.array([start, end], float), np.full(2, pooled), "reference")


def _measure_axis(key: str, estimates: Sequence[Estimate], pooled: float, style: Style) -> Axis:
    """From just under a round tenth that is below all that is drawn, and below 1."""
    lows = [estimate.low for estimate in estimates if estimate.low is not None and estimate.high is not None]
    lowest = np.nanmin([pooled, *_values(estimates), *lows])
    tenth = min(np.floor(lowest * 10) / 10, 0.9)
    label = style.words(capitalised(NAMES[key]))
    return Axis(label, tenth - 0.02, is_percent=style.percent and KINDS[key] == "rate")


def _date_axis(label: str, days: Sequence[float], names: Sequence[str]) -> Axis:
    """An axis marked with a few of the groups' own names, far enough apart to read."""
    span = (days[-1] - days[0]) or 1
    characters_per_tick = max(len(name) for name in names) + 2
    days_per_tick = span * characters_per_tick / _CHARACTERS_ALONG_AXIS
    ticks = [(days[0], names[0])]
    for day, name in zip(days, names, strict=True):
        last_marked, _ = ticks[-1]
        if day - last_marked >= days_per_tick:
            ticks.append((day, name))
    margin = span / 12
    return Axis(label, days[0] - margin, days[-1] + margin, ticks=ticks)


@dataclass(frozen=True)
class GroupCurves(Section):
    outlines: list[Outline | None]  # None for a group that lacks a class

    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        groups = job.score.groups
        if not groups or len(groups) > MOST_OVERLAID or job.score.is_yes_no:
            return None
        return cls([None if group.steps.absent_class else ThresholdTable(group.ranking).outline for group in groups])

    def chart(self, groups: Sequence[GroupResult], context: Context) -> Chart | None:
        curves = []
        for group, outline in zip(groups, self.outlines, strict=True):
            if outline:
                label = labelled(clipped(group.name), "AUC", group.metrics["roc_auc"], context.style.journal)
                curves.append(roc_curve(label, outline))
        if not curves:
            return None
        return roc_chart("ROC curves by group", overlaid(curves), context.style)
