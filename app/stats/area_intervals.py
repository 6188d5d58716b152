"""The intervals of the ROC AUC and of step average precision."""

import math
from collections.abc import Callable
from dataclasses import replace

import scipy

from .areas import step_precision_at
from .design import Design, Variance
from .estimate import Estimate, Interval
from .intervals import Confidence, bounded, edge, proportion_limit
from .steps import Steps

# With fewer cases than this out of order, the estimated variance is too often far too small.
FEWEST_FOR_LOGIT = 20
SYMMETRIC_METHOD = "DeLong, symmetric"
_NOISE = 1e-30


def for_auc(auc: float, variance: Variance | None, design: Design, confidence: Confidence) -> Estimate:
    name = "Obuchowski" if design.is_clustered else "DeLong"
    if variance is None:
        return Estimate(auc, interval=Interval(name, reason=design.too_few))
    m, n = (one.effective / variance.inflation(confidence.z) for one in design.classes)

    def score_limits() -> tuple[float, float]:
        h = max((m + n) / 2 - 1, 0)

        def is_plausible(theta: float) -> bool:
            spread = 1 + h * (1 - theta) / (2 - theta) + h * theta / (1 + theta)
            return (auc - theta) ** 2 <= confidence.z**2 * theta * (1 - theta) * spread / (m * n)

        # However clean the sample, this share of the smaller class may be at chance level, and not have been drawn.
        unseen = -math.expm1(math.log(confidence.tail) / min(m, n))
        return min(edge(is_plausible, auc, 0.0), 1 - unseen / 2), max(edge(is_plausible, auc, 1.0), unseen / 2)

    return _widened(auc, variance, min(m, n), confidence, (f"{name}'s logit", "Newcombe's score"), score_limits)


def for_average_precision(
    average: float, variance: Variance | None, steps: Steps, design: Design, confidence: Confidence
) -> Estimate:
    if variance is None:
        return Estimate(average, interval=Interval("linearised", reason=design.too_few))
    size, wilson = (
        design.classes[0].effective / variance.inflation(confidence.z),
        Confidence(confidence.level, "wilson"),
    )

    def score_limits() -> tuple[float, float]:
        low, high = (proportion_limit(average * size, max(1 - average, 0) * size, side, wilson) for side in (-1, 1))
        return low, high

    found = _widened(average, variance, size, confidence, ("the linearised logit", "Wilson's"), score_limits)
    # About two unseen cases at 95%, which the simulation finds enough.
    if not (fall := unseen_fall(average, steps, design, -0.6 * math.log(confidence.tail))) or not found.interval:
        return found
    low = average - math.hypot(average - (found.low or 0), fall)
    return replace(
        found, interval=bounded(f"{found.interval.method}, allowing for unseen weight", low, found.high or 1)
    )


def unseen_fall(average: float, steps: Steps, design: Design, cases: float) -> float:
    """Where negatives weigh more than positives, a few that were not sampled could outweigh the top of the ranking.

    This is by how much so many would lower average precision, for their weight beyond a positive's.
    """
    positives, negatives = design.classes
    if (excess := (negatives.typical - positives.typical) * cases) <= 0:
        return 0.0
    return max(average - step_precision_at(steps, added=excess), 0.0)


def least_error(design: Design, *areas: float) -> float:
    """Near-perfect areas show almost no variance. This is how far one more case, at chance level, would move them."""
    size = min(one.effective / one.lump for one in design.classes)
    return 0.5 / size if all(size * min(area, 1 - area) < FEWEST_FOR_LOGIT / 10 for area in areas) else 0.0


def _widened(
    area: float,
    variance: Variance,
    size: float,
    confidence: Confidence,
    names: tuple[str, str],
    score_limits: Callable[[], tuple[float, float]],
) -> Estimate:
    """On the logit scale, and out to the limits of a score method where few cases are out of order."""
    error = math.sqrt(variance.value) if variance.value > _NOISE else 0.0
    if not (error and 0 < area < 1):
        return Estimate(area, None, bounded(f"{names[1]} method", *score_limits()), error)
    half = variance.critical(confidence.z) * error / (area * (1 - area))
    low, high = (float(scipy.special.expit(scipy.special.logit(area) + side * half)) for side in (-1, 1))
    if size * min(area, 1 - area) >= FEWEST_FOR_LOGIT:
        return Estimate(area, None, bounded(f"{names[0]} method", low, high), error)
    score_low, score_high = score_limits()
    method = f"the outer limits of {names[0]} and {names[1]} methods"
    return Estimate(area, None, bounded(method, min(low, score_low), max(high, score_high)), error)


def symmetric(auc: Estimate, confidence: Confidence) -> Interval:
    """pROC's."""
    if not (auc.standard_error and auc.value is not None):
        return Interval(
            SYMMETRIC_METHOD, reason=(auc.interval and auc.interval.reason) or "the estimated variance is zero"
        )
    half = confidence.z * auc.standard_error
    return bounded(SYMMETRIC_METHOD, auc.value - half, auc.value + half)
