"""The Jinja environment that the pages and the PDF share."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .. import __version__
from ..reading.problems import quoted
from ..report import Report
from ..stats.estimate import exact_text
from ..stats.metrics import METRICS
from . import working
from .charts.catalogue import chart_of
from .charts.inline import stop_positions
from .contents import tables_of
from .grid import lay_out
from .paragraph import paragraph
from .style import Style, cause, counted
from .tables import results, thresholds

TEMPLATES = str(files("fourfold.templates"))
STATIC = str(files("fourfold.static"))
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
