"""Requirements are a release gate: none may pass wrongly."""

import io
from fractions import Fraction

import docx
import numpy as np
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import fourfold
from fourfold.cli import main
from tests.support import export, parsed_csv, two_scores

LABELS, SCORES = two_scores(1)
SITES = np.array(["north", "south", "east"] * 100)
PHASES = np.array(["old"] * 150 + ["new"] * 150)
NINE_OF_TEN = ([1] * 10 + [0] * 10, [True] * 9 + [False] * 11)


def ruling(text, labels=LABELS, scores=SCORES["a"], **options):
    """The requirement's JSON, and the whole report's."""
    report = fourfold.evaluate(labels, scores, require=text, **options)
    document = report.to_dict()
    (found,) = document["requirements"]
    assert report.passed is document["passed"] is found["met"]
    return found, document


@pytest.mark.parametrize(
    ("text", "is_met"),
    [
        ("recall >= 90%", True),
        ("Sensitivity≥0.9", True),
        ("recall > 90%", False),
        ("recall <= 9/10", True),
        ("fnr < 10%", False),
        ("recall >= 0.90000000000000000001", False),
        ("recall.low >= 55%", True),  # Clopper and Pearson's is 55.5%
        ("recall.low >= 56%", False),
        ("lr_positive >= 0", False),
        ("lr_positive.high <= 1e20", False),
    ],
)
def test_the_boundary_is_exact_and_what_is_missing_meets_nothing(text, is_met):
    assert ruling(text, *NINE_OF_TEN)[0]["met"] is is_met


def test_the_last_bits_of_a_float_decide_nothing():
    cases = ([0, 0, 1, 0, 0, 0], [1, 2, 3.5, 3, 4, 5])  # the ROC AUC is 3/5
    assert ruling("gini >= 0.2", *cases)[0]["met"]
    assert not ruling("gini < 0.2", *cases)[0]["met"]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("recal.low >= 90%", {}, "Did you mean “recall.low”"),
        ("groups.recall >= 90%", {}, "Did you mean “group.recall”"),
        ("recall >= 90", {}, "Write 90%"),
        ("fpr <= 1", {}, "Write 1%"),
        ("difference.recall > -1", {}, "Write -1%"),
        ("recall = 90%", {}, "one of >="),
        ("recall >= nan", {}, "Write the number"),
        ("ks.low > 0.1", {}, "no confidence limits"),
        ("group.recall > 0.1", {}, "no groups"),
        ("difference.roc_auc > 0", {}, "only one test"),
        ("stability.psi < 0.1", {}, "split"),
        ("corrected.prevalence < 0.1", {}, "no label"),
        ("partial_auc > 0", {}, "largest false positive rate"),
        ("recall > 0.1", {"threshold": "youden", "max_fpr": 0.1}, "too easily"),
        ("fpr <= 0.1", {"threshold": "max_fpr", "max_fpr": 0.1}, "too easily"),
        ("precision > 0.1", {"threshold": "max_fpr", "max_fpr": 0.1}, "too easily"),
        ("group.recall > 0.1", {"threshold": "max_fpr", "max_fpr": 0.1, "group": SITES}, "too easily"),
        ("difference.recall > 0", {"scores": SCORES, "threshold": {"b": "f1"}}, "“b” was chosen"),
        ("difference.recall > 0", {"scores": SCORES, "threshold": {"a": "max_fpr"}, "max_fpr": 0.1}, "“a” was"),
    ],
)
def test_refusals(text, options, words):
    with pytest.raises(fourfold.InputError, match=words) as caught:
        ruling(text, **options)
    assert caught.value.problems[0].field == "require"


def test_a_rate_at_a_matched_threshold_is_judged_at_the_target():
    found, document = ruling("fpr.high <= 90%", threshold="min_recall", min_recall=0.8)
    assert found["value"] == pytest.approx(1 - document["best"]["min_recall"]["at_target"]["low"])
    assert found["value"] > document["metrics"]["fpr"]["high"]
    assert ruling("auc > 0.5", threshold="youden")[0]["met"]


@pytest.mark.parametrize("options", [{}, {"threshold": "max_fpr", "max_fpr": 0.1}])
def test_a_difference_is_the_worst_of_the_first_test_against_each_other(options):
    scores = SCORES | {"c": SCORES["a"][::-1]}
    found, document = ruling("difference.fnr.high < 50%", scores=scores, **options)
    assert found["value"] == -document["comparisons"][0]["recall"]["low"]
    assert found["whose"] == "“a” minus “b”"


def test_the_worst_group_of_any_column_decides_and_the_derivation_is_not_one():
    options = {"group": {"site": SITES, "phase": PHASES}, "split": PHASES, "choose_on": "old"}
    found, document = ruling("group.recall >= 10%", **options)
    is_flagged = SCORES["a"] >= document["threshold"]["value"]
    recalls = {site: is_flagged[LABELS & (site == SITES) & (PHASES == "new")].mean() for site in set(SITES)}
    assert found["value"] == pytest.approx(min(recalls.values()))
    assert min(recalls, key=recalls.get) in found["whose"]
    upside_down = np.where(PHASES == "old", 1 - SCORES["a"], SCORES["a"])
    assert ruling("group.roc_auc > 0.6", scores=upside_down, group=PHASES, choose_on="old", threshold=0.5)[0]["met"]


def test_a_group_with_only_derivation_rows_is_not_judged():
    sites = np.where(PHASES == "old", "pilot", SITES)
    assert ruling("group.recall >= 10%", group=sites, split=PHASES, choose_on="old")[0]["met"]


def test_a_group_without_the_figure_meets_nothing():
    sites = np.where(LABELS, "north", SITES)
    found, _ = ruling("group.recall >= 0", group=sites)
    assert (found["met"], found["value"], found["reason"]) == (False, None, "no actual positives")


def test_precision_is_judged_at_the_stated_prevalence():
    found, document = ruling("precision >= 50%", prevalence="1%")
    recall, fpr = (Fraction(document["metrics"][key]["value"]) for key in ("recall", "fpr"))
    assert found["value"] == pytest.approx(recall / (recall + 99 * fpr))
    assert document["metrics"]["precision"]["value"] > 0.5 > found["value"]
    assert found["where"] == "at a prevalence of 1%"
    assert not ruling("group.precision >= 50%", prevalence="1%", group=SITES)[0]["met"]
    assert ruling("accuracy > 0.5", prevalence="1%")[0]["where"] == "at the sample's prevalence"


def test_stability_and_the_corrected_prevalence():
    found, document = ruling("stability.psi < 0.9", split=PHASES, choose_on="old")
    assert found["value"] == document["stability"]["psi"]
    labels = [int(label) for label in LABELS[:150]] + [None] * 150
    found, document = ruling("corrected.prevalence.high < 90%", labels, unlabelled="by-class")
    assert found["value"] == document["corrected"]["prevalence"]["high"]
    found, document = ruling("group.corrected.prevalence < 90%", labels, unlabelled="by-class", group=SITES)
    assert found["value"] == max(group["corrected"]["prevalence"]["value"] for group in document["groups"])


def test_every_report_leads_with_the_first_tests_result():
    report = fourfold.evaluate(LABELS, SCORES, require=["auc > 0.8", "recall > 99%"]).scores["b"]
    assert report.metrics["roc_auc"].value < 0.8
    verdict = "Acceptance criteria: not passed (1 of 2 met)"
    assert repr(report).startswith(verdict)
    assert docx.Document(io.BytesIO(export(report, "docx"))).paragraphs[1].text == verdict
    assert verdict in PdfReader(io.BytesIO(export(report, "pdf"))).pages[0].extract_text()
    lines, _ = parsed_csv(export(report, "csv"))
    results = {line["key"]: line["value"] for line in lines if line["measure"] == "result"}
    assert results == {"auc > 0.8": "Met", "recall > 99%": "Not met", "passed": "Not met"}
    assert (
        "first test, “a”, the acceptance criteria were not all met. Not met: sensitivity >" in report.prose["results"]
    )
    assert fourfold.evaluate(LABELS, SCORES).passed is None


@pytest.mark.parametrize(("text", "status"), [("recall >= 50%", 0), ("recall > 50%", 1), ("group.recall > 0", 2)])
def test_the_exit_status(tmp_path, text, status):
    output = tmp_path / "report.json"
    arguments = ["analyze", "-", "--require", text, "--output", str(output)]
    assert CliRunner().invoke(main, arguments, "label,score\n1,0.9\n1,0.2\n0,0.1\n0,0.3\n").exit_code == status
    assert output.exists() == (status < 2)
