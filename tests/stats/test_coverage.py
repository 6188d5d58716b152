"""Short runs of the simulation, with margins of about three standard errors."""

import pytest

from benchmarks.simulation import SHAPES, coverage, miss_rates, normal


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("positives", "negatives", "auc"), [(20, 20, 0.95), (100, 100, 0.75), (30, 1500, 0.99)])
def test_the_auc_interval_covers_about_as_often_as_it_claims(positives, negatives, auc, shape):
    assert coverage(positives, negatives, auc, SHAPES[shape](auc), 500)[0] >= 0.92


def test_the_symmetric_interval_falls_short_in_a_small_study():
    assert coverage(20, 20, 0.95, normal(0.95), 1000)[1] < 0.88


def test_the_assured_threshold_seldom_misses_where_the_tightest_often_does():
    assured, tightest = miss_rates(200, 0.9, 1000)
    assert 0.01 < assured < 0.07
    assert tightest > 0.4
