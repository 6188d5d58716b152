"""HTML to PDF. Importing this needs the Pango library."""

import threading
from importlib.resources import files

from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher

from .fonts import without_missing_letters

_ONE_AT_A_TIME = threading.Lock()  # WeasyPrint does not promise thread safety
_FONTS = FontConfiguration()
_FETCH_NOTHING = URLFetcher(allowed_protocols=())
_RULES = files("fourfold.static").joinpath("report.css").read_text("utf-8")
_STYLESHEET = CSS(string=_RULES, url_fetcher=_FETCH_NOTHING, font_config=_FONTS)


def pdf_of(html: str) -> bytes:
    with _ONE_AT_A_TIME:
        document = HTML(string=without_missing_letters(html), url_fetcher=_FETCH_NOTHING)
        pdf: bytes = document.write_pdf(stylesheets=[_STYLESHEET], font_config=_FONTS)
    return pdf
