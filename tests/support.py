"""Short ways to run Fourfold, and slow, obvious answers to check it against."""

import csv
import io
import json
import time
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
from hypothesis import strategies as st

import fourfold
from fourfold.exports.formats import FORMATS
from fourfold.sections.thresholds import Best, Targets

SIX_CASES = "label,score\n1,0.9\n0,0.7\n1,0.6\n0,0.4\n1,0.3\n0,0.1\n"
_ABOUT_THE_FILE = ("input", "methods", "results", "paragraph", "notices", "settings")


def analyse(data, **options):
    """The Report of a file's text or bytes."""
    return fourfold.analyze(io.BytesIO(data.encode() if isinstance(data, str) else data), **options)


def results_of(report):
    """What stands behind a report."""
    return report._results


def refusal_of(data, **options):
    with pytest.raises(fourfold.InputError) as caught:
        analyse(data, **options)
    return caught.value


def as_keywords(options):
    """An answer's options."""
    return {name: texts or True for name, texts in options.items()}


def figures(report):
    """Everything calculated, without what only describes the file."""
    return {key: value for key, value in report.to_dict().items() if key not in _ABOUT_THE_FILE}


def flattened(document, path=""):
    """Nested figures as one dict, which pytest.approx can compare."""
    if not isinstance(document, dict | list):
        return {path: document}
    items = document.items() if isinstance(document, dict) else enumerate(document)
    return {name: value for key, one in items for name, value in flattened(one, f"{path}/{key}").items()}


def ends(estimate):
    return estimate.low, estimate.high


def choices_of(report):
    return results_of(report)[Best].choices | (
        results_of(report)[Targets].choices if results_of(report).get(Targets) else {}
    )


def tables_of(report, medium="text"):
    return {table.key: table for table in reversed(results_of(report).tables(medium))}


def export(report, name):
    return b"".join(FORMATS[name].render(results_of(report)))


def parsed_csv(data):
    """The figures' lines, and the threshold table's."""
    parts = data.decode("utf-8-sig").partition("\r\n\r\n")[::2]
    return [list(csv.DictReader(io.StringIO(part, newline=""), strict=True)) for part in parts]


def parsed_json(data):
    return json.loads(data, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def as_text(rows, header="label,score"):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def of_cases(cases, **given):
    """The Report of (label, score) pairs, or of (label, score, count) triples."""
    labels, scores, *counts = map(np.array, zip(*cases, strict=True))
    return fourfold.evaluate(labels, scores, count=counts[0] if counts else None, **given)


def random_cases(seed, size=300, share=0.3, decimals=None):
    rng = np.random.default_rng(seed)
    labels = (rng.random(size) < share).astype(int)
    scores = 1 / (1 + np.exp(1 - 1.2 * labels - rng.standard_normal(size)))
    return list(zip(labels.tolist(), (scores if decimals is None else scores.round(decimals)).tolist(), strict=True))


def two_scores(seed, size=300):
    """Labels, and two correlated probabilities of which the first is the better."""
    rng = np.random.default_rng(seed)
    labels, (shared, first, second) = rng.random(size) < 0.35, rng.standard_normal((3, size))
    latent = {"a": 1.8 * labels + shared + first / 2, "b": 1.1 * labels + shared + second / 2}
    return labels, {name: (1 / (1 + np.exp(0.8 - one))).round(3).clip(0.001, 0.999) for name, one in latent.items()}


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
