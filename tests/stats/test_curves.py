"""The threshold table, the areas and the best thresholds."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk
from sklearn.datasets import load_breast_cancer

from fourfold.sections.curves import Curves
from fourfold.stats import steps
from fourfold.stats.areas import AREAS
from fourfold.stats.ranking import SortedScores
from tests.support import (
    both_classes,
    choices_of,
    counted_cases,
    directions,
    ends,
    expanded,
    figures,
    of_cases,
    random_cases,
    results_of,
    share,
    slow_table,
)


def areas_of(report):
    return {key: report.metrics[key].value for key in AREAS if key in report.metrics}


@given(counted_cases, directions)
def test_the_table_matches_counting_by_hand_and_each_threshold_gives_its_own_row(counted, direction):
    table, expected = of_cases(counted, direction=direction).threshold_table(), slow_table(expanded(counted), direction)
    assert table.select("threshold", "tp", "fp", "fn", "tn").rows() == expected
    threshold, *cells = expected[len(expected) // 2]
    assert list(of_cases(counted, direction=(direction,), threshold=threshold).counts) == cells


@given(both_classes, directions)
def test_areas_equal_exact_fractions(counted, direction):
    rows = [row[1:] for row in slow_table(expanded(counted), direction)]
    roc = [(0, 0)] + [(share(fp, fp + tn), share(tp, tp + fn)) for tp, fp, fn, tn in rows]
    pr = [(share(tp, tp + fn), share(tp, tp + fp)) for tp, fp, fn, _ in rows]
    pr.insert(0, (0, pr[0][1]))
    expected = {
        "roc_auc": sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(roc)),
        "pr_auc": sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(pr)),
        "average_precision_step": sum((x1 - x0) * y1 for (x0, _), (x1, y1) in pairwise(pr)),
        "average_precision": sum(
            (x1 - x0) * max(y for x, y in pr if x >= x1 > 0) for (x0, _), (x1, _) in pairwise(pr) if x1
        ),
        "ks": max(abs(y - x) for x, y in roc),
    }
    expected["gini"] = 2 * expected["roc_auc"] - 1
    assert areas_of(of_cases(counted, direction=direction)) == pytest.approx(expected, rel=1e-14, abs=1e-15)


@given(both_classes, directions)
def test_best_thresholds_and_their_ties_match_brute_force(counted, direction):
    rules = {
        "f1": lambda tp, fp, fn, tn: share(2 * tp, 2 * tp + fp + fn) if tp else None,
        "f_beta": lambda tp, fp, fn, tn: share(5 * tp, 5 * tp + fp + 4 * fn) if tp else None,
        "youden": lambda tp, fp, fn, tn: share(tp, tp + fn) - share(fp, fp + tn),
    }
    suggestions = choices_of(of_cases(counted, direction=direction, beta=2.0))
    for key, rule in rules.items():
        values = {threshold: rule(*cells) for threshold, *cells in slow_table(expanded(counted), direction)}
        best = max(value for value in values.values() if value is not None)
        choice = suggestions[key]
        assert (choice.value, choice.ties) == (
            best,
            tuple(threshold for threshold, value in values.items() if value == best),
        )


def test_ties_are_judged_beyond_the_reach_of_floats():
    n = 10**14
    choice = choices_of(of_cases([(1, 3, n), (0, 3, 1), (1, 2, 1), (0, 2, 1), (0, 1, n - 2)]))["youden"]
    assert (choice.ties, choice.value) == ((3.0,), Fraction(n, n + 1) - Fraction(1, n))


def test_only_the_first_twenty_ties_are_listed():
    choice = choices_of(of_cases([(label, score) for score in range(30) for label in (0, 1)]))["youden"]
    assert (choice.ties, choice.tie_count) == (tuple(range(29, 9, -1)), 30)


def assert_agrees_with_scikit_learn(cases, direction):
    labels, scores = np.array(cases).T
    scores = scores if direction == "higher" else -scores
    report = of_cases(cases, direction=(direction,), max_fpr=0.2)
    precision, recall, _ = sk.precision_recall_curve(labels, scores)
    fpr, tpr, _ = sk.roc_curve(labels, scores)
    ours = areas_of(report)
    assert ours["roc_auc"] == pytest.approx(sk.roc_auc_score(labels, scores))
    assert ours["average_precision_step"] == pytest.approx(sk.average_precision_score(labels, scores))
    assert ours["partial_auc_standardized"] == pytest.approx(sk.roc_auc_score(labels, scores, max_fpr=0.2))
    assert report.to_dict()["conventions"]["pr_auc_from_one"]["value"] == pytest.approx(sk.auc(recall, precision))
    assert choices_of(report)["youden"].value == pytest.approx((tpr - fpr).max())


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(("size", "decimals"), [(300, None), (300, 1), (70_000, None), (70_000, 5)])
def test_agrees_with_scikit_learn_on_random_data(size, decimals, direction):
    assert_agrees_with_scikit_learn(random_cases(size, size, 0.4, decimals), direction)


@pytest.mark.parametrize("feature", range(0, 30, 3))
def test_agrees_with_scikit_learn_on_its_breast_cancer_data(feature):
    features, is_benign = load_breast_cancer(return_X_y=True)
    assert_agrees_with_scikit_learn(list(zip(is_benign.tolist(), features[:, feature].tolist(), strict=True)), "lower")


def test_the_size_of_the_parts_changes_nothing(monkeypatch):
    cases = random_cases(1, decimals=2)
    whole = of_cases(cases)
    monkeypatch.setattr(steps, "PART_SIZE", 3)
    in_parts = of_cases(cases)
    assert areas_of(in_parts) == pytest.approx(areas_of(whole))
    for key in ("roc_auc", "average_precision_step"):
        assert ends(in_parts.metrics[key]) == pytest.approx(ends(whole.metrics[key]))
    assert choices_of(in_parts) == choices_of(whole)


@given(counted_cases, directions)
def test_a_count_column_and_row_order_change_nothing(counted, direction):
    options = {"direction": (direction,), "min_recall": 0.6, "cost_fp": 1.0, "cost_fn": 2.0, "max_fpr": 0.3}
    assert figures(of_cases(counted, **options)) == figures(of_cases(expanded(counted)[::-1], **options))


def test_neighbouring_floats_are_distinct_and_signed_zeros_are_not():
    table = of_cases([(1, 0.1 + 0.2), (0, 0.3), (1, -0.0), (0, 0.0)]).threshold_table()
    assert list(map(repr, table["threshold"])) == ["0.30000000000000004", "0.3", "0.0"]


def test_the_outline_of_large_data_is_bounded_and_keeps_the_area():
    report = of_cases(random_cases(2, 60_000, 0.02))
    counts = results_of(report)[Curves].table.outline.counts
    drawn = np.trapezoid(np.append(0, counts.tp / counts.positives), np.append(0, counts.fp / counts.negatives))
    assert len(counts.tp) < 1000
    assert drawn == pytest.approx(areas_of(report)["roc_auc"], abs=5e-4)


@given(
    st.lists(
        st.sampled_from([0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.0, *np.nextafter(1, 2) ** np.arange(9)]), max_size=70
    )
)
def test_sorting_with_order_tells_the_nearest_floats_apart(values):
    ordered, order = SortedScores.with_order(np.array(values, float), None)
    assert ordered.values.tolist() == sorted(values) == [values[place] for place in order]
    assert sorted(order) == list(range(len(values)))
