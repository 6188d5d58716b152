"""Rows with no label: the question, and the figures under each answer."""

import numpy as np
import pytest
import scipy

import fourfold
from fourfold.stats.labelled_share import LabelledShare
from tests.support import analyse, as_keywords, ends, export, refusal_of, results_of, tables_of

ROLES = {"label_column": "label", "prediction_column": "test", "count_column": "n"}
BIOPSIES = "label,test,n\n1,1,72\n0,1,190\n1,0,3\n0,0,165\n,0,1570\n"
TEST_SET = "label,test,batch,n\n1,1,gold,46\n1,0,gold,4\n0,1,gold,10\n0,0,gold,40\n"
VERSIONS = TEST_SET + ",1,v1,1400\n,0,v1,600\n,1,v2,776\n,0,v2,224\n"
BY_CLASS = ROLES | {"unlabelled": "by-class", "group_column": "batch"}
BY_RESULT = ROLES | {"unlabelled": "by-result"}


def verified(cut_off=1.0):
    """Labels of which most below the cut-off are missing, and scores."""
    rng = np.random.default_rng(1)
    truth = rng.random(3000) < 0.2
    scores = (1.6 * truth + rng.standard_normal(3000)).round(1)
    return np.where((scores >= cut_off) | (rng.random(3000) < 0.15), truth, np.nan), scores


def test_the_question_says_how_lopsided_the_labels_are_and_each_answer_works():
    (doubt,) = refusal_of(BIOPSIES, **ROLES).problems
    assert "all of the 262 where “test” is positive, but for 168 of the 1,738 (9.7%)" in doubt.message
    assert not doubt.likely
    recalls = [analyse(BIOPSIES, **ROLES, **as_keywords(answer.options)).metrics["recall"] for answer in doubt.answers]
    assert [recall.value for recall in recalls] == pytest.approx([72 / (72 + 3 * 1738 / 168), 0.96, 0.96])


@pytest.mark.parametrize(
    ("rows", "is_asked"),
    [
        (",0,19,\n", False),
        (",0,20,\n", True),
        (",0,50,\n,1,50,\n", False),
        (",0,50,\n,1,51,\n", True),
        (",,500,\n", False),
    ],
)
def test_when_it_is_asked(rows, is_asked):
    text = "label,test,n,note\n1,1,40,\n0,1,10,\n1,0,10,\n0,0,40,\n" + rows
    if is_asked:
        assert refusal_of(text, **ROLES).problems[0].field == "unlabelled"
    else:
        assert analyse(text, **ROLES).counts.total == 100


def test_arrays_are_asked_too_and_the_cut_off_is_named():
    with pytest.raises(fourfold.InputError, match="is 1 or more"):
        fourfold.evaluate(*verified())


def test_the_rank_sum_test_is_scipys():
    rng = np.random.default_rng(2)
    values = rng.integers(0, 6, 200).astype(float)
    has_label = rng.random(200) < 0.3 + values / 20
    expected = scipy.stats.mannwhitneyu(values[has_label], values[~has_label], use_continuity=False).pvalue
    assert LabelledShare.of(values, has_label, np.ones(200)).p() == pytest.approx(expected)


def test_by_result_keeps_the_predictive_values_and_says_what_it_did():
    report = analyse(BIOPSIES, **BY_RESULT)
    assert ends(report.metrics["npv"]) == pytest.approx(tuple(scipy.stats.binomtest(165, 168).proportion_ci()))
    found = report.to_dict()
    assert found["corrected"] == {
        "rows": 2000,
        "flagged": pytest.approx(0.131),
        "prevalence": found["metrics"]["prevalence"],
    }
    assert "corrected totals" in found["results"]
    assert "Begg and Greenes" in found["methods"]
    boxes = [" ".join(caption.lines) for caption in results_of(report).charts()["flow"]().captions]
    assert {"Test negative n = 1,738", "Target condition present: 3 absent: 165 No reference standard: 1,570"} <= set(
        boxes
    )


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("threshold", [0.3, 1.0, 1.8])
def test_the_weights_follow_the_cut_off_that_was_really_used(threshold, sign):
    labels, scores = verified()
    has_label = ~np.isnan(labels)
    stratum = (scores >= threshold) + 2 * (scores >= 1)
    weight = np.array([1 / has_label[stratum == own].mean() for own in stratum])
    options = {"threshold": sign * threshold, "direction": "higher" if sign > 0 else "lower"}
    found = fourfold.evaluate(labels, sign * scores, unlabelled="by-result", **options)
    expected = fourfold.evaluate(labels[has_label], sign * scores[has_label], weight=weight[has_label], **options)
    for key in ("recall", "specificity", "roc_auc"):
        assert found.metrics[key].value == pytest.approx(expected.metrics[key].value)
    assert ("also changed at" in found.prose["methods"]) == (threshold != 1)


def test_a_rule_may_choose_the_threshold_only_on_fully_labelled_rows():
    labels, scores = verified()
    with pytest.raises(fourfold.InputError) as caught:
        fourfold.evaluate(labels, scores, unlabelled="by-result")
    assert caught.value.problems[0].field == "threshold"
    split = np.where(np.arange(3000) < 1000, "early", "late")
    options = {"split": split, "choose_on": "early", "unlabelled": "by-result"}
    with pytest.raises(fourfold.InputError, match="Give a number"):
        fourfold.evaluate(labels, scores, **options)
    labels[:1000] = np.nan_to_num(labels[:1000])
    assert fourfold.evaluate(labels, scores, **options).counts.total == pytest.approx(2000)


def test_a_result_with_no_label_is_refused_and_leaves_a_group_without_figures():
    assert "“test” is negative (900 in all)" in str(refusal_of("label,test,n\n1,1,7\n0,1,9\n,0,900\n", **BY_RESULT))
    text = "label,test,site,n\n1,1,a,30\n0,1,a,10\n1,0,a,2\n0,0,a,18\n,0,a,80\n1,1,b,5\n0,1,b,5\n,0,b,50\n"
    found = analyse(text, **BY_RESULT, group_column="site").to_dict()
    first, second = found["groups"]
    assert first["metrics"]["recall"]["value"] == pytest.approx(30 / 40)
    assert first["corrected"]["prevalence"]["value"] == pytest.approx(40 / 140)
    assert second["metrics"]["recall"]["value"] is second["corrected"]["prevalence"]["value"] is None
    assert "group_not_corrected" in [notice["code"] for notice in found["notices"]]


def test_by_class_has_lang_and_reiczigels_limits():
    report = analyse(TEST_SET + ",1,v1,1400\n,0,v1,600\n", **BY_CLASS)
    z = scipy.stats.norm.ppf(0.975)
    q, se, sp = (1400 + z * z / 2) / (2000 + z * z), 47 / 52, 41 / 52
    p = (q + sp - 1) / (se + sp - 1)
    variance = q * (1 - q) / (2000 + z * z) + p**2 * se * (1 - se) / 52 + (1 - p) ** 2 * sp * (1 - sp) / 52
    centre = p + 2 * z * z * (p * se * (1 - se) - (1 - p) * sp * (1 - sp)) / 52
    reach = z * variance**0.5 / (se + sp - 1)
    estimate = report.metrics["corrected_prevalence"]
    assert (estimate.value, *ends(estimate)) == pytest.approx((0.5 / 0.72, centre - reach, centre + reach))
    assert report.metrics["recall"].value == 0.92


def test_two_versions_are_compared_in_every_output():
    report = analyse(VERSIONS, **BY_CLASS)
    found = report.to_dict()
    assert found["groups"] == found["groupings"][0]["groups"]
    assert [(group["input"]["rows"], group["corrected"]["rows"]) for group in found["groups"]] == [
        (100, 0),
        (0, 2000),
        (0, 1000),
    ]
    entry = found["group_comparisons"][1]
    difference = entry["prevalence"]
    assert (entry["group"], difference["reference"]) == ("v2", "v1")
    assert difference["difference"] == pytest.approx(0.076 / 0.72)
    assert 0 < difference["low"] < difference["difference"] < difference["high"] < 0.2
    verdict = "10.6 percentage points higher in “v2”"
    assert verdict in found["results"]
    assert verdict in tables_of(report)["corrected_groups"].notes[0]
    assert b"corrected_groups" in export(report, "csv")
    turned = analyse(VERSIONS, **BY_CLASS, reference_group="v2").to_dict()["group_comparisons"][1]["prevalence"]
    assert (turned["low"], turned["high"]) == pytest.approx((-difference["high"], -difference["low"]))


@pytest.mark.parametrize("flagged", [660, 665, 700, 730, 734, 736, 740])
def test_the_interval_of_a_difference_agrees_with_its_test(flagged):
    text = TEST_SET + f",1,v1,1400\n,0,v1,600\n,1,v2,{flagged}\n,0,v2,{1000 - flagged}\n"
    difference = analyse(text, **BY_CLASS).to_dict()["group_comparisons"][1]["prevalence"]
    assert (difference["p"] < 0.05) == (not difference["low"] <= 0 <= difference["high"])


def test_by_class_says_when_it_cannot_be_trusted():
    at_chance = analyse("label,test,batch,n\n1,1,g,6\n1,0,g,4\n0,1,g,4\n0,0,g,6\n,1,v,70\n,0,v,30\n", **BY_CLASS)
    assert "better than chance" in at_chance.metrics["corrected_prevalence"].reason
    tuned = fourfold.evaluate(*verified(), unlabelled="by-class", threshold="youden")
    assert "chosen on the labelled rows" in tuned.metrics["corrected_prevalence"].reason
    beyond = analyse(TEST_SET + ",1,v1,970\n,0,v1,30\n", **BY_CLASS)
    assert beyond.metrics["corrected_prevalence"].value == 1
    assert "rates_may_differ" in [notice.code for notice in beyond.notices]
