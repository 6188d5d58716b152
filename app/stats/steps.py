"""The rows of the threshold table at which recall rises. Every area gains there, and every optimum lies there."""

from dataclasses import dataclass

import numpy as np

from .counts import Floats
from .ranking import Ranking

PART_SIZE = 8_192  # above 10,000, BLAS would also wake its threads for each product


@dataclass(frozen=True)
class Steps:
    """One entry for each distinct score of a positive, strictest first."""

    scores: Floats  # as the ranking stores them
    tp: Floats
    fp: Floats
    fp_before: Floats  # without the negatives tied at this score
    positives: int
    negatives: int
    tp_above: float = 0.0  # in a part, the counts at the step before its first
    fp_above: float = 0.0

    @classmethod
    def of(cls, ranking: Ranking) -> "Steps":
        scores, tp = ranking.positives.distinct()
        fp, fp_before = ranking.negatives.reaching_and_passing(scores)
        return cls(scores, tp, fp, fp_before, ranking.positives.total, ranking.negatives.total)

    @property
    def gain(self) -> Floats:
        """The positives with exactly each score."""
        return _rises(self.tp, self.tp, self.tp_above)

    @property
    def between(self) -> Floats:
        """The negatives that score above each step, and below the one before it."""
        return _rises(self.fp_before, self.fp, self.fp_above)

    @property
    def has_ties(self) -> bool:
        """Whether any negative has the score of a positive. If none has, the two columns are one array."""
        return self.fp is not self.fp_before

    @property
    def absent_class(self) -> str | None:
        """Which class is missing, as the reason why a figure is undefined. None if both are there."""
        if not self.positives:
            return "no actual positives"
        if not self.negatives:
            return "no actual negatives"
        return None

    def parts(self) -> list["Steps"]:
        """Runs of steps that fit the processor's cache, where arithmetic is several times faster."""
        return [self._part_from(start) for start in range(0, len(self.tp), PART_SIZE)]

    def _part_from(self, start: int) -> "Steps":
        def run_of(column: Floats) -> Floats:
            return np.asarray(column[start : start + PART_SIZE])

        fp = run_of(self.fp)
        return Steps(
            scores=run_of(self.scores),
            tp=run_of(self.tp),
            fp=fp,
            fp_before=run_of(self.fp_before) if self.has_ties else fp,
            positives=self.positives,
            negatives=self.negatives,
            tp_above=self.tp[start - 1] if start else 0.0,
            fp_above=self.fp[start - 1] if start else 0.0,
        )


def _rises(values: Floats, previous: Floats, before_first: float) -> Floats:
    """values[i] − previous[i − 1], without the copy that putting `before_first` in front would take."""
    rises = np.empty(len(values))
    rises[:1] = values[:1] - before_first
    np.subtract(values[1:], previous[:-1], out=rises[1:])
    return rises
