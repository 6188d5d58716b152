"""Areas under the ROC and precision-recall curves."""

from fractions import Fraction

import numpy as np

from .estimate import Estimate, undefined
from .measure import Measure
from .steps import Steps

_MOST_PER_NEGATIVE = Fraction(10**280)  # times any count, it is still a finite float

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
    won = 0.0
    lost = 0.0
    for part in steps.parts():
        gain = part.gain
        halves_lost = part.fp + part.fp_before  # two to each negative above the step, and one to each tied with it
        won += float(gain @ (2.0 * steps.negatives - halves_lost))
        lost += float(gain @ halves_lost)
    return Estimate(won / (won + lost))


def precision_areas(steps: Steps) -> dict[str, Estimate]:
    """The three areas that we report, and `pr_auc_from_one`, the trapezoid under scikit-learn's curve."""
    if not steps.positives:
        keys = ("average_precision", "average_precision_step", "pr_auc", "pr_auc_from_one")
        return dict.fromkeys(keys, undefined("no actual positives"))
    interpolated, at_steps, before_steps = _sums_of_precision(steps)

    def area(total: float) -> Estimate:
        return Estimate(float(total / steps.positives))

    def trapezoids_from(start: float) -> Estimate:
        if steps.fp_before[0]:  # where a negative ranks first, the curve starts at precision 0 under either convention
            start = 0.0
        return area((at_steps + before_steps + steps.tp[0] * start) / 2)

    first_precision = steps.tp[0] / (steps.tp[0] + steps.fp[0])
    return {
        "average_precision": area(interpolated),
        "average_precision_step": area(at_steps),
        "pr_auc": trapezoids_from(first_precision),
        "pr_auc_from_one": trapezoids_from(1.0),
    }


def _sums_of_precision(steps: Steps) -> tuple[float, float, float]:
    """Over all positives, the sums of the highest precision from its step on, that at it, and that just before it.

    Where nothing is flagged before a step, the precision there counts as 0.
    """
    interpolated = 0.0
    at_steps = 0.0
    before_steps = 0.0
    highest_in_looser_parts = 0.0
    for part in reversed(steps.parts()):
        gain = part.gain
        precision = part.tp / (part.tp + part.fp)
        at_steps += float(gain @ precision)

        highest_in_part = np.flip(np.maximum.accumulate(np.flip(precision)))
        highest = np.maximum(highest_in_part, highest_in_looser_parts)
        highest_in_looser_parts = highest[0]
        interpolated += float(gain @ highest)

        tp_before = part.tp - gain
        precision_before = tp_before / np.maximum(tp_before + part.fp_before, 1)
        before_steps += float(gain @ precision_before)
    return interpolated, at_steps, before_steps


def step_precision_at(steps: Steps, per_negative: Fraction = Fraction(1), added: float = 0.0) -> float:
    """Step average precision, where a negative counts for so many positives, and `added` negatives rank above all."""
    factor = float(min(per_negative, _MOST_PER_NEGATIVE))
    total = 0.0
    for part in steps.parts():
        precision = part.tp / (part.tp + factor * part.fp + added)
        total += float(part.gain @ precision)
    return total / steps.positives


def kolmogorov_smirnov(steps: Steps) -> Estimate:
    """The widest gap between recall and FPR. Recall leads most just after a step, and trails most just before one."""
    if steps.absent_class:
        return undefined(steps.absent_class)
    positives_per_negative = steps.positives / steps.negatives
    widest = 0.0  # in positives
    for part in steps.parts():
        lead = (part.tp - positives_per_negative * part.fp).max()
        lag = (positives_per_negative * part.fp_before - part.tp + part.gain).max()
        widest = max(widest, lead, lag)
    return Estimate(float(widest) / steps.positives)


def partial_areas(steps: Steps, max_fpr: float) -> dict[str, Estimate]:
    """The area under the ROC curve up to an FPR, as it is and as McClish (1989) standardises it."""
    if steps.absent_class:
        return dict.fromkeys(("partial_auc", "partial_auc_standardized"), undefined(steps.absent_class))
    # Each gain in recall rises across its tied negatives, which makes a triangle, and then holds until the limit.
    fpr_before = steps.fp_before / steps.negatives
    fpr = steps.fp / steps.negatives
    held = np.maximum(max_fpr - fpr, 0)
    rising = np.clip(max_fpr, fpr_before, fpr) - fpr_before
    triangles = np.divide(rising * rising, 2 * (fpr - fpr_before), out=np.zeros_like(rising), where=fpr > fpr_before)
    area = float(steps.gain @ (held + triangles) / steps.positives)
    by_chance = max_fpr**2 / 2
    standardized = (1 + (area - by_chance) / (max_fpr - by_chance)) / 2
    return {"partial_auc": Estimate(area), "partial_auc_standardized": Estimate(standardized)}
