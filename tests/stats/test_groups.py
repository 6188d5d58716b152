"""Groups at one threshold, and their differences from a reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import fourfold
from tests.support import flattened, tables_of, two_scores

LABELS, SCORES = two_scores(4, 500)
SITES = np.random.default_rng(5).choice(["site 10", "site 2", "site 1", "tiny"], 500, p=[0.3, 0.45, 0.23, 0.02])
MEASURES = ("recall", "specificity", "roc_auc")


def comparisons(*arrays, **options):
    return fourfold.evaluate(*arrays, **options).to_dict()["group_comparisons"]


@pytest.mark.parametrize("roles", [(), ("weight",), ("cluster",), ("count",), ("weight", "cluster")], ids=str)
def test_each_group_equals_its_rows_analysed_alone(roles):
    rng = np.random.default_rng(6)
    given = {"weight": rng.lognormal(size=500), "cluster": rng.integers(0, 200, 500), "count": rng.integers(1, 4, 500)}
    report = fourfold.evaluate(
        LABELS, SCORES["a"], group=SITES, threshold="youden", **{role: given[role] for role in roles}
    )
    assert list(report.groups) == ["site 1", "site 2", "site 10", "tiny"]
    for found in report.to_dict()["groups"]:
        rows = found["name"] == SITES
        own = {role: given[role][rows] for role in roles}
        alone = fourfold.evaluate(LABELS[rows], SCORES["a"][rows], threshold=report.threshold.value, **own).to_dict()
        assert flattened([found["counts"], found["metrics"]]) == flattened([alone["counts"], alone["metrics"]])


def hits_and_cases(site, is_positive):
    is_right = ((SCORES["a"] >= 0.5) == is_positive)[(site == SITES) & (is_positive == LABELS)]
    return is_right.sum(), len(is_right)


@pytest.mark.parametrize(("key", "is_positive"), [("recall", True), ("specificity", False)])
def test_conventional_rates_agree_with_statsmodels_and_scipy(key, is_positive):
    for found in comparisons(LABELS, SCORES["a"], group=SITES, conventional=True):
        a, m = hits_and_cases(found["group"], is_positive)
        b, n = hits_and_cases("site 2", is_positive)
        statistic = stats.chi2_contingency([[a, m - a], [b, n - b]], correction=False).statistic * (m + n - 1) / (m + n)
        expected = (a / m - b / n, *confint_proportions_2indep(a, m, b, n, "newcomb"), stats.chi2.sf(statistic, 1))
        assert [found[key][name] for name in ("difference", "low", "high", "p")] == pytest.approx(expected)


def test_a_difference_in_rates_squares_and_adds_statsmodels_jeffreys_limits():
    found = comparisons(LABELS, SCORES["a"], group=SITES)[0]["recall"]
    (a, m), (b, n) = hits_and_cases("site 1", True), hits_and_cases("site 2", True)

    def limits(alpha):
        a_low, a_high = proportion_confint(a, m, alpha, "jeffreys")
        b_low, b_high = proportion_confint(b, n, alpha, "jeffreys")
        gap = a / m - b / n
        return gap - np.hypot(a / m - a_low, b_high - b / n), gap + np.hypot(a_high - a / m, b / n - b_low)

    assert (found["low"], found["high"]) == pytest.approx(limits(0.05))
    assert min(map(abs, limits(found["p"]))) == pytest.approx(0, abs=1e-8)


@given(st.integers(0, 10_000), st.sampled_from([0.8, 0.95]), st.sampled_from([(), ("weight",), ("cluster",)]))
def test_a_test_and_its_interval_agree(seed, confidence, roles):
    rng = np.random.default_rng(seed)
    labels = rng.random(120) < 0.4
    group = rng.choice(4, 120, p=[0.55, 0.2, 0.15, 0.1])
    given = {"weight": rng.lognormal(size=120), "cluster": rng.integers(0, 60, 120)}
    options = {role: given[role] for role in roles} | {"confidence": confidence, "threshold": 1}
    for row in comparisons(labels, rng.normal(labels * (3 - group)), group=group, **options):
        for found in (row[key] for key in MEASURES if row[key]["p"] is not None):
            assert (found["p"] < 1 - confidence) == (not found["low"] <= 0 <= found["high"])


@pytest.mark.parametrize(("scores", "factor"), [(SCORES["a"], 1), (SCORES, 32)], ids=["one score", "two scores"])
def test_holms_method_runs_over_every_group_and_measure(scores, factor):
    labels = np.where((SITES == "site 1") & (np.arange(500) % 3 == 0), ~LABELS, LABELS)
    found = [row[key] for row in comparisons(labels, scores, group=SITES) for key in MEASURES]
    holm = multipletests([difference["p"] for difference in found], method="holm")[1]
    assert [difference["p_holm"] for difference in found] == pytest.approx(np.minimum(factor * holm, 1))
    assert factor * holm.min() < 0.05


def test_the_verdict_names_the_group_that_differs_and_how():
    weak = np.where((SITES == "site 10") & LABELS, SCORES["a"] / 4, SCORES["a"])
    verdict = fourfold.evaluate(LABELS, weak, group=SITES).to_dict()["group_verdict"]
    assert verdict.startswith("Against “site 2”, there is evidence that “site 10” has a lower recall and ROC AUC.")
    verdict = fourfold.evaluate(LABELS, SCORES["a"], group=SITES).to_dict()["group_verdict"]
    assert verdict.startswith("These data do not show that any group differs from “site 2”")


def test_groups_that_share_their_subjects_are_compared_as_pairs():
    """Two visits of the same patients are two scores on the same cases."""
    (paired,) = fourfold.evaluate(LABELS, SCORES).to_dict()["comparisons"]
    visits = {"group": np.repeat(["a", "b"], 500), "reference_group": "b"}
    stacked = (np.tile(LABELS, 2), np.concatenate(list(SCORES.values())))
    (shared,) = comparisons(*stacked, cluster=np.tile(np.arange(500), 2), **visits)
    (unrelated,) = comparisons(*stacked, **visits)
    for key, expected in (("roc_auc", paired), ("recall", paired["recall"])):
        width = expected["high"] - expected["low"]
        assert shared[key]["high"] - shared[key]["low"] == pytest.approx(width, rel=0.12)
        assert unrelated[key]["high"] - unrelated[key]["low"] > 1.2 * width


@pytest.mark.parametrize("options", [{}, {"threshold": "youden", "choose_on": "site 10"}], ids=["alone", "validating"])
def test_the_others_are_set_against_the_group_that_is_named(options):
    report = fourfold.evaluate(LABELS, SCORES["a"], group=SITES, reference_group="site 1", **options)
    found = report.to_dict()["group_comparisons"]
    assert [(row["group"], row["reference"]) for row in found] == [
        (name, "site 1") for name in ("site 2", "site 10", "tiny")
    ]
    areas = [report.groups[name].metrics["roc_auc"].value for name in ("site 2", "site 1")]
    assert found[0]["roc_auc"]["difference"] == pytest.approx(areas[0] - areas[1])


def test_a_threshold_chosen_on_one_group_ignores_the_others_and_they_lead_the_results():
    is_derivation = SITES == "site 1"
    alone = fourfold.evaluate(LABELS[is_derivation], SCORES["a"][is_derivation], threshold="youden").threshold.value
    group = np.where(is_derivation, "early", "late")
    report = fourfold.evaluate(LABELS, SCORES["a"], group=group, threshold="youden", choose_on="early")
    assert (report.threshold.value, report.threshold.chosen_on) == (alone, "early")
    assert alone == report.to_dict()["best"]["youden"]["threshold"]
    assert alone != fourfold.evaluate(LABELS, SCORES["a"], threshold="youden").threshold.value
    assert report.to_dict()["group_comparisons"][0]["reference"] == "early"
    assert (report.counts, list(report.groups)) == (report.groups["late"].counts, ["early", "late"])


@pytest.mark.parametrize(("rule", "is_tested"), [("youden", False), ("max_fpr", True)])
def test_no_rate_is_tested_against_the_group_that_it_was_tuned_on(rule, is_tested):
    found = comparisons(LABELS, SCORES["a"], group=SITES, threshold=rule, max_fpr=0.1, choose_on="site 2")[0]
    assert [found[key]["p"] is not None for key in MEASURES] == [is_tested, is_tested, True]
    assert found["recall"]["difference"] is not None


def test_rows_without_a_group_are_no_reference_and_no_validation_unless_named():
    group = [None if site == "site 2" else site for site in SITES]
    assert {row["reference"] for row in comparisons(LABELS, SCORES["a"], group=group)} == {"site 10"}
    assert comparisons(LABELS, SCORES["a"], group=group, reference_group="(missing)")[0]["reference"] == "(missing)"
    report = fourfold.evaluate(LABELS, SCORES["a"], group=group, choose_on="site 1")
    assert report.to_dict()["input"]["samples"] == ["site 10", "tiny"]
    assert f"left out {group.count(None)} rows (in neither the derivation nor the validation" in report.prose["results"]


def test_a_missing_group_is_a_group_and_rows_left_out_are_counted_in_their_own():
    report = fourfold.evaluate([1, 0, 1, 0, 1], [0.9, 0.2, None, 0.6, 0.7], group=["b", "b", "b", None, "a"])
    found = [(group.name, group.rows, group.left_out) for group in report.groups.values()]
    assert found == [("a", 1, 0), ("b", 2, 1), ("(missing)", 1, 0)]


def test_a_tiny_group_that_happens_to_be_separated_is_not_taken_as_certain():
    labels, scores = np.append(LABELS, [1, 1, 0, 0]), np.append(SCORES["b"], [0.9, 0.8, 0.2, 0.1])
    (found,) = comparisons(labels, scores, group=["large"] * 500 + ["tiny"] * 4)
    assert (found["roc_auc"]["low"] < 0, found["roc_auc"]["p"] > 0.05) == (True, True)


def test_na_is_a_group_among_codes_like_it():
    for names, expected in ((["EU", "NA"], ["EU", "NA"]), (["north", "NA"], ["north", "(missing)"])):
        assert list(fourfold.evaluate([1, 0], [0.9, 0.2], group=names).groups) == expected


def test_groups_of_three_subjects_have_a_test_however_far_apart_they_are():
    rng = np.random.default_rng(0)
    subject = np.arange(120) // 20
    for _ in range(40):
        labels = rng.random(120) < 0.5
        scores = rng.normal(labels * np.where(subject < 3, 3, -1))
        (found,) = comparisons(labels, scores, group=subject // 3, cluster=subject, threshold=1)
        assert 0 < found["roc_auc"]["p"] <= 1


def test_print_counts_the_groups_that_each_table_leaves_to_the_csv():
    sites = np.repeat([f"site {number}" for number in range(205)], 2)
    report = fourfold.evaluate([0, 1] * 205, [0.2, 0.8] * 205, group=sites)
    tables = tables_of(report, "print")
    assert tables["groups"].notes[-1] == "The CSV report has the other 5 groups."
    assert tables["group_comparisons"].notes[-1] == "The CSV report has the other 4 groups."
