"""A direction, a threshold or a cut belongs to a test."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import fourfold
from fourfold.cli import main
from tests.support import analyse, as_text, figures

SICK = np.arange(12) < 6
NURSE = np.array([True, True, True, False, False, False, True, False, False, False, False, False])
HB = np.arange(12) + 5.0  # lower in the sick
CRP = 40 - 2 * HB
TEXT = as_text(zip(SICK * 1, NURSE * 1, HB, CRP, strict=True), "label,nurse,hb,crp")
COLUMNS = {"label_column": "label", "score_column": ["hb", "crp"]}


def own_settings(document):
    scores = (score for score in document["scores"] if score["threshold"])
    return {score["name"]: (score["direction"], score["threshold"]["value"]) for score in scores}


def test_a_list_follows_the_order_of_the_dict():
    report = fourfold.evaluate(SICK, {"nurse": NURSE, "hb": HB}, direction=["higher", "lower"], threshold=[0.5, 10])
    assert own_settings(report.to_dict()) == {"hb": ("lower", 10)}
    assert report.scores["hb"].metrics["roc_auc"].value == 1


INTERLEAVED = [("score_column", "hb"), ("prediction_column", "nurse"), ("score_column", "crp")]
BY_POSITION = [("direction", way) for way in ("lower", "higher", "higher")] + [
    ("threshold", n) for n in ("10", "1", "20")
]


def test_a_list_follows_the_order_of_the_flags(tmp_path):
    (tmp_path / "ward.csv").write_text(TEXT)
    flags = [f"--{name.replace('_', '-')}={text}" for name, text in INTERLEAVED + BY_POSITION]
    done = CliRunner().invoke(main, ["analyze", str(tmp_path / "ward.csv"), *flags, "--format=json"])
    assert own_settings(json.loads(done.stdout)) == {"hb": ("lower", 10), "crp": ("higher", 20)}


def test_a_list_follows_the_order_of_the_query(app):
    query = "&".join(f"{name}={text}" for name, text in INTERLEAVED + BY_POSITION)
    reply = app.test_client().post(f"/api/v1/analyze?{query}", data=TEXT)
    assert own_settings(reply.json) == {"hb": ("lower", 10), "crp": ("higher", 20)}


def test_a_dict_named_texts_and_a_list_say_the_same():
    by_dict = analyse(TEXT, **COLUMNS, direction={"hb": "lower"}, threshold={"crp": 20, "hb": 10})
    by_text = analyse(TEXT, **COLUMNS, direction=["lower", "CRP=higher"], threshold=["20", "hb = 10"])
    by_list = analyse(TEXT, **COLUMNS, direction=["lower", "higher"], threshold=[10, 20])
    assert figures(by_dict) == figures(by_text) == figures(by_list)
    assert by_dict.to_dict()["settings"]["threshold"] == [10, 20]


def test_cuts_and_a_default_are_each_scores_own():
    hb, crp = analyse(TEXT, **COLUMNS, cut={"crp": [15, 25]}, threshold=[None, 20]).to_dict()["scores"]
    assert ("bands" in hb, len(crp["bands"])) == (False, 3)
    assert (hb["threshold"]["is_default"], crp["threshold"]["is_default"]) == (True, False)


def test_a_name_may_hold_an_equals_sign():
    report = fourfold.evaluate(SICK, {"k=3": HB, "k=5": CRP}, threshold=["k=5=20", "k=3=10"])
    assert own_settings(report.to_dict()) == {"k=3": ("higher", 10), "k=5": ("higher", 20)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": {"hbg": 11}}, "no test “hbg”.*hb=11"),
        ({"threshold": {"nurse": 1}}, "“nurse” is a yes/no prediction"),
        ({"threshold": [1, 2, 3, 4]}, "not clear.*hb=4"),
        ({"threshold": ["1", "2", "hb=3"]}, "not clear"),
        ({"threshold": ["hb=1", "HB=2"]}, "more than once"),
        ({"threshold": [10, "min_recall"]}, "needs its target"),
        ({"direction": {"hb": "down"}}, "must be “higher” or “lower”"),
    ],
)
def test_a_setting_that_fits_no_one_test_is_refused(options, message):
    with pytest.raises(fourfold.InputError, match=f"(?s){message}"):
        analyse(TEXT, **COLUMNS, prediction_column="nurse", **options)
