"""How many cases a study should recruit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

from ..errors import InputError, refusal
from ..render.document import VALUE, Cell, Headline, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style, at_prevalence, stated_percent
from ..stats import sample_size
from ..stats.area_intervals import has_few_out_of_order
from ..stats.estimate import exact_text
from ..stats.sample_size import MOST_CASES, smallest
from ..text import counted, listed
from .plan_chart import size_chart
from .plan_options import CLASS_OF, PlanOptions
from .section import Charts, Context, Job, Section


@dataclass(frozen=True)
class Plan(Section):
    asked: PlanOptions
    needs_of: dict[str, int]  # the cases needed in a class, by the name of the rate that is measured in it
    cases: int

    asks = (PlanOptions,)
    title = "The size of a study"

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
        """The usual figure for the cases in all, from the Wald interval. Only for rates within a margin."""
        asked = self.asked
        if not (asked.margin and asked.rates):
            return None
        totals = [
            sample_size.wald_size(rate, asked.margin, asked.certainty) / asked.share(name)
            for name, rate in asked.rates.items()
        ]
        return math.ceil(max(totals))

    def headlines(self, context: Context) -> list[Headline]:
        total = Cell(self.cases, "count", detail=at_prevalence(self.asked.prevalence))
        headlines = [Headline("cases", "Cases to recruit", "In all", total)]
        for name, class_ in CLASS_OF.items():
            expected = context.style.show(self.cases * self.asked.share(name), "count")
            need = Cell(self.needs_of.get(name, "any"), "count", detail=f"{expected} expected")
            headlines.append(Headline(f"{class_}s", f"{class_.capitalize()}s", "Needed", need))
        return headlines

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = [Row("cases", "Cases to recruit", [Cell(self.cases, "count")])]
        for name, need in self.needs_of.items():
            class_ = CLASS_OF[name]
            rows.append(Row(f"{class_}s", f"{class_.capitalize()}s needed", [Cell(need, "count")]))
        if self.buderer:
            caution = "It assumes the Wald interval, which is too narrow."
            rows.append(Row("buderer", "Cases by Buderer's formula", [Cell(self.buderer, "count")], caution))
        notes = [
            "The total is such that each class is expected to reach its need. It may fall short by chance,"
            " so recruit until both have, and allow for dropouts."
        ]
        if self.asked.margin:
            notes.append("The margin is an expected one. About half of such studies get a somewhat wider interval.")
        yield Table("plan", "Sample size", "Figure", [VALUE], rows, notes)

    def charts(self, context: Context) -> Charts:
        return {"size": partial(size_chart, self.asked, self.cases, context.style)}

    def json(self, context: Context) -> Json:
        return {
            "positives": self.needs_of.get("sensitivity"),
            "negatives": self.needs_of.get("specificity"),
            "cases": self.cases,
            "conventions": {"buderer": {"cases": self.buderer}} if self.buderer else {},
        }

    def write(self, context: Context, prose: Prose) -> None:
        if self.asked.auc:
            aim = _aim_for_auc(self.asked, min(self.needs_of.values()), context.style)
        elif self.asked.minimums:
            aim = _aim_for_minimums(self.asked, context.style)
        else:
            aim = _aim_for_margin(self.asked, context.style)
        needs = listed([counted(need, CLASS_OF[name]) for name, need in self.needs_of.items()])
        prose.design.append(
            f"{aim}, we need {needs}. At a prevalence of {stated_percent(self.asked.prevalence)},"
            f" we expect to recruit {counted(self.cases, 'case')} to reach that"
        )


def _aim_for_auc(asked: PlanOptions, smaller_class: int, style: Style) -> str:
    assert asked.auc
    method = "Hanley and McNeil's standard error"
    if has_few_out_of_order(asked.auc, smaller_class):
        method += ", and Newcombe's score method since few cases will be out of order"
    return (
        f"to estimate an expected ROC AUC of {exact_text(asked.auc)} with a {style.level} interval"
        f" expected to reach ±{exact_text(asked.margin or 0)} ({method})"
    )


def _aim_for_minimums(asked: PlanOptions, style: Style) -> str:
    minimums = listed([f"{name} exceeds {stated_percent(least)}" for name, least in asked.minimums.items()])
    power = f"{stated_percent(asked.power)} power"
    if len(asked.minimums) == 2:
        power += f" to show both, which is {style.journal.show(asked.power_of_each)} for each"
    return (
        f"to show that {minimums}, given an expected {_expected_rates(asked)}, with {power}"
        f" (the lower limit of a two-sided {style.level} Clopper–Pearson interval)"
    )


def _aim_for_margin(asked: PlanOptions, style: Style) -> str:
    width = stated_percent(2 * (asked.margin or 0)).removesuffix("%")
    return (
        f"to estimate an expected {_expected_rates(asked)} with a {style.level} {asked.certainty.method_name} interval"
        f" whose expected width is {width} percentage points"
    )


def _expected_rates(asked: PlanOptions) -> str:
    return listed([f"{name} of {stated_percent(rate)}" for name, rate in asked.rates.items()])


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
        return has_interval and asked.auc_margin(cases) <= (asked.margin or 0)

    total = smallest(is_enough)
    if total is None:
        raise _too_many(asked)
    return {name: math.ceil(total * asked.share(name)) for name in CLASS_OF}


def _too_many(asked: PlanOptions) -> InputError:
    if asked.minimums:
        remedy = "a lower minimum"
        field = "sensitivity_above" if asked.sensitivity_above else "specificity_above"
    else:
        remedy = "a wider margin"
        field = "margin"
    message = f"This needs over ten million cases. Allow {remedy}, or recruit where the prevalence is nearer a half."
    return refusal(message, field)
