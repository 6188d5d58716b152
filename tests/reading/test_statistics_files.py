"""SPSS and Stata files, with their value labels and missing codes."""

import io
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import fourfold
from fourfold.reading.formats.opening import is_packed, open_file
from fourfold.reading.options import LayoutOptions
from fourfold.reading.table import Wanted
from fourfold.settings import Limits
from tests.support import analyse, figures, random_cases, refusal_of

LABELS, SCORES = map(list, zip(*random_cases(5, 450, decimals=1), strict=True))
WORDS = {0: "well", 1: "sick"}
CASES = {"diagnosis": LABELS, "score": SCORES}
IN_WORDS = CASES | {"diagnosis": [WORDS[label] for label in LABELS]}
SPSS_ROWS_AT = 80


@pytest.fixture
def write(tmp_path):
    def written(columns, writer=pyreadstat.write_sav, **options):
        writer(pd.DataFrame(columns), tmp_path / "data", **options)
        return (tmp_path / "data").read_bytes()

    return written


def table_of(data, **options):
    return open_file(io.BytesIO(data), LayoutOptions(**options), Limits())


@pytest.mark.parametrize(
    "options",
    [{}, {"compress": True}, *({"writer": pyreadstat.write_dta, "version": version} for version in (8, 15))],
)
def test_labelled_codes_are_their_words(write, options):
    data = write(
        CASES | {"visit": pd.date_range("2024", periods=450)}, variable_value_labels={"diagnosis": WORDS}, **options
    )
    assert is_packed(io.BytesIO(data))
    assert figures(analyse(data, positive="sick")) == figures(fourfold.analyze(IN_WORDS, positive="sick"))


def test_every_kind_of_missing_value_is_missing(write):
    ranges = {"score": [99, {"lo": -9, "hi": -1}], "site": ["?"]}
    spss = table_of(write({"score": [1, 99, -5, None], "site": ["a", "?", "b", "c"]}, missing_ranges=ranges))
    assert [spss.sample(0), spss.sample(1)] == [["1", "", "", ""], ["a", "", "b", "c"]]
    options = {"missing_user_values": {"score": ["a", "z"]}, "variable_value_labels": {"score": {"a": "refused"}}}
    stata = table_of(write({"score": [1.5, "a", "z", None]}, pyreadstat.write_dta, **options))
    assert stata.read(Wanted(numbers=[0])).numbers[0].missing.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("labelled", "measure", "roles"),
    [((1, 5), "nominal", {}), (range(1, 6), "ordinal", {}), (range(1, 6), "nominal", {"score_column": "rating"})],
)
def test_a_labelled_rating_is_a_score(write, labelled, measure, roles):
    columns = {"label": LABELS, "rating": [1 + round(4 * score) for score in SCORES]}
    labels = {"rating": {code: f"grade {'edcba'[code - 1]}" for code in labelled}}
    data = write(columns, variable_value_labels=labels, variable_measure={"rating": measure})
    assert figures(analyse(data, **roles)) == figures(fourfold.analyze(columns))


def test_different_codes_stay_different(write):
    labels = {"site": {1: "Other", 2: "other", 3: "North", 4: "5"}}
    table = table_of(write({"site": [1, 2, 3, 4, 5, 6.5]}, variable_value_labels=labels))
    assert table.read(Wanted([0])).columns[0].to_list() == ["Other (1)", "other (2)", "North", "5 (4)", "5", "6.5"]


def test_stata_floats_dates_and_encoded_numbers():
    frame = pd.DataFrame(
        {
            "score": np.float32([0.7, 0.1, 0.3]),
            "dose": pd.Categorical(["10", "2.5", "40"]),
            "day": pd.to_datetime(["2024-03-01"] * 3),
            "month": pd.to_datetime(["2024-03-01"] * 3),
        }
    )
    frame.to_stata(out := io.BytesIO(), write_index=False, convert_dates={"day": "td", "month": "tm"})
    table = table_of(out.getvalue())
    numbers = table.read(Wanted(numbers=[0, 1])).numbers
    assert [numbers[0].values.tolist(), numbers[1].values.tolist()] == [[0.7, 0.1, 0.3], [10, 2.5, 40]]
    assert [table.sample(2)[0], table.sample(3)[0]] == ["2024-03-01", "2024-03"]


def test_text_in_another_encoding_matters_only_if_it_is_chosen(write):
    data = write(CASES | {"site": ["QQQQ"] * 450}).replace(b"QQQQ", "東京".encode("shift_jis"))
    assert figures(analyse(data)) == figures(fourfold.analyze(CASES))
    assert refusal_of(data, group_column="site").problems[0].field == "encoding"
    assert table_of(data, encoding="shift_jis").sample(2)[0] == "東京"


def test_the_limits_hold_whatever_the_header_claims(write, monkeypatch):
    data = write({"label": [0, 1] * 5_000, "score": [1, 2] * 5_000}, compress=True)

    def claiming(rows):
        return data[:SPSS_ROWS_AT] + struct.pack("<i", rows) + data[SPSS_ROWS_AT + 4 :]

    assert "MAX_ROWS" in str(refusal_of(claiming(10**9)))
    monkeypatch.setenv("FOURFOLD_MAX_UPLOAD_MB", "0.1")
    assert "unpack to" in str(refusal_of(claiming(-1), label_column="label", score_column="score"))


@pytest.mark.parametrize("writer", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize("kept", [30, -200])
def test_a_file_cut_short_is_damaged(write, writer, kept):
    assert "damaged or incomplete" in str(refusal_of(write(CASES, writer)[:kept]))
