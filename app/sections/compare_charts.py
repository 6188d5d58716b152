"""Several scores' curves, overlaid."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.style import stated_percent
from .areas import Areas, LargestFpr
from .curve_charts import labelled, overlaid, pr_chart, pr_curve, roc_chart, roc_curve, shaded
from .curves import Curves
from .section import Context


def roc_curves(context: Context, ranked: Sequence[Context], is_log: bool = False) -> Chart:
    style = context.style
    curves = [
        roc_curve(
            labelled(one.score.name, "AUC", one[Areas].areas["roc_auc"], style.journal), one[Curves].table.outline
        )
        for one in ranked
    ]
    if not is_log:
        return roc_chart("ROC curves compared", [*overlaid(curves), *shaded(curves, context)], style)
    chart, limit = roc_chart("ROC curves at low false positive rates", [], style), context.asked(LargestFpr).max_fpr
    lowest = max(0.8 / context.study.design.classes[1].cases, min(1e-4, (limit or 1) / 10))
    along = np.geomspace(lowest, 1, 400)  # a straight line between two rows is a curve on this axis
    curves = [
        replace(one, x=(x := np.union1d(along, one.x[one.x >= lowest])), y=np.interp(x, one.x, one.y)) for one in curves
    ]
    return replace(
        chart,
        description=style.words(
            "The log axis spreads out the strict thresholds, where only a few false alarms are bearable."
        ),
        x=Axis("False positive rate (log scale)", lowest, 1.0, is_log=True, is_percent=True),
        series=[*overlaid(curves), Series("Chance", along, along, "reference")],
        marker=Marker(f"FPR {stated_percent(limit)}", limit) if limit else None,
    )


def pr_curves(context: Context, ranked: Sequence[Context]) -> Chart:
    style = context.style.journal
    curves = [
        pr_curve(
            labelled(one.score.name, "AP", one[Areas].areas["average_precision_step"], style), one[Curves].table.outline
        )
        for one in ranked
    ]
    return pr_chart("Precision-recall curves compared", overlaid(curves), context)
