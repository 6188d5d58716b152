"""The intervals of the ROC AUC and of step average precision."""

import math
from dataclasses import dataclass

import scipy

from .allowances import Allowance
from .areas import step_precision_at
from .design import Design
from .estimate import Estimate, Interval
from .intervals import LOWER, ROUNDING_ERROR, UPPER, Confidence, bounded, proportion_limit, tail_beyond, wald
from .search import crossing
from .steps import Steps
from .variance import Variance

# With fewer cases than this out of order, the estimated variance is too often far too small.
FEWEST_FOR_LOGIT = 20
# With fewer than this, an area shows almost no variance at all.
FEWEST_WITH_VARIANCE = 2
CHANCE = 0.5


def has_few_out_of_order(area: float, smaller_class: float) -> bool:
    return smaller_class * min(area, 1 - area) < FEWEST_FOR_LOGIT


def variance_method(design: Design) -> str:
    """Whose variance of the ROC AUC this design takes."""
    return "Obuchowski" if design.is_clustered else "DeLong"


def unseen_cases(z: float) -> float:
    """How many heavy cases a limit supposes were not drawn. It is about two at 95%, which simulation finds enough."""
    return -0.6 * math.log(tail_beyond(z))


@dataclass(frozen=True)
class AucEvidence:
    """All that a ROC AUC's limits rest on, so that they can be had at any normal quantile z."""

    value: float
    variance: Variance
    positives: float  # effective numbers of rows
    negatives: float
    method: str = "DeLong"
    unseen_excess: float = 0.0  # the weight of an unseen case beyond a typical one's, as a share of its class

    @classmethod
    def of(cls, value: float, variance: Variance, design: Design) -> "AucEvidence":
        positives, negatives = design.classes
        excess = design.unseen_excess(0) + design.unseen_excess(1)
        return cls(value, variance, positives.effective, negatives.effective, variance_method(design), excess)

    @property
    def standard_error(self) -> float:
        return _standard_error(self.variance)

    def estimate(self, confidence: Confidence) -> Estimate:
        interval = self.symmetric(confidence) if confidence.is_conventional else self._interval(confidence.z)
        return Estimate(self.value, None, interval, self.standard_error)

    def symmetric(self, confidence: Confidence) -> Interval:
        """The conventional interval, which is pROC's."""
        return wald(self.value, self.standard_error, confidence, f"{self.method}, symmetric", floor=0.0)

    def limit(self, side: int, z: float) -> float:
        """On the logit scale, and out to Newcombe's score limit where few cases are out of order."""
        limits = [self.value]
        if _has_logit(self.value, self.variance):
            limits.append(_logit_limit(self.value, self.variance, side, z))
        if self._needs_score_method(z):
            limits.append(self._score_limit(side, z))
            limits.append(self._limit_by_chance(side, z))
        reach = abs((max(limits) if side == UPPER else min(limits)) - self.value)
        is_towards_chance = side * (CHANCE - self.value) > 0
        if is_towards_chance:
            reach = math.hypot(reach, self.move_by_unseen(unseen_cases(z)))
        return min(max(self.value + side * reach, 0.0), 1.0)

    def move_by_unseen(self, cases: float) -> float:
        """How far so many unseen heavy cases, at chance level, would move it."""
        added = self.unseen_excess * cases
        return abs(self.value - CHANCE) * added / (1 + added)

    def _interval(self, z: float) -> Interval:
        allowances = list(self.variance.allowances)
        method = f"{self.method}'s logit method"
        if self._needs_score_method(z):
            method = "Newcombe's score method"
            if _has_logit(self.value, self.variance):
                method = f"the outer limits of {self.method}'s logit and {method}s"
            side = LOWER if self.value > CHANCE else UPPER
            if side * (self._limit_by_chance(side, z) - self._score_limit(side, z)) > 0:
                allowances.append(Allowance.UNSEEN_AT_CHANCE)
        if self.unseen_excess:
            allowances.append(Allowance.UNSEEN_WEIGHT)
        return bounded(method, self.limit(LOWER, z), self.limit(UPPER, z)).allowing(allowances)

    def _sizes(self, z: float) -> tuple[float, float]:
        inflation = self.variance.inflation(z)
        return self.positives / inflation, self.negatives / inflation

    def _needs_score_method(self, z: float) -> bool:
        return not _has_logit(self.value, self.variance) or has_few_out_of_order(self.value, min(self._sizes(z)))

    def _score_limit(self, side: int, z: float) -> float:
        """Newcombe (2006), method 5."""
        m, n = self._sizes(z)
        h = max((m + n) / 2 - 1, 0)

        def excess(theta: float) -> float:
            spread = 1 + h * (1 - theta) / (2 - theta) + h * theta / (1 + theta)
            return abs(self.value - theta) - z * math.sqrt(theta * (1 - theta) * spread / (m * n))

        return crossing(excess, self.value, 1.0 if side == UPPER else 0.0)

    def _limit_by_chance(self, side: int, z: float) -> float:
        """However clean the sample, some share of the smaller class may be at chance level, and not have been drawn."""
        unseen_share = -math.expm1(math.log(tail_beyond(z)) / min(self._sizes(z)))
        return unseen_share / 2 if side == UPPER else 1 - unseen_share / 2


def for_average_precision(
    average: float, variance: Variance | None, steps: Steps, design: Design, confidence: Confidence
) -> Estimate:
    """On the logit scale, and out to Wilson's limits where few positives are out of order."""
    if variance is None:
        return Estimate(average, interval=Interval("linearised", reason=design.too_few))
    positives = design.classes[0].effective / variance.inflation(confidence.z)
    limits = []
    method = "Wilson's method"
    has_logit = _has_logit(average, variance)
    if has_logit:
        limits += [_logit_limit(average, variance, side, confidence.z) for side in (LOWER, UPPER)]
        method = "the linearised logit method"
    if not has_logit or has_few_out_of_order(average, positives):
        hits = average * positives
        misses = max(1 - average, 0) * positives
        limits += [
            proportion_limit(hits, misses, side, Confidence(confidence.level, "wilson")) for side in (LOWER, UPPER)
        ]
        if has_logit:
            method = "the outer limits of the linearised logit and Wilson's methods"
    low = min(limits)
    allowances = list(variance.allowances)
    fall = 0.0 if confidence.is_conventional else fall_by_unseen(average, steps, design, unseen_cases(confidence.z))
    if fall:
        low = average - math.hypot(average - low, fall)
        allowances.append(Allowance.UNSEEN_WEIGHT)
    return Estimate(average, None, bounded(method, low, max(limits)).allowing(allowances), _standard_error(variance))


def fall_by_unseen(average: float, steps: Steps, design: Design, cases: float) -> float:
    """How far so many unseen heavy cases of each class would lower average precision.

    Negatives count for their weight beyond a positive's, at the top of the ranking. Positives count for their weight
    beyond a typical one's, at the bottom.
    """
    positives, negatives = design.classes
    fall_by_negatives = 0.0
    if negatives.typical_weight > positives.typical_weight:
        added = (negatives.typical_weight - positives.typical_weight) * cases
        fall_by_negatives = max(average - step_precision_at(steps, added=added), 0.0)
    prevalence = steps.positives / (steps.positives + steps.negatives)
    added_share = design.unseen_excess(0) * cases
    fall_by_positives = max(average - prevalence, 0.0) * added_share / (1 + added_share)
    return math.hypot(fall_by_negatives, fall_by_positives)


def least_error(design: Design, *areas: float) -> float:
    """For near-perfect areas, how far one more subject at chance level would move them. For others, 0."""
    subjects = min(class_.effective / class_.worst_design_effect for class_ in design.classes)
    if all(subjects * min(area, 1 - area) < FEWEST_WITH_VARIANCE for area in areas):
        return CHANCE / subjects
    return 0.0


def _standard_error(variance: Variance) -> float:
    error = math.sqrt(variance.value)
    return error if error > ROUNDING_ERROR else 0.0


def _has_logit(area: float, variance: Variance) -> bool:
    return 0 < area < 1 and _standard_error(variance) > 0


def _logit_limit(area: float, variance: Variance, side: int, z: float) -> float:
    reach = variance.critical(z) * _standard_error(variance) / (area * (1 - area))
    return float(scipy.special.expit(scipy.special.logit(area) + side * reach))
