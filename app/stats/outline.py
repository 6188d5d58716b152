"""A bounded sample of the threshold table that keeps the curves' shape, and the scores' histogram."""

from dataclasses import dataclass

import numpy as np

from .counts import Counts, Floats
from .ranking import Ranking, SortedScores
from .search import firsts_where

ALL_ROWS_UP_TO = 600
POINTS_PER_SPREAD = 150
BINS = 30
_FINEST_STEPS = 1000  # a row that adds more than one part in so many of a class makes the curve jump

# Scores are skewed if the highest is so many times the lowest, and so many times the middle one.
_SKEWED_OVER_LOWEST = 50
_SKEWED_OVER_MIDDLE = 6
_LOG_AXIS_LOWEST = 1e-12
_LOG_AXIS_HIGHEST = 1e12


@dataclass(frozen=True)
class Outline:
    thresholds: Floats  # strictest first
    counts: Counts[Floats]
    bin_edges: Floats  # ascending
    positives_by_bin: Floats
    negatives_by_bin: Floats
    is_whole: bool  # it has every row of the table
    is_skewed: bool  # so that a log axis shows the scores better


def outline(ranking: Ranking, thresholds: Floats) -> Outline:
    """The outline of the table that has these thresholds, strictest first."""
    sample = thresholds
    if len(thresholds) > ALL_ROWS_UP_TO:
        sample = thresholds[_sampled_rows(ranking, thresholds)]
    is_skewed = _is_skewed(ranking, thresholds)
    edges = _bin_edges(ranking, thresholds, is_skewed)
    positives_by_bin, negatives_by_bin = _histogram(ranking, edges)
    return Outline(
        thresholds=np.array(sample),
        counts=ranking.columns_at(sample),
        bin_edges=edges,
        positives_by_bin=positives_by_bin,
        negatives_by_bin=negatives_by_bin,
        is_whole=len(sample) == len(thresholds),
        is_skewed=is_skewed,
    )


def rows_of(ranking: Ranking, thresholds: Floats, wanted: Floats) -> np.ndarray:
    """For each wanted threshold, the table row with the same predictions, or the first row if it flags nothing."""

    def is_cleared(rows: np.ndarray) -> np.ndarray:
        return ranking.orient(thresholds[rows]) < ranking.orient(wanted)

    # Not NumPy's search, which would first copy a reversed table of millions of rows.
    first_cleared = firsts_where(is_cleared, 0, np.full(len(wanted), len(thresholds)))
    last_flagged: np.ndarray = np.maximum(first_cleared - 1, 0)
    return last_flagged


def _sampled_rows(ranking: Ranking, thresholds: Floats) -> np.ndarray:
    """Rows at even steps in score, in recall and in FPR, with the corners of any jumps among them."""
    wanted = [_evenly(*ranking.extremes(), POINTS_PER_SPREAD // 2)]
    for class_ in ranking.present_classes:
        wanted.append(ranking.orient(_scores_across(class_)))
    rows = np.unique(rows_of(ranking, thresholds, np.concatenate(wanted)))
    return np.union1d(rows, _rows_before_jumps(ranking, thresholds, rows))


def _scores_across(class_: SortedScores) -> Floats:
    """Scores at even steps through a class's cases, and at finer ones at the strict end, where precision swings."""
    even_ranks = np.linspace(0, class_.total - 1, POINTS_PER_SPREAD)
    cases_per_row = class_.total / len(class_.values)
    strict_ranks = class_.total - np.geomspace(cases_per_row, class_.total, POINTS_PER_SPREAD // 2)
    ranks = np.round(np.append(even_ranks, strict_ranks))
    return class_.at_ranks(ranks.clip(0, class_.total - 1))


def _rows_before_jumps(ranking: Ranking, thresholds: Floats, rows: np.ndarray) -> np.ndarray:
    """Where many cases tie, the curve jumps: the row before the jump gives it its true corner."""
    rows_before = np.maximum(rows - 1, 0)
    at_row = ranking.columns_at(thresholds[rows])
    before = ranking.columns_at(thresholds[rows_before])
    recall_jumps = at_row.tp - before.tp > at_row.positives / _FINEST_STEPS
    fpr_jumps = at_row.fp - before.fp > at_row.negatives / _FINEST_STEPS
    corners: np.ndarray = rows_before[recall_jumps | fpr_jumps]
    return corners


def _is_skewed(ranking: Ranking, thresholds: Floats) -> bool:
    """Whether most scores are far below the highest, as with concentrations. Probabilities never count as skewed."""
    if len(thresholds) <= BINS:
        return False
    low, high = ranking.extremes()
    middle = float(thresholds[len(thresholds) // 2])
    suits_log_axis = low > _LOG_AXIS_LOWEST and 1 < high < _LOG_AXIS_HIGHEST
    return suits_log_axis and low < high / _SKEWED_OVER_LOWEST and middle < high / _SKEWED_OVER_MIDDLE


def _bin_edges(ranking: Ranking, thresholds: Floats, is_skewed: bool) -> Floats:
    low, high = ranking.extremes()
    if is_skewed:
        return np.geomspace(low, high, BINS + 1)
    are_ratings = high - low < BINS and len(thresholds) <= BINS and not (thresholds % 1).any()
    if are_ratings or len(thresholds) == 1:
        bars = int(high - low) + 1  # one for each rating
        return np.linspace(low - 0.5, high + 0.5, bars + 1)
    return _evenly(low, high, BINS + 1)


def _histogram(ranking: Ranking, edges: Floats) -> tuple[Floats, Floats]:
    """The positives and the negatives in each bin.

    Bins are closed on the side that a threshold flags, and the outermost takes the extreme score.
    """
    is_higher_stricter = ranking.sign > 0
    strictest_first = np.flip(edges) if is_higher_stricter else edges
    at_loose_edges = ranking.columns_at(strictest_first[1:])
    positives = np.diff(at_loose_edges.tp, prepend=0.0)
    negatives = np.diff(at_loose_edges.fp, prepend=0.0)
    if is_higher_stricter:
        return np.flip(positives), np.flip(negatives)
    return positives, negatives


def _evenly(low: float, high: float, points: int) -> Floats:
    """Like linspace, without overflow between scores near the largest floats."""
    share = np.linspace(0, 1, points)
    spaced: Floats = np.clip(low * (1 - share) + high * share, low, high)
    return np.maximum.accumulate(spaced)
