"""Whether the figures meet what the user requires of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ..errors import InputError, Problem
from ..options import Prevalence
from ..render.document import BLANK, VALUE, Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style, cause, stated_percent
from ..requirement import CORRECTED, DIFFERENCE, FLOAT_NOISE, GROUP, MEASURES, Required, Requirement
from ..stats.estimate import Number, undefined
from ..text import capitalised, listed, quoted
from .areas import Areas, PartialAreas
from .at_target import AtTarget
from .compare import Compare
from .corrected import Corrected
from .goals import Goals
from .group_figures import GroupFigures
from .point import Point
from .required_figures import CannotJudge, RequiredFigure, figures_for
from .section import Context, Job, Section
from .stability import Stability

TABLE_KEY = "requirements"
_SIGNS = {">=": "≥", "<=": "≤"}
_ENDS = {"low": "lower limit", "high": "upper limit"}
# Each measure as it is called within a sentence.
NAMES = {key: measure.short for key, measure in MEASURES.items()} | {
    key: MEASURES[key].name.lower() for key in ("specificity", "accuracy", "prevalence", "balanced_accuracy", CORRECTED)
}
NAMES |= {
    "recall": "recall",
    "precision": "precision",
    "kappa": "kappa",
    "youden_j": "Youden's J",
    "average_precision_step": "average precision",
    "partial_auc": "partial AUC",
    "partial_auc_standardized": "standardised partial AUC",
}


@dataclass(frozen=True)
class Ruling:
    """One requirement, and the figure that decides it: of several, the worst."""

    requirement: Requirement
    figure: RequiredFigure
    among: int = 1  # the figures that it was asked of
    failing: int = 0  # those of them that do not meet it
    obstacle: str = ""  # why it cannot be judged, if it cannot

    @classmethod
    def of(cls, requirement: Requirement, job: Job) -> "Ruling":
        try:
            figures = figures_for(requirement, job)
        except CannotJudge as error:
            return cls(requirement, RequiredFigure(undefined(str(error))), obstacle=str(error))
        rulings = [cls(requirement, figure) for figure in figures]
        worst = min(rulings, key=lambda ruling: (ruling.is_met, ruling._merit))
        return cls(requirement, worst.figure, len(rulings), sum(not ruling.is_met for ruling in rulings))

    @property
    def value(self) -> Number | None:
        """The estimate or the limit that is required. None if there is none."""
        estimate = self.figure.estimate
        value = {"": estimate.exact, "low": estimate.low, "high": estimate.high}[self.requirement.end]
        return value if value is not None and math.isfinite(value) else None

    @property
    def _merit(self) -> Number:
        if self.value is None:
            return -math.inf
        return self.value if self.requirement.is_minimum else -self.value

    @property
    def is_met(self) -> bool:
        return self.requirement.is_met_by(self.value)

    @property
    def result(self) -> str:
        if self.obstacle:
            return "Not judged"
        return "Met" if self.is_met else "Not met"

    @property
    def reason(self) -> str | None:
        """Why there is no value."""
        if self.value is not None:
            return None
        estimate = self.figure.estimate
        if estimate.exact is None:
            return self.obstacle or cause(estimate.reason)
        if estimate.interval and estimate.interval.reason:
            return estimate.interval.reason
        return f"it has no {_ENDS.get(self.requirement.end, 'value')}"

    def title(self, style: Style) -> str:
        """As in “recall in every group, lower limit ≥ 90%”."""
        requirement = self.requirement
        title = NAMES[requirement.key]
        if requirement.whose == GROUP:
            title += " in every group"
        if requirement.whose == DIFFERENCE:
            title = f"difference in {title}"
        if requirement.end:
            title += f", {_ENDS[requirement.end]}"
        number = requirement.number
        if style.percent and MEASURES[requirement.key].scale == "rate" and "/" not in number:
            number = stated_percent(float(requirement.bound))
        return f"{title} {_SIGNS.get(requirement.comparison, requirement.comparison)} {number}"

    def cell(self, style: Style) -> Cell:
        """The value, unrounded if rounding would hide which side of the bound it is on."""
        kind = MEASURES[self.requirement.key].scale
        bound = self.requirement.bound
        value = self.value
        differs = value is not None and abs(float(value - bound)) > FLOAT_NOISE
        if differs and style.show(value, kind) == style.show(bound, kind):
            return Cell(value, "exact")
        return Cell(value, kind)

    @property
    def note(self) -> str:
        """Which figure was judged, and why it is missing if it is."""
        if self.obstacle:
            return self.obstacle
        sentences = []
        if self.among > 1:
            sentences.append(f"the worst of {self.among:,} is {self.figure.whose}")
        elif self.figure.whose:
            sentences.append(f"this is {self.figure.whose}")
        if self.failing > 1:
            sentences.append(f"{self.failing:,} of them do not meet it")
        if self.figure.where:
            sentences.append(f"judged {self.figure.where}")
        if self.reason:
            sentences.append(f"N/A meets nothing: {self.reason}")
        return " ".join(f"{capitalised(sentence)}." for sentence in sentences)

    def in_prose(self, style: Style) -> str:
        """As in “sensitivity ≥ 90% (85.0% for “north” in “site”)”."""
        if self.obstacle:
            return self.title(style)
        cell = self.cell(style)
        found = [style.show(cell.value, cell.kind), self.figure.where]
        if self.figure.whose:
            found.append(f"for {self.figure.whose}")
        return f"{self.title(style)} ({' '.join(part for part in found if part)})"


@dataclass(frozen=True)
class Requirements(Section):
    """One that cannot be judged counts as not met."""

    rulings: list[Ruling]

    asks = (Required, Goals, Prevalence)
    needs = (Point, AtTarget, Areas, PartialAreas, Corrected, Stability, GroupFigures, Compare)
    is_per_score = False

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Required).require)

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls([Ruling.of(requirement, job) for requirement in job.asked(Required).requirements])

    @property
    def passed(self) -> bool:
        return all(ruling.is_met for ruling in self.rulings)

    @property
    def verdict(self) -> str:
        """As in “not passed (1 of 3 met, 1 not judged)”."""
        tally = f"{sum(ruling.is_met for ruling in self.rulings):,} of {len(self.rulings):,} met"
        if unjudged := sum(bool(ruling.obstacle) for ruling in self.rulings):
            tally += f", {unjudged:,} not judged"
        return f"{'passed' if self.passed else 'not passed'} ({tally})"

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        style = context.style
        rows = [
            Row(
                ruling.requirement.text,
                capitalised(ruling.title(style)),
                [ruling.cell(style), Cell(ruling.result)],
                ruling.note,
            )
            for ruling in self.rulings
        ]
        if medium == "complete":  # which has no titles
            rows.append(Row("passed", "All of them", [BLANK, Cell("Met" if self.passed else "Not met")]))
        notes = []
        if whose := _whose(context):
            notes.append(f"They are asked of {whose}.")
        if context.study.summary and (left_out := context.study.summary.left_out):
            notes.append(f"Cases left out, and so not judged: {left_out:,}.")
        if any(ruling.requirement.end for ruling in self.rulings):
            notes.append(f"Limits are those of two-sided {style.level} confidence intervals.")
        columns = [VALUE, Column("result", "Result", is_text=True)]
        yield Table(TABLE_KEY, f"Acceptance criteria: {self.verdict}", "Criterion", columns, rows, notes)

    def json(self, context: Context) -> Json:
        requirements = [
            {
                "text": ruling.requirement.text,
                "value": ruling.value,
                "met": ruling.is_met,
                "reason": ruling.reason,
                "whose": ruling.figure.whose or _first_among_several(context) or None,
                "where": ruling.figure.where or None,
            }
            for ruling in self.rulings
        ]
        return {"passed": self.passed, "requirements": requirements}

    def write(self, context: Context, prose: Prose) -> None:
        by_result: dict[str, list[str]] = {"Not met": [], "Not judged": [], "Met": []}
        for ruling in self.rulings:
            by_result[ruling.result].append(ruling.in_prose(prose.style))
            if ruling.requirement.end:
                prose.note_method("the acceptance criteria", ruling.figure.estimate)
        whose = _whose(context)
        verdict = f"the acceptance criteria were {'all' if self.passed else 'not all'} met"
        prose.results.append(f"for {whose}, {verdict}" if whose else verdict)
        prose.results += [f"{result}: {listed(said)}" for result, said in by_result.items() if said]


@dataclass(frozen=True)
class Gate(Section):
    """Refuses a requirement that cannot be judged. The pages leave this out, and show such a one as not judged."""

    needs = (Requirements,)
    is_per_score = False

    @classmethod
    def of(cls, job: Job) -> None:
        problems = [
            Problem(f"{quoted(ruling.requirement.text)} cannot be judged. {ruling.obstacle}", "require")
            for found in job.needed(Requirements)
            for ruling in found.rulings
            if ruling.obstacle
        ]
        if problems:
            raise InputError(*problems)


def _first_among_several(context: Context) -> str:
    scores = context.study.scores
    return quoted(scores[0].name) if len(scores) > 1 else ""


def _whose(context: Context) -> str:
    """Which test and rows are judged, where a report has several of either."""
    first = _first_among_several(context)
    parts = [f"the first test, {first}"] if first else []
    if context.study.split:
        parts.append("the validation rows")
    return ", on ".join(parts)
