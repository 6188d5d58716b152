"""Columns of every type, in Parquet and in data frames. Unused ones never matter. Chosen ones work or are named."""

import io
import os
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fourfold
from fourfold.reading.formats.opening import open_file, open_frame
from fourfold.reading.options import LayoutOptions
from fourfold.reading.table import Wanted
from fourfold.settings import Limits
from tests.support import analyse, figures, random_cases, refusal_of

ROWS = 500
LABELS, SCORES = map(list, zip(*random_cases(3, ROWS, decimals=3), strict=True))
CLEAN = {"label": LABELS, "score": SCORES}
THIRDS = np.arange(ROWS) % 3
DAYS = THIRDS * 86_400_000_000


def written(columns, **options):
    pq.write_table(pa.table(columns), out := io.BytesIO(), **options)
    return out.getvalue()


def table_of(data):
    return open_file(io.BytesIO(data), LayoutOptions(), Limits())


@pytest.fixture(scope="module")
def clean():
    return figures(fourfold.analyze(CLEAN))


ARROW = {
    "offset": pa.array(DAYS, pa.timestamp("us", "+05:30")),
    "zone": pa.array(DAYS, pa.timestamp("us", "Asia/Kolkata")),
    "unknown_zone": pa.array(DAYS, pa.timestamp("us", "Mars/Olympus")),
    "wait": pa.array(THIRDS, pa.duration("s")),
    "json": pa.array([f'{{"a": {third}}}' for third in THIRDS], pa.json_()),
    "bytes": pa.array([bytes([250 + third]) for third in THIRDS]),
    "uuid": pa.array([bytes([250 + third]) * 16 for third in THIRDS], pa.uuid()),
    "pair": pa.array([[0.25, third] for third in THIRDS]),
    "view": pa.array([[1, third] for third in THIRDS], pa.list_view(pa.int64())),
    "tensor": pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((ROWS, 5, 5))),
    "wide_decimal": pa.array([Decimal(1)] * ROWS, pa.decimal256(60, 2)),
    "words": pa.array([["a", "b"]] * ROWS),
    "map": pa.array([[(1, 2)]] * ROWS, pa.map_(pa.int8(), pa.int8())),
    "dates": pa.array([[2**31 - 1]] * ROWS, pa.list_(pa.date32())),
    "nothing": pa.nulls(ROWS),
}
DUCKDB = {
    "endless": "case i % 3 when 0 then 'infinity'::date when 1 then '-infinity'::date else date '2024-01-02' end",
    "endless_time": "case i % 3 when 0 then 'infinity'::timestamptz else timestamptz '2024-01-02 00:00:00+00' end",
    "gap": "interval 1 day",
    "anything": "i::variant",
}
PANDAS = {
    "month": pd.period_range("2024-01", periods=3, freq="M")[THIRDS],
    "offset": pd.to_datetime(DAYS, unit="us", utc=True).tz_convert("+05:30"),
    "wait": pd.to_timedelta(THIRDS, unit="D"),
    "band": pd.cut(THIRDS, 3),
    "key": [("a", third) for third in THIRDS],
    "complex": THIRDS * 1j,
    "words": [["a"] * third for third in THIRDS],
    "details": [{"a": 1}] * ROWS,
    "embedding": list(np.ones((ROWS, 300))),
    "vast": pd.Series([10**400] * ROWS, dtype=object),
    **{f"arrow_{name}": pd.arrays.ArrowExtensionArray(column) for name, column in ARROW.items()},
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    path = tmp_path_factory.mktemp("typed") / "duckdb.parquet"
    database = duckdb.connect()
    database.register("cases", pa.table(CLEAN | {"i": np.arange(ROWS)}))
    extras = ", ".join(f"{sql} as {name}" for name, sql in DUCKDB.items())
    database.sql(f"copy (select label, score, {extras} from cases) to '{path}'")
    stored = pd.DataFrame(CLEAN | {name: PANDAS[name] for name in ("month", "offset", "wait")}).to_parquet()
    known = {name: ARROW[name] for name in ARROW.keys() - {"offset", "unknown_zone", "view", "wide_decimal"}}
    polars = pl.read_parquet(written(CLEAN | known)).with_columns(
        pl.Series("endless", THIRDS * (2**30 - 1), pl.Int32).cast(pl.Date),
        pl.Series("objects", [object()] * ROWS, pl.Object),
        pl.read_parquet(pd.DataFrame({"month": PANDAS["month"]}).to_parquet())["month"],
    )
    return {
        "pyarrow": written(CLEAN | ARROW),
        "duckdb": path.read_bytes(),
        "stored pandas": stored,
        "pandas": pd.DataFrame(CLEAN | PANDAS),
        "polars": polars,
        "dict": CLEAN | {"words": PANDAS["words"], "embedding": np.ones((ROWS, 30)), "details": PANDAS["details"]},
    }


def run(source, **options):
    return analyse(source, **options) if isinstance(source, bytes) else fourfold.analyze(source, **options)


@pytest.mark.parametrize("roles", [{}, {"label_column": "label", "score_column": "score"}])
@pytest.mark.parametrize("source", ["pyarrow", "duckdb", "stored pandas", "pandas", "polars", "dict"])
def test_unused_columns_never_matter(sources, source, roles, clean, capfd):
    assert figures(run(sources[source], **roles)) == clean
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("source", ["pyarrow", "duckdb", "stored pandas", "pandas", "polars"])
def test_any_column_with_a_sample_can_be_read_in_any_role(sources, source, capfd):
    data = sources[source]
    table = table_of(data) if isinstance(data, bytes) else open_frame(data, Limits())
    for index, name in enumerate(table.names):
        for wanted in (Wanted(words=[index]), Wanted(numbers=[index])):
            if table.sample(index):
                assert table.read(wanted).height == ROWS
            else:
                with pytest.raises(fourfold.InputError, match=name):
                    table.read(wanted)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("source", "column", "names"),
    [
        ("pyarrow", "offset", ["1970-01-01 05:30:00", "1970-01-02 05:30:00", "1970-01-03 05:30:00"]),
        ("pyarrow", "bytes", ["0xfa", "0xfb", "0xfc"]),
        ("duckdb", "endless", ["infinity", "-infinity", "2024-01-02"]),
        ("stored pandas", "month", ["2024-01", "2024-02", "2024-03"]),
        ("pandas", "month", ["2024-01", "2024-02", "2024-03"]),
        ("polars", "month", ["2024-01", "2024-02", "2024-03"]),
    ],
)
def test_a_time_can_be_the_group(sources, source, column, names):
    as_words = CLEAN | {column: [names[third] for third in THIRDS]}
    assert figures(run(sources[source], group_column=column)) == figures(run(as_words, group_column=column))


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "W-WED", "D"])
def test_periods_are_named_as_pandas_names_them(frequency):
    periods = pd.period_range("1969-06-01", periods=30, freq=frequency)
    assert table_of(pd.DataFrame({"when": periods}).to_parquet()).sample(0) == list(map(str, periods))


@pytest.mark.parametrize(
    ("source", "column", "type_name"),
    [
        ("pyarrow", "wide_decimal", "decimal of 60 digits"),
        ("pyarrow", "tensor", "list"),
        ("duckdb", "gap", "interval"),
        ("duckdb", "anything", "variant"),
        ("pandas", "details", "dict"),
        ("polars", "words", "list"),
    ],
)
def test_a_chosen_column_that_cannot_be_read_is_named_with_its_type(sources, source, column, type_name):
    with pytest.raises(fourfold.InputError, match=f"{column}.* its type is {type_name}"):
        run(sources[source], group_column=column)


def test_a_stray_list_among_single_values_is_text():
    table = open_frame(pd.DataFrame({"note": ["fine", None, ["odd"]]}), Limits())
    assert table.read(Wanted([0])).columns[0].to_list() == ["fine", None, "['odd']"]


def test_the_fields_of_a_struct_are_columns(clean):
    judge = [{"why": ["a"], "inner": {"score": score}} for score in SCORES]
    data = written({"label": [*LABELS, 1], "judge": [*judge, None]})
    assert table_of(data).names == ["label", "judge.why", "judge.inner.score"]
    assert figures(analyse(data))["metrics"] == clean["metrics"]


def test_a_list_of_one_score_is_still_found(clean):
    columns = {"label": LABELS, "score": [[score] for score in SCORES]}
    assert figures(analyse(written(columns))) == figures(run(pd.DataFrame(columns))) == clean


def test_a_spark_vector_stays_whole():
    kind = pa.struct(
        {"type": pa.int8(), "size": pa.int32(), "indices": pa.list_(pa.int32()), "values": pa.list_(pa.float64())}
    )
    table = table_of(written({"probability": pa.array([{"type": 1, "values": [0.25, 0.75]}], kind)}))
    assert table.load([], {0: None}).columns[0][0]["values"] == [0.25, 0.75]


@pytest.mark.parametrize(
    "options",
    [
        {"row_group_size": 70},
        {"row_group_size": 450, "data_page_size": 64, "write_batch_size": 10},
        {"data_page_size": 64, "write_batch_size": 7, "data_page_version": "2.0", "use_dictionary": False},
        {"compression": "zstd", "store_schema": False, "write_page_index": True, "write_page_checksum": True},
    ],
)
def test_the_sample_is_the_head_however_the_pages_fall(options, clean):
    data = written(CLEAN | {"note": [{"text": f"row {row}"} for row in range(ROWS)]}, **options)
    assert table_of(data).sample(2) == [f"row {row}" for row in range(400)]
    assert figures(analyse(data)) == clean


@pytest.mark.parametrize("cell", [b"x" * 5_000, "x" * 5_000, [0] * 5_000])
def test_a_column_past_the_limit_matters_only_if_it_is_chosen(cell, clean, monkeypatch):
    monkeypatch.setenv("FOURFOLD_MAX_UPLOAD_MB", "1")
    data = written({"truth_": LABELS, "score": SCORES, "vast": [cell] * ROWS})
    assert table_of(data).names[2] == "vast"
    assert figures(analyse(data))["metrics"] == clean["metrics"]
    message = str(refusal_of(data, group_column="vast"))
    assert ("its type is list" if isinstance(cell, list) else "unpack to") in message


def test_a_damaged_file_is_refused_or_read():
    data = written({"label": LABELS[:20], "score": SCORES[:20]}, compression="none")
    rng = np.random.default_rng(1)
    for position in rng.integers(5, len(data), 150):
        damaged = bytearray(data)
        damaged[position] ^= 1 << rng.integers(8)
        try:
            table = table_of(bytes(damaged))
            for index in range(len(table.names)):
                table.sample(index)
                table.read(Wanted([index]))
        except fourfold.InputError:
            pass


def test_a_path_is_no_pattern_and_stays_closed(tmp_path):
    path = tmp_path / "site=a" / "part[1].parquet"
    path.parent.mkdir()
    path.write_bytes(written(CLEAN))
    free = os.dup(0)
    os.close(free)
    table = open_file(path, LayoutOptions(), Limits())
    assert table.names == ["label", "score"]
    assert table.read(Wanted([0])).columns[0].to_list() == LABELS
    with path.open("rb") as file:
        assert file.fileno() == free
