import io
from pathlib import Path

import openpyxl
import pytest

from tests.support import SIX_CASES, analyse, figures, refusal_of, results_of, workbook

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROWS = [["Outcome", "Score"], [1, 0.9], [0, 0.7], [1, 0.6], [0, 0.4], [1, 0.3], [0, 0.1]]


def test_the_first_visible_sheet_is_read_with_its_own_row_numbers():
    data = workbook({"hidden": [[1, 2], [0, 3]], "Study": [["Pilot"], [], *ROWS, [1, "#DIV/0!"], ["Total", 3]]})
    report = analyse(data)
    assert figures(report) == figures(analyse(SIX_CASES))
    assert (
        results_of(report).study.summary.sheet,
        [one.lines for one in results_of(report).study.summary.omissions],
    ) == (
        "Study",
        [(11,), (10,)],
    )


def test_another_sheet_is_offered_and_can_be_chosen():
    data = workbook({"Read me": [["Collected in spring"]], "Data": ROWS})
    about_the_sheet = refusal_of(data).problems[-1]
    assert "“Read me”" in about_the_sheet.message
    assert [answer.options for answer in about_the_sheet.answers] == [{"sheet": ("Data",)}]
    assert analyse(data, sheet="data").counts.total == analyse(data, sheet="2").counts.total == 6


def test_stored_numbers_have_excels_15_digits_and_are_never_ambiguous():
    scores = [1234, 1.234, 0.123456789012345, 3e-12]
    report = analyse(
        workbook({"Data": [[bool(index % 2), score] for index, score in enumerate(scores)]}), positive=("TRUE",)
    )
    assert report.threshold_table()["threshold"].to_list() == scores


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_merged_cells_hidden_columns_and_hidden_rows_as_libreoffice_saves_them(ending):
    data = (FIXTURES / f"merged.{ending}").read_bytes()
    assert [one.field for one in refusal_of(data).problems] == ["hidden_rows"]
    every, shown = (analyse(data, hidden_rows=answer) for answer in ("use", "skip"))
    assert figures(every) == figures(analyse(SIX_CASES))
    assert (shown.counts.total, results_of(shown).study.summary.omissions[0].lines) == (5, (6,))


def test_a_formula_that_was_never_calculated_is_named_as_the_cause():
    book = openpyxl.load_workbook(io.BytesIO(workbook({"Data": ROWS})))
    for row in range(2, 8):
        book.active[f"B{row}"] = f"=A{row}/2"
    book.save(out := io.BytesIO())
    assert "formulas are calculated" in str(refusal_of(out.getvalue()))
