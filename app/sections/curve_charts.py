"""The charts of a threshold table: its curves, its metrics against the threshold, and the scores by class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.style import Style, stated_percent
from ..stats.estimate import Estimate, exact_text
from ..stats.metrics import METRICS
from ..stats.outline import Outline
from .areas import Areas, LargestFpr
from .point import Point
from .section import Context

_BY_THRESHOLD = ("recall", "precision", "specificity", "f1")
_LARGEST = np.finfo(float).max
DIAGONAL = Series("Chance", np.array([0.0, 1.0]), np.array([0.0, 1.0]), "reference")


def labelled(name: str, area: str, estimate: Estimate, style: Style) -> str:
    interval = (
        f" ({style.span(estimate.interval, 'area', estimate.value)})"
        if estimate.interval and estimate.low is not None
        else ""
    )
    return f"{name}: {area} {style.show(estimate.value, 'area', estimate.interval)}{interval}"


def roc_curve(label: str, outline: Outline) -> Series:
    x, y = (np.append(0.0, METRICS[key].column(outline.counts)) for key in ("fpr", "recall"))
    return Series(label, x, y)


def pr_curve(label: str, outline: Outline) -> Series:
    x, y = (METRICS[key].column(outline.counts) for key in ("recall", "precision"))
    return Series(label, np.append(0.0, x), np.append(y[0], y))


def roc_chart(title: str, series: Sequence[Series], style: Style) -> Chart:
    return Chart(
        title,
        style.words(
            "Recall against false positive rate at every threshold. The nearer the top left corner, the better."
        ),
        Axis("False positive rate (1 − specificity)", is_percent=style.percent),
        Axis(style.words("True positive rate (recall)"), is_percent=style.percent),
        [*series, DIAGONAL],
        is_square=True,
    )


def pr_chart(title: str, series: Sequence[Series], context: Context) -> Chart:
    style, prevalence = context.style, context[Point].metrics["prevalence"].value or 0
    return Chart(
        title + (f", {context.sample}" if context.sample else ""),
        style.words("Precision against recall at every threshold. A test that guesses stays at the prevalence."),
        Axis(style.words("Recall"), is_percent=style.percent),
        Axis(style.words("Precision"), is_percent=style.percent),
        [*series, Series("Prevalence (chance)", DIAGONAL.x, np.full(2, prevalence), "reference")],
        is_square=True,
    )


def overlaid(curves: Sequence[Series]) -> list[Series]:
    return [
        replace(curve, kind="symbols" if len(curves) > 1 else "line", look=look) for look, curve in enumerate(curves)
    ]


def shaded(curves: Sequence[Series], context: Context) -> Iterator[Series]:
    """The partial areas, if they were asked for."""
    for look, curve in enumerate(curves if (limit := context.asked(LargestFpr).max_fpr) else ()):
        within = curve.x <= (limit := limit or 0)
        x, y = (
            np.append(curve.x[within], [limit, limit]),
            np.append(curve.y[within], [np.interp(limit, curve.x, curve.y), 0.0]),
        )
        yield Series("" if look else f"Partial area, to FPR {stated_percent(limit)}", x, y, "shade", look)


def _marker(context: Context, *keys: str) -> Marker | None:
    threshold, place = (
        context[Point].threshold,
        [value for key in keys if (value := context[Point].metrics[key].value) is not None],
    )
    if not threshold or len(place) < len(keys):
        return None
    label = "Flag nothing" if threshold.value is None else f"Threshold {exact_text(threshold.value)}"
    return Marker(label, *(place or [threshold.limit]))


def roc(context: Context, outline: Outline) -> Chart | None:
    if (auc := context[Areas].areas["roc_auc"]).value is None:
        return None
    curve = roc_curve(labelled(context.score.name, "AUC", auc, context.style.journal), outline)
    chart = roc_chart("ROC curve", [curve, *shaded([curve], context)], context.style)
    return replace(chart, marker=_marker(context, "fpr", "recall"), stops=(curve.x[1:], curve.y[1:]))


def precision_recall(context: Context, outline: Outline) -> Chart | None:
    if (average := context[Areas].areas["average_precision_step"]).value is None:
        return None
    curve = pr_curve(labelled(context.score.name, "AP", average, context.style.journal), outline)
    return replace(
        pr_chart("Precision-recall curve", [curve], context),
        marker=_marker(context, "recall", "precision"),
        stops=(curve.x[1:], curve.y[1:]),
    )


def by_threshold(context: Context, outline: Outline) -> Chart:
    thresholds, style = outline.thresholds, context.style
    axis = Axis.around("Threshold", thresholds.min(), thresholds.max(), outline.is_skewed)
    # A row holds from its own threshold until the next looser score. Between sampled rows, a line is nearer the truth.
    along, rows = thresholds, np.arange(len(thresholds))
    if outline.is_whole:
        loosest = axis.low if context.score.direction == "higher" else axis.high
        along = np.append(np.repeat(thresholds, 2)[1:], np.clip(loosest * axis.unit, -_LARGEST, _LARGEST))
        rows = np.repeat(rows, 2)
    return Chart(
        "Metrics against threshold" + (f", {context.sample}" if context.sample else ""),
        style.words("A stricter threshold trades recall for specificity."),
        axis,
        Axis("Value", is_percent=style.percent),
        [
            Series(style.words(METRICS[key].short), along, METRICS[key].column(outline.counts)[rows], look=look)
            for look, key in enumerate(_BY_THRESHOLD)
        ],
        marker=_marker(context),
        stops=(thresholds, None),
    )


def by_class(context: Context, outline: Outline) -> Chart:
    series, classes = [], (("Positives", outline.positives_by_bin, 1), ("Negatives", outline.negatives_by_bin, -1))
    for look, (name, cases, side) in enumerate(classes):
        if total := cases.sum():
            heights = np.concatenate(([0.0], np.repeat(side * cases / total, 2), [0.0]))
            series.append(
                Series(
                    f"{name} ({context.score.design.classes[look].cases:,})",
                    np.repeat(outline.bin_edges, 2),
                    heights,
                    "outline",
                    look,
                )
            )
    reach = np.concatenate([one.y for one in series]) * 1.08
    return Chart(
        "Scores by class",
        "Positives above the line, negatives below. The less their scores overlap, the better the test.",
        Axis.around(context.score.name, outline.bin_edges[0], outline.bin_edges[-1], outline.is_skewed),
        Axis("Share of the class", reach.min(), reach.max(), is_percent=True),
        series,
        marker=_marker(context),
        stops=(outline.thresholds, None),
    )
