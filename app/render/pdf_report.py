"""A report as a PDF."""

import threading
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher

from ..report import Report
from .charts.inline import for_print
from .grid import Grid
from .tables import thresholds
from .templating import STATIC, context_of, standalone

_TEMPLATE = standalone().get_template("report.html")
_STYLESHEET = Path(STATIC, "report.css").read_text(encoding="utf-8")
_ONE_AT_A_TIME = threading.Lock()  # WeasyPrint does not promise thread safety
_FONTS = FontConfiguration()

# The printable width of A4 in points, and the width of a digit in ems.
PORTRAIT, LANDSCAPE, DIGIT = 504, 750, 0.64
LARGEST_TYPE, SMALLEST_UPRIGHT_TYPE = 7.5, 5.9


@dataclass(frozen=True)
class Fit:
    """How a wide table of numbers fits the page with nothing clipped."""

    shares: list[float]
    font_size: float
    is_landscape: bool

    @classmethod
    def of(cls, grid: Grid, title_width: int | None = None) -> "Fit":
        heads = [grid.source.heading, *(column.title for column, _ in grid.columns)]
        cells = [title_width or grid.widths[0], *grid.widths[1:]]
        # A heading may wrap between words, and is set a little smaller than the figures.
        widths = [max(cell, 0.8 * max(map(len, head.split()))) + 1.3 for cell, head in zip(cells, heads, strict=True)]
        upright, turned = (page / DIGIT / sum(widths) for page in (PORTRAIT, LANDSCAPE))
        is_landscape = upright < SMALLEST_UPRIGHT_TYPE
        size = min(LARGEST_TYPE, turned if is_landscape else upright)
        return cls([100 * width / sum(widths) for width in widths], size, is_landscape)


def pdf_report(report: Report) -> bytes:
    context = context_of(report)
    if report.data:
        context["spread"] = thresholds.spread(report, report.data)
    html = _TEMPLATE.render(context, today=date.today(), svg_of=for_print, fit_of=Fit.of)
    nothing = URLFetcher(allowed_protocols=())
    with _ONE_AT_A_TIME:
        stylesheet = CSS(string=_STYLESHEET, url_fetcher=nothing, font_config=_FONTS)
        pdf: bytes = HTML(string=html, url_fetcher=nothing).write_pdf(stylesheets=[stylesheet], font_config=_FONTS)
    return pdf
