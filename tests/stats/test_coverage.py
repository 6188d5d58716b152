"""Short runs of the simulation, with margins of about three standard errors."""

import pytest

from benchmarks.simulation import coverage, miss_rates


@pytest.mark.parametrize(("positives", "negatives", "spread"), [(20, 20, 1), (100, 100, 2), (100, 2000, 1)])
def test_the_auc_interval_covers_about_as_often_as_it_claims(positives, negatives, spread):
    assert 0.93 <= coverage(positives, negatives, 0.95, spread, 1000)[0] <= 0.99


def test_the_symmetric_interval_falls_short_in_a_small_study():
    assert coverage(20, 20, 0.95, 1, 1000)[1] < 0.88


def test_the_assured_threshold_seldom_misses_where_the_tightest_often_does():
    assured, tightest = miss_rates(200, 0.9, 1000)
    assert 0.01 < assured < 0.07
    assert tightest > 0.4
