"""The pages, as a browser without script uses them."""

import io
import re

import pytest

from fourfold.web.examples import EXAMPLES
from fourfold.web.pages import PAGES
from tests.support import SIX_CASES, as_text, random_cases
from tests.web.reading_pages import confirm, headline, replace_rows, sent_by, soup


def test_the_counts_page_opens_with_an_answer_and_takes_counts_from_its_url(visitor):
    assert headline(visitor.get("/")) == ["80.00%", "20.00%", "80.00%"]
    reply = visitor.get("/?tp=0&fp=0&fn=3&tn=7&decimals=0")
    assert headline(reply) == ["0%", "0%", "N/A"]
    assert "no positive predictions" in reply.text


@pytest.mark.parametrize("path", ["/", "/report.pdf"])
def test_a_bad_count_is_kept_and_linked_from_the_summary(visitor, path):
    reply = visitor.get(path, tp="eight", fp="2", fn="", tn="4")
    page = soup(reply)
    assert reply.status_code == 422
    assert [link["href"] for link in page.select(".problem a")] == ["#tp", "#fn"]
    assert [page.find(id=name)["value"] for name in ("tp", "fp", "fn", "tn")] == ["eight", "2", "", "4"]


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_view_of_an_example_works_with_every_link_on_it(visitor, example):
    results = visitor.post("/dataset/example", example=example).request
    query, guide, seen = results.query_string.decode() + "&prevalence=0.1", soup(visitor.get("/guide")), set()
    for view in PAGES:
        page = soup(visitor.get(f"{results.path}{view}?{query}"))
        ids = [element["id"] for element in page.select("[id]")]
        assert len(ids) == len(set(ids))
        links = {link["href"] for link in page.select("main a[href]:not(.apply)")}
        sent = page.find(id="figures")["data-url"].partition("?")[2] if view != "data" else ""
        for link in (links | {f"{button['formaction']}?{sent}" for button in page.select("[formaction]")}) - seen:
            path, _, anchor = link.partition("#")
            assert guide.find(id=anchor) if path == "/guide" and anchor else visitor.get(path).status_code == 200, link
            seen.add(link)
    assert len(seen) > 30


def test_a_table_row_applies_its_threshold_and_paging_keeps_it(visitor):
    path = visitor.keep(as_text(random_cases(1, 120)))
    row = soup(visitor.get(path, page=4)).select(".table-thresholds tbody tr")[3]
    page = soup(visitor.get(row.a["href"]))
    assert page.select_one(".table-thresholds .current").text == row.text
    assert page.find(id="threshold")["value"] == row.a.text
    assert f"threshold={row.a.text}" in page.find(id="page-last")["href"]
    assert "Rows 106 to 120 of 120" in visitor.get(path, page=999).text


def test_a_low_auc_offers_a_flip_but_does_not_make_it(visitor):
    reply = visitor.post("/dataset", paste="1,0.1\n0,0.9\n1,0.2\n0,0.7\n")
    assert headline(reply)[3] == "0.0000"
    assert headline(visitor.get(soup(reply).select_one(".notice a")["href"]))[3] == "1.0000"


def test_a_bad_row_is_quoted_and_nothing_typed_is_lost(visitor):
    paste = "\n1,0.9\n0,<b>abc\n0,0.1\n1,0.4\n0,0.3\n"
    reply = visitor.post("/dataset", paste=paste, positive="1.0", threshold="30%", direction="lower", beta="2")
    page = soup(reply)
    assert page.select_one(".bad-line").text[:16] == "Line 3: 0,<b>abc"
    assert page.textarea.text == "\n" + paste  # a browser drops the first line break
    results = confirm(visitor, reply, "Leave this row out")
    assert "1 left out" in results.text
    assert [soup(results).find(id=name)["value"] for name in ("threshold", "beta")] == ["30%", "2"]
    assert soup(results).select_one("#direction [selected]")["value"] == "lower"


@pytest.mark.parametrize("fault", [{"threshold": "abc"}, {"csrf_token": "stale"}])
def test_an_upload_or_a_large_paste_outlives_a_fault_in_the_form(visitor, fault):
    large = as_text(random_cases(1, 30_000))
    for source in ({"paste": large}, {"file": (io.BytesIO(large.encode()), "big.csv")}):
        reply = visitor.post("/dataset", **source, **fault)
        assert (reply.status_code, len(reply.text) < 30_000, bool(soup(reply).select(".problem li"))) == (
            422,
            True,
            True,
        )
        assert "30,000 cases" in visitor.post("/dataset", kept=soup(reply).select_one("[name=kept]")["value"]).text


@pytest.mark.parametrize(
    ("view", "query", "field"),
    [
        ("choose", {"cost_fp": "3"}, "cost_fn"),
        ("results", {"prevalence": "0"}, "prevalence"),
        ("calibration", {"probabilities": "yes"}, "probabilities"),
        ("report.csv", {"threshold": "x"}, "threshold"),
        ("bands", {"cut": "x"}, "cut"),
    ],
)
def test_an_impossible_setting_is_a_field_error(visitor, view, query, field):
    reply = visitor.get(visitor.keep("1,7\n0,3\n1,2\n") + view, **query)
    page = soup(reply)
    assert (reply.status_code, page.select_one(".problem a")["href"]) == (422, f"#{field}")
    assert page.find(id=field)["aria-invalid"] == "true"


def test_further_analyses_run_only_in_their_own_views_and_in_exports(visitor, monkeypatch):
    path = visitor.keep(SIX_CASES)
    assert "bootstrap,youden" in visitor.get(path + "report.csv", bootstrap="yes").text
    monkeypatch.setattr("fourfold.stats.calibration.calibrate", None)
    monkeypatch.setattr("fourfold.web.stored_study.read_stored", pytest.fail)
    assert visitor.get(path, probabilities="yes", threshold="0.35").status_code == 200


def test_users_text_stays_text(visitor):
    name = "<script>alert(1)</script>"
    path = visitor.post(
        "/dataset", file=(io.BytesIO(f"y,{name}\n{name},2\nb,1\nb,3".encode()), name), positive=name
    ).request.path
    for view in (*PAGES, "charts/scores.svg"):
        text = visitor.get(path + view).text
        assert (name in text, "&lt;script&gt;" in text) == (False, True), view


def test_pages_forbid_other_hosts_and_caching(visitor):
    reply = visitor.post("/dataset", paste=SIX_CASES)
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert reply.headers["Cache-Control"] == "no-store"
    assert not soup(reply).select("[style], style, [src^=http], [href^=http]")


def test_mishaps_get_helpful_pages(make_app, visit):
    visitor = visit(make_app(max_paste_mb=0.1, max_upload_mb=0.2))
    replies = {
        "no such page": (404, visitor.get("/nowhere")),
        "no longer here": (410, visitor.get("/dataset/0123/4567/")),
        "0.1 MB for a paste": (413, visitor.post("/dataset", paste=SIX_CASES * 5000)),
        "limit of 0.2 MB": (422, visitor.post("/dataset", file=(io.BytesIO(SIX_CASES.encode() * 5000), "a.csv"))),
        "too large": (413, visitor.client.post("/dataset", data={"paste": "1" * 1_100_000})),
        "There is no data": (422, visitor.post("/dataset", paste=" \n")),
        "out of date": (422, visitor.post("/dataset/example", example="twelve", csrf_token="stale")),
        "cannot be answered": (405, visitor.get("/dataset/delete")),
    }
    for text, (status, reply) in replies.items():
        assert (reply.status_code, text in soup(reply).main.text) == (status, True), text


def test_without_pango_all_but_the_pdf_works(visitor, monkeypatch, tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))  # for the process that lays out the PDF
    path = visitor.keep(SIX_CASES)
    assert [visitor.get(path + part).status_code for part in ("", "report.csv", "charts/roc.png")] == [200] * 3
    assert "apt install libpango" in visitor.get(path + "report.pdf").text


def test_a_fault_is_logged_without_the_data(app, visitor, monkeypatch, caplog):
    app.testing = False
    monkeypatch.setattr(
        "fourfold.web.stored_study.open_sources", lambda sources, *_: int(sources[0].content.read_text())
    )
    reply = visitor.post("/dataset", paste="confidential,0.9")
    assert (reply.status_code, "fault is in Fourfold" in reply.text) == (500, True)
    assert ("ValueError" in caplog.text, "confidential" in caplog.text) == (True, False)


def test_behind_a_proxy_links_take_its_prefix_and_the_cookie_is_secure(make_app):
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/tools"}
    reply = make_app(proxies=1).test_client().get("/dataset", headers=headers)
    assert ('action="/tools/dataset"' in reply.text, "Secure" in reply.headers["Set-Cookie"]) == (True, True)
    assert "Path=/tools;" in reply.headers["Set-Cookie"]
    assert "/tools" not in make_app().test_client().get("/dataset", headers=headers).text


def test_answers_about_old_data_do_not_silence_questions_about_new(visitor):
    results = visitor.get(visitor.keep(SIX_CASES, count_column="none", exact_labels="yes"), beta="2")
    for paste in (
        "label,score,count\n1,0.9,50\n0,0.2,400\n1,0.4,7\n",
        SIX_CASES + "pending,0.5\n",
        SIX_CASES + "1,x\n",
    ):
        reply = replace_rows(visitor, results, paste)
        assert (bool(soup(reply).select(".doubt")), reply.request.query_string) == (True, b"beta=2")


def test_a_claim_of_probabilities_that_no_longer_fits_does_not_block_downloads(visitor):
    page = soup(visitor.get(visitor.keep(SIX_CASES), probabilities="yes", direction="lower"))
    assert (
        visitor.get(
            page.find(string="Download CSV").parent["formaction"], **sent_by(page.find(id="options"))
        ).status_code
        == 200
    )


def test_a_slip_in_the_prevalence_leaves_the_counts_answered(visitor):
    reply = visitor.get("/", prevalence="2")
    assert (reply.status_code, headline(reply)[0], soup(reply).select_one(".problem a")["href"]) == (
        422,
        "80.00%",
        "#prevalence",
    )


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_flagging_nothing_can_be_applied_like_any_other_choice(visitor, direction):
    path = visitor.keep("0,9\n1,5\n0,1\n") + "choose"
    link = soup(visitor.get(path, cost_fp="10", cost_fn="1", direction=direction)).find("a", string="Lowest total cost")
    in_use = soup(visitor.get(link["href"])).select(".table-best tbody tr")[0]
    assert [cell.text for cell in in_use.select("td")[:4]] == ["flag nothing", "", "0", "0"]


@pytest.mark.parametrize("half", [{"cost_fp": "3"}, {"capacity": "50"}, {"cost_fp": "0", "cost_fn": "0"}])
def test_half_of_a_pair_of_options_waits_in_its_own_view_and_blocks_no_figures(visitor, half):
    path = visitor.keep(SIX_CASES)
    for tab in soup(visitor.get(path + "choose", **half)).select(".tabs a"):
        assert visitor.get(tab["href"]).status_code == (422 if tab.text in ("Choose a threshold", "Save") else 200)
    assert visitor.get(path + "report.csv", **half).status_code == 200


def test_typed_rows_outlive_a_bad_file_and_can_be_used_instead(visitor):
    reply = visitor.post("/dataset", paste=SIX_CASES, file=(io.BytesIO(b"%PDF-1.7"), "paper.pdf"), use="file")
    form = soup(reply).find(id="intake")
    assert form.textarea.text.strip() == SIX_CASES.strip()
    assert "6 cases" in visitor.post("/dataset", paste=SIX_CASES, **sent_by(form) | {"use": "paste"}).text


def test_given_both_rows_and_a_file_the_form_asks_which(visitor):
    reply = visitor.post("/dataset", paste=SIX_CASES, file=(io.BytesIO(b"1,0.9\n0,0.2\n"), "old.csv"))
    assert (reply.status_code, "Choose which" in reply.text) == (422, True)
    fields = sent_by(soup(reply).find(id="intake"))
    for use, cases in (("file", "2 cases"), ("paste", "6 cases")):
        assert cases in visitor.post("/dataset", paste=SIX_CASES, **fields | {"use": use}).text


def test_the_guide_leads_back_to_the_figures_that_the_reader_came_from(visitor):
    def links_of(url, referrer):
        page = soup(visitor.client.get(url, headers={"Referer": referrer}))
        return {(link.span or link).text: link["href"] for link in page.select("header a, footer a")}

    guide = links_of("/guide", "http://localhost/?tp=45&fp=155&fn=5&tn=795")
    assert guide["Four counts"] == links_of(guide["Methods"], "")["Four counts"] == "/?tp=45&fp=155&fn=5&tn=795"
    assert links_of("/guide?back=//elsewhere.example/?tp=1", "")["Four counts"] == "/"


def test_a_marker_opens_at_its_best_j_and_says_so_everywhere(visitor):
    path = visitor.keep("1,70\n0,30\n1,55\n0,60\n0,20\n")
    page = soup(visitor.get(path))
    assert (page.find(id="threshold")["value"], page.select(".notice:not([hidden])")) == ("", [])
    for text in (page.find(id="origin").text, visitor.get(path + "report.csv").text, visitor.get(path + "paper").text):
        assert re.search(r"≥ 55, (a threshold )?chosen by default for the best Youden", text)


def test_only_the_views_that_apply_are_offered(visitor):
    def tabs(text):
        return [tab.text for tab in soup(visitor.post("/dataset", paste=text)).select(".tabs a")]

    assert tabs(SIX_CASES) == ["Results", "Choose a threshold", "Bands", "Calibration", "For a paper", "Save"]
    assert tabs("truth,test\nyes,yes\nno,no\nyes,no\n") == ["Results", "Prevalence", "For a paper", "Save"]


def test_a_stated_prevalence_is_in_the_headline(visitor):
    reply = visitor.get("/?wording=clinical&tp=90&fp=9&fn=10&tn=91&prevalence=1%25")
    titles = [one.a.text for one in soup(reply).select(".headline dt")]
    assert (titles, headline(reply)[2]) == (["Sensitivity", "Specificity", "PPV at 1%", "NPV at 1%"], "9.17%")


def test_four_counts_carry_their_rates_to_the_other_calculators(visitor):
    page = soup(visitor.get("/?tp=26&fp=14&fn=15&tn=58"))
    rates, plan = (
        visitor.get(page.find("a", string=text)["href"]) for text in ("the probability after a test", "plan a study")
    )
    assert headline(rates)[1] == f"{26 / 40:.2%}"
    assert (plan.status_code, soup(plan).find(id="sensitivity")["value"]) == (200, "26/41")


@pytest.mark.parametrize(
    "url", ["/rates?lr_positive=6&lr_negative=2&prevalence=0.1", "/plan?auc=0.8&margin=0.00001&prevalence=0.1"]
)
def test_the_impossible_is_an_error_beside_its_field(visitor, url):
    reply = visitor.get(url)
    assert (reply.status_code, len(soup(reply).select("input[aria-invalid=true]")) > 0) == (422, True)


def test_required_rates_become_rule_in_and_rule_out_cuts(visitor):
    path = visitor.keep(as_text(random_cases(1)))
    link = soup(visitor.get(path + "choose", min_recall="95%", min_specificity="95%")).find(id="to-zones")
    rows = soup(visitor.get(link["href"])).select(".table-bands tbody tr")
    assert [row.th.text for row in rows] == ["Likely positive", "Uncertain", "Likely negative"]
    assert float(rows[1].select("td")[7].text) >= 0.95


def test_clearing_a_rules_target_falls_back_to_the_default_and_says_so(visitor):
    path = visitor.keep(SIX_CASES)
    reply = visitor.get(path, threshold="min_recall")
    assert (headline(reply), "back at its default" in reply.text) == (headline(visitor.get(path)), True)


def test_another_form_of_a_calculator_keeps_the_prevalence(visitor):
    link = soup(visitor.get("/plan?sensitivity=0.9&margin=0.05&prevalence=7%25")).find("a", string="Estimate an AUC")
    assert soup(visitor.get(link["href"])).find(id="prevalence")["value"] == "7%"


def test_two_hundred_groups_scroll_in_their_table_and_the_forest_plot_repeats_its_axis(visitor):
    rows = [(*case, f"site {place % 200}") for place, case in enumerate(random_cases(1, 3000))]
    page = soup(visitor.get(visitor.keep(as_text(rows, "label,score,site"), group_column="site") + "groups"))
    parts = [[tick.text for tick in part.select(".y-tick")] for part in page.select("#chart-groups-recall svg")]
    assert parts == [[f"site {place}" for place in range(start, start + 40)] for start in range(0, 200, 40)]
    assert len(page.select("#table-groups .tall tbody tr")) == 201  # and the mean
