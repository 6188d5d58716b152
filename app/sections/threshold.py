"""The threshold in use, and where it came from. That decides what may be said of the figures at it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from ..errors import Answer, Problem, refusal
from ..options import check_one_each, one_for, option
from ..rules import Number, Text
from ..stats.estimate import exact_text
from ..study import Scored, Study
from ..text import listed, quoted
from .goals import BEST_METRICS, MATCHING, TARGET_OPTIONS, Goals, choose

AUTO = "auto"
GIVEN = "given"
FLAG_NOTHING = "none"
RULES = (*BEST_METRICS, *TARGET_OPTIONS)
USUAL_FOR_PROBABILITIES = 0.5
_LIMITS = ("min_specificity", "max_fpr", "max_flagged")  # which flagging nothing always keeps


@dataclass(frozen=True)
class ThresholdOptions(Goals):
    threshold: tuple[float | str, ...] = option(
        "Threshold",
        Number("a number such as 0.5, or a rule such as youden", words=(*RULES, AUTO, FLAG_NOTHING)),
        "A number, or a rule such as youden. A score equal to it is predicted positive.",
        (AUTO,),
    )
    choose_on: str | None = option("Choose the threshold on", Text(), "A group. The others then validate it.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for rule in dict.fromkeys(self.threshold):
            if rule in TARGET_OPTIONS and rule not in self.targets:
                targets = listed(TARGET_OPTIONS[str(rule)], "or")
                yield Problem(f"The rule {rule} needs its target, {targets}.", "threshold")
        if self.choose_on and not any(wanted in (*RULES, AUTO) for wanted in self.threshold):
            yield Problem("To choose the threshold on a group, give it as a rule, such as youden.", "threshold")


class Basis(Enum):
    FIXED = auto()  # these rows had no say in it
    MATCHED = auto()  # set on these rows to a recall or a specificity
    TUNED = auto()  # chosen on these rows by any other rule
    DERIVED = auto()  # chosen on one group, so fixed for the others but not for all the rows together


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
    ranked_scores = sum(not other.is_prediction for other in study.scores)
    if len(asked.threshold) != ranked_scores:
        check_one_each("threshold", asked.threshold, len(study.scores))
    group = group_named(asked.choose_on, study, "choose_on") if asked.choose_on else None
    wanted = one_for(score.index, asked.threshold)
    is_default = wanted == AUTO
    if is_default:
        wanted = _default_for(score, is_chosen_on_a_group=group is not None)
    if not isinstance(wanted, str):
        return Threshold(wanted, GIVEN, None, is_default, Basis.FIXED, wanted)
    if wanted == FLAG_NOTHING:
        return Threshold(None, GIVEN, None, is_default, Basis.FIXED, score.beyond_all)

    choice = choose(score if group is None else score.groups[group], [wanted], asked)[wanted]
    if not choice.counts and not (choice.nearest and wanted in _LIMITS):
        message = f"{quoted(score.name)} has no threshold for {asked.phrase(wanted)}: {choice.reason}."
        raise refusal(message, "threshold")
    chosen_on = None if group is None else study.groups[group].name
    basis = _basis_of(wanted, score, choice.threshold, is_on_some_rows=group is not None and len(study.groups) > 1)
    limit = score.beyond_all if choice.threshold is None else choice.threshold
    return Threshold(choice.threshold, wanted, chosen_on, is_default, basis, limit)


def group_named(name: str, study: Study, field: str) -> int:
    """The place of the group with this name, in any case if none has it exactly."""
    names = [group.name for group in study.groups]
    if not names:
        raise refusal("There are no groups. Give the group column too.", field)
    if name in names:
        return names.index(name)
    folded = [known.casefold() for known in names]
    if name.casefold() in folded:
        return folded.index(name.casefold())
    answers = [Answer(f"Use {quoted(known)}", {field: (known,)}) for known in names]
    raise refusal(f"There is no group {quoted(name)}.", field, answers)


def _default_for(score: Scored, is_chosen_on_a_group: bool) -> float | str:
    loosest, strictest = score.ranking.extremes()[:: score.ranking.sign]
    if score.is_yes_no:
        return strictest
    if score.is_probability and not is_chosen_on_a_group:
        return USUAL_FOR_PROBABILITIES
    return loosest if score.steps.absent_class else "youden"


def _basis_of(rule: str, score: Scored, threshold: float | None, is_on_some_rows: bool) -> Basis:
    is_only_useful_one = score.is_yes_no and threshold == score.ranking.extremes()[:: score.ranking.sign][-1]
    if is_only_useful_one and rule not in MATCHING:
        return Basis.FIXED
    if is_on_some_rows:
        return Basis.DERIVED
    return Basis.MATCHED if rule in MATCHING else Basis.TUNED
