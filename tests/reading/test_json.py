"""JSON in each form that programs write."""

import json

import pandas as pd
import pytest

from fourfold.reading.formats import json_records
from fourfold.reading.formats.json_table import open_json
from fourfold.reading.table import Wanted
from fourfold.settings import Limits
from tests.support import analyse, figures, of_cases, random_cases, refusal_of

CASES = random_cases(1, 60, decimals=4)
RECORDS = [{"label": label, "score": score} for label, score in CASES]
FRAME = pd.DataFrame(RECORDS)
LISTS = {"y_true": FRAME.label.tolist(), "y_score": FRAME.score.tolist()}


def as_lines(records, gap="\n"):
    return gap.join(map(json.dumps, records)) + "\n"


def with_spare(make):
    return as_lines({**record, "spare": make(row)} for row, record in enumerate(RECORDS))


FORMS = {
    "blank lines": lambda: "\n" + as_lines(RECORDS, "\r\n \r\n"),
    "commas after lines": lambda: as_lines(RECORDS, ",\n"),
    "a comment and a fence": lambda: "// export\n```json\n" + as_lines(RECORDS) + "```\n",
    "on one line": lambda: as_lines(RECORDS, ""),
    "indented records": lambda: "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "array": lambda: json.dumps(RECORDS),
    "wrapped": lambda: json.dumps({"model": "a", "tags": ["x"], "config": {"k": 1}, "results": RECORDS}, indent=1),
    "wrapped, a record to a line": lambda: '{"results": [\n' + as_lines(RECORDS, ",\n") + "]}",
    "lists": lambda: json.dumps({"model": "a", "classes": [0, 1], **LISTS, "runs": [{"seed": 1}]}),
    "pandas": FRAME.to_json,
    "pandas split": lambda: FRAME.to_json(orient="split"),
    "pandas index": lambda: FRAME.to_json(orient="index"),
    "pandas table": lambda: FRAME.to_json(orient="table"),
    "nested": lambda: as_lines({"label": label, "judge": {"score": score, "why": "ok"}} for label, score in CASES),
    "lists of one": lambda: as_lines({"label": [label], "score": [score]} for label, score in CASES),
    "a long reply": lambda: with_spare(lambda row: "x" * (2_500_000 if row == 7 else 1)),
    "keyed by IDs": lambda: with_spare(lambda row: {f"doc{row}-{doc}": doc / 7 for doc in range(400)}),
    "any type": lambda: with_spare(lambda row: [None, float("nan"), [{"a": [1]}], {"a": {"b": "c"}}, "x"][row % 5]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_figures(form):
    assert figures(analyse(FORMS[form]())) == figures(of_cases(CASES))


@pytest.mark.parametrize("early", [{}, {"weight": None}])
def test_a_key_that_starts_late_is_asked_about(early):
    records = [record | early for record in RECORDS * 100]
    for row in range(5003, 5009):
        records[row] |= {"weight": row % 3 + 1}
    assert [problem.field for problem in refusal_of(as_lines(records)).problems] == ["weight_column"]
    table = open_json(as_lines(records).encode(), Limits())
    sampled = [(float(score), weight) for score, weight in zip(table.sample(1), table.sample(2), strict=True) if weight]
    assert sampled == [(record["score"], str(record["weight"])) for record in records[5003:5009]]


@pytest.mark.parametrize("row", [0, 30, 59])
@pytest.mark.parametrize(
    ("start", "gap", "end"),
    [("", "\n", ""), ("", "\n\n", "\n"), ("[\n ", ",\n ", "\n]"), ("[", ", ", "]"), ('{"rows": [', ",", "]}")],
)
def test_a_damaged_record_is_a_bad_row(start, gap, end, row):
    texts = list(map(json.dumps, RECORDS))
    texts[row] = '{"label": 1, "score": 0.5oops}'
    text = start + gap.join(texts) + end
    (bad_line,) = refusal_of(text).problems[0].lines
    assert bad_line.line == text[: text.index("oops")].count("\n") + 1
    assert "oops" in bad_line.text
    assert figures(analyse(text, skip_bad_rows=True)) == figures(of_cases(CASES[:row] + CASES[row + 1 :]))


@pytest.mark.parametrize("form", ["array", "wrapped", "wrapped, a record to a line", "lists", "pandas"])
def test_what_is_cut_off_is_refused(form):
    text = FORMS[form]()
    for length in (len(text) - 1, len(text) // 2, text.rindex("}", 0, -1) + 1):
        assert "cut off" in str(refusal_of(text[:length], skip_bad_rows=True))


def test_lists_that_do_not_pair_up_are_refused():
    assert "differ in length" in str(refusal_of(json.dumps(LISTS | {"y_score": LISTS["y_score"][1:]})))
    assert "“train” and “test”" in str(refusal_of(json.dumps({"train": RECORDS, "test": RECORDS})))


def test_both_readers_give_the_same_cells_and_lines(monkeypatch):
    monkeypatch.setattr(json_records, "_BLOCK_BYTES", 50)
    values = ["1.0", "1.50", "1e2", "1e-7", "1e22", "-0.5", "9007199254740993", "true", "null", '""', '"\\u00e9 "']

    def read(spare):
        text = "".join(f'{{"a": {{"b": {value}}}, "spare": {spare}}}\n\n' for value in values)
        loaded = open_json(text.encode(), Limits()).read(Wanted([0]))
        return loaded.columns[0].to_list(), loaded.lines_of(pd.RangeIndex(len(values)).to_numpy()).tolist()

    assert read("0") == read("NaN")  # which polars does not take
    assert read("0")[1] == list(range(1, 2 * len(values), 2))


def test_ids_as_the_records_own_keys_are_not_columns():
    records = [record | {f"doc{row}": 1} for row, record in enumerate(RECORDS * 20)]
    assert open_json(as_lines(records).encode(), Limits()).names == ["label", "score"]


def test_a_damaged_first_key_does_not_swallow_the_records_after_it():
    texts = list(map(json.dumps, RECORDS))
    texts[30] = '{"lab": oops}'
    report = analyse(f"[{', '.join(texts)}]", skip_bad_rows=True)
    assert figures(report) == figures(of_cases(CASES[:30] + CASES[31:]))


def test_a_repeated_key_has_its_last_value():
    text = as_lines(RECORDS) + '{"label": 1, "score": 0.5, "label": 0}'
    assert figures(analyse(text)) == figures(of_cases([*CASES, (0, 0.5)]))


def test_lists_may_lie_within_an_object():
    assert figures(analyse(json.dumps({"test": LISTS}))) == figures(of_cases(CASES))
