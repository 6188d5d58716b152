"""The calculators for rates and for planning a study."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import fourfold

shares = st.integers(1, 99)


@given(shares, shares, shares)
def test_rates_give_what_a_table_of_such_cases_gives(recall, specificity, prevalence):
    report = fourfold.rates(sensitivity=f"{recall}%", specificity=specificity / 100, prevalence=f"{prevalence} in 100")
    tp, tn = recall * prevalence, specificity * (100 - prevalence)
    fn, fp = 100 * prevalence - tp, 100 * (100 - prevalence) - tn
    assert report.to_dict()["post_test"] == {"positive": tp / (tp + fp), "negative": fn / (fn + tn)}
    expected = {key: (estimate.value, None) for key, estimate in fourfold.counts(tp, fp, fn, tn).metrics.items()}
    assert {key: (pytest.approx(estimate.value), estimate.low) for key, estimate in report.metrics.items()} == expected


def test_likelihood_ratios_multiply_the_odds():
    found = fourfold.rates(lr_positive=6, lr_negative=0.2, prevalence="1/4").to_dict()["post_test"]
    assert found == pytest.approx({"positive": 6 / 9, "negative": 0.2 / 3.2})


def test_two_tests_combine_as_independent_cases_do():
    found = fourfold.rates(sensitivity=[0.9, 0.7], specificity=[0.8, 0.95], prevalence=0.1).to_dict()
    both, either = (
        [found[rule][key] for key in ("recall", "specificity")] for rule in ("both_positive", "either_positive")
    )
    assert (both, either) == (pytest.approx([0.63, 0.99]), pytest.approx([0.97, 0.76]))
    assert found["both_positive"]["precision"] == pytest.approx(0.063 / (0.063 + 0.009))


@pytest.mark.parametrize(("method", "theirs"), [("exact", "beta"), ("wilson", "wilson")])
def test_a_margin_needs_the_smallest_class_whose_interval_is_that_narrow(method, theirs):
    found = fourfold.plan(sensitivity=0.9, specificity=0.85, margin=0.05, prevalence=0.07, interval=method).to_dict()
    for rate, need in ((0.9, found["positives"]), (0.85, found["negatives"])):
        enough, short = (np.ptp(proportion_confint(rate * size, size, method=theirs)) for size in (need, need - 1))
        assert enough <= 0.1 < short
    assert found["cases"] == math.ceil(found["positives"] / 0.07)
    assert found["conventions"]["buderer"]["cases"] == math.ceil(1.959964**2 * 0.09 / 0.05**2 / 0.07)


@pytest.mark.parametrize(("rate", "minimum", "power"), [(0.95, 0.85, 0.9), (0.8, 0.7, 0.8), (0.99, 0.9, 0.8)])
def test_a_planned_study_reaches_its_power(rate, minimum, power):
    need = fourfold.plan(sensitivity=rate, sensitivity_above=minimum, power=power, prevalence=0.2).to_dict()[
        "positives"
    ]

    def exactly(size):
        hits = np.arange(size + 1)
        return stats.binom.pmf(hits, size, rate)[proportion_confint(hits, size, method="beta")[0] > minimum].sum()

    assert exactly(need - 1) < power <= min(map(exactly, range(need, 2 * need)))
    hits, studies = np.unique(np.random.default_rng(1).binomial(need, rate, 20_000), return_counts=True)
    is_shown = [fourfold.counts(tp, 0, need - tp, 0).metrics["recall"].low > minimum for tp in hits]
    assert np.average(is_shown, weights=studies) > power - 0.008


def test_a_study_planned_for_an_auc_has_about_that_margin():
    found, rng = fourfold.plan(auc=0.8, margin=0.05, prevalence=0.25).to_dict(), np.random.default_rng(2)
    labels = np.arange(found["cases"]) < found["positives"]
    areas = [fourfold.evaluate(labels, rng.exponential(1 + 3 * labels)).metrics["roc_auc"].value for _ in range(400)]
    assert 1.96 * np.std(areas) == pytest.approx(0.05, rel=0.1)


@pytest.mark.parametrize(
    ("calculator", "options", "cause"),
    [
        (fourfold.rates, {"lr_positive": 6, "lr_negative": 2}, "No test has"),
        (fourfold.rates, {"sensitivity": 0.9}, "specificity"),
        (fourfold.rates, {"sensitivity": 90, "specificity": 0.9}, "such as 90%"),
        (fourfold.plan, {"sensitivity": 0.9, "margin": 1e-6}, "ten million"),
        (fourfold.plan, {"sensitivity": 0.9, "sensitivity_above": 0.89999}, "ten million"),
        (fourfold.plan, {"sensitivity": 0.8, "sensitivity_above": 0.9}, "no study could"),
        (fourfold.plan, {"auc": 0.8}, "margin"),
    ],
)
def test_the_impossible_is_refused(calculator, options, cause):
    with pytest.raises(fourfold.InputError, match=cause):
        calculator(prevalence=0.1, **options)


def test_with_two_minimums_the_power_is_that_of_showing_both():
    aims = {"sensitivity": (0.95, 0.85), "specificity": (0.9, 0.8)}
    options = {
        name + ending: aim for name, pair in aims.items() for ending, aim in zip(("", "_above"), pair, strict=True)
    }
    found = fourfold.plan(**options, power=0.8, prevalence=0.2).to_dict()
    chance = 1
    for size, (rate, minimum) in zip((found["positives"], found["negatives"]), aims.values(), strict=True):
        hits = np.arange(size + 1)
        chance *= stats.binom.pmf(hits, size, rate)[proportion_confint(hits, size, method="beta")[0] > minimum].sum()
    assert 0.8 <= chance < 0.86
    assert "80% power to show both, which is 89.4% for each" in found["methods"]


@pytest.mark.parametrize(("auc", "margin", "prevalence"), [(0.8, 0.05, 0.25), (0.95, 0.05, 0.1), (0.9, 0.1, 0.33)])
def test_a_plan_for_an_auc_rounds_each_need_up_and_gets_the_interval_that_it_expects(auc, margin, prevalence):
    found = fourfold.plan(auc=auc, margin=margin, prevalence=prevalence).to_dict()
    assert found["positives"] <= found["cases"] * prevalence < found["positives"] + 1
    assert found["negatives"] <= found["cases"] * (1 - prevalence) + 1e-9
    labels = np.arange(found["cases"]) < found["positives"]
    rng = np.random.default_rng(3)
    means = np.where(labels, auc / (1 - auc), 1)
    areas = [fourfold.evaluate(labels, rng.exponential(means), threshold=1).metrics["roc_auc"] for _ in range(100)]
    assert np.median([(area.high - area.low) / 2 for area in areas]) == pytest.approx(margin, rel=0.1)
