"""Every chart, by the name it has in a URL."""

from collections.abc import Callable

from ...report import DataReport, Report
from . import curves, population, probabilities
from .spec import Chart

_OF_COUNTS: dict[str, Callable[[Report], Chart | None]] = {
    "prevalence": population.predictive_values,
    "frequencies": population.frequencies,
}
_OF_DATA: dict[str, Callable[[Report, DataReport], Chart | None]] = {
    "roc": curves.roc,
    "precision-recall": curves.precision_recall,
    "metrics": curves.by_threshold,
    "scores": curves.by_class,
    "compare-roc": curves.compared_roc,
    "compare-precision-recall": curves.compared_precision_recall,
    "reliability": probabilities.reliability,
    "decision": probabilities.decision_curve,
}
CHART_NAMES = (*_OF_DATA, *_OF_COUNTS)


def chart_of(report: Report, name: str) -> Chart | None:
    """None where the report lacks what the chart needs."""
    if name in _OF_COUNTS:
        return _OF_COUNTS[name](report)
    return _OF_DATA[name](report, report.data) if report.data else None
