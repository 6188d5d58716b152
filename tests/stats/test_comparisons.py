"""Scores against each other, groups against a reference, and bands."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

import fourfold
from tests.support import both_classes, directions, expanded, figures, flattened, of_cases, two_scores

LABELS, SCORES = two_scores(4, 500)
SITES = np.random.default_rng(5).choice(["site 10", "site 2", "site 1", "tiny"], 500, p=[0.3, 0.45, 0.23, 0.02])


def paired(both, only_first, only_second, neither):
    counts, first, second = [both, only_first, only_second, neither], [1, 1, 0, 0], [1, 0, 1, 0]
    verdicts = {"a": np.array(first, bool), "b": np.array(second, bool)}
    return fourfold.evaluate([1] * 4, verdicts, count=counts).to_dict()["comparisons"][0]["recall"]


@given(st.tuples(*[st.integers(0, 40)] * 4).filter(any))
def test_paired_rates_have_the_exact_mcnemar_p(cells):
    found = paired(*cells)
    assert found["p"] == pytest.approx(mcnemar(np.reshape(cells, (2, 2))).pvalue)
    assert found["low"] <= found["difference"] == pytest.approx((cells[1] - cells[2]) / sum(cells))
    assert found["difference"] <= found["high"]


@pytest.mark.parametrize(("cells", "limits"), [((36, 12, 2, 0), (0.0569, 0.3404)), ((20, 12, 2, 16), (0.0562, 0.3292))])
def test_paired_rates_have_the_limits_of_newcombes_method_10(cells, limits):
    assert (paired(*cells)["low"], paired(*cells)["high"]) == pytest.approx(limits, abs=5e-5)


def test_each_score_has_the_figures_that_it_has_alone():
    options, own = {"min_specificity": 0.9, "bands": 3, "group": SITES}, {"a": (1, "youden"), "b": (-1, -0.4)}
    scores = {name: sign * SCORES[name] for name, (sign, _) in own.items()}
    together = fourfold.evaluate(LABELS, scores, direction=["higher", "lower"], threshold=["youden", -0.4], **options)
    for found, (name, (_, threshold)) in zip(together.to_dict()["scores"], own.items(), strict=True):
        alone = fourfold.evaluate(LABELS, scores[name], direction=found["direction"], threshold=threshold, **options)
        assert all(found[key] == one for key, one in figures(alone).items() if key != "version")


@pytest.mark.parametrize("roles", [(), ("weight",), ("cluster",), ("count",), ("weight", "cluster")], ids=str)
def test_each_group_equals_its_rows_analysed_alone(roles):
    rng = np.random.default_rng(6)
    given = {"weight": rng.lognormal(size=500), "cluster": rng.integers(0, 200, 500), "count": rng.integers(1, 4, 500)}
    report = fourfold.evaluate(
        LABELS, SCORES["a"], group=SITES, threshold="youden", **{one: given[one] for one in roles}
    )
    assert list(report.groups) == ["site 1", "site 2", "site 10", "tiny"]
    for found in report.to_dict()["groups"]:
        rows = found["name"] == SITES
        own = {one: given[one][rows] for one in roles}
        alone = fourfold.evaluate(LABELS[rows], SCORES["a"][rows], threshold=report.threshold.value, **own).to_dict()
        assert flattened([found["counts"], found["metrics"]]) == flattened([alone["counts"], alone["metrics"]])


@pytest.mark.parametrize(("key", "side"), [("recall", True), ("specificity", False)])
def test_groups_rates_agree_with_statsmodels_and_scipy(key, side):
    comparisons = fourfold.evaluate(LABELS, SCORES["a"], group=SITES).to_dict()["group_comparisons"]
    for found in comparisons:
        assert found["reference"] == "site 2"
        right = [
            ((SCORES["a"] >= 0.5) == side)[(name == SITES) & (side == LABELS)] for name in (found["group"], "site 2")
        ]
        (a, m), (b, n) = ((one.sum(), len(one)) for one in right)
        statistic = stats.chi2_contingency([[a, m - a], [b, n - b]], correction=False).statistic * (m + n - 1) / (m + n)
        expected = (a / m - b / n, *confint_proportions_2indep(a, m, b, n, "newcomb"), stats.chi2.sf(statistic, 1))
        assert [found[key][name] for name in ("difference", "low", "high", "p")] == pytest.approx(expected)
    holm = multipletests([one[key]["p"] for one in comparisons], method="holm")[1]
    assert [one[key]["p_holm"] for one in comparisons] == pytest.approx(holm)


def test_a_threshold_chosen_on_one_group_ignores_the_others_and_they_lead_the_results():
    is_derivation = SITES == "site 1"
    alone = fourfold.evaluate(LABELS[is_derivation], SCORES["a"][is_derivation], threshold="youden").threshold.value
    group = np.where(is_derivation, "early", "late")
    report = fourfold.evaluate(LABELS, SCORES["a"], group=group, threshold="youden", choose_on="early")
    assert report.to_dict()["threshold"] == {"value": alone, "rule": "youden", "chosen_on": "early"}
    assert alone != report.to_dict()["best"]["youden"]["threshold"]
    assert report.to_dict()["group_comparisons"][0]["reference"] == "early"
    results = report.prose["results"]
    assert results.index("validation group “late”") < results.index("derivation") < results.index("together")


def test_a_missing_group_is_a_group_and_rows_left_out_are_counted_in_their_own():
    report = fourfold.evaluate([1, 0, 1, 0, 1], [0.9, 0.2, None, 0.6, 0.7], group=["b", "b", "b", None, "a"])
    found = [(one.name, one.rows, one.left_out) for one in report.groups.values()]
    assert found == [("a", 1, 0), ("b", 2, 1), ("(missing)", 1, 0)]


@given(both_classes, directions, st.integers(2, 6))
def test_bands_match_sorting_the_cases(counted, direction, number):
    cases = pd.DataFrame(expanded(counted), columns=["label", "score"])
    strict = cases.score * (1 if direction == "higher" else -1)
    ranked = sorted(strict, reverse=True)
    cuts = {ranked[math.ceil(k * len(ranked) / number) - 1] for k in range(1, number + 1)}
    bands = [band for _, band in cases.groupby(strict.map(lambda one: -max(cut for cut in cuts if cut <= one)))]
    found, seen = of_cases(counted, direction=direction, bands=number).to_dict()["bands"], 0
    for ours, band in zip(found, bands, strict=True):
        hits, positives, seen = band.label.sum(), cases.label.sum(), seen + band.label.sum()
        expected = (len(band), hits, band.label.mean() / cases.label.mean(), seen / positives)
        assert [ours[key] for key in ("cases", "positives", "lift", "cumulative_recall")] == pytest.approx(expected)
        alarms = (len(band) - hits) / (len(cases) - positives)
        assert ours["likelihood_ratio"]["value"] == (pytest.approx(hits / positives / alarms) if alarms else None)


def test_two_cuts_make_three_zones():
    bands = of_cases([(1, 9), (1, 5), (0, 5), (0, 3), (1, 1), (0, 1)], cut=[3, 9]).to_dict()["bands"]
    assert [(one["zone"], one["cases"]) for one in bands] == [("Rule in", 1), ("Grey zone", 3), ("Rule out", 2)]


def test_a_tiny_group_that_happens_to_be_separated_is_not_taken_as_certain():
    labels, scores = np.append(LABELS, [1, 1, 0, 0]), np.append(SCORES["b"], [0.9, 0.8, 0.2, 0.1])
    (found,) = fourfold.evaluate(labels, scores, group=["large"] * 500 + ["tiny"] * 4).to_dict()["group_comparisons"]
    assert (found["roc_auc"]["low"] < 0, found["roc_auc"]["p"] > 0.05) == (True, True)


def test_na_is_a_group_among_codes_like_it():
    for names, expected in ((["EU", "NA"], ["EU", "NA"]), (["north", "NA"], ["north", "(missing)"])):
        assert list(fourfold.evaluate([1, 0], [0.9, 0.2], group=names).groups) == expected
