"""One rate where the other meets a target, for one test and for two."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

import fourfold
from tests.support import both_classes, directions, expanded, of_cases, two_scores

RNG = np.random.default_rng(1)
LABELS = np.arange(500) < 200
SCORES = RNG.normal(1.5 * LABELS)


def at_target(report, rule):
    return report.to_dict()["best"][rule]["at_target"]


def test_the_limits_add_the_thresholds_uncertainty_to_the_rates():
    found = at_target(fourfold.evaluate(LABELS, SCORES, max_fpr=0.05), "max_fpr")
    negatives = np.sort(SCORES[~LABELS])[::-1]
    fewest, most = stats.binom.ppf([0.025, 0.975], 300, 0.05).astype(int)
    strict, recall, loose = ((SCORES[LABELS] > negatives[place]).mean() for place in (fewest - 1, 15, most))
    low, high = proportion_confint(round(200 * recall), 200, method="jeffreys")
    expected = (
        recall,
        recall - np.hypot(recall - low, recall - strict),
        recall + np.hypot(high - recall, loose - recall),
    )
    assert (found["value"], found["low"], found["high"]) == pytest.approx(expected)


def test_a_required_recall_mirrors_a_required_specificity():
    direct = at_target(fourfold.evaluate(LABELS, SCORES, min_recall=0.9), "min_recall")
    mirrored = fourfold.evaluate(~LABELS, SCORES, direction="lower", min_specificity=0.9, max_fpr=0.1)
    assert direct == pytest.approx(at_target(mirrored, "min_specificity"))
    assert direct == pytest.approx(at_target(mirrored, "max_fpr"))


@given(both_classes, directions, st.sampled_from([0.013, 0.31, 0.777]))
def test_the_value_lies_on_scikit_learns_curve_with_ties_too(counted, direction, target):
    labels, scores = np.array(expanded(counted)).T
    fpr, recall, _ = sk.roc_curve(labels, scores if direction == "higher" else -scores)
    report = of_cases(counted, direction=direction, max_fpr=target, min_recall=target)
    assert at_target(report, "max_fpr")["value"] == pytest.approx(np.interp(target, fpr, recall))
    assert at_target(report, "min_recall")["value"] == pytest.approx(1 - np.interp(target, recall, fpr))


def test_too_few_negatives_to_show_a_rate_that_low_leave_the_recall_open():
    found = at_target(fourfold.evaluate(LABELS, SCORES, max_fpr=0.01), "max_fpr")
    assert (found["low"], found["value"] > 0.05) == (0, True)


def test_billions_of_cases_have_the_interval_of_the_recall_alone_where_the_curve_is_flat():
    counted = [(1, 3, 8 * 10**9), (0, 2, 5 * 10**11), (1, 1, 2 * 10**9), (0, 0, 5 * 10**11)]
    found = at_target(of_cases(counted, max_fpr=0.1), "max_fpr")
    assert (found["low"], found["high"]) == pytest.approx(proportion_confint(8 * 10**9, 10**10), abs=1e-8)


def test_one_class_has_no_rate_at_a_target():
    found = at_target(of_cases([(1, 0.9), (1, 0.2)], min_recall=0.5, threshold="min_recall"), "min_recall")
    assert (found["value"], found["reason"]) == (None, "no actual negatives")


@pytest.mark.parametrize(("rule", "measured"), [("max_fpr", "recall"), ("min_recall", "specificity")])
@pytest.mark.parametrize("seed", range(6))
def test_two_tests_are_compared_at_the_target_and_p_agrees_with_the_interval(rule, measured, seed):
    labels, scores = two_scores(seed, 150)
    options = {"threshold": rule, rule: 0.2 if rule == "max_fpr" else 0.8}
    report = fourfold.evaluate(labels, scores, **options).to_dict()
    found = report["comparisons"][0][measured]
    first, second = (score["best"][rule]["at_target"]["value"] for score in report["scores"])
    assert found["difference"] == pytest.approx(first - second)
    assert (found["p"] < 0.05) == (found["low"] > 0)
    swapped = fourfold.evaluate(labels, dict(reversed(scores.items())), **options).to_dict()["comparisons"][0][measured]
    assert (-swapped["high"], -swapped["low"], swapped["p"]) == pytest.approx((found["low"], found["high"], found["p"]))


def test_the_interval_holds_where_the_target_lies_at_a_corner_of_the_curve():
    rng = np.random.default_rng(2)
    held = []
    for _ in range(300):
        counts = np.append(rng.multinomial(1000, [0.1, 0.1, 0.8]), rng.multinomial(200, [0.6, 0.35, 0.05]))
        found = at_target(fourfold.evaluate([1, 1, 1, 0, 0, 0], [1, 2, 3] * 2, count=counts, max_fpr=0.05), "max_fpr")
        held.append(found["low"] <= 0.8 <= found["high"])
    assert np.mean(held) > 0.93
