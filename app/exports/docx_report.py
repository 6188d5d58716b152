"""A report as a Word document: what a paper needs first, then every other table."""

import io

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table as WordTable

from ..render.charts.spec import Chart
from ..render.charts.svg import png
from ..render.grid import Grid, GridRow, lay_out
from ..results import Results
from ..sections import requirements
from ..text import printable

# In millimetres. The page is A4, on its side.
_PAGE_WIDTH = 297
_PAGE_HEIGHT = 210
_MARGIN = 15
_CHART_WIDTH = 95
_WIDEST_CHARACTER = 2.0

# In characters.
_WIDEST_COLUMN = 40
_CELL_PADDING = 3

_SMALL_STYLE = "No Spacing"  # one of Word's own, used for tables and their notes


def docx_report(results: Results) -> bytes:
    document = _blank_document()
    document.add_heading(printable(results.title), 1)
    tables = results.tables("text")
    if tables[0].key == requirements.TABLE_KEY:
        _add_table(document, lay_out(tables.pop(0), results.style))
    for notice in results.notices:
        document.add_paragraph(printable(f"Note: {notice.message}"))
    for title, text in results.prose.items():
        document.add_heading(title.capitalize(), 2)
        document.add_paragraph(printable(text))

    for table in tables:
        if table.is_for_paper:
            _add_table(document, lay_out(table, results.style.journal))
    charts = results.charts()
    for name in results.figures:
        if chart := charts[name]():
            _add_chart(document, chart)
    for table in tables:
        if not table.is_for_paper:
            _add_table(document, lay_out(table, results.style))

    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank_document() -> Document:
    document = docx.Document()
    document.core_properties.author = "Fourfold"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE
    page.page_width = Mm(_PAGE_WIDTH)
    page.page_height = Mm(_PAGE_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    for name in ("Heading 1", "Heading 2"):
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    for name in ("Normal", _SMALL_STYLE):
        document.styles[name].font.name = "Calibri"
    document.styles[_SMALL_STYLE].font.size = Pt(9)
    return document


def _add_chart(document: Document, chart: Chart) -> None:
    document.add_heading(printable(chart.title), 2)
    picture = document.add_picture(io.BytesIO(png(chart)), width=Mm(_CHART_WIDTH))
    picture._inline.docPr.set("descr", printable(chart.description))  # its alternative text


def _add_table(document: Document, grid: Grid) -> None:
    document.add_heading(printable(grid.source.title), 2)
    rows = [_texts_of(row, grid.source.is_joined) for row in grid.rows]
    table = document.add_table(0, len(grid.headings), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _column_widths(grid.headings, rows), strict=True):
        column.width = Mm(width)

    style_id = document.styles[_SMALL_STYLE].style_id  # found once, since looking a name up takes a millisecond
    _add_row(table, grid.headings, grid, style_id, is_heading=True)
    for texts in rows:
        _add_row(table, texts, grid, style_id, is_heading=False)
    for note in grid.notes:
        document.add_paragraph(printable(note), _SMALL_STYLE)


def _texts_of(row: GridRow, is_joined: bool) -> list[str]:
    """The row's cells. A note goes under its title, and a joined interval under its value."""
    title = f"{row.source.title}\n{row.note}".strip()
    if is_joined:
        return [title, *(text.replace(" (", "\n(") for text in row.texts)]
    return [title, *row.texts]


def _column_widths(headings: list[str], rows: list[list[str]]) -> list[float]:
    """In millimetres: room for each word of a heading and each line of a cell, as far as the page allows."""
    characters = []
    for place, heading in enumerate(headings):
        unbroken = heading.split(" ") + [line for texts in rows for line in texts[place].split("\n")]
        longest = max(map(len, unbroken))
        characters.append(min(longest, _WIDEST_COLUMN) + _CELL_PADDING)
    characters[0] += 2  # letters are wider than digits
    character_width = min(_WIDEST_CHARACTER, (_PAGE_WIDTH - 2 * _MARGIN) / sum(characters))
    return [count * character_width for count in characters]


def _add_row(table: WordTable, texts: list[str], grid: Grid, style_id: str, is_heading: bool) -> None:
    row = table.add_row()  # type: ignore[no-untyped-call]
    properties = row._tr.get_or_add_trPr()
    properties.append(OxmlElement("w:cantSplit"))  # between pages
    if is_heading:
        properties.append(OxmlElement("w:tblHeader"))  # repeats it on each page
    for cell, text, holds_text in zip(row.cells, texts, grid.holds_text, strict=True):
        paragraph = cell.paragraphs[0]
        paragraph._p.style = style_id
        run = paragraph.add_run("\n".join(map(printable, text.split("\n"))))
        run.bold = True if is_heading else None  # None leaves it to the style
        if not holds_text:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
