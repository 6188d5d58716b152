"""Scores against each other, and bands."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import mcnemar

import fourfold
from tests.support import both_classes, directions, expanded, figures, of_cases, two_scores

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
        for group in found["groups"]:
            del group["comparisons"]
        shared = ("version", "group_comparisons", "group_verdict", "groupings")  # p is adjusted over the whole report
        assert all(found[key] == figure for key, figure in figures(alone).items() if key not in shared)


@given(both_classes, directions, st.integers(2, 6))
def test_bands_match_sorting_the_cases(counted, direction, number):
    cases = pd.DataFrame(expanded(counted), columns=["label", "score"])
    strict = cases.score * (1 if direction == "higher" else -1)
    ranked = sorted(strict, reverse=True)
    cuts = {ranked[math.ceil(k * len(ranked) / number) - 1] for k in range(1, number + 1)}
    bands = [band for _, band in cases.groupby(strict.map(lambda score: -max(cut for cut in cuts if cut <= score)))]
    found, seen = of_cases(counted, direction=direction, bands=number).to_dict()["bands"], 0
    for ours, band in zip(found, bands, strict=True):
        hits, positives, seen = band.label.sum(), cases.label.sum(), seen + band.label.sum()
        expected = (len(band), hits, band.label.mean() / cases.label.mean(), seen / positives)
        assert [ours[key] for key in ("cases", "positives", "lift", "cumulative_recall")] == pytest.approx(expected)
        alarms = (len(band) - hits) / (len(cases) - positives)
        assert ours["likelihood_ratio"]["value"] == (pytest.approx(hits / positives / alarms) if alarms else None)


def test_two_cuts_make_three_zones():
    bands = of_cases([(1, 9), (1, 5), (0, 5), (0, 3), (1, 1), (0, 1)], cut=[3, 9]).to_dict()["bands"]
    assert [band["zone"] for band in bands] == ["Likely positive", "Uncertain", "Likely negative"]
    assert [band["cases"] for band in bands] == [1, 3, 2]
