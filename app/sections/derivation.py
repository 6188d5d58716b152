"""The rows on which thresholds are chosen: one group's if that is asked for, and otherwise all."""

from dataclasses import dataclass

from ..errors import Answer, refusal
from ..options import OptionSet, option
from ..rules import Text
from ..study import Scored, Study
from ..text import quoted
from .section import Context


@dataclass(frozen=True)
class Derivation(OptionSet):
    choose_on: str | None = option("Choose the threshold on", Text(), "A group. The others then validate it.")

    def group_in(self, study: Study) -> str | None:
        """The group's name, as the data spell it."""
        return study.groups[group_named(self.choose_on, study, "choose_on")].name if self.choose_on else None

    def rows_of(self, score: Scored, study: Study) -> Scored:
        return score.groups[group_named(self.choose_on, study, "choose_on")] if self.choose_on else score

    def where(self, study: Study) -> str:
        """How a table or a sentence says that its figures are that group's. Empty for all the rows."""
        group = self.group_in(study)
        return f"in {quoted(group)}" if group else ""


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


def choosing_rows(context: Context) -> Scored:
    return context.asked(Derivation).rows_of(context.score, context.study)


def whose_figures(context: Context, population: str) -> str:
    """For a table of chosen thresholds: the group that they were chosen on, if any, and its prevalence."""
    return ", ".join(filter(None, (context.asked(Derivation).where(context.study), population)))
