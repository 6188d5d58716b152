"""A bounded sample of the threshold table that keeps the curves' shape, and the scores' histogram."""

from dataclasses import dataclass

import numpy as np

from .counts import Counts, Floats
from .ranking import Ranking

ALL_ROWS_UP_TO = 600
POINTS_PER_SPREAD = 150
BINS = 30


@dataclass(frozen=True)
class Outline:
    thresholds: Floats  # strictest first
    counts: Counts[Floats]
    bin_edges: Floats
    positives_by_bin: Floats
    negatives_by_bin: Floats
    is_whole: bool  # it has every row of the table
    is_skewed: bool  # so that a log axis shows the scores better


def rows_of(ranking: Ranking, thresholds: Floats, wanted: Floats) -> np.ndarray:
    """For each wanted threshold, the table row with the same predictions, or the first row if it flags nothing."""
    # A search by hand, because NumPy would first copy a reversed table of millions of rows.
    low, high = np.zeros(len(wanted), dtype=np.intp), np.full(len(wanted), len(thresholds))
    while (low < high).any():
        middle = np.minimum((low + high) // 2, len(thresholds) - 1)
        flagged = thresholds[middle] * ranking.sign >= wanted * ranking.sign
        low, high = np.where(flagged & (low < high), middle + 1, low), np.where(flagged, high, middle)
    return np.maximum(low - 1, 0)


def outline(ranking: Ranking, thresholds: Floats) -> Outline:
    sample = thresholds if len(thresholds) <= ALL_ROWS_UP_TO else thresholds[_rows(ranking, thresholds)]
    low, high = ranking.extremes()
    middle = float(thresholds[len(thresholds) // 2])
    is_skewed = len(thresholds) > BINS and 1e-12 < low < high / 50 and 1 < high < 1e12 and middle < high / 6
    edges = np.geomspace(low, high, BINS + 1) if is_skewed else _bin_edges(ranking, thresholds)
    # Bins are closed on the side that a threshold flags, and the outermost takes the extreme score.
    at_edges = ranking.columns_at(edges[:: -ranking.sign][1:])
    positives, negatives = (np.diff(column, prepend=0.0)[:: -ranking.sign] for column in (at_edges.tp, at_edges.fp))
    return Outline(
        np.array(sample),
        ranking.columns_at(sample),
        edges,
        positives,
        negatives,
        len(sample) == len(thresholds),
        is_skewed,
    )


def _rows(ranking: Ranking, thresholds: Floats) -> np.ndarray:
    """Even steps in recall, in FPR and in score, and finer ones at the strict end, where precision swings."""
    wanted = [_evenly(*ranking.extremes(), POINTS_PER_SPREAD // 2)]
    for group in (ranking.positives, ranking.negatives):
        if group.total:
            even = np.linspace(0, group.total - 1, POINTS_PER_SPREAD)
            strict = group.total - np.geomspace(group.total / len(group.values), group.total, POINTS_PER_SPREAD // 2)
            wanted.append(ranking.orient(group.at_ranks(np.round(np.append(even, strict)).clip(0, group.total - 1))))
    rows = np.unique(rows_of(ranking, thresholds, np.concatenate(wanted)))
    # Where many cases tie, the curve jumps: the row before the jump gives it its true corner.
    before = np.maximum(rows - 1, 0)
    here, there = ranking.columns_at(thresholds[rows]), ranking.columns_at(thresholds[before])
    jumps = (here.tp - there.tp > here.positives / 1000) | (here.fp - there.fp > here.negatives / 1000)
    return np.union1d(rows, before[jumps])


def _evenly(low: float, high: float, points: int) -> Floats:
    """Like linspace, without overflow between scores near the largest floats."""
    share = np.linspace(0, 1, points)
    spaced: Floats = np.clip(low * (1 - share) + high * share, low, high)
    return np.maximum.accumulate(spaced)


def _bin_edges(ranking: Ranking, thresholds: Floats) -> Floats:
    low, high = ranking.extremes()
    if high - low < BINS and (len(thresholds) == 1 or (len(thresholds) <= BINS and not (thresholds % 1).any())):
        return np.linspace(low - 0.5, high + 0.5, int(high - low) + 2)  # one bar for each rating
    return _evenly(low, high, BINS + 1)
