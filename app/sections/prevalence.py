"""The same test where positives are more or less common, and in a stated volume of cases."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from ..options import Population, Prevalence
from ..render.charts.spec import Axis, Chart, Marker, Series
from ..render.document import VALUE, Cell, Column, Headline, Medium, Row, Table, measured
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style, at_prevalence, stated_percent
from ..stats import areas
from ..stats.areas import AREAS
from ..stats.counts import Counts
from ..stats.estimate import Estimate, undefined
from ..stats.metrics import METRICS
from ..stats.prevalence import (
    NEEDS_BOTH_CLASSES,
    Effects,
    Factors,
    across_prevalences,
    natural_frequencies,
    predictive_values,
)
from ..text import counted
from .point import NAMES, Point
from .section import Charts, Context, Cost, Job, Section
from .thresholds import EFFECT_TITLES

RARE = 0.05
ACROSS, DOWN = 40, 25


@dataclass(frozen=True)
class PrecisionAtPrevalence(Section):
    average: Estimate

    asks = (Prevalence,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(Prevalence).prevalence is not None

    @classmethod
    def of(cls, job: Job) -> Self | None:
        steps, stated = job.score.steps, job.asked(Prevalence).prevalence
        if job.score.is_prediction:
            return None
        factors = Factors.of(steps.positives, steps.negatives, stated)
        return cls(
            Estimate(areas.step_precision_at(steps, factors.negative / factors.positive))
            if factors
            else undefined(NEEDS_BOTH_CLASSES)
        )


@dataclass(frozen=True)
class AtPrevalence(Section):
    prevalence: float | None
    counts: Counts[int]
    values: dict[str, Estimate]
    expected: dict[str, Estimate]

    asks = (Population,)
    needs = (Point, PrecisionAtPrevalence)

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Population).prevalence or job.asked(Population).volume)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        asked, (point,) = job.asked(Population), job.needed(Point)
        values = predictive_values(point.metrics, asked.prevalence) if asked.prevalence else {}
        if found := job.needed(PrecisionAtPrevalence):
            values["average_precision_step"] = found[0].average
        return cls(
            asked.prevalence,
            point.metrics.counts,
            values,
            Effects.of(point.metrics.counts, asked.prevalence, asked.volume).expected,
        )

    @property
    def frequencies(self) -> Counts[int] | None:
        return natural_frequencies(self.counts, self.prevalence) if self.prevalence else None

    def headlines(self, context: Context) -> Iterator[Headline]:
        for one in context[Point].headlines(context) if self.prevalence else ():
            if one.key in self.values:
                cell = Cell.of(self.values[one.key], detail=f"{context.style.show(one.cell.value)} in the sample")
                yield replace(one, title=f"{one.title} at {stated_percent(self.prevalence or 0)}", cell=cell)

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        stated = stated_percent(self.prevalence) if self.prevalence else ""
        if stated:
            rows = [replace(row, title=f"{row.title} at {stated}") for row in measured(self.values, METRICS | AREAS)]
            notes = [
                in_words(self.frequencies),
                "This assumes that recall and specificity stay the same in that population.",
            ]
            yield Table(
                "at_prevalence", f"At a prevalence of {stated}", "Metric", [VALUE], rows, list(filter(None, notes))
            )
        if self.expected:
            rows = [Row(key, EFFECT_TITLES[key], [Cell.of(one, "amount")]) for key, one in self.expected.items()]
            title = f"Expected in {counted(context.asked(Population).volume or 0, 'case')}"
            yield Table(
                "expected",
                title,
                "Outcome",
                [Column("value", "Cases")],
                rows,
                population=at_prevalence(self.prevalence),
            )

    def charts(self, context: Context) -> Charts:
        return charts_at(self.counts, self.prevalence, context.style) if self.prevalence else {}

    def json(self, context: Context) -> Json:
        found = {"at_prevalence": self.values | {"frequencies": self.frequencies}} if self.prevalence else {}
        return found | ({"expected": {key: one.value for key, one in self.expected.items()}} if self.expected else {})

    def write(self, context: Context, prose: Prose) -> None:
        if self.prevalence:
            prose.methods.append(
                "predictive values were also adjusted by Bayes' rule to a prevalence of"
                f" {stated_percent(self.prevalence)}"
            )
            said = prose.say(
                *((f"the adjusted {NAMES[key]}", self.values[key], "rate") for key in ("precision", "npv"))
            )
            prose.results.append(f"{context.whose}{at_prevalence(self.prevalence)}, {said}")


def in_words(cases: Counts[int] | None) -> str:
    if not cases:
        return ""
    return (
        f"Of {cases.total:,} cases, about {cases.flagged:,} would be flagged,"
        f" and {cases.tp:,} of those would be real positives."
        f" It would miss {cases.fn:,} of the {counted(cases.positives, 'positive')}."
    )


def charts_at(counts: Counts[Any], prevalence: float, style: Style) -> Charts:
    """Of any four numbers with a test's recall and specificity."""
    if not (counts.positives and counts.negatives):
        return {}
    return {
        "prevalence": partial(_predictive_values, counts, prevalence, style),
        "frequencies": partial(_frequencies, counts, prevalence),
    }


def _predictive_values(counts: Counts[Any], stated: float, style: Style) -> Chart:
    axis, prevalences = Axis("Prevalence", is_percent=True), np.linspace(0, 1, 201) ** 1.5
    if stated < RARE:
        lowest = 10.0 ** max(math.floor(math.log10(stated) - 0.3), -15)
        axis = Axis("Prevalence (log scale)", lowest, 1.0, is_log=True, is_percent=True)
        prevalences = np.geomspace(lowest, 1, 201)
    shares = across_prevalences(counts, prevalences)
    return Chart(
        "Predictive values against prevalence",
        "The rarer positives are, the less a positive result means, and the more a negative one does.",
        axis,
        Axis("Predictive value", is_percent=True),
        [
            Series(style.words(NAMES[key]), prevalences, METRICS[key].column(shares), look=look)
            for look, key in enumerate(("precision", "npv"))
        ],
        marker=Marker(f"Prevalence {stated_percent(stated)}", stated),
    )


def _frequencies(counts: Counts[Any], prevalence: float) -> Chart | None:
    if not (cases := natural_frequencies(counts, prevalence)):
        return None
    names = ("flagged and real", "flagged falsely", "missed", "rightly cleared")
    each, start, series = cases.total // (ACROSS * DOWN), 0.0, []
    for look, (name, count) in enumerate(zip(names, cases, strict=True)):
        series.append(_run_of_squares(f"{count:,} {name}", start, start := start + count / each, look))
    rules = [(0, y, ACROSS, y) for y in range(DOWN + 1)] + [(x, 0, x, DOWN) for x in range(ACROSS + 1)]
    return Chart(
        f"Out of {cases.total:,} cases",
        f"Each square is {counted(each, 'case')}. {in_words(cases)}",
        Axis("", 0, ACROSS),
        Axis("", DOWN, 0),
        [*series, Series.strokes("", rules, "rules")],
        has_axes=False,
    )


def _run_of_squares(label: str, start: float, end: float, look: int) -> Series:
    """The outline of the squares between two places, counted in reading order."""
    (top, left), (bottom, right) = divmod(start, ACROSS), divmod(end, ACROSS)
    x, y = [left, right, right, left], [top, top, top + 1, top + 1]
    if bottom > top:
        x = [left, ACROSS, ACROSS, right, right, 0, 0, left]
        y = [top, top, bottom, bottom, bottom + 1, bottom + 1, top + 1, top + 1]
    return Series(label, np.array(x, float), np.array(y, float), "block", look)
