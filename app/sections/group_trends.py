"""Where the groups follow one another in time: a chart of each measure, with every test on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ..reading.proposal.groups import MISSING_GROUP
from ..reading.proposal.periods import period_numbers, without_midnight
from ..render.charts.spec import Axis, Chart, Series
from ..render.charts.ticks import ticks_of
from ..render.style import Style
from ..stats.counts import Floats
from ..stats.estimate import Estimate
from ..study import Study
from ..text import capitalised, clipped
from .areas import Areas
from .group_charts import CHART_NAMES, SCATTER_BY_CHANCE, bars_of, measure_axis, pooled_line, pooled_value, values_of
from .group_figures import GroupFigures
from .group_results import GroupColumn
from .measures import NAMES
from .point import Point
from .section import Charts, Context, Job, Section

FEWEST_FOR_TREND = 3
MOST_BARS = 60  # more would run together
SMALL_FPR = 0.05  # up to which a chart of specificity hides even a large change
_CHARTS = CHART_NAMES | {"fpr": "groups-fpr"}
_TITLES = NAMES | {"fpr": "false positive rate"}
_CHARACTERS_ALONG_AXIS = 40
_SHIFT_BETWEEN_TESTS = 1 / 70  # of the whole time, so that their intervals do not hide one another
# On the log axis, as ratios.
_LOG_MARGIN = 1.2
_LEAST_LOG_RANGE = 10
_ROOM_BELOW = 2
_GAP_ABOVE_ZERO = 2


def times_of_groups(grouping: Study) -> dict[int, float]:
    """The time of each group that has cases, by its place and in order of time. Empty if they make no trend."""
    times = {group.name: group.date.toordinal() for group in grouping.groups if group.date}
    if not times:
        names = [group.name for group in grouping.groups if group.name != MISSING_GROUP]
        times = period_numbers(grouping.group_column, names)
    by_place = {
        place: float(times[group.name])
        for place, group in enumerate(grouping.groups)
        if group.name in times and grouping.scores[0].groups[place].design.cases
    }
    if len(by_place) < FEWEST_FOR_TREND:
        return {}
    return dict(sorted(by_place.items(), key=lambda entry: entry[1]))


@dataclass(frozen=True)
class GroupTrends(Section):
    times: dict[GroupColumn, dict[int, float]]  # for each column that is a trend

    needs = (Point, Areas, GroupFigures)
    is_per_score = False

    @classmethod
    def of(cls, job: Job) -> Self | None:
        columns = zip(GroupColumn.each_of(job.study), job.study.groupings, strict=True)
        times = {column: found for column, grouping in columns if (found := times_of_groups(grouping))}
        return cls(times) if times else None

    def charts(self, context: Context) -> Charts:
        tests = context.for_each_score()
        tests_by_measure = {
            "recall": tests,
            "specificity": tests,
            "roc_auc": [test for test in tests if not test.score.is_yes_no],
        }
        if any(0 < (pooled_value("fpr", test) or 0) <= SMALL_FPR for test in tests):
            tests_by_measure["fpr"] = tests
        return {
            column.chart_name(_CHARTS[key]): partial(_trend, key, column, times, measured)
            for column, times in self.times.items()
            for key, measured in tests_by_measure.items()
            if measured
        }


def _trend(key: str, column: GroupColumn, by_place: Mapping[int, float], tests: Sequence[Context]) -> Chart | None:
    """One measure over time. None if it is undefined on all the rows."""
    context = tests[0]
    style = context.style
    pooled = pooled_value(key, context)
    if pooled is None:
        return None
    times = np.array(list(by_place.values()))
    groups_by_test = [test[GroupFigures].results[column.place] for test in tests]
    estimates = [[groups[place].metrics[key] for place in by_place] for groups in groups_by_test]
    has_bars = len(times) * len(tests) <= MOST_BARS
    description = SCATTER_BY_CHANCE
    if len(context.study.scores) == 1:
        series = _line(times, estimates[0], has_bars, "Each group" if has_bars else "", f"{style.level} CI")
        series.insert(-1, pooled_line(pooled, times[0], times[-1], context))
    else:
        description = f"Each test has its {style.level} confidence intervals. {description}"
        shift = np.ptp(times) * min(_SHIFT_BETWEEN_TESTS, 1 / (len(times) * len(tests))) if has_bars else 0
        series = []
        for place, test in enumerate(tests):
            shifted = times + shift * (place - (len(tests) - 1) / 2)
            drawn = _line(shifted, estimates[place], has_bars, clipped(test.score.name), "")
            series += [replace(part, look=test.score.index) for part in drawn]

    title = style.words(capitalised(_TITLES[key]))
    if key == "fpr":
        axis, series = _on_log_axis(title, series, style)
        description += " On this scale a doubling is the same step at any height. An interval may run off its foot."
    else:
        axis = measure_axis(key, [estimate for of_test in estimates for estimate in of_test], pooled, style)
    names = [without_midnight(groups_by_test[0][place].name) for place in by_place]
    title += " over time" if column.is_only else f" over time, {column.by}"
    return Chart(title, description, _time_axis(column.title, times.tolist(), names), axis, series)


def _line(
    times: Floats, estimates: Sequence[Estimate], has_bars: bool, label: str, interval_label: str
) -> list[Series]:
    """One test's figures and their intervals, as bars or else as a shade. The line itself is last."""
    values = values_of(estimates)
    bars = bars_of(times, estimates)
    if has_bars or not bars:
        points = Series(label, times, values, "points")
        return [points, Series.strokes(interval_label, bars), Series("", times, values)]
    places, lows, _, highs = np.array(bars, float).T
    shade = Series(interval_label, np.append(places, np.flip(places)), np.append(lows, np.flip(highs)), "shade")
    return [shade, Series(label, times, values)]


def _on_log_axis(label: str, series: Sequence[Series], style: Style) -> tuple[Axis, list[Series]]:
    """A log axis for some rates, and the series with each 0 moved to a mark of its own below the rest.

    Lower limits do not stretch the axis, since that of one or two cases is so low that it would flatten the lines.
    """
    rates = np.concatenate([part.y for part in series if part.kind == "line"])
    drawn = np.concatenate([part.y for part in series])
    high = float(np.max(drawn[drawn > 0], initial=0)) * _LOG_MARGIN or SMALL_FPR
    low = float(np.min(rates[rates > 0] / _ROOM_BELOW, initial=high / _LEAST_LOG_RANGE))
    axis = Axis(f"{label} (log scale)", low, high, is_log=True, is_percent=style.percent)
    if not (rates == 0).any():
        return axis, list(series)
    zero = low / _GAP_ABOVE_ZERO
    axis = replace(axis, low=zero / _LOG_MARGIN, ticks=[(zero, "0"), *ticks_of(axis)])
    return axis, [replace(part, y=np.maximum(part.y, zero)) for part in series]


def _time_axis(label: str, times: Sequence[float], names: Sequence[str]) -> Axis:
    """An axis marked with a few of the groups' own names, far enough apart to read."""
    span = (times[-1] - times[0]) or 1
    characters_per_tick = max(len(name) for name in names) + 2
    time_per_tick = span * characters_per_tick / _CHARACTERS_ALONG_AXIS
    ticks = [(times[0], names[0])]
    for time, name in zip(times, names, strict=True):
        last_marked, _ = ticks[-1]
        if time - last_marked >= time_per_tick:
            ticks.append((time, name))
    margin = span / 12
    return Axis(label, times[0] - margin, times[-1] + margin, ticks=ticks)
