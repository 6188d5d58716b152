import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from fourfold.options import Options
from fourfold.service import report_counts
from fourfold.stats import intervals
from fourfold.stats.counts import Counts
from fourfold.stats.intervals import Confidence
from fourfold.stats.prevalence import natural_frequencies

cells = st.one_of(st.integers(0, 4), st.integers(0, 10**15))
filled = st.builds(Counts, *[st.integers(1, 500)] * 4)
methods = st.sampled_from(["exact", "wilson"])
levels = st.sampled_from([0.5, 0.9, 0.95, 0.999])


def ends(estimate):
    return estimate.interval.low, estimate.interval.high


@given(st.integers(0, 300), st.integers(1, 300), methods, levels)
def test_proportions_agree_with_statsmodels(hits, misses, method, level):
    for found in (hits, misses):
        theirs = proportion_confint(found, hits + misses, 1 - level, "beta" if method == "exact" else method)
        assert intervals.proportion_limits(found, hits + misses, Confidence(level, method)) == pytest.approx(theirs)


@pytest.mark.parametrize(("hits", "trials"), [(1000, 10**9), (999, 10**10), (5, 10**15)])
def test_exact_limits_of_rare_events_reach_the_poisson_limits(hits, trials):
    poisson = stats.chi2.ppf(0.025, 2 * hits) / 2 / trials, stats.chi2.ppf(0.975, 2 * hits + 2) / 2 / trials
    assert intervals.proportion_limits(hits, trials, Confidence()) == pytest.approx(poisson, rel=1e-5, abs=0)


@given(filled, levels)
def test_ratios_and_youden_agree_with_statsmodels(counts, level):
    ours = report_counts(counts, Options(confidence=level, interval="wilson")).metrics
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
    report = report_counts(counts, Options(confidence=level, interval=method, prevalence=prevalence))
    for key, estimate in [*report.metrics.items(), *report.at_prevalence.estimates.items()]:
        if estimate.interval and estimate.interval.low is None:
            assert estimate.interval.reason
        elif estimate.interval:
            low, high = ends(estimate)
            assert -(key == "youden_j") <= low < high <= (math.inf if key.startswith(("lr", "dor")) else 1)
            assert low - 1e-15 * max(1, low) <= estimate.value <= high + 1e-15 * max(1, high)


@given(filled, st.sampled_from([0.001, 0.2, 0.9]))
def test_another_prevalence_follows_bayes_and_mercaldo(counts, p):
    se, sp, m, n = counts.tp / counts.positives, counts.tn / counts.negatives, counts.positives, counts.negatives
    expected = {
        "precision": (se * p / ((1 - sp) * (1 - p)), (1 - se) / se / m + sp / (1 - sp) / n),
        "npv": (sp * (1 - p) / ((1 - se) * p), se / (1 - se) / m + (1 - sp) / sp / n),
    }
    ours = report_counts(counts, Options(prevalence=p)).at_prevalence.estimates
    for key, (odds, variance) in expected.items():
        centre, low, high = (odds * math.exp(side * stats.norm.ppf(0.975) * variance**0.5) for side in (0, -1, 1))
        assert (ours[key].value, *ends(ours[key])) == pytest.approx([one / (1 + one) for one in (centre, low, high)])


def test_natural_frequencies_grow_until_there_are_positives_to_show():
    assert natural_frequencies(Counts(80, 20, 20, 80), 0.02) == Counts(16, 196, 4, 784)
    assert natural_frequencies(Counts(80, 20, 20, 80), 0.001) == Counts(8, 1998, 2, 7992)
