"""The four-count calculator."""

from functools import partial

from flask import Blueprint, Response, abort, make_response, render_template, request

from app.forms import CELLS, CountsForm, Values
from app.memo import keep_nothing
from app.options import Options
from app.render.charts.inline import for_page
from app.render.templating import context_of
from app.report import Report
from app.service import report_counts
from app.web.downloads import ChartFormat, chart_download, report_download
from app.web.links import Links

blueprint = Blueprint("counts", __name__)
OPENING_COUNTS = {"tp": ["80"], "fp": ["20"], "fn": ["20"], "tn": ["80"]}


def _calculate() -> tuple[CountsForm, Report]:
    """Ends the request with the form and its errors if there are any."""
    given = request.args.to_dict(flat=False)
    form = CountsForm(Values(given if given.keys() & CELLS else given | OPENING_COUNTS))
    if not form.validate():
        abort(make_response(render_template("counts.html", form=form, report=None), 422))
    return form, report_counts(form.counts(), form.filled(Options))


@blueprint.get("/")
def page() -> str:
    form, report = _calculate()
    svg_of = partial(for_page, memo=keep_nothing)
    return render_template("counts.html", form=form, links=Links(form.changed()), svg_of=svg_of, **context_of(report))


@blueprint.get("/report.<any(csv, pdf):format_>")
def report(format_: str) -> Response:
    return report_download(_calculate()[1], format_)


@blueprint.get("/charts/<name>.<any(svg, png):format_>")
def chart(name: str, format_: ChartFormat) -> Response:
    return chart_download(_calculate()[1], name, format_)
