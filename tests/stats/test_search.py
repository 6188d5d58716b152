"""The one bisection, on whole numbers, on arrays of them and on floats."""

import math

import numpy as np
import pytest

from fourfold.stats.search import edge, first_where, firsts_where


@pytest.mark.parametrize(("least", "first"), [(-5, 3), (3, 3), (6, 6), (9, 9), (50, 10)])
def test_the_first_number_that_holds_or_the_one_after_the_last(least, first):
    assert first_where(lambda number: number >= least, range(3, 10)) == first


def test_many_searches_agree_with_single_ones_and_stay_within_their_ranges():
    least = np.array([0, 2, 7, 99, 99, 400])
    stops = np.array([9, 9, 9, 9, 2, 1000])

    def holds(numbers):
        assert ((numbers >= 1) & (numbers < stops)).all()
        return numbers >= least

    assert firsts_where(holds, 1, stops).tolist() == [1, 2, 7, 9, 2, 400]


@pytest.mark.parametrize("boundary", [1e-200, 0.3, 1e200])
def test_an_edge_is_found_to_the_last_float_from_either_side(boundary):
    assert edge(lambda number: number <= boundary, 0.0, 1e300) == boundary
    assert edge(lambda number: number > boundary, 1e300, 0.0) == math.nextafter(boundary, math.inf)


def test_the_edge_is_the_inner_end_if_nothing_beyond_that_holds():
    assert edge(lambda number: False, 0.5, 1.0) == 0.5
    assert edge(lambda number: True, 0.5, 0.5) == 0.5
