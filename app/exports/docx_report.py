"""A report as a Word document: what a paper needs first, then every other table."""

import io

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt, RGBColor

from ..render.charts.svg import png
from ..render.grid import Grid, lay_out
from ..results import Results
from ..text import printable

_PAGE, _MARGIN = (297, 210), 15


def docx_report(results: Results) -> bytes:
    document = _blank_document()
    document.add_heading(printable(results.title), 1)
    for notice in results.notices:
        document.add_paragraph(printable(f"Note: {notice.message}"))
    for title, text in results.prose.items():
        document.add_heading(title.capitalize(), 2)
        document.add_paragraph(printable(text))
    tables = results.tables("text")
    for table in (one for one in tables if one.is_for_paper):
        _add_table(document, lay_out(table, results.style.journal))
    charts = results.charts()
    for chart in filter(None, (charts[name]() for name in results.figures)):
        document.add_heading(printable(chart.title), 2)
        picture = document.add_picture(io.BytesIO(png(chart)), width=Mm(95))
        picture._inline.docPr.set("descr", printable(chart.description))
    for table in (one for one in tables if not one.is_for_paper):
        _add_table(document, lay_out(table, results.style))
    document.save(out := io.BytesIO())
    return out.getvalue()


def _blank_document() -> Document:
    document = docx.Document()
    document.core_properties.author, document.core_properties.comments = "Fourfold", ""
    page = document.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Mm(_PAGE[0]), Mm(_PAGE[1])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    for name in ("Heading 1", "Heading 2"):
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    document.styles["Normal"].font.name = "Calibri"
    document.styles["No Spacing"].font.name, document.styles["No Spacing"].font.size = "Calibri", Pt(9)
    return document


def _add_table(document: Document, grid: Grid) -> None:
    document.add_heading(printable(grid.source.title), 2)
    heads = [grid.source.heading, *(column.title for column, _ in grid.columns)]
    lines = [
        heads,
        *(
            [
                f"{row.source.title}\n{row.note}".strip(),
                *(text.replace(" (", "\n(") if grid.source.is_joined else text for text in row.texts),
            ]
            for row in grid.rows
        ),
    ]
    pieces = [[text.split(" " if line is heads else "\n") for text in line] for line in lines]
    widths = [min(max(len(piece) for cell in column for piece in cell), 40) + 3 for column in zip(*pieces, strict=True)]
    widths[0] += 2  # letters are wider than digits
    each = min(2.0, (_PAGE[0] - 2 * _MARGIN) / sum(widths))
    table, small = document.add_table(0, len(heads), "Table Grid"), document.styles["No Spacing"].style_id
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width * each)
    for line in lines:
        row = table.add_row()
        for flag in ("w:cantSplit", "w:tblHeader")[: 1 + (line is heads)]:
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for index, (cell, text) in enumerate(zip(row.cells, line, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = small  # by its id, since looking a name up takes a millisecond
            paragraph.add_run("\n".join(map(printable, text.split("\n")))).bold = line is heads or None
            if index and not grid.columns[index - 1][0].is_text:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for note in grid.notes:
        document.add_paragraph(printable(note), "No Spacing")
