import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, score_test_proportions_2indep

import fourfold
from fourfold.sections.prevalence import AtPrevalence
from fourfold.stats import intervals
from fourfold.stats.counts import Counts
from fourfold.stats.intervals import Confidence
from fourfold.stats.prevalence import natural_frequencies
from tests.support import ends, results_of

cells = st.one_of(st.integers(0, 4), st.integers(0, 10**15))
filled = st.builds(Counts, *[st.integers(1, 500)] * 4)
methods = st.sampled_from(["exact", "wilson"])
levels = st.sampled_from([0.5, 0.9, 0.95, 0.999])


def proportion_limits(hits, trials, confidence):
    return tuple(intervals.proportion_limit(hits, trials - hits, side, confidence) for side in (-1, 1))


@given(st.integers(0, 300), st.integers(1, 300), methods, levels)
def test_proportions_agree_with_statsmodels(hits, misses, method, level):
    for found in (hits, misses):
        theirs = proportion_confint(found, hits + misses, 1 - level, "beta" if method == "exact" else method)
        assert proportion_limits(found, hits + misses, Confidence(level, method)) == pytest.approx(theirs)


@pytest.mark.parametrize(("hits", "trials"), [(1000, 10**9), (999, 10**10), (5, 10**15)])
def test_exact_limits_of_rare_events_reach_the_poisson_limits(hits, trials):
    poisson = stats.chi2.ppf(0.025, 2 * hits) / 2 / trials, stats.chi2.ppf(0.975, 2 * hits + 2) / 2 / trials
    assert proportion_limits(hits, trials, Confidence()) == pytest.approx(poisson, rel=1e-5, abs=0)


@given(filled, levels)
def test_ratios_and_youden_agree_with_statsmodels(counts, level):
    ours = fourfold.counts(*counts, confidence=level, interval="wilson").metrics
    by_class, alpha = Table2x2([[counts.tp, counts.fn], [counts.fp, counts.tn]]), 1 - level
    youden = confint_proportions_2indep(
        counts.tp, counts.positives, counts.fp, counts.negatives, "newcomb", alpha=alpha
    )
    jaccard = proportion_confint(counts.tp, counts.total - counts.tn, alpha, "wilson")
    assert ends(ours["lr_positive"]) == pytest.approx(by_class.riskratio_confint(alpha))
    assert ends(ours["dor"]) == pytest.approx(by_class.oddsratio_confint(alpha))
    assert ends(ours["youden_j"]) == pytest.approx(youden)
    assert ends(ours["balanced_accuracy"]) == pytest.approx([(1 + end) / 2 for end in youden])
    assert ends(ours["f1"]) == pytest.approx([2 * end / (1 + end) for end in jaccard])


@given(st.builds(Counts, cells, cells, cells, cells), methods, levels, st.sampled_from([1e-9, 0.02, 0.999]))
def test_an_interval_has_width_holds_its_value_and_stays_in_range(counts, method, level, prevalence):
    report = fourfold.counts(*counts, confidence=level, interval=method, prevalence=prevalence)
    for key, estimate in [*report.metrics.items(), *results_of(report)[AtPrevalence].values.items()]:
        if estimate.interval and estimate.interval.low is None:
            assert estimate.interval.reason
        elif estimate.interval and estimate.high is None:
            assert (estimate.value, estimate.low >= 0) == (None, True)
        elif estimate.interval:
            low, high = ends(estimate)
            assert (
                -(key in ("youden_j", "kappa", "mcc"))
                <= low
                < high
                <= (math.inf if key.startswith(("lr", "dor")) else 1)
            )
            assert low - 1e-15 * max(1, low) <= estimate.value <= high + 1e-15 * max(1, high)


@given(filled, st.sampled_from([0.001, 0.2, 0.9]))
def test_another_prevalence_follows_bayes_and_mercaldo(counts, p):
    se, sp, m, n = counts.tp / counts.positives, counts.tn / counts.negatives, counts.positives, counts.negatives
    expected = {
        "precision": (se * p / ((1 - sp) * (1 - p)), (1 - se) / se / m + sp / (1 - sp) / n),
        "npv": (sp * (1 - p) / ((1 - se) * p), se / (1 - se) / m + (1 - sp) / sp / n),
    }
    ours = results_of(fourfold.counts(*counts, prevalence=p))[AtPrevalence].values
    for key, (odds, variance) in expected.items():
        centre, low, high = (odds * math.exp(side * stats.norm.ppf(0.975) * variance**0.5) for side in (0, -1, 1))
        assert (ours[key].value, *ends(ours[key])) == pytest.approx(
            [post_test_odds / (1 + post_test_odds) for post_test_odds in (centre, low, high)]
        )


def test_natural_frequencies_grow_until_there_are_positives_to_show():
    assert natural_frequencies(Counts(80, 20, 20, 80), 0.02) == Counts(16, 196, 4, 784)
    assert natural_frequencies(Counts(80, 20, 20, 80), 0.001) == Counts(8, 1998, 2, 7992)


@pytest.mark.parametrize("cells", [(45, 0, 5, 100), (3, 0, 9, 7), (0, 4, 12, 30)])
def test_a_zero_cell_gives_the_limit_of_the_score_test(cells):
    (tp, fp, fn, tn), ours = cells, fourfold.counts(*cells).metrics["lr_positive"]
    limit = ours.low if tp else ours.high
    test = score_test_proportions_2indep(tp, tp + fn, fp, fp + tn, limit, "ratio", correction=False)
    assert (ours.value, test.pvalue) == (None if tp else 0, pytest.approx(0.05))


def test_no_false_positives_in_100_do_not_make_a_rare_condition_certain():
    found = results_of(fourfold.counts(45, 0, 5, 100, prevalence=0.005))[AtPrevalence].values["precision"]
    assert (found.value, found.low, found.high) == (1, pytest.approx(0.109, abs=5e-4), 1)


def test_on_large_counts_kappas_interval_is_fleisss():
    ours, theirs = (
        fourfold.counts(8000, 900, 2000, 30_000).metrics["kappa"],
        cohens_kappa([[8000, 900], [2000, 30_000]]),
    )
    assert ours.standard_error == pytest.approx(theirs.std_kappa)
    assert ends(ours) == pytest.approx((theirs.kappa_low, theirs.kappa_upp), abs=2e-4)


def test_a_ratios_limit_keeps_its_digits_where_a_billion_cases_get_one_result():
    """With every case flagged, the upper limit of LR+ is 1 + z² / negatives."""
    ratio = fourfold.counts(10**9, 7, 0, 0).metrics["lr_positive"]
    assert (ratio.low, ratio.high) == pytest.approx(
        (1 / (1 + 1.959963984540054**2 / 10**9), 1 + 1.959963984540054**2 / 7), rel=1e-11
    )
