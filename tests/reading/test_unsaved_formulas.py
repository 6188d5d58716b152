"""A formula that was never calculated is not a 0, however its workbook is written."""

import io
import re
import zipfile

import pytest

from tests.support import analyse, as_text, figures, refusal_of, workbook

CASES = [(1, 0.9), (0, 0), (1, 0.6), (0, 0.4), (1, 0), (0, 0.1)]
AS_EXCEL_SAVES = b'<calcPr calcId="191029"/>'
TO_BE_CALCULATED = b'<calcPr calcId="124519" fullCalcOnLoad="1"/>'

SPELLINGS = {
    "plain": lambda xml: xml,
    "prefixed": lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
    "indented": lambda xml: xml.replace(b"</f>", b"</f>\n  ").replace(b"<f>", b"\n  <f>"),
    "without addresses": lambda xml: re.sub(rb' r="\w+"', b"", xml),
    "single quotes": lambda xml: xml.replace(b'"', b"'"),
}


def book(rows, cells, calculation, spelling="plain", has_chain=False):
    """A workbook in which the cells with these addresses have this XML inside."""
    source = zipfile.ZipFile(io.BytesIO(workbook({"Data": rows})))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            xml = re.sub(rb"<calcPr[^>]*>", calculation, source.read(name))
            if name.endswith("sheet1.xml"):
                for address, inside in cells.items():
                    xml = re.sub(f'(<c r="{address}")[^>]*>.*?</c>'.encode(), rf"\1>{inside}</c>".encode(), xml)
                xml = SPELLINGS[spelling](xml)
            archive.writestr(name, xml)
        if has_chain:
            archive.writestr("xl/calcChain.xml", "<calcChain/>")
    return out.getvalue()


def with_formulas(calculation, **options):
    cells = {f"B{row}": f"<f>A{row}/2</f><v>{score}</v>" for row, (_, score) in enumerate(CASES, 2)}
    return book([("label", "score"), *CASES], cells, calculation, **options)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_zero_that_awaits_calculation_is_named(spelling):
    error = refusal_of(with_formulas(TO_BE_CALCULATED, spelling=spelling))
    assert "formulas are calculated" in str(error)
    assert [bad.line for bad in error.problems[0].lines] == [3, 6]


def test_an_array_formula_stands_for_its_whole_range():
    cells = {"B3": '<f t="array" ref="B3:B4">A3:A4</f><v>0</v>', "B4": "<v>0</v>"}
    error = refusal_of(book([("label", "score"), *CASES], cells, TO_BE_CALCULATED))
    assert [bad.line for bad in error.problems[0].lines] == [3, 4]


@pytest.mark.parametrize(
    ("calculation", "has_chain"),
    [
        (AS_EXCEL_SAVES, True),
        (AS_EXCEL_SAVES, False),
        (TO_BE_CALCULATED, True),
        (b'<calcPr fullCalcOnLoad="0"/>', False),
    ],
)
def test_a_calculated_zero_is_zero(calculation, has_chain):
    assert figures(analyse(with_formulas(calculation, has_chain=has_chain))) == figures(analyse(as_text(CASES)))


def test_an_unused_column_of_formulas_does_not_matter():
    cells = {f"C{row}": "<f>B2*2</f><v>0</v>" for row in range(2, 8)}
    data = book([("label", "score", "double"), *((*case, 1) for case in CASES)], cells, TO_BE_CALCULATED, "prefixed")
    assert figures(analyse(data)) == figures(analyse(as_text(CASES)))
