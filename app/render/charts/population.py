"""The charts of a test at another prevalence."""

import math

import numpy as np

from ...report import Report
from ...stats.metrics import METRICS
from ...stats.prevalence import across_prevalences
from ..style import counted, stated_percent
from ..tables.population import frequencies_sentence
from .spec import Axis, Chart, Marker, Series

RARE = 0.05
ACROSS, DOWN = 40, 25


def predictive_values(report: Report) -> Chart | None:
    if not (report.at_prevalence and report.counts.positives and report.counts.negatives):
        return None
    stated = report.at_prevalence.prevalence
    axis, prevalences = Axis("Prevalence", is_percent=True), np.linspace(0, 1, 201) ** 1.5
    if stated < RARE:
        lowest = 10.0 ** max(math.floor(math.log10(stated) - 0.3), -15)
        axis = Axis("Prevalence (log scale)", lowest, 1.0, is_log=True, is_percent=True)
        prevalences = np.geomspace(lowest, 1, 201)
    shares = across_prevalences(report.counts, prevalences)
    names = (("precision", "PPV"), ("npv", "NPV"))
    return Chart(
        "Predictive values against prevalence",
        "The rarer positives are, the less a positive result means, and the more a negative one does.",
        axis,
        Axis("Predictive value", is_percent=True),
        [Series(name, prevalences, METRICS[key].column(shares), look=look) for look, (key, name) in enumerate(names)],
        marker=Marker(f"Prevalence {stated_percent(stated)}", stated),
    )


def frequencies(report: Report) -> Chart | None:
    if not (report.at_prevalence and (cases := report.at_prevalence.frequencies)):
        return None
    names = ("flagged and real", "flagged falsely", "missed", "rightly cleared")
    each, start, series = cases.total // (ACROSS * DOWN), 0.0, []
    for look, (name, count) in enumerate(zip(names, cases, strict=True)):
        series.append(_run_of_squares(f"{count:,} {name}", start, start := start + count / each, look))
    across = [(x, y) for y in range(DOWN + 1) for x in (0, ACROSS, np.nan)]
    down = [(x, y) for x in range(ACROSS + 1) for y in (0, DOWN, np.nan)]
    rules = np.array(across + down)
    series.append(Series("", rules[:, 0], rules[:, 1], "rules"))
    return Chart(
        f"Out of {cases.total:,} cases",
        f"Each square is {counted(each, 'case')}. {frequencies_sentence(report)}",
        Axis("", 0, ACROSS),
        Axis("", DOWN, 0),
        series,
        has_axes=False,
    )


def _run_of_squares(label: str, start: float, end: float, look: int) -> Series:
    """The outline of the squares between two places, counted in reading order."""
    (top, left), (bottom, right) = divmod(start, ACROSS), divmod(end, ACROSS)
    x = [left, right, right, left]
    y = [top, top, top + 1, top + 1]
    if bottom > top:
        x = [left, ACROSS, ACROSS, right, right, 0, 0, left]
        y = [top, top, bottom, bottom, bottom + 1, bottom + 1, top + 1, top + 1]
    return Series(label, np.array(x, float), np.array(y, float), "block", look)
