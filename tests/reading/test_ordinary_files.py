"""A file as people save it gives the clean file's result."""

import csv
import io
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import SIX_CASES, analyse, figures, of_cases, random_cases, results_of, workbook

CLEAN = figures(analyse(SIX_CASES))
CASES = [line.split(",") for line in SIX_CASES.split()[1:]]


def lines(pattern, header=""):
    return header + "".join(
        pattern.format(n=n, label=label, score=score) + "\n" for n, (label, score) in enumerate(CASES, 1)
    )


SAME = {
    "no header": lines("{label},{score}"),
    "no final line break": SIX_CASES.strip(),
    "score first": lines("{score},{label}"),
    "score first, by its header": lines("{score}\t{label}", "prob\toutcome\n"),
    "aligned with spaces": lines("   {label}    {score}  ", "label  score\n"),
    "a Markdown table in a fence": "```\n"
    + lines("| {n} | {label} | {score} |", "| # | y | p |\n|--:|:-:|---|\n")
    + "```",
    "a numbered table from a page": lines("{n}\t{label}\t{score}", "#\tActual\tScore\n"),
    "a header in a comment": lines("{label} {score}", "# made on Monday\n# label score\n"),
    "titles and sep=": lines("{label};{score}", "sep=;\nPilot, second run\n\nlabel;score\n"),
    "separator-only rows": lines("{label},{score},\n,,", "label,score,\n"),
    "R's row names": lines('"{n}" {label} {score}', '"label" "score"\n'),
    "IDs and notes": lines('P-{n},{label},{score},"seen, twice"', "patient,label,score,notes\n"),
    "a note of two lines": lines('{label},{score},"one\ntwo"', "label,score,notes\n"),
    "a stray quote in a note": lines('{label},{score},5" tall', "label,score,notes\n"),
    "spaces before quotes": lines('"{label}", "{score}"', '"label", "score"\n'),
    "a first line that looks compressed": lines("{label} {score}", "x^2 score\n"),
    "labels as floats": lines("{label}.0e0,{score}", "label,score\n"),
    "a header repeated": SIX_CASES.replace("0,0.4", "label,score\n0,0.4"),
    "a title with a subtitle": lines("{label},{score}", "Study 4,\nSecond run, 2024\nlabel,score\n"),
    "a row of units": lines("{label},{score}", "outcome,level\n,ng/mL\n"),
    "wrapped numbers": lines("{label},tensor({score})", "label,score\n"),
    "numbers in brackets": lines("{label},[{score}]", "label,score\n"),
    "a unit throughout": lines("{label},{score} ng/mL", "label,level\n"),
    "a note of four lines": lines('"a b\nc d\ne f\ng h",{label},{score}', "notes,label,score\n"),
    "2,005 characters first": lines("{n}" + "word " * 401 + ",{label},{score}", "reply,label,score\n"),
    "a closing total": SIX_CASES + "Total,3.0\n",
    "quoted decimal commas": lines('{label},"{score}"').replace(".", ","),
    "percentages": SIX_CASES.replace("0.", "").replace("\n", "0%\n").replace("score0%", "score"),
    "one percentage among fractions": SIX_CASES.replace("0.6", "60 %"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_reads_like_the_clean_file(text):
    assert figures(analyse(text)) == CLEAN


def test_files_written_by_pandas_and_numpy():
    frame, saved = pd.read_csv(io.StringIO(SIX_CASES)), io.BytesIO()
    np.savetxt(saved, frame.to_numpy(), header="label score")
    written = (
        frame.to_csv(),
        frame.to_csv(sep=";", decimal=","),
        frame.to_string(),
        frame.set_axis([0, 1], axis=1).to_csv(),
    )
    for text in (*written, saved.getvalue()):
        assert figures(analyse(text)) == CLEAN


@settings(max_examples=250)
@given(
    seed=st.integers(0, 3),
    separator=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    labels=st.sampled_from([("0", "1"), ("0.0", "1.0"), ("bénin", "malin é"), ("FALSE", "TRUE"), ("-1", "+1")]),
    number=st.sampled_from(["{:.4f}", "{:.4e}", "{:.2%}", " {} "]),
    extras=st.sets(st.sampled_from(["header", "title", "index", "reversed", "commas", "blanks", "trailing"])),
)
def test_any_dialect_gives_the_same_report(seed, separator, ending, encoding, quoting, labels, number, extras):
    cases = random_cases(seed, (12, 40, 40, 3000)[seed], 0.4, decimals=4)
    mark = "," if "commas" in extras else "."
    rows = [[labels[label], number.format(score).replace(".", mark)] for label, score in cases]
    rows = [["état", "mesure"]] * ("header" in extras) + rows
    rows = [row[::-1] for row in rows] if "reversed" in extras else rows
    rows = (
        [[index or "", *row] for index, row in enumerate(rows, "header" not in extras)] if "index" in extras else rows
    )
    rows = [[*row, ""] for row in rows] if "trailing" in extras else rows
    rows[5:5] = [[], [""] * len(rows[0])] * ("blanks" in extras)
    out = io.StringIO()
    out.write(f"Étude 2 – résultats{ending}{ending}" * ("title" in extras))
    csv.writer(out, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    assert figures(analyse(out.getvalue().encode(encoding), positive=labels[1:])) == figures(of_cases(cases))


def as_delimited(frame, separator):
    return frame.to_csv(index=False, sep=separator, quoting=csv.QUOTE_MINIMAL, lineterminator="\r\n").encode()


def as_parquet(frame):
    pl.DataFrame(frame.to_dict("list")).write_parquet(out := io.BytesIO())
    return out.getvalue()


WRITERS = {
    **{name: partial(as_delimited, separator=mark) for name, mark in {"csv": ",", "tsv": "\t", "ssv": ";"}.items()},
    "jsonl": lambda frame: frame.to_json(orient="records", lines=True),
    "json": lambda frame: frame.to_json(orient="records", indent=2),
    "parquet": as_parquet,
    "xlsx": lambda frame: workbook({"Data": [list(frame), *frame.to_numpy(object).tolist()]}),
}
SCRAPS = [*',;\t| "#{}[]', '""', "\n", "\r\n", "\n\n", "he said", "1", "0.5", "1,0.9\n", "label", "Total", "é", "---"]
free_text = st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join)


@pytest.mark.parametrize("format_", WRITERS)
@settings(max_examples=40)
@given(notes=st.lists(free_text, min_size=1, max_size=7), order=st.permutations(["label", "score", "reply"]))
def test_free_text_in_any_column_of_any_format_changes_nothing(format_, notes, order):
    cases = random_cases(len(notes), 30, 0.4, decimals=4)
    frame = pd.DataFrame(cases, columns=["label", "score"]).assign(reply=np.resize(np.array(notes, object), 30))[order]
    options = {"score_column": "score", "label_column": "label", "count_column": "none", "quoted_lines": "text"}
    assert figures(analyse(WRITERS[format_](frame), **options)) == figures(of_cases(cases))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["33.3%", "0.333", "7%"], [0.333, 0.07]),
        (["−1.5", "1e-300", "+.5"], [0.5, 1e-300, -1.5]),
        (["1,234.5", "1,234", "12"], [1234.5, 1234, 12]),
        (["1.234,5", "1.234", "0,5"], [1234.5, 1234, 0.5]),
        (["1 234,5", "1'234", "2"], [1234.5, 1234, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    text = "label;score\n" + "".join(f"{index % 2};{cell}\n" for index, cell in enumerate(cells))
    assert analyse(text).threshold_table()["threshold"].to_list() == values


@pytest.mark.parametrize("missing", ["", "NA", "<NA>", "n/a", "NaN", "NULL", "?", ".", "#N/A", "#VALUE!"])
def test_a_missing_value_is_left_out_and_listed_by_its_own_line(missing):
    report = analyse(f"Title\n\nlabel,score\n1,{missing}\n{SIX_CASES.partition('score')[2]}\n{missing},0.95\n")
    assert figures(report) == CLEAN
    found = [(one.reason, one.lines) for one in results_of(report).study.summary.omissions]
    assert found == [("missing label", (13,)), ("missing score", (4,))]


def test_labels_are_counted_by_side_and_some_can_be_left_out():
    text = "grade,score\nhigh,9\nmid,8\nNone,1\nlow,2\nunsure,5\nunsure,NA\nmid,7\nlow, 3 \n"
    summary = results_of(analyse(text, positive=("high", "mid"), ignore_label=("unsure",))).study.summary
    sides = [("mid", 2, "positive"), ("high", 1, "positive"), ("low", 2, "negative"), ("None", 1, "negative")]
    assert [(one.label, one.cases, one.side) for one in summary.labels] == [*sides, ("unsure", 2, "left out")]
    assert (summary.rows, summary.left_out, summary.omissions[0].lines) == (6, 2, (6, 7))


def test_a_label_matches_in_either_unicode_form_or_with_a_notice_in_another_case():
    assert analyse("e\u0301,2\n\u00e9,3\nx,1\n", positive=("\u00e9",)).counts.positives == 2
    report = analyse("Yes,0.9\nNo,0.2\nNo,0.4\n", positive=("yes",))
    assert (report.counts.positives, report.notices[0].code) == (1, "label_case")
