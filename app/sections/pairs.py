"""Each pair of tests on the same cases: what can be tested, and which of the two that shows to be better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..stats.at_target import RateAtTarget, difference_at_target
from ..stats.differences import Difference, with_holm
from ..stats.intervals import Confidence
from ..stats.paired import JointCounts
from ..stats.rates import RATES
from ..study import Scored
from .paired_areas import ON_AREAS
from .point import Point
from .threshold import Basis

CHOSEN_ON_THESE_ROWS = "a threshold was chosen on these rows, so a test of this rate would mislead"
MATCHED_RATE = "both thresholds were set to one target for this rate"


@dataclass(frozen=True)
class Entrant:
    """A test at its threshold. If that was set to a target, `at_target` has the rate there."""

    score: Scored
    point: Point
    at_target: RateAtTarget | None
    is_yes_no: bool  # on all the rows: a small group may have only two scores by chance
    is_derivation: bool = False  # its rows are those that any rule chose the threshold on

    @property
    def is_fixed(self) -> bool:
        threshold = self.point.threshold
        if threshold is None:
            return True
        return threshold.basis is Basis.FIXED and not (self.is_derivation and threshold.chosen_on)

    def is_cleared(self) -> np.ndarray:
        """For each row, whether the test calls it negative."""
        return self.score.is_cleared(self.point.limit)


@dataclass(frozen=True)
class Pair:
    first: Scored
    second: Scored
    differences: dict[str, Difference]  # by the measure's key
    rests_on: tuple[str, ...]  # the measures that decide which is better
    matched_rule: str | None  # the rule that set both thresholds to one target
    has_chosen_threshold: bool  # on these rows and to no shared target, so that neither rate can be tested
    has_yes_no: bool

    @classmethod
    def of(cls, first: Entrant, second: Entrant, areas: Mapping[str, Difference], confidence: Confidence) -> "Pair":
        """The pair with its differences, whose p are not yet adjusted."""
        joint = JointCounts.of(first.is_cleared(), second.is_cleared(), first.score.design)
        has_yes_no = first.is_yes_no or second.is_yes_no
        rests_on = tuple(RATES) if has_yes_no else ("roc_auc",)
        matched_rule = None
        has_chosen_threshold = False
        if first.is_fixed and second.is_fixed:
            rates = {key: joint.tested(key, confidence) for key in RATES}
        elif first.at_target and second.at_target and first.at_target.target == second.at_target.target:
            assert first.point.threshold
            matched_rule = first.point.threshold.rule
            target = first.at_target.target
            rests_on = (target.measured,)
            rankings = (first.score.ranking, second.score.ranking)
            rates = {
                target.measured: difference_at_target((first.at_target, second.at_target), rankings, joint, confidence),
                target.held: _untested(joint.difference(target.held), MATCHED_RATE),
            }
        else:
            has_chosen_threshold = True
            rates = {key: _untested(joint.difference(key), CHOSEN_ON_THESE_ROWS) for key in RATES}
        differences = {key: rates[key] for key in RATES} | dict(areas)
        return cls(first.score, second.score, differences, rests_on, matched_rule, has_chosen_threshold, has_yes_no)

    @property
    def compared(self) -> dict[str, Difference]:
        """What a report shows, with what the verdict rests on first. For yes/no tests that is only the two rates."""
        areas = () if self.has_yes_no else ON_AREAS
        return {key: self.differences[key] for key in (*self.rests_on, *areas, *RATES)}

    def is_at_target(self, key: str) -> bool:
        """Whether this is the rate that was measured where both thresholds meet one target."""
        return self.matched_rule is not None and key in self.rests_on

    def needs_fixed_threshold(self, key: str) -> bool:
        """Whether this difference is known, but goes untested because a threshold was chosen on these rows."""
        return self.has_chosen_threshold and key in RATES and self.differences[key].difference is not None

    def leader_in(self, key: str) -> Scored:
        return self.first if (self.differences[key].difference or 0) > 0 else self.second

    def other_than(self, score: Scored) -> Scored:
        return self.second if score is self.first else self.first

    def better(self, confidence: float) -> Scored | None:
        """The test that is clearly ahead in a deciding measure, and does not even look behind in the other."""
        if any(self.differences[key].p is None for key in self.rests_on):
            return None
        for key in self.rests_on:
            if self.differences[key].is_clear(confidence):
                leader = self.leader_in(key)
                trails_in = [other for other in self.rests_on if self.leader_in(other) is not leader]
                looks_worse = any(self.differences[other].is_suggestive(confidence) for other in trails_in)
                return None if looks_worse else leader
        return None


def adjusted(pairs: Sequence[Pair], share: float = 1.0) -> list[Pair]:
    """The pairs with Holm's p: over the deciding tests for those, and over all measures and pairs for the rest."""
    shown: dict[tuple[int, str], Difference] = {}
    deciding: dict[tuple[int, str], Difference] = {}
    for place, pair in enumerate(pairs):
        for key, difference in pair.compared.items():
            shown[place, key] = difference
            if key in pair.rests_on:
                deciding[place, key] = difference
    tested = with_holm(shown, share) | with_holm(deciding, share)
    adjusted_pairs = []
    for place, pair in enumerate(pairs):
        differences = {key: tested.get((place, key), unadjusted) for key, unadjusted in pair.differences.items()}
        adjusted_pairs.append(replace(pair, differences=differences))
    return adjusted_pairs


def _untested(difference: Difference, reason: str) -> Difference:
    """The difference, with the reason why it has no test. One that is undefined keeps its own reason."""
    if difference.difference is None:
        return difference
    return replace(difference, reason=reason)
