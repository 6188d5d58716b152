"""Several scores' curves, overlaid. Each function takes a context for every score that has a curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.style import stated_percent
from .areas import Areas, LargestFpr
from .curve_charts import labelled, overlaid, pr_chart, pr_curve, roc_chart, roc_curve, shaded
from .curves import Curves
from .section import Context

_LOWEST_FPR = 1e-4  # where a log axis starts, unless the cases or the limit call for something else
_POINTS_ON_LOG_AXIS = 400


def roc_curves(context: Context, with_curves: Sequence[Context]) -> Chart:
    curves = [_labelled_roc_curve(own) for own in with_curves]
    return roc_chart("ROC curves compared", [*overlaid(curves), *shaded(curves, context)], context.style)


def log_roc_curves(context: Context, with_curves: Sequence[Context]) -> Chart:
    """The ROC curves, with the false positive rate on a log axis."""
    max_fpr = context.asked(LargestFpr).max_fpr
    _, negatives = context.study.design.classes
    lowest = _start_of_log_axis(negatives.cases, max_fpr)
    grid = np.geomspace(lowest, 1, _POINTS_ON_LOG_AXIS)  # a straight line between two rows is a curve on this axis
    curves = []
    for own in with_curves:
        curve = _labelled_roc_curve(own)
        fpr = np.union1d(grid, curve.x[curve.x >= lowest])
        curves.append(replace(curve, x=fpr, y=np.interp(fpr, curve.x, curve.y)))
    description = "The log axis spreads out the strict thresholds, where only a few false alarms are bearable."
    return replace(
        roc_chart("ROC curves at low false positive rates", [], context.style),
        description=context.style.words(description),
        x=Axis("False positive rate (log scale)", lowest, 1.0, is_log=True, is_percent=True),
        series=[*overlaid(curves), Series("Chance", grid, grid, "reference")],
        marker=Marker(f"FPR {stated_percent(max_fpr)}", max_fpr) if max_fpr else None,
    )


def pr_curves(context: Context, with_curves: Sequence[Context]) -> Chart:
    curves = []
    for own in with_curves:
        label = labelled(own.score.name, "AP", own[Areas].areas["average_precision_step"], own.style.journal)
        curves.append(pr_curve(label, own[Curves].table.outline))
    return pr_chart("Precision-recall curves compared", overlaid(curves), context)


def _labelled_roc_curve(context: Context) -> Series:
    label = labelled(context.score.name, "AUC", context[Areas].areas["roc_auc"], context.style.journal)
    return roc_curve(label, context[Curves].table.outline)


def _start_of_log_axis(negatives: int, max_fpr: float | None) -> float:
    """A rate a decade or more below the limit, but never far below that of a single false positive."""
    wanted = min(_LOWEST_FPR, max_fpr / 10) if max_fpr else _LOWEST_FPR
    just_under_one_case = 0.8 / negatives
    return max(just_under_one_case, wanted)
