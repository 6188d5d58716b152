"""Choices that only a script could lose or mistake."""

import re

from playwright.sync_api import expect

from tests.browser.steps import back, confirm, open_view, press, settled
from tests.support import as_text, random_cases


def test_a_double_click_applies_the_row_that_was_first_clicked(open_page):
    page = open_page("/dataset")
    page.fill("#paste", as_text(random_cases(1, 200, decimals=3)))
    press(page, "Calculate Now")
    row = page.locator(".table-thresholds a.apply").nth(3)
    threshold = row.inner_text()
    row.hover()
    page.mouse.down()
    page.mouse.up()
    settled(page)
    page.locator(".table-thresholds a.apply").nth(4).hover()  # as if the table had moved under the pointer
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settled(page)
    expect(page.locator("#threshold")).to_have_value(threshold)


def test_an_emptied_form_neither_calculates_nor_downloads_the_example(open_page):
    page = open_page("/")
    for name in ("tp", "fp", "fn", "tn"):
        page.fill(f"#{name}", "")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".problem li")).to_have_count(4)
    expect(page.locator("#headline-recall")).to_have_text("–")
    page.get_by_role("button", name="Download PDF").click()
    expect(page.locator("#working")).to_contain_text("is missing")
    page.reload()
    expect(page.locator("#tp")).to_have_value("")


def test_typed_rates_outlast_another_tab(open_page):
    page = open_page("/plan")
    page.fill("#sensitivity", "77%")
    page.get_by_role("link", name="Exceed a minimum").click()
    expect(page.locator("#sensitivity_above")).to_have_value("")
    expect(page.locator("#sensitivity")).to_have_value("77%")
    expect(page.locator(".problem")).to_have_count(0)
    page.get_by_role("link", name="Estimate an AUC").click()
    page.fill("#auc", "0.9")
    expect(page.locator("#methods-text")).to_contain_text("ROC AUC of 0.9")
    page.get_by_role("link", name="Estimate a rate").click()
    expect(page.locator("#methods-text")).to_contain_text("sensitivity of 77%")


def test_back_undoes_one_edit_at_a_time_when_replies_were_slow(open_page):
    page = open_page("/")
    held = []
    page.route(re.compile("tp=7"), lambda route: held.append(route))
    with page.expect_request(re.compile("tp=7")):
        page.fill("#tp", "7")
    page.keyboard.press("Enter")
    with page.expect_request(re.compile("tp=7")):
        held[0].continue_()
    page.keyboard.press("Tab")  # while the reply to Enter is on its way
    page.unroute(re.compile("tp=7"))
    settled(page)
    page.fill("#tp", "9")
    settled(page)
    for earlier in ("7", "80"):
        with page.expect_event("load"):
            back(page)
        expect(page.locator("#tp")).to_have_value(earlier)


def test_a_mistyped_prevalence_is_still_there_after_back(open_page):
    page = open_page("/")
    page.get_by_text("At another prevalence").click()
    page.fill("#prevalence", "2 percent")
    page.get_by_role("link", name="Guide").first.click()
    expect(page.locator("h1")).to_contain_text("guide")
    back(page)
    expect(page.locator("#prevalence")).to_have_value("2 percent")
    expect(page.locator("#prevalence")).to_have_attribute("aria-invalid", "true")


def test_only_the_control_changes_the_wording_for_good(open_page):
    page = open_page("/?tp=1&fp=2&fn=3&tn=4&wording=ml")
    first_headline = page.locator(".headline dt").first
    page.fill("#tp", "5")
    expect(page).to_have_url(re.compile("tp=5.*wording=ml$"))
    page.goto("/")
    expect(first_headline).to_contain_text("TPR")
    page.get_by_text("Settings", exact=True).click()
    page.select_option("#wording", "clinical")
    expect(first_headline).to_contain_text("Sensitivity")
    page.goto("/dataset")
    press(page, "Twelve cases")
    expect(first_headline).to_contain_text("Sensitivity")


def test_a_rule_that_loses_its_target_empties_the_box_and_says_so(open_page):
    page = open_page("/dataset")
    press(page, "Twelve cases")
    open_view(page, "Choose a threshold")
    page.fill("#min_recall", "80%")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Recall of at least 80%").click()
    expect(page).to_have_url(re.compile("threshold=min_recall"))
    page.fill("#min_recall", "")
    page.keyboard.press("Enter")
    expect(page.locator(".dropped")).to_contain_text("back at its default")
    expect(page.locator("#threshold")).to_have_value("")


def test_the_first_forms_direction_outlasts_the_choice_of_a_score(open_page):
    page = open_page("/dataset")
    page.fill("#paste", "label,hb,crp\n1,9.5,30.1\n1,10,28\n0,13,20\n0,14,27\n")
    page.get_by_text("Settings", exact=True).click()
    page.select_option("#direction", "lower")
    press(page, "Calculate Now")
    page.get_by_role("radio", name="Use “hb”").check()
    confirm(page)
    expect(page.locator("#headline-roc_auc")).to_have_text("1.0000")
