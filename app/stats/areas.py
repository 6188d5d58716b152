"""Areas under the ROC and precision-recall curves."""

from fractions import Fraction

import numpy as np

from .estimate import Estimate, undefined
from .measure import Measure
from .steps import Steps

_DEFINITIONS = (
    Measure(
        scale="area",
        key="roc_auc",
        name="ROC AUC",
        short="ROC AUC",
        formula="Trapezoids under the ROC curve, from (0, 0) to (1, 1)",
        meaning="The chance that a random positive outranks a random negative, with a tie counting half.",
        span="0 to 1; 0.5 is chance",
    ),
    Measure(
        scale="area",
        key="average_precision_step",
        name="Average precision (step)",
        short="AP",
        formula="Sum of each gain in recall × the precision at that threshold",
        meaning=(
            "The precision on offer across all levels of recall, as scikit-learn reports it. On large data,"
            " chance gives the prevalence."
        ),
    ),
    Measure(
        scale="area",
        key="average_precision",
        name="Average precision (interpolated)",
        short="AP (interpolated)",
        formula="Sum of each gain in recall × the highest precision at that recall or beyond",
        meaning=(
            "It fills in each dip in precision, which flatters, most of all on small data. For an interval,"
            " use the step form."
        ),
    ),
    Measure(
        scale="area",
        key="pr_auc",
        name="PR AUC",
        short="PR AUC",
        formula="Trapezoids under the precision-recall curve, from recall 0 at the first row's precision",
        meaning="The area under straight lines between the points. Heavy ties can make it too flattering.",
    ),
    Measure(
        scale="area",
        key="gini",
        name="Gini coefficient",
        short="Gini",
        formula="2 × ROC AUC − 1",
        meaning="The ROC AUC on the scale that scorecards use.",
        span="−1 to 1; 0 is chance",
    ),
    Measure(
        scale="area",
        key="ks",
        name="Kolmogorov–Smirnov statistic",
        short="KS",
        formula="The largest |TPR − FPR| at any threshold",
        meaning="The widest gap between the two classes' cumulative shares. As a maximum, it flatters on small data.",
    ),
    Measure(
        key="partial_auc",
        name="Partial ROC AUC",
        short="Partial AUC",
        formula="The area under the ROC curve from FPR 0 to a chosen FPR",
        meaning="The part of the ROC AUC that lies where false alarms are rare enough to bear.",
        scale="small",
        span="0 to the chosen FPR; higher is better",
    ),
    Measure(
        scale="area",
        key="partial_auc_standardized",
        name="Partial ROC AUC, standardised",
        short="Standardised",
        formula="(1 + (partial − f² / 2) / (f − f² / 2)) / 2, for the chosen FPR f",
        meaning="McClish's rescaling of the partial area, so that it reads like a whole ROC AUC.",
        span="up to 1; 0.5 is chance",
    ),
)
AREAS = {area.key: area for area in _DEFINITIONS}


def roc_auc(steps: Steps) -> Estimate:
    if steps.absent_class:
        return undefined(steps.absent_class)
    # Pairs are counted in halves. Dividing by their sum keeps 0 and 1 exact at any size.
    won = lost = 0.0
    for part in steps.parts():
        gain, above = part.gain, part.fp + part.fp_before
        won += float(gain @ (2.0 * steps.negatives - above))
        lost += float(gain @ above)
    return Estimate(won / (won + lost))


def precision_areas(steps: Steps) -> dict[str, Estimate]:
    """The three areas that we report, and `pr_auc_from_one`, the trapezoid under scikit-learn's curve."""
    keys = ("average_precision", "average_precision_step", "pr_auc", "pr_auc_from_one")
    if not steps.positives:
        return dict.fromkeys(keys, undefined("no actual positives"))
    interpolated = step = left_edges = highest_beyond = 0.0
    for part in reversed(steps.parts()):
        gain, precision = part.gain, part.tp / (part.tp + part.fp)
        highest = np.maximum(np.maximum.accumulate(precision[::-1])[::-1], highest_beyond)
        tp_before, highest_beyond = part.tp - gain, highest[0]
        interpolated += float(gain @ highest)
        step += float(gain @ precision)
        left_edges += float(gain @ (tp_before / np.maximum(tp_before + part.fp_before, 1)))
    # Where a negative ranks first, the curve starts at precision 0 under either convention.
    starts = (0.0, 0.0) if steps.fp_before[0] else (precision[0], 1.0)
    trapezoids = ((step + left_edges + steps.tp[0] * start) / 2 for start in starts)
    sums = (interpolated, step, *trapezoids)
    return {key: Estimate(float(total / steps.positives)) for key, total in zip(keys, sums, strict=True)}


def step_precision_at(steps: Steps, per_negative: Fraction = Fraction(1), added: float = 0.0) -> float:
    """Step average precision, where a negative counts for so many positives, and more negatives rank above all."""
    factor = float(min(per_negative, Fraction(10**280)))
    return (
        float(sum(part.gain @ (part.tp / (part.tp + factor * part.fp + added)) for part in steps.parts()))
        / steps.positives
    )


def kolmogorov_smirnov(steps: Steps) -> Estimate:
    """Recall leads most just after a step, and trails most just before one."""
    if steps.absent_class:
        return undefined(steps.absent_class)
    odds, widest = steps.positives / steps.negatives, 0.0
    for part in steps.parts():
        widest = max(widest, (part.tp - odds * part.fp).max(), (odds * part.fp_before - part.tp + part.gain).max())
    return Estimate(float(widest) / steps.positives)


def partial_areas(steps: Steps, max_fpr: float) -> dict[str, Estimate]:
    keys = ("partial_auc", "partial_auc_standardized")
    if steps.absent_class:
        return dict.fromkeys(keys, undefined(steps.absent_class))
    # Each gain in recall rises across its tied negatives, then holds until the limit.
    start, end = steps.fp_before / steps.negatives, steps.fp / steps.negatives
    held = np.maximum(max_fpr - end, 0)
    rising = np.clip(max_fpr, start, end) - start
    ramps = np.divide(rising * rising, 2 * (end - start), out=np.zeros_like(rising), where=end > start)
    area = float(steps.gain @ (held + ramps) / steps.positives)
    chance = max_fpr**2 / 2
    standardized = (1 + (area - chance) / (max_fpr - chance)) / 2
    return dict(zip(keys, (Estimate(area), Estimate(standardized)), strict=True))
