"""The formats that a whole report comes in, and the two in which an analysis is saved."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import refusal
from ..results import Results
from ..text import listed
from .csv_report import csv_report
from .saved_files import settings_alone, with_data
from .text_report import text_report

TEXT_ENDINGS = ("", "txt", "log", "out", "md")


class PdfUnavailable(Exception):
    def __init__(self) -> None:
        super().__init__(
            "PDF reports need the Pango library, which could not be loaded. Everything else works without it."
            " On Debian or Ubuntu: apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core."
            ' On macOS: brew install pango, and export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib".'
            " On Windows: install MSYS2, run pacman -S mingw-w64-ucrt-x86_64-pango in its shell, and set"
            " WEASYPRINT_DLL_DIRECTORIES to C:\\msys64\\ucrt64\\bin. Then start Fourfold again."
        )


@dataclass(frozen=True)
class Format:
    media_type: str
    render: Callable[[Results], Iterable[bytes]]
    is_binary: bool = False


def dumps(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _pdf(results: Results) -> list[bytes]:
    from .pdf_report import html_of

    try:
        from .pdf_layout import pdf_of  # slow to import, and it needs system libraries
    except OSError as error:
        raise PdfUnavailable from error
    return [pdf_of(html_of(results))]


def _docx(results: Results) -> list[bytes]:
    from .docx_report import docx_report

    return [docx_report(results)]


FORMATS = {
    "text": Format("text/plain", lambda results: [text_report(results).encode()]),
    "json": Format("application/json", lambda results: [dumps(results.to_dict()).encode()]),
    "csv": Format("text/csv", csv_report),
    "pdf": Format("application/pdf", _pdf, is_binary=True),
    "docx": Format("application/vnd.openxmlformats-officedocument.wordprocessingml.document", _docx, is_binary=True),
    "toml": Format("application/toml", settings_alone),
    "fourfold": Format("application/octet-stream", with_data, is_binary=True),
}


def format_for(path: Path | None, stated: str | None = None) -> str:
    """The key in FORMATS that is stated, or else the one that the file's ending implies."""
    if stated:
        if stated not in FORMATS:
            raise refusal(f"The format must be {listed(list(FORMATS), 'or')}.", "format")
        return stated
    ending = path.suffix.removeprefix(".").lower() if path else ""
    if ending in FORMATS:
        return ending
    if ending in TEXT_ENDINGS:
        return "text"
    advice = "Use .txt, .json, .csv, .pdf, .docx, .toml or .fourfold, or state the format."
    raise refusal(f"Fourfold does not write .{ending} files. {advice}", "format")
