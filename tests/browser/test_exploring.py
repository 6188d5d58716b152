"""Moving the threshold, and typing counts, without a page load."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import download, open_view, press


@pytest.fixture
def example(open_page):
    page = open_page("/dataset")
    press(page, "Twelve cases")
    page.evaluate("window.isSamePage = true")
    return page


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_slider_moves_by_keyboard_and_everything_follows(example):
    example.locator("#slider").press("ArrowRight")
    expect(example.locator(".matrix b")).to_have_text(["5", "2", "2", "3"])
    example.keyboard.press("ArrowRight")
    expect(example).to_have_url(re.compile(r"\?threshold=0\.8$"))
    expect(example.locator("#slider")).to_be_focused()
    expect(example.locator("#slider")).to_have_attribute("aria-valuetext", "0.8")
    assert b"Threshold,value,0.8," in download(example, "Download CSV")
    assert example.evaluate("window.isSamePage")
    example.go_back()
    expect(example.locator("#threshold")).to_have_value("0.7")
    expect(example.locator("#headline-fpr")).to_have_text("0.6000")


@pytest.mark.parametrize("chart", ["roc", "precision-recall", "metrics", "scores"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_click_where_the_marker_was_brings_its_threshold_back(example, chart, direction):
    example.goto(example.url.partition("?")[0] + f"?threshold=0.76&direction={direction}")
    figure = example.locator(f"#chart-{chart}")
    marker = figure.locator("g[transform^=translate]").first

    def place():
        return [inner - outer for inner, outer in zip(centre(marker), centre(figure), strict=True)]

    before = place()
    example.locator("#slider").press("Home")
    expect(example).to_have_url(re.compile("threshold=0.57"))
    assert place() != pytest.approx(before, abs=5)
    figure.scroll_into_view_if_needed()
    example.mouse.click(*(outer + offset for outer, offset in zip(centre(figure), before, strict=True)))
    expect(example).to_have_url(re.compile("threshold=0.76"))


def test_a_late_reply_never_overwrites_a_newer_one(open_page):
    page, held = open_page("/"), []
    page.route(re.compile(r"tp=1&"), lambda route: held.append(route))
    with page.expect_request(re.compile(r"tp=1&")):
        page.fill("#tp", "1")
    page.fill("#tp", "180")
    page.wait_for_timeout(300)  # time for the newer reply to overtake, if it could
    with page.expect_response(re.compile(r"tp=1&")):
        held[0].continue_()
    page.wait_for_timeout(300)
    expect(page.locator("#headline-recall")).to_have_text("90.00%")
    expect(page).to_have_url(re.compile("tp=180&"))


def test_a_bad_count_shows_its_error_without_taking_the_focus(open_page):
    page = open_page("/")
    page.fill("#fp", "2x")
    expect(page.locator(".problem")).to_contain_text("False positives (FP) must be a whole number")
    expect(page.locator("#fp")).to_be_focused()
    expect(page.locator("#fp")).to_have_attribute("aria-invalid", "true")
    page.keyboard.press("Backspace")
    expect(page.locator(".problem")).to_have_count(0)


def test_stale_figures_are_flagged_when_the_server_is_gone(open_page):
    page = open_page("/")
    page.context.set_offline(True)
    page.fill("#tp", "3")
    expect(page.locator("#offline")).to_be_in_viewport()


def test_the_bootstrap_shows_its_progress(open_page):
    page = open_page("/dataset")
    press(page, "Two fraud models")
    open_view(page, "Choose a threshold")
    page.check("#bootstrap")
    page.evaluate("addEventListener('submit', (event) => event.preventDefault(), {once: true})")
    page.route("**/progress", lambda route: route.fulfill(json={"share": 0.4}))
    page.get_by_role("button", name="Find thresholds").click()
    expect(page.locator("#bootstrap-progress progress")).to_have_js_property("value", 0.4)
    press(page, "Find thresholds")
    expect(page.locator("#table-bootstrap")).to_contain_text("2,000 resamples")


def test_a_setting_that_was_never_applied_or_was_undone_does_not_ride_along(example):
    example.get_by_text("Settings", exact=True).click()
    example.select_option("#direction", "lower")
    example.get_by_role("link", name="Best J").first.click()
    expect(example).to_have_url(re.compile(r"\?threshold=0\.76$"))
    press(example, "Apply settings")
    expect(example.locator(".rule label")).to_contain_text("≤")
    example.go_back()
    expect(example.locator("#direction")).to_have_value("higher")


def test_one_back_undoes_typing_and_calculate(open_page):
    page = open_page("/")
    page.fill("#tp", "7")
    page.get_by_role("button", name="Calculate").click()
    expect(page).to_have_url(re.compile("tp=7&"))
    page.go_back()
    expect(page.locator("#tp")).to_have_value("80")
