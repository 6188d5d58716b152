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
    def absent_class(self) -> str | None:
        if not self.positives:
            return "no actual positives"
        return None if self.negatives else "no actual negatives"

    def parts(self) -> list["Steps"]:
        """Runs of steps that fit the processor's cache, where arithmetic is several times faster."""
        parts = []
        for start in range(0, len(self.tp), PART_SIZE):
            run = slice(start, start + PART_SIZE)
            scores, tp, fp, fp_before = (
                np.asarray(one[run]) for one in (self.scores, self.tp, self.fp, self.fp_before)
            )
            fp_before = fp if self.fp is self.fp_before else fp_before  # which tells that there are no ties
            above = (self.tp[start - 1], self.fp[start - 1]) if start else (0.0, 0.0)
            parts.append(Steps(scores, tp, fp, fp_before, self.positives, self.negatives, *above))
        return parts


def _rises(values: Floats, previous: Floats, first_previous: float) -> Floats:
    rises = np.empty(len(values))
    rises[:1] = values[:1] - first_previous
    np.subtract(values[1:], previous[:-1], out=rises[1:])
    return rises
