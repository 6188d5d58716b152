"""The Check your data screen, without script."""

import io
import re

import pytest

from tests.support import SIX_CASES, as_text, random_cases, workbook
from tests.web.reading_pages import confirm, data_screen, headline, replace_rows, soup, submit

WARD = as_text(
    [
        (7001 + 13 * n, "MF"[n % 2], ("well", "septic")[n % 3 == 0], 5 + n + 40 * (n % 3 == 0), 300 - 7 * n)
        for n in range(30)
    ],
    "MRN,sex,outcome,CRP,Platelet count",
)
ROWS = [["outcome", "level"], *random_cases(1, 40, decimals=2)]


def upload(visitor, data, name="ward.csv", url="/dataset", **fields):
    return visitor.post(url, file=(io.BytesIO(data.encode() if isinstance(data, str) else data), name), **fields)


def roles_of(screen):
    chosen = ((one.label.text, one.select_one("[selected]")["value"]) for one in soup(screen).select(".column"))
    return {title: role for title, role in chosen if role}


@pytest.fixture
def compared(visitor):
    return confirm(visitor, upload(visitor, WARD), "Compare", "Label septic: positive")


def test_one_step_leads_to_results_and_no_data_reach_a_url(visitor):
    screen = upload(visitor, WARD)
    assert (roles_of(screen), "count of the cases" in screen.text) == ({"outcome": "label_column"}, False)
    results = confirm(visitor, screen, "Use “CRP”", "Label septic: positive", roles={"sex": "group_column"})
    assert "30 cases · 10 positive" in soup(results).select_one(".lead").text
    urls = [element.get("href") or element["action"] for element in soup(results).select("a[href], form[action]")]
    assert not [url for url in (*urls, results.request.url) if re.search("septic|CRP|ward|sex", url)]


def test_spare_columns_are_shown_once_and_two_clean_columns_never(visitor):
    screen = visitor.post("/dataset", paste="label,score,age\n1,.9,50\n0,.2,61\n0,.4,38\n")
    assert roles_of(screen) == {"label": "label_column", "score": "score_column"}
    assert headline(confirm(visitor, screen))
    assert headline(visitor.post("/dataset", paste=SIX_CASES))


@pytest.mark.parametrize(
    ("choice", "field"),
    [
        ({"roles": {"sex": "label_column"}}, "#role-2"),
        ({"header": "999"}, "#header"),
        ({"label-0": "negative"}, "#label"),
    ],
)
def test_a_wrong_choice_is_an_error_beside_its_field(visitor, compared, choice, field):
    reply = confirm(visitor, data_screen(visitor, compared), **choice)
    assert (reply.status_code, soup(reply).h1.text, soup(reply).select_one(".problem a")["href"]) == (
        422,
        "Check your data",
        field,
    )


def test_a_direction_stays_with_its_own_score(visitor, compared):
    flipped = confirm(visitor, data_screen(visitor, compared), roles={"CRP": "score_column lower"})
    screen = data_screen(visitor, flipped)
    assert (roles_of(screen)["CRP"], roles_of(screen)["Platelet count"]) == ("score_column lower", "score_column")
    alone = confirm(visitor, screen, roles={"CRP": ""})
    assert (soup(alone).h1.text, "≥" in soup(alone).find(id="threshold-label").text) == (
        "Platelet count against outcome",
        True,
    )


def test_replaced_data_inherit_no_columns_or_directions(visitor, compared):
    flipped = confirm(visitor, data_screen(visitor, compared), roles={"CRP": "score_column lower"})
    replaced = replace_rows(visitor, flipped, SIX_CASES)
    assert headline(replaced)[3] == "0.6667"
    assert "The direction of “CRP” is dropped" in replaced.text


def test_predictions_in_the_labels_words_change_sides_with_them(visitor):
    text = "truth,prediction\n" + "cat,cat\n" * 3 + "cat,dog\n" + "dog,dog\n" * 4 + "dog,cat\n"
    cats = confirm(visitor, visitor.post("/dataset", paste=text), "Label cat: positive")
    dogs = confirm(visitor, data_screen(visitor, cats), "Label cat: negative", "Label dog: positive")
    assert (headline(cats)[0], headline(dogs)[0]) == ("75.00%", "80.00%")


def test_a_read_me_sheet_is_named_and_cancel_returns_from_another_sheet(visitor):
    reply = upload(
        visitor, workbook({"Read me": [["Collected in spring"]], "A": ROWS, "B": [["a", "b"], ["x", 1], ["y", 2]]})
    )
    assert "“Read me”" in soup(reply).find(id="questions").text
    results = submit(visitor, reply, "Read the sheet “A” instead")
    other = confirm(visitor, data_screen(visitor, results), sheet="B")
    assert headline(visitor.get(soup(other).find("a", string="Cancel")["href"])) == headline(results)
