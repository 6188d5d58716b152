"""The charts of a score's threshold table."""

from dataclasses import replace

import numpy as np

from ...report import DataReport, Report, ScoreReport
from ...stats.counts import Floats
from ...stats.estimate import exact_text
from ...stats.metrics import METRICS
from ..style import Style
from .spec import Axis, Chart, Marker, Series

_BY_THRESHOLD = ("recall", "precision", "specificity", "f1")
_LARGEST = np.finfo(float).max
_DIAGONAL = Series("Chance", np.array([0.0, 1.0]), np.array([0.0, 1.0]), "reference")


def _column(score: ScoreReport, key: str) -> Floats:
    return METRICS[key].column(score.table.outline.counts)


def _marker(report: Report, x_key: str, y_key: str) -> Marker | None:
    x, y = report.metrics[x_key].value, report.metrics[y_key].value
    return None if x is None or y is None else replace(_line_marker(report), x=float(x), y=float(y))


def _line_marker(report: Report) -> Marker:
    return Marker(f"Threshold {exact_text(report.options.threshold)}", report.options.threshold)


def _named(report: Report, score: ScoreReport, key: str, name: str) -> str:
    return f"{score.name}: {name} {Style.of(report).show(score.areas[key].value)}"


def _roc_curve(report: Report, score: ScoreReport) -> Series:
    x, y = (np.append(0.0, _column(score, key)) for key in ("fpr", "recall"))
    return Series(_named(report, score, "roc_auc", "AUC"), x, y)


def _pr_curve(report: Report, score: ScoreReport) -> Series:
    x, y = np.append(0.0, _column(score, "recall")), _column(score, "precision")
    return Series(_named(report, score, "average_precision", "AP"), x, np.append(y[0], y))


def roc(report: Report, data: DataReport) -> Chart | None:
    if data.score.areas["roc_auc"].value is None:
        return None
    curve = _roc_curve(report, data.score)
    return Chart(
        "ROC curve",
        "Recall against false positive rate at every threshold. The nearer the top left corner, the better.",
        Axis("False positive rate (1 − specificity)"),
        Axis("True positive rate (recall)"),
        [curve, _DIAGONAL],
        is_square=True,
        marker=_marker(report, "fpr", "recall"),
        stops=(curve.x[1:], curve.y[1:]),
    )


def precision_recall(report: Report, data: DataReport) -> Chart | None:
    if (prevalence := report.metrics["prevalence"].value) in (0, None):
        return None
    curve = _pr_curve(report, data.score)
    baseline = Series("Prevalence (chance)", _DIAGONAL.x, np.full(2, float(prevalence or 0)), "reference")
    return Chart(
        "Precision-recall curve",
        "Precision against recall at every threshold. A test that guesses stays at the prevalence.",
        Axis("Recall"),
        Axis("Precision"),
        [curve, baseline],
        is_square=True,
        marker=_marker(report, "recall", "precision"),
        stops=(curve.x[1:], curve.y[1:]),
    )


def by_threshold(report: Report, data: DataReport) -> Chart:
    table = data.score.table
    thresholds = table.outline.thresholds
    axis = Axis.around("Threshold", thresholds.min(), thresholds.max())
    # A row holds from its own threshold until the next looser score. Between sampled rows, a line is nearer the truth.
    along, rows = thresholds, np.arange(len(thresholds))
    if len(thresholds) == len(table):
        loosest = axis.low if data.score.direction == "higher" else axis.high
        along = np.append(np.repeat(thresholds, 2)[1:], np.clip(loosest * axis.unit, -_LARGEST, _LARGEST))
        rows = np.repeat(rows, 2)
    return Chart(
        "Metrics against threshold",
        "A stricter threshold trades recall for specificity.",
        axis,
        Axis("Value"),
        [
            Series(METRICS[key].short, along, _column(data.score, key)[rows], look=look)
            for look, key in enumerate(_BY_THRESHOLD)
        ],
        marker=_line_marker(report),
        stops=(thresholds, None),
    )


def by_class(report: Report, data: DataReport) -> Chart:
    outline, series = data.score.table.outline, []
    classes = (("Positives", outline.positives_by_bin, 1), ("Negatives", outline.negatives_by_bin, -1))
    for look, (name, cases, side) in enumerate(classes):
        if total := cases.sum():
            heights = np.concatenate(([0.0], np.repeat(side * cases / total, 2), [0.0]))
            series.append(Series(f"{name} ({total:,.0f})", np.repeat(outline.bin_edges, 2), heights, "outline", look))
    reach = np.concatenate([one.y for one in series]) * 1.08
    return Chart(
        "Scores by class",
        "Positives above the line, negatives below. The less their scores overlap, the better the test.",
        Axis.around(data.score.name, outline.bin_edges[0], outline.bin_edges[-1]),
        Axis("Share of the class", reach.min(), reach.max(), is_percent=True),
        series,
        marker=_line_marker(report),
        stops=(outline.thresholds, None),
    )


def _overlaid(chart: Chart, title: str, curves: list[Series], shading: list[Series]) -> Chart:
    if len(curves) > 1:
        curves = [replace(curve, kind="symbols", look=look) for look, curve in enumerate(curves)]
    return replace(chart, title=title, series=[*curves, *shading, chart.series[-1]], marker=None, stops=None)


def _partial_area(curve: Series, limit: float, look: int) -> Series:
    within = curve.x <= limit
    x = np.append(curve.x[within], [limit, limit])
    y = np.append(curve.y[within], [np.interp(limit, curve.x, curve.y), 0.0])
    return Series("" if look else f"Partial area, to FPR {exact_text(limit)}", x, y, "shade", look)


def compared_roc(report: Report, data: DataReport) -> Chart | None:
    limit = report.options.max_fpr
    if (len(data.scores) == 1 and limit is None) or not (chart := roc(report, data)):
        return None
    curves = [_roc_curve(report, score) for score in data.scores]
    shading = [] if limit is None else [_partial_area(curve, limit, look) for look, curve in enumerate(curves)]
    return _overlaid(chart, "ROC curves compared" if len(curves) > 1 else "Partial ROC AUC", curves, shading)


def compared_precision_recall(report: Report, data: DataReport) -> Chart | None:
    if len(data.scores) == 1 or not (chart := precision_recall(report, data)):
        return None
    return _overlaid(chart, "Precision-recall curves compared", [_pr_curve(report, one) for one in data.scores], [])
