"""Whether a yes/no column agrees with the label well beyond chance, as a prediction does."""

from dataclasses import dataclass
from math import exp, lgamma

import numpy as np

_LEAST_AGREEMENT = 1 / 3  # of the way from chance to perfection. A risk factor seldom gets so far.
_MOST_CHANCE = 0.005
_TERMS_SUMMED = 1_000  # so far into the tail, they shrink quickly


@dataclass(frozen=True)
class Agreement:
    """How often a column and the label have the same one of their two values."""

    rows: int
    in_label: int
    in_column: int
    in_both: int

    @classmethod
    def of(cls, in_label: np.ndarray, in_column: np.ndarray) -> "Agreement":
        """The counts, from whether each row has that value."""
        return cls(len(in_label), int(in_label.sum()), int(in_column.sum()), int((in_label & in_column).sum()))

    @property
    def strength(self) -> float:
        """The greater of Youden's J and Cohen's kappa. With rare positives, a useful test may have only one."""
        excess = self.in_both * self.rows - self.in_label * self.in_column
        if excess <= 0:
            return 0.0
        youden = excess / (self.in_label * (self.rows - self.in_label))
        kappa = (
            2 * excess / (self.in_label * (self.rows - self.in_column) + self.in_column * (self.rows - self.in_label))
        )
        return max(youden, kappa)

    def is_well_beyond_chance(self, columns_tried: int) -> bool:
        return self.strength >= _LEAST_AGREEMENT and self._chance() * columns_tried < _MOST_CHANCE

    def _chance(self) -> float:
        """Fisher's one-sided p-value."""
        most = min(self.in_label, self.in_column, self.in_both + _TERMS_SUMMED)
        all_ways = _log_choose(self.rows, self.in_column)
        chance = 0.0
        for both in range(self.in_both, most + 1):
            ways = _log_choose(self.in_label, both) + _log_choose(self.rows - self.in_label, self.in_column - both)
            chance += exp(ways - all_ways)
        return chance


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
