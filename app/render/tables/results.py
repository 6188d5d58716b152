"""The first answer: the confusion matrix, the metrics, the areas, and how other tools would put them."""

from collections.abc import Mapping

from ...reading.problems import listed
from ...report import Report, ScoreReport
from ...stats.areas import AREAS
from ...stats.counts import Counts
from ...stats.estimate import Estimate, exact_text
from ...stats.measure import Measure, Metric
from ...stats.metrics import METRICS
from ..document import Cell, Column, Row, Table
from ..grid import cell_text
from ..style import NOT_AVAILABLE, Kind, Style

_CONVENTIONS: dict[str, tuple[str, Kind, str]] = {
    "roc_auc_symmetric": (
        "ROC AUC interval",
        "rate",
        "pROC puts DeLong's interval symmetrically around the AUC, which covers too seldom in small studies.",
    ),
    "roc_auc_auto_direction": (
        "ROC AUC",
        "rate",
        "Unless told the direction, pROC takes it from the classes' medians, and here takes the other one.",
    ),
    "pr_auc_from_one": ("PR AUC", "rate", "scikit-learn starts the curve at precision 1, which no threshold reaches."),
    "youden_midpoint": (
        "Threshold with the best J",
        "exact",
        "In the same direction, pROC reports the midpoint to the next score, which gives the same predictions.",
    ),
    "partial_auc_below_chance": (
        "Partial ROC AUC, standardised",
        "rate",
        "pROC gives NA for a partial area below the diagonal. scikit-learn gives Fourfold's figure.",
    ),
    "precision_as_zero": ("Precision", "rate", "scikit-learn reports 0 where precision is undefined."),
    "recall_as_zero": ("Recall", "rate", "scikit-learn reports 0 where recall is undefined."),
    "f1_as_zero": ("F1", "rate", "scikit-learn reports 0 where F1 is undefined."),
    "mcc_as_zero": ("MCC", "number", "scikit-learn reports 0 where MCC is undefined."),
}


def matrix(counts: Counts[int]) -> Table:
    columns = [Column("positive", "Actual positive"), Column("negative", "Actual negative"), Column("total", "Total")]
    lines = (
        ("flagged", "Predicted positive", (counts.tp, counts.fp, counts.flagged)),
        ("cleared", "Predicted negative", (counts.fn, counts.tn, counts.cleared)),
        ("total", "Total", (counts.positives, counts.negatives, counts.total)),
    )
    rows = [Row(key, title, [Cell(number, "count") for number in numbers]) for key, title, numbers in lines]
    return Table("matrix", "Confusion matrix", "Prediction", columns, rows)


def share_of(metric: Metric, counts: Counts[int]) -> str:
    return "{:,} of {:,}".format(*metric.exact_ratio(counts)) if metric.is_proportion else ""


def metrics(report: Report) -> Table:
    rows = []
    for key, metric in METRICS.items():
        title = metric.name + (f" (β = {exact_text(report.options.beta)})" if key == "f_beta" else "")
        cell = Cell.of(report.metrics[key], metric.scale, share_of(metric, report.counts))
        rows.append(Row(key, title, [cell], in_guide=True))
    return Table("metrics", "All metrics", "Metric", [Column("value", "Value", detail_title="Counts")], rows)


def measured(estimates: Mapping[str, Estimate], measures: Mapping[str, Measure], explained: bool = False) -> list[Row]:
    return [
        Row(
            key,
            measure.name,
            [Cell.of(estimates[key], measure.scale)],
            measure.meaning if explained else "",
            in_guide=True,
        )
        for key, measure in measures.items()
        if key in estimates
    ]


def areas(score: ScoreReport) -> Table:
    return Table("areas", "Areas under the curves", "Area", [Column("value", "Value")], measured(score.areas, AREAS))


def conventions(report: Report) -> Table | None:
    """Only those that differ at the decimals shown."""
    style, rows = Style.of(report), []
    for key, convention in report.conventions.items():
        title, kind, why = _CONVENTIONS[key]
        both = (convention.ours, convention.theirs)
        cells = [Cell.ends(one.interval, kind) if one.interval else Cell(one.value, kind) for one in both]
        ours, theirs = (cell_text(cell, "value", style) for cell in cells)
        if convention.ties:
            why += f" Those of the tied thresholds are {listed(list(map(exact_text, convention.ties)))}."
        if theirs != ours and not (cells[1].is_ends and theirs == NOT_AVAILABLE):
            rows.append(Row(key, title, cells, why))
    columns = [Column("fourfold", "Fourfold"), Column("elsewhere", "Elsewhere")]
    return Table("conventions", "Why does my number differ?", "Figure", columns, rows) if rows else None
