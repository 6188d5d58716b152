"""Thresholds that minimise a cost or meet a target."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import scipy

from .best import NEAR, Pick, as_integers, exact_maxima, near_the_top, pick_among
from .counts import Counts, Floats, counts_at
from .estimate import as_typed
from .metrics import METRICS, NEGATIVES, POSITIVES
from .prevalence import NEEDS_BOTH_CLASSES, Factors
from .ranking import Ranking, run_starts
from .search import first_where
from .steps import Steps

IsOnTarget = Callable[[Floats, Floats], np.ndarray]  # of TP and FP


@dataclass(frozen=True)
class Rules:
    """The rules for picking a threshold, and the candidates that they pick from, strictest first.

    A looser threshold that adds only negatives is never better, so the candidates are the steps and the first row.
    """

    ranking: Ranking
    scores: Floats  # as the ranking stores them
    tp: Floats
    fp: Floats
    factors: Factors | None  # None if a prevalence is stated and a class is absent

    @classmethod
    def of(cls, ranking: Ranking, steps: Steps, prevalence: float | None = None) -> "Rules":
        factors = Factors.of(steps.positives, steps.negatives, prevalence)
        if not _ranks_a_negative_first(ranking, steps):
            return cls(ranking, steps.scores, steps.tp, steps.fp, factors)
        top_score = np.array([ranking.negatives.values[-1]])
        scores = np.append(top_score, steps.scores)
        tp = np.append(0.0, steps.tp)
        fp = np.append(ranking.negatives.reaching(top_score), steps.fp)
        return cls(ranking, scores, tp, fp, factors)

    def lowest_cost(self, cost_fp: float, cost_fn: float) -> Pick:
        """The threshold with the lowest total cost, which may be to flag nothing."""
        if self.factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        per_fp = as_typed(cost_fp) * self.factors.negative
        per_fn = as_typed(cost_fn) * self.factors.positive
        whole_per_fp, whole_per_fn = _common_integers(per_fp, per_fn)

        def negated_cost(counts: Counts[Any]) -> tuple[Any, Any]:
            return -whole_per_fp * counts.fp - whole_per_fn * counts.fn, np.ones_like(counts.fp)

        thresholds = self.ranking.orient(self._nearly_cheapest(per_fp, per_fn))
        columns = self.ranking.columns_at(thresholds)
        all_alike = np.zeros(len(thresholds))  # since floats cannot tell these apart
        rows = exact_maxima(columns, all_alike, negated_cost)
        best = counts_at(columns, rows[0])
        cost_per_case = per_fp * best.fp + per_fn * best.fn
        return pick_among(rows, thresholds, columns, cost_per_case * best.total)

    def min_recall(self, target: float) -> Pick:
        """The fewest false positives at this recall or more and, among those, the highest recall."""
        positives = self.ranking.positives.total
        if not positives:
            return Pick(reason=POSITIVES.reason)
        tp_needed = math.ceil(as_typed(target) * positives)
        first = np.searchsorted(self.tp, tp_needed)
        first_with_more_fp = np.searchsorted(self.fp, self.fp[first], "right")
        loosest_first = np.flip(self.scores[first:first_with_more_fp])
        return self._pick_first(loosest_first, "recall")

    def min_specificity(self, target: float | Fraction) -> Pick:
        """The highest recall at this specificity or more."""
        negatives = self.ranking.negatives.total
        if not negatives:
            return Pick(reason=NEGATIVES.reason)
        fp_allowed = math.floor((1 - as_typed(target)) * negatives)
        return self._highest_recall(lambda tp, fp: fp <= fp_allowed, "specificity", "reaches this specificity")

    def min_precision(self, target: float) -> Pick:
        """The highest recall at this precision or more."""
        if self.factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        # TP / (TP + FP) ≥ wanted, rearranged as −(1 − wanted) × TP + wanted × FP ≤ 0.
        wanted = as_typed(target)
        per_tp = -(1 - wanted) * self.factors.positive
        per_fp = wanted * self.factors.negative
        is_precise_enough = self._at_most(per_tp, per_fp, Fraction(0))
        return self._highest_recall(is_precise_enough, "precision", "reaches this precision")

    def max_flagged(self, share: Fraction) -> Pick:
        """The highest recall that flags at most this share of the cases."""
        if self.factors is None:
            return Pick(reason=NEEDS_BOTH_CLASSES)
        flags_few_enough = self._at_most(self.factors.positive, self.factors.negative, share)
        return self._highest_recall(flags_few_enough, "flagged", "flags so few cases")

    def assured_recall(self, target: float, confidence: float) -> Pick:
        """The strictest threshold whose recall in the population reaches the target, with this confidence."""
        positives = self.ranking.positives
        rank = assured_rank(positives.total, target, confidence)
        if rank:
            return self._pick_first(positives.at_ranks(np.array([rank - 1])), "recall")
        if target == 1:
            return Pick(reason="no number of positives can assure a recall of 100%")
        needed = positives_needed(target, confidence)
        return Pick(reason=f"it takes at least {needed:,} positives to assure this, and there are {positives.total:,}")

    def _nearly_cheapest(self, per_fp: Fraction, per_fn: Fraction) -> Floats:
        """The scores whose cost is within rounding of the lowest, strictest first. Infinity flags nothing."""
        worst_cost = per_fp * max(self.ranking.negatives.total, 1) + per_fn * max(self.ranking.positives.total, 1)
        # What each candidate saves over flagging nothing, which is put first, as a share of the worst cost.
        savings = np.append(0.0, float(per_fn / worst_cost) * self.tp - float(per_fp / worst_cost) * self.fp)
        candidates = near_the_top(savings) - 1
        flags_nothing = candidates < 0
        scores = np.where(flags_nothing, np.inf, self.scores[candidates])
        if not per_fp:  # false positives are free, so every looser threshold is as good as the last candidate
            scores = np.append(scores, self._negatives_after(len(self.scores) - 1))
        return scores

    def _at_most(self, per_tp: Fraction, per_fp: Fraction, limit: Fraction) -> IsOnTarget:
        """An exact test of per_tp × TP + per_fp × FP ≤ limit. Floats settle all but the close calls."""
        whole_per_tp, whole_per_fp, whole_limit = _common_integers(per_tp, per_fp, limit)
        doubt = NEAR * float(abs(per_tp) * self.ranking.positives.total + per_fp * self.ranking.negatives.total)

        def is_on_target(tp: Floats, fp: Floats) -> np.ndarray:
            excess = float(per_tp) * tp + float(per_fp) * fp - float(limit)
            holds: np.ndarray = excess <= doubt
            close = np.flatnonzero(holds & (excess >= -doubt))
            holds[close] = whole_per_tp * as_integers(tp[close]) + whole_per_fp * as_integers(fp[close]) <= whole_limit
            return holds

        return is_on_target

    def _negatives_after(self, candidate: int) -> Floats:
        """The distinct scores of the negatives between a candidate and the next, strictest first."""
        negatives = self.ranking.negatives.values
        is_last = candidate == len(self.scores) - 1
        start = 0 if is_last else np.searchsorted(negatives, self.scores[candidate + 1], "right")
        stop = np.searchsorted(negatives, self.scores[candidate])
        between = negatives[start:stop]
        distinct: Floats = between[run_starts(between)]
        return np.flip(distinct)

    def _highest_recall(self, is_on_target: IsOnTarget, measure: str, goal: str) -> Pick:
        """The highest recall on target or, failing that, the reason and the candidate nearest to the target."""
        if not self.ranking.positives.total:
            return Pick(reason=POSITIVES.reason)
        on_target = np.flatnonzero(is_on_target(self.tp, self.fp))
        if not len(on_target):
            nearest = self.scores[self._best_by(measure)]
            return Pick(reason=f"no threshold {goal}", nearest=self._pick_first(np.array([nearest]), measure))
        loosest = on_target[-1]
        same_recall = np.append(self.scores[loosest], self._negatives_after(loosest))
        columns = self.ranking.columns_at(self.ranking.orient(same_recall))
        return self._pick_first(same_recall[is_on_target(columns.tp, columns.fp)], measure)

    def _best_by(self, measure: str) -> int:
        """The candidate that does best by a measure and, among equals, has the highest recall."""
        if measure == "specificity":
            return int(np.searchsorted(self.fp, self.fp[0], "right")) - 1
        if measure == "precision":  # re-weighting keeps the order of precisions, so it can be left out
            precision = METRICS["precision"]
            columns = self.ranking.counts(self.tp, self.fp)
            return int(exact_maxima(columns, precision.quotient(columns), precision.exact_ratio)[-1])
        return 0  # the strictest flags the fewest

    def _pick_first(self, scores: Floats, measure: str) -> Pick:
        """The first of these equally good scores. Its value is `measure`: a metric's key, or "flagged"."""
        thresholds = self.ranking.orient(scores)
        first_row = self.ranking.columns_at(thresholds[:1])
        pick = pick_among(np.arange(len(scores)), thresholds, first_row, value=None)
        counts = counts_at(first_row, 0)
        shares = self.factors.shares(counts) if self.factors else counts
        value = shares.flagged if measure == "flagged" else METRICS[measure].value(shares)
        return replace(pick, value=value)


def _ranks_a_negative_first(ranking: Ranking, steps: Steps) -> bool:
    """Whether some negative scores above every positive, so that the table's first row is not a step."""
    if not len(ranking.negatives.values):
        return False
    return not len(steps.scores) or bool(ranking.negatives.values[-1] > steps.scores[0])


def _common_integers(*fractions: Fraction) -> list[int]:
    """Whole numbers in the same proportions."""
    scale = math.lcm(*(fraction.denominator for fraction in fractions))
    return [int(fraction * scale) for fraction in fractions]


def assured_rank(positives: int, target: float, confidence: float) -> int:
    """The rank, from 1 at the weakest, of the positive whose score assures a recall. 0 if none does.

    It is the largest k with P(Binomial(positives, 1 − target) < k) ≤ 1 − confidence (Tong and others 2018).
    """
    miss_rate = float(1 - as_typed(target))
    risk = float(1 - as_typed(confidence))

    def is_too_risky(rank: int) -> bool:
        chance_of_falling_short = scipy.special.betaincc(rank, positives - rank + 1, miss_rate)
        return bool(chance_of_falling_short > risk * (1 + NEAR))

    return first_where(is_too_risky, range(1, positives + 1)) - 1


def positives_needed(target: float, confidence: float) -> int:
    """The fewest positives whose weakest assures the target: target^n ≤ 1 − confidence."""
    return max(1, math.ceil(math.log1p(-confidence) / math.log(target) * (1 - NEAR)))
