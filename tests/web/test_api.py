import io
import json

import pytest
from click.testing import CliRunner

from fourfold.cli import main
from fourfold.web.examples import EXAMPLES
from tests.support import SIX_CASES, as_text, random_cases


def from_command_line(command, data=None):
    return json.loads(CliRunner().invoke(main, [*command.split(), "--format", "json"], data).stdout)


def test_counts_gives_the_command_lines_json(app):
    reply = app.test_client().post(
        "/api/v1/counts", json={"tp": 26, "fp": "14", "fn": 15.0, "tn": 58, "prevalence": 0.05}
    )
    assert reply.json == from_command_line("counts 26 14 15 58 --prevalence 5%")


def test_rates_and_plan_give_the_command_lines_json(app):
    rates = app.test_client().post(
        "/api/v1/rates", json={"sensitivity": [0.9, 0.8], "specificity": [0.9, 0.7], "prevalence": "1 in 200"}
    )
    plan = app.test_client().post("/api/v1/plan?sensitivity=0.9&margin=0.05&prevalence=0.1")
    assert rates.json == from_command_line(
        "rates --sensitivity .9 --sensitivity .8 --specificity .9 --specificity .7 --prevalence 0.5%"
    )
    assert plan.json == from_command_line("plan --sensitivity 90% --margin 5% --prevalence 10%")


def test_analyze_takes_a_raw_body_or_an_upload_and_keeps_nothing(app, tmp_path):
    data, client = EXAMPLES["fraud"].text().encode(), app.test_client()
    url = "/api/v1/analyze?score_column=2&score-column=3&probabilities&min_recall=0.9"
    expected = from_command_line("analyze - --score-column 2 --score-column 3 --probabilities --min-recall 0.9", data)
    expected["input"]["source"] = expected["input"]["parts"][0]["file"] = "a file"
    assert client.post(url, data=data, content_type="application/x-www-form-urlencoded").json == expected
    reply = client.post(url, data={"file": (io.BytesIO(data), "a.csv")})
    expected["input"]["source"] = expected["input"]["parts"][0]["file"] = "a.csv"
    assert (reply.json, "Set-Cookie" in reply.headers) == (expected, False)
    assert not list((tmp_path / "data" / "datasets").glob("*/"))


@pytest.mark.parametrize(
    ("url", "body", "status", "field"),
    [
        ("counts", '{"tp": NaN, "fp": 1, "fn": 1, "tn": 1}', 422, "tp"),
        ("counts", '{"tp": 1, "fp": [1, 2], "fn": 1, "tn": 1}', 422, "fp"),
        ("counts", "[" * 100_000, 422, "body"),
        ("counts", " " * 2_000_000, 413, "request"),
        ("analyze?treshold=0.4", SIX_CASES, 422, "treshold"),
        ("analyze?format=xml", SIX_CASES, 422, "format"),
        ("analyze", "", 422, "data"),
        ("nothing", "", 404, "request"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_are_json_and_name_the_field(app, url, body, status, field):
    reply = app.test_client().post(f"/api/v1/{url}", data=body)
    assert (reply.status_code, [error["field"] for error in reply.json["errors"]]) == (status, [field])


def test_a_refusal_gives_its_lines_and_choices_that_work(app):
    client, data = app.test_client(), SIX_CASES + "1,abc\n"
    (error,) = client.post("/api/v1/analyze", data=data).json["errors"]
    assert [(line["line"], line["text"]) for line in error["lines"]] == [(8, "1,abc")]
    assert (
        client.post("/api/v1/analyze", data=data, query_string=error["choices"][0]["options"]).json["input"]["left_out"]
        == 1
    )


def test_with_every_slot_taken_heavy_work_gets_503_and_small_work_goes_on(make_app):
    app = make_app(large_jobs=1, pdf_jobs=1, wait_seconds=0.1)
    client, large = app.test_client(), as_text(random_cases(1, 60_000))
    held = [slots.take() for slots in app.extensions["fourfold"].slots.values()]
    for reply in (client.post("/api/v1/analyze", data=large), client.get("/report.pdf")):
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
    assert client.post("/api/v1/analyze", data=SIX_CASES).status_code == 200
    for lock in held:
        lock.release()
    assert [client.post("/api/v1/analyze", data=large).status_code for _ in range(2)] == [200, 200]


def test_a_browser_that_must_wait_is_told_so_and_sent_round_again(make_app):
    app = make_app(pdf_jobs=1, wait_seconds=0.05)
    client, held = app.test_client(), app.extensions["fourfold"].slots["pdf"].take()
    reply = client.get("/report.pdf?tp=1&fp=2&fn=3&tn=4", headers={"Accept": "text/html"})
    assert (reply.status_code, "Waiting for a turn" in reply.text) == (202, True)
    held.release()
    assert client.get(reply.headers["Refresh"].partition("url=")[2]).data.startswith(b"%PDF")


@pytest.mark.parametrize("url", ["/api/v1/analyze?bootstrap", "/api/v1/analyze?format=pdf"])
def test_no_job_outruns_its_time(make_app, url):
    reply = make_app(job_seconds=0.001).test_client().post(url, data=as_text(random_cases(1, 3000)))
    assert (reply.status_code, "FOURFOLD_JOB_SECONDS" in reply.json["errors"][0]["message"]) == (422, True)
