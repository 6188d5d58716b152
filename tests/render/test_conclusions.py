"""What a report may say, given where its threshold came from and what survives adjustment."""

import re

import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.multitest import multipletests

import fourfold
from fourfold.stats.allowances import Allowance
from tests.support import export, results_of, tables_of, two_scores

LABELS, SCORES = two_scores(1)
MARKERS = {name: 100 * score for name, score in SCORES.items()}


def pair_of(labels, scores, **options):
    return fourfold.evaluate(labels, scores, **options).to_dict()["comparisons"][0]


def everything_said(report):
    return " ".join((str(report) + export(report, "csv").decode()).split())


@pytest.mark.parametrize(("scores", "rule"), [(SCORES, "given"), (MARKERS, "youden")], ids=["probabilities", "markers"])
def test_a_default_threshold_is_never_called_given(scores, rule):
    report = fourfold.evaluate(LABELS, scores)
    assert (report.threshold.rule, report.threshold.is_default) == (rule, True)
    assert "as given" not in everything_said(report)
    assert "by default" in report.prose["methods"]
    typed = fourfold.evaluate(LABELS, scores, threshold=report.threshold.value)
    assert (typed.threshold.is_default, "as given" in str(typed), typed.threshold.on_new_data) == (False, True, None)


def test_a_tuned_threshold_is_called_optimistic_and_says_what_to_expect():
    report = fourfold.evaluate(LABELS, MARKERS["a"])
    expected = report.threshold.on_new_data
    assert report.to_dict()["threshold"]["on_new_data"] == expected
    assert results_of(report).headlines()[0].remark == f"About {expected['recall']:.2f} on new data"
    assert "optimistic" in tables_of(report)["matrix"].notes[0]
    assert "optimistic" in report.prose["methods"]
    assert f"on new data were sensitivity {expected['recall']:.1%}" in report.prose["results"]


@pytest.mark.parametrize(
    ("options", "key", "title"),
    [
        ({"threshold": "max_fpr", "max_fpr": 0.1}, "recall", "TPR at FPR 10%"),
        (
            {"threshold": "min_recall", "min_recall": 0.9, "wording": "clinical"},
            "specificity",
            "Specificity at sensitivity 90%",
        ),
    ],
)
def test_headlines_and_prose_give_the_rate_at_the_target(options, key, title):
    report = fourfold.evaluate(LABELS, SCORES["a"], **options)
    at_target = report.to_dict()["best"][options["threshold"]]["at_target"]
    headline = next(headline for headline in results_of(report).headlines() if headline.key == key)
    assert (headline.title, headline.cell.interval.low) == (title, at_target["low"])
    assert at_target["low"] < report.metrics[key].low
    intervals = re.findall(r"(?i)(?:sensitivity|specificity)[^(,]*\(95% CI ([\d.]+)–", report.prose["results"])
    assert f"{100 * at_target['low']:.1f}" in intervals
    assert f"{100 * report.metrics[key].low:.1f}" not in intervals


@pytest.mark.parametrize(
    ("options", "tested", "rests_on"),
    [
        ({"threshold": 0.5}, ["recall", "specificity"], ["roc_auc"]),
        ({"threshold": "max_fpr"}, ["recall"], ["recall"]),
        ({"threshold": ["max_fpr", "min_specificity"], "min_specificity": 0.9}, ["recall"], ["recall"]),
        ({"threshold": "min_recall", "min_recall": 0.9}, ["specificity"], ["specificity"]),
        ({"threshold": ["max_fpr", "min_specificity"], "min_specificity": 0.8}, [], ["roc_auc"]),
        ({"threshold": ["max_fpr", 0.5]}, [], ["roc_auc"]),
        ({"threshold": ["youden", 0.5]}, [], ["roc_auc"]),
        ({"threshold": "f1"}, [], ["roc_auc"]),
        (
            {"threshold": "max_fpr", "group": np.arange(300) % 2, "choose_on": "0"},
            ["recall", "specificity"],
            ["roc_auc"],
        ),
    ],
    ids=str,
)
def test_which_rates_are_tested_depends_on_where_the_thresholds_came_from(options, tested, rests_on):
    pair = pair_of(LABELS, SCORES, max_fpr=0.1, **options)
    for key in ("recall", "specificity"):
        assert pair[key]["difference"] is not None
        assert (pair[key]["p"] is not None, pair[key]["low"] is not None) == (key in tested, key in tested)
    assert pair["rests_on"] == rests_on


def test_a_yes_no_test_is_not_judged_against_a_tuned_threshold():
    pair = pair_of(LABELS, {"marker": MARKERS["a"], "nurse": SCORES["b"] > 0.5})
    assert (pair["better"], "fixed beforehand" in pair["verdict"]) == (None, True)


def test_a_winner_must_survive_holms_method_and_the_verdict_owns_up_to_the_raw_p():
    rng = np.random.default_rng(0)
    for _ in range(200):
        scores = {name: rng.normal(LABELS * gap) for name, gap in zip("abc", (1.35, 1, 1.2), strict=True)}
        pair = pair_of(LABELS, scores)
        if pair["p"] < 0.05 < pair["p_holm"] and pair["average_precision_step"]["p_holm"] > 0.05:
            break
    assert pair["p"] < 0.05 < pair["p_holm"]
    assert (pair["better"], "evidence" in pair["verdict"]) == (None, False)
    assert f"Chance could still explain the difference in ROC AUC (p = {pair['p']:.3f}, adjusted" in pair["verdict"]
    del scores["c"]
    assert pair_of(LABELS, scores)["better"] in ("a", "b")


def test_what_does_not_decide_is_adjusted_over_all_measures_and_pairs():
    third = np.clip(SCORES["a"] + np.random.default_rng(2).normal(0, 0.1, 300), 0, 1)
    pairs = fourfold.evaluate(LABELS, SCORES | {"c": third}).to_dict()["comparisons"]
    others = [pair[key] for pair in pairs for key in ("recall", "specificity", "average_precision_step")]
    over_all = multipletests([found["p"] for found in others + pairs], method="holm")[1]
    assert [found["p_holm"] for found in others] == pytest.approx(over_all[:9])
    assert [pair["p_holm"] for pair in pairs] == pytest.approx(
        multipletests([pair["p"] for pair in pairs], method="holm")[1]
    )


def test_a_difference_in_average_precision_alone_is_stated_but_names_no_winner():
    rng = np.random.default_rng(3)
    labels = np.arange(3000) < 150
    scores = {"even": rng.normal(1.19 * labels), "spiky": rng.normal(labels * 2.66, 1 + 2 * labels)}
    pair = pair_of(labels, scores)
    assert (pair["p"] > 0.05, pair["better"]) == (True, None)
    assert "evidence that “spiky” has a higher average precision than “even”" in pair["verdict"]


@pytest.mark.parametrize(("lost_negatives", "better"), [(1, "new"), (5, None), (15, None)])
def test_a_yes_no_test_wins_with_one_rate_better_and_neither_worse(lost_negatives, better):
    verdicts = {"old": [True, False, False, False], "new": [True, True, False, True]}
    pair = pair_of([1, 1, 0, 0], verdicts, count=[20, 12, 80, lost_negatives])
    assert pair["better"] == better
    assert "that “new” has a higher recall" in pair["verdict"]


def test_conventional_kappa_is_statsmodels():
    theirs = cohens_kappa(np.array([[23, 4], [7, 29]]))
    ours = fourfold.counts(23, 4, 7, 29, conventional=True).metrics["kappa"]
    assert (ours.low, ours.high, ours.interval.method) == (
        pytest.approx(theirs.kappa_low),
        pytest.approx(theirs.kappa_upp),
        "Wald",
    )


def near_perfect_report(**options):
    rng = np.random.default_rng(4)
    labels = np.arange(80) < 20
    scores = {name: rng.normal(3.2 * labels) for name in "ab"}
    return fourfold.evaluate(labels, scores, threshold=1.5, group=np.arange(80) % 2, **options)


def test_conventional_methods_hold_everywhere_with_nothing_added():
    said = everything_said(near_perfect_report(conventional=True))
    assert [phrase for phrase in ("allowing for", "allowance", "DeLong's logit", "Jeffreys") if phrase in said] == []
    assert all(phrase in said for phrase in ("DeLong, symmetric", "N − 1 chi-squared", "DeLong's unpaired test"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"UNSEEN_AT_CHANCE", "NEAR_PERFECT"}),
        ({"cluster": np.arange(80) // 4}, {"FEW_SUBJECTS"}),
        ({"weight": 1 + np.arange(80) % 7}, {"UNSEEN_CASE", "UNSEEN_WEIGHT"}),
    ],
    ids=["plain", "clusters", "weights"],
)
def test_the_methods_explain_each_allowance_that_was_applied_and_no_other(options, expected):
    document = near_perfect_report(**options).to_dict()
    methods = document.pop("methods")
    explained = {allowance.name for allowance in Allowance if allowance.recipe[1:] in methods}
    intervals = " ".join(re.findall(r"'method': ([^}]*)", str(document)))
    assert expected <= explained == {allowance.name for allowance in Allowance if allowance.subject in intervals}


def test_a_target_that_one_two_valued_score_just_misses_makes_no_winner():
    scores = {"a": [1, 0, 1, 0, 0], "b": [1, 0, 1, 1, 0]}
    pair = pair_of([1, 1, 0, 0, 0], scores, count=[80, 20, 10, 1, 89], threshold="max_fpr", max_fpr=0.1)
    assert (pair["rests_on"], "evidence" in pair["verdict"], pair["specificity"]["p"]) == (["recall"], False, None)


def test_no_yes_no_test_wins_while_its_other_rate_cannot_be_tested():
    pair = pair_of([1] * 30, {"a": [True] * 30, "b": [True] * 15 + [False] * 15})
    assert (pair["better"], "cannot be tested in specificity" in pair["verdict"]) == (None, True)


def test_a_verdict_says_why_an_interval_that_leaves_out_0_is_not_enough():
    pair = pair_of([1] * 20 + [0] * 20, {"a": [True] * 20 + [False] * 20, "b": [True] * 15 + [False] * 25})
    assert (pair["recall"]["low"] > 0, pair["better"]) == (True, None)
    assert "in recall (p = 0.063, adjusted p = 0.125, by an exact test that is stricter" in pair["verdict"]
    assert "could lie in recall" not in pair["verdict"]
