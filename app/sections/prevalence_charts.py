"""Charts of a test at a stated prevalence: its predictive values, and its outcomes as natural frequencies."""

import math
from functools import partial
from typing import Any

import numpy as np

from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.style import Style, stated_percent
from ..stats.counts import Counts
from ..stats.metrics import METRICS
from ..stats.prevalence import across_prevalences, natural_frequencies
from ..text import counted
from .point import NAMES
from .section import Charts

RARE = 0.05  # a lower prevalence gets a log scale
_POINTS = 201  # on each curve
_ROOM_BELOW = 0.3  # a log scale starts at least so many powers of ten below the stated prevalence
_LOWEST_POWER = -15
# The grid of squares.
ACROSS = 40
DOWN = 25
_OUTCOMES = ("flagged and real", "flagged falsely", "missed", "rightly cleared")


def frequencies_in_words(cases: Counts[int]) -> str:
    return (
        f"Of {cases.total:,} cases, about {cases.flagged:,} would be flagged,"
        f" and {cases.tp:,} of those would be real positives."
        f" It would miss {cases.fn:,} of the {counted(cases.positives, 'positive')}."
    )


def charts_at(counts: Counts[Any], prevalence: float, style: Style) -> Charts:
    """Both charts, from any four numbers that have a test's recall and specificity. They need both classes."""
    if not (counts.positives and counts.negatives):
        return {}
    return {
        "prevalence": partial(_predictive_values, counts, prevalence, style),
        "frequencies": partial(_frequencies, counts, prevalence),
    }


def _predictive_values(counts: Counts[Any], stated: float, style: Style) -> Chart:
    if stated < RARE:
        power = math.floor(math.log10(stated) - _ROOM_BELOW)
        lowest = 10.0 ** max(power, _LOWEST_POWER)
        axis = Axis("Prevalence (log scale)", lowest, 1.0, is_log=True, is_percent=True)
        prevalences = np.geomspace(lowest, 1, _POINTS)
    else:
        axis = Axis("Prevalence", is_percent=True)
        prevalences = np.linspace(0, 1, _POINTS) ** 1.5  # closer together near 0, where the PPV is steepest
    shares = across_prevalences(counts, prevalences)
    series = [
        Series(style.words(NAMES[key]), prevalences, METRICS[key].column(shares), look=look)
        for look, key in enumerate(("precision", "npv"))
    ]
    return Chart(
        "Predictive values against prevalence",
        "The rarer positives are, the less a positive result means, and the more a negative one does.",
        axis,
        Axis("Predictive value", is_percent=True),
        series,
        marker=Marker(f"Prevalence {stated_percent(stated)}", stated),
    )


def _frequencies(counts: Counts[Any], prevalence: float) -> Chart | None:
    """A grid of squares, filled in reading order with each of the four outcomes in turn."""
    cases = natural_frequencies(counts, prevalence)
    if cases is None:
        return None
    cases_per_square = cases.total // (ACROSS * DOWN)
    series = []
    start = 0.0
    for look, (outcome, count) in enumerate(zip(_OUTCOMES, cases, strict=True)):
        end = start + count / cases_per_square
        series.append(_run_of_squares(f"{count:,} {outcome}", start, end, look))
        start = end
    horizontal = [(0, y, ACROSS, y) for y in range(DOWN + 1)]
    vertical = [(x, 0, x, DOWN) for x in range(ACROSS + 1)]
    series.append(Series.strokes("", horizontal + vertical, "rules"))
    return Chart(
        f"Out of {cases.total:,} cases",
        f"Each square is {counted(cases_per_square, 'case')}. {frequencies_in_words(cases)}",
        Axis("", 0, ACROSS),
        Axis("", DOWN, 0),
        series,
        has_axes=False,
    )


def _run_of_squares(label: str, start: float, end: float, look: int) -> Series:
    """The outline of the squares between two places, counted in reading order."""
    first_row, left = divmod(start, ACROSS)
    last_row, right = divmod(end, ACROSS)
    if first_row == last_row:
        x = [left, right, right, left]
        y = [first_row, first_row, first_row + 1, first_row + 1]
    else:
        x = [left, ACROSS, ACROSS, right, right, 0, 0, left]
        y = [first_row, first_row, last_row, last_row, last_row + 1, last_row + 1, first_row + 1, first_row + 1]
    return Series(label, np.array(x, float), np.array(y, float), "block", look)
