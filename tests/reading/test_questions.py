"""A real ambiguity gives a question whose answers work, and anything else unreadable a message that names the cause."""

import gzip
import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fourfold.reading.problems import Refusal
from fourfold.render.formats import FORMATS
from tests.support import SIX_CASES, analyse, as_text, random_cases


def refusal_of(data, **given):
    with pytest.raises(Refusal) as caught:
        analyse(data, **given)
    return caught.value


def answered(text, answer, **given):
    repeated = ("positive", "ignore_label", "score_column")
    options = {name: values if name in repeated else (*values, True)[0] for name, values in answer.options.items()}
    return analyse(text, **given | options)


@pytest.mark.parametrize(
    ("text", "given", "field", "tp_after_each_answer"),
    [
        ("y,a,b\n1,.9,.1\n0,.2,.3\n1,.7,.6\n0,.1,.8\n", {}, "score_column", [2, 1, 2]),
        ("sex,smoker,p\n1,0,.9\n0,1,.2\n1,1,.7\n0,0,.1\n", {}, "label_column", [2, 1]),
        ("well,.2\nsick,.9\nwell,.3\n", {}, "positive", [1, 0]),
        ("Yes,.9\nyes.,.8\nNo,.1\nYes,.7\n", {"positive": ("Yes",)}, "positive", [3, 2]),
        ("1,.9\npending,.8\n0,.1\n1,.2\n", {}, "ignore_label", [1, 1]),
        ("1;1,234\n0;2,500\n1;3,100\n", {"threshold": 100.0}, "decimal_mark", [0, 2]),
        ("label,score,n\n1,.9,5\n0,.2,7\n1,.6,2\n", {}, "count_column", [7, 2]),
        ("label,score,k\n1,.9,5\n0,.9,1\n1,.2,2\n0,.2,7\n0,.1,9\n", {}, "count_column", [5, 1]),
        ("1,.9\n0,abc\n0,.1\n", {}, "data", [1]),
    ],
)
def test_every_answer_to_a_question_gives_a_result(text, given, field, tp_after_each_answer):
    question = refusal_of(text, **given)
    assert question.field == field
    assert question.preview.rows
    if field == "label_column":
        given = {"score_column": ("p",), "count_column": "none"}
    assert [answered(text, answer, **given).counts.tp for answer in question.answers] == tp_after_each_answer


@pytest.mark.parametrize("bad", ["1,abc", "1,inf", "1,1e999", "1,0,5", "1,0.5,,x", "1,0.5 0.6", "0,<0.01"])
def test_a_bad_row_is_found_however_deep_it_lies(bad):
    lines = as_text(random_cases(1, 30_000)).split("\n")
    lines[21_000:21_000] = ["", bad]
    refusal = refusal_of("\n".join(lines))
    assert [(one.line, one.text) for one in refusal.lines] == [(21_002, bad)]
    assert ("biases" in refusal.message) == ("<" in bad)


@pytest.mark.parametrize("doubtful", ["1,234", "1.250"])
def test_a_decimal_mark_is_settled_by_the_whole_column(doubtful):
    rows = [f"{index % 2};{index % 900}" for index in range(40_000)]
    rows[23_456] = f"1;{doubtful}"
    assert refusal_of("\n".join(rows)).field == "decimal_mark"


def test_the_first_ten_bad_rows_are_quoted():
    refusal = refusal_of(as_text(random_cases(1, 40)) + "1,x\n" * 12)
    assert "12 rows" in refusal.message
    assert [one.line for one in refusal.lines] == list(range(42, 52))


def zipped(name):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(name, SIX_CASES)
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"label,score\n", "no rows"),
        (b"0.9\n0.4\n0.2\n", "one column"),
        (b"1,0,1,0,1\n.9,.2,.6,.4,.7\n", "two rows"),
        (b"1,NA\n0,NA\nNA,0.4\n", "no rows left"),
        (b'1,0.9\n0,"0.4\n1,0.3\n', "quotation mark"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), ".xls"),
        (b"PAR1\x15\x04", "Parquet"),
        (gzip.compress(SIX_CASES.encode(), mtime=0), "gzip"),
        (zipped("data.csv"), "zip archive"),
        (zipped("content.xml"), ".ods"),
        (zipped("xl/workbook.xml"), "damaged"),
        (bytes(range(256)) * 4, "binary"),
        (b'[{"label": 1, "score": 0.9}]', "JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(data, cause):
    assert cause in refusal_of(data).message


@pytest.mark.parametrize("count", ["-1", "2.5", "many", "1e16"])
def test_a_count_must_be_a_whole_number(count):
    refusal = refusal_of(f"label,score,n\n1,.9,3\n0,.5,{count}\n0,.1,4\n", count_column="n")
    assert (refusal.lines[0].line, "whole number" in refusal.lines[0].reason) == (3, True)


PIECES = [
    *',;\t| "\n\r#%.-',
    "\n",
    "\n",
    "0",
    "1",
    "1",
    "0.5",
    "1,234",
    "NA",
    "label",
    "score",
    "n",
    "Total",
    "é",
    "\0",
]
scraps = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())
spoiled = st.builds(
    lambda at, scrap: SIX_CASES.encode()[:at] + scrap + SIX_CASES.encode()[at:], st.integers(0, 48), scraps
)


@settings(max_examples=600)
@example(b'1,000;\t"', False)
@example(b'""x^0.5;,-1e308', True)
@given(st.one_of(st.binary(max_size=200), scraps, spoiled), st.booleans())
def test_any_bytes_give_a_report_or_a_refusal(data, is_lenient):
    try:
        report = analyse(data, skip_bad_rows=is_lenient, exact_labels=is_lenient)
    except Refusal as refusal:
        outcome = refusal.message
    else:
        assert report.counts.total == report.data.summary.rows > 0
        outcome = b"".join(FORMATS["json"].render(report))
    assert outcome
