"""Tables with thousands of columns that are not used."""

import io

import numpy as np
import polars as pl
import pytest

import fourfold
from tests.support import analyse, figures, random_cases, workbook

CLEAN = pl.DataFrame(random_cases(8, 12, share=0.5, decimals=2), schema=["label", "score"], orient="row")
WIDE = pl.DataFrame(np.random.default_rng(8).normal(size=(12, 1_500)).round(2)).hstack(CLEAN)


def as_parquet(frame):
    frame.write_parquet(out := io.BytesIO())
    return out.getvalue()


WRITERS = {
    "commas": lambda frame: frame.write_csv(),
    "decimal commas": lambda frame: frame.write_csv(separator=";", decimal_comma=True),
    "quoted lines": lambda frame: frame.with_columns(note=pl.lit("a\nb\nc\nd")).write_csv(),
    "parquet": as_parquet,
    "workbook": lambda frame: workbook({"Data": [frame.columns, *frame.rows()]}),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_wide_file_gives_the_clean_result(kind):
    assert figures(analyse(WRITERS[kind](WIDE))) == figures(fourfold.analyze(CLEAN))


def test_a_wide_frame_gives_the_clean_result():
    assert figures(fourfold.analyze(WIDE)) == figures(fourfold.analyze(CLEAN))
