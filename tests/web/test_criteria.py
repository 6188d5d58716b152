"""Acceptance criteria on the pages, without script."""

from tests.support import SIX_CASES, parsed_csv
from tests.web.reading_pages import follow, headline, replace_rows, soup, submit


def add(visitor, page, measure, number):
    return submit(visitor, page, "Add criterion", criterion_measure=measure, criterion_number=number)


def results(page):
    return [result.text for result in soup(page).select("#criteria .result")]


def test_criteria_last_until_they_are_removed(visitor):
    page = visitor.post("/dataset", paste=SIX_CASES)
    page = add(visitor, add(visitor, page, "recall", "2/3"), "roc_auc", "0.7")
    assert results(page) == ["Met", "Not met"]
    assert results(follow(visitor, page, "Bands")) == ["Met", "Not met"]
    page = replace_rows(visitor, page, SIX_CASES + "1,0.95\n")
    assert results(page) == ["Met", "Met"]
    page = submit(visitor, page, "Remove criterion: Recall ≥ 2/3")
    assert page.request.args.getlist("require") == ["roc_auc >= 0.7"]


def test_one_that_cannot_be_judged_keeps_the_figures_and_does_not_pass(visitor):
    page = add(visitor, visitor.post("/dataset", paste=SIX_CASES), "recall", "10%")
    tuned = follow(visitor, page, "Best J")
    assert (tuned.status_code, results(tuned), bool(headline(tuned))) == (200, ["Not judged"], True)
    assert "not passed" in soup(tuned).find(id="criteria-verdict").text
    lines, _ = parsed_csv(submit(visitor, tuned, "Download CSV").data)
    assert [line["value"] for line in lines if line["measure"] == "result"] == ["Not judged", "Not met"]
    assert results(submit(visitor, tuned, "Apply", threshold="0.5")) == ["Met"]


def test_a_slip_is_shown_beside_its_box_and_adds_nothing(visitor):
    page = add(visitor, visitor.post("/dataset", paste=SIX_CASES), "fpr", "5")
    assert "Write 5%" in soup(page).find(id="criterion-error").text
    assert soup(page).select_one("#criterion-measure [selected]")["value"] == "fpr"
    assert (results(page), bool(headline(page))) == ([], True)


def test_four_counts_take_criteria_on_the_page_and_in_the_api(visitor):
    page = submit(visitor, add(visitor, visitor.get("/"), "recall", "80%"), "Calculate", fp="30")
    assert results(page) == ["Met"]
    assert results(visitor.get("/", require="roc_auc > 0.5")) == ["Not judged"]
    body = {"tp": 0, "fp": 0, "fn": 5, "tn": 20}
    assert visitor.client.post("/api/v1/counts", json=body | {"require": ["precision >= 0"]}).json["passed"] is False
    assert visitor.client.post("/api/v1/counts", json=body | {"require": "roc_auc > 0.5"}).status_code == 422
