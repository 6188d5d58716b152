"""Whole jobs, from the first page to what the user takes away."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score, roc_curve

import fourfold
from fourfold.web.examples import EXAMPLES
from tests.browser.steps import back, confirm, download, open_data, open_view, pdf_text, press, upload
from tests.support import SIX_CASES, workbook

FIXTURES = Path(__file__).parents[1] / "fixtures"
MARKERS = pd.read_csv(FIXTURES / "markers.csv")


def test_homework_on_a_phone(open_page):
    page = open_page("/", 360, 640, is_mobile=True, has_touch=True)
    for name, count in {
        "True positives": "45",
        "False positives": "15",
        "False negatives": "5",
        "True negatives": "135",
    }.items():
        page.get_by_label(name).fill(count)
    expect(page.locator(".headline .figure")).to_have_text(["90.00%", "10.00%", "75.00%"])
    expect(page.locator("#margin-total")).to_have_text("200")
    for part in ("#headline-recall", "#tn"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".steps").first).to_have_text("TP / (TP + FN) = 45 / (45 + 5) = 45 / 50 = 90.00%")
    assert "75.00%" in pdf_text(page)
    assert b"metrics,precision,Positive predictive value (precision),value,0.75," in download(page, "Download CSV")
    page.locator("#table-metrics").get_by_role("link", name="Specificity", exact=True).tap()
    expect(page.locator("#specificity")).to_be_in_viewport()
    back(page)
    expect(page.locator("#tn")).to_have_value("135")


def test_three_markers_to_a_figure_a_table_and_a_paragraph(open_page, tmp_path):
    sheet = MARKERS.assign(label=MARKERS.label.map({0: "Good", 1: "Poor"})).drop(columns="risk")
    (path := tmp_path / "study.xlsx").write_bytes(
        workbook({"Patients": [["outcome", "smooth", "grade", "falling"], *sheet.to_numpy().tolist()]})
    )
    page = open_page("/dataset")
    upload(page, path)
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Label Poor: positive").check()
    confirm(page)
    with page.expect_event("load"):
        page.get_by_role("link", name="Flip: lower scores mean positive").click()
    expect(page.locator(".tabs [aria-current]")).to_have_text("Compare")
    expect(page.locator("#table-scores")).to_contain_text(f"{roc_auc_score(MARKERS.label, -MARKERS.falling):.4f}")
    expect(page.locator(".verdict").first).to_contain_text("evidence that “smooth” has a higher ROC AUC")
    assert download(page, "PNG of ROC curves compared").startswith(b"\x89PNG")

    open_data(page)
    page.get_by_label("grade", exact=True).select_option("Not used")
    confirm(page)
    expect(page.locator(".verdict")).to_have_count(1)
    open_view(page, "For a paper")
    expect(page.locator("#methods-text")).to_contain_text("chosen by default for the best Youden's J on these data")
    expect(page.locator("#results-text")).to_contain_text("“falling” (lower values positive)")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy results").click()
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#results-text")
    page.get_by_role("button", name="Copy table: Diagnostic accuracy").click()
    copied = page.evaluate(
        "navigator.clipboard.read().then(async ([item]) => (await item.getType('text/html')).text())"
    )
    assert ("<td>Sensitivity</td>" in copied, "href" in copied) == (True, False)
    assert download(page, "Download for Word").startswith(b"PK")
    assert "smooth minus falling" in pdf_text(page)


def test_a_menu_overrules_an_earlier_answer_and_a_double_click_uploads_once(open_page):
    page, sent = open_page("/dataset"), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    page.fill("#paste", "y,old,new,sample_weight\n1,.9,.8,1\n0,.7,.6,9\n1,.3,.7,1\n0,.1,.2,9\n")
    with page.expect_event("load"):
        page.get_by_role("button", name="Calculate Now").dblclick()
    assert len(sent) == 1
    page.get_by_role("radio", name="Compare").check()
    page.get_by_role("radio", name="Every case counts the same").check()
    page.get_by_label("old", exact=True).select_option("Not used")
    page.get_by_label("sample_weight", exact=True).select_option("Sampling weight")
    confirm(page)
    expect(page.locator("h1")).to_have_text("new against y")
    expect(page.locator("#headline-precision")).to_have_text(f"{2 / 11:.4f}")


def test_sites_then_a_validation_cohort(open_page):
    page = open_page("/dataset")
    press(page, "A marker at four sites")
    open_view(page, "Groups")
    expect(page.locator(".table-groups tbody th")).to_have_text(
        ["East", "North Reference.", "South", "West", "Mean Of 4 groups."]
    )
    page.select_option("#choose_on", label="derivation")
    press(page, "Choose and validate")
    expect(page.locator("#origin")).to_contain_text("on “derivation”")
    assert "derivation" not in page.url
    expect(page.locator(".table-validation thead")).to_contain_text("Validation: “validation”")
    expect(page.locator(".table-groups tbody th")).to_have_count(5)
    assert "These groups have the validation rows only" in " ".join(pdf_text(page).split())


def test_each_model_at_the_same_false_positive_rate(open_page):
    page = open_page("/dataset")
    press(page, "Two fraud models")
    open_view(page, "Compare")
    page.get_by_text("Give each the same kind of threshold").click()
    page.get_by_label("False positive rate", exact=True).fill("1%")
    press(page, "Each at this FPR")
    cases = pd.read_csv(io.StringIO(EXAMPLES["fraud"].text()))
    for name in ("new_model", "old_model"):
        fpr, recall, _ = roc_curve(cases.fraud, cases[name])
        cell = page.locator("#table-side_by_side").get_by_role("row", name=name).locator("td").nth(1)
        expect(cell).to_contain_text(f"{recall[fpr <= 0.01].max():.4f} (")
    expect(page.locator(".verdict")).to_contain_text("recall at a false positive rate of 1%")
    open_view(page, "Results")
    expect(page.locator(".headline").first).to_contain_text("TPR at FPR 1%")
    page.get_by_role("link", name="Best J", exact=True).first.click()
    expect(page.locator(".headline").first).to_contain_text(re.compile(r"About 0\.\d\d on new data"))
    expect(page.locator("#origin")).to_contain_text("optimistic")


def test_conventional_methods_and_a_prevalence_reach_every_view(open_page):
    cases = pd.read_csv(io.StringIO(EXAMPLES["fraud"].text()))
    options = {"probabilities": True, "prevalence": 0.01, "conventional": True}
    expected = fourfold.evaluate(cases.fraud, cases.new_model, **options).to_dict()
    page = open_page("/dataset")
    press(page, "Two fraud models")
    page.get_by_text("Settings", exact=True).click()
    page.get_by_label("Conventional methods").check()
    press(page, "Apply settings")
    expect(page.locator(".headline").nth(3)).to_contain_text(f"{expected['metrics']['roc_auc']['low']:.4f} to")
    open_view(page, "Calibration")
    page.get_by_label("Real prevalence").fill("1%")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#table-calibration")).to_contain_text(f"{expected['calibration']['intercept']['value']:.4f}")
    open_view(page, "For a paper")
    expect(page.locator("#methods-text")).to_contain_text(re.compile("prevalence of 1%.*DeLong, symmetric"))


def test_two_million_transactions_to_500_reviews_a_day(open_page, tmp_path):
    rng = np.random.default_rng(1)
    fraud = rng.random(2_000_000) < 0.002
    scores = 1 / (1 + np.exp(4 - rng.standard_normal(len(fraud)) - 2.5 * fraud))
    pl.DataFrame({"is_fraud": fraud, "score": scores}).with_row_index("txn_id").write_csv(
        path := tmp_path / "month.csv"
    )
    page = open_page("/dataset")
    page.set_input_files("#file", path)
    page.get_by_role("button", name="Calculate Now").click()
    expect(page.locator("#intake .upload")).to_be_visible()
    confirm(page)
    open_view(page, "Choose a threshold")
    page.get_by_label("Most alerts").fill("500")
    page.get_by_label("Volume").fill("80,000")
    page.get_by_role("button", name="Find thresholds").click()
    page.get_by_role("row", name="At most 500 alerts").locator("td").last.click()

    flagged = np.argsort(-scores)[: 500 * len(scores) // 80_000]
    best = scores[flagged][fraud[flagged]].min()
    expect(page.locator("#threshold")).to_have_attribute("placeholder", repr(float(best)))
    expect(page.get_by_role("row", name="In use")).to_contain_text(f"{fraud[flagged].sum():,}")
    assert "threshold=max_flagged" in page.url
    assert "At most 500 alerts" in pdf_text(page)


def test_a_paste_with_script_off(open_page):
    page = open_page("/dataset", java_script_enabled=False)
    page.fill("#paste", SIX_CASES + "1,abc")
    press(page, "Calculate Now")
    expect(page.locator(".doubt")).to_contain_text("Line 8: 1,abc")
    page.fill("#paste", page.input_value("#paste").replace("abc", "0.8"))
    press(page, "Calculate Now")
    expect(page.locator("#slider")).to_be_hidden()
    page.locator("#thresholds").get_by_role("link", name="0.3", exact=True).click()
    page.reload()
    expect(page.locator("#headline-recall")).to_have_text("1.0000")
    table = download(page, "Download CSV").decode().partition("\r\n\r\n")[2]
    assert [row["tp"] for row in csv.DictReader(io.StringIO(table))] == list("1223344")
    assert "“score” ≥ 0.3" in pdf_text(page)
    back(page)
    expect(page.locator("#headline-recall")).to_have_text("0.7500")
    press(page, "Delete these data now")
    back(page)
    expect(page.locator("h1")).to_have_text("These data are no longer here")


@pytest.mark.parametrize(
    "writer", ["pandas", "numpy", *(f"libreoffice.{ending}" for ending in ("xlsx", "xls", "ods", "csv"))]
)
def test_files_from_other_programs_load(open_page, tmp_path, writer):
    cases, path = MARKERS[["label", "risk"]].head(40), tmp_path / "cases.txt"
    cases.to_csv(path) if writer == "pandas" else np.savetxt(path, cases)
    page = open_page("/dataset")
    upload(page, FIXTURES / writer, positive="malade") if "." in writer else upload(page, path)
    if "." in writer:
        confirm(page)
    expect(page.locator("#headline-roc_auc")).to_have_text(f"{roc_auc_score(cases.label, cases.risk):.4f}")


@pytest.mark.parametrize("gesture", ["drop", "paste"])
def test_a_dropped_file_and_a_large_paste_are_sent(open_page, gesture):
    page = open_page("/dataset")
    page.locator("#paste").evaluate(
        """(area, [gesture, text]) => {
            const data = new DataTransfer(), options = {bubbles: true, cancelable: true};
            gesture === "drop" ? data.items.add(new File([text], "a.csv")) : data.setData("text", text);
            area.dispatchEvent(gesture === "drop" ? new DragEvent("drop", {dataTransfer: data, ...options})
                : new ClipboardEvent("paste", {clipboardData: data, ...options}));
        }""",
        [gesture, "1,0.9\n0,0.2\n" * 100_000],
    )
    page.fill("#threshold", "high")
    page.get_by_role("button", name="Calculate Now").click()
    expect(page.locator(".problem")).to_be_focused()
    page.fill("#threshold", "0.5")
    press(page, "Calculate Now")
    expect(page.locator(".lead")).to_contain_text("200,000 cases")


def test_labels_and_columns_can_be_changed_from_the_results(open_page):
    page = open_page("/dataset")
    page.fill("#paste", "grade,score,age\nhigh,9,50\nmid,5,70\nlow,1,60\nlow,6,40\nunsure,3,30\n")
    page.fill("#positive", "high")
    press(page, "Calculate Now")
    page.get_by_label("mid: positive").check()
    confirm(page)
    expect(page.locator(".lead")).to_contain_text(re.compile("4 cases · 2 positive .* 1 left out"))
    open_data(page)
    page.get_by_label("score", exact=True).select_option("Not used")
    page.get_by_label("age", exact=True).select_option("Score")
    confirm(page)
    expect(page.locator("h1")).to_have_text("age against grade")
    expect(page.locator("#headline-roc_auc")).to_have_text("0.7500")


def test_rows_pasted_after_a_file_are_the_ones_used_and_the_file_can_be_removed(open_page):
    page = open_page("/dataset")
    upload(page, FIXTURES / "libreoffice.csv", positive="malade")
    back(page)
    page.fill("#positive", "1")
    page.fill("#paste", SIX_CASES)
    expect(page.get_by_label("Use the rows above")).to_be_checked()
    page.get_by_label("Use the file libreoffice.csv").check()
    page.get_by_role("button", name="Remove the file").click()
    expect(page.locator("#use")).to_be_hidden()
    page.set_input_files("#file", FIXTURES / "libreoffice.csv")
    expect(page.get_by_label("Use the file libreoffice.csv")).to_be_checked()
    page.locator("#paste").press("Enter")
    press(page, "Calculate Now")
    expect(page.locator(".lead")).to_contain_text("6 cases")


def test_scores_and_labels_in_files_of_their_own_and_then_another_cohort(open_page, tmp_path):
    page = open_page("/dataset")
    rows = MARKERS[["label", "risk"]].rename_axis("case_id")
    rows.risk[:100].to_csv(tmp_path / "first.csv")
    rows.risk[100:].to_csv(tmp_path / "second.csv")
    rows.label[::-1].to_csv(tmp_path / "truth.csv")
    upload(page, [tmp_path / "first.csv", tmp_path / "truth.csv"])
    press(page, "“truth.csv” holds the true labels")
    press(page, "They have the same “case_id”")
    expect(page.locator(".lead")).to_contain_text("100 cases")
    page.fill("#threshold", "0.3")
    open_data(page)
    page.get_by_text("Add or remove files").click()
    page.set_input_files("#more-file", tmp_path / "second.csv")
    replies = []
    page.route("**/add?*", lambda route: replies.append(route))  # held, as a slow upload would be
    page.get_by_role("button", name="Add to these data").click()
    expect(page.locator("#add-files .upload")).to_be_visible()
    with page.expect_event("load"):
        replies[0].continue_()
    expect(page.locator(".table-groups tbody th")).to_contain_text(["first.csv", "second.csv"])
    expect(page.locator(".lead")).to_contain_text(f"{len(rows)} cases")
    expect(page.locator("#threshold")).to_have_value("0.3")
