"""A real ambiguity gives a question whose answers work, and anything else unreadable a message that names the cause."""

import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fourfold import InputError
from fourfold.reading.formats.opening import open_file
from fourfold.reading.options import ReadOptions
from fourfold.reading.proposal.propose import propose
from fourfold.settings import Limits
from tests import support
from tests.support import SIX_CASES, analyse, as_keywords, as_text, export, random_cases, results_of


def refusal_of(data, **given):
    return support.refusal_of(data, **given).problems[0]


def answered(text, answer, **given):
    return analyse(text, **given | as_keywords(answer.options))


@pytest.mark.parametrize(
    ("text", "given", "field", "tp_after_each_answer"),
    [
        ("y,a,b\n1,.9,.1\n0,.2,.3\n1,.7,.6\n0,.1,.8\n", {}, "score_column", [2, 1, 2]),
        ("sex,smoker,p\n1,0,.9\n0,1,.2\n1,1,.7\n0,0,.1\n", {}, "label_column", [2, 1]),
        ("well,.2\nsick,.9\nwell,.3\n", {}, "positive", [1, 0]),
        ("Yes,.9\nyes.,.8\nNo,.1\nYes,.7\n", {"positive": ("Yes",)}, "positive", [3, 2]),
        ("1,.9\npending,.8\n0,.1\n1,.2\n", {}, "ignore_label", [1, 1]),
        ("1;1,234\n0;2,500\n1;3,100\n", {"threshold": 100.0}, "decimal_mark", [2, 0]),
        ("label,score,n\n1,.9,5\n0,.2,7\n1,.6,2\n", {}, "count_column", [7, 2]),
        ("label,score,k\n1,.9,5\n0,.9,1\n1,.2,2\n0,.2,7\n0,.1,9\n", {}, "count_column", [5, 1]),
        ("1,.9\n0,abc\n0,.1\n0,.2\n1,.3\n", {}, "data", [1]),
        ("y,p\n1,.9\n2,.2\n2,.6\n2,.7\n", {}, "positive", [1, 2]),
        ("y,p,sample_weight\n1,.9,3\n0,.2,20\n1,.1,2\n", {}, "weight_column", [3, 1]),
        (
            "y,p,split\n1,.9,test\n0,.2,test\n1,.7,train\n1,.8,train\n",
            {"threshold": 0.5},
            "group_column",
            [3, 1, 1, 2, 3],
        ),
        ("patient_id,y,p\n7,1,.9\n7,1,.6\n8,0,.2\n9,0,.3\n", {}, "cluster_column", [2, 2]),
        (
            "patient_id,y,p,eye\n7,1,.9,L\n7,1,.6,R\n8,0,.2,L\n8,0,.3,R\n",
            {"group_column": "eye"},
            "cluster_column",
            [2, 2],
        ),
        ("Controls,Patients\n.1,.9\n.2,.7\n.6,.4\n.3,\n", {}, "positives_column", [2, 1]),
        ("y,level\n1,>100\n0,<0.01\n1,5\n", {"threshold": 100}, "beyond_limit", [1]),
        ("actual,predicted,p\n1,1,.9\n0,0,.8\n1,0,.6\n0,1,.7\n", {}, "score_is_confidence_in", [1, 2]),
        ("truth,test\nyes,hit\nyes,hit\nno,miss\nyes,miss\nno,hit\n", {}, "predicted_positive", [1, 2]),
        ("truth,test\nyes,yes\nyes,equivocal\nno,no\nno,yes\n", {}, "ignore_prediction", [1, 2, 1]),
        ('y,p,size\n1,.9,"5\n1,.8,b\n0,.2,7"\n0,.1,a\n1,.6,c\n', {}, "quoted_lines", [3, 2]),
    ],
)
def test_every_answer_to_a_question_gives_a_result(text, given, field, tp_after_each_answer):
    question = refusal_of(text, **given)
    assert question.field == field
    if field == "label_column":
        given = {"score_column": ("p",), "count_column": "none"}
    assert [answered(text, answer, **given).counts.tp for answer in question.answers] == tp_after_each_answer


@pytest.mark.parametrize("bad", ["1,abc", "1,inf", "1,1e999", "1,0,5", "1,0.5,,x", "1,0.5 0.6"])
def test_a_bad_row_is_found_however_deep_it_lies(bad):
    lines = as_text(random_cases(1, 30_000)).split("\n")
    lines[21_000:21_000] = ["", bad]
    refusal = refusal_of("\n".join(lines))
    assert [(quoted.line, quoted.text) for quoted in refusal.lines] == [(21_002, bad)]
    assert ("biases" in refusal.message) == ("inf" in bad)


@pytest.mark.parametrize("doubtful", ["1,234", "1.250"])
def test_a_decimal_mark_is_settled_by_the_whole_column(doubtful):
    rows = [f"{index % 2};{index % 900}" for index in range(40_000)]
    rows[23_456] = f"1;{doubtful}"
    assert refusal_of("\n".join(rows)).field == "decimal_mark"


def test_the_first_ten_bad_rows_are_quoted():
    refusal = refusal_of(as_text(random_cases(1, 40)) + "1,x\n" * 12)
    assert "12 rows" in refusal.message
    assert [quoted.line for quoted in refusal.lines] == list(range(42, 52))


def test_skipping_is_not_offered_for_over_a_fifth_of_the_rows():
    assert refusal_of("1,.9\n0,x\n0,y\n1,.4\n0,.1\n").answers == []


def test_all_the_doubts_come_at_once_and_the_likely_answers_settle_them():
    rows = [f"{n // 2},{('well', 'sick')[n % 3 == 0]},{n / 40},{1 + n % 4},{('a', 'b')[n > 19]}" for n in range(40)]
    text = "\n".join(["patient_id,outcome,score,sample_weight,model", *rows])
    refusal = support.refusal_of(text)
    assert {problem.field for problem in refusal.problems} == {
        "cluster_column",
        "weight_column",
        "group_column",
        "positive",
    }
    found = analyse(text, **as_keywords(refusal.likely)).to_dict()
    assert (found["input"]["clusters"], found["input"]["positives"], len(found["groups"])) == (20, 14, 2)


@pytest.mark.parametrize(("scale", "third"), [(1, ""), (100, ""), (1, "0,abstain,0.6\n")])
def test_a_confidence_becomes_the_probability_exactly(scale, third):
    rows = [(1, 1, 0.93), (0, 0, 0.93), (1, 0, 0.55), (0, 1, 0.61)]
    text = as_text([(*row[:2], round(row[2] * scale, 2)) for row in rows], "actual,predicted,confidence") + third
    report = analyse(text, ignore_prediction="abstain", **as_keywords(support.refusal_of(text).likely))
    assert report.threshold_table()["threshold"].to_list() == [0.93, 0.61, 0.45, 0.07]


@pytest.mark.parametrize("name", ["Platelet count", "age", "MRN"])
def test_a_measurement_is_never_offered_as_a_count(name):
    text = as_text([(n % 2, n // 2 / 10, 150 + 7 * n) for n in range(20)], f"label,score,{name}")
    assert analyse(text).counts.total == 20


def test_rows_that_are_not_kept_are_counted_and_the_methods_say_which_were():
    report = analyse("y,p,split\n1,.9,test\n0,.2,test\n1,.7,train\n", where={"split": "test"})
    assert (report.counts.total, results_of(report).study.summary.left_out) == (2, 1)
    assert "“split” was “test”" in report.prose["methods"]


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
        (b"\xd0\xcf\x11\xe0" + bytes(100), "damaged"),
        (b"PAR1\x15\x04", "Parquet"),
        (zipped("content.xml"), "damaged"),
        (zipped("xl/workbook.xml"), "damaged"),
        (bytes(range(256)) * 4, "binary"),
        (b'[{"label": 1, "score": 0.9}, {"label', "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(data, cause):
    assert cause in refusal_of(data).message


def test_a_header_line_inside_a_quoted_cell_is_refused():
    refusal = refusal_of(b'"T,u,v\n1,.7,x\n1,.7,x\n1,.4,b"\n1,.7,x\n1,.9,"a\nb"\n', header=2)
    assert refusal.field == "header"
    assert "Line 2 lies inside a quoted cell" in refusal.message


def test_a_header_line_may_follow_a_quoted_title_of_several_lines():
    assert analyse('"A title\nin two lines"\n' + SIX_CASES, header=3).counts.total == 6


def test_a_parquet_footer_with_a_number_for_a_name_is_damaged():
    footer = bytes.fromhex("491c 191c 3c 391502 00000000")  # a row group, its chunk, its metadata, and the path [1]
    assert "damaged" in refusal_of(b"PAR1\x15" + footer + len(footer).to_bytes(4, "little") + b"PAR1").message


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
    except InputError as refusal:
        outcome = str(refusal)
    else:
        assert report.counts.total == results_of(report).study.summary.rows > 0
        outcome = export(report, "json")
    assert outcome


def test_a_row_that_is_left_out_has_a_kind_and_the_column_that_caused_it():
    text = "label,old,new\n1,0.9,0.8\n0,0.1,0.2\n,0.5,0.5\n1,,0.7\n0,0.3,\n0,0.2,\n"
    report = analyse(text, score_column=["old", "new"])
    found = [(entry["kind"], entry["column"], entry["rows"]) for entry in report.to_dict()["input"]["omissions"]]
    assert found == [("missing_label", "label", 1), ("missing_score", "old", 1), ("missing_score", "new", 2)]
    assert type(found[0][0]) is str


def labelled(*labels):
    """Two cases with each label."""
    return as_text([(label, place / 20) for place, label in enumerate(labels * 2)])


def sides_of(counts):
    return {count.label: count.side for count in counts}


@pytest.mark.parametrize(
    ("new_label", "likely_option"),
    [("recovered", None), ("pending", "ignore_label"), ("Sick.", "positive"), ("WELL", "negative")],
)
def test_a_label_on_no_list_is_a_doubt_whose_answers_add_it_to_each(new_label, likely_option):
    text = labelled("sick", "well", new_label)
    lists = {"positive": ("sick",), "negative": ("well",)}
    refusal = support.refusal_of(text, **lists)
    (doubt,) = refusal.problems
    assert doubt.field == "negative"
    assert f"“{new_label}”" in doubt.message
    assert list(refusal.likely) == ([likely_option] if likely_option else [])
    summaries = [results_of(answered(text, answer, **lists)).study.summary for answer in doubt.answers]
    assert {sides_of(summary.labels)[new_label] for summary in summaries} == {"positive", "negative", "left out"}


def test_a_label_on_no_list_is_shown_by_its_likely_answer_or_else_as_negative():
    options = ReadOptions(negative=("no",))
    table = open_file(io.BytesIO(labelled("yes", "no", "pending", "maybe").encode()), options, Limits())
    proposal, _ = propose(table, "a file", options, Limits())
    assert sides_of(proposal.labels) == {
        "yes": "positive",
        "no": "negative",
        "maybe": "negative",
        "pending": "left out",
    }
    assert len(proposal.doubts) == 3


def test_very_many_labels_on_no_list_are_asked_about_together():
    text = labelled("sick", "well", "pending", *(f"type {number}" for number in range(30)))
    assert len(support.refusal_of(text, label_column="label", positive="sick", negative="well").problems) == 2


@pytest.mark.parametrize(
    ("sides", "lists"),
    [
        ({"pass": "positive", "Pass": "negative"}, {"positive": "pass", "negative": "Pass"}),
        ({"pass": "positive", "fail": "negative"}, {"positive": "pass", "negative": ["Pass", "FAIL", "absent"]}),
        ({"1": "positive", "0": "negative", "pending": "negative"}, {"positive": 1, "negative": ["0.0", "pending"]}),
        ({"yes": "positive", "n.a": "negative"}, {"positive": "yes", "negative": "n.a", "ignore_label": "N.A"}),
        ({"well": "negative", "cured": "negative"}, {"negative": ["well", "cured"]}),
        ({"yes": "negative"}, {"negative": "yes"}),
    ],
)
def test_labels_that_are_all_listed_raise_no_doubt(sides, lists):
    report = analyse(labelled(*sides), **lists)
    assert sides_of(results_of(report).study.summary.labels) == sides
    assert report.counts.total == 2 * len(sides)


def test_a_label_that_two_lists_have_apart_from_case_is_asked_about():
    doubt = refusal_of(labelled("pass", "PASS", "fail"), positive="pass", negative=["Pass", "fail"])
    assert (doubt.field, doubt.likely) == ("negative", None)


@pytest.mark.parametrize("lists", [{"positive": "1.0"}, {"positive": 0, "ignore_label": 1}])
def test_a_label_on_two_lists_is_refused(lists):
    assert "“1” cannot be both" in refusal_of(labelled(1, 0), negative=1, **lists).message


@pytest.mark.parametrize("given", [{"exact_labels": True}, {"negative": ["Pass", "fail"]}])
def test_a_prediction_takes_the_side_of_the_label_that_it_matches_exactly(given):
    text = "truth,judge\npass,pass\npass,pass\nPass,pass\nfail,FAIL\npass,fail\n"
    assert tuple(analyse(text, positive="pass", **given).counts) == (2, 1, 1, 1)
    assert refusal_of(text.replace(",pass", ",PASS"), positive="pass", **given).field == "predicted_positive"


def test_a_prediction_follows_the_only_label_against_the_usual_pair():
    assert tuple(analyse("truth,judge\nno,no\nno,no\nno,yes\n", positive="no").counts) == (2, 0, 1, 0)


def test_a_prediction_that_is_listed_exactly_is_not_taken_by_another_list():
    text = "truth,judge\nyes,pass\nno,fail\n"
    assert analyse(text, predicted_positive="pass", predicted_negative=["Pass", "fail"]).counts.tp == 1
