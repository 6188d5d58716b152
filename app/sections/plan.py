"""How many cases a study should recruit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Self

import numpy as np

from ..errors import InputError, Problem, refusal
from ..options import IntervalMethod, option
from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.document import VALUE, Cell, Headline, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style, at_prevalence, stated_percent
from ..rules import PART, Number
from ..stats import sample_size
from ..stats.area_intervals import has_few_out_of_order
from ..stats.estimate import as_typed, exact_text
from ..stats.sample_size import MOST_CASES, smallest
from ..text import counted, listed
from .section import Charts, Context, Job, Section

_CLASS_OF = {"sensitivity": "positives", "specificity": "negatives"}
_RATE = replace(PART, description="above 0% and below 100%, such as 90% or 0.9")


@dataclass(frozen=True)
class PlanOptions(IntervalMethod):
    sensitivity: float | None = option("Expected sensitivity", _RATE, "Give this, the specificity, or both.")
    specificity: float | None = option("Expected specificity", _RATE)
    auc: float | None = option(
        "Expected ROC AUC", Number("at least 0.5 and below 1", lambda n: 0.5 <= n < 1), "Such as 0.8."
    )
    margin: float | None = option(
        "Margin",
        Number("above 0% and below 50%, such as 5% or 0.05", lambda n: 0 < n < 0.5, is_share=True),
        "Half the interval's expected width.",
    )
    sensitivity_above: float | None = option("Minimum sensitivity", _RATE, "What the lower limit must exceed.")
    specificity_above: float | None = option("Minimum specificity", _RATE, "What the lower limit must exceed.")
    power: float = option(
        "Power",
        Number("at least 50% and below 100%, such as 80%", lambda n: 0.5 <= n < 1, is_share=True),
        "The chance of showing it. With two minimums, of showing both.",
        0.8,
    )
    prevalence: float = option("Prevalence", PART, "Among those recruited, such as 10% or 1 in 200.", is_required=True)

    @property
    def rates(self) -> dict[str, float]:
        return {name: value for name in _CLASS_OF if (value := getattr(self, name))}

    @property
    def minimums(self) -> dict[str, float]:
        return {name: value for name in _CLASS_OF if (value := getattr(self, f"{name}_above"))}

    @property
    def power_of_each(self) -> float:
        """The two rates are measured on different cases, so the chances of showing them multiply."""
        return math.sqrt(self.power) if len(self.minimums) == 2 else self.power

    def problems(self) -> Iterator[Problem]:
        if bool(self.auc) == bool(self.rates):
            yield Problem(
                "Give an expected sensitivity, specificity or both, or else an AUC.",
                "auc" if self.auc else "sensitivity",
            )
        elif bool(self.margin) == bool(self.minimums) or (self.auc and self.minimums):
            yield Problem("Give a margin to estimate within, or else a minimum for a rate to exceed.", "margin")
        for name in _CLASS_OF if self.minimums else ():
            if (name in self.rates) != (name in self.minimums):
                yield Problem(
                    f"Give both the expected and the minimum {name}, or neither.",
                    f"{name}_above" if name in self.rates else name,
                )
            elif name in self.rates and self.minimums[name] >= self.rates[name]:
                yield Problem(
                    f"The expected {name} must be above its minimum, or no study could show it.", f"{name}_above"
                )

    def share(self, name: str) -> Fraction:
        """Of the class that a rate is measured in."""
        return as_typed(self.prevalence) if name == "sensitivity" else 1 - as_typed(self.prevalence)


@dataclass(frozen=True)
class Plan(Section):
    asked: PlanOptions
    needs_of: dict[str, int]  # by the rate
    cases: int

    asks, title = (PlanOptions,), "The size of a study"

    @classmethod
    def of(cls, job: Job) -> Self:
        asked = job.asked(PlanOptions)
        needs = _needs_for_auc(asked) if asked.auc else _needs_for_rates(asked)
        cases = max(math.ceil(need / asked.share(name)) for name, need in needs.items())
        if cases > MOST_CASES:
            raise _too_many(asked)
        return cls(asked, needs, cases)

    @property
    def buderer(self) -> int | None:
        """The usual figure, from the Wald interval."""
        asked, margin = self.asked, self.asked.margin
        sizes = [
            sample_size.wald_size(rate, margin, asked.certainty) / asked.share(name)
            for name, rate in asked.rates.items()
            if margin
        ]
        return math.ceil(max(sizes)) if sizes else None

    def _expected(self, name: str) -> Fraction:
        return self.cases * self.asked.share(name)

    def headlines(self, context: Context) -> list[Headline]:
        found = [
            Headline(
                "cases",
                "Cases to recruit",
                "In all",
                Cell(self.cases, "count", detail=at_prevalence(self.asked.prevalence)),
            )
        ]
        for name, noun in _CLASS_OF.items():
            need = Cell(
                self.needs_of.get(name, "any"),
                "count",
                detail=f"{context.style.show(self._expected(name), 'count')} expected",
            )
            found.append(Headline(noun, noun.capitalize(), "Needed", need))
        return found

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = [Row("cases", "Cases to recruit", [Cell(self.cases, "count")])]
        rows += [
            Row(_CLASS_OF[name], f"{_CLASS_OF[name].capitalize()} needed", [Cell(need, "count")])
            for name, need in self.needs_of.items()
        ]
        notes = [
            "The total is such that each class is expected to reach its need. It may fall short by chance,"
            " so recruit until both have, and allow for dropouts."
        ]
        if self.asked.margin:
            notes.append("The margin is an expected one. About half of such studies get a somewhat wider interval.")
        if self.buderer:
            rows.append(
                Row(
                    "buderer",
                    "Cases by Buderer's formula",
                    [Cell(self.buderer, "count")],
                    "It assumes the Wald interval, which is too narrow.",
                )
            )
        yield Table("plan", "Sample size", "Figure", [VALUE], rows, notes)

    def charts(self, context: Context) -> Charts:
        return {"size": partial(self._chart, context.style)}

    def _chart(self, style: Style) -> Chart:
        asked, totals = self.asked, np.unique(np.linspace(self.cases / 5, self.cases * 2, 91).round().clip(1))
        totals = np.union1d(totals, [self.cases])
        lines = {"ROC AUC": np.array([_auc_margin(asked, total) for total in totals])} if asked.auc else {}
        for name, rate in asked.rates.items():
            sizes = totals * float(asked.share(name))
            if asked.minimums:
                lines[name.capitalize()] = sample_size.power(
                    rate, asked.minimums[name], np.floor(sizes + 1e-9).clip(1), asked.certainty
                )
            else:
                lines[name.capitalize()] = np.array(
                    [sample_size.margin_of_rate(rate, size, asked.certainty) for size in sizes]
                )
        if len(asked.minimums) == 2:
            lines["Both"] = lines["Sensitivity"] * lines["Specificity"]
        goal, what = (asked.power, "Power") if asked.minimums else (asked.margin or 0, "Margin")
        series = [Series(style.words(name), totals, line, look=look) for look, (name, line) in enumerate(lines.items())]
        return Chart(
            f"{what} against sample size",
            "Power rises in a sawtooth, because hits are whole numbers."
            if asked.minimums
            else "Halving the margin takes about four times the cases.",
            Axis("Cases in all", 0, self.cases * 2),
            Axis(what, 0, 1.02 if asked.minimums else goal * 2.4, is_percent=not asked.auc),
            [*series, Series("Wanted", np.array([0.0, 2 * self.cases]), np.full(2, goal), "reference")],
            marker=Marker(counted(self.cases, "case"), self.cases),
        )

    def json(self, context: Context) -> Json:
        conventions = {"buderer": {"cases": self.buderer}} if self.buderer else {}
        return {noun: self.needs_of.get(name) for name, noun in _CLASS_OF.items()} | {
            "cases": self.cases,
            "conventions": conventions,
        }

    def write(self, context: Context, prose: Prose) -> None:
        needs = listed([counted(need, _CLASS_OF[name][:-1]) for name, need in self.needs_of.items()])
        prose.design.append(
            f"{self._aim(context.style)}, we need {needs}. At a prevalence of {stated_percent(self.asked.prevalence)},"
            f" we expect to recruit {counted(self.cases, 'case')} to reach that"
        )

    def _aim(self, style: Style) -> str:
        asked = self.asked
        if asked.auc:
            method = "Hanley and McNeil's standard error"
            if has_few_out_of_order(asked.auc, min(self.needs_of.values())):
                method += ", and Newcombe's score method since few cases will be out of order"
            return (
                f"to estimate an expected ROC AUC of {exact_text(asked.auc)} with a {style.level} interval"
                f" expected to reach ±{exact_text(asked.margin or 0)} ({method})"
            )
        rates = listed([f"{name} of {stated_percent(rate)}" for name, rate in asked.rates.items()])
        if asked.minimums:
            minimums = listed([f"{name} exceeds {stated_percent(least)}" for name, least in asked.minimums.items()])
            power = f"{stated_percent(asked.power)} power"
            if len(asked.minimums) == 2:
                power += f" to show both, which is {style.journal.show(asked.power_of_each)} for each"
            return (
                f"to show that {minimums}, given an expected {rates}, with {power}"
                f" (the lower limit of a two-sided {style.level} Clopper–Pearson interval)"
            )
        points = stated_percent(2 * (asked.margin or 0)).removesuffix("%")
        return (
            f"to estimate an expected {rates} with a {style.level} {asked.certainty.method_name} interval"
            f" whose expected width is {points} percentage points"
        )


def _needs_for_rates(asked: PlanOptions) -> dict[str, int]:
    needs = {}
    for name, rate in asked.rates.items():
        if asked.minimums:
            need = sample_size.size_for_power(rate, asked.minimums[name], asked.power_of_each, asked.certainty)
        else:
            need = sample_size.size_for_margin(rate, asked.margin or 0, asked.certainty)
        if need is None:
            raise _too_many(asked)
        needs[name] = need
    return needs


def _needs_for_auc(asked: PlanOptions) -> dict[str, int]:
    rarer_share = min(asked.prevalence, 1 - asked.prevalence)

    def is_enough(cases: int) -> bool:
        has_interval = cases * rarer_share >= 2
        return has_interval and _auc_margin(asked, cases) <= (asked.margin or 0)

    total = smallest(is_enough)
    if total is None:
        raise _too_many(asked)
    return {name: math.ceil(total * asked.share(name)) for name in _CLASS_OF}


def _too_many(asked: PlanOptions) -> InputError:
    remedy = "a lower minimum" if asked.minimums else "a wider margin"
    field = f"{next(iter(asked.minimums))}_above" if asked.minimums else "margin"
    return refusal(
        f"This needs over ten million cases. Allow {remedy}, or recruit where the prevalence is nearer a half.", field
    )


def _auc_margin(asked: PlanOptions, cases: float) -> float:
    return sample_size.margin_of_auc(
        asked.auc or 0, cases * asked.prevalence, cases * (1 - asked.prevalence), asked.certainty
    )
