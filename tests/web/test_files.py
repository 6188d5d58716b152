"""Several files on the page, without script, and in the API."""

import io

import polars as pl
import pytest

from tests.support import analyse, as_text, random_cases, workbook
from tests.web.reading_pages import confirm, data_screen, follow, headline, replace_rows, soup, submit

CASES = random_cases(1, 60, decimals=3)
SCORES = as_text(reversed([(f"c{place}", score) for place, (_, score) in enumerate(CASES)]), "id,score")
LABELS = as_text([(f"c{place}", label) for place, (label, _) in enumerate(CASES)], "id,label")


def file(name, data):
    return io.BytesIO(data.encode() if isinstance(data, str) else data), name


def add(visitor, page, name, data, **fields):
    return submit(visitor, page, "Add to these data", file=file(name, data), **fields)


def groups_of(page):
    return [(row.th.text, row.td.text) for row in soup(page).select(".table-groups tbody tr")]


@pytest.fixture
def clean(visitor):
    return headline(visitor.post("/dataset", paste=as_text(CASES)))


@pytest.fixture
def first(visitor):
    return data_screen(visitor, visitor.post("/dataset", paste=as_text(CASES[:35])))


def test_a_second_file_validates_the_first_and_either_can_be_removed(visitor, first):
    both = add(visitor, first, "b.xlsx", workbook({"late": [["score", "label"], *(case[::-1] for case in CASES[35:])]}))
    validated = submit(visitor, both, "Choose and validate", choose_on="1.2")
    table = soup(validated).select_one(".table-validation")
    assert [cell.text for cell in table.select("thead th")[1:4:2]] == [
        "Derivation: “Pasted data”",
        "Validation: “b.xlsx”",
    ]
    assert [cell.text for cell in table.select("tbody td")[:3:2]] == ["35", "25"]
    assert "35 cases" in submit(visitor, validated, "Remove b.xlsx").text
    assert "25 cases" in submit(visitor, validated, "Remove Pasted data").text


@pytest.mark.parametrize(
    ("row", "answer", "cases"),
    [
        (("pending", 0.5), "Label pending: left out", 60),
        ((1, "<0.01"), "Read them as half", 61),
        ((1, "abc"), "Leave this row out", 60),
    ],
)
def test_a_doubt_about_an_added_file_can_be_answered(visitor, first, row, answer, cases):
    asked = add(visitor, first, "b.csv", as_text([*CASES[35:], row]))
    assert f"{cases} cases" in confirm(visitor, asked, answer).text


def test_a_first_file_without_a_header_is_never_scored_by_another_column(visitor, clean):
    bare = data_screen(visitor, visitor.post("/dataset", paste=as_text(CASES[:35]).partition("\n")[2]))
    asked = add(visitor, bare, "b.csv", as_text(CASES[35:]))
    assert "2 columns and no header" in asked.text
    matched = submit(visitor, asked, "They have the same columns, in the same order")
    assert headline(matched) == clean


def test_an_answer_about_one_files_columns_or_labels_is_not_applied_to_the_next(visitor, first):
    asked = add(visitor, first, "b.csv", as_text(CASES[35:50], "truth,prob"))
    matched = submit(visitor, asked, "They have the same columns, in the same order")
    third = add(visitor, data_screen(visitor, matched), "c.csv", as_text(CASES[50:], "label,bmi"))
    assert "“c.csv” has “label” and “bmi”" in third.text
    joined = add(visitor, visitor.post("/dataset", paste=SCORES), "t.csv", LABELS)
    joined = submit(visitor, joined, "They have the same “id”")
    other = add(visitor, data_screen(visitor, joined), "u.csv", LABELS, holds="labels")
    assert ("go together?" in other.text, "take the place of those from “t.csv”" in other.text) == (True, True)


def test_scores_ask_for_their_labels_which_last_through_an_edit(visitor, clean):
    asked = visitor.post("/dataset", paste=SCORES)
    assert soup(asked).select_one("#files[open] [value=labels]").has_attr("checked")
    joined = submit(visitor, add(visitor, asked, "t.csv", LABELS), "They have the same “id”")
    assert (headline(joined), "with labels from t.csv" in joined.text) == (clean, True)
    edited = replace_rows(visitor, joined, SCORES + "c99,0.5\n")
    assert (headline(edited), "1 left out" in edited.text) == (clean, True)
    again = submit(visitor, data_screen(visitor, edited), "Match them another way")
    assert "They are in the same order" in again.text


def test_two_files_dropped_together_may_be_scores_and_labels(visitor, clean):
    asked = visitor.post("/dataset", file=[file("t.csv", LABELS), file("p.csv", SCORES)])
    chosen = submit(visitor, asked, "“t.csv” holds the true labels for the rest")
    joined = submit(visitor, chosen, "They have the same “id”")
    assert headline(joined) == clean
    without = submit(visitor, data_screen(visitor, joined), "Remove t.csv")
    assert ("no longer come from “t.csv”" in without.text, headline(without)) == (True, [])


def test_files_with_one_header_may_still_be_scores_and_labels(visitor, clean):
    files = [file("p.csv", SCORES.replace("score", "y")), file("t.csv", LABELS.replace("label", "y"))]
    chosen = submit(visitor, visitor.post("/dataset", file=files), "Take the labels from t.csv")
    assert headline(submit(visitor, chosen, "They have the same “id”")) == clean


def test_sheets_are_ticked_and_the_results_name_them(visitor, clean):
    book = workbook({"A": [["label", "score"], *CASES[:35]], "B": [["label", "score"], *CASES[35:]]})
    one = visitor.post("/dataset", file=file("b.xlsx", book))
    assert "b.xlsx, sheet “A”" in one.text
    both = confirm(visitor, confirm(visitor, data_screen(visitor, one), sheet=["A", "B"]))
    assert (headline(both), "b.xlsx, sheets “A” and “B”" in both.text) == (clean, True)


def test_a_pasted_confusion_matrix_links_to_four_counts(visitor):
    asked = visitor.post("/dataset", paste="TP,FP,FN,TN\n70,20,30,80\n")
    assert soup(follow(visitor, asked, "Go to Four counts")).find(id="fn")["value"] == "30"


def test_the_name_of_a_second_file_does_not_change_the_flow_of_cases(visitor, first):
    both = add(visitor, first, "closing_2024.csv", as_text([*CASES[35:], (1, ""), (0, "")]))
    assert "62 cases, of which 2 were left out" in follow(visitor, both, "For a paper").text


def test_the_api_stacks_and_joins(app):
    lines = SCORES.splitlines(keepends=True)
    parts = [file("a.csv", "".join(lines[:30])), file("b.csv", "".join(lines[:1] + lines[30:]))]
    sent = {"file": parts, "labels_from": file("t.csv", LABELS), "join_on": "id"}
    reply = app.test_client().post("/api/v1/analyze", data=sent)
    assert reply.json["counts"] == analyse(as_text(CASES)).to_dict()["counts"]


def test_the_api_reads_no_path_of_the_servers(app, tmp_path):
    (tmp_path / "t.csv").write_text(LABELS)
    reply = app.test_client().post(f"/api/v1/analyze?join_on=id&labels_from={tmp_path / 't.csv'}", data=SCORES)
    assert (reply.status_code, "There is no file" in reply.json["errors"][0]["message"]) == (422, True)


def test_a_panic_is_an_error_page_like_any_other(app, visitor, monkeypatch):
    def panic(*_):
        raise pl.exceptions.PanicException

    app.testing = False
    results = visitor.keep(as_text(CASES))
    monkeypatch.setattr("fourfold.web.dataset_views.threshold_csv", lambda results: map(panic, [results]))
    with pytest.raises(RuntimeError, match="PanicException"):  # which a server logs, and outlives
        visitor.get(results + "thresholds.csv")
    monkeypatch.setattr("fourfold.web.stored_study.open_sources", panic)
    assert visitor.post("/dataset", paste=LABELS).status_code == 500
