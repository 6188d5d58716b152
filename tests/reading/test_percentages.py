"""Calibration of a column of percentages."""

import pytest

from tests.support import analyse, as_text, flattened, random_cases, refusal_of

CASES = random_cases(3, 200, decimals=3)


def file_of(name, scale):
    rows = [(label, round(score * scale, 3), 1 + row % 3) for row, (label, score) in enumerate(CASES)]
    return as_text(rows, f"label,{name},w")


@pytest.mark.parametrize(("name", "weight"), [("Risk (%)", "none"), ("riskPct", "w"), ("risk_percent", "none")])
def test_percentages_are_calibrated_as_their_fractions(name, weight):
    options = {"probabilities": True, "weight_column": weight, "score_column": "2"}
    found = analyse(file_of(name, 100), threshold=30, **options).to_dict()
    clean = analyse(file_of("risk", 1), threshold=0.3, **options).to_dict()
    for key in ("calibration", "net_benefit", "counts"):
        assert flattened(found[key]) == pytest.approx(flattened(clean[key]))
    assert "taken as percentages" in found["paragraph"]
    assert "taken as percentages" not in clean["paragraph"]


def test_small_values_stay_fractions_with_a_notice():
    report = analyse(file_of("Risk (%)", 1), probabilities=True, weight_column="none", score_column="2")
    assert "percentages_as_fractions" in [notice["code"] for notice in report.to_dict()["notices"]]


@pytest.mark.parametrize("name", ["risk", "percentile"])
def test_without_such_a_name_the_refusal_says_what_to_do(name):
    refusal = refusal_of(file_of(name, 100), probabilities=True, weight_column="none", score_column="2")
    assert "put (%) in" in str(refusal)
