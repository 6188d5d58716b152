"""The threshold in use, and where it came from. That decides what may be said of the figures at it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from ..errors import Problem, refusal
from ..options import option
from ..rules import Number
from ..stats.estimate import exact_text
from ..study import Scored, Study
from ..text import listed, quoted
from .goals import BEST_METRICS, MATCHING, TARGET_OPTIONS, Goals, choose

AUTO = "auto"
GIVEN = "given"
FLAG_NOTHING = "none"
RULES = (*BEST_METRICS, *TARGET_OPTIONS)
USUAL_FOR_PROBABILITIES = 0.5
PREDICTED_POSITIVE = 1.0  # a yes/no prediction is held as a score of 1 or 0
_LIMITS = ("min_specificity", "max_fpr", "max_flagged")  # which flagging nothing always keeps


@dataclass(frozen=True)
class ThresholdOptions(Goals):
    threshold: float | str = option(
        "Threshold",
        Number("a number such as 0.5, or a rule such as youden", words=(*RULES, AUTO, FLAG_NOTHING)),
        "A number, or a rule such as youden. A score equal to it is predicted positive.",
        AUTO,
        is_per_test=True,
    )

    @property
    def lacks_target(self) -> bool:
        return self.threshold in TARGET_OPTIONS and self.threshold not in self.targets

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.lacks_target:
            targets = listed(TARGET_OPTIONS[str(self.threshold)], "or")
            yield Problem(f"The rule {self.threshold} needs its target, {targets}.", "threshold")


class Basis(Enum):
    FIXED = auto()  # these rows had no say in it
    MATCHED = auto()  # set on these rows to a recall or a specificity
    TUNED = auto()  # chosen on these rows by any other rule


@dataclass(frozen=True)
class Threshold:
    """A `value` of None flags nothing. `rule` is the key of the rule that chose it, or “given” for a fixed number."""

    value: float | None
    rule: str
    chosen_on: str | None
    is_default: bool
    basis: Basis
    limit: float  # the value, or an infinity that no score reaches
    on_new_data: Mapping[str, float | None] | None = None

    def origin(self, goals: Goals) -> str:
        if self.rule == GIVEN:
            return "set by default" if self.is_default else "as given"
        rows = quoted(self.chosen_on) if self.chosen_on else "these data"
        how = "chosen by default" if self.is_default else "chosen"
        return f"{how} for {goals.phrase(self.rule)} on {rows}"

    def condition(self, score: Scored) -> str:
        return "flag nothing" if self.value is None else f"{score.operator} {exact_text(self.value)}"


def threshold_of(score: Scored, study: Study, asked: ThresholdOptions) -> Threshold:
    """The threshold to use for a score. A rule that finds none is refused."""
    chosen_on = study.split.name if study.split else None
    choosing = study.choosing(score)
    is_default = asked.threshold == AUTO
    wanted = _default_for(choosing, has_split=chosen_on is not None) if is_default else asked.threshold
    if not isinstance(wanted, str):
        return Threshold(wanted, GIVEN, None, is_default, Basis.FIXED, wanted)
    if wanted == FLAG_NOTHING:
        return Threshold(None, GIVEN, None, is_default, Basis.FIXED, score.beyond_all)

    choice = choose(choosing, [wanted], asked)[wanted]
    is_met_by_flagging_nothing = choice.nearest is not None and wanted in _LIMITS
    if not choice.counts and not is_met_by_flagging_nothing:
        message = f"{quoted(score.name)} has no threshold for {asked.phrase(wanted)}: {choice.reason}."
        raise refusal(message, "threshold")
    basis = Basis.FIXED if chosen_on else basis_of(wanted, score, choice.threshold)
    limit = score.beyond_all if choice.threshold is None else choice.threshold
    return Threshold(choice.threshold, wanted, chosen_on, is_default, basis, limit)


def _default_for(score: Scored, has_split: bool) -> float | str:
    loosest, strictest = _loosest_and_strictest(score)
    if score.is_yes_no:
        return strictest
    if score.is_probability and not has_split:
        return USUAL_FOR_PROBABILITIES
    return loosest if score.steps.absent_class else "youden"


def basis_of(rule: str, score: Scored, threshold: float | None) -> Basis:
    """For the rows on which a rule chose the threshold."""
    if score.is_yes_no and rule not in MATCHING:
        _, strictest = _loosest_and_strictest(score)
        if threshold == strictest:  # the only useful one, so the rows had no real say
            return Basis.FIXED
    return Basis.MATCHED if rule in MATCHING else Basis.TUNED


def _loosest_and_strictest(score: Scored) -> tuple[float, float]:
    """The two scores that, as thresholds, flag the most cases and the fewest."""
    low, high = score.ranking.extremes()
    return (low, high) if score.direction == "higher" else (high, low)
