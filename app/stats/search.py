"""Finding where a condition stops holding, or a function crosses zero."""

import math
from collections.abc import Callable

_MOST_STEPS = 200


def edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last float, going from `inside` to `outside`, at which a condition holds."""
    while True:
        middle = (inside + outside) / 2
        if middle in (inside, outside):
            return inside
        if holds(middle):
            inside = middle
        else:
            outside = middle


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
