"""The chart of a planned study's power or margin against its size."""

import numpy as np

from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.style import Style
from ..stats import sample_size
from ..stats.counts import Floats
from ..text import counted
from .plan_options import PlanOptions

_POINTS = 91  # on each curve
_MARGINS_SHOWN = 2.4  # the axis's height, in wanted margins: a fifth of the cases gives about √5 of them
_ROUNDING_ERROR = 1e-9  # so that a whole number of cases is not rounded down to the one below


def size_chart(asked: PlanOptions, cases: int, style: Style) -> Chart:
    """The chart from a fifth of the cases needed to twice as many."""
    most = cases * 2
    spaced = np.linspace(cases / 5, most, _POINTS).round().clip(min=1)
    totals = np.union1d(spaced, [cases])
    if asked.minimums:
        curves = _powers(asked, totals)
        wanted = asked.power
        axis = Axis("Power", 0, 1.02, is_percent=True)
        description = "Power rises in a sawtooth, because hits are whole numbers."
    else:
        curves = _margins(asked, totals)
        wanted = asked.margin or 0
        axis = Axis("Margin", 0, wanted * _MARGINS_SHOWN, is_percent=not asked.auc)
        description = "Halving the margin takes about four times the cases."
    series = [Series(style.words(name), totals, curve, look=look) for look, (name, curve) in enumerate(curves.items())]
    series.append(Series("Wanted", np.array([0.0, most]), np.full(2, wanted), "reference"))
    return Chart(
        f"{axis.label} against sample size",
        description,
        Axis("Cases in all", 0, most),
        axis,
        series,
        marker=Marker(counted(cases, "case"), cases),
    )


def _powers(asked: PlanOptions, totals: Floats) -> dict[str, Floats]:
    """The power at each total, by the curve's label."""
    curves = {}
    for name, rate in asked.rates.items():
        in_class = np.floor(totals * float(asked.share(name)) + _ROUNDING_ERROR).clip(min=1)
        curves[name.capitalize()] = sample_size.power(rate, asked.minimums[name], in_class, asked.certainty)
    if len(curves) == 2:
        curves["Both"] = curves["Sensitivity"] * curves["Specificity"]
    return curves


def _margins(asked: PlanOptions, totals: Floats) -> dict[str, Floats]:
    """The expected margin at each total, by the curve's label."""
    if asked.auc:
        return {"ROC AUC": np.array([asked.auc_margin(total) for total in totals])}
    curves = {}
    for name, rate in asked.rates.items():
        in_class = totals * float(asked.share(name))
        margins = [sample_size.margin_of_rate(rate, size, asked.certainty) for size in in_class]
        curves[name.capitalize()] = np.array(margins)
    return curves
