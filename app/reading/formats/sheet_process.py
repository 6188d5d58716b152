"""Run as a script: a request and a workbook in, facts about one sheet and its cells as tab-separated text out.

The request and the facts are a line of JSON each. Rows and columns are counted from 0.

It imports nothing of Fourfold's, so that it starts at once, and that is why it is one file. calamine gives the values.
What it does not tell (hidden or merged cells, formulas that were never calculated) comes from the file itself.
"""

import contextlib
import gc
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

# The largest sheet that Excel and LibreOffice allow.
_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384

_BYTES_PER_CELL = 10  # what a cell counts for against the limit, even an empty one
_ALLOCATION_PER_BYTE = 6
_LEAST_ALLOCATION = 500_000_000
_THREE_DECIMALS = re.compile(r"\.[0-9]{3}(?![0-9])")
_READS_EITHER_WAY = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")

# Parts of a sheet's XML, in which any name may have a prefix.
_PREFIX = rb"(?:[\w.-]++:)?+"
_FORMULA = rb"<%bf(?P<attributes>(?:\s[^>]*?)?)(?:/>|>[^<]*+</%bf>)\s*+" % (_PREFIX, _PREFIX)
_ZERO = rb"<%bv>0(?:\.0*)?</" % _PREFIX
_ADDRESS = re.compile(rb"\sr=[\"']([A-Z]*)([0-9]+)")
_RANGE = re.compile(rb"\sref=[\"']([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)")
_HOLDS_TEXT = re.compile(rb"\st=[\"']str[\"']")
_FILLS_RANGE = re.compile(rb"\st=[\"']array[\"']")

Element = tuple[str, dict[str, str]]  # of XML: its name and its attributes
Place = tuple[int, int]  # a row and a column


class Request(NamedTuple):
    kind: str  # "xlsx", "xls" or "ods"
    sheet: str | None  # a name, or a position from 1
    most_bytes: int
    most_columns: int
    unsaved_formula: str  # the text that stands for one


class Merge(NamedTuple):
    """The first column of a merged range. Both rows belong to it."""

    column: int
    top: int
    bottom: int


@dataclass
class Features:
    """What calamine does not tell of a sheet."""

    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    unsaved_formulas: list[Place] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)


def main() -> None:
    gc.disable()  # it would search every row again and again, and this process ends at once
    request = Request(**json.loads(sys.stdin.buffer.readline()))
    data = sys.stdin.buffer.read()
    _cap_allocation(request.most_bytes)

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    name = _choose_sheet(worksheets, request.sheet)
    features = Features()
    width = 0
    text = b""
    if name is not None:
        sheet, features = _read(book, name, data, request.kind)
        height, width = _extent(sheet, features)
        if width <= request.most_columns:  # a wider sheet is refused by the caller, from the facts
            if height * width > request.most_bytes / _BYTES_PER_CELL:
                raise MemoryError
            rows = _with_unsaved_formulas(sheet, features, request.unsaved_formula)
            _fill_merged_cells(rows, features.merges, width)
            text = _as_text(rows, request.most_bytes)

    facts = {
        "sheet": name,
        "sheets": [worksheet.name for worksheet in worksheets],
        "width": width,
        "hidden_rows": features.hidden_rows,
        "hidden_columns": features.hidden_columns,
    }
    sys.stdout.buffer.write(b"%b\n%b" % (json.dumps(facts).encode(), text))


def _cap_allocation(most_bytes: int) -> None:
    with contextlib.suppress(ImportError, ValueError):  # Windows has no such limit
        import resource

        cap = max(_ALLOCATION_PER_BYTE * most_bytes, _LEAST_ALLOCATION)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))


def _choose_sheet(worksheets: list[SheetMetadata], wanted: str | None) -> str | None:
    """The name of the sheet that is wanted, or None if there is no such sheet. By default, the first visible one."""
    visible = (sheet for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible)
    default = next(visible, worksheets[0])
    if not wanted:
        return default.name
    by_position = {str(position): sheet.name for position, sheet in enumerate(worksheets, 1)}
    by_name = {sheet.name.strip().casefold(): sheet.name for sheet in worksheets}
    return (by_position | by_name).get(wanted.casefold())


def _read(book: CalamineWorkbook, name: str, data: bytes, kind: str) -> tuple[CalamineSheet, Features]:
    """A sheet's values and its features, which are read side by side."""
    find_features = {"xlsx": _xlsx_features, "ods": _ods_features, "xls": _xls_features}[kind]
    with ThreadPoolExecutor(1) as pool:
        features = pool.submit(find_features, data, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)  # which would parse it twice
        return sheet, features.result()


# Cells as text


def _extent(sheet: CalamineSheet, features: Features) -> tuple[int, int]:
    """The height and the width. calamine's own end leaves out formulas with no value."""
    places = [sheet.end or (0, 0), *features.unsaved_formulas]
    return max(row for row, _ in places) + 1, max(column for _, column in places) + 1


def _with_unsaved_formulas(sheet: CalamineSheet, features: Features, stand_in: str) -> list[list[Any]]:
    """The sheet's rows of values, with `stand_in` for each formula that has none."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    if not features.unsaved_formulas:
        return rows
    height, width = _extent(sheet, features)
    rows += [[] for _ in range(height - len(rows))]
    for cells in rows:
        cells += [""] * (width - len(cells))
    for row, column in features.unsaved_formulas:
        rows[row][column] = stand_in
    return rows


def _fill_merged_cells(rows: list[list[Any]], merges: list[Merge], width: int) -> None:
    """Gives a merged cell's value to each of its rows."""
    for column, top, bottom in merges:
        if column < width:
            for below in rows[top + 1 : bottom + 1]:
                below[column] = rows[top][column]


def _as_text(rows: list[list[Any]], most_bytes: int) -> bytes:
    """A line for each row, with tabs between the cells."""
    columns = []
    size = 0
    for values in zip(*rows, strict=True):
        # Numbers have Excel's 15 digits.
        texts = [f"{value:.15g}" if type(value) is float else _as_cell(value) for value in values]
        size += sum(map(len, texts)) + len(texts)
        if size > most_bytes:
            raise MemoryError
        columns.append(_without_ambiguity(texts, values))
    lines = map("\t".join, zip(*columns, strict=True))
    return "\n".join(lines).encode(errors="replace")


def _as_cell(value: Any) -> str:
    """Anything but a float, without tabs or line breaks, and quoted if it has to be."""
    if isinstance(value, str):
        text = " ".join(value.split())
        if '"' in text:
            return '"' + text.replace('"', '""') + '"'
        return text
    if isinstance(value, bool):
        return str(value).upper()
    return str(value)


def _without_ambiguity(texts: list[str], values: tuple[Any, ...]) -> list[str]:
    """A column's texts with 1.2340 for a stored 1.234, which is never a thousand."""
    if not _THREE_DECIMALS.search("\n".join(texts)):
        return texts
    # Looking for the point first spares most cells the pattern.
    return [
        f"{text}0" if text[-4:-3] == "." and type(value) is float and _READS_EITHER_WAY.fullmatch(text) else text
        for text, value in zip(texts, values, strict=True)
    ]


# The features of each kind of workbook


def _elements(xml: bytes) -> list[Element]:
    """Every element in order, without prefixes. The paragraphs in OpenDocument's cells are skipped."""
    elements = []

    def add(name: str, attributes: dict[str, str]) -> None:
        if not name.endswith(":p"):
            unprefixed = {key.rpartition(":")[2]: value for key, value in attributes.items()}
            elements.append((name.rpartition(":")[2], unprefixed))

    parser = expat.ParserCreate()
    parser.StartElementHandler = add
    parser.Parse(xml, True)
    return elements


def _xlsx_features(data: bytes, sheet: str) -> Features:
    """Searching the sheet's XML for the rare attribute is many times faster than parsing every cell."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    book = _elements(archive.read("xl/workbook.xml"))
    xml = archive.read(_xlsx_path(archive, book, sheet))
    features = Features()
    for name, attributes in _xlsx_hidden_tags(xml):
        if name == b"row" and b"r" in attributes:
            features.hidden_rows.append(int(attributes[b"r"]) - 1)
        elif name == b"col":
            first = int(attributes[b"min"]) - 1
            end = min(int(attributes[b"max"]), _SHEET_COLUMNS)
            features.hidden_columns.extend(range(first, end))
    features.unsaved_formulas.extend(_xlsx_unsaved_formulas(xml, _zeros_are_stand_ins(archive, book, xml)))
    for merged in re.finditer(rb"mergeCell ref=[\"']([A-Z]+)([0-9]+):[A-Z]+([0-9]+)", xml):
        letters, top, bottom = merged.groups()
        features.merges.append(Merge(_column_index(letters), int(top) - 1, int(bottom) - 1))
    return features


def _xlsx_path(archive: zipfile.ZipFile, book: list[Element], sheet: str) -> str:
    """Where a sheet's XML lies in the archive."""
    link = next(attributes["id"] for name, attributes in book if name == "sheet" and attributes["name"] == sheet)
    relationships = _elements(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(attributes["Target"] for _, attributes in relationships if attributes.get("Id") == link)
    return target.removeprefix("/") if target.startswith("/") else f"xl/{target}"


def _xlsx_hidden_tags(xml: bytes) -> Iterator[tuple[bytes, dict[bytes, bytes]]]:
    """The name and the attributes of each tag that is marked as hidden."""
    for found in re.finditer(rb"hidden=[\"'](?:1|true)", xml):
        start = xml.rfind(b"<", 0, found.start()) + 1
        end = xml.find(b">", found.start())
        tag = xml[start:end]
        _, _, name = tag.split()[0].rpartition(b":")
        yield name, dict(re.findall(rb"(\w+)=[\"']([^\"']*)", tag))


def _zeros_are_stand_ins(archive: zipfile.ZipFile, book: list[Element], xml: bytes) -> bool:
    """Whether a formula's 0 says nothing. XlsxWriter saves one for each formula that it is given no value for.

    It asks for the formulas to be calculated later. Excel seldom does, and saves the order in which it calculated them.
    """
    settings = next((attributes for name, attributes in book if name == "calcPr"), {})
    calculates_on_opening = settings.get("fullCalcOnLoad") in ("1", "true")
    if "xl/calcChain.xml" in archive.namelist():  # which may be left from a template
        return calculates_on_opening and not re.search(rb"%b(?!%b)<%bv>[^<]" % (_FORMULA, _ZERO, _PREFIX), xml)
    return calculates_on_opening or settings.get("calcOnSave") in ("0", "false")


def _xlsx_unsaved_formulas(xml: bytes, zeros_are_stand_ins: bool) -> Iterator[Place]:
    if b"</f>" not in xml and b":f>" not in xml:  # which is far quicker to find out than by the pattern
        return
    no_value = rb"(?P<empty><%bv\s*(?:/>|>\s*</))|</%bc>" % (_PREFIX, _PREFIX)
    if zeros_are_stand_ins:
        no_value += b"|" + _ZERO
    counted: dict[int, Place] = {}
    for found in re.finditer(b"%b(?:%b)" % (_FORMULA, no_value), xml):
        start = xml.rfind(b"<", 0, found.start())
        cell_tag = xml[start : found.start()]
        if found["empty"] and _HOLDS_TEXT.search(cell_tag):  # its value is the empty text
            continue
        if _FILLS_RANGE.search(found["attributes"]) and (filled := _RANGE.search(found["attributes"])):
            yield from _places_in(*filled.groups())
        elif address := _ADDRESS.search(cell_tag):
            yield int(address[2]) - 1, _column_index(address[1])
        else:
            counted = counted or dict(_xlsx_counted_places(xml))
            yield counted[start]


def _places_in(left: bytes, top: bytes, right: bytes, bottom: bytes) -> Iterator[Place]:
    return product(range(int(top) - 1, int(bottom)), range(_column_index(left), _column_index(right) + 1))


def _xlsx_counted_places(xml: bytes) -> Iterator[tuple[int, Place]]:
    """Where each cell's tag starts, and its place. A row or a cell with no address follows the one before."""
    row = -1
    column = -1
    for tag in re.finditer(rb"<%b(row|c)(?=[\s/>])[^>]*" % _PREFIX, xml):
        address = _ADDRESS.search(tag[0])
        row = int(address[2]) - 1 if address else row
        if tag[1] == b"c":
            column = _column_index(address[1]) if address else column + 1
            yield tag.start(), (row, column)
        else:
            column = -1
            if not address:
                row += 1


def _column_index(letters: bytes) -> int:
    """0 for A, and 26 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def _ods_features(data: bytes, sheet: str) -> Features:
    """OpenDocument gives no cell its address, and writes a run of like rows or cells once, so places are counted."""
    xml = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    features = Features()
    if not re.search(rb"visibility=|rows-spanned=|formula=", xml):
        return features
    columns_declared = 0
    row = 0
    next_row = 0
    column = 0
    for name, attributes in _ods_elements_in(sheet, xml):
        is_hidden = attributes.get("visibility", "visible") != "visible"
        across = int(attributes.get("number-columns-repeated", 1))
        if name == "table-column":
            if is_hidden:
                features.hidden_columns.extend(range(columns_declared, min(columns_declared + across, _SHEET_COLUMNS)))
            columns_declared += across
        elif name == "table-row":
            row = next_row
            next_row += int(attributes.get("number-rows-repeated", 1))
            column = 0
            if is_hidden:
                features.hidden_rows.extend(range(row, min(next_row, _SHEET_ROWS)))
        elif name.endswith("table-cell"):  # which may be covered by a merged one
            rows_spanned = int(attributes.get("number-rows-spanned", 1))
            if rows_spanned > 1:
                features.merges.append(Merge(column, row, row + rows_spanned - 1))
            if "formula" in attributes and attributes.keys().isdisjoint(("value-type", "value", "style-name")):
                features.unsaved_formulas.append((row, column))
            column += across
    return features


def _ods_elements_in(sheet: str, xml: bytes) -> Iterator[Element]:
    is_in_sheet = False
    for name, attributes in _elements(xml):
        if name == "table":
            is_in_sheet = attributes.get("name") == sheet
        elif is_in_sheet:
            yield name, attributes


def _xls_features(data: bytes, sheet: str) -> Features:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO())
    found = book.sheet_by_name(sheet)
    return Features(
        hidden_rows=[index for index, row in found.rowinfo_map.items() if row.hidden],
        hidden_columns=[index for index, column in found.colinfo_map.items() if column.hidden],
        merges=[Merge(left, top, row_below - 1) for top, row_below, left, _ in found.merged_cells],
    )


if __name__ == "__main__":
    main()
