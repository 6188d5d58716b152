"""Fourfold from Python."""

import io
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fourfold
from tests.support import SIX_CASES, analyse, figures

FRAME = pd.read_csv(io.StringIO(SIX_CASES))
LABELS, SCORES, CLEAN = FRAME.label.tolist(), FRAME.score.tolist(), figures(analyse(SIX_CASES))
WORDS = ["yes" if label else "no" for label in LABELS]

CONTAINERS = {
    "lists": (LABELS, SCORES),
    "tuples of booleans": (tuple(map(bool, LABELS)), tuple(SCORES)),
    "float32, in a column": (np.array(LABELS, np.int8), np.array(SCORES, np.float32)[:, None]),
    "pandas, matched by position": (pd.Series(WORDS, range(6, 0, -1), "category"), pd.Series(SCORES, name="p")),
    "polars": (pl.Series(WORDS), pl.Series(SCORES)),
    "None and NaN": ([*LABELS, None, 1], [*SCORES, 0.5, float("nan")]),
    "pandas' NA": (pd.Series([*LABELS, None, 1], dtype="Int64"), pd.Series([*SCORES, 0.5, None], dtype="Float64")),
    "masked": (np.array([*LABELS, 1]), np.ma.masked_greater([*SCORES, 7], 1)),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_any_container_gives_the_files_result_and_is_not_changed(name):
    before = pickle.dumps(CONTAINERS[name])
    assert figures(fourfold.evaluate(*CONTAINERS[name])) == CLEAN
    assert repr(CONTAINERS[name]) == repr(pickle.loads(before))


def test_analyze_takes_a_path_a_file_or_a_frame(tmp_path):
    (path := tmp_path / "week.csv").write_text(SIX_CASES)
    frame = pl.DataFrame({"label": LABELS, "score": SCORES})
    for data in (path, str(path), io.StringIO(SIX_CASES), FRAME, frame, frame.lazy()):
        assert figures(fourfold.analyze(data)) == CLEAN
    assert fourfold.analyze(path).to_dict()["input"]["source"] == "week.csv"


@pytest.mark.parametrize("said", [[True, True, False, False, True, False], ["Yes", "yes", "no", "no", "yes", "NO"]])
def test_booleans_and_words_are_predictions(said):
    report = fourfold.evaluate(WORDS, said)
    assert (list(report.counts), report.threshold, "roc_auc" in report.metrics) == ([2, 1, 1, 2], None, False)


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda: fourfold.evaluate(LABELS, SCORES, confidence=95), "confidence"),
        (lambda: fourfold.evaluate(LABELS, SCORES, treshold=0.3), "treshold"),
        (lambda: fourfold.evaluate(LABELS, SCORES[1:]), "y_score"),
        (lambda: fourfold.evaluate(LABELS, np.ones((6, 2))), r"\[:, 1\]"),
        (lambda: fourfold.evaluate([1, 2] * 3, SCORES), "positive="),
        (lambda: fourfold.evaluate(LABELS, SCORES, weight=[-1, 1, 1, 1, 1, 1]), "weight"),
        (lambda: fourfold.evaluate(LABELS, SCORES, threshold="min_recall"), "min_recall"),
        (lambda: fourfold.evaluate(LABELS, np.array(LABELS, bool), positive=0), "predicted_positive="),
        (lambda: fourfold.counts(1.5, 2, 3, 4), "tp"),
    ],
)
def test_a_refusal_is_a_value_error_that_names_its_keyword(call, keyword):
    with pytest.raises(ValueError, match=keyword) as caught:
        call()
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), fourfold.InputError)


def test_numpy_counts_do_not_overflow():
    assert fourfold.counts(*np.array([8, 2, 2, 8]) * 10**9).metrics["mcc"].value == 0.6


def test_a_report_prints_shows_in_a_notebook_and_saves(tmp_path):
    report = fourfold.evaluate(LABELS, {"<b>": SCORES})
    notebook = ElementTree.fromstring(report._repr_html_().replace(" open>", ">"))
    assert "0.6667" in str(report)
    assert (notebook.find("h3").text, len(notebook.findall(".//{*}svg"))) == ("<b> against label", 5)
    report.save(tmp_path / "report.json")
    assert pd.read_json(tmp_path / "report.json", typ="series")["counts"] == CLEAN["counts"]


QUIET_CALL = """
import gc, logging, os, random, signal, sys, threading, warnings
import numpy, polars, scipy.special

def state():
    return (dict(os.environ), gc.get_threshold(), gc.isenabled(), list(warnings.filters), numpy.geterr(),
            numpy.random.get_state()[1].tolist(), random.getstate(), logging.root.handlers[:], threading.active_count(),
            signal.getsignal(signal.SIGINT), polars.Config.state())

before = state()
import fourfold
str(fourfold.evaluate([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1], bootstrap=True).to_dict())
assert state() == before
assert not {"flask", "jinja2", "matplotlib", "pandas", "weasyprint", "wtforms"} & sys.modules.keys()
"""


def test_a_call_loads_nothing_heavy_and_changes_no_global_state():
    subprocess.run([sys.executable, "-c", QUIET_CALL], check=True)
