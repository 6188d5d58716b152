"""Finding where a condition starts or stops holding, by bisection, and where a smooth function crosses zero."""

import bisect
import math
import struct
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_MOST_STEPS = 200
_FLOAT = struct.Struct("d")
_INTEGER = struct.Struct("q")


def first_where(holds: Callable[[int], bool], numbers: range) -> int:
    """The first of these numbers at which a condition holds, or the one after the last if there is none.

    Once the condition holds, it must go on holding.
    """
    return numbers.start + numbers.step * bisect.bisect_left(numbers, True, key=holds)


def firsts_where(holds: Callable[[np.ndarray], NDArray[np.bool_]], start: int, stops: np.ndarray) -> np.ndarray:
    """`first_where` in `range(start, stop)`, for many searches at once. `holds` is given a number for each search."""
    low = np.full_like(stops, start)
    high = stops
    while (is_open := low < high).any():
        # A search that has ended is still asked, and so must be given a number within its range.
        middle = np.where(is_open, (low + high) // 2, start)
        does_hold = holds(middle)
        high = np.where(is_open & does_hold, middle, high)
        low = np.where(is_open & ~does_hold, middle + 1, low)
    return low


def edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last float, going from `inside` to `outside`, at which a condition holds. Neither end may be negative.

    It bisects the floats' ranks, and so takes at most 63 steps however many powers of ten lie between the ends.
    """
    step = 1 if inside < outside else -1
    ranks_between = range(_rank_of(inside) + step, _rank_of(outside), step)
    first_outside = first_where(lambda rank: not holds(_float_at(rank)), ranks_between)
    return _float_at(first_outside - step)


def _rank_of(number: float) -> int:
    """How many floats lie from 0 up to this one, which is its bits read as an integer."""
    rank: int = _INTEGER.unpack(_FLOAT.pack(number))[0]
    return rank


def _float_at(rank: int) -> float:
    number: float = _FLOAT.unpack(_INTEGER.pack(rank))[0]
    return number


def crossing(excess: Callable[[float], float], inside: float, outside: float, tolerance: float = 1e-12) -> float:
    """Where `excess` passes zero, going from `inside`, where it is at most zero, to `outside`.

    If it never does, that is `outside`. On a smooth function this takes a sixth of the steps of `edge`: it is the
    Illinois form of regula falsi. SciPy's solvers would add a quarter of a second of imports to every command.
    """
    at_inside = excess(inside)
    at_outside = excess(outside)
    if at_outside <= 0:
        return outside
    previous = math.inf
    inside_moved_last = None
    for _ in range(_MOST_STEPS):
        guess = inside + (outside - inside) * at_inside / (at_inside - at_outside)
        if not min(inside, outside) < guess < max(inside, outside):
            guess = (inside + outside) / 2
        at_guess = excess(guess)
        if at_guess == 0 or math.isclose(guess, previous, rel_tol=tolerance):
            break
        previous = guess
        is_inside = at_guess < 0
        # An end that stays put twice running counts for half, which stops the guesses creeping up from one side.
        damping = 0.5 if is_inside == inside_moved_last else 1.0
        if is_inside:
            inside, at_inside = guess, at_guess
            at_outside *= damping
        else:
            outside, at_outside = guess, at_guess
            at_inside *= damping
        inside_moved_last = is_inside
    return guess
