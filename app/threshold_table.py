"""One score's threshold table. It can have millions of rows, so rows are worked out only when asked for."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from .memo import Memo
from .stats.counts import Counts, Floats
from .stats.metrics import METRICS
from .stats.outline import Outline, outline, rows_of
from .study import ScoreStudy

_KEYS = (
    "precision",
    "recall",
    "specificity",
    "fpr",
    "accuracy",
    "balanced_accuracy",
    "f1",
    "f_beta",
    "mcc",
    "youden_j",
)
TABLE_METRICS = tuple(METRICS[key] for key in _KEYS)


class ThresholdTable:
    def __init__(self, score: ScoreStudy, memo: Memo) -> None:
        self._score, self._memo = score, memo

    @cached_property
    def thresholds(self) -> Floats:
        return self._memo("thresholds", self._score.name, self._score.ranking.thresholds)

    @cached_property
    def outline(self) -> Outline:
        best = [choice.threshold for choice in self._score.best.values() if choice.threshold is not None]
        return self._memo("outline", self._score.name, lambda: outline(self._score.ranking, self.thresholds, best))

    @property
    def flagging_nothing(self) -> float:
        """The threshold just stricter than every score."""
        ranking = self._score.ranking
        low, high = ranking.extremes()
        return math.nextafter(high if ranking.sign > 0 else low, ranking.sign * math.inf)

    def __len__(self) -> int:
        return len(self.thresholds)

    def rows(self, which: slice | np.ndarray) -> tuple[Floats, Counts[Floats]]:
        thresholds = np.asarray(self.thresholds[which])
        return thresholds, self._score.ranking.columns_at(thresholds)

    def blocks(self, size: int) -> Iterator[tuple[Floats, Counts[Floats]]]:
        return (self.rows(slice(start, start + size)) for start in range(0, len(self), size))

    def rows_for(self, thresholds: Iterable[float]) -> np.ndarray:
        return rows_of(self._score.ranking, self.thresholds, np.array(list(thresholds)))

    def spread(self, most: int, keep: Iterable[float]) -> np.ndarray:
        """At most so many rows, spaced along the curves, and among them those of the thresholds to keep."""
        kept, along = np.unique(self.rows_for(keep)), self.outline.thresholds
        places = np.linspace(0, len(along) - 1, most - len(kept)).round().astype(np.intp)
        return np.union1d(kept, self.rows_for(along[places]))
