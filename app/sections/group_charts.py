"""The charts of groups: a forest plot, or a trend where they are dates, and their curves overlaid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from ..render.charts.spec import Axis, Chart, Series
from ..stats.outline import Outline
from ..stats.threshold_table import ThresholdTable
from ..text import capitalised, clipped
from .areas import Areas
from .curve_charts import labelled, overlaid, roc_chart, roc_curve
from .measures import KINDS, NAMES
from .point import Point
from .section import Context, Cost, Job, Section

if TYPE_CHECKING:
    from .groups import GroupResult


MOST_OVERLAID, MOST_DATES_WITH_BARS = 6, 60


def forest_or_trend(key: str, groups: Sequence["GroupResult"], context: Context) -> Chart | None:
    style = context.style
    title = capitalised(NAMES[key])
    kind = KINDS[key]
    pooled = (context[Areas].areas if key == "roc_auc" else context[Point].metrics)[key].value
    if pooled is None:
        return None
    is_trend = sum(group.date is not None for group in groups) > 2
    places = [(one.date.toordinal() if one.date else None) if is_trend else row for row, one in enumerate(groups)]
    found = [(place, group.metrics[key]) for place, group in zip(places, groups, strict=True) if place is not None]
    along, values = np.array([(place, np.nan if one.value is None else one.value) for place, one in found], float).T
    bars = [(place, one.low, place, one.high) for place, one in found if one.low is not None and one.high is not None]
    lowest = np.nanmin([pooled, *values, *(bar[1] for bar in bars)])
    scale = Axis(
        style.words(title), min(np.floor(lowest * 10) / 10, 0.9) - 0.02, is_percent=style.percent and kind == "rate"
    )
    ends = (along.min(), along.max()) if is_trend else (-0.5, len(groups) - 0.5)
    series = [
        Series("Each group", along, values, "points"),
        Series.strokes(f"{style.level} CI", bars),
        Series("All together", np.array(ends, float), np.full(2, pooled), "reference"),
    ]
    name, description = (
        style.words(f"{title} by group"),
        "Groups scatter by chance, and small ones most. The table of differences says which gaps are more than that.",
    )
    if is_trend:
        axis = _dates(context.study.summary.group_column or "" if context.study.summary else "", groups)
        if len(found) > MOST_DATES_WITH_BARS and bars:  # they would run together
            days, lows, _, highs = np.array(bars, float).T
            series[:2] = [Series(series[1].label, np.append(days, days[::-1]), np.append(lows, highs[::-1]), "shade")]
        return Chart(
            name.replace("by group", "over time"), description, axis, scale, [*series, Series("", along, values)]
        )
    rows = [clipped(group.name) for group in groups]
    return Chart(
        name,
        description,
        scale,
        Axis("", ends[1], ends[0]),
        [replace(one, x=one.y, y=one.x) for one in series],
        rows=rows,
    )


def _dates(label: str, groups: Sequence["GroupResult"]) -> Axis:
    """Marked with a few of the groups' own names, far enough apart to read."""
    days = [(float(group.date.toordinal()), group.name) for group in groups if group.date]
    span, ticks = days[-1][0] - days[0][0] or 1, days[:1]
    room = span * (max(len(name) for _, name in days) + 2) / 40
    for day in days:
        ticks += [day] if day[0] - ticks[-1][0] >= room else []
    return Axis(label, days[0][0] - span / 12, days[-1][0] + span / 12, ticks=ticks)


@dataclass(frozen=True)
class GroupCurves(Section):
    outlines: list[Outline | None]

    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if not 0 < len(groups := job.score.groups) <= MOST_OVERLAID or job.score.is_yes_no:
            return None
        return cls([None if one.steps.absent_class else ThresholdTable(one.ranking).outline for one in groups])

    def chart(self, groups: Sequence["GroupResult"], context: Context) -> Chart | None:
        curves = [
            roc_curve(labelled(clipped(group.name), "AUC", group.metrics["roc_auc"], context.style.journal), outline)
            for group, outline in zip(groups, self.outlines, strict=True)
            if outline
        ]
        return roc_chart("ROC curves by group", overlaid(curves), context.style) if curves else None
