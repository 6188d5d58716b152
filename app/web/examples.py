"""The built-in examples."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    text: Callable[[], str]
    options: dict[str, list[str]]


def _twelve_cases() -> str:
    cases = "1,0.98 1,0.93 0,0.90 1,0.88 0,0.84 1,0.80 1,0.76 0,0.72 1,0.69 0,0.64 1,0.61 0,0.57"
    return "\n".join(["label,score", *cases.split(), ""])


def _ratings() -> str:
    by_label = {0: (33, 6, 6, 11, 2), 1: (3, 2, 2, 11, 33)}
    rows = [f"{label},{rating},{count}" for label in by_label for rating, count in enumerate(by_label[label], 1)]
    return "\n".join(["abnormal,rating,count", *rows, ""])


def _two_models() -> str:
    """The new model sees both causes of fraud and is calibrated. The old one sees less, and is too sure of itself."""
    rng, cases = np.random.default_rng(7), 3000
    seen, unseen, noise = rng.standard_normal((3, cases))
    risk = scipy.special.expit(-4.6 + 1.5 * seen + 1.1 * unseen)
    old = scipy.special.expit(-3.9 + 1.9 * seen + 0.7 * noise)
    rows = zip(rng.random(cases) < risk, risk.clip(1e-4, 0.9999), old.clip(1e-4, 0.9999), strict=True)
    return "fraud,new_model,old_model\n" + "".join(f"{int(fraud)},{new:.4f},{old:.4f}\n" for fraud, new, old in rows)


def _sites() -> str:
    """A marker that works less well at one site, and runs a little higher in the later cohort."""
    rng, cases = np.random.default_rng(11), 900
    site, is_later = rng.choice(4, cases, p=[0.4, 0.3, 0.2, 0.1]), np.arange(cases) >= 500
    is_septic = rng.random(cases) < 0.3
    level = (
        np.exp(rng.normal(is_septic * np.array([1.5, 1.4, 0.5, 1.3])[site] + 0.15 * is_later - 0.7, 0.9))
        .round(2)
        .clip(0.02)
    )
    sites, cohorts = np.array(["North", "South", "East", "West"])[site], np.where(is_later, "validation", "derivation")
    rows = zip(np.where(is_septic, "yes", "no"), level, sites, cohorts, strict=True)
    return "sepsis,procalcitonin,site,cohort\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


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
}
