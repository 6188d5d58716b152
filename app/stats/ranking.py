"""Each class's scores, sorted once. After that, any threshold is two binary searches."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from .counts import Counts, Floats, counts_at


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
        values, order = _sorted_with_order(scores * sign)
        if counts is None:
            return cls(values), order
        running = np.zeros(len(values) + 1)
        np.cumsum(counts.take(order, out=running[1:], mode="clip"), out=running[1:])
        return cls(values, running), order

    @property
    def total(self) -> int:
        return len(self.values) if self.running is None else int(self.running[-1])

    def _from(self, positions: np.ndarray) -> Floats:
        before = positions if self.running is None else self.running[positions]
        cases: Floats = float(self.total) - before
        return cases

    def places(self, limits: Floats, side: Literal["left", "right"]) -> np.ndarray:
        if len(limits) < 50_000:
            return np.searchsorted(self.values, limits, side)
        return pl.Series(self.values).search_sorted(pl.Series(limits), side).to_numpy()  # three times as fast

    def reaching(self, limits: Floats) -> Floats:
        """How many cases score at least each limit."""
        return self._from(self.places(limits, "left"))

    def reaching_and_passing(self, limits: Floats) -> tuple[Floats, Floats]:
        """Also how many score more than each limit. Without ties, the two are one array."""
        positions = self.places(limits, "left")
        reaching = self._from(positions)
        has_ties = len(self.values) and (self.values.take(positions, mode="clip") == limits).any()
        return reaching, self._from(self.places(limits, "right")) if has_ties else reaching

    def distinct(self) -> tuple[Floats, Floats]:
        """The distinct scores, highest first, and how many cases reach each."""
        starts = run_starts(self.values)[::-1]
        return self.values[starts], self._from(starts)

    def at_ranks(self, ranks: np.ndarray) -> Floats:
        """The scores of the cases at these places, counted from 0 at the lowest."""
        positions = ranks if self.running is None else np.searchsorted(self.running, ranks, "right") - 1
        return self.values[positions.astype(np.intp)]

    def median(self) -> float:
        below, above = self.at_ranks(np.array([(self.total - 1) // 2, self.total // 2]))
        return float(below / 2 + above / 2)


def _sorted_with_order(values: Floats) -> tuple[Floats, np.ndarray]:
    """A sort is several times as fast as an argsort, so each value carries its place in its last bits."""
    place = np.int64(2 ** len(values).bit_length() - 1)
    keys = (values + 0.0).view(np.int64)  # without −0.0, which would tie with 0
    keys &= ~place
    keys |= np.arange(len(values))
    keys.view(np.float64).sort()
    order = keys & place
    ordered = values.take(order)
    if (ordered[1:] < ordered[:-1]).any():  # among values that differ only in those bits
        keys |= place
        is_near = np.append(keys[1:] == keys[:-1], False)
        near = np.flatnonzero(is_near | np.roll(is_near, 1))
        again = near[np.argsort(ordered[near])]
        ordered[near], order[near] = ordered[again], order[again]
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

    def orient(self, scores: Floats) -> Floats:
        """Convert between the user's scores and the stored ones. Adding zero turns −0.0 into 0."""
        return scores * self.sign + 0.0

    def counts(self, tp: Floats, fp: Floats) -> Counts[Floats]:
        return Counts(tp, fp, self.positives.total - tp, self.negatives.total - fp)

    def columns_at(self, thresholds: Floats) -> Counts[Floats]:
        limits = self.orient(thresholds)
        return self.counts(self.positives.reaching(limits), self.negatives.reaching(limits))

    def at(self, threshold: float) -> Counts[int]:
        return counts_at(self.columns_at(np.array([threshold])), 0)

    def thresholds(self) -> Floats:
        """Every distinct score, strictest first."""
        merged = np.concatenate((self.positives.values, self.negatives.values))
        merged.sort()
        return self.orient(merged[run_starts(merged)[::-1]])

    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        ends = np.concatenate([group.values[[0, -1]] for group in (self.positives, self.negatives) if group.total])
        return float(self.orient(ends).min()), float(self.orient(ends).max())

    def flagging(self, cases: Floats) -> Floats:
        """The strictest thresholds that flag at least so many cases."""
        found = []
        for group in (one for one in (self.positives, self.negatives) if one.total):
            low, high = np.full(len(cases), -1), np.full(len(cases), len(group.values) - 1)
            while (low < high).any():
                middle = (low + high + 1) // 2
                is_enough = self.columns_at(self.orient(group.values[middle])).flagged >= cases
                low, high = np.where(is_enough, middle, low), np.where(is_enough, high, np.maximum(middle - 1, low))
            found.append(np.where(low < 0, -np.inf, group.values[low]))
        return self.orient(np.max(found, axis=0))

    def next_looser(self, threshold: float) -> float | None:
        """The nearest score that this threshold does not flag."""
        limit = threshold * self.sign
        below = [group.values[: np.searchsorted(group.values, limit)] for group in (self.positives, self.negatives)]
        nearest = [float(values[-1]) for values in below if len(values)]
        return max(nearest) * self.sign + 0.0 if nearest else None
