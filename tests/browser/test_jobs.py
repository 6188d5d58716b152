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
from sklearn.metrics import roc_auc_score

from tests.browser.steps import back, download, open_view, pdf_text, press, upload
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
    press(page, "Compare them all")
    press(page, "Poor")
    with page.expect_navigation():
        page.get_by_role("link", name="Flip: lower scores mean positive").click()
    expect(page.locator(".tabs [aria-current]")).to_have_text("Compare")
    expect(page.locator("#table-scores")).to_contain_text(f"{roc_auc_score(MARKERS.label, -MARKERS.falling):.4f}")
    expect(page.locator("#table-comparisons")).to_contain_text(
        "evidence that “smooth” has a higher ROC AUC than “grade”"
    )
    assert download(page, "PNG of ROC curves compared").startswith(b"\x89PNG")

    page.get_by_role("checkbox", name="grade").uncheck()
    press(page, "Compare")
    expect(page.locator("#table-comparisons tbody tr")).to_have_count(1)
    open_view(page, "For a paper")
    page.get_by_role("link", name="Best J").click()
    expect(page.locator("#paragraph")).to_contain_text("suggested by these same data")
    expect(page.locator("#paragraph")).to_contain_text("“falling” (lower values positive)")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the paragraph").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#paragraph")
    assert "smooth minus falling" in pdf_text(page)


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
    expect(page.locator("#upload-progress")).to_be_visible()
    press(page, "true (")
    open_view(page, "Choose a threshold")
    page.get_by_label("Review capacity").fill("500")
    page.get_by_label("Volume").fill("80,000")
    press(page, "Find thresholds")
    page.get_by_role("row", name="At most 500 alerts").locator("td").last.click()

    flagged = np.argsort(-scores)[: 500 * len(scores) // 80_000]
    best = scores[flagged][fraud[flagged]].min()
    expect(page.locator("#threshold")).to_have_value(repr(float(best)))
    expect(page.get_by_role("row", name="In use")).to_contain_text(f"{fraud[flagged].sum():,}")
    assert f"threshold={best}" in page.url
    assert "At most 500 alerts" in pdf_text(page)


def test_a_paste_with_script_off(open_page):
    page = open_page("/dataset", java_script_enabled=False)
    page.fill("#paste", SIX_CASES + "1,abc")
    press(page, "Calculate Now")
    expect(page.locator(".problem")).to_contain_text("Line 8: 1,abc")
    page.fill("#paste", page.input_value("#paste").replace("abc", "0.8"))
    press(page, "Calculate Now")
    expect(page.locator("#slider")).to_be_hidden()
    page.locator("#thresholds").get_by_role("link", name="0.3", exact=True).click()
    page.reload()
    expect(page.locator("#headline-recall")).to_have_text("1.0000")
    table = download(page, "Download CSV").decode().partition("\r\n\r\n")[2]
    assert [row["tp"] for row in csv.DictReader(io.StringIO(table))] == list("1223344")
    assert "when the score is >= 0.3" in pdf_text(page)
    back(page)
    expect(page.locator("#headline-recall")).to_have_text("0.7500")
    press(page, "Delete these data now")
    back(page)
    expect(page.locator("h1")).to_have_text("These data are no longer here")


@pytest.mark.parametrize("writer", ["pandas", "numpy", "libreoffice.xlsx", "libreoffice.csv"])
def test_files_from_other_programs_load(open_page, tmp_path, writer):
    cases, path = MARKERS[["label", "risk"]].head(40), tmp_path / "cases.txt"
    cases.to_csv(path) if writer == "pandas" else np.savetxt(path, cases)
    page = open_page("/dataset")
    upload(page, FIXTURES / writer, positive="malade") if "." in writer else upload(page, path)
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
    open_view(page, "Data")
    page.get_by_label("mid: positive").check()
    page.get_by_label("unsure: left out").check()
    press(page, "Use these labels")
    expect(page.locator(".lead")).to_contain_text(re.compile("4 cases · 2 positive .* 1 left out"))
    open_view(page, "Data")
    page.select_option("#new-score_column", "age")
    press(page, "Use these columns")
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
