"""Thresholds that minimise a cost or meet a target. Each rule looks at the whole threshold table."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import scipy

from .best import NEAR, Choice, choice_among, exact_maxima, whole_numbers
from .counts import Counts, Floats, counts_at
from .estimate import as_typed
from .metrics import METRICS
from .prevalence import NEEDS_BOTH_CLASSES, Weights
from .ranking import Ranking


@dataclass(frozen=True)
class Rules:
    ranking: Ranking
    thresholds: Floats
    columns: Counts[Floats]
    weights: Weights | None

    @classmethod
    def of(cls, ranking: Ranking, thresholds: Floats, prevalence: float | None = None) -> "Rules":
        weights = Weights.of(ranking.positives.total, ranking.negatives.total, prevalence)
        return cls(ranking, thresholds, ranking.columns_at(thresholds), weights)

    def lowest_cost(self, cost_fp: float, cost_fn: float) -> Choice:
        if self.weights is None:
            return Choice(reason=NEEDS_BOTH_CLASSES)
        positives, negatives = self.ranking.positives.total, self.ranking.negatives.total
        per_fp, per_fn = as_typed(cost_fp) * self.weights.negative, as_typed(cost_fn) * self.weights.positive
        thresholds = np.append(np.nan, self.thresholds)
        columns = self.ranking.counts(np.append(0.0, self.columns.tp), np.append(0.0, self.columns.fp))
        worst = per_fp * max(negatives, 1) + per_fn * max(positives, 1)
        rough = -float(per_fp / worst) * columns.fp - float(per_fn / worst) * columns.fn
        a, b = _common_integers(per_fp, per_fn)
        rows = exact_maxima(columns, rough, lambda whole: (-a * whole.fp - b * whole.fn, np.ones_like(whole.fp)))
        best = counts_at(columns, rows[0])
        return choice_among(rows, thresholds, columns, (per_fp * best.fp + per_fn * best.fn) * best.total)

    def min_recall(self, target: float) -> Choice:
        if not (positives := self.ranking.positives.total):
            return Choice(reason="no actual positives")
        reached = self.columns.tp >= math.ceil(as_typed(target) * positives)
        fewest = self.columns.fp[np.argmax(reached)]
        return self._choose(np.flatnonzero(reached & (self.columns.fp == fewest))[::-1], "recall")

    def min_specificity(self, target: float) -> Choice:
        if not (negatives := self.ranking.negatives.total):
            return Choice(reason="no actual negatives")
        allowed = math.floor((1 - as_typed(target)) * negatives)
        kept = self.columns.fp <= max(allowed, self.columns.fp[0])
        return self._meet(kept, self.columns.fp[0] <= allowed, "specificity", "reaches this specificity")

    def min_precision(self, target: float) -> Choice:
        if self.weights is None:
            return Choice(reason=NEEDS_BOTH_CLASSES)
        wanted, weights = as_typed(target), self.weights
        kept = self._at_most(-(1 - wanted) * weights.positive, wanted * weights.negative, Fraction(0))
        if not (is_met := bool(kept.any())):
            # Re-weighting keeps the order of precisions, so the highest is the same row.
            precision = METRICS["precision"]
            kept[exact_maxima(self.columns, precision.quotient(self.columns), precision.exact_ratio)] = True
        return self._meet(kept, is_met, "precision", "reaches this precision")

    def max_flagged(self, share: Fraction) -> Choice:
        if self.weights is None:
            return Choice(reason=NEEDS_BOTH_CLASSES)
        kept = self._at_most(self.weights.positive, self.weights.negative, share)
        is_met, kept[0] = bool(kept[0]), True
        return self._meet(kept, is_met, "flagged", "flags so few cases")

    def assured_recall(self, target: float, confidence: float) -> Choice:
        positives = self.ranking.positives
        if k := assured_rank(positives.total, target, confidence):
            threshold = self.ranking.orient(positives.at_ranks(np.array([k - 1])))
            return self._choose(np.flatnonzero(self.thresholds == threshold[0]), "recall")
        if target == 1:
            return Choice(reason="no number of positives can assure a recall of 100%")
        needed = positives_needed(target, confidence)
        return Choice(
            reason=f"it takes at least {needed:,} positives to assure this, and there are {positives.total:,}"
        )

    def _at_most(self, per_tp: Fraction, per_fp: Fraction, limit: Fraction) -> np.ndarray:
        """Exactly where per_tp × TP + per_fp × FP <= limit."""
        from_tp, from_fp = float(per_tp) * self.columns.tp, float(per_fp) * self.columns.fp
        excess = from_tp + from_fp - float(limit)
        holds: np.ndarray = excess <= 0
        close = np.flatnonzero(np.abs(excess) <= NEAR * (np.abs(from_tp) + from_fp))
        whole = whole_numbers(self.columns, close)
        a, b, c = _common_integers(per_tp, per_fp, limit)
        holds[close] = a * whole.tp + b * whole.fp <= c
        return holds

    def _meet(self, kept: np.ndarray, is_met: bool, measure: str, goal: str) -> Choice:
        """The highest recall among the kept rows: those on target or, failing that, those nearest to it."""
        if not self.ranking.positives.total:
            return Choice(reason="no actual positives")
        most = self.columns.tp[np.flatnonzero(kept)[-1]]
        choice = self._choose(np.flatnonzero(kept & (self.columns.tp == most)), measure)
        return choice if is_met else Choice(reason=f"no threshold {goal}", nearest=choice)

    def _choose(self, rows: np.ndarray, measure: str) -> Choice:
        choice = choice_among(rows, self.thresholds, self.columns, None)
        counts = counts_at(self.columns, rows[0])
        shares = self.weights.shares(counts) if self.weights else counts
        return replace(choice, value=shares.flagged if measure == "flagged" else METRICS[measure].value(shares))


def _common_integers(*fractions: Fraction) -> list[int]:
    scale = math.lcm(*(fraction.denominator for fraction in fractions))
    return [int(fraction * scale) for fraction in fractions]


def assured_rank(positives: int, target: float, confidence: float) -> int:
    """The largest k with P(Binomial(positives, 1 − target) < k) <= 1 − confidence, or 0 if there is none."""
    miss_rate, risk = float(1 - as_typed(target)), float(1 - as_typed(confidence))
    low, high = 0, positives
    while low < high:
        k = (low + high + 1) // 2
        is_safe = scipy.special.betaincc(k, positives - k + 1, miss_rate) <= risk * (1 + NEAR)
        low, high = (k, high) if is_safe else (low, k - 1)
    return low


def positives_needed(target: float, confidence: float) -> int:
    """The fewest positives whose weakest assures the target: target^n <= 1 − confidence."""
    return max(1, math.ceil(math.log1p(-confidence) / math.log(target) * (1 - NEAR)))
