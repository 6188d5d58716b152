import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold.calculators import ANALYZE, COUNTS
from fourfold.stats.estimate import exact_text
from fourfold.web import forms

OTHER_COUNTS = {"fp": ["0"], "fn": ["0"], "tn": ["0"]}


def validated(name, text):
    calculator, others = (COUNTS, OTHER_COUNTS) if name == "tp" else (ANALYZE, {})
    analysis = forms.drafted(calculator.kinds, others | {name: [text]})
    form = forms.form_for(analysis)
    form.show([] if form.errors else analysis.conflicts())
    return form


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("tp", "0", 0),
        ("tp", " 1,000 ", 1000),
        ("tp", "80.0", 80),
        ("tp", "1e15", 10**15),
        ("threshold", "0,7", 0.7),
        ("threshold", "−1.234", -1.234),
        ("threshold", "33.3%", 0.333),
        ("threshold", "", "auto"),
        ("threshold", "Youden", "youden"),
        *(("prevalence", text, 0.005) for text in ("0.5%", "0,5 %", "0.005", "1 in 200", "1/200", "5 in 1,000")),
        ("min_recall", "1,000", 1.0),
        ("volume", "80,000", 80_000),
        ("decimals", "0", 0),
        ("direction", "Lower", "lower"),
        ("bootstrap", "false", False),
    ],
)
def test_accepts(name, text, value):
    form = validated(name, text)
    assert (form.errors, form[name].data) == ({}, value)


@pytest.mark.parametrize(
    ("name", "text", "field", "cause"),
    [
        *(("tp", text, "tp", "whole number") for text in ("", "-1", "1.5", "9" * 400, "100%", "1000000000000001")),
        ("tp", "1.000", "tp", "two ways"),
        ("threshold", "1,234", "threshold", "two ways"),
        *(("threshold", text, "threshold", "a number") for text in ("nan", "inf", "1e999", "high")),
        ("beta", "0", "beta", "above 0"),
        ("decimals", "11", "decimals", "0 to 10"),
        ("confidence", "95", "confidence", "95%"),
        ("prevalence", "0", "prevalence", "above 0"),
        ("cost_fp", "-1", "cost_fp", "from 0"),
        ("cost_fp", "1", "cost_fn", "or neither"),
        ("capacity", "500", "volume", "volume too"),
        ("interval", "wald", "interval", "wilson"),
    ],
)
def test_refuses_and_keeps_what_was_typed(name, text, field, cause):
    form = validated(name, text)
    assert list(form.errors) == [field]
    assert cause in form.errors[field][0]
    assert "".join(form[name].texts) == text


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 99_999).map(lambda n: n / 1000))
def test_any_printed_threshold_reads_back_exactly(threshold):
    assert validated("threshold", exact_text(threshold)).threshold.data == threshold


@pytest.mark.parametrize(
    ("text", "reading"), [("0.5", "Read as 50% (1 in 2)."), ("1/200", "Read as 0.5%."), ("0.5%", "")]
)
def test_a_share_typed_without_its_sign_is_read_back(text, reading):
    assert validated("prevalence", text).prevalence.reading_of(0).partition(" For")[0] == reading
