"""The pages and downloads of a stored dataset."""

from typing import Any, NoReturn

from flask import Blueprint, Response

from ..exports.csv_report import threshold_csv
from ..render.style import Style
from ..results import Results
from ..sections.input_tables import summary_tables
from . import context
from .check_screen import CheckScreen
from .downloads import attachment, chart_download, report_download
from .intake_form import IntakeForm
from .pages import DATA, DOWNLOAD, PAGES, RESULTS, Page
from .visit import Visit

URL_PREFIX = "/dataset/<dataset>/<reading>"
blueprint = Blueprint("dataset", __name__, url_prefix=URL_PREFIX)


@blueprint.get("/", defaults={"view": "results"})
@blueprint.get(f"/<any({', '.join(PAGES)}):view>")
def page(dataset: str, reading: str, view: str) -> str:
    visit = readable(Visit.of(dataset, reading, PAGES[view]))
    if visit.page is DATA or not visit.is_settled:
        return visit.render("data", **shown_to_check(visit))
    return visit.render(view, visit.results())


@blueprint.get("/report.<any(csv, pdf, docx):format_>")
def report(dataset: str, reading: str, format_: str) -> Response:
    return report_download(results_to_download(dataset, reading, DOWNLOAD), format_)


@blueprint.get("/thresholds.csv")
def thresholds(dataset: str, reading: str) -> Response:
    return attachment(threshold_csv(results_to_download(dataset, reading, RESULTS)), "text/csv", "thresholds.csv")


@blueprint.get("/charts/<name>.<any(svg, png):format_>")
def chart(dataset: str, reading: str, name: str, format_: str) -> Response:
    return chart_download(results_to_download(dataset, reading, DOWNLOAD), name, format_)


@blueprint.get("/progress")
def progress(dataset: str, reading: str) -> dict[str, float]:
    return {"share": context.current().store.open(context.owner(), dataset).progress()}


def readable(visit: Visit) -> Visit:
    """Data that hold no table end the request."""
    if visit.problems:
        visit.refuse("unreadable", intake=IntakeForm.showing(visit.address.stored))
    return visit


def shown_to_check(visit: Visit, screen: CheckScreen | None = None) -> dict[str, Any]:
    """What the Check your data template needs."""
    assert visit.proposal
    study = visit.study
    tables = summary_tables(study.summary, study) if study and study.summary else ()
    return {
        "check": screen or CheckScreen(visit.proposal, visit.analysis),
        "intake": IntakeForm.showing(visit.address.stored),
        "tables": {table.key: table for table in tables},
        "style": Style(4, False, ""),
    }


def ask_about_doubts(visit: Visit, screen: CheckScreen | None = None) -> NoReturn:
    visit.refuse("data", **shown_to_check(visit, screen))


def results_to_download(dataset: str, reading: str, page: Page) -> Results:
    visit = readable(Visit.of(dataset, reading, page))
    if visit.study is None:
        ask_about_doubts(visit)
    return visit.results()
