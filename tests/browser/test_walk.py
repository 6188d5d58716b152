"""Seeded walks over random controls, edits, Back and reloads.

Beside the browser, each walk keeps the choices that its user has made, as the library's keywords. After every step the
screen, a fresh load of its address and the CSV must all be those of exactly these choices.
"""

import copy
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import fourfold
from benchmarks.serving import FOURFOLD
from tests.browser.steps import back, confirm, copied, download, open_data, open_view, press, settled
from tests.support import analyse, as_text, export, two_scores

TESTS = ("risk", "hb")
NUMBERS = {"risk": ("0.3", "0.45", "0.7"), "hb": ("9", "11.5", "13")}
SITES = ("north", "south", "west")
SHIFTS = ("day", "night")


def ward_rows():
    labels, scores = two_scores(2, 60)
    results = (np.where(labels, "sick", "well"), scores["a"], (15 - 8 * scores["b"]).round(1))
    return as_text(
        zip(*results, np.resize(SITES, 60), np.resize(SHIFTS, 60), strict=True), "outcome,risk,hb,site,shift"
    )


class DatasetWalk:
    def __init__(self, page, seed):
        self.page = page
        self.rng = random.Random(seed)
        self.chosen = {"rows": ward_rows(), "threshold": {}, "cut": {}, "direction": {"hb": "lower"}}
        self.chosen_at = {}  # by the address
        self.steps_to_undo = 0
        page.fill("#paste", self.chosen["rows"])
        press(page, "Calculate Now")
        for column, role in {"risk": "Score", "hb": "Score, lower is positive", "shift": "Group"}.items():
            page.get_by_label(column, exact=True).select_option(role)
        page.get_by_label("Label sick: positive").check()
        confirm(page)

    @property
    def test(self):
        return self.page.locator("#scores [aria-current]").inner_text()

    @property
    def view(self):
        return self.page.locator(".tabs [aria-current]").inner_text()

    def go_to(self, view):
        if self.view != view:
            open_view(self.page, view)
            self.check()

    def with_a_threshold_box(self):
        if self.view in ("Bands", "Save"):
            self.go_to("Results")

    def enter(self, box, text):
        self.page.fill(box, text)
        self.page.keyboard.press("Enter")

    # The steps

    def type_a_threshold(self):
        self.with_a_threshold_box()
        self.chosen["threshold"][self.test] = text = self.rng.choice((*NUMBERS[self.test], ""))
        self.enter("#threshold", text)

    def type_a_threshold_and_leave(self):
        self.with_a_threshold_box()
        self.chosen["threshold"][self.test] = text = self.rng.choice(NUMBERS[self.test])
        self.page.fill("#threshold", text)
        self.rng.choice((self.open_another_view, self.show_the_other_test))()

    def move_the_slider(self):
        self.with_a_threshold_box()
        self.page.locator("#slider").press(self.rng.choice(("Home", "End", "PageUp", "PageDown")))
        self.chosen["threshold"][self.test] = self.page.input_value("#threshold")

    def pick_a_rule(self):
        self.with_a_threshold_box()
        self.chosen["threshold"][self.test] = rule = self.rng.choice(("f1", "youden"))
        self.page.click(f"#shortcut-{rule}")

    def show_the_other_test(self):
        with self.page.expect_event("load"):
            self.page.locator("#scores a:not([aria-current])").click()

    def open_another_view(self):
        views = ("Results", "Choose a threshold", "Compare", "Groups", "Bands", "For a paper", "Save")
        open_view(self.page, self.rng.choice([view for view in views if view != self.view]))

    def change_a_setting(self):
        self.page.locator("#settings").evaluate("section => section.open = true")
        if self.rng.random() < 0.5:
            self.chosen["confidence"] = self.rng.choice(("80%", "90%"))
            self.page.fill("#confidence", self.chosen["confidence"])
        else:
            self.chosen["direction"]["hb"] = self.rng.choice(("higher", "lower"))
            self.page.get_by_label("Direction of hb").select_option(self.chosen["direction"]["hb"])
        press(self.page, "Apply settings")

    def state_a_prevalence(self):
        self.go_to("Choose a threshold")
        self.chosen["prevalence"] = self.rng.choice(("2%", "1 in 10", ""))
        self.enter("#prevalence", self.chosen["prevalence"])

    def match_the_tests(self):
        self.go_to("Compare")
        self.page.locator("#level").evaluate("section => section.open = true")
        self.chosen |= {"max_fpr": self.rng.choice(("10%", "25%")), "threshold": dict.fromkeys(TESTS, "max_fpr")}
        with self.page.expect_event("load"):
            self.enter("#level-fpr", self.chosen["max_fpr"])

    def set_or_clear_cuts(self):
        self.go_to("Bands")
        self.chosen["cut"][self.test] = cuts = self.rng.choice((NUMBERS[self.test][:2], NUMBERS[self.test], ()))
        self.enter("#cut", "; ".join(cuts))

    def choose_on_a_site(self):
        self.go_to("Groups")
        self.chosen["choose_on"] = site = self.rng.choice((*SITES, None))
        self.chosen["split_column"] = "site" if site else None
        self.page.select_option("#choose_on", label=site or "All the cases")
        press(self.page, "Choose and validate")

    def set_the_reference(self):
        self.go_to("Groups")
        self.chosen["reference_group"] = self.rng.choice(SHIFTS)
        self.page.select_option("#reference_group", label=self.chosen["reference_group"])
        press(self.page, "Show")

    def add_a_row(self):
        self.chosen["rows"] += f"{self.rng.choice(('sick', 'well'))},0.{self.rng.randint(11, 99)},10.2,west,day\n"
        open_data(self.page)
        self.page.get_by_text("Edit or replace the data").click()
        self.page.fill("#paste", self.chosen["rows"])
        press(self.page, "Calculate Now")
        self.steps_to_undo = -1  # Back would lead to the Data page, which has no figures

    def add_or_remove_a_criterion(self):
        self.go_to("Results")
        if self.chosen.pop("require", None):
            press(self.page, "Remove criterion")
            return
        self.page.locator("#new-criterion").evaluate("section => section.open = true")
        self.page.select_option("#criterion-measure", "roc_auc")
        self.page.select_option("#criterion-end", "low")
        self.page.select_option("#criterion-comparison", ">=")
        self.page.fill("#criterion-number", number := self.rng.choice(("0.5", "0.99")))
        press(self.page, "Add criterion")
        self.chosen["require"] = f"roc_auc.low >= {number}"

    def keep_it_in_every_way(self):
        """The copied command, the copied Python and both saved files must give the report that the page downloads."""
        self.go_to("Save")
        page = self.page
        on_screen = download(page, "Download CSV")
        with page.expect_download() as rows:
            page.get_by_role("link", name="download them as data.csv").click()
        rows.value.save_as("data.csv")
        Path("a.toml").write_bytes(download(page, "Save the settings"))
        Path("a.fourfold").write_bytes(download(page, "Save with the data"))
        command = copied(page, "Copy as command").replace("fourfold", FOURFOLD, 1)
        subprocess.run(f"{command} --output b.fourfold", shell=True, check=False)  # an unmet criterion exits with 1
        names = {}
        exec(copied(page, "Copy as Python"), names)
        reopened = fourfold.analyze("a.fourfold")
        afresh = fourfold.analyze(["data.csv", "a.toml"])  # which also states a threshold that was only the default
        assert dict(afresh.scores[self.test].metrics) == dict(reopened.scores[self.test].metrics)
        for report in (reopened, fourfold.analyze("b.fourfold"), names["report"]):
            assert export(report.scores[self.test], "csv").replace(b"data.csv", b"Pasted data") == on_screen
        page.reload()  # its buttons say “Copied” for a while

    def reload(self):
        self.page.reload()

    def go_back(self):
        if self.steps_to_undo < 1:
            return
        with self.page.expect_event("load"):
            back(self.page)
        self.chosen = copy.deepcopy(self.chosen_at[self.page.url])
        self.steps_to_undo = -1

    STEPS = (
        type_a_threshold,
        type_a_threshold_and_leave,
        move_the_slider,
        pick_a_rule,
        show_the_other_test,
        open_another_view,
        change_a_setting,
        state_a_prevalence,
        match_the_tests,
        set_or_clear_cuts,
        choose_on_a_site,
        set_the_reference,
        add_a_row,
        add_or_remove_a_criterion,
        keep_it_in_every_way,
        reload,
        go_back,
        go_back,
    )

    def check(self):
        page = self.page
        settled(page)
        if self.view == "Bands" and not any(self.chosen["cut"].get(self.test, ())):
            self.chosen["bands"] = 10
        self.steps_to_undo += page.url not in self.chosen_at
        self.chosen_at[page.url] = copy.deepcopy(self.chosen)

        options = dict(self.chosen)
        reading = {"positive": "sick", "score_column": TESTS, "group_column": "shift"}
        expected = analyse(options.pop("rows"), **reading, **options).scores[self.test]
        assert download(page, "Download CSV").replace(b"Pasted data", b"a file") == export(expected, "csv")
        if self.view == "Results":
            expect(page.locator(".matrix b")).to_have_text([str(count) for count in expected.counts])
        assert not page.locator(".dropped, .problem").count()

        fresh = page.context.new_page()
        fresh.goto(page.url)
        assert fresh.text_content("#figures") == page.text_content("#figures")
        fresh.close()


@pytest.mark.parametrize("seed", [1, 2])
def test_a_datasets_screen_address_and_csv_always_agree_with_what_was_chosen(open_page, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk = DatasetWalk(open_page("/dataset"), seed)
    walk.check()
    for step in walk.rng.sample(DatasetWalk.STEPS * 2, 2 * len(DatasetWalk.STEPS)):
        step(walk)
        walk.check()


CALCULATORS = {
    "/": (fourfold.counts, {"tp": "80", "fp": "20", "fn": "20", "tn": "80"}),
    "/rates": (fourfold.rates, {"sensitivity": "90%", "specificity": "91%", "prevalence": "1%"}),
    "/plan": (fourfold.plan, {"sensitivity": "90%", "specificity": "85%", "margin": "5%", "prevalence": "10%"}),
}


@pytest.mark.parametrize("path", CALCULATORS)
def test_a_calculators_screen_address_link_and_csv_always_agree_with_what_was_typed(open_page, path):
    calculate, typed = CALCULATORS[path]
    page = open_page(path)
    rng = random.Random(3)
    typed_at = {page.url: typed}
    for step in ("type", "type", "reload", "type", "back", "type", "type", "back"):
        if step == "type":
            name = rng.choice(list(typed))
            typed = typed | {name: re.sub(r"\d+", str(rng.randint(2, 45)), typed[name])}
            page.fill(f"#{name}", typed[name])
            page.keyboard.press("Enter")
        elif step == "reload":
            page.reload()
        else:
            with page.expect_event("load"):
                back(page)
            typed = typed_at[page.url]
        link = copied(page, "Copy link")  # before the figures have caught up
        settled(page)
        typed_at[page.url] = typed
        assert download(page, "Download CSV") == export(calculate(**typed), "csv")
        for url in (link, page.url):
            assert open_page(url).text_content("#headlines") == page.text_content("#headlines")
