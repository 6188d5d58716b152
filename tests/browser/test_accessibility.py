"""Every view and error page: no axe violations, and nothing that scrolls sideways."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from fourfold.web.pages import PAGES
from tests.browser.steps import confirm, press
from tests.support import as_text, random_cases

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}
EVERYTHING = "prevalence=0.01&volume=9000&capacity=50&min_recall=0.9&bootstrap=yes&max_fpr=0.1&probabilities=yes"
LONG = "Procalcitonin_on_admission_in_nanograms_per_millilitre_second_laboratory"


def every_page(page):
    for path in ("/", "/?prevalence=0.02&volume=500", "/?tp=x", f"/?tp={10**15}&fp=0&fn=1&tn={10**15}&decimals=10"):
        yield page.goto(path)
    for path in (
        "/rates",
        "/rates?form=ratios",
        "/plan",
        "/plan?form=exceed",
        "/guide",
        "/methods",
        "/nowhere",
        "/dataset/gone/away/",
        "/dataset",
    ):
        yield page.goto(path)
    page.get_by_role("button", name="Calculate Now").click()
    yield page.wait_for_selector(".problem")
    rows = [
        (
            ("悪性腫瘍の疑い", "доброкачественная")[1 - label],
            score,
            round(score, 1),
            LONG[: 9 + int(score * 300) % 3 * 30],
        )
        for label, score in random_cases(1, 60)
    ]
    page.fill("#paste", as_text(rows, f"診断,{LONG},مؤشر,site") + "悪性腫瘍の疑い,<0.01,0.5,a\n")
    yield press(page, "Calculate Now")
    yield confirm(page)
    page.get_by_role("radio", name="Compare").check()
    page.get_by_label("Label 悪性腫瘍の疑い: positive").check()
    page.get_by_label("site", exact=True).select_option("Group")
    yield confirm(page)
    confirm(page)
    assert page.title().startswith(("Compare", "Groups", "Results"))
    base = page.url.rpartition("/")[0]
    for view in PAGES:
        yield page.goto(f"{base}/{view}?{EVERYTHING}")
    yield page.goto(f"{base}/choose?cost_fp=1&threshold=x")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_page(open_page, width, scheme):
    page, problems = open_page("/", width, color_scheme=scheme), {}
    for number, _ in enumerate(every_page(page)):
        page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
        violations = Axe().run(page, options=RULES).response["violations"]
        found = [(one["id"], one["nodes"][0]["html"][:150]) for one in violations]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append("scrolls sideways")
        problems |= {f"{number}: {page.title()}": found} if found else {}
    assert not problems


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (360, 640)])
def test_the_answer_is_in_sight_without_scrolling(open_page, width, height):
    page = open_page("/dataset", width, height)
    press(page, "Twelve cases")
    box = page.locator("#headline-roc_auc").bounding_box()
    assert box["y"] + box["height"] < height
