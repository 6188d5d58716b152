"""One sheet of an .xlsx workbook as tab-separated text, a line for each row, so that row numbers carry over."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .decode import check_size
from .numbers import reads_either_way
from .options import MEGABYTE, Limits
from .problems import Answer, Refusal, TooLarge, quoted

MOST_SHEET_ROWS = 1_048_576
_OTHER_ZIPS = {
    "content.xml": "an OpenDocument file (.ods). Save the sheet as .xlsx or CSV.",
    "xl/workbook.bin": "a binary workbook (.xlsb). Save the sheet as .xlsx or CSV.",
    "word/document.xml": "a Word document. Copy the table out of it and paste that.",
}


@dataclass(frozen=True)
class Sheet:
    text: bytes
    name: str
    all_names: tuple[str, ...]


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read_sheet(data: bytes, wanted: str | None, limits: Limits) -> Sheet:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # its warnings quote the cells
    try:
        _check_archive(data, limits)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        names = tuple(sheet.title for sheet in book.worksheets)
        visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheet: Any = book[_named(wanted, names) if wanted else (visible or names)[0]]
        sheet.reset_dimensions()  # the size that a file claims is often wrong
        return Sheet(_as_text(sheet.iter_rows(values_only=True), limits), sheet.title, names)
    except Refusal:
        raise
    except Exception as error:  # a damaged file can fail anywhere in zipfile, the XML parser or openpyxl
        raise Refusal("This workbook or archive is damaged. Open it and save it again, or export CSV.") from error


def sheet_answers(names: Iterable[str]) -> list[Answer]:
    return [Answer(f"Read the sheet {quoted([name])}", {"sheet": (name,)}) for name in names]


def _check_archive(data: bytes, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {member.filename: member.file_size for member in archive.infolist()}
    if "xl/workbook.xml" not in members:
        found = next((text for name, text in _OTHER_ZIPS.items() if name in members), None)
        raise Refusal(f"This is {found or 'a zip archive. Unpack it and use the CSV or .xlsx file inside.'}")
    # zipfile never yields more than a member's stated size, so the stated sizes bound the work.
    if sum(members.values()) > min(limits.max_workbook_mb, limits.max_upload_mb) * MEGABYTE:
        setting = "max_workbook_mb" if limits.max_workbook_mb < limits.max_upload_mb else "max_upload_mb"
        raise TooLarge("The workbook unpacks to more than", f"{getattr(limits, setting):g} MB", setting, "Export CSV.")


def _named(wanted: str, names: tuple[str, ...]) -> str:
    by_name = {name.strip().casefold(): name for name in names}
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    if name := (by_position | by_name).get(wanted.casefold()):
        return name
    raise Refusal(f"The workbook has no sheet {quoted([wanted])}.", "sheet", sheet_answers(names))


def _as_text(rows: Iterable[tuple[Any, ...]], limits: Limits) -> bytes:
    lines: list[list[str]] = []
    width = filled = size = 0
    for number, row in enumerate(rows, 1):
        if number > MOST_SHEET_ROWS:
            raise Refusal(f"The sheet claims more rows than the limit of a workbook, {MOST_SHEET_ROWS:,}.")
        size += len(row)
        cells = [_cell_text(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        lines.append(cells)
        if cells:
            width, filled, size = max(width, len(cells)), filled + 1, size + sum(map(len, cells))
        if width > limits.max_columns:
            raise TooLarge(f"Row {number:,} has more columns than", f"{limits.max_columns:,}", "max_columns")
        # Shared strings and padding let a small file stand for a vast table, and every cell costs time.
        if size + filled * width > limits.max_workbook_mb * MEGABYTE / 2:
            limit = f"{limits.max_workbook_mb:g} MB"
            raise TooLarge("The sheet expands past", limit, "max_workbook_mb", "Export the columns you need as CSV.")
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerows(cells and cells + [""] * (width - len(cells)) for cells in lines)
    check_size(out.tell(), limits)
    return out.getvalue().encode(errors="replace")


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = repr(value)
        return f"{text}0" if reads_either_way(text) else text  # a stored 1.234 is never a thousand
    return " ".join(str(value).split())
