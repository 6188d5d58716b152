"""Made-up studies for the simulation: how scores are shaped, and how cases are sampled."""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr, ndtri

import fourfold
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
class Sample:
    """The arrays of one study."""

    truth: np.ndarray
    scores: dict[str, np.ndarray]
    group: np.ndarray | dict[str, np.ndarray] | None = None
    weight: Floats | None = None
    cluster: np.ndarray | None = None
    split: np.ndarray | None = None

    def evaluate(self, **options: Any) -> fourfold.Report:
        roles = {"group": self.group, "weight": self.weight, "cluster": self.cluster, "split": self.split}
        return fourfold.evaluate(self.truth, self.scores, **roles, **options)


def generator_for(setting: object) -> np.random.Generator:
    """Seeded by the setting alone, so that adding another changes no figure."""
    return np.random.default_rng(zlib.crc32(repr(setting).encode()))


@dataclass(frozen=True)
class OneScore:
    """Independent cases in classes of fixed size."""

    shape: str
    positives: int
    negatives: int
    auc: float
    design = "Independent"

    def draw(self, rng: np.random.Generator, times: int = 1) -> Sample:
        truth = np.repeat([True, False], [self.positives * times, self.negatives * times])
        return Sample(truth, {"a": SHAPES[self.shape](rng, truth, self.auc)})


# A way of sampling gives each case's weight, from its class and its first score. A weight of 0 drops the case.
Sampling = Callable[[np.random.Generator, np.ndarray, Floats], Floats]


def _negatives_weigh(weight: float) -> Sampling:
    return lambda rng, truth, score: np.where(truth, 1.0, weight)


def _log_normal(spread: float) -> Sampling:
    return lambda rng, truth, score: rng.lognormal(0, spread, len(truth))


def _some_negatives_weigh(weight: float, share: float) -> Sampling:
    return lambda rng, truth, score: np.where(~truth & (rng.random(len(truth)) < share), weight, 1.0)


def _test_negatives_verified(one_in: float) -> Sampling:
    def weights(rng: np.random.Generator, truth: np.ndarray, score: Floats) -> Floats:
        is_verified = rng.random(len(truth)) < 1 / one_in
        return np.where(score >= 0.5, 1.0, np.where(is_verified, one_in, 0.0))

    return weights


SAMPLINGS: dict[str, Sampling] = {
    "one negative in 50 kept": _negatives_weigh(50),
    "one negative in 15 kept": _negatives_weigh(15),
    "log-normal": _log_normal(0.7),
    "widely log-normal": _log_normal(1.0),
    "a tenth of negatives heavy": _some_negatives_weigh(10, 0.1),
    "a quarter of negatives heavy": _some_negatives_weigh(6, 0.25),
    "one test-negative in 10 verified": _test_negatives_verified(10),
    "one test-negative in 16 verified": _test_negatives_verified(16),
}


@dataclass(frozen=True)
class Cohort:
    """Subjects with correlated scores named a, b and so on, each of which is from 0 to 1."""

    subjects: int
    prevalence: float
    aucs: tuple[float, ...]  # one for each score
    sampling: str | None = None
    rows: int = 1  # for each subject, on average
    is_tied: bool = False
    is_yes_no: bool = False
    groups: tuple[float, ...] = ()  # their relative sizes. They are named 1, 2 and so on.
    share_subjects: bool = False  # a subject's rows fall in any group
    last_group_auc: float | None = None  # of the first score, if that group differs
    has_easy_subjects: bool = False  # whose positives score high and whose negatives score low
    # These stay out of the repr, which is the seed, so that a cohort without them keeps its figures.
    sites: tuple[float, ...] = field(default=(), repr=False)  # a second group column, like `groups`
    samples: tuple[float, ...] = field(default=(), repr=False)  # the split column: 1 derives, and 2 validates
    validation_auc: float | None = field(default=None, repr=False)  # of the first score, if it drops

    @property
    def design(self) -> str:
        if self.rows > 1:
            return "Clustered"
        return "Weighted" if self.sampling else "Independent"

    def draw(self, rng: np.random.Generator, times: int = 1) -> Sample:
        subjects = self.subjects * times
        subject = np.repeat(np.arange(subjects), rng.integers(1, 2 * self.rows, subjects))

        def noise(sign: np.ndarray | int = 1) -> Floats:
            """Half of its variance is the subject's."""
            own = rng.standard_normal(len(subject))
            return np.asarray(sign * rng.standard_normal(subjects)[subject] + own) / math.sqrt(2)

        truth = noise() < ndtri(self.prevalence)
        group = self._divided(rng, subject, self.groups)
        site = self._divided(rng, subject, self.sites)
        split = self._divided(rng, subject, self.samples)
        sign = np.where(truth, 1, -1) if self.has_easy_subjects else 1
        shared = noise(sign)
        scores = {}
        for name, auc in zip("abcdef", self.aucs, strict=False):
            gap = _gap_for(auc)
            lift = np.full(len(truth), gap)
            if name == "a" and self.last_group_auc and group is not None:
                lift[group == len(self.groups)] = _gap_for(self.last_group_auc)
            if name == "a" and self.validation_auc and split is not None:
                lift[split == len(self.samples)] = _gap_for(self.validation_auc)
            latent = truth * lift + (shared + noise(sign)) / math.sqrt(2) - gap / 2 - 0.25
            scores[name] = expit(latent.round() if self.is_tied else latent)

        weight = SAMPLINGS[self.sampling](rng, truth, scores["a"]) if self.sampling else np.ones(len(truth))
        kept = weight > 0
        group_columns = {"group": group, "site": site}
        groups = {title: column[kept] for title, column in group_columns.items() if column is not None}
        return Sample(
            truth[kept],
            {name: score[kept] >= 0.5 if self.is_yes_no else score[kept] for name, score in scores.items()},
            group=groups or None,
            split=None if split is None else split[kept],
            weight=weight[kept] if self.sampling else None,
            cluster=subject[kept] if self.rows > 1 else None,
        )

    def _divided(self, rng: np.random.Generator, subject: np.ndarray, sizes: tuple[float, ...]) -> np.ndarray | None:
        """Each row's part, numbered from 1, for parts of these relative sizes."""
        if not sizes:
            return None
        shares = np.array(sizes) / sum(sizes)
        drawn = 1 + rng.choice(len(shares), len(subject), p=shares)
        return np.asarray(drawn if self.share_subjects else drawn[subject])


def _gap_for(auc: float) -> float:
    """Between the means of two normal classes of unit variance."""
    return float(ndtri(auc)) * math.sqrt(2)
