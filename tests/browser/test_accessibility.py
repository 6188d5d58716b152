"""Every view and error page: no axe violations, and nothing that scrolls sideways."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from fourfold.web.visit import VIEWS
from tests.browser.steps import press
from tests.support import as_text, random_cases

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}
EVERYTHING = "prevalence=0.01&volume=9000&capacity=50&min_recall=0.9&bootstrap=yes&max_fpr=0.1&probabilities=yes"
LONG = "Procalcitonin_on_admission_in_nanograms_per_millilitre_second_laboratory"


def every_page(page):
    for path in ("/", "/?prevalence=0.02&volume=500", "/?tp=x", f"/?tp={10**15}&fp=0&fn=1&tn={10**15}&decimals=10"):
        yield page.goto(path)
    for path in ("/guide", "/methods", "/nowhere", "/dataset/gone/away/", "/dataset"):
        yield page.goto(path)
    yield press(page, "Calculate Now")
    rows = [
        (("悪性腫瘍の疑い", "доброкачественная")[1 - label], score, round(score, 1))
        for label, score in random_cases(1, 60)
    ]
    page.fill("#paste", as_text(rows, f"診断,{LONG},مؤشر") + "悪性腫瘍の疑い,<0.01,0.5\n")
    yield press(page, "Calculate Now")
    yield press(page, "Compare them all")
    yield press(page, "Leave this row out")
    press(page, "悪性腫瘍の疑い")
    base = page.url.rpartition("/")[0]
    for view in VIEWS:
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
