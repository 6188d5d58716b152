"""A difference with its interval and its test, and Holm's adjustment over many."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

import scipy

from .estimate import Estimate, Interval
from .intervals import LOWER, ROUNDING_ERROR, UPPER, Confidence, bounded, tail_beyond
from .search import crossing
from .variance import Variance

Key = TypeVar("Key", bound=Hashable)
Reach = Callable[[int, float], float]  # from a figure to its limit, given the side and a normal quantile z

# The range of z searched for a p. At the far end p is about 1e-30, and a smaller one is given as that.
_NEAREST_Z = 1e-4
_FARTHEST_Z = 11.5
_Z_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Difference:
    """The first minus the second. Where there is no test, `reason` says why."""

    difference: float | None
    interval: Interval | None = None
    p: float | None = None
    p_holm: float | None = None
    z: float | None = None
    variance: float | None = None
    reason: str | None = None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.difference, self.reason if self.difference is None else None, self.interval)

    def is_clear(self, confidence: float) -> bool:
        """Whether a report may claim it."""
        return self.p_holm is not None and self.p_holm < 1 - confidence

    def is_suggestive(self, confidence: float) -> bool:
        """Whether it would look real if it were the only thing tested."""
        if self.interval is None or self.interval.low is None or self.interval.high is None:
            return False
        return not self.interval.low <= 0 <= self.interval.high or (self.p is not None and self.p < 1 - confidence)


class Bounded(Protocol):
    """A figure whose limits can be had at any normal quantile z."""

    @property
    def value(self) -> float: ...

    def limit(self, side: int, z: float) -> float: ...


def with_holm(differences: Mapping[Key, Difference], share: float = 1.0) -> dict[Key, Difference]:
    """Each with its p adjusted over those that could be tested (Holm 1979).

    Where they are only a part of what a report tests, `share` is their part of its risk of a false claim.
    """
    tested = {key: difference.p for key, difference in differences.items() if difference.p is not None}
    adjusted = dict(differences)
    highest = 0.0
    for rank, key in enumerate(sorted(tested, key=tested.__getitem__)):
        highest = max(highest, (len(tested) - rank) * tested[key] / share)
        adjusted[key] = replace(differences[key], p_holm=min(highest, 1.0))
    return adjusted


def two_sided_p(z: float, freedom: float = math.inf) -> float:
    if freedom == math.inf:
        return 2 * tail_beyond(abs(z))
    return 2 * float(scipy.special.stdtr(freedom, -abs(z)))


def by_standard_error(difference: float, variance: Variance, confidence: Confidence, method: str) -> Difference:
    """A symmetric interval, and the z or t test that goes with it."""
    error = math.sqrt(max(variance.value, 0))
    if error < ROUNDING_ERROR:
        alike = "both place every case alike" if difference == 0 else "the gap is the same for every case"
        return Difference(difference, variance=0.0, reason=f"{alike}, so there is no variance to test against")
    z = difference / error
    reach = variance.critical(confidence.z) * error
    interval = bounded(method, difference - reach, difference + reach, floor=-1.0)
    return Difference(difference, interval, two_sided_p(z, variance.freedom), z=z, variance=variance.value)


def in_squares(first: float, second: float, correlation: float) -> float:
    """The reach of a difference, from the reaches of its two terms."""
    return math.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0))


def square_and_add(first: Bounded, second: Bounded, correlation: float) -> Reach:
    """The reach of the first minus the second, from each one's own limits (Newcombe 1998a)."""

    def reach(side: int, z: float) -> float:
        of_first = abs(first.limit(side, z) - first.value)
        of_second = abs(second.limit(-side, z) - second.value)
        return in_squares(of_first, of_second, correlation)

    return reach


def interval_of(difference: float, reach: Reach, confidence: Confidence, method: str) -> Interval:
    low = difference - reach(LOWER, confidence.z)
    high = difference + reach(UPPER, confidence.z)
    return bounded(method, low, high, floor=-1.0)


def by_inversion(difference: float, reach: Reach, interval: Interval, confidence: Confidence) -> Difference:
    """With the p at which the interval would just touch 0, so that the test and the interval always agree."""
    towards_zero = LOWER if difference > 0 else UPPER

    def overshoot(z: float) -> float:
        return reach(towards_zero, z) - abs(difference)

    if overshoot(confidence.z) < 0:
        z = crossing(overshoot, confidence.z, _FARTHEST_Z, _Z_TOLERANCE)
    elif overshoot(_NEAREST_Z) < 0:
        z = crossing(overshoot, _NEAREST_Z, confidence.z, _Z_TOLERANCE)
    else:
        z = 0.0
    return Difference(difference, interval, two_sided_p(z), z=math.copysign(z, difference))
