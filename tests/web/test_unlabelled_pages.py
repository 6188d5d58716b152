"""The question about rows with no label, on the page."""

from tests.support import as_text
from tests.web.reading_pages import confirm, data_screen, follow, headline, replace_rows, soup, submit

# Everyone with a score of 3 has a label, and a quarter of the rest do.
ROWS = [(1, 3)] * 30 + [(0, 3)] * 10 + [(1, 2)] * 4 + [(0, 2)] * 6 + [("", 2)] * 30 + [(0, 1)] * 10 + [("", 1)] * 30


def recall(page):
    return float(headline(page)[0].strip("%"))


def test_the_answer_needs_a_threshold_lasts_through_an_edit_and_can_be_changed(visitor):
    asked = visitor.post("/dataset", paste=as_text(ROWS))
    without_threshold = confirm(visitor, asked, "They were picked at random")
    assert "Give a number" in soup(without_threshold).select_one("#options .rule").text
    corrected = submit(visitor, without_threshold, "Apply", threshold="3")
    assert recall(corrected) == round(30 / (30 + 16), 4)
    edited = replace_rows(visitor, corrected, as_text(ROWS + [(1, 3)] * 4))
    assert recall(edited) == 34 / (34 + 16)
    left_out = confirm(visitor, data_screen(visitor, edited), unlabelled="leave-out")
    assert recall(left_out) == round(34 / 38, 4)


def test_a_sample_with_no_labels_cannot_be_chosen_on_and_the_results_stay(visitor):
    groups = follow(visitor, visitor.post("/dataset/example", example="judge"), "Groups")
    (choice,) = soup(groups).find(id="choose_on").find_all("option", string="test set")
    page = submit(visitor, groups, "Choose and validate", choose_on=choice["value"])
    assert ("No row of the validation has a label" in page.text, "Truly positive" in page.text) == (True, True)
