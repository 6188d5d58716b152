"""How the rows were sampled, and the one routine that turns each row's influence on a statistic into a variance.

A row's influence is the statistic's derivative by that row's weight. Weights are held as whole numbers of a small unit,
so that weighted estimates take the same exact arithmetic as counts.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .counts import Floats
from .variance import Spread, Variance
from .weights import HeaviestCases, in_units

TOO_FEW = "fewer than two cases in a class"
TOO_FEW_SUBJECTS = "fewer than two subjects in a class"
_ROUNDING = 1e-9
_FEW_CATEGORIES = 8  # counting so many in turn is several times as fast as bincount
_MOST_IDS_PER_ROW = 8  # where the subjects' numbers are sparser than this, sorting them beats counting them


@dataclass(frozen=True)
class ClassSample:
    """The size of the sample of positives, or of negatives."""

    cases: int
    subjects: int
    effective: float  # Kish's effective sample size of the rows, (Σw)² / Σw²
    typical_weight: float  # the mean weight, with each case counted by its weight
    worst_design_effect: float  # of clustering, were each subject's cases all alike

    @classmethod
    def plain(cls, cases: int) -> "ClassSample":
        """Of independent cases of equal weight."""
        return cls(cases, subjects=cases, effective=float(cases), typical_weight=1.0, worst_design_effect=1.0)


@dataclass(frozen=True)
class Design:
    truth: NDArray[np.bool_]
    count: Floats | None  # of cases in each row; None if each row is one case
    weight: Floats | None  # of each case, in units; None if all are equal
    unit: float | None  # None without weights
    subject: NDArray[np.intp] | None  # of each row, numbered from 0
    subject_ids: NDArray[np.intp] | None  # the subjects' numbers among all the groups
    classes: tuple[ClassSample, ClassSample]  # positive, then negative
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
        subject = None
        subject_ids = None
        if cluster is not None:
            subject_ids, subject = _renumbered(cluster)
        subjects = 0 if subject_ids is None else len(subject_ids)
        classes = _class_samples(truth, count, weight, subject, subjects)
        heaviest = None if weight is None else HeaviestCases.of(truth, count, weight, weights_go_by_class)
        return cls(truth, count, weight, unit, subject, subject_ids, classes, heaviest)

    @cached_property
    def mass(self) -> Floats | None:
        """What each row adds to a total. None if that is 1."""
        return _product(self.count, self.weight)

    @property
    def cases(self) -> int:
        return sum(class_.cases for class_ in self.classes)

    @property
    def subjects(self) -> int | None:
        """None without a subject column."""
        return None if self.subject_ids is None else len(self.subject_ids)

    @property
    def is_clustered(self) -> bool:
        return self.subjects is not None and self.subjects < self.cases

    @property
    def is_plain(self) -> bool:
        """Whether the cases are independent and of equal weight."""
        return self.weight is None and not self.is_clustered

    @property
    def too_few(self) -> str | None:
        """Why no variance can be estimated, or None if one can."""
        if all(class_.subjects >= 2 for class_ in self.classes):
            return None
        if any(class_.cases < 2 for class_ in self.classes):
            return TOO_FEW
        return TOO_FEW_SUBJECTS

    def amount(self, units: float) -> float:
        """A total as users see it: cases, or their weight, without the noise in its last digits."""
        return units if self.unit is None else float(f"{units * self.unit:.12g}")

    def totals(self, category: np.ndarray, categories: int) -> Floats:
        """The weighted total of each category, given each row's."""
        if self.mass is None and categories <= _FEW_CATEGORIES:
            return np.array([np.count_nonzero(category == number) for number in range(categories)], float)
        return np.bincount(category, self.mass, categories).astype(np.float64)

    def variance(self, influence: Floats) -> Variance | None:
        """A statistic's variance, given each row's influence on it. None with too few subjects.

        For the ROC AUC of independent cases of equal weight it is DeLong's, and for clusters Obuchowski's.
        """
        if self.too_few:
            return None
        positives, negatives = self.classes
        influence = influence * np.where(self.truth, _bessel_factor(positives), _bessel_factor(negatives))
        of_rows = float(np.sum(self._squared_influences(influence)))
        if not self.is_clustered:
            return Variance(of_rows, of_rows)
        return Variance(
            value=_sum_of_squares(self.subject_totals(influence)),
            of_rows=of_rows,
            freedom=min(positives.subjects, negatives.subjects) - 1,
            worst_design_effect=max(positives.worst_design_effect, negatives.worst_design_effect),
        )

    def contributors(self, influence: Floats) -> float:
        """How many equal cases a variance rests on: Satterthwaite's degrees of freedom, (Σu²)² / Σu⁴."""
        squares = (influence if self.weight is None else influence * self.weight) ** 2
        sum_of_squares = self._sum_over_cases(squares)
        sum_of_fourth_powers = self._sum_over_cases(squares**2)
        return sum_of_squares**2 / sum_of_fourth_powers if sum_of_fourth_powers else math.inf

    def spread(self, category: np.ndarray, categories: int) -> Spread:
        """How the categories' totals vary, given each row's category. Even ones hold positives, odd ones negatives.

        It stands in for the rows in any statistic whose influence depends only on the category.
        """
        squares = np.bincount(category, self._squared_weights(), categories).astype(np.float64)
        positives, negatives = self.classes
        if self.is_clustered:
            by_subject = self._totals_by_subject(category, categories)
            covariance = by_subject.T @ by_subject
            freedom = (positives.subjects - 1.0, negatives.subjects - 1.0)
        else:
            covariance = np.diag(squares)
            freedom = (math.inf, math.inf)
        unseen = np.ones(categories)
        if self.heaviest and self.weight is not None:
            unseen = self.heaviest.unseen_in(category, categories, self.count, self.weight)
        design_effects = (positives.worst_design_effect, negatives.worst_design_effect)
        return Spread(squares, covariance, unseen, design_effects, freedom, is_weighted=self.heaviest is not None)

    def unseen_excess(self, class_index: int) -> float:
        """By how much an unseen case of a class could outweigh its typical one, as a share of the class's total."""
        class_ = self.classes[class_index]
        if not (self.heaviest and class_.cases):
            return 0.0
        excess = self.heaviest.unseen_anywhere(class_index) / class_.typical_weight - 1
        return excess / class_.effective if excess > _ROUNDING else 0.0

    def subject_totals(self, influence: Floats) -> Floats:
        """Each subject's influence on a statistic, given each row's."""
        assert self.subject is not None
        totals = np.bincount(self.subject, _product(self.mass, influence), len(self._ids))
        return totals.astype(np.float64, copy=False)

    def correlation(self, totals: Floats, other: "Design", other_totals: Floats) -> float:
        """The correlation of two groups' statistics through the subjects that they share, given `subject_totals`."""
        scale = math.sqrt(_sum_of_squares(totals) * _sum_of_squares(other_totals))
        if not scale:
            return 0.0
        places_in_other = np.searchsorted(other._ids, self._ids).clip(0, len(other._ids) - 1)
        is_shared = other._ids[places_in_other] == self._ids
        covariance = np.sum(totals[is_shared] * other_totals[places_in_other[is_shared]])
        return float(covariance) / scale

    @property
    def _ids(self) -> NDArray[np.intp]:
        assert self.subject_ids is not None
        return self.subject_ids

    def _totals_by_subject(self, category: np.ndarray, categories: int) -> Floats:
        """The weighted totals, with a row for each subject and a column for each category."""
        assert self.subject is not None
        totals = np.bincount(self.subject * categories + category, self.mass, len(self._ids) * categories)
        return totals.reshape(-1, categories).astype(np.float64, copy=False)

    def _squared_weights(self) -> Floats | None:
        """What each row would add to the variance of a total, were its cases independent. None if that is 1."""
        if self.weight is None:
            return self.count
        return _product(self.count, np.square(self.weight))

    def _squared_influences(self, influence: Floats) -> Floats:
        """What each row would add to a statistic's variance, were its cases independent."""
        squares = np.square(influence) if self.weight is None else (self.weight * influence) ** 2
        if self.count is not None:
            squares *= self.count
        return squares

    def _sum_over_cases(self, values: Floats) -> float:
        return float(np.sum(values if self.count is None else values * self.count))


def _class_samples(
    truth: NDArray[np.bool_],
    count: Floats | None,
    weight: Floats | None,
    subject: NDArray[np.intp] | None,
    subject_count: int,
) -> tuple[ClassSample, ClassSample]:
    """The positives' sample and the negatives'. Each small array here has a number for each."""
    positive_rows = int(np.count_nonzero(truth))
    negative_rows = len(truth) - positive_rows
    if count is None and weight is None and subject is None:
        return ClassSample.plain(positive_rows), ClassSample.plain(negative_rows)

    class_of_row = (~truth).view(np.uint8)
    mass = _product(count, weight)
    cases = np.array([positive_rows, negative_rows]) if count is None else np.bincount(class_of_row, count, 2)

    totals = cases
    squares = cases
    if weight is not None:
        totals = np.bincount(class_of_row, mass, 2)
        squares = np.bincount(class_of_row, _product(mass, weight), 2)

    subjects = cases
    squares_of_subjects = squares
    if subject is not None:
        by_subject = np.bincount(2 * subject + class_of_row, mass, 2 * subject_count).reshape(-1, 2)
        subjects = np.array([np.count_nonzero(of_class) for of_class in by_subject.T])
        squares_of_subjects = np.array([_sum_of_squares(of_class) for of_class in by_subject.T])

    def sample_of(index: int) -> ClassSample:
        if not cases[index]:
            of_other_class = float(squares.sum() / max(totals.sum(), 1))
            return ClassSample(0, subjects=0, effective=0.0, typical_weight=of_other_class, worst_design_effect=1.0)
        total = float(totals[index])
        sum_of_squares = float(squares[index])
        return ClassSample(
            cases=int(cases[index]),
            subjects=int(subjects[index]),
            effective=total**2 / sum_of_squares,
            typical_weight=sum_of_squares / total,
            worst_design_effect=max(float(squares_of_subjects[index]) / sum_of_squares, 1.0),
        )

    return sample_of(0), sample_of(1)


def _bessel_factor(class_: ClassSample) -> float:
    """What to multiply a class's influences by, so that their squares carry Bessel's correction."""
    return math.sqrt(class_.subjects / (class_.subjects - 1))


def _sum_of_squares(values: np.ndarray) -> float:
    return float(np.einsum("i,i", values, values, dtype=np.float64))


def _product(first: Floats | None, second: Floats | None) -> Floats | None:
    """The product, where None stands for ones."""
    if first is None:
        return second
    if second is None:
        return first
    return first * second


def _renumbered(cluster: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The distinct numbers, ascending, and each row's place among them: what `np.unique` gives, but faster."""
    if not len(cluster) or cluster.max() > _MOST_IDS_PER_ROW * len(cluster):
        return np.unique(cluster, return_inverse=True)
    occurs = np.bincount(cluster) > 0
    ids = np.flatnonzero(occurs)
    if occurs.all():
        return ids, cluster
    place_of_id = np.cumsum(occurs) - 1
    return ids, place_of_id[cluster]
