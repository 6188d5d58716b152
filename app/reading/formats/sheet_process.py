"""Run as a script: a request and a workbook in, facts about one sheet and its cells as tab-separated text out.

It imports nothing of Fourfold's, so that it starts at once. calamine gives the values. What it does not tell (hidden
or merged cells, formulas that were never calculated) comes from the file itself.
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
from typing import Any
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

Place = tuple[int, int]
_READS_EITHER_WAY = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


@dataclass
class Features:
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    unsaved: list[Place] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def _elements(xml: bytes) -> list[tuple[str, dict[str, str]]]:
    """Each one's name and attributes, without prefixes."""
    found, parser = list[tuple[str, dict[str, str]]](), expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: (
        found.append((name.rpartition(":")[2], {key.rpartition(":")[2]: text for key, text in attributes.items()}))
        if not name.endswith(":p")
        else None
    )
    parser.Parse(xml, True)
    return found


def _tags_with(xml: bytes, pattern: bytes) -> Iterator[tuple[bytes, dict[bytes, bytes]]]:
    """Searching for the rare attribute is many times faster than parsing every cell."""
    for found in re.finditer(pattern, xml):
        tag = xml[xml.rfind(b"<", 0, found.start()) + 1 : xml.find(b">", found.start())]
        yield tag.split()[0].rpartition(b":")[2], dict(re.findall(rb"(\w+)=[\"']([^\"']*)", tag))


def _place(letters: bytes, row: bytes) -> Place:
    return int(row) - 1, sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def xlsx_features(data: bytes, sheet: str) -> Features:
    archive, features = zipfile.ZipFile(io.BytesIO(data)), Features()
    book = _elements(archive.read("xl/workbook.xml"))
    link = next(one["id"] for name, one in book if name == "sheet" and one["name"] == sheet)
    target = next(
        one["Target"] for _, one in _elements(archive.read("xl/_rels/workbook.xml.rels")) if one.get("Id") == link
    )
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    for name, attributes in _tags_with(xml, rb"hidden=[\"'](?:1|true)"):
        if name == b"row" and b"r" in attributes:
            features.hidden_rows.append(int(attributes[b"r"]) - 1)
        elif name == b"col":
            features.hidden_columns += range(int(attributes[b"min"]) - 1, min(int(attributes[b"max"]), 16_384))
    # XlsxWriter saves 0 for every formula, and asks for them all to be calculated on opening.
    is_stale = any(one.get("fullCalcOnLoad") for _, one in book) and not re.search(rb"</f><v>(?!0<)[^<]", xml)
    empty = rb"(?:<v ?/>|<v></v>|</c>%b)" % (b"|<v>0</v>" if is_stale else b"")
    for formula in re.finditer(rb"<f(?: [^>]*)?(?:/>|>[^<]*</f>)" + empty, xml):
        tag = xml[xml.rfind(b"<", 0, formula.start()) : formula.start()]
        if b't="str"' not in tag and (cell := re.search(rb'r="([A-Z]+)([0-9]+)"', tag)):
            features.unsaved.append(_place(cell[1], cell[2]))
    for merged in re.finditer(rb"mergeCell ref=[\"']([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)", xml):
        features.merged.append((_place(merged[1], merged[2]), _place(merged[3], merged[4])))
    return features


def ods_features(data: bytes, sheet: str) -> Features:
    xml, features = zipfile.ZipFile(io.BytesIO(data)).read("content.xml"), Features()
    if not re.search(rb"visibility=|rows-spanned=|formula=", xml):
        return features
    is_wanted, row, next_row, column, columns = False, 0, 0, 0, 0
    for name, one in _elements(xml):
        is_hidden = one.get("visibility", "visible") != "visible"
        across = int(one.get("number-columns-repeated", 1))
        if name == "table":
            is_wanted = one.get("name") == sheet
        elif is_wanted and name == "table-column":
            features.hidden_columns += range(columns, min(columns + across, 16_384)) if is_hidden else ()
            columns += across
        elif is_wanted and name == "table-row":
            row, next_row, column = next_row, next_row + int(one.get("number-rows-repeated", 1)), 0
            features.hidden_rows += range(row, min(next_row, 1_048_576)) if is_hidden else ()
        elif is_wanted and name.endswith("table-cell"):
            if (down := int(one.get("number-rows-spanned", 1))) > 1:
                features.merged.append(((row, column), (row + down - 1, column)))
            if "formula" in one and "value-type" not in one and one.get("value") is None and "style-name" not in one:
                features.unsaved.append((row, column))
            column += across
    return features


def xls_features(data: bytes, sheet: str) -> Features:
    import xlrd

    found = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    ).sheet_by_name(sheet)
    rows, columns = (
        [index for index, one in lines.items() if one.hidden] for lines in (found.rowinfo_map, found.colinfo_map)
    )
    return Features(rows, columns, merged=[((top, left), (end - 1, left)) for top, end, left, _ in found.merged_cells])


def _text(value: Any) -> str:
    if isinstance(value, str):
        return (
            " ".join(value.split()) if '"' not in value else '"{}"'.format(" ".join(value.split()).replace('"', '""'))
        )
    return str(value).upper() if isinstance(value, bool) else str(value)


def as_text(rows: list[list[Any]], most_bytes: int) -> bytes:
    columns, size = [], 0
    for cells in zip(*rows, strict=True):
        # Numbers have Excel's 15 digits, and a stored 1.234 is never a thousand.
        texts = [f"{cell:.15g}" if type(cell) is float else _text(cell) for cell in cells]
        if (size := size + sum(map(len, texts)) + len(texts)) > most_bytes:
            raise MemoryError
        if re.search(r"\.[0-9]{3}(?![0-9])", "\n".join(texts)):
            pairs = zip(texts, cells, strict=True)
            texts = [
                f"{text}0" if text[-4:-3] == "." and type(cell) is float and _READS_EITHER_WAY.fullmatch(text) else text
                for text, cell in pairs
            ]
        columns.append(texts)
    return "\n".join(map("\t".join, zip(*columns, strict=True))).encode(errors="replace")


def main() -> None:
    gc.disable()  # it would search every row again and again, and this process ends at once
    request, data = json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()
    with contextlib.suppress(ImportError, ValueError):  # Windows has no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (max(6 * request["bytes"], 500_000_000),) * 2)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    names = [one.name for one in sheets]
    known = {str(position): name for position, name in enumerate(names, 1)} | {
        name.strip().casefold(): name for name in names
    }
    first = next((one.name for one in sheets if one.visible == SheetVisibleEnum.Visible), names[0])
    name = known.get(request["sheet"].casefold()) if request["sheet"] else first
    facts, text = dict[str, object](sheet=name, sheets=names, width=0), b""
    if name is not None:
        with ThreadPoolExecutor(1) as pool:
            finding = pool.submit(
                {"xlsx": xlsx_features, "ods": ods_features, "xls": xls_features}[request["kind"]], data, name
            )
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)  # which would parse it twice
            features = finding.result()
        corners = [sheet.end or (0, 0), *features.unsaved]
        height, width = (max(corner[side] for corner in corners) + 1 for side in (0, 1))
        facts |= {"width": width, "hidden_rows": features.hidden_rows, "hidden_columns": features.hidden_columns}
        if width <= request["columns"]:
            if height * width > request["bytes"] / 10:
                raise MemoryError
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            if features.unsaved:
                rows = [row + [""] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]
            for row, column in features.unsaved:
                rows[row][column] = request["unsaved"]
            for (top, left), (bottom, _) in features.merged:
                for below in rows[top + 1 : bottom + 1] if left < width else ():
                    below[left] = rows[top][left]
            text = as_text(rows, request["bytes"])
    sys.stdout.buffer.write(b"%b\n%b" % (json.dumps(facts).encode(), text))


if __name__ == "__main__":
    main()
