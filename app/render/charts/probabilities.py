"""The charts of scores that are probabilities."""

import numpy as np

from ...report import DataReport, Report
from ..style import Style
from .spec import Axis, Chart, Series


def reliability(report: Report, data: DataReport) -> Chart | None:
    if not data.calibration:
        return None
    groups, bars = data.calibration.groups, []
    for group in groups:
        if interval := group.observed.interval:
            bars += [(group.mean_probability, end) for end in (interval.low, interval.high, np.nan)]
    points = np.array([(group.mean_probability, group.observed.value) for group in groups], float)
    top = min(1.0, 1.1 * np.nanmax(np.array(bars, float)))
    return Chart(
        "Reliability plot",
        "How often cases were positive, against the probability they were given. On the diagonal, it can be trusted.",
        Axis("Mean predicted probability", -top / 50, top * 1.02),
        Axis("Observed share positive", -top / 50, top * 1.02),
        [
            Series("Groups of cases", points[:, 0], points[:, 1], "points"),
            Series(f"{Style.of(report).level} CI", *np.array(bars, float).T),
            Series("Perfect calibration", np.array([0, top]), np.array([0, top]), "reference"),
        ],
        is_square=True,
    )


def decision_curve(report: Report, data: DataReport) -> Chart | None:
    if not data.calibration:
        return None
    found = data.calibration.net_benefit
    top = float(report.metrics["prevalence"].value or 0.1)
    return Chart(
        "Decision curve",
        "The model helps at the threshold probabilities where its line is highest. Lines that fall far below 0 run"
        " off the chart.",
        Axis("Threshold probability"),
        Axis("Net benefit", -top / 4, top * 1.08),
        [
            Series(data.score.name, found.thresholds, found.model),
            Series("Treat all", found.thresholds, found.treat_all, look=1),
            Series("Treat none", np.array([0.0, 1.0]), np.zeros(2), "reference"),
        ],
        is_square=True,
    )
