"""The Jinja environment that the pages and the PDF share."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import __version__
from app.reading.problems import quoted
from app.render import working
from app.render.charts.catalogue import chart_of
from app.render.charts.inline import stop_positions
from app.render.contents import tables_of
from app.render.grid import lay_out
from app.render.paragraph import paragraph
from app.render.style import Style, cause, counted
from app.render.tables import results, thresholds
from app.report import Report
from app.stats.estimate import exact_text
from app.stats.metrics import METRICS

TEMPLATES = str(files("app.templates"))
STATIC = str(files("app.static"))
JINJA_OPTIONS: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}


def configure(environment: Environment) -> Environment:
    environment.globals.update(
        version=__version__,
        METRICS=METRICS,
        HEADLINES=working.HEADLINES,
        chart_of=chart_of,
        stop_positions=stop_positions,
        lay_out=lay_out,
        paragraph=paragraph,
        sentences=working.sentences,
        share_of=results.share_of,
        threshold_page=thresholds.page,
        workings=working.workings,
    )
    environment.filters.update(cause=cause, counted=counted, exact=exact_text, grouped="{:,}".format, quoted=quoted)
    return environment


def standalone() -> Environment:
    return configure(Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, **JINJA_OPTIONS))


def context_of(report: Report) -> dict[str, Any]:
    return {"report": report, "data": report.data, "style": Style.of(report), "tables": tables_of(report)}
