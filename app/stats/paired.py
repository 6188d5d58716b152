"""The difference between two tests' rates on the same cases."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from .counts import Counts, Floats
from .design import TOO_FEW_SUBJECTS, Design
from .differences import Difference, interval_of, square_and_add
from .intervals import Confidence
from .metrics import METRICS
from .rates import wilson_rate_of
from .variance import Spread

# A row's category is 4 if the first test clears it, plus 2 if the second does, plus 1 if it is a negative.
_CATEGORIES = np.arange(8)
_IS_NEGATIVE = _CATEGORIES % 2 == 1
_IS_CLEARED_BY = (_CATEGORIES // 4 == 1, _CATEGORIES // 2 % 2 == 1)


@dataclass(frozen=True)
class JointCounts:
    """The cases by their class and by both tests' results. `key` is "recall" or "specificity", and picks the class."""

    totals: Floats
    spread: Spread | None

    @classmethod
    def of(cls, first_clears: NDArray[np.bool_], second_clears: NDArray[np.bool_], design: Design) -> "JointCounts":
        category = 4 * first_clears.view(np.uint8) + 2 * second_clears.view(np.uint8) + ~design.truth
        return cls(design.totals(category, 8), None if design.is_plain else design.spread(category, 8))

    def difference(self, key: str) -> Difference:
        """The difference alone."""
        both, only_first, only_second, neither = self._table(key)
        size = both + only_first + only_second + neither
        if not size:
            return Difference(None, reason=METRICS[key].needs[0].reason)
        return Difference((only_first - only_second) / size)

    def tested(self, key: str, confidence: Confidence) -> Difference:
        """For thresholds fixed beforehand: Newcombe's paired interval (1998b, method 10), and exact McNemar."""
        alone = self.difference(key)
        if alone.difference is None:
            return alone
        first, second = (wilson_rate_of(key, *self._four_cells(test), confidence) for test in (0, 1))
        if not (first and second):
            return Difference(alone.difference, reason=TOO_FEW_SUBJECTS)
        correlation = self.correlation(key, min(first.proportion.size, second.proportion.size))
        reach = square_and_add(first, second, correlation)
        interval = interval_of(alone.difference, reach, confidence, "Newcombe's paired method")
        interval = interval.allowing(first.proportion.allowances + second.proportion.allowances)
        return Difference(alone.difference, interval, self._mcnemar_p(key))

    def correlation(self, key: str, effective_size: float) -> float:
        """Of the two tests' rates in one class. As Newcombe does, it takes half a case off any positive agreement."""
        both, only_first, only_second, neither = self._table(key)
        margins = (both + only_first) * (only_second + neither) * (both + only_second) * (only_first + neither)
        if not margins:
            return 0.0
        size = both + only_first + only_second + neither
        agreement = both * neither - only_first * only_second
        if agreement > 0:
            one_case = size / effective_size
            agreement = max(agreement - size * one_case / 2, 0)
        of_cases = agreement / math.sqrt(margins)
        if self.spread is None:
            return of_cases
        influences = np.array([self._influence(key, test) for test in (0, 1)])
        (first_variance, covariance), (_, second_variance) = influences @ self.spread.covariance @ influences.T
        if first_variance * second_variance <= 0:
            return 0.0
        return min(of_cases, float(covariance) / math.sqrt(first_variance * second_variance))

    def _table(self, key: str) -> tuple[float, float, float, float]:
        """The cases of one class that both tests, only the first, only the second and neither get right."""
        if key == "recall":
            both, only_first, only_second, neither = self.totals[~_IS_NEGATIVE].tolist()
        else:
            neither, only_second, only_first, both = self.totals[_IS_NEGATIVE].tolist()
        return both, only_first, only_second, neither

    def _four_cells(self, test: int) -> tuple[Counts[int], Spread | None]:
        cell = 2 * _IS_CLEARED_BY[test] + _IS_NEGATIVE
        members = np.array([cell == place for place in range(4)], float)
        return Counts(*map(int, members @ self.totals)), self.spread and self.spread.merged(members)

    def _influence(self, key: str, test: int) -> Floats:
        """Of each category on a test's rate, apart from a constant factor."""
        is_in_class = _is_in_class(key)
        is_right = is_in_class & (_IS_CLEARED_BY[test] == _IS_NEGATIVE)
        rate = self.totals[is_right].sum() / self.totals[is_in_class].sum()
        influence: Floats = np.where(is_in_class, is_right - rate, 0.0)
        return influence

    def _mcnemar_p(self, key: str) -> float:
        """With weights or clusters, each kind of disagreement counts as the equal cases that would vary as much."""
        is_in_class = _is_in_class(key)
        only_first_clears = is_in_class & _IS_CLEARED_BY[0] & ~_IS_CLEARED_BY[1]
        only_second_clears = is_in_class & ~_IS_CLEARED_BY[0] & _IS_CLEARED_BY[1]
        rarer, commoner = sorted(
            (int(only_first_clears.argmax()), int(only_second_clears.argmax())), key=self.totals.item
        )
        more = float(self.totals[commoner])
        fewer = float(self.totals[rarer])
        if more == fewer:
            return 1.0
        if self.spread is None:
            return min(1.0, 2 * float(scipy.special.betainc(more, fewer + 1, 0.5)))
        squares = self.spread.squares
        signs = only_first_clears.astype(float) - only_second_clears
        design_effect = max(signs @ self.spread.covariance @ signs / (signs**2 @ squares), 1.0)
        # The exact test adds one case to the rarer kind. Here that is the heaviest which may not have been seen.
        unseen = self.spread.unseen[rarer] * design_effect
        fewer += unseen
        rarer_weight = (squares[rarer] * design_effect + unseen**2) / fewer
        commoner_weight = squares[commoner] * design_effect / more
        balance = rarer_weight / (rarer_weight + commoner_weight)
        return min(1.0, 2 * float(scipy.special.betainc(more / commoner_weight, fewer / rarer_weight, balance)))


def _is_in_class(key: str) -> NDArray[np.bool_]:
    is_in_class: NDArray[np.bool_] = ~_IS_NEGATIVE if key == "recall" else _IS_NEGATIVE
    return is_in_class
