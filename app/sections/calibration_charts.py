"""The charts of probabilities: the reliability plot and the decision curve."""

import numpy as np

from ..render.charts.spec import Axis, Chart, Series
from ..render.style import Style, at_prevalence
from ..stats.calibration import Calibrated

_SHORTEST_AXIS = 1e-9  # for when everything that is drawn lies at 0
_TOP_WITHOUT_POSITIVES = 0.1


def reliability_plot(calibrated: Calibrated, stated_prevalence: float | None, style: Style) -> Chart:
    predicted = np.array([group.mean_probability for group in calibrated.groups], float)
    observed = np.array([group.observed.value for group in calibrated.groups], float)
    bars = []
    highest = max(predicted.max(), observed.max(), _SHORTEST_AXIS)
    for group in calibrated.groups:
        if group.observed.low is not None:
            upper_limit = group.observed.high or 0
            bars.append((group.mean_probability, group.observed.low, group.mean_probability, upper_limit))
            highest = max(highest, upper_limit)
    top = min(1.0, 1.1 * highest)
    axis_start = -top / 50
    axis_end = top * 1.02
    diagonal = np.array([0, top])
    return Chart(
        _titled("Reliability plot", stated_prevalence),
        "How often cases were positive, against the probability they were given. On the diagonal, it can be trusted.",
        Axis("Mean predicted probability", axis_start, axis_end),
        Axis("Observed share positive", axis_start, axis_end),
        [
            Series("Groups of cases", predicted, observed, "points"),
            Series.strokes(f"{style.level} CI", bars),
            Series("Perfect calibration", diagonal, diagonal, "reference"),
        ],
        is_square=True,
    )


def decision_curve(calibrated: Calibrated, stated_prevalence: float | None, score_name: str) -> Chart:
    net_benefit = calibrated.net_benefit
    top = calibrated.prevalence or _TOP_WITHOUT_POSITIVES  # no net benefit can exceed the prevalence
    return Chart(
        _titled("Decision curve", stated_prevalence),
        "The model helps at the threshold probabilities where its line is highest."
        " Lines that fall far below 0 run off the chart.",
        Axis("Threshold probability"),
        Axis("Net benefit", -top / 4, top * 1.08),
        [
            Series(score_name, net_benefit.thresholds, net_benefit.model),
            Series("Treat all", net_benefit.thresholds, net_benefit.treat_all, look=1),
            Series("Treat none", np.array([0.0, 1.0]), np.zeros(2), "reference"),
        ],
        is_square=True,
    )


def _titled(title: str, stated_prevalence: float | None) -> str:
    return f"{title}, {at_prevalence(stated_prevalence)}" if stated_prevalence else title
