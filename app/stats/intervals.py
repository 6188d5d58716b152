"""What every confidence interval starts from: the level asked for, and the limits of a proportion."""

import math
from dataclasses import dataclass
from functools import cached_property

import scipy

from .estimate import Interval
from .search import edge

PROPORTION_METHODS = {"exact": "Clopper–Pearson", "wilson": "Wilson"}
ROUNDING_ERROR = 1e-15  # a standard error below this is zero
LOWER = -1  # the two sides of an interval
UPPER = 1


@dataclass(frozen=True)
class Confidence:
    level: float = 0.95
    method: str = "exact"
    is_conventional: bool = False  # the textbook methods, with no allowance for small or lopsided data

    @property
    def tail(self) -> float:
        return (1 - self.level) / 2

    @cached_property
    def z(self) -> float:
        return -float(scipy.special.ndtri(self.tail))

    @property
    def method_name(self) -> str:
        return PROPORTION_METHODS[self.method]


def tail_beyond(z: float) -> float:
    """The chance that a standard normal value exceeds z."""
    return math.erfc(z / math.sqrt(2)) / 2


def bounded(method: str, low: float, high: float, floor: float = 0.0, ceiling: float = 1.0) -> Interval:
    """An interval kept inside its range, and kept open where floats cannot tell its ends apart."""
    low = max(low, floor)
    high = min(high, ceiling)
    if low >= high:
        return Interval(method, math.nextafter(high, floor), math.nextafter(low, ceiling))
    return Interval(method, low, high)


def wald(value: float, standard_error: float | None, confidence: Confidence, method: str, floor: float) -> Interval:
    """The textbook interval: so many standard errors to each side, cut off at `floor` and at 1."""
    if not standard_error or standard_error < ROUNDING_ERROR:
        return Interval(method, reason="the estimated variance is zero")
    reach = confidence.z * standard_error
    return bounded(method, value - reach, value + reach, floor)


def proportion_limit(hits: float, misses: float, side: int, confidence: Confidence) -> float:
    """The LOWER or the UPPER limit of hits / (hits + misses), by Wilson's method or by Clopper and Pearson's."""
    if side == LOWER and not hits:
        return 0.0
    if side == UPPER and not misses:
        return 1.0
    if confidence.method == "wilson":
        return _wilson_limit(hits, misses, side, confidence.z)
    return _clopper_pearson_limit(hits, misses, side, confidence.tail)


def jeffreys_limit(hits: float, misses: float, side: int, z: float) -> float:
    """A proportion's limit at any normal quantile z. Unlike Wilson's, it holds far out in the tails of small samples.

    Jeffreys' limits are too close where a count is 0 or 1, so there it is the exact one (Brown and others 2001).
    """
    share = hits / (hits + misses)
    if not (misses if side == UPPER else hits):
        return share
    if min(hits, misses) > 1:
        limit = _beta_limit(hits + 0.5, misses + 0.5, side, tail_beyond(z), share)
    else:
        limit = _clopper_pearson_limit(hits, misses, side, tail_beyond(z))
    return max(limit, share) if side == UPPER else min(limit, share)


def _wilson_limit(hits: float, misses: float, side: int, z: float) -> float:
    trials = hits + misses
    centre = (hits + z * z / 2) / (trials + z * z)
    half_width = z * math.sqrt(hits * misses / trials + z * z / 4) / (trials + z * z)
    return centre + side * half_width


def _clopper_pearson_limit(hits: float, misses: float, side: int, tail: float) -> float:
    share = hits / (hits + misses)
    if side == UPPER:
        return _beta_limit(hits + 1, misses, side, tail, share)
    return _beta_limit(hits, misses + 1, side, tail, share)


def _beta_limit(a: float, b: float, side: int, tail: float, share: float) -> float:
    """The value that leaves `tail` of the Beta(a, b) distribution beyond it, on one side of the observed `share`."""
    if side == UPPER:
        limit = float(scipy.special.betainccinv(a, b, tail))
        chance_beyond = scipy.special.betaincc
        end = 1.0
    else:
        limit = float(scipy.special.betaincinv(a, b, tail))
        chance_beyond = scipy.special.betainc
        end = 0.0
    # SciPy's inverse is far off for some large counts (1,000 of 10^9), where its forward function is right.
    if math.isclose(chance_beyond(a, b, limit), tail, rel_tol=1e-7):
        return limit
    return edge(lambda rate: chance_beyond(a, b, rate) >= tail, share, end)
