"""Short ways to run Fourfold, and slow, obvious answers to check it against."""

import io
import time
from dataclasses import fields
from fractions import Fraction

import numpy as np
import openpyxl
from hypothesis import strategies as st

from fourfold.options import Options
from fourfold.reading.options import Limits, ReadOptions
from fourfold.render.json_report import json_report
from fourfold.service import report_study
from fourfold.study import study_data

READING = {field.name for field in fields(ReadOptions)}
SIX_CASES = "label,score\n1,0.9\n0,0.7\n1,0.6\n0,0.4\n1,0.3\n0,0.1\n"


def analyse(data, limits=None, **given):
    """The Report of some text or bytes."""
    reading = ReadOptions(**{name: value for name, value in given.items() if name in READING})
    options = Options(**{name: value for name, value in given.items() if name not in READING})
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return report_study(study_data(file, reading, options.direction, limits or Limits()), options)


def figures(report):
    """Everything calculated, without what only describes the file."""
    return {key: value for key, value in json_report(report).items() if key not in ("input", "paragraph", "notices")}


def as_text(rows, header="label,score"):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def of_cases(cases, **given):
    """The Report of (label, score) pairs, or of (label, score, count) triples."""
    has_counts = len(cases[0]) == 3
    text = as_text(cases, "label,score,count" if has_counts else "label,score")
    columns = {"label_column": "label", "score_column": ("score",), "count_column": "count" if has_counts else None}
    return analyse(text, decimal_mark=".", **columns, **given)


def random_cases(seed, size=300, share=0.3, decimals=None):
    rng = np.random.default_rng(seed)
    labels = (rng.random(size) < share).astype(int)
    scores = 1 / (1 + np.exp(1 - 1.2 * labels - rng.standard_normal(size)))
    return list(zip(labels.tolist(), (scores if decimals is None else scores.round(decimals)).tolist(), strict=True))


def expanded(counted):
    return [(label, score) for label, score, count in counted for _ in range(count)]


def slow_table(cases, direction="higher"):
    """(threshold, tp, fp, fn, tn) for each distinct score, strictest first, by looking at every case each time."""
    sign, rows = (1 if direction == "higher" else -1), []
    for threshold in sorted({score for _, score in cases}, key=lambda score: -sign * score):
        outcomes = [(label == 1, sign * score >= sign * threshold) for label, score in cases]
        rows.append((threshold, *map(outcomes.count, ((True, True), (False, True), (True, False), (False, False)))))
    return rows


def share(top, bottom):
    return Fraction(top) / bottom if bottom else None


directions = st.sampled_from(["higher", "lower"])
tied_scores = st.integers(-4, 4).map(lambda n: n / 4)
counted_cases = st.lists(st.tuples(st.integers(0, 1), tied_scores, st.integers(1, 4)), min_size=2, max_size=14)
both_classes = counted_cases.filter(lambda cases: len({case[0] for case in cases}) == 2)


def workbook(sheets):
    """An .xlsx file. A sheet called "hidden" is hidden."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
