from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold.render.style import Style, fixed, stated_percent
from fourfold.stats.estimate import Interval

PERCENT, FRACTION = Style(2, True, "95%"), Style(4, False, "95%")


@given(st.fractions(-1000, 1000, max_denominator=4000), st.integers(0, 10))
def test_rounds_as_decimal_arithmetic_does(value, decimals):
    with localcontext(prec=60):
        rounded = (Decimal(value.numerator) / value.denominator).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    assert fixed(value, decimals) == f"{rounded + 0:,f}"


@pytest.mark.parametrize(
    ("style", "value", "kind", "text"),
    [
        (PERCENT, Fraction(1, 32), "rate", "3.13%"),
        (PERCENT, 0.00145, "rate", "0.15%"),
        (PERCENT, -0.001, "number", "-0.0010"),
        (PERCENT, -1e-17, "number", "0.00"),
        (PERCENT, Fraction(10, 284325), "rate", "0.0035%"),
        (PERCENT, Fraction(284315, 284325), "rate", "99.9965%"),
        (PERCENT, Fraction(1, 10**300), "rate", "<0.01%"),
        (PERCENT, 1 - Fraction(1, 10**300), "rate", ">99.99%"),
        (FRACTION, 0.000471234, "small", "0.000471"),
        (FRACTION, Fraction(1, 40_000), "amount", "0.000025"),
        (PERCENT, Fraction(-1, 8), "number", "-0.13"),
        (PERCENT, None, "rate", "N/A"),
        (FRACTION, Fraction(1, 32), "rate", "0.0313"),
        (FRACTION, 0.1 + 0.2, "exact", "0.30000000000000004"),
        (FRACTION, 1e-9, "p", "<0.0001"),
    ],
)
def test_shows(style, value, kind, text):
    assert style.show(value, kind) == text


def test_an_interval_never_looks_like_a_point():
    assert PERCENT.span(Interval("any", 0.7999991, 0.8000009)) == "79.9999% to 80.0001%"


def test_a_stated_share_keeps_its_digits():
    assert [stated_percent(share) for share in (0.95, 0.999, 0.07, 1e-7)] == ["95%", "99.9%", "7%", "0.00001%"]
