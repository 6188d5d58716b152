"""The arithmetic step by step with the user's own counts, and the headline rates as sentences."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ..render.style import NOT_AVAILABLE, Style
from ..stats.counts import Counts
from ..stats.estimate import exact_text
from ..stats.measure import Metric
from ..stats.metrics import METRICS, Metrics
from ..text import counted

# The rates that other metrics' formulas name, with their keys.
_RATES = {"recall": "recall", "precision": "precision", "specificity": "specificity", "FPR": "fpr", "FNR": "fnr"}
_TERM = re.compile("[A-Za-zβ]+")


@dataclass(frozen=True)
class Working:
    """How one metric is worked out. Its steps are equal, and run from the formula to the result."""

    key: str
    title: str
    steps: list[str]
    remark: str


def workings(metrics: Metrics, style: Style) -> dict[str, Working]:
    """Each metric's working, by its key."""
    terms = _terms(metrics)
    sentences = _rates_in_words(metrics.counts)
    by_key = {}
    for key, metric in METRICS.items():
        if key == "f_beta" and metrics.beta == 1:
            continue
        reason = metrics[key].reason
        remark = f"N/A: {reason}." if reason else sentences.get(key, "")
        by_key[key] = Working(key, style.words(metric.name), _steps(metric, metrics, terms, style), remark)
    return by_key


def _terms(metrics: Metrics) -> dict[str, str]:
    """The number to put in place of each name in a formula."""
    counts = metrics.counts
    terms = {
        "TP": f"{counts.tp:,}",
        "FP": f"{counts.fp:,}",
        "FN": f"{counts.fn:,}",
        "TN": f"{counts.tn:,}",
        "total": f"{counts.total:,}",
        "β": exact_text(metrics.beta),
    }
    # Rates go in as fractions, so that no step rounds early.
    for name, key in _RATES.items():
        numerator, denominator = METRICS[key].exact_ratio(counts)
        terms[name] = f"({numerator:,}/{denominator:,})" if denominator else NOT_AVAILABLE
    return terms


def _steps(metric: Metric, metrics: Metrics, terms: dict[str, str], style: Style) -> list[str]:
    """The formula, the formula with its numbers, a single fraction where there is one, and the result."""
    estimate = metrics[metric.key]
    with_numbers = _TERM.sub(lambda term: terms[term[0]], metric.formula)
    steps = [style.words(metric.formula), with_numbers]
    is_made_of_counts = not any(name in metric.formula for name in _RATES)
    if is_made_of_counts:
        numerator, denominator = metric.exact_ratio(metrics.counts, metrics.beta)
        root = "√" if metric.root_of_denominator else ""
        steps.append(f"{numerator:,} / {root}{denominator:,}")
    elif isinstance(estimate.exact, Fraction) and estimate.exact.denominator > 1:
        steps.append(f"{estimate.exact.numerator:,} / {estimate.exact.denominator:,}")
    steps.append(style.show(estimate.exact, metric.scale, estimate.interval))
    return steps


def _rates_in_words(counts: Counts[int]) -> dict[str, str]:
    return {
        "recall": f"Of the {counted(counts.positives, 'actual positive')}, the test finds {counts.tp:,}.",
        "fpr": f"Of the {counted(counts.negatives, 'actual negative')}, it wrongly flags {counts.fp:,}.",
        "specificity": f"Of the {counted(counts.negatives, 'actual negative')}, it clears {counts.tn:,}.",
        "precision": f"Of the {counted(counts.flagged, 'case')} that it flags, {_so_many_are(counts.tp)} positive.",
        "npv": f"Of the {counted(counts.cleared, 'case')} that it clears, {_so_many_are(counts.tn)} negative.",
    }


def _so_many_are(count: int) -> str:
    return "1 is" if count == 1 else f"{count:,} are"
