"""One sheet of a workbook, as a table of text with a line for each row.

A small file can claim a vast sheet, which would abort the process that reads it. So another process does, under limits.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...errors import Answer, InputError, Problem, TooLarge, refusal
from ...settings import MEGABYTE, Limits
from ...text import quoted
from ..numbers import UNSAVED_FORMULA
from ..options import LayoutOptions
from .text_table import TextTable

_MOST_SECONDS = 60
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_OTHER_ZIPS = {
    "xl/workbook.bin": "This is a binary workbook (.xlsb). Save the sheet as .xlsx or CSV.",
    "word/document.xml": "This is a Word document. Copy the table out of it and paste that.",
}
# calamine has no kind of error for a vast sheet, and a failed allocation only prints and aborts.
_TOO_VAST = re.compile(rb"memory|cell limit|number overflow", re.IGNORECASE)
_DAMAGED = (
    "This workbook or archive is damaged, has a password, or expands to a vast sheet. Save it again, or export CSV."
)


@dataclass(frozen=True)
class _SheetFacts:
    """The first line of sheet_process.py's answer. Rows and columns are counted from 0."""

    sheet: str | None  # None if the workbook has no such sheet as was asked for
    sheets: list[str]
    width: int
    hidden_rows: list[int]
    hidden_columns: list[int]


class NoSuchSheet(InputError):
    def __init__(self, wanted: str, sheets: tuple[str, ...]) -> None:
        super().__init__(Problem(f"The workbook has no sheet {quoted(wanted)}.", "sheet", _offers_to_read(sheets)))
        self.sheets = sheets


def is_workbook(data: bytes) -> bool:
    """Whether it starts as a workbook does. So does any zip archive, which `read_sheet` refuses by name."""
    return data.startswith((*_ZIP_SIGNATURES, _XLS_SIGNATURE))


def read_sheet(data: bytes, options: LayoutOptions, limits: Limits) -> TextTable:
    """The first sheet that the options name, or else the first that is visible."""
    wanted = options.sheet[0] if options.sheet else ""
    facts, text = _unpack(data, wanted, limits)
    limits.check_columns(facts.width)
    sheets = tuple(facts.sheets)
    if facts.sheet is None:
        raise NoSuchSheet(wanted, sheets)
    try:
        table = TextTable(text, replace(options, separator="tab"), limits)
    except TooLarge:
        raise
    except InputError as error:
        raise InputError(*error.problems, *other_sheets([facts.sheet], sheets)) from None
    table.sheet = facts.sheet
    table.held_bytes = len(text)
    table.sheets = sheets
    table.separator = None  # the tabs are not the user's
    table.hidden_columns = frozenset(facts.hidden_columns)
    table.hidden_lines = np.array(facts.hidden_rows, np.intp)
    return table


def other_sheets(sheets_read: Sequence[str], sheets: tuple[str, ...]) -> list[Problem]:
    """An offer of the other sheets, if there are any, to go with any other problem."""
    others = tuple(name for name in sheets if name not in sheets_read)
    if not others:
        return []
    return [Problem(f"This is about the sheet {quoted(sheets_read)}.", "sheet", _offers_to_read(others))]


def _offers_to_read(sheets: tuple[str, ...]) -> list[Answer]:
    return [Answer(f"Read the sheet {quoted(name)} instead", {"sheet": (name,)}) for name in sheets]


def _unpack(data: bytes, sheet: str, limits: Limits) -> tuple[_SheetFacts, bytes]:
    """Facts about the sheet, and its cells as tab-separated text."""
    most_mb = min(limits.max_workbook_mb, limits.max_upload_mb)
    setting = "max_workbook_mb" if most_mb == limits.max_workbook_mb else "max_upload_mb"
    too_large = TooLarge("The sheet expands past", f"{most_mb:g} MB", setting, "Export the columns you need as CSV.")
    kind, size = _kind_and_size(data)
    if size > most_mb * MEGABYTE:
        raise too_large

    request = {
        "kind": kind,
        "sheet": sheet,
        "most_bytes": int(most_mb * MEGABYTE),
        "most_columns": limits.max_columns,
        "unsaved_formula": UNSAVED_FORMULA,
    }
    process = _run_sheet_process(json.dumps(request), data)
    if process.returncode != 0:
        was_killed = process.returncode < 0
        if was_killed or _TOO_VAST.search(process.stderr):
            raise too_large
        raise refusal(_DAMAGED)
    facts, _, text = process.stdout.partition(b"\n")
    return _SheetFacts(**json.loads(facts)), text


def _run_sheet_process(request: str, data: bytes) -> subprocess.CompletedProcess[bytes]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_process.py"))]
    message = b"%b\n%b" % (request.encode(), data)
    try:
        return subprocess.run(command, input=message, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise refusal(f"The workbook took over {_MOST_SECONDS} seconds to read. Export the sheet as CSV.") from None


def _kind_and_size(data: bytes) -> tuple[str, int]:
    """The workbook's kind, as "xls", "xlsx" or "ods", and its unpacked size as it states it."""
    if data.startswith(_XLS_SIGNATURE):
        return "xls", len(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise refusal(_DAMAGED) from None
    if "content.xml" in sizes:
        return "ods", sum(sizes.values())
    if "xl/workbook.xml" in sizes:
        return "xlsx", sum(sizes.values())
    for member, message in _OTHER_ZIPS.items():
        if member in sizes:
            raise refusal(message)
    raise refusal("This is an archive inside an archive, or an empty one. Unpack it and use the file inside.")
