"""Coverage and false claims where some rows have no label."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

import fourfold
from benchmarks.studies import generator_for

_GAP = 1.6  # between the classes' mean scores, which are normal with unit variance
_CUT_OFF = 1.0  # that decided who was verified
_SHARED = 0.5  # of the variance, among one subject's rows
_HEAVY = 4.0  # the sampling weight of a row that stands for several


def _noise(rng: np.random.Generator, subject: np.ndarray) -> np.ndarray:
    """Standard normal, and alike within a subject."""
    of_subject = rng.standard_normal(subject.max() + 1)[subject]
    noise: np.ndarray = math.sqrt(_SHARED) * of_subject + math.sqrt(1 - _SHARED) * rng.standard_normal(len(subject))
    return noise


def _truth(rng: np.random.Generator, subject: np.ndarray, prevalence: Any, weight: np.ndarray | None) -> np.ndarray:
    """With weights, half the population is heavy and less often positive, so that ignoring them would mislead."""
    if weight is not None:
        swing = 0.4 * np.minimum(prevalence, 1 - prevalence)
        prevalence = prevalence + np.where(weight > 1, -swing, swing)
    truth: np.ndarray = _noise(rng, subject) < ndtri(prevalence)
    return truth


def _weights(rng: np.random.Generator, rows: int) -> np.ndarray:
    return np.where(rng.random(rows) < 1 / (1 + _HEAVY), _HEAVY, 1.0)


def _covered(estimate: dict[str, Any], truth: float) -> bool | None:
    """None without an interval, unless there is a value that should have had one."""
    if estimate["low"] is None:
        return None if estimate.get("value", estimate.get("difference")) is None else False
    return bool(estimate["low"] <= truth <= estimate["high"])


def _claims_anything(report: dict[str, Any]) -> bool:
    tests = [test for entry in report["group_comparisons"] for test in entry.values() if isinstance(test, dict)]
    return any(test["p_holm"] is not None and test["p_holm"] < 0.05 for test in tests)


@dataclass(frozen=True)
class Verified:
    """All who reach the cut-off get a label, and a share of the rest."""

    rows: int
    prevalence: float
    share: float
    design: str = "plain"
    threshold: float = _CUT_OFF
    groups: int = 0  # which do not differ

    def __str__(self) -> str:
        words = f"By result: {self.rows:,} rows, {self.prevalence:.0%} positive, {self.share:.0%} of the rest labelled"
        if self.threshold != _CUT_OFF:
            words += f", threshold {self.threshold - _CUT_OFF:+.2f} off the cut-off"
        if self.groups:
            words += f", {self.groups} groups"
        return f"{words}, {self.design}"

    def study(self, rng: np.random.Generator) -> dict[str, bool | None]:
        subject = np.arange(self.rows) // (4 if self.design == "clustered" else 1)
        weight = _weights(rng, self.rows) if self.design == "weighted" else None
        truth = _truth(rng, subject, self.prevalence, weight)
        score = np.where(truth, _GAP, 0) + _noise(rng, subject)
        has_label = (score >= _CUT_OFF) | (rng.random(self.rows) < self.share)
        report = fourfold.evaluate(
            np.where(has_label, truth, np.nan),
            score,
            weight=weight,
            cluster=subject if self.design == "clustered" else None,
            group=subject % self.groups if self.groups else None,
            threshold=self.threshold,
            unlabelled="by-result",
        ).to_dict()
        metrics = report["metrics"]
        return {
            "Sensitivity": _covered(metrics["recall"], ndtr(_GAP - self.threshold)),
            "Specificity": _covered(metrics["specificity"], ndtr(self.threshold)),
            "ROC AUC": _covered(metrics["roc_auc"], ndtr(_GAP / math.sqrt(2))),
            "Prevalence": _covered(report["corrected"]["prevalence"], self.prevalence),
            "Claims": _claims_anything(report) if self.groups else None,
        }


@dataclass(frozen=True)
class Judge:
    """A labelled test set, half of it positive, and two versions' output with no labels."""

    labelled: int
    rows: int  # of each version
    pass_rates: tuple[float, float]
    rates: tuple[float, float] = (0.9, 0.8)  # the judge's sensitivity and specificity
    design: str = "plain"

    def __str__(self) -> str:
        return (
            f"By class: {self.labelled:,} labelled, 2 × {self.rows:,} passing {self.pass_rates[0]:.0%} and"
            f" {self.pass_rates[1]:.0%}, judge {self.rates[0]:.0%} and {self.rates[1]:.0%}, {self.design}"
        )

    def study(self, rng: np.random.Generator) -> dict[str, bool | None]:
        batch = np.repeat([0, 1, 2], [self.labelled, self.rows, self.rows])
        subject = np.arange(len(batch))
        if self.design == "clustered":  # both versions answer the same prompts, twice each
            prompts = self.labelled + np.arange(self.rows) // 2
            subject = np.concatenate([np.arange(self.labelled) // 2, prompts, prompts])
        weight = _weights(rng, len(batch)) if self.design == "weighted" else None
        truth = _truth(rng, subject, np.array([0.5, *self.pass_rates])[batch], weight)
        recall, specificity = self.rates
        verdict = _noise(rng, subject) < ndtri(np.where(truth, recall, 1 - specificity))
        report = fourfold.evaluate(
            np.where(batch == 0, truth, np.nan),
            verdict,
            weight=weight,
            cluster=subject if self.design == "clustered" else None,
            group=batch,
            unlabelled="by-class",
        ).to_dict()
        old, new = self.pass_rates
        return {
            "Prevalence": _covered(report["groups"][1]["corrected"]["prevalence"], old),
            "Difference": _covered(report["group_comparisons"][1]["prevalence"], new - old),
            "Claims": _claims_anything(report),
        }


SETTINGS = (
    Verified(200, 0.3, 0.3),
    Verified(2_000, 0.05, 0.1),
    Verified(10_000, 0.2, 0.2),
    Verified(2_000, 0.2, 0.2, "weighted"),
    Verified(2_000, 0.2, 0.2, "clustered"),
    Verified(2_000, 0.2, 0.1, threshold=1.5),
    Verified(2_000, 0.2, 0.1, threshold=1.02),
    Verified(2_000, 0.2, 0.1, threshold=0.3),
    Verified(2_000, 0.3, 0.5, groups=4),
    Judge(40, 100, (0.7, 0.7)),
    Judge(100, 2_000, (0.95, 0.95)),
    Judge(100, 2_000, (0.05, 0.05), (0.95, 0.98)),
    Judge(1_000, 5_000, (0.6, 0.6)),
    Judge(200, 1_000, (0.6, 0.6), design="weighted"),
    Judge(200, 1_000, (0.6, 0.6), design="clustered"),
    Judge(40, 5_000, (0.4, 0.7)),
    Judge(200, 1_000, (0.6, 0.7)),
    Judge(200, 1_000, (0.6, 0.7), design="clustered"),
)
_COLUMNS = ("Sensitivity", "Specificity", "ROC AUC", "Prevalence", "Difference", "Claims", "Refused")


def simulate(setting: Verified | Judge, studies: int) -> dict[str, float]:
    """How often each interval covered, a report claimed a difference, or the data were refused."""
    rng = generator_for(setting)
    hits: Counter[str] = Counter()
    trials: Counter[str] = Counter()
    for _ in range(studies):
        try:
            outcomes = setting.study(rng) | {"Refused": False}
        except fourfold.InputError:
            outcomes = {"Refused": True}
        trials.update(key for key, outcome in outcomes.items() if outcome is not None)
        hits.update(key for key, outcome in outcomes.items() if outcome)
    return {key: hits[key] / trials[key] for key in trials}


def table(results: Sequence[dict[str, float]]) -> Iterator[str]:
    yield f"| Rows with no label | {' | '.join(_COLUMNS)} |\n|---|{'--:|' * len(_COLUMNS)}"
    for setting, rates in zip(SETTINGS, results, strict=True):
        yield f"| {setting} | {' | '.join(f'{rates[key]:.1%}' if key in rates else '' for key in _COLUMNS)} |"
