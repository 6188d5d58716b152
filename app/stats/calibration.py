"""Whether scores that claim to be probabilities can be taken at their word."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from .counts import Counts, Floats
from .design import Design, Variance
from .estimate import Estimate, Interval, undefined
from .intervals import Confidence
from .measure import Measure
from .metrics import METRICS
from .ranking import Ranking, SortedScores
from .steps import PART_SIZE

_DEFINITIONS = (
    Measure(
        key="brier",
        name="Brier score",
        short="Brier",
        formula="Mean of (probability − outcome)², with outcomes 1 and 0",
        meaning="The mean squared error of the probabilities. Lower is better.",
        scale="number",
        span="0 to 1; lower is better",
    ),
    Measure(
        key="brier_baseline",
        name="Brier score to beat",
        short="Brier to beat",
        formula="prevalence × (1 − prevalence)",
        meaning="What you would score by giving every case the prevalence as its probability.",
        scale="number",
        span="0 to 0.25",
    ),
    Measure(
        key="log_loss",
        name="Log loss",
        short="Log loss",
        formula="Mean of −ln(the probability given to what happened)",
        meaning="Lower is better. It punishes confident mistakes far more than the Brier score does.",
        scale="number",
        span="0 or more; lower is better",
    ),
    Measure(
        key="intercept",
        name="Calibration intercept",
        short="Intercept",
        formula="a in logit P(positive) = a + logit(probability)",
        meaning="0 is ideal. Below 0 the probabilities are too high on the whole; above 0, too low.",
        scale="number",
        span="any number; 0 is ideal",
    ),
    Measure(
        key="slope",
        name="Calibration slope",
        short="Slope",
        formula="b in logit P(positive) = a + b × logit(probability)",
        meaning="1 is ideal. Below 1 the probabilities are too extreme; above 1, too timid.",
        scale="number",
        span="any number; 1 is ideal",
    ),
)
CALIBRATION_MEASURES = {measure.key: measure for measure in _DEFINITIONS}

DECISION_THRESHOLDS = np.arange(1, 100) / 100
EXTRA_CUTS = (0.2, 0.4, 0.6, 0.8)
SMALLEST_GROUP = 20
MOST_ITERATIONS = 100


@dataclass(frozen=True)
class Group:
    """One point of the reliability plot."""

    mean_probability: float
    cases: float
    positives: float
    observed: Estimate


@dataclass(frozen=True)
class NetBenefit:
    thresholds: Floats
    model: Floats
    treat_all: Floats


@dataclass(frozen=True)
class Calibration:
    measures: dict[str, Estimate]
    groups: tuple[Group, ...]
    net_benefit: NetBenefit
    certain: float  # cases given exactly 0 or 1


@dataclass(frozen=True)
class _Tally:
    """One class: its distinct probabilities (or their logits), highest first, and the cases at each."""

    values: Floats
    cases: Floats

    @classmethod
    def of(cls, scores: SortedScores) -> "_Tally":
        values, reaching = scores.distinct()
        return cls(values, np.diff(reaching, prepend=0.0))

    def at(self, value: float) -> int:
        return int(self.cases[self.values == value].sum())

    def parts(self) -> list["_Tally"]:
        runs = (slice(start, start + PART_SIZE) for start in range(0, len(self.values), PART_SIZE))
        return [_Tally(self.values[run], self.cases[run]) for run in runs]

    def finite_logits(self) -> "_Tally":
        inside = (self.values > 0) & (self.values < 1)
        return _Tally(scipy.special.logit(self.values[inside]), self.cases[inside])


def calibrate(ranking: Ranking, design: Design, rows: Floats | None, confidence: Confidence) -> Calibration:
    """For a ranking in which higher is positive and every score lies from 0 to 1. `rows` has each row's score."""
    rows = None if design.is_plain else rows
    positives, negatives = _Tally.of(ranking.positives), _Tally.of(ranking.negatives)
    total = ranking.positives.total + ranking.negatives.total
    squares = positives.cases @ (1 - positives.values) ** 2 + negatives.cases @ negatives.values**2
    baseline = ranking.positives.total * ranking.negatives.total / total**2
    measures = {"brier": Estimate(float(squares / total)), "brier_baseline": Estimate(baseline)}
    sure_and_right = positives.at(1) + negatives.at(0)
    if sure_and_wrong := positives.at(0) + negatives.at(1):
        reason = (
            f"a probability of exactly 0 or 1 proved wrong ({design.amount(sure_and_wrong):,.12g} of"
            f" {design.amount(total):,.12g} cases)"
        )
        measures |= dict.fromkeys(("log_loss", "intercept", "slope"), undefined(f"{reason}, so the loss is infinite"))
    else:
        likelihood = (
            scipy.special.xlogy(positives.cases, positives.values).sum()
            + scipy.special.xlog1py(negatives.cases, -negatives.values).sum()
        )
        measures["log_loss"] = Estimate(abs(float(likelihood)) / total)
        fit = partial(_fit, design=design, rows=rows, confidence=confidence)
        measures |= _line(positives.finite_logits(), negatives.finite_logits(), bool(sure_and_right), fit)
    groups = _groups(ranking, (positives, negatives), design, rows, confidence)
    return Calibration(measures, groups, net_benefit(ranking), design.amount(sure_and_right + sure_and_wrong))


def net_benefit(ranking: Ranking) -> NetBenefit:
    counts = ranking.columns_at(DECISION_THRESHOLDS)
    harm = DECISION_THRESHOLDS / (1 - DECISION_THRESHOLDS)
    model = (counts.tp - counts.fp * harm) / counts.total
    return NetBenefit(DECISION_THRESHOLDS, model, (counts.positives - counts.negatives * harm) / counts.total)


def _line(positives: _Tally, negatives: _Tally, has_certain: bool, fit: Callable[..., Estimate]) -> dict[str, Estimate]:
    """Intercept and slope. Correct certainties add nothing to the likelihood of a rising line, so they are omitted."""
    if not (len(positives.values) and len(negatives.values)):
        reason = "the fit needs a positive and a negative with probabilities strictly between 0 and 1"
        return dict.fromkeys(("intercept", "slope"), undefined(reason))
    intercept = fit(positives, negatives, 1)
    if positives.values[-1] >= negatives.values[0] or negatives.values[-1] >= positives.values[0]:
        slope = undefined("the two classes' probabilities do not overlap, so no finite slope fits best")
    else:
        slope = fit(positives, negatives, 2)
    if has_certain and slope.value is not None and slope.value <= 0:
        slope = undefined("the line falls, which the probabilities of exactly 0 or 1 rule out")
    return {"intercept": intercept, "slope": slope}


def _fit(
    positives: _Tally, negatives: _Tally, free: int, design: Design, rows: Floats | None, confidence: Confidence
) -> Estimate:
    """Logistic regression on the logit by damped Newton steps: the last of the first `free` of (intercept, slope)."""
    parts = [(sign, part) for sign, tally in ((1, positives), (-1, negatives)) for part in tally.parts()]

    def evaluate(line: Floats) -> tuple[float, Floats, Floats]:
        likelihood, gradient, information = 0.0, np.zeros(2), np.zeros(3)
        for sign, tally in parts:
            x, margin = tally.values, sign * (line[0] + line[1] * tally.values)
            # One exponential gives both the logistic function and its logarithm, without overflow.
            small = np.exp(-np.abs(margin))
            error = np.where(margin > 0, small, 1) / (1 + small)
            residual = tally.cases * error
            curvature = residual * (1 - error)
            likelihood += tally.cases @ (np.minimum(margin, 0) - np.log1p(small))
            gradient += sign * np.array([residual.sum(), residual @ x])
            information += [curvature.sum(), curvature @ x, (curvature * x) @ x]
        return likelihood, gradient[:free], information[[[0, 1], [1, 2]]][:free, :free]

    # A flat line is a start from which Newton's method is safe, however extreme the logits.
    line = np.array([0.0, 1.0] if free == 1 else [math.log(positives.cases.sum() / negatives.cases.sum()), 0.0])
    likelihood, gradient, information = evaluate(line)
    step = None
    for _ in range(MOST_ITERATIONS):
        if step is None:
            if not np.linalg.det(information) > 1e-300:
                break
            covariance = np.asarray(np.linalg.inv(information), np.float64)
            step = np.pad(covariance @ gradient, (0, 2 - free))
            if np.abs(step).max() <= 1e-7 * (1 + np.abs(line).max()):
                return _coefficient(line + step, covariance, design, rows, confidence)
            step /= max(1.0, np.abs(step).max() / (10 + np.abs(line).max()))
        trial = evaluate(line + step)
        if trial[0] >= likelihood - 1e-12 * abs(likelihood):
            line, step, (likelihood, gradient, information) = line + step, None, trial
        else:
            step /= 2
    return undefined("the fit did not converge")


def _coefficient(
    line: Floats, covariance: Floats, design: Design, rows: Floats | None, confidence: Confidence
) -> Estimate:
    """With weights or clusters, its variance comes from each row's influence rather than from the likelihood."""
    value, variance, method = float(line[len(covariance) - 1]), Variance(float(covariance[-1, -1]), 0.0), "Wald"
    if rows is not None:
        is_inside = (rows > 0) & (rows < 1)
        logits = scipy.special.logit(np.where(is_inside, rows, 0.5))
        fitted, (a, b, c) = (
            scipy.special.expit(line[0] + line[1] * logits),
            np.pad(covariance, (0, 1))[[0, 0, 1], [0, 1, 1]],
        )
        # A heavy row pulls the line towards itself, which hides its residual. This undoes that (HC3).
        leverage = (
            fitted
            * (1 - fitted)
            * (a + logits * (2 * b + c * logits))
            * (1 if design.weight is None else design.weight)
        )
        residuals = (design.truth - fitted) * is_inside / np.maximum(1 - leverage, 0.05)
        if not (found := design.variance(influence := residuals * np.polyval(covariance[-1][::-1], logits))):
            return Estimate(value, interval=Interval(method, reason=design.too_few))
        variance = replace(found, freedom=min(found.freedom, design.contributors(influence)))
        method = "Wald, with a sandwich variance"
    half = variance.critical(confidence.z) * (error := math.sqrt(variance.value))
    return Estimate(value, None, Interval(method, value - half, value + half), error)


def _groups(
    ranking: Ranking, tallies: tuple[_Tally, _Tally], design: Design, rows: Floats | None, confidence: Confidence
) -> tuple[Group, ...]:
    """Tenths of the cases, cut again at fixed probabilities so that a rare high-risk end still shows."""
    remaining = ranking.positives.total + ranking.negatives.total
    cuts = np.unique(np.append(ranking.flagging(np.ceil(np.arange(1, 10) * (remaining / 10))), EXTRA_CUTS))
    edges, smallest = [0.0], max(1, min(SMALLEST_GROUP, design.cases // 4)) * remaining / design.cases
    for cut, above in zip(cuts, ranking.columns_at(cuts).flagged, strict=True):
        if remaining - above >= smallest and above >= smallest:
            edges.append(cut)
            remaining = above
    counts = ranking.columns_at(np.array(edges))
    cases, hits = (-np.diff(column, append=0).astype(np.int64) for column in (counts.flagged, counts.tp))
    sums = sum(
        np.bincount(np.searchsorted(edges, tally.values, "right") - 1, tally.values * tally.cases, len(edges))
        for tally in tallies
    )
    spread = (
        None
        if rows is None
        else design.spread(2 * (np.searchsorted(edges, rows, "right") - 1) + ~design.truth, 2 * len(edges))
    )
    groups = []
    for index, (mean, n, k) in enumerate(zip((sums / cases).tolist(), cases.tolist(), hits.tolist(), strict=True)):
        observed = METRICS["precision"].estimate(
            Counts(k, n - k, 0, 0), 1.0, confidence, spread and spread.of_pair(index)
        )
        groups.append(Group(mean, design.amount(n), design.amount(k), observed))
    return tuple(groups)
