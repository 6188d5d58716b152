"""Each group minus the reference group, tested so that a whole table of them seldom holds a false claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..stats import unpaired
from ..stats.differences import Difference, with_holm
from ..stats.intervals import Confidence
from ..stats.metrics import Metrics
from ..stats.rates import RATES
from ..study import Scored, Study
from .between_rows import auc_difference, correlation, rate_totals
from .goals import MATCHING
from .group_figures import AreasOfGroup
from .point import Point

TUNED_ON_ONE_SIDE = "the threshold was tuned on one of the two groups, which flatters its rates"


@dataclass(frozen=True)
class GroupDifferences:
    study: Study  # by one group column
    score: Scored
    point: Point
    rates: Sequence[Metrics]  # each group's, at the threshold in use
    areas: Sequence[AreasOfGroup] | None  # None for a yes/no prediction
    reference: int
    confidence: Confidence
    share: float  # of the report's risk of a false claim

    def by_measure(self) -> dict[str, list[Difference]]:
        """For each measure, the difference of each other group, in their order."""
        places = range(len(self.rates))
        others = [place for place in places if place != self.reference]
        in_rates: dict[tuple[str, int], Difference] = {}
        for key in RATES:
            groups = zip(self.score.groups, self.rates, strict=True)
            totals = [rate_totals(group, key, rates.counts, self.point.limit) for group, rates in groups]
            for place in others:
                shared = correlation(self._with_reference(place), (totals[place], totals[self.reference]))
                in_rates[key, place] = self._in_rate(key, place, shared)
        keys = list(RATES)
        in_auc: dict[tuple[str, int], Difference] = {}
        if self.areas:
            keys.append("roc_auc")
            in_auc = {("roc_auc", place): self._in_auc(self.areas, place) for place in others}

        # Holm's method runs over all that a report shows, which leaves out the AUC of a yes/no test.
        shown = in_rates if self.score.is_yes_no else in_rates | in_auc
        adjusted = in_auc | with_holm(shown, self.share)
        return {key: [adjusted[key, place] for place in others] for key in keys}

    def _in_rate(self, key: str, place: int, shared: float) -> Difference:
        tested = unpaired.of_rates(key, self.rates[place], self.rates[self.reference], shared, self.confidence)
        if tested.difference is not None and self._is_tuned_on_one_side(place):
            return Difference(tested.difference, reason=TUNED_ON_ONE_SIDE)
        return tested

    def _is_tuned_on_one_side(self, place: int) -> bool:
        """Whether the threshold was tuned on this group or on the reference.

        One chosen on all the groups together favours none, and nor does one that is set to a rate.
        """
        threshold = self.point.threshold
        if threshold is None or not threshold.chosen_on or threshold.rule in MATCHING:
            return False
        return self.study.derivation_place in (place, self.reference)

    def _in_auc(self, areas: Sequence[AreasOfGroup], place: int) -> Difference:
        aucs = (areas[place].auc, areas[self.reference].auc)
        return auc_difference(self._with_reference(place), aucs, self.confidence)

    def _with_reference(self, place: int) -> tuple[Scored, Scored]:
        return self.score.groups[place], self.score.groups[self.reference]
