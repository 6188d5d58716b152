"""Saving on the page, and opening a saved file there or through the API."""

import io

import pytest

from tests.conftest import Visitor
from tests.support import parsed_json
from tests.web.reading_pages import confirm, data_screen, follow, headline, soup, submit

ROWS = "outcome,hb,age\nill,9,31\nill,10.5,55\nwell,12,42\nill,12.5,38\nwell,10,61\nwell,14,47\n"
NEXT_WEEK = "hb,outcome,height\n8,ill,1.5\n13,ill,1.7\n12,ill,1.6\n14,ill,1.9\n15,well,1.8\n"


def file(name, data):
    return io.BytesIO(data.encode() if isinstance(data, str) else data), name


@pytest.fixture
def results(visitor):
    roles = {"outcome": "label_column", "hb": "score_column lower", "age": ""}
    screen = visitor.post("/dataset", file=file("ward.csv", ROWS))
    checked = confirm(visitor, screen, "Label ill: positive", "Label well: negative", roles=roles)
    return submit(visitor, checked, "Apply", threshold="11")


@pytest.fixture
def settings(visitor, results):
    return submit(visitor, follow(visitor, results, "Save"), "Save the settings").data


def recall(page):
    return soup(page).find(id="headline-recall").text


def test_a_colleague_opens_the_one_file_to_the_same_page(visitor, results, make_app):
    saved = submit(visitor, follow(visitor, results, "Save"), "Save with the data").data
    colleague = Visitor(make_app())
    opened = colleague.post("/dataset", file=file("study.fourfold", saved), direction="higher", confidence="95%")
    assert soup(opened).find(id="figures").text == soup(results).find(id="figures").text
    assert recall(opened) == "0.6667"
    answer = colleague.client.post("/api/v1/analyze?threshold=13", data=saved)
    assert parsed_json(answer.data)["counts"] == {"tp": 3, "fp": 2, "fn": 0, "tn": 1}


def test_settings_with_new_data_give_results_with_no_question(visitor, results, settings):
    together = visitor.post("/dataset", file=[file("w.toml", settings), file("next.csv", NEXT_WEEK)])
    pasted = visitor.post("/dataset", file=file("w.toml", settings), paste=NEXT_WEEK, use="file")
    assert recall(together) == recall(pasted) == "0.2500"
    assert recall(visitor.post("/dataset", file=file("w.toml", settings), paste=NEXT_WEEK, threshold="12")) == "0.5000"


def test_settings_alone_apply_to_data_that_are_open(visitor, results, settings):
    changed = submit(visitor, results, "Apply", threshold="13")
    page = submit(visitor, data_screen(visitor, changed), "Calculate Now", file=file("w.toml", settings))
    assert headline(page) == headline(results) != headline(changed)
    assert "Settings hold no rows" in visitor.post("/dataset", file=file("w.toml", settings)).text


def test_changed_data_get_the_usual_question_and_keep_the_rest(visitor, settings):
    asked = visitor.post("/dataset", file=file("w.toml", settings), paste=NEXT_WEEK + "9,sick,1.5\n")
    assert recall(confirm(visitor, asked, "Label sick: positive")) == "0.4000"


def test_handwritten_settings_reach_a_test_that_they_only_name(visitor):
    settings = 'format = 1\ndirection = { SCORE = "lower" }\nthreshold = { SCORE = 2 }'
    page = visitor.post("/dataset", file=file("w.toml", settings), paste="label,score\n1,1\n0,3\n1,4\n1,2\n1,5\n")
    assert recall(page) == "0.5000"


def test_half_of_a_pair_of_options_is_not_saved_as_a_file_that_would_not_open(visitor, results):
    half = submit(visitor, follow(visitor, results, "Choose a threshold"), "Find thresholds", cost_fp="2")
    page = follow(visitor, half, "Save")
    assert (page.status_code, "Save the settings" in page.text) == (422, False)
    assert "--cost-fn 5" in submit(visitor, page, "Apply settings", cost_fn="5").text


TWO_MARKERS = """format = 1
label_column = "outcome"
score_column = ["hb", "age"]
positive = "ill"
negative = "well"
direction = { hb = "lower" }
threshold = { hb = 11, age = 40 }
"""


@pytest.mark.parametrize(
    ("rows", "more", "answer"),
    [
        (ROWS.replace("hb", "haem"), "", "Use “haem” as the score"),
        (ROWS.replace("hb", "HB") + "unsure,9,30\n", "", "Label unsure: left out"),
        (ROWS, 'weight_column = "w"', "Go on without “w”"),
        (ROWS, 'split_column = "cohort"\nchoose_on = "old"', "Go on without “cohort”"),
    ],
)
def test_answering_about_a_changed_column_keeps_each_markers_place_and_settings(visitor, rows, more, answer):
    asked = visitor.post("/dataset", file=file("w.toml", TWO_MARKERS + more), paste=rows)
    command = soup(follow(visitor, confirm(visitor, asked, answer), "Save")).find(id="command-text").text
    name = rows.split(",")[1]
    for words in (f"column {name} --score-column age", f"direction {name}=lower", f"{name}=11 --threshold age=40"):
        assert words in command


def test_a_saved_file_is_not_added_as_rows(visitor, results, settings):
    page = submit(visitor, data_screen(visitor, results), "Add to these data", file=file("w.toml", settings))
    assert "That is a saved analysis" in page.text
