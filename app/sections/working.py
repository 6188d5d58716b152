"""The arithmetic step by step with the user's own counts, and the headline rates as sentences."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ..render.style import NOT_AVAILABLE, Style
from ..stats.estimate import exact_text
from ..stats.metrics import METRICS, Metrics
from ..text import counted

_RATES = {"recall": "recall", "precision": "precision", "specificity": "specificity", "FPR": "fpr", "FNR": "fnr"}


@dataclass(frozen=True)
class Working:
    key: str
    title: str
    steps: list[str]
    remark: str


def workings(metrics: Metrics, style: Style) -> dict[str, Working]:
    counts = metrics.counts
    terms = {name: f"{count:,}" for name, count in zip(("TP", "FP", "FN", "TN"), counts, strict=True)}
    terms |= {"total": f"{counts.total:,}", "β": exact_text(metrics.beta)}
    # Rates go in as fractions, so that no step rounds early.
    for name, key in _RATES.items():
        top, bottom = METRICS[key].exact_ratio(counts)
        terms[name] = f"({top:,}/{bottom:,})" if bottom else NOT_AVAILABLE
    said = {
        "recall": f"Of the {counted(counts.positives, 'actual positive')}, the test finds {counts.tp:,}.",
        "fpr": f"Of the {counted(counts.negatives, 'actual negative')}, it wrongly flags {counts.fp:,}.",
        "specificity": f"Of the {counted(counts.negatives, 'actual negative')}, it clears {counts.tn:,}.",
        "precision": (
            f"Of the {counted(counts.flagged, 'case')} that it flags,"
            f" {counts.tp:,} {'is' if counts.tp == 1 else 'are'} positive."
        ),
        "npv": (
            f"Of the {counted(counts.cleared, 'case')} that it clears,"
            f" {counts.tn:,} {'is' if counts.tn == 1 else 'are'} negative."
        ),
    }
    found = {}
    for key, metric in METRICS.items():
        if key == "f_beta" and metrics.beta == 1:
            continue
        estimate = metrics[key]
        steps = [style.words(metric.formula), re.sub(r"[A-Za-zβ]+", lambda term: terms[term[0]], metric.formula)]
        if not any(name in metric.formula for name in _RATES):
            top, bottom = metric.exact_ratio(counts, metrics.beta)
            steps.append(f"{top:,} / {'√' if metric.root_of_denominator else ''}{bottom:,}")
        elif isinstance(estimate.exact, Fraction) and estimate.exact.denominator > 1:
            steps.append(f"{estimate.exact.numerator:,} / {estimate.exact.denominator:,}")
        steps.append(style.show(estimate.exact, metric.scale, estimate.interval))
        found[key] = Working(
            key, style.words(metric.name), steps, f"N/A: {estimate.reason}." if estimate.reason else said.get(key, "")
        )
    return found
