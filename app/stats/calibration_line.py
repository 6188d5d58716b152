"""The calibration intercept and slope: logistic regressions of the outcome on the probability's logit (Cox 1958)."""

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy

from .allowances import Allowance
from .counts import Floats
from .design import Design
from .estimate import Estimate, Interval, undefined
from .intervals import Confidence
from .ranking import SortedScores
from .steps import PART_SIZE
from .variance import Variance

MOST_ITERATIONS = 100
_LEAST_UNEXPLAINED = 0.05  # 1 − leverage is held above this, so that no single row makes the variance infinite
_SINGULAR = 1e-300  # a determinant no greater than this
_SETTLED = 1e-7  # a step this small, beside the coefficients, ends the fit
_LONGEST_STEP = 10  # beyond the size of the coefficients
_ROUNDING = 1e-12  # a likelihood that falls by only this share has not fallen
# How many coefficients are free. With one, the slope is held at 1.
_INTERCEPT = 1
_SLOPE = 2


@dataclass(frozen=True)
class Tally:
    """One class: its distinct probabilities (or their logits), highest first, and the cases at each."""

    values: Floats
    cases: Floats
    factor: float  # what each case counts for at a stated prevalence, or else 1

    @classmethod
    def of(cls, scores: SortedScores, factor: float) -> "Tally":
        values, reaching = scores.distinct()
        return cls(values, np.diff(reaching, prepend=0.0), factor)

    def at(self, value: float) -> int:
        return int(self.cases[self.values == value].sum())

    def parts(self) -> list["Tally"]:
        runs = (slice(start, start + PART_SIZE) for start in range(0, len(self.values), PART_SIZE))
        return [Tally(self.values[run], self.cases[run], self.factor) for run in runs]

    def finite_logits(self) -> "Tally":
        is_inside = (self.values > 0) & (self.values < 1)
        return Tally(scipy.special.logit(self.values[is_inside]), self.cases[is_inside], self.factor)


@dataclass(frozen=True)
class _Likelihood:
    """At one line: the log-likelihood, and its derivatives by the free coefficients."""

    value: float
    gradient: Floats
    information: Floats


@dataclass(frozen=True)
class CalibrationLine:
    """The tallies hold logits. Certainties that proved right add nothing to a rising line, and are not among them."""

    positives: Tally
    negatives: Tally
    design: Design
    rows: Floats | None  # each row's probability, with weights or clusters
    is_reweighted: bool  # to a stated prevalence

    def estimates(self, has_certainties: bool, confidence: Confidence) -> dict[str, Estimate]:
        positives = self.positives.values
        negatives = self.negatives.values
        if not (len(positives) and len(negatives)):
            reason = "the fit needs a positive and a negative with probabilities strictly between 0 and 1"
            return dict.fromkeys(("intercept", "slope"), undefined(reason))
        if positives[-1] >= negatives[0] or negatives[-1] >= positives[0]:
            slope = undefined("the two classes' probabilities do not overlap, so no finite slope fits best")
        else:
            slope = self._fit(_SLOPE, confidence)
        if has_certainties and slope.value is not None and slope.value <= 0:
            slope = undefined("the line falls, which the probabilities of exactly 0 or 1 rule out")
        return {"intercept": self._fit(_INTERCEPT, confidence), "slope": slope}

    def _fit(self, free: int, confidence: Confidence) -> Estimate:
        """The last free coefficient, by damped Newton steps."""
        line = np.array([0.0, 1.0])
        if free == _SLOPE:
            # A flat line is a start from which Newton's method is safe, however extreme the logits.
            positives, negatives = (tally.factor * tally.cases.sum() for tally in (self.positives, self.negatives))
            line = np.array([math.log(positives / negatives), 0.0])
        current = self._likelihood(line, free)
        step = None
        for _ in range(MOST_ITERATIONS):
            if step is None:
                if not np.linalg.det(current.information) > _SINGULAR:
                    break
                covariance = np.asarray(np.linalg.inv(current.information), np.float64)
                step = np.pad(covariance @ current.gradient, (0, 2 - free))
                if np.abs(step).max() <= _SETTLED * (1 + np.abs(line).max()):
                    return self._coefficient(line + step, covariance, confidence)
                step /= max(1.0, np.abs(step).max() / (_LONGEST_STEP + np.abs(line).max()))
            trial = self._likelihood(line + step, free)
            if trial.value >= current.value - _ROUNDING * abs(current.value):
                line = line + step
                current = trial
                step = None
            else:
                step /= 2
        return undefined("the fit did not converge")

    def _likelihood(self, line: Floats, free: int) -> _Likelihood:
        value = 0.0
        gradient = np.zeros(2)
        information = np.zeros((2, 2))
        for sign, tally in ((1, self.positives), (-1, self.negatives)):
            for part in tally.parts():
                logits = part.values
                cases = part.factor * part.cases
                margin = sign * (line[0] + line[1] * logits)
                # One exponential gives both the logistic function and its logarithm, without overflow.
                small = np.exp(-np.abs(margin))
                error = np.where(margin > 0, small, 1) / (1 + small)
                residual = cases * error
                curvature = residual * (1 - error)
                mixed = curvature @ logits
                value += cases @ (np.minimum(margin, 0) - np.log1p(small))
                gradient += sign * np.array([residual.sum(), residual @ logits])
                information += [[curvature.sum(), mixed], [mixed, (curvature * logits) @ logits]]
        return _Likelihood(value, gradient[:free], information[:free, :free])

    def _coefficient(self, line: Floats, covariance: Floats, confidence: Confidence) -> Estimate:
        value = float(line[len(covariance) - 1])
        method = "Wald"
        allowances = []
        variance: Variance | None = Variance(float(covariance[-1, -1]), 0.0)
        if self.rows is not None or self.is_reweighted:
            method = "Wald, with a sandwich variance corrected for leverage (HC3)"
            variance = self._sandwich(line, covariance)
        if variance is None:
            return Estimate(value, interval=Interval(method, reason=self.design.too_few))
        if variance.freedom < math.inf:
            method += f" and Student's t on {variance.freedom:,.1f} degrees of freedom"
        error = math.sqrt(variance.value)
        expected_error = self._expected_error(line, covariance)
        if expected_error > error:
            error = expected_error
            allowances.append(Allowance.UNSEEN_OUTCOMES)
        reach = variance.critical(confidence.z) * error
        return Estimate(value, None, Interval(method, value - reach, value + reach).allowing(allowances), error)

    def _expected_error(self, line: Floats, covariance: Floats) -> float:
        """The standard error if each row's class were drawn again by the fitted line, or 0 if weights go by class.

        Where few heavy rows are positive, none may have been seen, and the sandwich knows only of those that were.
        """
        heaviest = self.design.heaviest
        if heaviest is None or heaviest.weights_go_by_class:
            return 0.0
        design, logits, is_inside = self._sample()
        assert design.weight is not None
        fitted = scipy.special.expit(line[0] + line[1] * logits)
        # A stated prevalence gives the classes different factors, and the fitted chance is after those.
        chance_in_sample = fitted / self.positives.factor
        chance_in_sample /= chance_in_sample + (1 - fitted) / self.negatives.factor
        mean_square = chance_in_sample * (self.positives.factor * (1 - fitted)) ** 2
        mean_square += (1 - chance_in_sample) * (self.negatives.factor * fitted) ** 2
        squares = mean_square * (_effect_of_residual(covariance, logits) * design.weight) ** 2
        if design.count is not None:
            squares *= design.count
        return math.sqrt(squares.sum(where=is_inside))

    def _sandwich(self, line: Floats, covariance: Floats) -> Variance | None:
        """The variance from each row's influence, since the likelihood does not describe how the rows were drawn."""
        design, logits, is_inside = self._sample()
        factor = np.where(design.truth, self.positives.factor, self.negatives.factor)
        weight = factor if design.weight is None else factor * design.weight
        fitted = scipy.special.expit(line[0] + line[1] * logits)
        (of_intercept, mixed), (_, of_slope) = np.pad(covariance, (0, 2 - len(covariance)))
        # A heavy row pulls the line towards itself, which hides its residual. This undoes that.
        leverage = weight * fitted * (1 - fitted) * (of_intercept + logits * (2 * mixed + of_slope * logits))
        residuals = np.where(is_inside, design.truth - fitted, 0.0) / np.maximum(1 - leverage, _LEAST_UNEXPLAINED)
        influence = factor * residuals * _effect_of_residual(covariance, logits)
        if self.is_reweighted:
            # Each class's total is then fixed, so a case counts only by how it differs from its class.
            for is_in_class in (design.truth, ~design.truth):
                mass = None if design.mass is None else design.mass[is_in_class]
                influence[is_in_class] -= np.average(influence[is_in_class], weights=mass)
        variance = design.variance(influence)
        if variance is None or not (self.is_reweighted or design.weight is not None):
            return variance
        return replace(variance, freedom=min(variance.freedom, design.contributors(influence)))

    def _sample(self) -> tuple[Design, Floats, np.ndarray]:
        """A design, the logit of each of its rows, and whether that is finite. Plain cases need only the tallies."""
        if self.rows is not None:
            is_inside = (self.rows > 0) & (self.rows < 1)
            return self.design, scipy.special.logit(np.where(is_inside, self.rows, 0.5)), is_inside
        truth = []
        logits = []
        cases = []
        is_finite = []
        for is_positive, tally, class_ in zip(
            (True, False), (self.positives, self.negatives), self.design.classes, strict=True
        ):
            certainties = class_.cases - tally.cases.sum()
            truth.append(np.full(len(tally.values) + 1, is_positive))
            logits.append(np.append(tally.values, 0.0))
            cases.append(np.append(tally.cases, certainties))
            is_finite.append(np.arange(len(tally.values) + 1) < len(tally.values))
        design = replace(self.design, truth=np.concatenate(truth), count=np.concatenate(cases))
        return design, np.concatenate(logits), np.concatenate(is_finite)


def _effect_of_residual(covariance: Floats, logits: Floats) -> Floats:
    """How far a residual of 1, at each logit, moves the last free coefficient."""
    highest_power_first = np.flip(covariance[-1])
    effects: Floats = np.polyval(highest_power_first, logits)
    return effects
