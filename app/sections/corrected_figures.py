"""The corrected share of positives of some rows, and the difference between two groups', under each answer."""

import math
from dataclasses import dataclass

from ..stats.counts import Floats
from ..stats.design import TOO_FEW_SUBJECTS
from ..stats.differences import Difference, by_inversion, interval_of, square_and_add
from ..stats.estimate import Estimate, undefined
from ..stats.intervals import UPPER, Confidence
from ..stats.rates import Proportion, proportion_of
from ..stats.true_prevalence import KnownTest
from ..study import Scored
from .between_rows import correlation, rate_totals
from .point import Point, metrics_at
from .threshold import Basis

NO_ROWS = "there are no rows without a label"
NO_BETTER_THAN_CHANCE = "the labelled rows do not show that the test is better than chance"
CHOSEN_HERE = "the threshold was chosen on the labelled rows, which flatters its rates; give a number instead"


@dataclass(frozen=True)
class CorrectedShare:
    """Of all the rows, or of one group's."""

    rows: int  # the cases that it describes
    flagged: float | None  # the share of them that the test calls positive
    prevalence: Estimate


@dataclass(frozen=True)
class Found:
    """A share, with what its difference from another needs."""

    share: CorrectedShare
    score: Scored | None = None
    subject_totals: Floats | None = None
    flagged: Proportion | None = None


@dataclass(frozen=True)
class ByClass:
    """The share among the rows with no label, from the rates of all the labelled ones."""

    limit: float
    confidence: Confidence
    test: KnownTest | None
    reason: str  # why there is no `test`

    @classmethod
    def of(cls, point: Point, confidence: Confidence) -> "ByClass":
        metrics = point.metrics
        j = metrics["youden_j"]
        if point.threshold and point.threshold.basis is not Basis.FIXED:
            return cls(point.limit, confidence, None, CHOSEN_HERE)
        if j.low is None or j.high is None or j.low <= 0:
            return cls(point.limit, confidence, None, NO_BETTER_THAN_CHANCE)
        recall = proportion_of("recall", metrics.counts, metrics.spread, confidence)
        specificity = proportion_of("specificity", metrics.counts, metrics.spread, confidence)
        assert recall
        assert specificity
        return cls(point.limit, confidence, KnownTest(recall, specificity, (j.low, j.high), confidence), "")

    def find(self, labelled: Scored, unlabelled: Scored) -> Found:
        if not unlabelled.design.cases:
            return Found(CorrectedShare(0, None, undefined(NO_ROWS)))
        # These rows are ranked as if all were positive, so the share that is flagged is their recall.
        counts, spread = unlabelled.at(self.limit)
        flagged = proportion_of("recall", counts, spread, self.confidence)
        prevalence = undefined(self.reason or TOO_FEW_SUBJECTS)
        if self.test and flagged:
            prevalence = self.test.prevalence(flagged)
        share = CorrectedShare(unlabelled.design.cases, counts.flagged / counts.total, prevalence)
        return Found(share, unlabelled, rate_totals(unlabelled, "recall", counts, self.limit), flagged)

    def difference(self, first: Found, second: Found) -> Difference:
        if not (self.test and first.flagged and second.flagged):
            return _undefined_difference(first, second)
        return self.test.difference(first.flagged, second.flagged, _correlation(first, second))


@dataclass(frozen=True)
class ByResult:
    """The share among all the rows, which is the prevalence of the re-weighted labelled ones."""

    limit: float
    confidence: Confidence

    def find(self, labelled: Scored, unlabelled: Scored) -> Found:
        rows = labelled.reweighting.cases if labelled.reweighting else labelled.design.cases
        if labelled.reweighting and labelled.reweighting.gap:
            return Found(CorrectedShare(rows, None, undefined(labelled.reweighting.gap)))
        metrics = metrics_at(labelled, self.limit, 1.0, self.confidence)
        counts = metrics.counts
        share = CorrectedShare(rows, counts.flagged / counts.total if rows else None, metrics["prevalence"])
        return Found(share, labelled, rate_totals(labelled, "prevalence", counts, self.limit))

    def difference(self, first: Found, second: Found) -> Difference:
        limits = [_ScaledLimits.of(found.share.prevalence, self.confidence) for found in (first, second)]
        if not (limits[0] and limits[1]):
            return _undefined_difference(first, second)
        gap = limits[0].value - limits[1].value
        reach = square_and_add(limits[0], limits[1], _correlation(first, second))
        interval = interval_of(gap, reach, self.confidence, "square-and-add of each share's limits")
        return by_inversion(gap, reach, interval, self.confidence)


@dataclass(frozen=True)
class _ScaledLimits:
    """An estimate whose limits at another level are taken to lie in proportion to the normal quantile."""

    value: float
    fall: float  # for each unit of z
    rise: float

    @classmethod
    def of(cls, estimate: Estimate, confidence: Confidence) -> "_ScaledLimits | None":
        value, low, high = estimate.value, estimate.low, estimate.high
        if value is None or low is None or high is None:
            return None
        return cls(value, (value - low) / confidence.z, (high - value) / confidence.z)

    def limit(self, side: int, z: float) -> float:
        return self.value + math.copysign(z, side) * (self.rise if side == UPPER else self.fall)


def _undefined_difference(first: Found, second: Found) -> Difference:
    return Difference(None, reason=first.share.prevalence.reason or second.share.prevalence.reason or TOO_FEW_SUBJECTS)


def _correlation(first: Found, second: Found) -> float:
    assert first.score
    assert second.score
    return correlation((first.score, second.score), (first.subject_totals, second.subject_totals))
