"""The threshold at which a metric is highest, with ties judged on exact values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .counts import Counts, Floats, counts_at
from .estimate import Number
from .measure import Metric
from .ranking import Ranking
from .steps import Steps

TIES_LISTED = 20
# Far wider than any rounding error: rows this near the top are settled in whole numbers.
NEAR = 1e-12


@dataclass(frozen=True)
class Pick:
    """A rule's threshold. With counts but no threshold it flags nothing; with neither, `reason` says why."""

    threshold: float | None = None
    value: Number | None = None  # of what the rule looks at
    counts: Counts[int] | None = None
    ties: tuple[float | None, ...] = ()  # the first few thresholds that are as good, starting with this one
    tie_count: int = 0
    reason: str | None = None
    nearest: "Pick | None" = None  # to a target that no threshold meets


def highest(metric: Metric, ranking: Ranking, steps: Steps, beta: float = 1.0) -> Pick:
    """The strictest threshold at which a metric is highest, for one that rises with TP and falls with FP."""
    flagging_all = Counts(steps.positives, steps.negatives, 0, 0)
    if reason := metric.why_undefined(flagging_all):
        return Pick(reason=reason if steps.positives else steps.absent_class)
    contenders = np.flatnonzero(_could_be_highest(metric, ranking, steps, beta))
    columns = ranking.counts(steps.tp[contenders], steps.fp[contenders])
    rows = exact_maxima(columns, metric.quotient(columns, beta), lambda counts: metric.exact_ratio(counts, beta))
    value = metric.value(counts_at(columns, rows[0]), beta)
    return pick_among(rows, ranking.orient(steps.scores[contenders]), columns, value)


def _could_be_highest(metric: Metric, ranking: Ranking, steps: Steps, beta: float) -> np.ndarray:
    """For each step, whether it is near the highest so far. This first sifting goes part by part, for speed."""
    highest_so_far = -np.inf
    passes = []
    for part in steps.parts():
        rough = metric.quotient(ranking.counts(part.tp, part.fp), beta)
        highest_so_far = max(highest_so_far, rough.max())
        passes.append(rough >= highest_so_far - NEAR)
    return np.concatenate(passes)


def pick_among(rows: np.ndarray, thresholds: Floats, columns: Counts[Floats], value: Number | None) -> Pick:
    """The first of these equally good rows. An infinite threshold flags nothing."""
    listed = thresholds[rows[:TIES_LISTED]]
    ties = tuple(None if np.isinf(threshold) else float(threshold) for threshold in listed)
    return Pick(threshold=ties[0], value=value, counts=counts_at(columns, rows[0]), ties=ties, tie_count=len(rows))


def exact_maxima(columns: Counts[Floats], rough: Floats, ratio: Callable[[Counts[Any]], tuple[Any, Any]]) -> np.ndarray:
    """The rows where `ratio` is highest, given its `rough` floating-point values, which lie within ±1."""
    near = near_the_top(rough)
    numerators, denominators = ratio(Counts(*(as_integers(column[near]) for column in columns)))
    leader = int(np.argmax(rough[near]))
    while True:
        # Cross-multiplying compares the fractions without dividing.
        lead = numerators * denominators[leader] - numerators[leader] * denominators
        if lead.max() <= 0:
            maxima: np.ndarray = near[lead == 0]
            return maxima
        leader = int(np.argmax(lead))


def near_the_top(rough: Floats) -> np.ndarray:
    """The places of the values that, but for rounding, could be the highest."""
    return np.flatnonzero(rough >= rough.max() - NEAR)


def as_integers(counts: Floats) -> Any:
    """An array of Python integers, whose products are exact."""
    return counts.astype(np.int64).astype(object)
