"""The formats that a whole report comes in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..report import Report
from .csv_report import csv_report
from .json_report import dumps, json_report
from .text_report import text_report


class PdfUnavailable(Exception):
    def __init__(self) -> None:
        super().__init__(
            "PDF reports need the Pango library, which could not be loaded. Everything else works without it."
            " On Debian or Ubuntu: apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core."
            " On macOS: brew install pango. Then start Fourfold again."
        )


@dataclass(frozen=True)
class Format:
    media_type: str
    render: Callable[[Report], Iterable[bytes]]


def _pdf(report: Report) -> list[bytes]:
    try:
        from .pdf_report import pdf_report  # slow to import, and it needs system libraries
    except OSError as error:
        raise PdfUnavailable from error
    return [pdf_report(report)]


FORMATS = {
    "text": Format("text/plain", lambda report: [text_report(report).encode()]),
    "json": Format("application/json", lambda report: [dumps(json_report(report)).encode()]),
    "csv": Format("text/csv", csv_report),
    "pdf": Format("application/pdf", _pdf),
}
