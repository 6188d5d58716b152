"""The same test where positives are more or less common, and in a stated volume of cases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from ..options import Population, Prevalence
from ..render.document import VALUE, Cell, Column, Headline, Medium, Row, Table, measured
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import at_prevalence, stated_percent
from ..stats import areas
from ..stats.areas import AREAS
from ..stats.counts import Counts
from ..stats.estimate import Estimate, undefined
from ..stats.metrics import METRICS
from ..stats.prevalence import NEEDS_BOTH_CLASSES, Effects, Factors, natural_frequencies, predictive_values
from ..text import counted
from .point import NAMES, Point
from .prevalence_charts import charts_at, frequencies_in_words
from .section import Charts, Context, Cost, Job, Section
from .thresholds import EFFECT_TITLES


@dataclass(frozen=True)
class PrecisionAtPrevalence(Section):
    """Average precision at the stated prevalence. It is slow and needs no threshold, so it is kept apart."""

    average: Estimate

    asks = (Prevalence,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(Prevalence).prevalence is not None

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if job.score.is_prediction:
            return None
        steps = job.score.steps
        factors = Factors.of(steps.positives, steps.negatives, job.asked(Prevalence).prevalence)
        if factors is None:
            return cls(undefined(NEEDS_BOTH_CLASSES))
        return cls(Estimate(areas.step_precision_at(steps, factors.negative / factors.positive)))


@dataclass(frozen=True)
class AtPrevalence(Section):
    prevalence: float | None
    counts: Counts[int]  # the sample's
    values: dict[str, Estimate]  # the metrics at that prevalence: empty without one
    expected: dict[str, Estimate]  # the numbers of cases in the volume: empty without one

    asks = (Population,)
    needs = (Point, PrecisionAtPrevalence)

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        asked = job.asked(Population)
        return bool(asked.prevalence or asked.volume)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        asked = job.asked(Population)
        metrics = job.needed(Point)[0].metrics
        values = predictive_values(metrics, asked.prevalence) if asked.prevalence else {}
        if precision := job.needed_for(PrecisionAtPrevalence, job.score):
            values["average_precision_step"] = precision.average
        effects = Effects.of(metrics.counts, asked.prevalence, asked.volume)
        return cls(asked.prevalence, metrics.counts, values, effects.expected)

    @property
    def frequencies(self) -> Counts[int] | None:
        return natural_frequencies(self.counts, self.prevalence) if self.prevalence else None

    def headlines(self, context: Context) -> Iterator[Headline]:
        """The sample's headlines that the prevalence changes, with their new values."""
        if not self.prevalence:
            return
        for headline in context[Point].headlines(context):
            if headline.key in self.values:
                in_sample = context.style.show(headline.cell.value)
                cell = Cell.of(self.values[headline.key], detail=f"{in_sample} in the sample")
                yield replace(headline, title=f"{headline.title} at {stated_percent(self.prevalence)}", cell=cell)

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        if self.prevalence:
            yield self._values_table(stated_percent(self.prevalence))
        if self.expected:
            yield self._expected_table(context.asked(Population).volume or 0)

    def _values_table(self, stated: str) -> Table:
        rows = [replace(row, title=f"{row.title} at {stated}") for row in measured(self.values, METRICS | AREAS)]
        notes = []
        if frequencies := self.frequencies:
            notes.append(frequencies_in_words(frequencies))
        notes.append("This assumes that recall and specificity stay the same in that population.")
        return Table("at_prevalence", f"At a prevalence of {stated}", "Metric", [VALUE], rows, notes)

    def _expected_table(self, volume: int) -> Table:
        title = f"Expected in {counted(volume, 'case')}"
        columns = [Column("value", "Cases")]
        rows = [Row(key, EFFECT_TITLES[key], [Cell.of(amount, "amount")]) for key, amount in self.expected.items()]
        return Table("expected", title, "Outcome", columns, rows, population=at_prevalence(self.prevalence))

    def charts(self, context: Context) -> Charts:
        return charts_at(self.counts, self.prevalence, context.style) if self.prevalence else {}

    def json(self, context: Context) -> Json:
        described: Json = {}
        if self.prevalence:
            described["at_prevalence"] = self.values | {"frequencies": self.frequencies}
        if self.expected:
            described["expected"] = {key: amount.value for key, amount in self.expected.items()}
        return described

    def write(self, context: Context, prose: Prose) -> None:
        if not self.prevalence:
            return
        stated = stated_percent(self.prevalence)
        prose.methods.append(f"predictive values were also adjusted by Bayes' rule to a prevalence of {stated}")
        said = prose.say(
            (f"the adjusted {NAMES['precision']}", self.values["precision"], "rate"),
            (f"the adjusted {NAMES['npv']}", self.values["npv"], "rate"),
        )
        prose.results.append(f"{context.whose}{at_prevalence(self.prevalence)}, {said}")
