"""Figures frozen from pROC, epiR and glm by fixtures/make_r_figures.R."""

import csv
from collections import defaultdict
from pathlib import Path

import pytest

from fourfold.options import Options
from fourfold.service import report_counts
from fourfold.stats.counts import Counts
from tests.support import analyse, figures

FIXTURES = Path(__file__).parents[1] / "fixtures"
MARKERS = (FIXTURES / "markers.csv").read_bytes()
DIRECTIONS = {"smooth": "higher", "rating": "higher", "falling": "lower"}
R = defaultdict(dict)
for subject, name, value in csv.reader((FIXTURES / "r_figures.csv").read_text().splitlines()[2:]):
    R[subject][name] = float(value)


@pytest.mark.parametrize(("marker", "direction"), DIRECTIONS.items())
def test_one_curve(marker, direction):
    found = figures(analyse(MARKERS, score_column=(marker,), count_column="none", direction=(direction,), max_fpr=0.15))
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
    pairs = figures(analyse(MARKERS, score_column=tuple(DIRECTIONS), direction=tuple(DIRECTIONS.values())))[
        "comparisons"
    ]
    assert len(pairs) == 3
    for pair in pairs:
        ours = {name: pair[name] for name in ("z", "p", "p_holm", "low", "high")}
        assert ours == pytest.approx(R[f"{pair['first']} {pair['second']}"])


def test_calibration_line():
    found = figures(analyse(MARKERS, score_column=("risk",), count_column="none", probabilities=True))["calibration"]
    assert {name: found[name]["value"] for name in ("intercept", "slope")} == pytest.approx(R["risk"])


@pytest.mark.parametrize("subject", [subject for subject in R if subject[0].isdigit()])
def test_two_by_two(subject):
    *cells, method, level, key = subject.split()
    ours = report_counts(Counts(*map(int, cells)), Options(interval=method, confidence=float(level))).metrics[key]
    assert {"value": ours.value, "low": ours.interval.low, "high": ours.interval.high} == pytest.approx(R[subject])
