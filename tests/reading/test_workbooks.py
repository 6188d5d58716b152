import pytest

from fourfold.reading.problems import Refusal
from tests.support import SIX_CASES, analyse, figures, workbook

ROWS = [["Outcome", "Score"], [1, 0.9], [0, 0.7], [1, 0.6], [0, 0.4], [1, 0.3], [0, 0.1]]


def test_the_first_visible_sheet_is_read_with_its_own_row_numbers():
    data = workbook({"hidden": [[1, 2], [0, 3]], "Study": [["Pilot"], [], *ROWS, [1, "#DIV/0!"], ["Total", 3]]})
    report = analyse(data)
    assert figures(report) == figures(analyse(SIX_CASES))
    assert (report.data.summary.sheet, [one.lines for one in report.data.summary.omissions]) == (
        "Study",
        [(10,), (11,)],
    )


def test_another_sheet_is_offered_and_can_be_chosen():
    data = workbook({"Read me": [["Collected in spring"]], "Data": ROWS})
    with pytest.raises(Refusal) as caught:
        analyse(data)
    assert [answer.options for answer in caught.value.answers] == [{"sheet": ("Data",)}]
    assert analyse(data, sheet="data").counts.total == analyse(data, sheet="2").counts.total == 6


def test_stored_numbers_keep_every_digit_and_are_never_ambiguous():
    scores = [1234, 1.234, 0.1234567890123456, 3e-12]
    report = analyse(
        workbook({"Data": [[bool(index % 2), score] for index, score in enumerate(scores)]}), positive=("TRUE",)
    )
    assert report.data.score.table.thresholds.tolist() == scores
