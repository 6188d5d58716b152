"""The arithmetic step by step with the user's own counts, and the headline rates as sentences."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ..report import Report
from ..stats.estimate import exact_text
from ..stats.measure import Metric
from ..stats.metrics import METRICS
from .style import NOT_AVAILABLE, Style, counted

HEADLINES = {
    "recall": ("TPR", "True positive rate"),
    "fpr": ("FPR", "False positive rate"),
    "precision": ("PPV", "Positive predictive value"),
}
_RATES = {"recall": "recall", "precision": "precision", "specificity": "specificity", "FPR": "fpr", "FNR": "fnr"}


@dataclass(frozen=True)
class Working:
    metric: Metric
    steps: list[str]
    reason: str | None


def workings(report: Report) -> dict[str, Working]:
    counts, style = report.counts, Style.of(report)
    terms = {name: f"{count:,}" for name, count in zip(("TP", "FP", "FN", "TN"), counts, strict=True)}
    terms |= {"total": f"{counts.total:,}", "β": exact_text(report.options.beta)}
    # Rates go in as fractions, so that no step rounds early.
    for name, key in _RATES.items():
        top, bottom = METRICS[key].exact_ratio(counts)
        terms[name] = f"({top:,}/{bottom:,})" if bottom else NOT_AVAILABLE
    found = {}
    for key, metric in METRICS.items():
        estimate = report.metrics[key]
        steps = [metric.formula, re.sub(r"[A-Za-zβ]+", lambda term: terms[term[0]], metric.formula)]
        if not any(name in metric.formula for name in _RATES):
            top, bottom = metric.exact_ratio(counts, report.options.beta)
            steps.append(f"{top:,} / {'√' if metric.root_of_denominator else ''}{bottom:,}")
        elif isinstance(estimate.value, Fraction) and estimate.value.denominator > 1:
            steps.append(f"{estimate.value.numerator:,} / {estimate.value.denominator:,}")
        found[key] = Working(
            metric, [*steps, style.show(estimate.value, metric.scale, estimate.interval)], estimate.reason
        )
    return found


def sentences(report: Report) -> dict[str, str]:
    counts = report.counts
    said = {
        "recall": f"The test finds {counts.tp:,} of the {counted(counts.positives, 'actual positive')}.",
        "fpr": f"It wrongly flags {counts.fp:,} of the {counted(counts.negatives, 'actual negative')}.",
        "precision": f"It is right about {counts.tp:,} of the {counted(counts.flagged, 'case')} that it flags.",
    }
    return {key: f"There are {why}." if (why := report.metrics[key].reason) else text for key, text in said.items()}
