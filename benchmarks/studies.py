"""Made-up studies for the simulation: how scores are shaped, and how cases are sampled."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr, ndtri

from fourfold.cases import Cases, Groups, Score
from fourfold.stats.counts import Floats

RATING_CUTS = np.array([-0.5, 0.5, 1.5, 2.5])
Shape = Callable[[np.random.Generator, np.ndarray, float], Floats]  # scores with an AUC, for some true labels


def _normal(rng: np.random.Generator, truth: np.ndarray, auc: float, spread: float = 1.0) -> Floats:
    return np.asarray(rng.normal(truth * ndtri(auc) * math.hypot(1, spread), np.where(truth, spread, 1)))


@cache
def _rated_mean(auc: float) -> float:
    def area(mean: float) -> float:
        positive, negative = (np.diff(ndtr(RATING_CUTS - one), prepend=0, append=1) for one in (mean, 0))
        return float(positive @ (np.cumsum(negative) - negative / 2))

    return float(brentq(lambda mean: area(mean) - auc, 0, 10))


SHAPES: dict[str, Shape] = {
    "normal": _normal,
    "positives twice as spread": lambda rng, truth, auc: _normal(rng, truth, auc, 2),
    "exponential": lambda rng, truth, auc: rng.exponential(np.where(truth, auc / (1 - auc), 1)),
    "some positives like negatives": lambda rng, truth, auc: rng.normal(
        20.0 * truth * (rng.random(len(truth)) < 2 * auc - 1)
    ),
    "five ratings": lambda rng, truth, auc: np.digitize(rng.normal(truth * _rated_mean(auc)), RATING_CUTS).astype(
        float
    ),
}


@dataclass(frozen=True)
class OneScore:
    """Independent cases in classes of fixed size."""

    shape: str
    positives: int
    negatives: int
    auc: float
    design, is_null = "Independent", False

    def draw(self, rng: np.random.Generator, times: int = 1) -> Cases:
        truth = np.repeat([True, False], [self.positives * times, self.negatives * times])
        return Cases(truth, (Score("a", SHAPES[self.shape](rng, truth, self.auc)),))


WEIGHTS: dict[str, Callable[[np.random.Generator, np.ndarray], Floats]] = {
    "one negative in 50 kept": lambda rng, truth: np.where(truth, 1.0, 50.0),
    "log-normal": lambda rng, truth: rng.lognormal(0, 0.7, len(truth)),
    "a tenth of negatives heavy": lambda rng, truth: np.where(~truth & (rng.random(len(truth)) < 0.1), 10.0, 1.0),
}


@dataclass(frozen=True)
class TwoScores:
    """Two correlated scores in two groups. Unless `is_null`, the first is weaker in the second group."""

    subjects: int
    prevalence: float
    auc: float
    is_null: bool
    weights: str | None = None
    rows: int = 1  # for each subject, on average
    is_tied: bool = False

    @property
    def design(self) -> str:
        return "Clustered" if self.rows > 1 else "Weighted" if self.weights else "Independent"

    def draw(self, rng: np.random.Generator, times: int = 1) -> Cases:
        subjects = self.subjects * times
        subject = np.repeat(np.arange(subjects), rng.integers(1, 2 * self.rows, subjects))

        def noise() -> Floats:
            """Half of its variance is the subject's."""
            return (rng.standard_normal(subjects)[subject] + rng.standard_normal(len(subject))) / math.sqrt(2)

        truth, group, shared = noise() < ndtri(self.prevalence), subject % 2, noise()
        gap, scores = ndtri(self.auc) * math.sqrt(2), []
        for name, strength in (("a", 1 - 0.3 * group * (not self.is_null)), ("b", 1)):
            latent = truth * gap * strength + (shared + noise()) / math.sqrt(2) - gap / 2 - 0.25
            scores.append(Score(name, expit(latent.round() if self.is_tied else latent)))
        return Cases(
            truth,
            tuple(scores),
            weight=WEIGHTS[self.weights](rng, truth) if self.weights else None,
            cluster=subject if self.rows > 1 else None,
            groups=Groups(group.astype(np.uint16), ("1", "2"), (0, 0), None),
        )


Setting = OneScore | TwoScores
_CLASS_SIZES = ((10, 10), (30, 30), (100, 100), (10, 500), (30, 1500))
_TESTS = ((0.75, True), (0.75, False), (0.95, True), (0.995, False))
SETTINGS: list[Setting] = [
    *(OneScore(shape, *sizes, auc) for shape, sizes, auc in product(SHAPES, _CLASS_SIZES, (0.6, 0.75, 0.95, 0.99))),
    *(
        TwoScores(subjects, prevalence, test[0], test[1], is_tied=subjects == 200)
        for (subjects, prevalence), test in product(((40, 0.4), (200, 0.3), (600, 0.025), (1000, 0.2)), _TESTS)
    ),
    *(
        TwoScores(subjects, 0.3, test[0], test[1], weights)
        for subjects, weights, test in product((100, 500), WEIGHTS, _TESTS)
    ),
    *(
        TwoScores(subjects, 0.35, test[0], test[1], weights, rows)
        for (subjects, rows, weights), test in product(
            ((20, 2, None), (20, 8, None), (50, 3, None), (200, 2, None), (60, 4, "log-normal")), _TESTS
        )
    ),
]
