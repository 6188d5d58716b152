"""Figures frozen from pROC, epiR, survey and glm by fixtures/make_r_figures.R."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fourfold
from tests.support import figures

FIXTURES = Path(__file__).parents[1] / "fixtures"
MARKERS = pd.read_csv(FIXTURES / "markers.csv")
DIRECTIONS = {"smooth": "higher", "rating": "higher", "falling": "lower"}
R = defaultdict(dict)
for subject, name, value in csv.reader((FIXTURES / "r_figures.csv").read_text().splitlines()[2:]):
    R[subject][name] = float(value)


@pytest.mark.parametrize(("marker", "direction"), DIRECTIONS.items())
def test_one_curve(marker, direction):
    found = figures(fourfold.evaluate(MARKERS.label, MARKERS[marker], direction=direction, max_fpr=0.15))
    symmetric = found["conventions"]["roc_auc_symmetric"]
    assert R[marker] == pytest.approx(
        {
            "auc": found["metrics"]["roc_auc"]["value"],
            "low": symmetric["low"],
            "high": symmetric["high"],
            "variance": ((symmetric["high"] - symmetric["low"]) / 2 / 1.959963984540054) ** 2,
            "partial": found["metrics"]["partial_auc"]["value"],
            "standardized": found["metrics"]["partial_auc_standardized"]["value"],
            "midpoint": found["conventions"]["youden_midpoint"]["value"],
        }
    )


def test_paired_curves():
    pairs = figures(fourfold.evaluate(MARKERS.label, MARKERS[list(DIRECTIONS)], direction=DIRECTIONS.values()))[
        "comparisons"
    ]
    assert len(pairs) == 3
    for pair in pairs:
        ours = {name: pair[name] for name in ("z", "p", "p_holm", "low", "high")}
        assert ours == pytest.approx(R[f"{pair['first']} {pair['second']}"])


def test_calibration_line():
    found = figures(fourfold.evaluate(MARKERS.label, MARKERS.risk, probabilities=True))["calibration"]
    assert {name: found[name]["value"] for name in ("intercept", "slope")} == pytest.approx(R["risk"])


@pytest.mark.parametrize("subject", [subject for subject in R if subject[0].isdigit()])
def test_two_by_two(subject):
    *cells, method, level, key = subject.split()
    ours = fourfold.counts(*map(int, cells), interval=method, confidence=float(level)).metrics[key]
    assert {"value": ours.value, "low": ours.interval.low, "high": ours.interval.high} == pytest.approx(R[subject])


ROW = np.arange(len(MARKERS))


def test_two_groups_as_procs_unpaired_test():
    report = fourfold.evaluate(
        MARKERS.label, MARKERS.smooth, group=np.where(ROW < 90, "early", "late"), conventional=True
    )
    (found,) = report.to_dict()["group_comparisons"]
    assert {name: found["roc_auc"][name] for name in ("z", "p")} == pytest.approx(R["unpaired"])


def test_weights_and_clusters_as_the_survey_package():
    """It scales variances by all the clusters, and Fourfold by those of the class."""
    report = fourfold.evaluate(MARKERS.label, MARKERS.smooth, weight=1 + ROW % 5, cluster=ROW // 3, threshold=0.5)
    for key in ("recall", "specificity", "precision"):
        ours, theirs = report.metrics[key], R[f"survey {key}"]
        assert ours.value == pytest.approx(theirs["value"])
        assert ours.standard_error == pytest.approx(theirs["standard_error"], rel=0.006)
