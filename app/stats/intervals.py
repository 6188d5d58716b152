"""Confidence intervals for figures made from four counts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import scipy

from .allowances import Allowance
from .estimate import Interval
from .search import edge

PROPORTION_METHODS = {"exact": "Clopper–Pearson", "wilson": "Wilson"}
LOG_METHOD = "log method"
ROUNDING_ERROR = 1e-15  # a standard error below this is zero
LOWER = -1  # the two sides of an interval
UPPER = 1
Four = Sequence[float]  # TP, FP, FN and TN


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


def bounded(method: str, low: float, high: float, floor: float = 0.0, ceiling: float = 1.0) -> Interval:
    """An interval kept inside its range, and kept open where floats cannot tell its ends apart."""
    low, high = max(low, floor), min(high, ceiling)
    if low >= high:
        low, high = math.nextafter(high, floor), math.nextafter(low, ceiling)
    return Interval(method, low, high)


def tail_beyond(z: float) -> float:
    """The chance that a standard normal value exceeds z."""
    return math.erfc(z / math.sqrt(2)) / 2


def _exact_limit(a: float, b: float, tail: float, rate: float, bound: float) -> float:
    quantile, beyond = (
        (scipy.special.betainccinv, scipy.special.betaincc)
        if bound
        else (scipy.special.betaincinv, scipy.special.betainc)
    )
    limit = float(quantile(a, b, tail))
    # SciPy's inverse is far off for some large counts (1,000 of 10^9), where its forward function is right.
    if math.isclose(beyond(a, b, limit), tail, rel_tol=1e-7):
        return limit
    return edge(lambda p: beyond(a, b, p) >= tail, rate, bound)


def proportion_limit(hits: float, misses: float, side: int, confidence: Confidence) -> float:
    """The lower limit for a side of −1, and the upper for 1."""
    trials = hits + misses
    if not (misses if side > 0 else hits):
        return float(side > 0)
    if confidence.method == "wilson":
        z = confidence.z
        centre = (hits + z * z / 2) / (trials + z * z)
        half = z * math.sqrt(hits * misses / trials + z * z / 4) / (trials + z * z)
        return centre + side * half
    return _exact_limit(hits + (side > 0), misses + (side < 0), confidence.tail, hits / trials, float(side > 0))


def jeffreys_limit(hits: float, misses: float, side: int, z: float) -> float:
    """A proportion's limit at any normal quantile z. Unlike Wilson's, it holds far out in the tails of small samples.

    Jeffreys' limits are too close where a count is 0 or 1, so there it is the exact one (Brown and others 2001).
    """
    share = hits / (hits + misses)
    if not (misses if side == UPPER else hits):
        return share
    if min(hits, misses) > 1:
        a, b = hits + 0.5, misses + 0.5
    elif side == UPPER:
        a, b = hits + 1, misses
    else:
        a, b = hits, misses + 1
    if side == UPPER:
        return max(_exact_limit(a, b, tail_beyond(z), share, 1.0), share)
    return min(_exact_limit(a, b, tail_beyond(z), share, 0.0), share)


@dataclass(frozen=True)
class Evidence:
    """Four totals, the variance of each, and what an unseen case would add to each. For plain counts that is 1."""

    totals: Four
    squares: Four
    unseen: Four
    confidence: Confidence
    is_plain: bool
    allowances: tuple[Allowance, ...] = ()

    @classmethod
    def of_counts(cls, counts: Four, confidence: Confidence) -> "Evidence":
        return cls(counts, counts, (1, 1, 1, 1), confidence, is_plain=True)

    def named(self, method: str) -> str:
        return method if self.is_plain else f"{method}, on effective counts"

    def _sum(self, parts: Four) -> tuple[float, float, float]:
        total = sum(part * one for part, one in zip(parts, self.totals, strict=True))
        square = sum(part * part * one for part, one in zip(parts, self.squares, strict=True))
        return total, square, max(part * one for part, one in zip(parts, self.unseen, strict=True))

    def share_limits(self, hits: Four, misses: Four) -> tuple[float, float, float]:
        """A share with its limits, given each cell's part in its hits and in its misses.

        Each side counts as the number of equal cases that would vary as much. The side that a limit favours gains one
        case, which may not have been seen (Fay 1999). For plain counts this is the usual interval.
        """
        sums = self._sum(hits), self._sum(misses)
        share, limits = sums[0][0] / (sums[0][0] + sums[1][0]), []
        for side in (-1, 1):
            counts, sizes = [], []
            for (total, square, unseen), is_favoured in zip(sums, (side > 0, side < 0), strict=True):
                total, square = total + unseen * is_favoured, square + unseen * unseen * is_favoured
                sizes.append(square / total if square else 1.0)
                counts.append(max(total / sizes[-1] - is_favoured, 0) if total > unseen * is_favoured else 0)
            limit = proportion_limit(counts[0], counts[1], side, self.confidence)
            limits.append(
                limit * sizes[0] / (limit * sizes[0] + (1 - limit) * sizes[1]) if sizes[0] != sizes[1] else limit
            )
        return share, min(limits[0], share), max(limits[1], share)

    def effective_counts(self) -> Four:
        """Plain counts with the same recall and specificity, and as much to say about each."""
        if self.is_plain:
            return self.totals
        found = list(self.totals)
        for a, b in ((0, 2), (1, 3)):
            if total := found[a] + found[b]:
                # Each side gains half of the heavy case that may not have been seen.
                padded_total = total + (self.unseen[a] + self.unseen[b]) / 2
                rate = (found[a] + self.unseen[a] / 2) / padded_total
                squares = (1 - rate) ** 2 * (self.squares[a] + self.unseen[a] ** 2 / 2)
                squares += rate**2 * (self.squares[b] + self.unseen[b] ** 2 / 2)
                size = max(rate * (1 - rate) * padded_total**2 / squares - 1, 0.01)
                size = min(size, total**2 / (self.squares[a] + self.squares[b]))  # as if heavy cases fell anywhere
                found[a], found[b] = size * found[a] / total, size * found[b] / total
        return found


RECALL, SPECIFICITY = ((1, 0, 0, 0), (0, 0, 1, 0)), ((0, 0, 0, 1), (0, 1, 0, 0))


def _recall_plus_specificity(evidence: Evidence) -> tuple[str, float, float]:
    (a, a_low, a_high), (b, b_low, b_high) = (evidence.share_limits(*rate) for rate in (RECALL, SPECIFICITY))
    method = evidence.named(f"Newcombe's square-and-add of {evidence.confidence.method_name} limits")
    return method, a + b - math.hypot(a - a_low, b - b_low), a + b + math.hypot(a_high - a, b_high - b)


def youden_j(evidence: Evidence) -> Interval:
    method, low, high = _recall_plus_specificity(evidence)
    return bounded(method, low - 1, high - 1, floor=-1.0)


def balanced_accuracy(evidence: Evidence) -> Interval:
    method, low, high = _recall_plus_specificity(evidence)
    return bounded(method, low / 2, high / 2)


def cell_by_cell(statistic: Callable[[Four], float], evidence: Evidence) -> Interval:
    """For a measure of agreement: move each cell in turn to its own limits, and add the effects in squares."""
    totals, tail = list(evidence.totals), evidence.confidence.tail
    value, moves = statistic(totals), []
    for index, (total, square, unseen) in enumerate(zip(totals, evidence.squares, evidence.unseen, strict=True)):
        ends = [0.0]
        for share, inverse in ((0.3, scipy.special.gammaincinv), (0.7, scipy.special.gammainccinv)):
            size = (square + share * unseen**2) / (more := total + share * unseen)
            limit = size * float(inverse(more / size, tail)) if total or share > 0.5 else 0.0
            ends.append(statistic([*totals[:index], limit, *totals[index + 1 :]]) - value)
        moves.append(ends)
    low, high = value - math.hypot(*map(min, moves)), value + math.hypot(*map(max, moves))
    return bounded(evidence.named("square-and-add of each cell's gamma limits"), low, high, floor=-1.0)


def wald(value: float, standard_error: float | None, confidence: Confidence, method: str, floor: float) -> Interval:
    """The textbook interval: so many standard errors to each side, cut off at `floor` and at 1."""
    if not standard_error or standard_error < ROUNDING_ERROR:
        return Interval(method, reason="the estimated variance is zero")
    reach = confidence.z * standard_error
    return bounded(method, value - reach, value + reach, floor)


def _around_log(ratio: float, variance: float, confidence: Confidence) -> Interval:
    factor = math.exp(confidence.z * math.sqrt(variance))
    return bounded(LOG_METHOD, ratio / factor, ratio * factor, ceiling=math.inf)


def _ratio_of_rates(a: float, m: float, b: float, n: float, evidence: Evidence) -> Interval | None:
    """Of a in m to b in n."""
    if not (m and n and a + b):
        return None
    if evidence.is_plain and a and b and (variance := (m - a) / (a * m) + (n - b) / (b * n)):
        return _around_log(a * n / (b * m), variance, evidence.confidence)

    def is_plausible(log_ratio: float) -> bool:
        ratio = math.exp(log_ratio)
        middle = ratio * (m + b) + a + n
        second = 2 * (a + b) / (middle + math.sqrt(max(middle**2 - 4 * ratio * (m + n) * (a + b), 0)))
        variance = ratio * second * max(1 - ratio * second, 0) / m + ratio**2 * second * max(1 - second, 0) / n
        return (a / m - ratio * b / n) ** 2 <= evidence.confidence.z**2 * variance

    centre, method = (
        math.log(a * n / (b * m)) if a and b else 90 if a else -90,
        evidence.named("Koopman's score method"),
    )
    low, high = (math.exp(edge(lambda shift: is_plausible(shift - 200), centre + 200, end) - 200) for end in (110, 290))
    return bounded(method, low if a else 0.0, high, ceiling=math.inf) if b else Interval(method, low)


def lr_positive(evidence: Evidence) -> Interval | None:
    tp, fp, fn, tn = evidence.effective_counts()
    return _ratio_of_rates(tp, tp + fn, fp, fp + tn, evidence)


def lr_negative(evidence: Evidence) -> Interval | None:
    tp, fp, fn, tn = evidence.effective_counts()
    return _ratio_of_rates(fn, tp + fn, tn, fp + tn, evidence)


def odds_ratio(evidence: Evidence) -> Interval | None:
    tp, fp, fn, tn = cells = evidence.effective_counts()
    if not (tp * tn or fp * fn):
        return None
    if evidence.is_plain and all(cells):
        return _around_log(tp * tn / (fp * fn), sum(1 / cell for cell in cells), evidence.confidence)

    def lowest(a: float, b: float, c: float, d: float) -> float:
        """Move cases off the diagonal, keeping the margins, for as long as the chi-squared test allows."""

        def is_plausible(moved: float) -> bool:
            return (
                moved**2 * sum(1 / one for one in (a - moved, b + moved, c + moved, d - moved))
                <= evidence.confidence.z**2
            )

        moved = edge(is_plausible, 0.0, min(a, d)) if a * d else 0.0
        return (a - moved) * (d - moved) / ((b + moved) * (c + moved))

    low, inverse, method = lowest(tp, fp, fn, tn), lowest(fp, tp, tn, fn), evidence.named("Cornfield's score method")
    return bounded(method, low, 1 / inverse, ceiling=math.inf) if inverse else Interval(method, low)
