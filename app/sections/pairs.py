"""Each pair of tests on the same cases: what can be tested, and which of the two that shows to be better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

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

    @property
    def is_fixed(self) -> bool:
        return self.point.threshold is None or self.point.threshold.basis is Basis.FIXED


@dataclass(frozen=True)
class Pair:
    first: Scored
    second: Scored
    differences: dict[str, Difference]  # by the measure's key
    rests_on: tuple[str, ...]  # the measures that decide which is better
    matched_rule: str | None  # the rule that set both thresholds to one target

    @classmethod
    def of(cls, first: Entrant, second: Entrant, areas: Mapping[str, Difference], confidence: Confidence) -> "Pair":
        """With no p adjusted yet."""
        joint = JointCounts.of(
            first.score.is_cleared(first.point.limit), second.score.is_cleared(second.point.limit), first.score.design
        )
        rests_on = tuple(RATES) if first.score.is_yes_no or second.score.is_yes_no else ("roc_auc",)
        matched_rule = None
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
            rates = {key: _untested(joint.difference(key), CHOSEN_ON_THESE_ROWS) for key in RATES}
        return cls(first.score, second.score, {key: rates[key] for key in RATES} | dict(areas), rests_on, matched_rule)

    @property
    def compared(self) -> dict[str, Difference]:
        """What a report shows, with what the verdict rests on first. For yes/no tests that is only the two rates."""
        is_yes_no = self.first.is_yes_no or self.second.is_yes_no
        keys = (*self.rests_on, *RATES) if is_yes_no else (*self.rests_on, *ON_AREAS, *RATES)
        return {key: self.differences[key] for key in keys}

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


def adjusted(pairs: Sequence[Pair]) -> list[Pair]:
    """With Holm's p: for what the verdicts rest on, over those tests; for the rest, over all measures and pairs."""
    everything = {(place, key): found for place, pair in enumerate(pairs) for key, found in pair.compared.items()}
    deciding = {(place, key): found for (place, key), found in everything.items() if key in pairs[place].rests_on}
    tested = with_holm(everything) | with_holm(deciding)
    return [
        replace(pair, differences={key: tested.get((place, key), found) for key, found in pair.differences.items()})
        for place, pair in enumerate(pairs)
    ]


def _untested(alone: Difference, reason: str) -> Difference:
    return alone if alone.difference is None else replace(alone, reason=reason)
