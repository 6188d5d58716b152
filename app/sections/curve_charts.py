"""The charts of a threshold table: its curves, its metrics against the threshold, and the scores by class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..render.charts.spec import Axis, Chart, Marker, Series, SeriesKind
from ..render.style import Style, stated_percent
from ..stats.counts import Floats
from ..stats.estimate import Estimate, exact_text
from ..stats.metrics import METRICS
from ..stats.outline import Outline
from .areas import Areas, LargestFpr
from .point import Point
from .section import Context

_BY_THRESHOLD = ("recall", "precision", "specificity", "f1")
_LARGEST = np.finfo(float).max
_HEADROOM = 1.08  # an axis reaches so far beyond the tallest bar
DIAGONAL = Series("Chance", np.array([0.0, 1.0]), np.array([0.0, 1.0]), "reference")


def labelled(name: str, area: str, estimate: Estimate, style: Style) -> str:
    """A curve's label, as in “model: AUC 0.812 (0.771–0.853)”."""
    label = f"{name}: {area} {style.show(estimate.value, 'area', estimate.interval)}"
    if estimate.interval and estimate.low is not None:
        label += f" ({style.span(estimate.interval, 'area', estimate.value)})"
    return label


def roc_curve(label: str, outline: Outline) -> Series:
    """The ROC curve, from the origin."""
    fpr = METRICS["fpr"].column(outline.counts)
    recall = METRICS["recall"].column(outline.counts)
    return Series(label, np.append(0.0, fpr), np.append(0.0, recall))


def pr_curve(label: str, outline: Outline) -> Series:
    """The precision-recall curve, which runs level from a recall of 0 to the strictest threshold."""
    recall = METRICS["recall"].column(outline.counts)
    precision = METRICS["precision"].column(outline.counts)
    return Series(label, np.append(0.0, recall), np.append(precision[0], precision))


def roc_chart(title: str, series: Sequence[Series], style: Style) -> Chart:
    description = "Recall against false positive rate at every threshold. The nearer the top left corner, the better."
    return Chart(
        title,
        style.words(description),
        Axis("False positive rate (1 − specificity)", is_percent=style.percent),
        Axis(style.words("True positive rate (recall)"), is_percent=style.percent),
        [*series, DIAGONAL],
        is_square=True,
    )


def pr_chart(title: str, series: Sequence[Series], context: Context) -> Chart:
    style = context.style
    prevalence = context[Point].metrics["prevalence"].value or 0
    chance = Series("Prevalence (chance)", DIAGONAL.x, np.full(2, prevalence), "reference")
    return Chart(
        _of_the_sample(title, context),
        style.words("Precision against recall at every threshold. A test that guesses stays at the prevalence."),
        Axis(style.words("Recall"), is_percent=style.percent),
        Axis(style.words("Precision"), is_percent=style.percent),
        [*series, chance],
        is_square=True,
    )


def _of_the_sample(title: str, context: Context) -> str:
    """The title, which says that it is at the sample's prevalence if another one is stated."""
    return f"{title}, {context.sample}" if context.sample else title


def overlaid(curves: Sequence[Series]) -> list[Series]:
    """The curves, each with a look of its own for sharing a chart."""
    kind: SeriesKind = "symbols" if len(curves) > 1 else "line"
    return [replace(curve, kind=kind, look=look) for look, curve in enumerate(curves)]


def shaded(curves: Sequence[Series], context: Context) -> Iterator[Series]:
    """The partial areas, if they were asked for. Only the first has a label."""
    limit = context.asked(LargestFpr).max_fpr
    if not limit:
        return
    for look, curve in enumerate(curves):
        # Along the curve as far as the limit, and then straight down.
        within = curve.x <= limit
        height_at_limit = np.interp(limit, curve.x, curve.y)
        x = np.append(curve.x[within], [limit, limit])
        y = np.append(curve.y[within], [height_at_limit, 0.0])
        label = f"Partial area, to FPR {stated_percent(limit)}" if look == 0 else ""
        yield Series(label, x, y, "shade", look)


def _point_in_use(context: Context, x_metric: str, y_metric: str) -> Marker | None:
    """The threshold in use, as a point on a curve. None if either metric is undefined there."""
    point = context[Point]
    x = point.metrics[x_metric].value
    y = point.metrics[y_metric].value
    if not point.threshold or x is None or y is None:
        return None
    return Marker(_marker_label(point.threshold.value), x, y)


def _line_in_use(context: Context) -> Marker | None:
    """The threshold in use, as a line across an axis of scores."""
    threshold = context[Point].threshold
    return Marker(_marker_label(threshold.value), threshold.limit) if threshold else None


def _marker_label(threshold: float | None) -> str:
    return "Flag nothing" if threshold is None else f"Threshold {exact_text(threshold)}"


def _stops_on(curve: Series) -> tuple[Floats, Floats]:
    """Where each threshold lies on a curve, whose first point belongs to none."""
    return curve.x[1:], curve.y[1:]


def roc(context: Context, outline: Outline) -> Chart | None:
    auc = context[Areas].areas["roc_auc"]
    if auc.value is None:
        return None
    curve = roc_curve(labelled(context.score.name, "AUC", auc, context.style.journal), outline)
    chart = roc_chart("ROC curve", [curve, *shaded([curve], context)], context.style)
    return replace(chart, marker=_point_in_use(context, "fpr", "recall"), stops=_stops_on(curve))


def precision_recall(context: Context, outline: Outline) -> Chart | None:
    average = context[Areas].areas["average_precision_step"]
    if average.value is None:
        return None
    curve = pr_curve(labelled(context.score.name, "AP", average, context.style.journal), outline)
    chart = pr_chart("Precision-recall curve", [curve], context)
    return replace(chart, marker=_point_in_use(context, "recall", "precision"), stops=_stops_on(curve))


def by_threshold(context: Context, outline: Outline) -> Chart:
    style = context.style
    thresholds = outline.thresholds
    axis = Axis.around("Threshold", thresholds.min(), thresholds.max(), outline.is_skewed)
    # A row holds from its own threshold until the next looser score. Between sampled rows, a line is nearer the truth.
    if outline.is_whole:
        x, rows = _as_stairs(thresholds, axis, context.score.direction)
    else:
        x = thresholds
        rows = np.arange(len(thresholds))
    series = []
    for look, key in enumerate(_BY_THRESHOLD):
        metric = METRICS[key]
        series.append(Series(style.words(metric.short), x, metric.column(outline.counts)[rows], look=look))
    return Chart(
        _of_the_sample("Metrics against threshold", context),
        style.words("A stricter threshold trades recall for specificity."),
        axis,
        Axis("Value", is_percent=style.percent),
        series,
        marker=_line_in_use(context),
        stops=(thresholds, None),
    )


def _as_stairs(thresholds: Floats, axis: Axis, direction: str) -> tuple[Floats, np.ndarray]:
    """The two ends of each row's level stretch, and the row of each end. The last runs to the axis's looser end."""
    looser_end = axis.low if direction == "higher" else axis.high
    last_end = np.clip(looser_end * axis.unit, -_LARGEST, _LARGEST)
    ends = np.append(thresholds[1:], last_end)
    x = np.column_stack((thresholds, ends)).ravel()
    rows = np.repeat(np.arange(len(thresholds)), 2)
    return x, rows


def by_class(context: Context, outline: Outline) -> Chart:
    """A histogram of the positives' scores, over an upside-down one of the negatives'."""
    positives, negatives = context.score.design.classes
    series = []
    if outline.positives_by_bin.sum():
        shares = outline.positives_by_bin / outline.positives_by_bin.sum()
        series.append(_histogram(f"Positives ({positives.cases:,})", outline.bin_edges, shares, look=0))
    if outline.negatives_by_bin.sum():
        shares = outline.negatives_by_bin / outline.negatives_by_bin.sum()
        series.append(_histogram(f"Negatives ({negatives.cases:,})", outline.bin_edges, -shares, look=1))
    reach = np.concatenate([histogram.y for histogram in series]) * _HEADROOM
    return Chart(
        "Scores by class",
        "Positives above the line, negatives below. The less their scores overlap, the better the test.",
        Axis.around(context.score.name, outline.bin_edges[0], outline.bin_edges[-1], outline.is_skewed),
        Axis("Share of the class", reach.min(), reach.max(), is_percent=True),
        series,
        marker=_line_in_use(context),
        stops=(outline.thresholds, None),
    )


def _histogram(label: str, edges: Floats, heights: Floats, look: int) -> Series:
    """The outline of some bars, which starts and ends on the baseline."""
    y = np.concatenate(([0.0], np.repeat(heights, 2), [0.0]))
    return Series(label, np.repeat(edges, 2), y, "outline", look)
