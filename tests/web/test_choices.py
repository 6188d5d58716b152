"""A choice lasts until the user changes it, and one that no longer fits is dropped with a word."""

import io

import numpy as np
import pytest

from tests.support import SIX_CASES, as_text, parsed_csv, random_cases, two_scores, workbook
from tests.web.reading_pages import confirm, data_screen, follow, headline, replace_rows, soup, submit

LABELS, SCORES = two_scores(1, 90)
COLUMNS = (np.where(LABELS, "Yes", "No"), SCORES["a"], 100 * SCORES["b"], np.resize(["early", "late", "last"], 90))
MARKERS = as_text(zip(*COLUMNS, strict=True), "outcome,a,b,cohort")
MORE_MARKERS = as_text(zip(*(column[::-1] for column in COLUMNS), strict=True), "outcome,a,b,cohort")
ROLES = {"a": "score_column", "b": "score_column", "cohort": "group_column"}


@pytest.fixture
def markers(visitor):
    """Two markers in three cohorts, on the Groups page."""
    return confirm(visitor, visitor.post("/dataset", paste=MARKERS), roles=ROLES)


def validate(visitor, page, value):
    (choice,) = soup(page).find(id="choose_on").find_all("option", string=value)
    return submit(visitor, page, "Choose and validate", choose_on=choice["value"])


def origin(page):
    return soup(page).find(id="origin").text


def dropped(page):
    return " ".join(notice.text for notice in soup(page).select(".dropped"))


def settings_in_csv(visitor, page, **fields):
    lines, _ = parsed_csv(submit(visitor, page, "Download CSV", **fields).data)
    return [(line["item"], line["value"]) for line in lines if line["section"] == "settings"]


def with_roles(visitor, results, **roles):
    return confirm(visitor, data_screen(visitor, results), roles=roles)


def test_an_edit_to_the_rows_changes_nothing_but_the_rows(visitor, markers):
    sides = ("Label No: positive", "Label Yes: negative")
    flipped = confirm(visitor, data_screen(visitor, markers), *sides, roles={"b": "score_column lower"})
    chosen = submit(visitor, follow(visitor, flipped, "b"), "Apply", **{"threshold.2": "40"})
    edited = replace_rows(visitor, chosen, MARKERS + "No,0.1,12,late\n")
    assert ("91 cases" in edited.text, "positive (“No”)" in edited.text, dropped(edited)) == (True, True, "")
    assert settings_in_csv(visitor, edited) == settings_in_csv(visitor, chosen)
    assert float(headline(edited)[3]) == pytest.approx(float(headline(chosen)[3]), abs=0.01)
    assert follow(visitor, edited, "Groups").text.count("early") > 1


def test_an_edit_that_removes_a_column_drops_only_its_choices_and_says_so(visitor, markers):
    chosen = submit(visitor, markers, "Apply", **{"threshold.1": "0.3", "threshold.2": "40"})
    without_b = as_text(zip(*COLUMNS[:2], COLUMNS[3], strict=True), "outcome,a,cohort")
    edited = replace_rows(visitor, chosen, without_b)
    assert "The threshold of “b” is dropped" in dropped(edited)
    assert soup(edited).find(id="threshold")["value"] == "0.3"


def test_other_labels_drop_the_sides_and_a_new_one_is_asked_about(visitor, markers):
    assert "“Maybe”" in soup(replace_rows(visitor, markers, MARKERS + "Maybe,0.1,12,late\n")).select_one(".doubt").text
    recoded = replace_rows(visitor, markers, MARKERS.replace("Yes", "1").replace("No", "0"))
    assert ("no label “Yes” or “No”" in dropped(recoded), "positive (“1”)" in recoded.text) == (True, True)


def test_a_prediction_follows_the_label_in_its_own_case(visitor):
    rows = "truth,verdict\n" + "pass,pass\n" * 4 + "pass,fail\nPass,fail\n" + "fail,fail\n" * 3 + "fail,pass\n"
    sides = ("Label pass: positive", "Label Pass: negative", "Label fail: negative")
    results = confirm(visitor, visitor.post("/dataset", paste=rows), *sides)
    assert headline(results)[:2] == ["80.00%", "20.00%"]


def test_a_label_that_was_never_shown_is_asked_about_when_the_marker_changes(visitor):
    rows = "outcome,a,b\nsick,0.9,0.8\nsick,0.6,0.7\nwell,0.2,0.3\nwell,0.4,0.1\nseptic,NA,0.9\nwell,0.3,0.2\n"
    results = confirm(visitor, visitor.post("/dataset", paste=rows, score_column="a"), "Label sick: positive")
    screen = with_roles(visitor, results, a="", b="score_column")
    assert "“septic”" in soup(screen).select_one(".doubt").text
    assert "3 positive" in confirm(visitor, screen, "Label septic: positive").text


def test_cuts_stay_with_their_score_and_downloads_have_the_bands_that_are_shown(visitor, markers):
    cut = submit(visitor, follow(visitor, markers, "Bands"), "Show", **{"cut.1": ["0.3", "0.7"], "bands": ""})
    assert len(soup(cut).select(".table-bands tbody tr")) == 3
    assert len(soup(follow(visitor, cut, "b")).select(".table-bands tbody tr")) == 10
    assert ("Number of bands", "10") in settings_in_csv(visitor, cut, **{"cut.1": ["", ""]})


def test_one_markers_typed_cut_off_leaves_the_other_chosen_on_its_group(visitor, markers):
    derived = validate(visitor, markers, "early")
    typed = submit(visitor, derived, "Apply", **{"threshold.1": "0.4"})
    other = follow(visitor, typed, "b")
    assert "on “early”" in origin(other)
    again = validate(visitor, other, "last")
    assert "on “last”" in origin(again)
    assert ("Threshold of “a”", "0.4") in settings_in_csv(visitor, again)


def test_the_remedy_for_one_markers_threshold_leaves_the_others(visitor, markers):
    typed = submit(visitor, markers, "Apply", **{"threshold.1": "7", "threshold.2": "40"})
    mended = settings_in_csv(visitor, follow(visitor, typed, "Use the threshold with the best J"))
    assert {("Threshold of “a”", "youden"), ("Threshold of “b”", "40")} <= set(mended)


def test_a_row_of_best_thresholds_applies_the_number_that_it_shows(visitor, markers):
    derived = follow(visitor, validate(visitor, markers, "late"), "Choose a threshold")
    targets = submit(visitor, derived, "Find thresholds", min_recall="80%", cost_fp="1", cost_fn="5")
    rows = [row for row in soup(targets).select(".table-best tbody tr") if row.a]
    assert len(rows) >= 4
    for row in rows:
        assert soup(visitor.get(row.a["href"])).find(id="threshold")["placeholder"] == row.td.text


def test_the_reference_can_be_set_beside_a_derivation_group(visitor, markers):
    derived = validate(visitor, markers, "early")
    page = submit(visitor, derived, "Show", reference_group="3")
    assert ("Each group minus “late”" in page.text, "on “early”" in origin(page)) == (True, True)


def test_a_validation_and_its_undoing_both_leave_the_groups(visitor, markers):
    derived = validate(visitor, markers, "early")
    assert ("Did it hold on validation?" in derived.text, "By “cohort”" in derived.text) == (True, True)
    undone = validate(visitor, derived, "All the cases")
    assert ("Did it hold on validation?" in undone.text, "By “cohort”" in undone.text) == (False, True)


def test_an_added_file_keeps_the_thresholds_and_the_groups(visitor, markers):
    chosen = submit(visitor, validate(visitor, markers, "early"), "Apply", **{"threshold.2": "40"})
    both = submit(visitor, chosen, "Add to these data", file=(io.BytesIO(MORE_MARKERS.encode()), "more.csv"))
    assert ("120 cases" in both.text, "The files are pooled" in dropped(both)) == (True, True)
    assert {("Threshold of “b”", "40"), ("Choose the threshold on", "early")} <= set(settings_in_csv(visitor, both))


@pytest.mark.parametrize(
    ("sensitivities", "field", "message"),
    [
        (["", "80%"], "sensitivity", "Sensitivity is missing"),
        (["90%", "high"], "sensitivity1", "Sensitivity 2 must be"),
    ],
)
def test_each_of_two_tests_has_its_own_rates_and_errors(visitor, sensitivities, field, message):
    page = soup(visitor.get("/rates", sensitivity=sensitivities, specificity=["91%", "99%"], prevalence="1%"))
    assert [box["id"] for box in page.select("input[aria-invalid=true]")] == [field]
    assert (page.select_one(".problem a")["href"], message in page.find(id=f"{field}-error").text) == (
        f"#{field}",
        True,
    )
    assert [box["value"] for box in page.select("input[name=sensitivity]")] == sensitivities


def test_deleting_takes_every_earlier_copy_and_no_other_data(visitor, markers, tmp_path):
    unrelated = visitor.keep(SIX_CASES)
    edited = replace_rows(visitor, markers, MARKERS + "No,0.1,12,late\n")
    both = submit(
        visitor, data_screen(visitor, edited), "Add to these data", file=(io.BytesIO(MORE_MARKERS.encode()), "more.csv")
    )
    last = submit(visitor, both, "Remove more.csv")
    assert "still has 1 other dataset" in submit(visitor, last, "Delete these data now").text
    assert [visitor.get(page.request.url).status_code for page in (markers, edited, both, last)] == [410] * 4
    assert (len(list(tmp_path.rglob("source"))), visitor.get(unrelated).status_code) == (1, 200)


def test_cancel_on_the_first_screen_returns_to_the_form_as_it_was_sent(visitor, tmp_path):
    form = follow(visitor, visitor.post("/dataset", paste=MARKERS, threshold="0.3", positive="No"), "Cancel")
    assert soup(form).textarea.text.strip() == MARKERS.strip()
    assert [soup(form).find(id=name)["value"] for name in ("threshold", "positive")] == ["0.3", "No"]
    submit(visitor, submit(visitor, form, "Calculate Now", paste=SIX_CASES, positive=""), "Delete these data now")
    assert not list(tmp_path.rglob("source"))


@pytest.mark.parametrize(
    ("data", "link"), [(b"%PDF-1.7", "Back to the earlier data"), (b"x,y\nred,1\nblue,2\n", "Cancel")]
)
def test_a_bad_replacement_leaves_a_way_back_to_the_good_data(visitor, data, link):
    good = visitor.get(visitor.keep(as_text(random_cases(1, 50))), threshold="0.3")
    bad = replaced_by_file(visitor, good, data)
    assert headline(follow(visitor, bad, link)) == headline(good)


def test_an_address_from_version_0_2_0_gives_each_score_its_own_settings(visitor, markers):
    results = markers.request.path.removesuffix("groups")
    page = visitor.get(results, threshold=["0.4", "30"], direction=["higher", "lower"], score="2")
    assert (soup(page).find(id="threshold")["value"], "≤" in soup(page).find(id="threshold-label").text) == ("30", True)


def matrix(page):
    return [int(cell.text) for cell in soup(page).select(".matrix b")]


def test_a_second_prediction_leaves_the_sides_of_the_first(visitor):
    rows = "label,a,b\n1,0,1\n1,0,1\n1,0,0\n1,1,1\n0,1,0\n0,1,0\n0,1,1\n0,0,0\n"
    first = confirm(visitor, visitor.post("/dataset", paste=rows, label_column="label", prediction_column="a"))
    flipped = confirm(visitor, data_screen(visitor, first), "Prediction 0: positive", "Prediction 1: negative")
    both = with_roles(visitor, flipped, b="prediction_column")
    assert matrix(follow(visitor, both, "Results")) == matrix(flipped) == [3, 1, 1, 3]


def test_adding_or_removing_a_header_changes_no_choice(visitor):
    rows = "0,0.9\n0,0.8\n1,0.7\n0,0.6\n1,0.3\n1,0.1\n"
    bare = visitor.post("/dataset", paste=rows, positive="0", threshold="0.75", direction="lower")
    headed = replace_rows(visitor, bare, "label,score\n" + rows)
    bare_again = replace_rows(visitor, headed, rows)
    assert matrix(bare) == matrix(headed) == matrix(bare_again) == [1, 3, 2, 0]
    assert dropped(headed) + dropped(bare_again) == ""


def test_a_nameless_column_never_inherits_the_settings_of_one_that_was_removed(visitor):
    screen = visitor.post("/dataset", paste="1,9.5,30\n1,10,28\n0,13,20\n0,14,27\n")
    both = confirm(visitor, screen, roles={"column 2": "score_column lower", "column 3": "score_column"})
    edited = replace_rows(visitor, submit(visitor, both, "Apply", **{"threshold.1": "11"}), "1,30\n1,28\n0,20\n0,27\n")
    assert (soup(edited).h1.text, "number has changed" in dropped(edited)) == ("Check your data", True)
    assert matrix(confirm(visitor, edited)) == [2, 0, 0, 2]


def replaced_by_file(visitor, results, data):
    return submit(visitor, data_screen(visitor, results), "Calculate Now", file=(io.BytesIO(data), "new"), use="file")


def test_a_sheet_or_an_added_file_that_new_data_lack_is_dropped_with_a_word(visitor, markers):
    rows = [["label", "score"], *random_cases(1, 20)]
    book = (io.BytesIO(workbook({"one": rows, "two": rows})), "old.xlsx")
    replaced = replaced_by_file(
        visitor, visitor.post("/dataset", file=book, sheet="two"), workbook({"jan": rows, "feb": rows})
    )
    assert ("choice of sheet" in dropped(replaced), "sheet “jan”" in replaced.text) == (True, True)
    both = submit(visitor, markers, "Add to these data", file=(io.BytesIO(MORE_MARKERS.encode()), "more.csv"))
    assert "also replace “more.csv”" in dropped(replaced_by_file(visitor, both, MARKERS.encode()))


def test_another_label_column_has_its_values_shown_before_any_results(visitor):
    rows = "death,relapse,score\n1,0,0.9\n0,0,0.2\n1,1,0.7\n0,1,0.4\n"
    results = confirm(
        visitor, visitor.post("/dataset", paste=rows, label_column="death", score_column="score", positive="0")
    )
    screen = with_roles(visitor, results, death="", relapse="label_column")
    assert (soup(screen).h1.text, "for another column" in dropped(screen)) == ("Check your data", True)
    assert "against relapse" in soup(confirm(visitor, screen)).h1.text


def test_a_condition_on_a_column_that_has_gone_is_dropped(visitor):
    kept = visitor.post("/dataset", paste="y,p,split\n1,.9,test\n0,.2,test\n1,.7,train\n", where="split=test")
    edited = replace_rows(visitor, confirm(visitor, kept), "y,p\n1,.9\n0,.2\n1,.7\n")
    assert ("no longer limited to “split=test”" in dropped(edited), sum(matrix(edited))) == (True, 3)


def test_a_new_label_must_be_given_a_side(visitor, markers):
    reply = confirm(visitor, replace_rows(visitor, markers, MARKERS + "Dead,0.1,12,late\n"))
    assert (reply.status_code, "Choose how each label counts" in reply.text) == (422, True)
