"""What Fourfold says of data that it has not seen, against what such data really give."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

import fourfold
from benchmarks.studies import OneScore, generator_for

GAP = 1.5  # between the classes' means, whose scores are normal with unit variance
_AUC = float(ndtr(GAP / math.sqrt(2)))


def miss_rates(positives: int, target: float, studies: int) -> tuple[float, float]:
    """How often the true recall falls short: at the assured threshold, and at the tightest in the sample."""
    setting = OneScore("normal", positives, 5 * positives, _AUC)
    rng = generator_for(setting)
    missed = np.zeros(2)
    for _ in range(studies):
        best = setting.draw(rng).evaluate(threshold=0, min_recall=target).to_dict()["best"]
        thresholds = [best[rule]["threshold"] for rule in ("assured_recall", "min_recall")]
        missed += [threshold is None or ndtr(GAP - threshold) < target for threshold in thresholds]
    return missed[0] / studies, missed[1] / studies


def biases_of_j(positives: int, negatives: int, studies: int) -> tuple[float, float]:
    """By how much J exceeds its true value at the threshold with the best J: as shown, and as expected on new data."""
    setting = OneScore("normal", positives, negatives, _AUC)
    rng = generator_for(setting)
    excess = np.zeros(2)
    for _ in range(studies):
        report = setting.draw(rng).evaluate(threshold="youden").to_dict()
        threshold = report["threshold"]
        true_j = ndtr(GAP - threshold["value"]) - ndtr(-threshold["value"])
        expected_j = threshold["on_new_data"]["recall"] + threshold["on_new_data"]["specificity"] - 1
        excess += [report["metrics"]["youden_j"]["value"] - true_j, expected_j - true_j]
    return excess[0] / studies, excess[1] / studies


def power_of_a_plan(wanted: float, studies: int) -> float:
    """How often a study of the planned size shows both of its minimums."""
    aims = {"sensitivity": 0.95, "sensitivity_above": 0.85, "specificity": 0.9, "specificity_above": 0.8}
    plan = fourfold.plan(**aims, power=wanted, prevalence=0.2).to_dict()
    rng = generator_for(wanted)
    shown = 0
    for _ in range(studies):
        tp = rng.binomial(plan["positives"], aims["sensitivity"])
        tn = rng.binomial(plan["negatives"], aims["specificity"])
        metrics = fourfold.counts(tp, plan["negatives"] - tn, plan["positives"] - tp, tn).metrics
        shows_sensitivity = (metrics["recall"].low or 0) > aims["sensitivity_above"]
        shown += shows_sensitivity and (metrics["specificity"].low or 0) > aims["specificity_above"]
    return shown / studies


def tables(studies: int) -> Iterator[str]:
    yield "| Positives | Assured threshold | Tightest threshold with 90% recall in the sample |\n|--:|--:|--:|"
    for positives in (30, 50, 200, 1000):
        assured, tightest = miss_rates(positives, 0.9, studies)
        yield f"| {positives:,} | {assured:.1%} | {tightest:.1%} |"
    yield "\n| Positives + negatives | Best J as shown, less the truth | J expected on new data, less the truth |"
    yield "|---|--:|--:|"
    for positives, negatives in ((20, 30), (40, 70), (30, 1000), (500, 500)):
        shown, expected = biases_of_j(positives, negatives, studies)
        yield f"| {positives:,} + {negatives:,} | {shown:+.3f} | {expected:+.3f} |"
    yield f"\nStudies planned with 80% power for two minimums showed both in {power_of_a_plan(0.8, studies):.1%}."
