"""Thresholds that minimise a cost or meet a target."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import scipy

from .best import NEAR, Pick, exact_maxima, pick_among, whole_numbers
from .counts import Counts, Floats, counts_at
from .estimate import as_typed
from .metrics import METRICS
from .prevalence import NEEDS_BOTH_CLASSES, Factors
from .ranking import Ranking, run_starts
from .steps import Steps

Holds = Callable[[Floats, Floats], np.ndarray]  # of TP and FP


@dataclass(frozen=True)
class Rules:
    """A looser threshold that adds only negatives is never better, so only the steps and the first row can win."""

    ranking: Ranking
    scores: Floats  # as the ranking stores them
    tp: Floats
    fp: Floats
    factors: Factors | None

    @classmethod
    def of(cls, ranking: Ranking, steps: Steps, prevalence: float | None = None) -> "Rules":
        scores, tp, fp, top = steps.scores, steps.tp, steps.fp, ranking.negatives.values[-1:]
        if len(top) and not (scores[:1] >= top).any():
            scores, tp, fp = np.append(top, scores), np.append(0.0, tp), np.append(ranking.negatives.reaching(top), fp)
        return cls(ranking, scores, tp, fp, Factors.of(steps.positives, steps.negatives, prevalence))

    def lowest_cost(self, cost_fp: float, cost_fn: float) -> Pick:
        if self.factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        positives, negatives = self.ranking.positives.total, self.ranking.negatives.total
        per_fp, per_fn = as_typed(cost_fp) * self.factors.negative, as_typed(cost_fn) * self.factors.positive
        worst = per_fp * max(negatives, 1) + per_fn * max(positives, 1)
        rough = np.append(0.0, float(per_fn / worst) * self.tp - float(per_fp / worst) * self.fp)
        near = np.flatnonzero(rough >= rough.max() - NEAR) - 1  # −1 flags nothing
        scores = np.where(near < 0, np.inf, self.scores[near])
        if not per_fp:
            scores = np.append(scores, self._run_after(len(self.scores) - 1)[1:])
        columns, (a, b) = (
            self.ranking.columns_at(thresholds := self.ranking.orient(scores)),
            _common_integers(per_fp, per_fn),
        )
        rows = exact_maxima(
            columns, np.zeros(len(scores)), lambda whole: (-a * whole.fp - b * whole.fn, np.ones_like(whole.fp))
        )
        best = counts_at(columns, rows[0])
        return pick_among(rows, thresholds, columns, (per_fp * best.fp + per_fn * best.fn) * best.total)

    def min_recall(self, target: float) -> Pick:
        if not (positives := self.ranking.positives.total):
            return Pick(reason="no actual positives")
        first = int(np.searchsorted(self.tp, math.ceil(as_typed(target) * positives)))
        return self._choose(self.scores[first : np.searchsorted(self.fp, self.fp[first], "right")][::-1], "recall")

    def min_specificity(self, target: float | Fraction) -> Pick:
        if not (negatives := self.ranking.negatives.total):
            return Pick(reason="no actual negatives")
        allowed = math.floor((1 - as_typed(target)) * negatives)
        return self._meet(lambda tp, fp: fp <= allowed, "specificity", "reaches this specificity")

    def min_precision(self, target: float) -> Pick:
        if self.factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        wanted = as_typed(target)
        holds = self._at_most(-(1 - wanted) * self.factors.positive, wanted * self.factors.negative, Fraction(0))
        return self._meet(holds, "precision", "reaches this precision")

    def max_flagged(self, share: Fraction) -> Pick:
        if self.factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        return self._meet(
            self._at_most(self.factors.positive, self.factors.negative, share), "flagged", "flags so few cases"
        )

    def assured_recall(self, target: float, confidence: float) -> Pick:
        positives = self.ranking.positives
        if k := assured_rank(positives.total, target, confidence):
            return self._choose(positives.at_ranks(np.array([k - 1])), "recall")
        if target == 1:
            return Pick(reason="no number of positives can assure a recall of 100%")
        needed = positives_needed(target, confidence)
        return Pick(reason=f"it takes at least {needed:,} positives to assure this, and there are {positives.total:,}")

    def _at_most(self, per_tp: Fraction, per_fp: Fraction, limit: Fraction) -> Holds:
        """Exactly where per_tp × TP + per_fp × FP <= limit."""
        a, b, c = _common_integers(per_tp, per_fp, limit)
        doubt = NEAR * float(abs(per_tp) * self.ranking.positives.total + per_fp * self.ranking.negatives.total)

        def holds(tp: Floats, fp: Floats) -> np.ndarray:
            excess = float(per_tp) * tp + float(per_fp) * fp - float(limit)
            found: np.ndarray = excess <= doubt
            close = np.flatnonzero(found & (excess >= -doubt))
            whole = whole_numbers(Counts(tp, fp, tp, fp), close)
            found[close] = a * whole.tp + b * whole.fp <= c
            return found

        return holds

    def _run_after(self, row: int) -> Floats:
        """A candidate's score, then those of the negatives between it and the next."""
        values = self.ranking.negatives.values
        start = np.searchsorted(values, self.scores[row + 1], "right") if row + 1 < len(self.scores) else 0
        between = values[start : np.searchsorted(values, self.scores[row])]
        return np.append(self.scores[row], between[run_starts(between)][::-1])

    def _meet(self, holds: Holds, measure: str, goal: str) -> Pick:
        """The highest recall on target or, failing that, nearest to it."""
        if not self.ranking.positives.total:
            return Pick(reason="no actual positives")
        if len(kept := np.flatnonzero(holds(self.tp, self.fp))):
            run = self._run_after(kept[-1])
            columns = self.ranking.columns_at(self.ranking.orient(run))
            return self._choose(run[holds(columns.tp, columns.fp)], measure)
        row = int(np.searchsorted(self.fp, self.fp[0], "right")) - 1 if measure == "specificity" else 0
        if measure == "precision":  # re-weighting keeps the order of precisions
            columns, precision = self.ranking.counts(self.tp, self.fp), METRICS["precision"]
            row = exact_maxima(columns, precision.quotient(columns), precision.exact_ratio)[-1]
        return Pick(reason=f"no threshold {goal}", nearest=self._choose(self.scores[row : row + 1], measure))

    def _choose(self, scores: Floats, measure: str) -> Pick:
        """The first of these equally good ones."""
        thresholds = self.ranking.orient(scores)
        choice = pick_among(np.arange(len(scores)), thresholds, self.ranking.columns_at(thresholds[:1]), None)
        counts = self.ranking.at(thresholds[0])
        shares = self.factors.shares(counts) if self.factors else counts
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
