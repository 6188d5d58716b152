"""The rows of the threshold table at which recall rises. Every area gains there, and every optimum lies there."""

from dataclasses import dataclass

import numpy as np

from app.stats.counts import Floats
from app.stats.ranking import Ranking


@dataclass(frozen=True)
class Steps:
    """One entry for each distinct score of a positive, strictest first."""

    scores: Floats  # as the ranking stores them
    tp: Floats
    gain: Floats  # the positives with exactly this score
    fp: Floats
    fp_before: Floats  # without the negatives tied at this score
    positives: int
    negatives: int

    @classmethod
    def of(cls, ranking: Ranking) -> "Steps":
        scores, tp = ranking.positives.distinct()
        negatives = ranking.negatives
        return cls(
            scores=scores,
            tp=tp,
            gain=np.diff(tp, prepend=0.0),
            fp=negatives.reaching(scores),
            fp_before=negatives.reaching(scores, "right"),
            positives=ranking.positives.total,
            negatives=negatives.total,
        )

    @property
    def absent_class(self) -> str | None:
        if not self.positives:
            return "no actual positives"
        return None if self.negatives else "no actual negatives"
