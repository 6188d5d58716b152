"""Proportions where only some cases of each test result have a label (Begg and Greenes 1983)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .counts import Counts, Floats
from .estimate import Estimate, Interval
from .intervals import LOWER, UPPER, Confidence, bounded, proportion_limit
from .measure import Metric
from .metrics import METRICS, Metrics
from .variance import Spread


@dataclass(frozen=True)
class Strata:
    """Independent cases of equal weight, in strata within which the labelled ones were drawn at random."""

    sizes: Floats  # with the cases that have no label
    positives: Floats  # among the labelled
    negatives: Floats
    is_flagged: NDArray[np.bool_]  # by one test

    def interval(self, metric: Metric, confidence: Confidence) -> Interval:
        """Of a proportion that is defined. Each ingredient moves to its own limits, and the effects add in squares."""
        positive_shares = self.positives / (self.positives + self.negatives)
        value = self._value(metric, self.sizes, positive_shares)
        falls = []
        rises = []
        for place in range(len(self.sizes)):
            by_size = [self._value(metric, sizes, positive_shares) for sizes in self._size_limits(place, confidence)]
            by_share = []
            for side in (LOWER, UPPER):
                moved = positive_shares.copy()
                moved[place] = proportion_limit(self.positives[place], self.negatives[place], side, confidence)
                by_share.append(self._value(metric, self.sizes, moved))
            for values in (by_size, by_share):
                falls.append(value - min([value, *values]))
                rises.append(max([value, *values]) - value)
        method = f"square-and-add of {confidence.method_name} limits for each result's size and share of positives"
        return bounded(method, value - math.hypot(*falls), value + math.hypot(*rises))

    def _size_limits(self, place: int, confidence: Confidence) -> Iterator[Floats]:
        """The sizes, with a stratum at each limit of its share of those from it on. Such shares are independent."""
        own = self.sizes[place]
        later = self.sizes[place + 1 :].sum()
        if not later:
            return
        for side in (LOWER, UPPER):
            share = proportion_limit(own, later, side, confidence)
            moved = self.sizes.copy()
            moved[place] = share * (own + later)
            moved[place + 1 :] *= (1 - share) * (own + later) / later
            yield moved

    def _value(self, metric: Metric, sizes: Floats, positive_shares: Floats) -> float:
        positives = sizes * positive_shares
        negatives = sizes - positives
        flagged = self.is_flagged
        cells = (positives[flagged], negatives[flagged], positives[~flagged], negatives[~flagged])
        part, whole = metric.ratio(Counts(*(cell.sum() for cell in cells)), 1)
        return float(part / whole)


class StratifiedMetrics(Metrics):
    """The metrics of re-weighted counts. Those that are proportions gain from knowing each stratum's size."""

    def __init__(
        self, counts: Counts[int], spread: Spread | None, beta: float, confidence: Confidence, strata: Strata
    ) -> None:
        super().__init__(counts, spread, beta, confidence)
        self._strata = strata

    def __getitem__(self, key: str) -> Estimate:
        metric = METRICS[key]
        if key not in self._known and self.confidence and metric.is_proportion:
            estimate = metric.estimate(self.counts)
            if estimate.value is not None:
                self._known[key] = replace(estimate, interval=self._strata.interval(metric, self.confidence))
        return super().__getitem__(key)
