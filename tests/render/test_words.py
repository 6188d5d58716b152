"""The arithmetic, the notices, the verdicts and the paragraph."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn import metrics as sk

import fourfold
from fourfold.render.charts.svg import svg
from fourfold.render.grid import lay_out
from fourfold.stats.counts import Counts
from fourfold.web.examples import EXAMPLES
from tests.support import (
    SIX_CASES,
    analyse,
    as_text,
    choices_of,
    of_cases,
    random_cases,
    results_of,
    tables_of,
    two_scores,
)


def paragraph(report):
    return report.to_dict()["paragraph"]


def test_every_step_of_the_arithmetic_has_the_metrics_value():
    report = fourfold.counts(1200, 14, 15, 58, beta=0.5)
    for key, working in results_of(report).workings.items():
        for step in working.steps[1:-1]:
            python = step.translate(str.maketrans({",": "", "×": "*", "−": "-", "²": "**2"}))
            python = re.sub(r"√(\d+)", r"√(\1)", python).replace("√", "sqrt")
            assert eval(python, {"sqrt": math.sqrt}) == pytest.approx(report.metrics[key].value), step


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (SIX_CASES, []),
        ("1,0.2\n0,0.9\n0,0.6\n", ["auc_below_half"]),
        ("1,0.4\n0,0.3\n0,0.2\n", ["threshold_outside"]),
        ("1,1\n0,0\n0,0\n", ["two_scores"]),
        ("1,0.9\n1,0.2\n1,0.3\n", ["one_class"]),
    ],
)
def test_notices(text, codes):
    assert [notice.code for notice in analyse(text).notices] == codes


def test_the_paragraph_states_the_rule_the_rows_left_out_and_the_methods():
    text = paragraph(analyse(SIX_CASES + "1,NA\n", direction=("lower",), threshold=0.45))
    for fact in ("6 cases, 3 positive", "“score” ≤ 0.45", "1 row (missing score: 1)", "Clopper–Pearson", "Newcombe"):
        assert fact in text
    assert "suggested" not in text


def test_the_paragraph_owns_up_to_a_threshold_picked_from_the_data():
    cases = random_cases(4)
    picked = choices_of(of_cases(cases, min_recall=0.9))["min_recall"].threshold
    assert "suggested by these same data (sensitivity of at least 90%)" in paragraph(
        of_cases(cases, min_recall=0.9, threshold=picked)
    )


def test_no_evidence_of_a_difference_is_not_called_equality():
    rows = [
        (label, score, other, score)
        for (label, score), (_, other) in zip(random_cases(1), random_cases(2), strict=True)
    ]
    rows = [(*row[:3], round(row[3], 1)) for row in rows] + [(1, 0.5, "NA", 0.5)]
    tables = tables_of(analyse(as_text(rows, "label,good,noise,rounded"), score_column=("good", "noise", "rounded")))
    clear, unclear = tables["comparisons"].notes[:2]
    assert re.match("There is evidence that “good” has a higher ROC AUC.* than “noise”", clear)
    assert "That does not make them equal" in unclear
    assert "incomplete: 1." in tables["side_by_side"].notes[0]


def test_yes_no_tests_are_judged_by_sensitivity_and_specificity():
    verdicts = {"old": [True, False, False, False, True], "new": [True, True, False, False, False]}
    report = fourfold.evaluate([1, 1, 1, 0, 0], verdicts, count=[22, 9, 10, 60, 1], wording="clinical")
    verdict = report.to_dict()["comparisons"][0]["verdict"]
    assert verdict.startswith("There is evidence that “new” has a higher sensitivity than “old”.")
    assert ("specificity" in verdict, "AUC" in verdict + paragraph(report)) == (True, False)


def test_the_methods_name_each_interval_that_the_groups_table_uses():
    labels, scores = two_scores(1, 600)
    report = fourfold.evaluate(labels, scores["a"], group=[*range(12)] * 50)
    used = {one.metrics["roc_auc"].interval.method for one in (report, *report.groups.values())}
    assert (len(used) > 1, [method for method in used if method not in report.prose["methods"]]) == (True, [])


def test_the_prose_is_in_a_journals_style():
    results = fourfold.counts(26, 14, 15, 58).prose["results"]
    assert "Sensitivity was 63.4% (95% CI 46.9–77.9)" in results


@pytest.mark.parametrize(
    ("wording", "banned"), [("clinical", r"\b[Rr]ecall\b|(?<![Aa]verage )\b[Pp]recision\b"), ("ml", "ensitivity|PPV")]
)
def test_one_wording_throughout_but_never_in_the_users_names(wording, banned):
    labels, scores = two_scores(1)
    named = dict(zip(("recall", "sensitivity"), scores.values(), strict=True))
    options = {"min_recall": 0.9, "prevalence": 0.1, "bands": 3, "group": [1, 2] * 150, "wording": wording}
    report = fourfold.evaluate(labels, scores, **options)
    text = " ".join((str(report), *(svg(make()) for make in results_of(report).charts().values())))
    assert not re.findall(f".{{0,30}}(?:{banned})", re.sub(r"(?i)precision-recall|\s+", " ", text))
    assert "“recall” minus “sensitivity”" in paragraph(fourfold.evaluate(labels, named, **options))


def test_with_a_stated_prevalence_each_table_says_whose_it_is():
    report = of_cases(random_cases(1), prevalence=0.01, bands=3, probabilities=True, min_precision=0.1)
    tables = results_of(report).tables("text")
    unmarked = {table.key for table in tables if "prevalence" not in table.title + table.population}
    assert unmarked == {"conventions", "settings", "input", "labels"}


def test_other_tools_conventions_are_listed_only_where_they_differ():
    assert "conventions" not in tables_of(fourfold.counts(1, 2, 3, 4))
    listed = tables_of(of_cases([(1, 0.4), (0, 0.4), (1, 0.3), (0, 0.1)]))["conventions"].rows
    assert [row.key for row in listed] == [
        "roc_auc_symmetric",
        "pr_auc_from_one",
        "youden_midpoint",
        "precision_as_zero",
        "f1_as_zero",
        "mcc_as_zero",
    ]
    assert "pr_auc_from_one" not in [row.key for row in tables_of(analyse(SIX_CASES))["conventions"].rows]


def test_the_rating_example_gives_its_published_auc():
    report = analyse(EXAMPLES["ratings"].text(), count_column="count")
    assert (report.counts.total, round(report.metrics["roc_auc"].value, 3)) == (109, 0.893)


def test_the_paragraph_does_not_claim_an_unmet_target_or_understate_what_was_left_out():
    text = paragraph(
        analyse("y,p,n\n0,0.9,1\n1,0.3,1\n0,0.1,1\n1,NA,100\n", count_column="n", threshold=0.3, min_precision=0.99)
    )
    assert "the nearest to PPV of at least 99%" in text
    assert "left out 100 cases" in text


def test_an_interval_that_looks_the_same_elsewhere_is_not_listed():
    rows = tables_of(of_cases([(1, 2, 8 * 10**6), (1, 1, 10**6), (0, 2, 10**6), (0, 1, 9 * 10**6)], threshold=2.0))[
        "conventions"
    ].rows
    assert [row.key for row in rows] == ["pr_auc_from_one", "youden_midpoint"]


def number_in(text):
    return Fraction(text.strip("<>%").replace(",", "")) / (100 if "%" in text else 1)


lopsided = st.sampled_from([0, 1, 7, 80, 2500, 284_315, 10**9])


@given(st.builds(Counts, lopsided, lopsided, lopsided, lopsided), st.sampled_from([None, 0, 1]))
@example(Counts(80, 10, 18, 284_315), None)
def test_no_figure_is_printed_as_a_0_or_1_that_it_is_not_or_outside_its_interval(counts, decimals):
    report = fourfold.counts(*counts, decimals=decimals)
    for row in lay_out(tables_of(report)["metrics"], results_of(report).style).rows:
        if (value := report.metrics[row.source.key].exact) is None:
            continue
        shown = number_in(row.texts[0])
        assert (shown in (0, 1)) == (value in (0, 1)), row
        if " to " in row.texts[1]:
            low, high = map(number_in, row.texts[1].split(" to "))
            assert low <= shown <= high, row


@given(st.builds(Counts, *[st.integers(1, 900)] * 4), st.sampled_from([1e-5, 0.005, 0.3, 0.999]))
@example(Counts(45, 155, 5, 795), 0.005)
def test_natural_frequencies_agree_with_the_rates(counts, prevalence):
    sentence = tables_of(fourfold.counts(*counts, prevalence=prevalence))["at_prevalence"].notes[0]
    total, flagged, real, missed, positives = map(number_in, re.findall(r"\d[\d,]*", sentence))
    rates = (missed / positives, (flagged - real) / (total - positives), positives / total)
    assert rates == pytest.approx((counts.fn / counts.positives, counts.fp / counts.negatives, prevalence), rel=0.05)


def test_with_two_scores_the_paragraph_and_the_tables_say_whose_figures_they_give():
    report = analyse(EXAMPLES["fraud"].text(), score_column=("old_model", "new_model"))
    assert "For “old_model”, sensitivity was" in paragraph(report)
    assert all("old_model" in tables_of(report)[key].title for key in ("matrix", "metrics", "areas", "best"))


def listed_elsewhere(report):
    return {row.key: (row.cells[1].value, row.note) for row in tables_of(report)["conventions"].rows}


def test_where_proc_answers_otherwise_its_answer_is_listed():
    """The expected figures are those of pROC 1.18."""
    falling = listed_elsewhere(of_cases([(1, 0.1), (1, 0.2), (1, 0.8), (0, 0.9), (0, 0.7), (0, 0.3)], max_fpr=0.3))
    assert falling["roc_auc_auto_direction"][0] == pytest.approx(0.7778, abs=5e-5)
    assert falling["partial_auc_below_chance"][0] is None
    tied = listed_elsewhere(of_cases([(score % 2 ^ 1, score) for score in range(1, 7)]))
    assert (tied["youden_midpoint"][0], "3.5 and 1.5" in tied["youden_midpoint"][1]) == (5.5, True)
    assert "roc_auc_auto_direction" not in tied


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("actual", "predicted"), [([1, 0], [0, 0]), ([0, 0], [1, 0])])
def test_where_scikit_learn_gives_a_zero_for_n_a_it_is_listed(actual, predicted):
    tn, fp, fn, tp = sk.confusion_matrix(actual, predicted, labels=[0, 1]).ravel().tolist()
    report = fourfold.counts(tp, fp, fn, tn)
    theirs = {
        "precision": sk.precision_score,
        "recall": sk.recall_score,
        "f1": sk.f1_score,
        "mcc": sk.matthews_corrcoef,
    }
    expected = {
        f"{key}_as_zero": one(actual, predicted) for key, one in theirs.items() if report.metrics[key].value is None
    }
    assert {key: value for key, (value, _) in listed_elsewhere(report).items()} == expected


def test_a_missing_prediction_is_an_incomplete_row_and_no_inconclusive_result():
    text = "truth,a,b\n" + "yes,yes,no\nno,no,no\nyes,yes,yes\nno,yes,no\n" * 3 + "yes,,yes\nno,no,\nyes,unclear,no\n"
    report = analyse(text, label_column="truth", prediction_column=["a", "b"], ignore_prediction="unclear")
    assert "Left out as incomplete: 3." in tables_of(report)["side_by_side"].notes[0]
    assert "missing prediction, 1 positive and 1 negative by the reference: 2" in report.prose["results"]
    flow = results_of(report).charts()["flow"]().description
    assert ("of which 2 were left out" in flow, "Inconclusive: 1 with the condition and 0" in flow) == (True, True)
