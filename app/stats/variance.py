"""The variance of one statistic, and the covariance of some totals, under the design by which the rows were sampled."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from .allowances import Allowance
from .counts import Floats

_CLASSES = 2  # a subject who has cases of both can add to a statistic through each


@dataclass(frozen=True)
class Variance:
    value: float
    of_rows: float  # had the rows been independent
    freedom: float = math.inf  # degrees of freedom
    worst_design_effect: float = 1.0  # had each subject's cases of one class all been alike

    @property
    def design_effect(self) -> float:
        """How many times clustering multiplies the variance. Without any variation, a subject counts as one case."""
        if self.of_rows > 0:
            observed = max(self.value / self.of_rows, 1.0)
            return min(observed, self.worst_design_effect * _CLASSES)
        return self.worst_design_effect

    def inflation(self, z: float) -> float:
        """What to divide the rows' sample size by, for clustering and for few subjects (Korn and Graubard 1998)."""
        return self.design_effect * (self.critical(z) / z) ** 2

    @property
    def allowances(self) -> tuple[Allowance, ...]:
        return () if self.freedom == math.inf else (Allowance.FEW_SUBJECTS,)

    def critical(self, z: float) -> float:
        """The quantile of Student's t that has the same tail as the normal quantile z."""
        if self.freedom == math.inf:
            return z
        tail = scipy.special.ndtr(-z)
        return -float(scipy.special.stdtrit(self.freedom, tail))


@dataclass(frozen=True)
class Spread:
    """How the weighted totals of some categories of rows vary.

    The categories come in pairs, of positives and then negatives, such as TP and FP, then FN and TN.
    """

    squares: Floats  # each total's variance, had the rows been independent
    covariance: Floats
    unseen: Floats  # the weight of a case that was not drawn, and could have fallen in each category
    worst_design_effects: tuple[float, float]  # of the positives and of the negatives
    freedom: tuple[float, float]  # likewise
    is_weighted: bool

    def merged(self, members: Floats) -> "Spread":
        """The spread of fewer categories, still in pairs. Each row of `members` marks the old ones in a new one."""
        heaviest_among_members = (members * self.unseen).max(axis=1)
        has_members = members.any(axis=1)
        return Spread(
            squares=members @ self.squares,
            covariance=members @ self.covariance @ members.T,
            unseen=np.where(has_members, heaviest_among_members, self.unseen.max()),
            worst_design_effects=self.worst_design_effects,
            freedom=self.freedom,
            is_weighted=self.is_weighted,
        )

    def of_pair(self, index: int) -> "Spread":
        """The spread of TP, FP, FN and TN, where one pair of categories is flagged and the others are not."""
        categories = np.arange(len(self.squares))
        is_flagged = categories // 2 == index
        is_positive = categories % 2 == 0
        cells = [
            is_flagged & is_positive,
            is_flagged & ~is_positive,
            ~is_flagged & is_positive,
            ~is_flagged & ~is_positive,
        ]
        return self.merged(np.array(cells, float))

    def variance(self, gradient: Floats, is_involved: NDArray[np.bool_]) -> Variance | None:
        """The variance of a function of the totals, by the delta method.

        None if a category that is involved in the function belongs to a class with fewer than two subjects.
        """
        classes = {category % 2 for category in np.flatnonzero(is_involved).tolist()}
        freedom = min(self.freedom[class_index] for class_index in classes)
        if freedom < 1:
            return None
        bessel_correction = 1 + 1 / freedom
        return Variance(
            value=max(float(gradient @ self.covariance @ gradient), 0.0) * bessel_correction,
            of_rows=float(gradient**2 @ self.squares),
            freedom=freedom,
            worst_design_effect=max(self.worst_design_effects[class_index] for class_index in classes),
        )
