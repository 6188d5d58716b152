"""Thresholds come from the derivation rows, and every other figure from the rest."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import fourfold
from tests.support import flattened, tables_of, two_scores

LABELS, SCORES = two_scores(7, 900)
SCORE = SCORES["a"]
SAMPLE = np.resize(["dev", "test", "later"], 900)
IS_DEV = SAMPLE == "dev"
SITE = np.random.default_rng(8).choice(["east", "west"], 900)


def validated(scores=SCORE, labels=LABELS, **options):
    return fourfold.evaluate(labels, scores, split=SAMPLE, choose_on="dev", **options).to_dict()


def alone(rows, scores=SCORE, **options):
    given = {role: column[rows] for role, column in options.items() if isinstance(column, np.ndarray)}
    return fourfold.evaluate(LABELS[rows], scores[rows], **options | given).to_dict()


@pytest.mark.parametrize("roles", [(), ("weight",), ("count",), ("group",)], ids=str)
@pytest.mark.parametrize("threshold", ["youden", 0.4])
def test_each_side_equals_its_rows_analysed_alone(roles, threshold):
    rng = np.random.default_rng(6)
    columns = {"weight": rng.lognormal(size=900), "count": rng.integers(1, 4, 900), "group": SITE}
    given = {role: columns[role] for role in roles}
    found = validated(threshold=threshold, **given)
    chosen = alone(IS_DEV, threshold=threshold, **given)
    assert (found["threshold"]["value"], found["best"]) == (chosen["threshold"]["value"], chosen["best"])
    assert found["derivation"]["counts"] == pytest.approx(chosen["counts"])
    rest = alone(~IS_DEV, threshold=chosen["threshold"]["value"], **given)
    for part in ("counts", "metrics", "groups") if "group" in roles else ("counts", "metrics"):
        assert flattened(found[part]) == pytest.approx(flattened(rest[part]))


def test_the_validation_labels_cannot_move_a_threshold_or_a_cut():
    scrambled = np.where(IS_DEV, LABELS, ~LABELS)
    first, second = (validated(labels=labels, threshold="f1", bands=5) for labels in (LABELS, scrambled))
    assert first["threshold"]["value"] == second["threshold"]["value"]
    assert [band["threshold"] for band in first["bands"]] == [band["threshold"] for band in second["bands"]]


def test_tests_are_compared_on_the_validation_rows():
    (pair,) = validated(SCORES)["comparisons"]
    gap = roc_auc_score(LABELS[~IS_DEV], SCORES["a"][~IS_DEV]) - roc_auc_score(LABELS[~IS_DEV], SCORES["b"][~IS_DEV])
    assert pair["difference"] == pytest.approx(gap)


def test_each_sample_has_its_own_gini_and_calibration():
    for sample in validated(probabilities=True)["samples"]:
        rows = sample["name"] == SAMPLE
        assert sample["metrics"]["gini"]["value"] == pytest.approx(2 * roc_auc_score(LABELS[rows], SCORE[rows]) - 1)
        assert sample["calibration"]["brier"]["value"] == pytest.approx(np.mean((SCORE[rows] - LABELS[rows]) ** 2))


def test_a_tuned_rate_is_set_against_its_promise_and_a_typed_one_against_itself():
    tuned = validated(threshold="youden")
    promised = tuned["derivation"]["on_new_data"]["recall"]
    assert tuned["changes"]["recall"]["difference"] == pytest.approx(tuned["metrics"]["recall"]["value"] - promised)
    assert promised != tuned["derivation"]["metrics"]["recall"]["value"]
    typed = validated(threshold=0.4)
    change = typed["metrics"]["recall"]["value"] - typed["derivation"]["metrics"]["recall"]["value"]
    assert (typed["changes"]["recall"]["difference"], typed["derivation"]["on_new_data"]) == (
        pytest.approx(change),
        None,
    )


def test_the_verdict_says_what_fell_and_claims_nothing_otherwise():
    noise = np.random.default_rng(1).permutation(SCORE)
    assert "has a lower ROC AUC" in validated(np.where(IS_DEV, SCORE, noise), threshold=0.4)["validation_verdict"]
    assert validated(threshold=0.4)["validation_verdict"].startswith("These data do not show a change")


@pytest.mark.parametrize("shift", [0, 0.2, 5])
def test_the_stability_index_is_its_formula_with_half_a_case_in_an_empty_band(shift):
    moved = np.where(IS_DEV, SCORE, SCORE + shift)
    cuts = [0.2, 0.4, 0.6]
    shares = []
    for rows in (IS_DEV, ~IS_DEV):
        cases = np.bincount(np.digitize(moved[rows], cuts), minlength=4)
        shares.append(np.where(cases, cases, 0.5) / rows.sum())
    derivation, validation = shares
    psi = np.sum((validation - derivation) * np.log(validation / derivation))
    assert validated(moved, cut=cuts, threshold=0.5)["stability"]["psi"] == pytest.approx(psi)


def test_a_band_has_its_share_of_each_side_and_its_mean_score():
    bands = validated(cut="0.2; 0.4; 0.6")["bands"]
    band_of_row = 3 - np.digitize(SCORE, [0.2, 0.4, 0.6])
    assert len(bands) == 4
    for place, band in enumerate(bands):
        inside = band_of_row == place
        expected = (inside[~IS_DEV].mean(), inside[IS_DEV].mean(), SCORE[inside & ~IS_DEV].mean())
        assert (band["share"], band["derivation_share"], band["mean_score"]) == pytest.approx(expected)


def test_the_table_names_both_sides_and_the_prose_leads_with_the_validation():
    report = fourfold.evaluate(LABELS, SCORE, split=SAMPLE, choose_on="dev", threshold=0.4)
    table = tables_of(report)["validation"]
    assert [column.title for column in table.columns[:2]] == ["Derivation: “dev”", "Validation: “later” and “test”"]
    assert [cell.value for cell in table.rows[0].cells[:2]] == [300, 600]
    results = report.prose["results"]
    assert results.index("analysed 600 cases") < results.index("In the derivation")


@pytest.mark.parametrize("answer", ["by-result", "by-class"])
def test_the_stability_index_counts_every_score_whether_or_not_it_has_a_label(answer):
    has_label = (SCORE >= 0.5) | (np.arange(900) % 5 == 0)
    labels = [label if known else None for label, known in zip(LABELS.tolist(), has_label, strict=True)]
    found = validated(labels=labels, threshold=0.5, unlabelled=answer)
    assert found["stability"] == pytest.approx(validated(threshold=0.5)["stability"])


def test_a_sample_with_no_labels_yet_has_its_stability_but_is_not_called_validated():
    labels = [None if sample == "later" else label for label, sample in zip(LABELS.tolist(), SAMPLE, strict=True)]
    report = fourfold.evaluate(labels, SCORE, split=SAMPLE, choose_on="dev", unlabelled="by-class", probabilities=True)
    found = report.to_dict()
    assert found["input"]["samples"] == ["test"]
    assert [sample["psi"] for sample in found["samples"]] == [sample["psi"] for sample in validated()["samples"]]
    assert "no case has a label" in repr(report)


def test_subjects_on_both_sides_of_the_split_are_pointed_out():
    def codes(cluster):
        return [notice["code"] for notice in validated(cluster=cluster)["notices"]]

    assert "shared_subjects" in codes(np.arange(900) // 3)
    assert "shared_subjects" not in codes(np.arange(900) % 450)


def test_rows_with_neither_a_label_nor_a_result_are_not_called_negative():
    labels = [True, False] * 20 + [None] * 60
    verdicts = [True, False] * 20 + [True, False, None] * 20
    results = fourfold.evaluate(labels, verdicts, unlabelled="by-class").prose["results"]
    assert "0 positive and 0 negative by the reference and 20 with no label" in results
