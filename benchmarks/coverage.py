"""How often each 95% interval holds the truth."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from benchmarks.studies import SHAPES, Cohort, OneScore, Sample, generator_for

Setting = OneScore | Cohort
POPULATION = 400  # the truth is taken from a sample so many times a study's size
DESIGNS = ("Independent", "Weighted", "Clustered")
KINDS = {
    "ROC AUC": ("roc_auc",),
    "Average precision": ("average_precision_step",),
    "Proportions": ("recall", "specificity", "precision", "npv", "accuracy"),
    "F1, F-beta": ("f1", "f_beta"),
    "J": ("youden_j",),
    "Kappa, MCC": ("kappa", "mcc"),
    "Likelihood and odds ratios": ("lr_positive", "lr_negative", "dor"),
    "A rate at a target": ("at max_fpr", "at min_recall"),
    "PPV, NPV at 2%": ("stated precision", "stated npv"),
    "Calibration line": ("intercept", "slope"),
    "Calibration line at 2%": ("stated intercept", "stated slope"),
    "Paired rates": ("paired recall", "paired specificity"),
    "Paired rates at a target": ("matched recall",),
    "Paired ROC AUC": ("paired roc_auc",),
    "Paired average precision": ("paired average_precision_step",),
    "Groups' rates": ("unpaired recall", "unpaired specificity"),
    "Groups' ROC AUC": ("unpaired roc_auc",),
}
_TARGETS = {"max_fpr": 0.05, "min_recall": 0.9}


def _cohorts(designs: list[Cohort], aucs: list[tuple[float, float]]) -> list[Cohort]:
    """Each design with each pair of scores, in two groups. Unless the scores are equal, the groups differ too."""
    return [
        replace(design, aucs=pair, groups=(1, 1), last_group_auc=None if pair[0] == pair[1] else pair[0] - 0.06)
        for design, pair in product(designs, aucs)
    ]


def _one_score_settings(sizes: list[tuple[int, int]], aucs: list[float]) -> list[OneScore]:
    return [OneScore(shape, *size, auc) for shape, size, auc in product(SHAPES, sizes, aucs)]


# The allowances' constants were set on these.
TUNING: list[Setting] = [
    *_one_score_settings([(10, 10), (30, 30), (100, 100), (10, 500), (30, 1500)], [0.6, 0.75, 0.95, 0.99]),
    *_cohorts(
        [
            Cohort(40, 0.4, ()),
            Cohort(200, 0.3, (), is_tied=True),
            Cohort(600, 0.025, ()),
            Cohort(1000, 0.2, ()),
            Cohort(100, 0.3, (), "one negative in 50 kept"),
            Cohort(500, 0.3, (), "one negative in 50 kept"),
            Cohort(100, 0.3, (), "log-normal"),
            Cohort(500, 0.3, (), "a tenth of negatives heavy"),
            Cohort(2000, 0.05, (), "one test-negative in 10 verified"),
            Cohort(20, 0.35, (), rows=2),
            Cohort(20, 0.35, (), rows=8, share_subjects=True),
            Cohort(50, 0.35, (), rows=3, has_easy_subjects=True),
            Cohort(60, 0.35, (), "log-normal", rows=4),
        ],
        [(0.75, 0.75), (0.95, 0.95), (0.995, 0.99)],
    ),
]
# No constant was set on these, and they are the ones that the methods page reports.
FRESH: list[Setting] = [
    *_one_score_settings([(15, 25), (60, 60), (20, 800), (250, 400)], [0.68, 0.85, 0.97]),
    *_cohorts(
        [
            Cohort(70, 0.35, ()),
            Cohort(350, 0.25, (), is_tied=True),
            Cohort(800, 0.04, ()),
            Cohort(250, 0.4, (), "one negative in 15 kept"),
            Cohort(300, 0.25, (), "widely log-normal"),
            Cohort(200, 0.3, (), "a quarter of negatives heavy", is_tied=True),
            Cohort(1500, 0.08, (), "one test-negative in 16 verified"),
            Cohort(30, 0.3, (), rows=4),
            Cohort(45, 0.4, (), rows=5, share_subjects=True),
            Cohort(120, 0.3, (), rows=2, has_easy_subjects=True, is_tied=True),
            Cohort(80, 0.3, (), "one negative in 15 kept", rows=3, share_subjects=True),
        ],
        [(0.8, 0.8), (0.9, 0.85), (0.98, 0.98)],
    ),
]


@dataclass(frozen=True)
class Outcome:
    """Of one figure in one setting, over the studies in which it has an interval."""

    coverage: float
    width: float  # the median


def _figures(sample: Sample) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each figure's name, and its JSON."""
    if sample.group is None:
        metrics = sample.evaluate(threshold=0.5).metrics
        for key in ("roc_auc", "average_precision_step"):
            yield key, {"value": metrics[key].value, "low": metrics[key].low, "high": metrics[key].high}
        return
    report = sample.evaluate(threshold=0.5, beta=2, probabilities=True, reference_group="1").to_dict()
    yield from report["metrics"].items()
    yield from ((key, report["calibration"][key]) for key in ("intercept", "slope"))
    (pair,) = report["comparisons"]
    yield "paired roc_auc", pair
    yield from ((f"paired {key}", pair[key]) for key in ("recall", "specificity", "average_precision_step"))
    for groups in report["group_comparisons"]:
        yield from ((f"unpaired {key}", groups[key]) for key in ("recall", "specificity", "roc_auc"))

    pooled = replace(sample, group=None)
    report = pooled.evaluate(threshold=0.5, probabilities=True, prevalence=0.02, **_TARGETS).to_dict()
    yield from ((f"stated {key}", report["at_prevalence"][key]) for key in ("precision", "npv"))
    yield from ((f"stated {key}", report["calibration"][key]) for key in ("intercept", "slope"))
    yield from ((f"at {rule}", report["best"][rule]["at_target"]) for rule in _TARGETS)
    if sample.truth.any() and not sample.truth.all():
        yield "matched recall", pooled.evaluate(threshold="max_fpr", **_TARGETS).to_dict()["comparisons"][0]["recall"]


def simulate(setting: Setting, studies: int) -> dict[str, Outcome]:
    rng = generator_for(setting)
    population = setting.draw(rng, min(POPULATION, 2 * studies))
    truth: dict[str, Any] = {key: figure.get("value", figure.get("difference")) for key, figure in _figures(population)}
    if isinstance(setting, OneScore):
        truth["roc_auc"] = setting.auc
    elif setting.last_group_auc is None:
        truth |= {key: 0.0 for key in truth if key.startswith(("paired", "unpaired", "matched"))}
    holds = defaultdict(list)
    widths = defaultdict(list)
    for _ in range(studies):
        for key, figure in _figures(setting.draw(rng)):
            if figure["low"] is not None and truth[key] is not None:
                high = math.inf if figure["high"] is None else figure["high"]
                holds[key].append(figure["low"] <= truth[key] <= high)
                widths[key].append(high - figure["low"])
    return {
        key: Outcome(float(np.mean(held)), float(np.median(widths[key])))
        for key, held in holds.items()
        if 2 * len(held) >= studies
    }


def table(results: dict[Setting, dict[str, Outcome]]) -> Iterator[str]:
    yield f"| Interval | Under 93% | Worst: {' | '.join(DESIGNS).lower()} | Median width |"
    yield "|---" + "|--:" * 5 + "|"
    for title, keys in KINDS.items():
        found = [(setting, outcomes[key]) for setting, outcomes in results.items() for key in keys if key in outcomes]
        cells = [f"{sum(outcome.coverage < 0.93 for _, outcome in found)} of {len(found)}"]
        for design in DESIGNS:
            worst = min((outcome.coverage for setting, outcome in found if setting.design == design), default=1)
            cells.append(f"{worst:.1%}")
        cells.append(f"{np.median([outcome.width for _, outcome in found] or [0]):.2f}")
        yield f"| {title} | {' | '.join(cells)} |"
