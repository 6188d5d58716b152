"""What an interval for a metric of four counts has to go on, with or without weights and clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .allowances import Allowance
from .intervals import LOWER, UPPER, Confidence, proportion_limit

Four = Sequence[float]  # TP, FP, FN and TN
TP, FP, FN, TN = range(4)
_LEAST_SIZE = 0.01  # so that a class which has cases never counts as empty


class Share(NamedTuple):
    """A metric of the form hits / (hits + misses), given by each cell's part in either."""

    hits: Four
    misses: Four


RECALL = Share(hits=(1, 0, 0, 0), misses=(0, 0, 1, 0))
SPECIFICITY = Share(hits=(0, 0, 0, 1), misses=(0, 1, 0, 0))


class ShareLimits(NamedTuple):
    value: float
    low: float
    high: float


class _Sum(NamedTuple):
    """The hits of a share, or its misses."""

    total: float
    variance: float
    unseen: float  # the most that a case which was not drawn would add

    def as_equal_cases(self, is_favoured: bool) -> tuple[float, float]:
        """The number of equal cases that would vary as much, and the weight of each.

        The sum that a limit favours gains one case, which may not have been seen (Fay 1999). That case sways the
        weight, but is left out of the number, since the limit of a proportion adds its own.
        """
        if not is_favoured:
            weight = self.variance / self.total if self.variance else 1.0
            return max(self.total / weight, 0), weight
        total = self.total + self.unseen
        variance = self.variance + self.unseen * self.unseen
        weight = variance / total if variance else 1.0
        cases = max(total / weight - 1, 0) if total > self.unseen else 0
        return cases, weight


@dataclass(frozen=True)
class Evidence:
    """The four cells' totals, and how each varies."""

    totals: Four
    squares: Four  # the variance of each total, which for a plain count is the count
    unseen: Four  # what a case that was not drawn would add to each, which for a plain count is 1
    confidence: Confidence
    is_plain: bool
    allowances: tuple[Allowance, ...] = ()

    @classmethod
    def of_counts(cls, counts: Four, confidence: Confidence) -> "Evidence":
        return cls(totals=counts, squares=counts, unseen=(1, 1, 1, 1), confidence=confidence, is_plain=True)

    def named(self, method: str) -> str:
        """The name of a method, as it is applied to this evidence."""
        return method if self.is_plain else f"{method}, on effective counts"

    def share_limits(self, share: Share) -> ShareLimits:
        """A share with its limits. For plain counts this is the usual interval of a proportion."""
        hits = self._sum(share.hits)
        misses = self._sum(share.misses)
        value = hits.total / (hits.total + misses.total)
        low = self._share_limit(hits, misses, LOWER)
        high = self._share_limit(hits, misses, UPPER)
        return ShareLimits(value, min(low, value), max(high, value))

    def effective_counts(self) -> Four:
        """Plain counts with the same recall and specificity, and as much to say about each."""
        if self.is_plain:
            return self.totals
        tp, fn = self._effective_class(TP, FN)
        fp, tn = self._effective_class(FP, TN)
        return tp, fp, fn, tn

    def _sum(self, parts: Four) -> _Sum:
        return _Sum(
            total=sum(part * total for part, total in zip(parts, self.totals, strict=True)),
            variance=sum(part * part * square for part, square in zip(parts, self.squares, strict=True)),
            unseen=max(part * unseen for part, unseen in zip(parts, self.unseen, strict=True)),
        )

    def _share_limit(self, hits: _Sum, misses: _Sum, side: int) -> float:
        """The limit of the proportion of equal cases, with their weights put back."""
        hit_cases, hit_weight = hits.as_equal_cases(is_favoured=side == UPPER)
        miss_cases, miss_weight = misses.as_equal_cases(is_favoured=side == LOWER)
        limit = proportion_limit(hit_cases, miss_cases, side, self.confidence)
        if hit_weight == miss_weight:
            return limit
        return limit * hit_weight / (limit * hit_weight + (1 - limit) * miss_weight)

    def _effective_class(self, flagged: int, cleared: int) -> tuple[float, float]:
        """The effective counts of the two cells that make up a class."""
        total = self.totals[flagged] + self.totals[cleared]
        if not total:
            return 0.0, 0.0
        # Each cell gains half of the heavy case that may not have been seen.
        padded_total = total + (self.unseen[flagged] + self.unseen[cleared]) / 2
        rate = (self.totals[flagged] + self.unseen[flagged] / 2) / padded_total
        flagged_square = self.squares[flagged] + self.unseen[flagged] ** 2 / 2
        cleared_square = self.squares[cleared] + self.unseen[cleared] ** 2 / 2
        # The size at which a binomial rate would vary as much, less the case that was added.
        squared_influence = (1 - rate) ** 2 * flagged_square + rate**2 * cleared_square
        size = max(rate * (1 - rate) * padded_total**2 / squared_influence - 1, _LEAST_SIZE)
        # No more than Kish's size, which is as if heavy cases fell anywhere.
        size = min(size, total**2 / (self.squares[flagged] + self.squares[cleared]))
        return size * self.totals[flagged] / total, size * self.totals[cleared] / total
