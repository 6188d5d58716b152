"""Sampling weights: holding them as whole numbers, and judging how heavy a case that was not drawn could be."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .counts import Floats

_MOST_UNITS = 2.0**48  # in all, so that every sum of weights is exact
_DIVISIBLE = 720_720  # by every number up to 16, so that weights such as 1/3 and 1/7 keep their exact ratio
_DECIMALS_TRIED = (0, 3, 6)
_FIRST_LOOK = 100  # rows, which rule out most numbers of decimals without a pass over all
_UNLIKELY = 0.01


def in_units(weight: Floats | None, count: Floats | None) -> tuple[Floats | None, float | None]:
    """The weights as whole numbers of a unit, and that unit. Equal weights need only the unit."""
    if weight is None or not len(weight):
        return None, None
    lowest = float(weight.min())
    highest = float(weight.max())
    if lowest == highest:
        return None, lowest
    lowest = max(lowest, highest / _MOST_UNITS)
    ratios = weight / lowest
    total_ratio = float(np.sum(ratios if count is None else ratios * count))
    for decimals in _DECIMALS_TRIED:
        scale = 10.0**decimals
        fits = total_ratio * lowest * scale <= _MOST_UNITS
        if fits and _is_whole(weight[:_FIRST_LOOK], scale) and _is_whole(weight, scale):
            return np.rint(weight * scale), 1 / scale
    room = _MOST_UNITS / total_ratio
    base = _DIVISIBLE if room >= _DIVISIBLE else 1
    units_in_lowest = base * 2.0 ** math.floor(math.log2(room / base))
    ratios *= units_in_lowest
    return np.maximum(np.rint(ratios, out=ratios), 1.0, out=ratios), lowest / units_in_lowest


def _is_whole(weight: Floats, scale: float) -> bool:
    return np.array_equal(np.rint(weight * scale) / scale, weight)


def go_by_class(truth: NDArray[np.bool_], scores: Floats, weight: Floats) -> bool:
    """Whether the data show that a case's weight depends on its class, and not only on its score.

    They do if, over some range of scores that holds both classes, every case of one outweighs all of the other. That
    is so when negatives were downsampled. It is not so when only some test-negatives got the reference test, and there
    a positive that was not drawn could be as heavy as any negative.
    """
    is_in_heavier_class = truth if truth[weight.argmax()] else ~truth
    is_heavy = weight > weight.max(where=~is_in_heavier_class, initial=0.0)
    lowest = scores.min(where=is_heavy, initial=np.inf)
    highest = scores.max(where=is_heavy, initial=-np.inf)
    is_light_among_them = (scores >= lowest) & (scores <= highest) & ~is_heavy
    return bool(is_light_among_them.any()) and not (is_light_among_them & is_in_heavier_class).any()


@dataclass(frozen=True)
class HeaviestCases:
    """The heavy end of each class's weights: the positives', then the negatives'."""

    weights: tuple[float, float]
    shares: tuple[float, float]  # of each class's cases that weigh at least half as much as its heaviest
    weights_go_by_class: bool

    @classmethod
    def of(
        cls, truth: NDArray[np.bool_], count: Floats | None, weight: Floats, weights_go_by_class: bool
    ) -> "HeaviestCases":
        def cases(rows: NDArray[np.bool_]) -> float:
            return float(np.count_nonzero(rows) if count is None else count @ rows)

        def heavy_end(is_in_class: NDArray[np.bool_]) -> tuple[float, float]:
            heaviest = float(weight.max(where=is_in_class, initial=0))
            return heaviest, cases(is_in_class & (weight >= heaviest / 2)) / max(cases(is_in_class), 1)

        positive_weight, positive_share = heavy_end(truth)
        negative_weight, negative_share = heavy_end(~truth)
        return cls((positive_weight, negative_weight), (positive_share, negative_share), weights_go_by_class)

    def unseen_anywhere(self, class_index: int) -> float:
        """The weight that an unseen case of a class could have, at any score."""
        own = self.weights[class_index]
        return own if own and self.weights_go_by_class else max(self.weights)

    def unseen_in(self, category: np.ndarray, categories: int, count: Floats | None, weight: Floats) -> Floats:
        """The weight that an unseen case could have in each category, of which each pair shares a range of scores."""
        pairs = categories // 2
        heaviest_seen = np.zeros(categories)
        np.maximum.at(heaviest_seen, category, weight)
        cases_seen = np.bincount(category, count, categories)
        # A class's heaviest could fall in any category, unless that has too many cases to have missed them by chance.
        chance_of_missing = np.tile(1 - np.array(self.shares), pairs) ** cases_seen
        heaviest_of_class = np.tile([own or max(self.weights) for own in self.weights], pairs)
        unseen: Floats = np.where(chance_of_missing < _UNLIKELY, heaviest_seen, heaviest_of_class)
        if not self.weights_go_by_class:
            heaviest_of_pair = heaviest_seen.reshape(pairs, 2).max(axis=1)
            unseen = np.maximum(unseen, heaviest_of_pair.repeat(2))
        return unseen
