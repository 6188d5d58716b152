"""The four-count calculator."""

from functools import partial

from flask import Blueprint, Response, abort, make_response, render_template, request

from ..forms import CELLS, CountsForm, Values
from ..memo import keep_nothing
from ..options import Options
from ..render.charts.draw import ChartFormat
from ..render.charts.inline import for_page
from ..render.templating import context_of
from ..report import Report
from ..service import report_counts
from .downloads import chart_download, report_download
from .links import Links

blueprint = Blueprint("counts", __name__)
OPENING_COUNTS = {"tp": ["80"], "fp": ["20"], "fn": ["20"], "tn": ["80"]}


def _calculate() -> tuple[CountsForm, Report | None]:
    """A slip in the prevalence or the volume spoils only its own section."""
    given = request.args.to_dict(flat=False)
    form = CountsForm(Values(given if given.keys() & CELLS else given | OPENING_COUNTS))
    form.validate()
    is_usable = form.errors.keys() <= {"prevalence", "volume"}
    return form, report_counts(form.counts(), form.filled(Options)) if is_usable else None


def _page(form: CountsForm, report: Report | None) -> Response:
    context = context_of(report) if report else {"report": None}
    svg_of = partial(for_page, memo=keep_nothing)
    html = render_template("counts.html", form=form, links=Links(form.changed()), svg_of=svg_of, **context)
    return make_response(html, 422 if form.errors else 200)


def _to_download() -> Report:
    form, report = _calculate()
    if form.errors or report is None:
        abort(_page(form, report))
    return report


@blueprint.get("/")
def page() -> Response:
    return _page(*_calculate())


@blueprint.get("/report.<any(csv, pdf):format_>")
def report(format_: str) -> Response:
    return report_download(_to_download(), format_)


@blueprint.get("/charts/<name>.<any(svg, png):format_>")
def chart(name: str, format_: ChartFormat) -> Response:
    return chart_download(_to_download(), name, format_)
