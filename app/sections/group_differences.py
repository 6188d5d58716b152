"""Each group minus the reference group, tested so that a whole table of them seldom holds a false claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ..options import Uncertainty
from ..stats import influence, unpaired
from ..stats.area_intervals import AucEvidence
from ..stats.counts import Floats
from ..stats.differences import Difference, with_holm
from ..stats.estimate import Estimate
from ..stats.intervals import Confidence
from ..stats.metrics import METRICS, Metrics
from ..stats.rates import RATES
from ..study import Scored, Study
from .areas import areas_of, auc_evidence_of, reported
from .goals import MATCHING
from .point import Point
from .section import Cost, Job, Section
from .threshold import Basis

# Comparing several tests takes most of a report's risk of a false claim. This is the part left for their groups.
SHARE_BESIDE_TESTS = 1 / 4
TUNED_ON_ONE_SIDE = "the threshold was tuned on one of the two groups, which flatters its rates"


@dataclass(frozen=True)
class GroupAreas(Section):
    areas: list[dict[str, Estimate]]
    auc_evidence: list[AucEvidence | None]
    subject_totals: list[Floats | None]  # of each group's influence on its AUC, since groups may share subjects

    asks = (Uncertainty,)
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        groups = job.score.groups
        if not groups or job.score.is_prediction:
            return None
        confidence = job.asked(Uncertainty).certainty
        evidence = [auc_evidence_of(group) for group in groups]
        areas = [reported(areas_of(group, auc, confidence)) for group, auc in zip(groups, evidence, strict=True)]
        return cls(areas, evidence, [_auc_totals(group, auc) for group, auc in zip(groups, evidence, strict=True)])


@dataclass(frozen=True)
class GroupDifferences:
    study: Study
    score: Scored
    point: Point
    rates: Sequence[Metrics]  # each group's, at the threshold in use
    areas: GroupAreas | None  # None for a yes/no prediction
    reference: int
    confidence: Confidence

    def by_measure(self) -> dict[str, list[Difference]]:
        """Of each other group, in their order. Holm's method runs over all that a report shows."""
        others = [place for place in range(len(self.rates)) if place != self.reference]
        found: dict[tuple[str, int], Difference] = {}
        for key in RATES:
            totals = [self._rate_totals(key, place) for place in range(len(self.rates))]
            found |= {(key, place): self._in_rate(key, place, self._correlation(totals, place)) for place in others}
        in_auc = {("roc_auc", place): self._in_auc(self.areas, place) for place in others} if self.areas else {}
        tests = len(self.study.scores)
        share = 1.0 if tests == 1 else SHARE_BESIDE_TESTS / tests
        found = with_holm(found, share) | in_auc if self.score.is_yes_no else with_holm(found | in_auc, share)
        keys = [*RATES, "roc_auc"] if self.areas else list(RATES)
        return {key: [found[key, place] for place in others] for key in keys}

    def _in_rate(self, key: str, place: int, correlation: float) -> Difference:
        found = unpaired.of_rates(key, self.rates[place], self.rates[self.reference], correlation, self.confidence)
        if found.difference is not None and self._is_tuned_on_one_side(place):
            return Difference(found.difference, reason=TUNED_ON_ONE_SIDE)
        return found

    def _is_tuned_on_one_side(self, place: int) -> bool:
        """A threshold chosen on all the groups together favours none, and nor does one that is set to a rate."""
        threshold = self.point.threshold
        if threshold is None or threshold.basis is not Basis.DERIVED or threshold.rule in MATCHING:
            return False
        return threshold.chosen_on in (self.study.groups[place].name, self.study.groups[self.reference].name)

    def _in_auc(self, areas: GroupAreas, place: int) -> Difference:
        own = areas.areas[place]["roc_auc"]
        reference = areas.areas[self.reference]["roc_auc"]
        if own.value is None or reference.value is None:
            return Difference(None, reason=own.reason or reference.reason)
        first = areas.auc_evidence[place]
        second = areas.auc_evidence[self.reference]
        designs = (self.score.groups[place].design, self.score.groups[self.reference].design)
        if not (first and second):
            return Difference(own.value - reference.value, reason=designs[0].too_few or designs[1].too_few)
        correlation = self._correlation(areas.subject_totals, place)
        if self.confidence.is_conventional:
            return unpaired.of_aucs_by_delong(first, second, designs, correlation, self.confidence)
        return unpaired.of_aucs(first, second, correlation, self.confidence)

    def _correlation(self, subject_totals: Sequence[Floats | None], place: int) -> float:
        """Of a group's figure with the reference's, through the subjects that they share."""
        own = subject_totals[place]
        reference = subject_totals[self.reference]
        if own is None or reference is None:
            return 0.0
        return self.score.groups[place].design.correlation(own, self.score.groups[self.reference].design, reference)

    def _rate_totals(self, key: str, place: int) -> Floats | None:
        group = self.score.groups[place]
        counts = self.rates[place].counts
        if group.design.subject is None or METRICS[key].why_undefined(counts):
            return None
        return group.design.subject_totals(METRICS[key].gradient(list(counts))[group.cells(self.point.limit)])


def _auc_totals(group: Scored, auc: AucEvidence | None) -> Floats | None:
    if group.design.subject is None or group.slots is None or auc is None:
        return None
    return group.design.subject_totals(influence.by_row(influence.on_auc(group.steps, auc.value), group.slots))
