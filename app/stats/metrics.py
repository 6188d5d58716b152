"""Every metric of four counts. One added to METRICS appears on each page, in the guide and in each export.

In the formulas, `c` is the `Counts`. A `ratio` also takes β², which only F-beta uses.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from . import metric_intervals, ratio_intervals
from .counts import Counts
from .estimate import Estimate
from .intervals import Confidence
from .measure import Condition, Metric
from .variance import Spread

POSITIVES = Condition(lambda c: c.positives, "no actual positives")
NEGATIVES = Condition(lambda c: c.negatives, "no actual negatives")
FLAGGED = Condition(lambda c: c.flagged, "no positive predictions")
CLEARED = Condition(lambda c: c.cleared, "no negative predictions")
FALSE_POSITIVES = Condition(lambda c: c.fp, "no false positives")
FALSE_NEGATIVES = Condition(lambda c: c.fn, "no false negatives")
TRUE_NEGATIVES = Condition(lambda c: c.tn, "no true negatives")

_COUNTING_FORM = "; tools that use the counting form report 0"
_F_NEEDS = (
    Condition(POSITIVES.amount, POSITIVES.reason + _COUNTING_FORM),
    Condition(FLAGGED.amount, FLAGGED.reason + _COUNTING_FORM),
    Condition(lambda c: c.tp, "no true positives, so precision and recall are both 0" + _COUNTING_FORM),
)
_LOWER_IS_BETTER = "0 to 1; lower is better"
_CHANCE_AT_ZERO = "−1 to 1; 0 is chance"


def _determinant(c: Counts[Any]) -> Any:
    """It is zero where the test and the truth are unrelated."""
    return c.tp * c.tn - c.fp * c.fn


def _chance_disagreement(c: Counts[Any]) -> Any:
    """The share of cases on which an unrelated test and truth would disagree, times the total squared."""
    return c.flagged * c.negatives + c.positives * c.cleared


_DEFINITIONS = (
    Metric(
        key="recall",
        name="True positive rate (sensitivity, recall)",
        short="Recall",
        formula="TP / (TP + FN)",
        meaning="The share of actual positives that the test finds.",
        ratio=lambda c, _: (c.tp, c.positives),
        needs=(POSITIVES,),
        is_proportion=True,
    ),
    Metric(
        key="fpr",
        name="False positive rate",
        short="FPR",
        formula="FP / (FP + TN)",
        meaning="The share of actual negatives that the test wrongly flags. It is 1 − specificity.",
        span=_LOWER_IS_BETTER,
        ratio=lambda c, _: (c.fp, c.negatives),
        needs=(NEGATIVES,),
        is_proportion=True,
    ),
    Metric(
        key="precision",
        name="Positive predictive value (precision)",
        short="Precision",
        formula="TP / (TP + FP)",
        meaning="The share of positive predictions that are right. It falls as positives become rarer.",
        ratio=lambda c, _: (c.tp, c.flagged),
        needs=(FLAGGED,),
        is_proportion=True,
    ),
    Metric(
        key="specificity",
        name="Specificity",
        short="Specificity",
        formula="TN / (TN + FP)",
        meaning="The share of actual negatives that the test clears.",
        ratio=lambda c, _: (c.tn, c.negatives),
        needs=(NEGATIVES,),
        is_proportion=True,
    ),
    Metric(
        key="npv",
        name="Negative predictive value",
        short="NPV",
        formula="TN / (TN + FN)",
        meaning="The share of negative predictions that are right. It rises as positives become rarer.",
        ratio=lambda c, _: (c.tn, c.cleared),
        needs=(CLEARED,),
        is_proportion=True,
    ),
    Metric(
        key="fnr",
        name="False negative rate",
        short="FNR",
        formula="FN / (TP + FN)",
        meaning="The share of actual positives that the test misses. It is 1 − recall.",
        span=_LOWER_IS_BETTER,
        ratio=lambda c, _: (c.fn, c.positives),
        needs=(POSITIVES,),
        is_proportion=True,
    ),
    Metric(
        key="fdr",
        name="False discovery rate",
        short="FDR",
        formula="FP / (TP + FP)",
        meaning="The share of positive predictions that are false alarms. It is 1 − precision.",
        span=_LOWER_IS_BETTER,
        ratio=lambda c, _: (c.fp, c.flagged),
        needs=(FLAGGED,),
        is_proportion=True,
    ),
    Metric(
        key="accuracy",
        name="Accuracy",
        short="Accuracy",
        formula="(TP + TN) / total",
        meaning="The share of all cases that the test gets right. The larger class dominates it.",
        ratio=lambda c, _: (c.tp + c.tn, c.total),
        needs=(),
        is_proportion=True,
    ),
    Metric(
        key="prevalence",
        name="Prevalence",
        short="Prevalence",
        formula="(TP + FN) / total",
        meaning="The share of all cases that are actually positive. It describes the cases, not the test.",
        span="0 to 1",
        ratio=lambda c, _: (c.positives, c.total),
        needs=(),
        is_proportion=True,
    ),
    Metric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        short="Balanced accuracy",
        formula="(recall + specificity) / 2",
        meaning="The accuracy that the test would have if both classes were equally common.",
        span="0 to 1; 0.5 is chance",
        ratio=lambda c, _: (c.tp * c.negatives + c.tn * c.positives, 2 * c.positives * c.negatives),
        needs=(POSITIVES, NEGATIVES),
        interval=metric_intervals.balanced_accuracy,
    ),
    Metric(
        key="f1",
        name="F1",
        short="F1",
        formula="2 × precision × recall / (precision + recall)",
        meaning="The harmonic mean of precision and recall: high only when both are. It ignores true negatives.",
        ratio=lambda c, _: (2 * c.tp, 2 * c.tp + c.fp + c.fn),
        needs=_F_NEEDS,
    ),
    Metric(
        key="f_beta",
        name="F-beta",
        short="F-beta",
        formula="(1 + β²) × precision × recall / (β² × precision + recall)",
        meaning="F1 with a chosen balance: β above 1 favours recall, and β below 1 favours precision.",
        ratio=lambda c, beta_squared: (
            (1 + beta_squared) * c.tp,
            (1 + beta_squared) * c.tp + beta_squared * c.fn + c.fp,
        ),
        needs=_F_NEEDS,
    ),
    Metric(
        key="mcc",
        name="Matthews correlation",
        short="MCC",
        formula="(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        meaning="The correlation between prediction and truth. It is high only when all four counts look good.",
        scale="number",
        span=_CHANCE_AT_ZERO,
        ratio=lambda c, _: (_determinant(c), (c.flagged * c.cleared) * (c.positives * c.negatives)),
        root_of_denominator=True,
        interval="cell by cell",
        needs=(POSITIVES, NEGATIVES, FLAGGED, CLEARED),
    ),
    Metric(
        key="youden_j",
        name="Youden's J",
        short="J",
        formula="recall + specificity − 1",
        meaning="How much more often the test flags a positive than a negative: its height above the ROC diagonal.",
        scale="number",
        span=_CHANCE_AT_ZERO,
        ratio=lambda c, _: (_determinant(c), c.positives * c.negatives),
        needs=(POSITIVES, NEGATIVES),
        interval=metric_intervals.youden_j,
    ),
    Metric(
        key="kappa",
        name="Cohen's kappa",
        short="Kappa",
        formula="2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
        meaning="Agreement between the test and the reference, beyond what chance would give.",
        scale="number",
        span=_CHANCE_AT_ZERO,
        ratio=lambda c, _: (2 * _determinant(c), _chance_disagreement(c)),
        interval="cell by cell",
        is_wald_by_convention=True,
        needs=(Condition(_chance_disagreement, "every case and every prediction is in one class"),),
    ),
    Metric(
        key="lr_positive",
        name="Positive likelihood ratio",
        short="LR+",
        formula="recall / FPR",
        meaning="The factor by which a positive result multiplies the odds that a case is positive.",
        scale="number",
        span="0 or more; 1 is chance, higher is better",
        ratio=lambda c, _: (c.tp * c.negatives, c.fp * c.positives),
        needs=(POSITIVES, NEGATIVES, FALSE_POSITIVES),
        interval=ratio_intervals.lr_positive,
    ),
    Metric(
        key="lr_negative",
        name="Negative likelihood ratio",
        short="LR−",
        formula="FNR / specificity",
        meaning="The factor by which a negative result multiplies the odds that a case is positive.",
        scale="number",
        span="0 or more; 1 is chance, lower is better",
        ratio=lambda c, _: (c.fn * c.negatives, c.tn * c.positives),
        needs=(POSITIVES, NEGATIVES, TRUE_NEGATIVES),
        interval=ratio_intervals.lr_negative,
    ),
    Metric(
        key="dor",
        name="Diagnostic odds ratio",
        short="DOR",
        formula="TP × TN / (FP × FN)",
        meaning="The odds of a positive result among positives, divided by the same odds among negatives.",
        scale="number",
        span="0 or more; 1 is chance, higher is better",
        ratio=lambda c, _: (c.tp * c.tn, c.fp * c.fn),
        needs=(FALSE_POSITIVES, FALSE_NEGATIVES),
        interval=ratio_intervals.odds_ratio,
    ),
)

METRICS = {metric.key: metric for metric in _DEFINITIONS}


class Metrics(Mapping[str, Estimate]):
    """Every metric of four counts, each worked out when it is first asked for."""

    def __init__(self, counts: Counts[int], spread: Spread | None, beta: float, confidence: Confidence | None) -> None:
        self.counts = counts
        self.spread = spread
        self.beta = beta
        self.confidence = confidence
        self._known: dict[str, Estimate] = {}

    def __getitem__(self, key: str) -> Estimate:
        if key not in self._known:
            self._known[key] = METRICS[key].estimate(self.counts, self.beta, self.confidence, self.spread)
        return self._known[key]

    def __iter__(self) -> Iterator[str]:
        return iter(METRICS)

    def __len__(self) -> int:
        return len(METRICS)
