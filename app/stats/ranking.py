"""Each class's scores, sorted once. After that, any threshold is two binary searches."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from .counts import Counts, Floats, counts_at
from .search import firsts_where

_MANY_LIMITS = 50_000  # from so many on, polars searches three times as fast as NumPy


@dataclass(frozen=True)
class SortedScores:
    """One class's scores, ascending. With a count column, `running[i]` is the number of cases before value i."""

    values: Floats
    running: Floats | None = None

    @classmethod
    def of(cls, scores: Floats, sign: int = 1) -> "SortedScores":
        values = scores * sign
        values.sort()
        return cls(values)

    @classmethod
    def with_order(cls, scores: Floats, counts: Floats | None, sign: int = 1) -> tuple["SortedScores", np.ndarray]:
        """The sorted scores, and where each stood in `scores`."""
        values, order = _sorted_with_order(scores * sign)
        if counts is None:
            return cls(values), order
        running = np.zeros(len(values) + 1)
        after_first = running[1:]
        counts.take(order, out=after_first, mode="clip")  # in any other mode, `take` fills a buffer first
        np.cumsum(after_first, out=after_first)
        return cls(values, running), order

    @property
    def total(self) -> int:
        return len(self.values) if self.running is None else int(self.running[-1])

    def _cases_from(self, positions: np.ndarray) -> Floats:
        """How many cases lie at each position or above it."""
        before = positions if self.running is None else self.running[positions]
        cases: Floats = float(self.total) - before
        return cases

    def places(self, limits: Floats, side: Literal["left", "right"]) -> np.ndarray:
        """Where each limit would go among the values, as `np.searchsorted` gives it."""
        if len(limits) < _MANY_LIMITS:
            return np.searchsorted(self.values, limits, side)
        return pl.Series(self.values).search_sorted(pl.Series(limits), side).to_numpy()

    def reaching(self, limits: Floats) -> Floats:
        """How many cases score at least each limit."""
        return self._cases_from(self.places(limits, "left"))

    def reaching_and_passing(self, limits: Floats) -> tuple[Floats, Floats]:
        """How many cases score at least each limit, and how many score more. Without ties, the two are one array."""
        positions = self.places(limits, "left")
        reaching = self._cases_from(positions)
        has_ties = len(self.values) and (self.values.take(positions, mode="clip") == limits).any()
        if not has_ties:
            return reaching, reaching
        return reaching, self._cases_from(self.places(limits, "right"))

    def distinct(self) -> tuple[Floats, Floats]:
        """The distinct scores, highest first, and how many cases reach each."""
        starts = np.flip(run_starts(self.values))
        return self.values[starts], self._cases_from(starts)

    def at_ranks(self, ranks: np.ndarray) -> Floats:
        """The scores of the cases at these places, counted from 0 at the lowest."""
        positions = ranks if self.running is None else np.searchsorted(self.running, ranks, "right") - 1
        return self.values[positions.astype(np.intp)]

    def median(self) -> float:
        below, above = self.at_ranks(np.array([(self.total - 1) // 2, self.total // 2]))
        return float(below / 2 + above / 2)  # their sum could overflow


def _sorted_with_order(values: Floats) -> tuple[Floats, np.ndarray]:
    """The values in ascending order, and where each came from.

    A sort is several times as fast as an argsort. So each value's last bits are overwritten with its place, and those
    keys are sorted. Values that differ only in the lost bits may come out in the wrong order, and are sorted again.
    """
    place_bits = np.int64(2 ** len(values).bit_length() - 1)
    keys = (values + 0.0).view(np.int64)  # without −0.0, which would tie with 0
    keys &= ~place_bits
    keys |= np.arange(len(values))
    keys.view(np.float64).sort()
    order = keys & place_bits
    ordered = values.take(order)
    if (ordered[1:] < ordered[:-1]).any():
        keys |= place_bits  # so that values which differ only in those bits have equal keys
        is_like_next = np.append(keys[1:] == keys[:-1], False)
        doubtful = np.flatnonzero(is_like_next | np.roll(is_like_next, 1))
        corrected = doubtful[np.argsort(ordered[doubtful])]
        ordered[doubtful] = ordered[corrected]
        order[doubtful] = order[corrected]
    return ordered, order


def run_starts(ordered: Floats) -> np.ndarray:
    """Where each run of equal values begins."""
    is_start = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


@dataclass(frozen=True)
class Ranking:
    """Both classes. Where lower scores mean positive, `sign` is −1 and the values are stored negated."""

    positives: SortedScores
    negatives: SortedScores
    sign: int = 1

    @property
    def present_classes(self) -> list[SortedScores]:
        return [class_ for class_ in (self.positives, self.negatives) if class_.total]

    def orient(self, scores: Floats) -> Floats:
        """Convert between the user's scores and the stored ones. Adding zero turns −0.0 into 0."""
        return scores * self.sign + 0.0

    def counts(self, tp: Floats, fp: Floats) -> Counts[Floats]:
        return Counts(tp, fp, self.positives.total - tp, self.negatives.total - fp)

    def columns_at(self, thresholds: Floats) -> Counts[Floats]:
        """The four counts at each of these thresholds."""
        limits = self.orient(thresholds)
        return self.counts(self.positives.reaching(limits), self.negatives.reaching(limits))

    def at(self, threshold: float) -> Counts[int]:
        return counts_at(self.columns_at(np.array([threshold])), 0)

    def thresholds(self) -> Floats:
        """Every distinct score, strictest first."""
        merged = np.concatenate((self.positives.values, self.negatives.values))
        merged.sort()
        return self.orient(merged[np.flip(run_starts(merged))])

    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        stored_ends = np.concatenate([class_.values[[0, -1]] for class_ in self.present_classes])
        ends = self.orient(stored_ends)
        return float(ends.min()), float(ends.max())

    def flagging(self, cases: Floats) -> Floats:
        """The strictest thresholds that flag at least so many cases."""
        by_class = [self._highest_flagging(class_.values, cases) for class_ in self.present_classes]
        return self.orient(np.max(by_class, axis=0))

    def _highest_flagging(self, ascending: Floats, cases: Floats) -> Floats:
        """The highest of these stored scores that flag at least so many cases of both classes, or −∞ if none does."""

        def flags_too_few(places: np.ndarray) -> np.ndarray:
            return self.columns_at(self.orient(ascending[places])).flagged < cases

        last_enough = firsts_where(flags_too_few, 0, np.full(len(cases), len(ascending))) - 1
        return np.where(last_enough < 0, -np.inf, ascending[last_enough])

    def next_looser(self, threshold: float) -> float | None:
        """The nearest score that this threshold does not flag. None if it flags all."""
        limit = threshold * self.sign
        nearest_by_class = []
        for class_ in (self.positives, self.negatives):
            cleared = np.searchsorted(class_.values, limit)
            if cleared:
                nearest_by_class.append(float(class_.values[cleared - 1]))
        if not nearest_by_class:
            return None
        return max(nearest_by_class) * self.sign + 0.0
