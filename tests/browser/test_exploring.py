"""Moving the threshold, and typing counts, without a page load."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import back, download, open_view, press
from tests.support import SIX_CASES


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
    expect(example.locator("#slider")).to_have_attribute("aria-valuetext", "≥ 0.8")
    assert b"Threshold,value,0.8," in download(example, "Download CSV")
    assert example.evaluate("window.isSamePage")
    back(example)
    expect(example.locator("#threshold")).to_have_value("0.7")
    expect(example.locator("#headline-fpr")).to_have_text("0.6000")


@pytest.mark.parametrize("chart", ["roc", "precision-recall", "metrics", "scores"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_click_where_the_marker_was_brings_its_threshold_back(example, chart, direction):
    example.goto(example.url.partition("?")[0] + f"?threshold=0.76&direction={direction}")
    figure = example.locator(f"#chart-{chart}")
    example.locator("#more-charts summary").click()
    marker = figure.locator(".marker")

    def place():
        return [inner - outer for inner, outer in zip(centre(marker), centre(figure), strict=True)]

    before = place()
    example.locator("#slider").press("Home")
    expect(example).to_have_url(re.compile("threshold=0.57"))
    assert place() != pytest.approx(before, abs=5)
    figure.scroll_into_view_if_needed()
    example.mouse.click(*(outer + offset for outer, offset in zip(centre(figure), before, strict=True)))
    expect(example).to_have_url(re.compile("threshold=0.76"))


def test_a_stalled_reply_is_marked_and_then_overtaken(open_page):
    page, held = open_page("/"), []
    page.route(re.compile(r"tp=1&"), lambda route: held.append(route))
    with page.expect_request(re.compile(r"tp=1&")):
        page.fill("#tp", "1")
    expect(page.locator("#headlines")).not_to_have_css("opacity", "1")
    page.fill("#tp", "180")
    expect(page.locator("#headline-recall")).to_have_text("90.00%")
    expect(page.locator("#headlines")).to_have_css("opacity", "1")
    expect(page).to_have_url(re.compile("tp=180&"))


def test_a_bad_count_shows_its_error_once_it_is_left_without_taking_the_focus(open_page):
    page = open_page("/")
    with page.expect_response(re.compile("fp=2x")):
        page.fill("#fp", "2x")
    expect(page.locator("#headlines")).not_to_have_css("opacity", "1")
    expect(page.locator(".problem")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.locator(".problem")).to_contain_text("False positives (FP) must be a whole number")
    expect(page.locator("#fn")).to_be_focused()
    expect(page.locator("#fp")).to_have_attribute("aria-invalid", "true")
    page.fill("#fp", "2")
    expect(page.locator(".problem")).to_have_count(0)


@pytest.mark.parametrize("mishap", [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="Bad")])
def test_without_an_answer_the_form_stays_and_the_figures_are_flagged(open_page, mishap):
    page = open_page("/")
    page.route(re.compile("tp=20&"), mishap)
    page.fill("#tp", "20")
    expect(page.locator("#stale")).to_be_in_viewport()
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#headline-recall")).to_have_text("50.00%")
    expect(page.locator("#stale")).to_be_hidden()


def test_the_bootstrap_shows_its_progress(open_page):
    page = open_page("/dataset")
    press(page, "Two fraud models")
    open_view(page, "Choose a threshold")
    page.check("#bootstrap")
    held = []
    page.route(re.compile("bootstrap=yes"), lambda route: held.append(route))
    page.route("**/progress", lambda route: route.fulfill(json={"share": 0.4}))
    page.get_by_role("button", name="Find thresholds").click()
    expect(page.locator("#bootstrap-progress progress")).to_have_js_property("value", 0.4)
    held[0].continue_()
    expect(page.locator("#table-bootstrap")).to_contain_text("2,000 resamples")


def test_a_click_or_a_tab_takes_the_form_as_it_stands(example):
    example.get_by_text("Settings", exact=True).click()
    example.select_option("#direction", "lower")
    example.get_by_role("link", name="Best J").first.click()
    expect(example.locator(".rule label")).to_contain_text("≤")
    example.fill("#threshold", "0.9")
    open_view(example, "For a paper")
    expect(example.locator("#methods-text")).to_contain_text("≤ 0.9")


@pytest.mark.parametrize("script", [True, False])
def test_back_gives_each_threshold_with_its_own_figures(open_page, script):
    page = open_page("/dataset", java_script_enabled=script)
    page.fill("#paste", SIX_CASES)
    page.get_by_text("Settings", exact=True).click()
    page.fill("#beta", "2")
    page.select_option("#direction", "lower")
    press(page, "Calculate Now")
    for threshold in ("0.3", "0.1"):
        page.fill("#threshold", threshold)
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(f"threshold={threshold}"))
    for threshold, fpr in (("0.3", "0.3333"), ("", "0.6667")):
        back(page)
        expect(page.locator("#threshold")).to_have_value(threshold)
        expect(page.locator("#headline-fpr")).to_have_text(fpr)
    back(page)
    expect(page.locator("#beta")).to_have_value("2")
    expect(page.locator("#direction")).to_have_value("lower")


@pytest.mark.parametrize("script", [True, False])
def test_a_download_has_the_counts_in_the_form(open_page, script):
    page = open_page("/", java_script_enabled=script)
    page.route(re.compile(r"/\?tp=45"), lambda route: None)  # the live update never arrives
    page.fill("#tp", "45")
    assert b"Predicted positive,positive,45," in download(page, "Download CSV")


def test_each_back_undoes_one_calculate(open_page):
    page = open_page("/")
    for count in ("17", "29"):
        page.locator("#tp").clear()
        page.locator("#tp").press_sequentially(count)
        page.get_by_role("button", name="Calculate").click()
        expect(page).to_have_url(re.compile(f"tp={count}&"))
        expect(page.locator("#main")).to_have_attribute("aria-busy", "false")
    for count in ("17", "80"):
        back(page)
        expect(page.locator("#tp")).to_have_value(count)


def test_on_a_phone_a_tap_selects_a_box_and_seven_digits_fit(open_page):
    page = open_page("/", 360, 640, is_mobile=True, has_touch=True)
    expect(page.locator("#lead")).to_contain_text("Example")
    top = page.locator("#tn").bounding_box()["y"]
    page.locator("#tn").tap()
    page.keyboard.type("1234567")
    expect(page.locator("#margin-total")).to_have_text("1,234,687")
    expect(page.locator("#lead")).not_to_contain_text("Example")
    assert page.locator("#tn").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    assert page.locator("#tn").bounding_box()["y"] == pytest.approx(top, abs=2)
    assert len({link.bounding_box()["y"] for link in page.locator(".masthead nav a").all()}) == 1


def test_open_sections_and_the_scroll_position_survive_an_update_and_back(example):
    example.locator("#more-charts summary").click()
    row = example.locator("#thresholds").get_by_role("link", name="0.84", exact=True)
    row.scroll_into_view_if_needed()
    top = example.evaluate("scrollY")
    row.click()
    expect(example).to_have_url(re.compile("threshold=0.84"))
    assert example.evaluate("scrollY") == top > 0
    example.locator("#thresholds").get_by_role("link", name="Recall").click()
    expect(example.locator("h1")).to_contain_text("guide")
    back(example)
    expect(example.locator("#chart-metrics")).to_be_visible()
    expect(example.locator("#thresholds .current")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("path", "field", "text", "headline", "answer"),
    [("/rates", "prevalence", "1 in 10", "after-positive", "52.63%"), ("/plan", "prevalence", "5%", "cases", "3,160")],
)
def test_the_small_calculators_update_as_they_are_typed(open_page, path, field, text, headline, answer):
    page = open_page(path)
    page.fill(f"#{field}", text)
    expect(page.locator(f"#headline-{headline}")).to_have_text(answer)
    expect(open_page(page.url).locator(f"#headline-{headline}")).to_have_text(answer)


def test_a_report_that_has_to_wait_says_so_and_then_arrives(open_page):
    page, replies = open_page("/"), iter([True] * 3)
    waiting = {"status": 202, "headers": {"Refresh": "1; url=/report.pdf"}}
    page.route("**/report.pdf*", lambda route: route.fulfill(**waiting) if next(replies, False) else route.continue_())
    with page.expect_download() as started:
        page.get_by_role("button", name="Download PDF").click()
        expect(page.locator("#working")).to_contain_text("Your turn will come")
    assert started.value.path().read_bytes().startswith(b"%PDF")
