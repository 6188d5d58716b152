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
    value: Number | None = None
    counts: Counts[int] | None = None
    ties: tuple[float | None, ...] = ()
    tie_count: int = 0
    reason: str | None = None
    nearest: "Pick | None" = None


def whole_numbers(columns: Counts[Floats], rows: np.ndarray) -> Counts[Any]:
    """These rows as arrays of Python integers, whose products are exact."""
    return Counts(*(column[rows].astype(np.int64).astype(object) for column in columns))


def exact_maxima(columns: Counts[Floats], rough: Floats, ratio: Callable[[Counts[Any]], tuple[Any, Any]]) -> np.ndarray:
    """The rows where `ratio` is highest, given its `rough` floating-point values, which lie within ±1."""
    near = np.flatnonzero(rough >= rough.max() - NEAR)
    top, bottom = ratio(whole_numbers(columns, near))
    leader = int(np.argmax(rough[near]))
    while (lead := top * bottom[leader] - top[leader] * bottom).max() > 0:
        leader = int(np.argmax(lead))
    maxima: np.ndarray = near[lead == 0]
    return maxima


def pick_among(rows: np.ndarray, thresholds: Floats, columns: Counts[Floats], value: Number | None) -> Pick:
    """The first of these equally good rows. An infinite threshold flags nothing."""
    ties = tuple(None if np.isinf(tie) else float(tie) for tie in thresholds[rows[:TIES_LISTED]])
    return Pick(ties[0], value, counts_at(columns, rows[0]), ties, len(rows))


def highest(metric: Metric, ranking: Ranking, steps: Steps, beta: float = 1.0) -> Pick:
    """For a metric that rises with TP and falls with FP."""
    if reason := metric.why_undefined(Counts(steps.positives, steps.negatives, 0, 0)):
        return Pick(reason=reason if steps.positives else steps.absent_class)
    contenders = np.flatnonzero(_near_the_top(metric, ranking, steps, beta))
    columns = ranking.counts(steps.tp[contenders], steps.fp[contenders])
    rows = exact_maxima(columns, metric.quotient(columns, beta), lambda whole: metric.exact_ratio(whole, beta))
    value = metric.value(counts_at(columns, rows[0]), beta)
    return pick_among(rows, ranking.orient(steps.scores[contenders]), columns, value)


def _near_the_top(metric: Metric, ranking: Ranking, steps: Steps, beta: float) -> np.ndarray:
    """A first sifting, part by part, that passes every step which could be highest."""
    highest_yet, passed = -np.inf, []
    for part in steps.parts():
        rough = metric.quotient(ranking.counts(part.tp, part.fp), beta)
        highest_yet = max(highest_yet, rough.max())
        passed.append(rough >= highest_yet - NEAR)
    return np.concatenate(passed)
