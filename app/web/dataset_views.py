"""The URLs of a kept dataset: its pages, its downloads, and changes to how it is read."""

from urllib.parse import parse_qsl

from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from ..forms import ReadingForm, Values
from ..reading.problems import Refusal
from ..render.charts.draw import ChartFormat
from ..render.csv_report import threshold_csv
from ..render.templating import context_of
from .downloads import attachment, chart_download, report_download
from .intake_views import require_token
from .links import Links
from .visit import VIEWS, Visit

blueprint = Blueprint("dataset", __name__, url_prefix="/dataset/<dataset>/<reading>")


@blueprint.get("/", defaults={"view": "results"})
@blueprint.get(f"/<any({', '.join(VIEWS)}):view>")
def page(dataset: str, reading: str, view: str) -> str:
    visit = Visit(dataset, reading, view)
    return visit.render(view, **context_of(visit.report()))


@blueprint.get("/report.<any(csv, pdf):format_>")
def report(dataset: str, reading: str, format_: str) -> Response:
    return report_download(Visit(dataset, reading).report(), format_)


@blueprint.get("/thresholds.csv")
def thresholds(dataset: str, reading: str) -> Response:
    return attachment(threshold_csv(Visit(dataset, reading, "results").report()), "text/csv", "thresholds.csv")


@blueprint.get("/charts/<name>.<any(svg, png):format_>")
def chart(dataset: str, reading: str, name: str, format_: ChartFormat) -> Response:
    return chart_download(Visit(dataset, reading).report(), name, format_)


@blueprint.get("/progress")
def progress(dataset: str, reading: str) -> dict[str, float]:
    return {"share": Visit(dataset, reading).kept.progress()}


@blueprint.post(f"/<any({', '.join(VIEWS)}):view>/reading")
def change_reading(dataset: str, reading: str, view: str) -> ResponseReturnValue:
    """Read the same data another way. The fields named by `set` replace their old values, even with none."""
    require_token()
    visit = Visit(dataset, reading, view)
    given = MultiDict([*request.form.items(multi=True), *parse_qsl(request.form.get("answer", ""))])
    changes = {name: list(dict.fromkeys(given.getlist(name))) for name in given.getlist("set")}
    form = ReadingForm(Values(visit.reading | changes))
    form.validate()
    problems = [error for field in form for error in field.errors]
    if changes.get("positive") == []:
        problems.append("Go back and tick at least one positive label.")
    if problems:
        return visit.render("question", refusal=Refusal(problems[0])), 422
    query = visit.form.changed()
    if "score_column" in changes:
        usual = visit.form.direction.data[0]
        query["direction"] = [given.get(f"direction:{column}", usual) for column in form.score_column.data or ("",)]
        view = "compare" if len(form.score_column.data) > 1 >= len(visit.reading.getlist("score_column")) else view
    place = {"dataset": dataset, "reading": visit.kept.save_reading(form.changed())}
    return redirect(Links(query, place).to(".page", view=view), 303)
