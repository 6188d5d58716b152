"""One sheet of a workbook, as a table of text with a line for each row.

A small file can claim a vast sheet, which would abort the process that reads it. So another process does, under limits.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import Answer, InputError, Problem, TooLarge, refusal
from ...settings import MEGABYTE, Limits
from ...text import quoted
from ..numbers import UNSAVED_FORMULA
from ..options import LayoutOptions
from .text_table import TextTable

MOST_SECONDS = 60
_OLD_FORMAT = b"\xd0\xcf\x11\xe0"
_OTHER_ZIPS = {
    "xl/workbook.bin": "a binary workbook (.xlsb). Save the sheet as .xlsx or CSV.",
    "word/document.xml": "a Word document. Copy the table out of it and paste that.",
}
_TOO_VAST = rb"(?i)memory|cell limit|number overflow"
_DAMAGED = "This workbook is damaged, has a password, or expands to a vast sheet. Save it again, or export CSV."


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", _OLD_FORMAT))


def read_sheet(data: bytes, options: LayoutOptions, limits: Limits) -> TextTable:
    facts, text = _unpack(data, options.sheet, limits)
    sheet, sheets = facts["sheet"], tuple(facts["sheets"])
    if sheet is None:
        raise refusal(f"The workbook has no sheet {quoted(options.sheet or '')}.", "sheet", _reading(sheets))
    try:
        table = TextTable(text, replace(options, separator="tab"), limits)
    except TooLarge:
        raise
    except InputError as error:
        raise InputError(*error.problems, *other_sheets(sheet, sheets)) from None
    table.sheet, table.sheets, table.separator = sheet, sheets, None
    table.hidden_columns, table.hidden_lines = (
        frozenset(facts["hidden_columns"]),
        np.array(facts["hidden_rows"], np.intp),
    )
    return table


def other_sheets(sheet: str | None, sheets: tuple[str, ...]) -> list[Problem]:
    """To go with any other problem."""
    others = tuple(name for name in sheets if name != sheet)
    return [Problem(f"This is about the sheet {quoted(sheet or '')}.", "sheet", _reading(others))] if others else []


def _reading(sheets: tuple[str, ...]) -> list[Answer]:
    return [Answer(f"Read the sheet {quoted(name)} instead", {"sheet": (name,)}) for name in sheets]


def _unpack(data: bytes, sheet: str | None, limits: Limits) -> tuple[dict[str, Any], bytes]:
    most_mb = min(limits.max_workbook_mb, limits.max_upload_mb)
    setting = "max_workbook_mb" if most_mb == limits.max_workbook_mb else "max_upload_mb"
    too_large = TooLarge("The sheet expands past", f"{most_mb:g} MB", setting, "Export the columns you need as CSV.")
    kind, size = ("xls", len(data)) if data.startswith(_OLD_FORMAT) else _inspect_archive(data)
    if size > most_mb * MEGABYTE:
        raise too_large
    request = {
        "kind": kind,
        "sheet": sheet,
        "bytes": int(most_mb * MEGABYTE),
        "columns": limits.max_columns,
        "unsaved": UNSAVED_FORMULA,
    }
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheet_process.py"))]
    try:
        done = subprocess.run(
            command, input=b"%b\n%b" % (json.dumps(request).encode(), data), capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise refusal(f"The workbook took over {MOST_SECONDS} seconds to read. Export the sheet as CSV.") from None
    if done.returncode:
        raise too_large if re.search(_TOO_VAST, done.stderr) or done.returncode < 0 else refusal(_DAMAGED)
    head, _, text = done.stdout.partition(b"\n")
    facts = json.loads(head)
    limits.check_columns(facts["width"])
    return facts, text


def _inspect_archive(data: bytes) -> tuple[str, int]:
    """Its kind, and its unpacked size as it states it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member.filename: member.file_size for member in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise refusal(_DAMAGED) from None
    if "xl/workbook.xml" not in members and "content.xml" not in members:
        found = next((text for name, text in _OTHER_ZIPS.items() if name in members), None)
        raise refusal(f"This is {found or 'a zip archive. Unpack it and use the file inside.'}")
    return "ods" if "content.xml" in members else "xlsx", sum(members.values())
