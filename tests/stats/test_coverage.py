"""Short runs of the simulation, with margins of about three standard errors."""

import pytest

from benchmarks.simulation import miss_rates, simulate
from benchmarks.studies import SHAPES, OneScore, TwoScores


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sizes", [(20, 20, 0.95), (100, 100, 0.75), (30, 1500, 0.99)])
def test_the_areas_intervals_cover_about_as_often_as_they_claim(sizes, shape):
    assert min(one.coverage for one in simulate(OneScore(shape, *sizes), 300).values()) >= 0.9


@pytest.mark.parametrize(
    "setting",
    [TwoScores(200, 0.3, 0.95, True, "one negative in 50 kept"), TwoScores(20, 0.35, 0.75, True, rows=8)],
    ids=["weights", "clusters"],
)
def test_every_interval_and_test_allows_for_the_design(setting):
    found = simulate(setting, 200)
    assert len(found) > 20
    assert {key: one for key, one in found.items() if one.coverage < 0.89 or (one.false_positives or 0) > 0.1} == {}


def test_the_assured_threshold_seldom_misses_where_the_tightest_often_does():
    assured, tightest = miss_rates(200, 0.9, 1000)
    assert 0.01 < assured < 0.07
    assert tightest > 0.4
