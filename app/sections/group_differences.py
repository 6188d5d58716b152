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
        areas = []
        auc_evidence = []
        subject_totals = []
        for group in groups:
            evidence = auc_evidence_of(group)
            areas.append(reported(areas_of(group, evidence, confidence)))
            auc_evidence.append(evidence)
            subject_totals.append(_auc_totals(group, evidence))
        return cls(areas, auc_evidence, subject_totals)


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
        """For each measure, the difference of each other group, in their order."""
        places = range(len(self.rates))
        others = [place for place in places if place != self.reference]
        in_rates: dict[tuple[str, int], Difference] = {}
        for key in RATES:
            subject_totals = [self._rate_totals(key, place) for place in places]
            for place in others:
                in_rates[key, place] = self._in_rate(key, place, self._correlation(subject_totals, place))
        keys = list(RATES)
        in_auc: dict[tuple[str, int], Difference] = {}
        if self.areas:
            keys.append("roc_auc")
            in_auc = {("roc_auc", place): self._in_auc(self.areas, place) for place in others}

        # Holm's method runs over all that a report shows, which leaves out the AUC of a yes/no test.
        tests = len(self.study.scores)
        share = 1.0 if tests == 1 else SHARE_BESIDE_TESTS / tests
        shown = in_rates if self.score.is_yes_no else in_rates | in_auc
        adjusted = in_auc | with_holm(shown, share)
        return {key: [adjusted[key, place] for place in others] for key in keys}

    def _in_rate(self, key: str, place: int, correlation: float) -> Difference:
        tested = unpaired.of_rates(key, self.rates[place], self.rates[self.reference], correlation, self.confidence)
        if tested.difference is not None and self._is_tuned_on_one_side(place):
            return Difference(tested.difference, reason=TUNED_ON_ONE_SIDE)
        return tested

    def _is_tuned_on_one_side(self, place: int) -> bool:
        """Whether the threshold was tuned on this group or on the reference.

        One chosen on all the groups together favours none, and nor does one that is set to a rate.
        """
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
        """The correlation of a group's figure with the reference's, through the subjects that they share."""
        own = subject_totals[place]
        reference = subject_totals[self.reference]
        if own is None or reference is None:
            return 0.0
        return self.score.groups[place].design.correlation(own, self.score.groups[self.reference].design, reference)

    def _rate_totals(self, key: str, place: int) -> Floats | None:
        """Each subject's influence on a group's rate. None without subjects, or if the rate is undefined."""
        group = self.score.groups[place]
        counts = self.rates[place].counts
        if group.design.subject is None or METRICS[key].why_undefined(counts):
            return None
        influence_by_cell = METRICS[key].gradient(list(counts))
        return group.design.subject_totals(influence_by_cell[group.cells(self.point.limit)])


def _auc_totals(group: Scored, auc: AucEvidence | None) -> Floats | None:
    """Each subject's influence on a group's AUC. None without subjects, or without evidence on the AUC."""
    if group.design.subject is None or group.slots is None or auc is None:
        return None
    return group.design.subject_totals(influence.by_row(influence.on_auc(group.steps, auc.value), group.slots))
