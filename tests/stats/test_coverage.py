"""Short runs of the simulation, with margins of about three standard errors."""

import pytest

from benchmarks import coverage, promises, workflows
from benchmarks.studies import SHAPES, Cohort, OneScore


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sizes", [(20, 20, 0.95), (100, 100, 0.75), (30, 1500, 0.99)])
def test_the_areas_intervals_cover_about_as_often_as_they_claim(sizes, shape):
    assert min(outcome.coverage for outcome in coverage.simulate(OneScore(shape, *sizes), 200).values()) >= 0.89


@pytest.mark.parametrize(
    "setting",
    [
        Cohort(2000, 0.05, (0.9, 0.9), "one test-negative in 10 verified", groups=(1, 1)),
        Cohort(20, 0.35, (0.75, 0.75), rows=8, groups=(1, 1), share_subjects=True),
    ],
    ids=["weights", "clusters"],
)
def test_every_interval_allows_for_the_design(setting):
    found = coverage.simulate(setting, 100)
    assert {key for keys in coverage.KINDS.values() for key in keys} <= found.keys()
    assert {key: outcome for key, outcome in found.items() if outcome.coverage < 0.87} == {}


@pytest.mark.parametrize("title", ["Paper: two markers", "Two models at an FPR of 5%", "19 sites"])
def test_a_whole_job_seldom_claims_a_false_difference_and_often_finds_a_real_one(title):
    (workflow,) = (workflow for workflow in workflows.WORKFLOWS if workflow.title.startswith(title))
    false_claims, found = workflows.simulate(workflow, 120)
    assert (false_claims < 0.12, found > 0.4) == (True, True)


def test_the_assured_threshold_seldom_misses_where_the_tightest_often_does():
    assured, tightest = promises.miss_rates(200, 0.9, 500)
    assert 0.005 < assured < 0.08
    assert tightest > 0.4


def test_the_j_expected_on_new_data_is_near_the_truth_where_the_apparent_one_is_not():
    shown, expected = promises.biases_of_j(40, 70, 150)
    assert (shown > 0.05, abs(expected) < 0.03) == (True, True)
