"""The share of positives among cases with no label, from the share that a test flags and the test's two rates."""

import math
from dataclasses import dataclass, replace

from .differences import Difference, by_inversion, interval_of, square_and_add
from .estimate import Estimate, Interval
from .intervals import LOWER, UPPER, Confidence, bounded
from .rates import Proportion

BEYOND_THE_TEST = "the share that is flagged is far beyond what the test's rates could give"
_LANG_REICZIGEL = "Lang and Reiczigel's adjusted interval"
_FIELLER = "Fieller's method, on square-and-add limits for the difference in the share flagged and for J"
_ADDED_TO_A_RATE = 2  # cases, of which half are hits


@dataclass(frozen=True)
class KnownTest:
    """A test that labelled cases show to be clearly better than chance."""

    recall: Proportion
    specificity: Proportion
    j_limits: tuple[float, float]  # both above 0
    confidence: Confidence

    @property
    def j(self) -> float:
        return self.recall.value + self.specificity.value - 1

    def could_flag(self, share: float) -> bool:
        """Whether some prevalence would make it flag this share of the cases."""
        rounding = 1e-12
        return 1 - self.specificity.value - rounding <= share <= self.recall.value + rounding

    def prevalence(self, flagged: Proportion) -> Estimate:
        """Rogan and Gladen's (1978) estimate, held within 0 to 1."""
        value = min(max((flagged.value + self.specificity.value - 1) / self.j, 0.0), 1.0)
        low, high = self._limits(flagged)
        if low >= 1 or high <= 0:
            return Estimate(value, interval=Interval(_LANG_REICZIGEL, reason=BEYOND_THE_TEST))
        interval = bounded(self._named(_LANG_REICZIGEL, flagged), min(low, value), max(high, value))
        allowances = flagged.allowances + self.recall.allowances + self.specificity.allowances
        return Estimate(value, interval=interval.allowing(allowances))

    def difference(self, first: Proportion, second: Proportion, correlation: float) -> Difference:
        """The first prevalence minus the second, from the shares flagged. It is 0 just when they are equal."""
        gap = first.value - second.value
        reach = square_and_add(first, second, correlation)
        low, high = (self._fieller_limit(gap, reach(side, self.confidence.z), side) for side in (LOWER, UPPER))
        interval = Interval(_FIELLER, reason=BEYOND_THE_TEST)
        if low < 1 and high > -1:
            interval = bounded(self._named(_FIELLER, first), low, high, floor=-1.0)
        tested = by_inversion(gap, reach, interval_of(gap, reach, self.confidence, _FIELLER), self.confidence)
        return replace(
            tested,
            difference=min(max(gap / self.j, -1.0), 1.0),
            interval=interval.allowing(first.allowances + second.allowances),
            z=None,
        )

    def _named(self, method: str, flagged: Proportion) -> str:
        is_plain = not (flagged.allowances or self.recall.allowances or self.specificity.allowances)
        return method if is_plain else f"{method}, on effective counts"

    def _limits(self, flagged: Proportion) -> tuple[float, float]:
        """Lang and Reiczigel's (2014), before they are held within 0 to 1."""
        z = self.confidence.z
        share, share_variance = _padded(flagged, z**2)
        recall, recall_variance = _padded(self.recall, _ADDED_TO_A_RATE)
        specificity, specificity_variance = _padded(self.specificity, _ADDED_TO_A_RATE)
        j = recall + specificity - 1
        if j <= 0:  # the padding outweighs a tiny effective sample
            return 0.0, 1.0
        centre = (share + specificity - 1) / j
        variance = share_variance + centre**2 * recall_variance + (1 - centre) ** 2 * specificity_variance
        shift = 2 * z**2 * (centre * recall_variance - (1 - centre) * specificity_variance)
        reach = z * math.sqrt(variance) / j
        return centre + shift - reach, centre + shift + reach

    def _fieller_limit(self, gap: float, gap_reach: float, side: int) -> float:
        """The ratio r at which gap − r J just reaches 0, given each one's own limits (Donner and Zou 2012)."""
        j = self.j
        lowest_j, highest_j = self.j_limits
        is_away_from_zero = side * gap + gap_reach > 0
        j_reach = j - lowest_j if is_away_from_zero else highest_j - j
        root = side * math.sqrt((j_reach * gap) ** 2 + gap_reach**2 * (j**2 - j_reach**2))
        # Two forms of one root of a quadratic, each used where it cannot divide by 0.
        if is_away_from_zero:
            return (gap * j + root) / (j**2 - j_reach**2)
        return (gap**2 - gap_reach**2) / (gap * j - root)


def _padded(rate: Proportion, added: float) -> tuple[float, float]:
    """The rate and its variance, with some cases added of which half are hits."""
    size = rate.size + added
    value = (rate.value * rate.size + added / 2) / size
    return value, value * (1 - value) / size
