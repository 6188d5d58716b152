"""How the rows were sampled, and the one routine that turns each row's influence on a statistic into a variance.

A row's influence is the statistic's derivative by that row's weight. Weights are held as whole numbers of a small unit,
so that weighted estimates take the same exact arithmetic as counts.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import NDArray

from .allowances import Allowance
from .counts import Floats
from .weights import HeaviestCases, in_units

_ROUNDING = 1e-9
TOO_FEW = "fewer than two cases in a class"
TOO_FEW_SUBJECTS = "fewer than two subjects in a class"


@dataclass(frozen=True)
class Variance:
    value: float
    of_rows: float  # had the rows been independent
    freedom: float = math.inf  # degrees of freedom
    lump: float = 1.0  # the most by which clustering could inflate it

    def inflation(self, z: float) -> float:
        """What to divide the rows' sample size by (Korn and Graubard). Without variation, a subject is one case."""
        effect = min(max(self.value / self.of_rows, 1.0), self.lump * 2) if self.of_rows > 0 else self.lump
        return effect * (self.critical(z) / z) ** 2

    @property
    def allowances(self) -> tuple[Allowance, ...]:
        return () if self.freedom == math.inf else (Allowance.FEW_SUBJECTS,)

    def critical(self, z: float) -> float:
        return z if self.freedom == math.inf else -float(scipy.special.stdtrit(self.freedom, scipy.special.ndtr(-z)))


@dataclass(frozen=True)
class Spread:
    """How the weighted totals of some categories of rows vary. Even categories hold positives, odd ones negatives."""

    squares: Floats  # each total's variance, had the rows been independent
    covariance: Floats
    unseen: Floats  # the weight of a case that was not drawn, and could have fallen in each
    lumps: Floats  # of each one's class
    freedom: Floats  # likewise
    is_weighted: bool

    def merged(self, members: Floats) -> "Spread":
        """Each row of `members` marks the categories that make up a new one. Positives and negatives alternate."""
        pairs = len(members) // 2
        return Spread(
            squares=members @ self.squares,
            covariance=members @ self.covariance @ members.T,
            unseen=np.where(members.any(axis=1), (members * self.unseen).max(axis=1), self.unseen.max()),
            lumps=np.tile(self.lumps[:2], pairs),
            freedom=np.tile(self.freedom[:2], pairs),
            is_weighted=self.is_weighted,
        )

    def of_pair(self, index: int) -> "Spread":
        """Four cells, in which one pair of categories is flagged and the others are not."""
        pair, side = np.divmod(np.arange(len(self.squares)), 2)
        is_flagged = pair == index
        is_positive = side == 0
        cells = [
            is_flagged & is_positive,
            is_flagged & ~is_positive,
            ~is_flagged & is_positive,
            ~is_flagged & ~is_positive,
        ]
        return self.merged(np.array(cells, float))

    def variance(self, gradient: Floats, involved: NDArray[np.bool_]) -> Variance | None:
        if (freedom := float(self.freedom[involved].min())) < 1:
            return None
        value = max(float(gradient @ self.covariance @ gradient), 0.0) * (1 + 1 / freedom)
        return Variance(value, float(gradient**2 @ self.squares), freedom, float(self.lumps[involved].max()))


@dataclass(frozen=True)
class Class:
    cases: int
    subjects: int
    effective: float  # Kish's sample size of the rows
    typical: float  # the mean weight, with each case counted by its weight
    lump: float


@dataclass(frozen=True)
class Design:
    truth: NDArray[np.bool_]
    count: Floats | None
    weight: Floats | None  # of each case, in units; None if all are equal
    unit: float | None  # None without weights
    subject: NDArray[np.intp] | None  # numbered from 0
    subject_ids: NDArray[np.intp] | None  # their numbers among all the groups
    classes: tuple[Class, Class]  # positive, then negative
    heaviest: HeaviestCases | None  # None if all weights are equal

    @classmethod
    def of(
        cls,
        truth: NDArray[np.bool_],
        count: Floats | None,
        weight: Floats | None,
        cluster: NDArray[np.intp] | None,
        weights_go_by_class: bool,
    ) -> "Design":
        weight, unit = in_units(weight, count)
        ids, subject = (None, None) if cluster is None else _renumbered(cluster)
        side = None if count is None and weight is None and cluster is None else (~truth).view(np.uint8)
        mass = _product(count, weight)
        positives = int(np.count_nonzero(truth))
        cases = (
            np.array([positives, len(truth) - positives])
            if count is None or side is None
            else np.bincount(side, count, 2)
        )
        totals, squares = (
            (cases, cases)
            if weight is None or side is None
            else (np.bincount(side, one, 2) for one in (mass, _product(mass, weight)))
        )
        subjects, lumps = cases, squares
        if subject is not None and side is not None and ids is not None:
            by_subject = np.bincount(2 * subject + side, mass, 2 * len(ids)).reshape(-1, 2).T
            subjects, lumps = (
                np.array([how(one) for one in by_subject]) for how in (np.count_nonzero, _sum_of_squares)
            )
        first, second = (
            Class(int(n), int(g), float(t) ** 2 / s, s / t, max(lump / s, 1.0))
            if n
            else Class(0, 0, 0.0, squares.sum() / max(totals.sum(), 1), 1.0)
            for n, g, t, s, lump in zip(cases, subjects, totals, squares.tolist(), lumps.tolist(), strict=True)
        )
        heaviest = None if weight is None else HeaviestCases.of(truth, count, weight, weights_go_by_class)
        return cls(truth, count, weight, unit, subject, ids, (first, second), heaviest)

    @cached_property
    def mass(self) -> Floats | None:
        """What each row adds to a total."""
        return _product(self.count, self.weight)

    @property
    def cases(self) -> int:
        return sum(one.cases for one in self.classes)

    @property
    def subjects(self) -> int | None:
        """None without a subject column."""
        return None if self.subject_ids is None else len(self.subject_ids)

    @property
    def is_clustered(self) -> bool:
        return self.subjects is not None and self.subjects < self.cases

    @property
    def is_plain(self) -> bool:
        """Independent cases of equal weight."""
        return self.weight is None and not self.is_clustered

    @property
    def too_few(self) -> str | None:
        if min(one.subjects for one in self.classes) >= 2:
            return None
        return TOO_FEW if min(one.cases for one in self.classes) < 2 else TOO_FEW_SUBJECTS

    def amount(self, units: float) -> float:
        """A total as users see it: cases, or their weight."""
        return units if self.unit is None else float(f"{units * self.unit:.12g}")

    @property
    def _ids(self) -> NDArray[np.intp]:
        assert self.subject_ids is not None
        return self.subject_ids

    def _by_subject(self, values: Floats | None, category: np.ndarray | None = None, categories: int = 1) -> Floats:
        assert self.subject is not None
        place = self.subject if category is None else self.subject * categories + category
        totals = np.bincount(place, _product(self.mass, values), len(self._ids) * categories)
        return totals.reshape(-1, categories).astype(np.float64, copy=False)

    def _of_rows(self, values: Floats | None) -> Floats | None:
        if (each := _product(self.weight, values)) is None:
            return self.count
        return _product(self.count, np.square(each, out=None if each is values or each is self.weight else each))

    def variance(self, influence: Floats) -> Variance | None:
        """For independent cases of equal weight it is DeLong's, and for clusters Obuchowski's."""
        if self.too_few:
            return None
        positive, negative = (math.sqrt(one.subjects / (one.subjects - 1)) for one in self.classes)
        influence = influence * np.where(self.truth, positive, negative)
        of_rows = float(np.sum(self._of_rows(influence)))  # type: ignore[arg-type]
        if not self.is_clustered:
            return Variance(of_rows, of_rows)
        freedom, lump = min(one.subjects for one in self.classes) - 1, max(one.lump for one in self.classes)
        return Variance(_sum_of_squares(self._by_subject(influence).ravel()), of_rows, freedom, lump)

    def contributors(self, influence: Floats) -> float:
        """How many equal cases a variance rests on: Satterthwaite's degrees of freedom."""
        squares = (influence if self.weight is None else influence * self.weight) ** 2
        first, second = (
            float(np.sum(one if self.count is None else one * self.count)) for one in (squares, squares**2)
        )
        return first**2 / second if second else math.inf

    def spread(self, category: np.ndarray, categories: int) -> Spread:
        """For statistics whose influence depends only on a category. Even ones hold positives, odd ones negatives."""
        squares = np.bincount(category, self._of_rows(None), categories).astype(np.float64)
        totals = self._by_subject(None, category, categories) if self.is_clustered else None
        covariance = np.diag(squares) if totals is None else totals.T @ totals
        unseen = np.ones(categories)
        if self.heaviest and self.weight is not None:
            unseen = self.heaviest.unseen_in(category, categories, self.count, self.weight)
        lumps = [class_.lump for class_ in self.classes]
        freedom = [class_.subjects - 1 if self.is_clustered else math.inf for class_ in self.classes]
        pairs = categories // 2
        return Spread(squares, covariance, unseen, np.tile(lumps, pairs), np.tile(freedom, pairs), bool(self.heaviest))

    def unseen_excess(self, class_index: int) -> float:
        """By how much an unseen case of a class could outweigh its typical one, as a share of the class's total."""
        class_ = self.classes[class_index]
        if not (self.heaviest and class_.cases):
            return 0.0
        excess = self.heaviest.unseen_anywhere(class_index) / class_.typical - 1
        return excess / class_.effective if excess > _ROUNDING else 0.0

    def totals(self, category: np.ndarray, categories: int) -> Floats:
        if self.mass is None and categories <= 8:  # several times as fast as bincount
            return np.array([np.count_nonzero(category == one) for one in range(categories)], float)
        return np.bincount(category, self.mass, categories).astype(np.float64)

    def subject_totals(self, influence: Floats) -> Floats:
        return self._by_subject(influence).ravel()

    def correlation(self, totals: Floats, other: "Design", other_totals: Floats) -> float:
        """Between two groups' statistics, through the subjects that they share."""
        places = np.searchsorted(other._ids, self._ids).clip(0, len(other._ids) - 1)
        is_shared = other._ids[places] == self._ids
        scale = math.sqrt(_sum_of_squares(totals) * _sum_of_squares(other_totals))
        return float(np.sum(totals[is_shared] * other_totals[places[is_shared]])) / scale if scale else 0.0


def _sum_of_squares(values: np.ndarray) -> float:
    return float(np.einsum("i,i", values, values, dtype=np.float64))


def _product(first: Floats | None, second: Floats | None) -> Floats | None:
    """None stands for ones."""
    return second if first is None else first if second is None else first * second


def _renumbered(cluster: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    if not len(cluster) or cluster.max() > 8 * len(cluster):
        return np.unique(cluster, return_inverse=True)
    occurs = np.bincount(cluster) > 0
    return np.flatnonzero(occurs), cluster if occurs.all() else (np.cumsum(occurs) - 1)[cluster]
