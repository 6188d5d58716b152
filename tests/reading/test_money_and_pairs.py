"""Scores written as money, in other digits, or as both classes' probabilities."""

import io
import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fourfold
from fourfold.reading import numbers
from fourfold.reading.measurements import Notation, measure
from tests.support import analyse, as_text, figures, of_cases, refusal_of

CASES = [(1, 1900.0), (0, -5.0), (1, 12500.5), (0, -1900.25), (1, 40.0), (0, 310.75)]
EUROPEAN = str.maketrans(",.", ".,")
FULL_WIDTH = str.maketrans("0123456789.-", "０１２３４５６７８９．－")
ARABIC = str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫")
SPELLINGS = {
    "dollars": lambda value: f"${value:,.2f}".replace("$-", "-$"),
    "pounds": lambda value: f"£{value:,.2f}",
    "euros before": lambda value: f"€ {value:,.2f}".translate(EUROPEAN),
    "euros after": lambda value: f"{value:,.2f} €".replace(",", "\u202f").replace(".", ","),
    "brackets": lambda value: f"({-value:,.2f})" if value < 0 else f"{value:,.2f}",
    "accounting": lambda value: f" $ ({-value:,.2f})" if value < 0 else f" $ {value:,.2f} ",
    "currency in brackets": lambda value: f"(R${-value})" if value < 0 else f"R${value}",
    "full width": lambda value: f"￥{value}".translate(FULL_WIDTH),
    "Arabic": lambda value: str(value).translate(ARABIC),
}


def file_of(cells):
    return as_text((row % 2, f'"{cell}"') for row, cell in enumerate(cells, 1))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_gives_the_clean_figures(spelling):
    assert figures(analyse(file_of(SPELLINGS[spelling](value) for _, value in CASES))) == figures(of_cases(CASES))


def test_the_currency_is_the_unit():
    cells = ["$5.50", "7", "-$1"]
    assert measure(pl.Series(cells), None, Notation("cost", lambda: cells, ",", None)).unit == "$"


def test_two_currencies_are_refused_however_late_the_second():
    cells = ["$5.50", "$7.25"] * 3000
    cells[4321] = "€6.00"
    assert "mixes “$” and “€”" in str(refusal_of(file_of(cells), skip_bad_rows=True))


def test_money_that_reads_two_ways_is_asked_about():
    assert refusal_of(file_of(["1.900 €", "950 €", "2.400 €", "80 €"])).problems[0].field == "decimal_mark"


def test_brackets_around_every_number_are_not_taken_as_minus_signs():
    assert "in brackets" in str(refusal_of(file_of(["(0.9)", "(0.2)", "(0.7)", "(0.4)"])))


PIECES = [*"$€¥￥()-−+ \u00a0.,%<[]０５．٣", "US$", "1", "900", "1,900.00", "1.900,00", "kg"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=40), st.sampled_from(["", "kg"]))
def test_sampled_cells_and_whole_columns_agree(cells, unit):
    column = numbers.with_bare_numbers(pl.DataFrame({"cell": cells}, {"cell": pl.String}), unit)
    assert column["bare"].to_list() == [numbers.bare(cell.strip(), unit) for cell in cells]


LABELS = [1, 0, 1, 0]
PAIRS = [[0.2, 0.8], [0.7, 0.3], [0.45, 0.55], [0.99, 0.01]]
SPARK_VECTOR = pl.Struct(
    {"type": pl.Int8, "size": pl.Int32, "indices": pl.List(pl.Int32), "values": pl.List(pl.Float64)}
)
PAIR_COLUMNS = {
    "text": pl.Series([str(pair) for pair in PAIRS]),
    "NumPy's text": pl.Series([str(pair).replace(",", "") for pair in PAIRS]),
    "list": pl.Series(PAIRS),
    "array": pl.Series(PAIRS, dtype=pl.Array(pl.Float32, 2)),
    "Spark": pl.Series(
        [{"type": 1, "size": None, "indices": None, "values": pair} for pair in PAIRS], dtype=SPARK_VECTOR
    ),
}


@pytest.mark.parametrize("options", [{}, {"score_column": "probability"}])
@pytest.mark.parametrize("form", PAIR_COLUMNS)
def test_both_classes_probabilities_get_advice(form, options):
    frame = pl.DataFrame({"label": LABELS, "probability": PAIR_COLUMNS[form]})
    frame.write_parquet(parquet := io.BytesIO())
    for data in (frame, io.BytesIO(parquet.getvalue())):
        with pytest.raises(fourfold.InputError, match=r"\[:, 1\].*vector_to_array"):
            fourfold.analyze(data, **options)


def test_only_pairs_that_add_up_to_one_get_that_advice():
    def refusal_for(pairs):
        records = [{"label": label, "score": pair} for label, pair in zip(LABELS, pairs, strict=True)]
        return str(refusal_of(json.dumps(records), score_column="score"))

    assert "predict_proba" in refusal_for(PAIRS)
    assert "predict_proba" not in refusal_for([*PAIRS[:3], [0.5, 0.9]])
