"""The built-in examples."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import scipy


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    text: Callable[[], str]
    options: dict[str, list[str]]


def _csv(header: str, rows: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in (header, *rows))


def _twelve_cases() -> str:
    labels = (1, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0)
    scores = (0.98, 0.93, 0.90, 0.88, 0.84, 0.80, 0.76, 0.72, 0.69, 0.64, 0.61, 0.57)
    return _csv("label,score", (f"{label},{score:.2f}" for label, score in zip(labels, scores, strict=True)))


def _ratings() -> str:
    counts_by_label = {0: (33, 6, 6, 11, 2), 1: (3, 2, 2, 11, 33)}
    rows = []
    for label, counts in counts_by_label.items():
        for rating, count in enumerate(counts, start=1):
            rows.append(f"{label},{rating},{count}")
    return _csv("abnormal,rating,count", rows)


def _two_models() -> str:
    """The new model sees both causes of fraud and is calibrated. The old one sees less, and is too sure of itself."""
    rng = np.random.default_rng(7)
    cases = 3000
    seen, unseen, noise = rng.standard_normal((3, cases))
    risk = scipy.special.expit(-4.6 + 1.5 * seen + 1.1 * unseen)
    is_fraud = rng.random(cases) < risk
    # Clipped so that no probability is written as 0 or 1.
    new_model = risk.clip(0.0001, 0.9999)
    old_model = scipy.special.expit(-3.9 + 1.9 * seen + 0.7 * noise).clip(0.0001, 0.9999)
    rows = zip(is_fraud, new_model, old_model, strict=True)
    return _csv("fraud,new_model,old_model", (f"{int(fraud)},{new:.4f},{old:.4f}" for fraud, new, old in rows))


def _sites() -> str:
    """A marker that works less well at one site, and runs a little higher in the later cohort."""
    rng = np.random.default_rng(11)
    cases = 900
    site_names = np.array(["North", "South", "East", "West"])
    rise_with_sepsis = np.array([1.5, 1.4, 0.5, 1.3])  # at each site, in the log of the level
    detection_limit = 0.02

    site = rng.choice(len(site_names), cases, p=[0.4, 0.3, 0.2, 0.1])
    is_later = np.arange(cases) >= 500
    is_septic = rng.random(cases) < 0.3
    mean_log_level = np.where(is_septic, rise_with_sepsis[site], 0) + np.where(is_later, 0.15, 0) - 0.7
    levels = np.exp(rng.normal(mean_log_level, 0.9)).round(2).clip(min=detection_limit)

    labels = np.where(is_septic, "yes", "no")
    cohorts = np.where(is_later, "validation", "derivation")
    rows = zip(labels, levels, site_names[site], cohorts, strict=True)
    return _csv("sepsis,procalcitonin,site,cohort", (",".join(map(str, row)) for row in rows))


def _judge() -> str:
    """A lenient judge. Only the test set has true labels, and the second version really does pass more often."""
    rng = np.random.default_rng(5)
    passes_if_good = 0.92
    passes_if_bad = 0.2
    rows = []
    for batch, answers, pass_rate in (("test set", 200, 0.5), ("version 1", 1500, 0.62), ("version 2", 1500, 0.72)):
        is_good = rng.random(answers) < pass_rate
        is_passed = rng.random(answers) < np.where(is_good, passes_if_good, passes_if_bad)
        labels = np.where(is_good, "pass", "fail") if batch == "test set" else [""] * answers
        verdicts = np.where(is_passed, "pass", "fail")
        rows += [f"{label},{verdict},{batch}" for label, verdict in zip(labels, verdicts, strict=True)]
    return _csv("truth,judge,batch", rows)


EXAMPLES = {
    "twelve": Example("Twelve cases", "Small enough to check by hand.", _twelve_cases, {"threshold": ["0.7"]}),
    "ratings": Example(
        "Radiologist's ratings",
        "109 CT images rated from 1 to 5, given as counts. From Hanley and McNeil, Radiology 143 (1982), Table I.",
        _ratings,
        {"threshold": ["4"], "count_column": ["count"]},
    ),
    "fraud": Example(
        "Two fraud models (synthetic)",
        "3,000 made-up transactions with rare fraud. Try Compare and Calibration.",
        _two_models,
        {
            "threshold": ["0.2"],
            "label_column": ["fraud"],
            "score_column": ["new_model", "old_model"],
            "probabilities": ["yes"],
        },
    ),
    "sites": Example(
        "A marker at four sites (synthetic)",
        "900 made-up patients in two cohorts. Try Groups, by site and by cohort.",
        _sites,
        {"label_column": ["sepsis"], "group_column": ["site"]},
    ),
    "judge": Example(
        "An LLM judge (synthetic)",
        "200 made-up answers with true labels, and 3,000 without from two versions. Does the new one pass more often?",
        _judge,
        {
            "label_column": ["truth"],
            "prediction_column": ["judge"],
            "group_column": ["batch"],
            "positive": ["pass"],
            "unlabelled": ["by-class"],
        },
    ),
}
