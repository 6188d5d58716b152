"""Whether scores that claim to be probabilities can be taken at their word, and what using them would gain."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from ..errors import Notice, refusal
from ..options import Prevalence, Uncertainty, option
from ..render.document import VALUE, Cell, Column, Medium, Row, Table, measured
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import at_prevalence, stated_percent
from ..rules import Switch
from ..stats.calibration import CALIBRATION_MEASURES, Calibrated, calibrate
from ..stats.counts import Floats
from ..stats.estimate import exact_text
from ..stats.prevalence import NEEDS_BOTH_CLASSES
from ..stats.ranking import Ranking
from ..study import Scored
from ..text import capitalised, quoted
from .calibration_charts import decision_curve, reliability_plot
from .section import Charts, Context, Cost, Job, Section

SHORT_LIST = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)  # net benefit, for people


@dataclass(frozen=True)
class Probabilities(Prevalence):
    probabilities: bool = option(
        "The scores are probabilities of the positive class", Switch(), "Adds calibration and the decision curve."
    )


def why_not_probabilities(score: Scored) -> str | None:
    """A sentence on why the scores cannot be probabilities of the positive class. None if they can."""
    if score.is_prediction:
        return f"{quoted(score.name)} is a yes/no prediction, not a probability."
    if not (score.is_probability or score.is_percentage):
        lowest, highest = score.ranking.extremes()
        rule = "Percentages lie from 0 to 100" if score.is_named_as_percentage else "Probabilities lie from 0 to 1"
        advice = " If these are percentages, put (%) in the column's header." if score.fits_percentages else ""
        return f"{rule}, but {quoted(score.name)} runs from {exact_text(lowest)} to {exact_text(highest)}.{advice}"
    if score.direction != "higher":
        return "For probabilities of the positive class, higher scores mean positive. Change the direction."
    return None


def as_fractions(score: Scored, is_percentage: bool) -> tuple[Ranking, Floats | None]:
    """The score's ranking, and its value in each row, as probabilities from 0 to 1."""
    if not is_percentage:
        return score.ranking, score.values
    positives = replace(score.ranking.positives, values=score.ranking.positives.values / 100)
    negatives = replace(score.ranking.negatives, values=score.ranking.negatives.values / 100)
    rows = None if score.values is None else score.values / 100
    return Ranking(positives, negatives, score.ranking.sign), rows


@dataclass(frozen=True)
class Calibration(Section):
    found: Calibrated
    stated_prevalence: float | None  # None too if a class is absent, since nothing can then be re-weighted

    asks = (Probabilities, Uncertainty)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(Probabilities).probabilities

    @classmethod
    def of(cls, job: Job) -> Self | None:
        """None for a score that cannot be probabilities. If no score can, the option is refused."""
        score = job.score
        objection = why_not_probabilities(score)
        if objection:
            if all(why_not_probabilities(other) for other in job.study.scores):
                raise refusal(objection, "probabilities")
            return None
        prevalence = None if score.steps.absent_class else job.asked(Probabilities).prevalence
        confidence = job.asked(Uncertainty).certainty
        ranking, rows = as_fractions(score, score.is_percentage)
        return cls(calibrate(ranking, score.design, rows, prevalence, confidence), prevalence)

    def notices(self, context: Context) -> Iterator[Notice]:
        score = context.score
        if score.is_named_as_percentage and not score.is_percentage:
            message = (
                f"{quoted(score.name)} is named as a percentage, but no value is above 1."
                " Calibration takes them as fractions, so that 0.5 is 50%."
            )
            yield Notice("percentages_as_fractions", message)
        if self.found.certain:
            cases = context.style.show(self.found.certain, "count")
            message = f"{context.whose}cases with a probability of exactly 0 or 1: {cases}. They are not clipped."
            yield Notice("certain_probabilities", capitalised(message))

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        yield self._measures_table(context)
        yield self._reliability_table(context)
        yield self._net_benefit_table(context, medium)

    def _measures_table(self, context: Context) -> Table:
        rows = measured(self.found.measures, CALIBRATION_MEASURES, is_explained=True)
        if self.stated_prevalence:
            note = "The two classes are re-weighted to that prevalence."
        elif context.asked(Prevalence).prevalence:
            note = f"{capitalised(NEEDS_BOTH_CLASSES)}."
        else:
            note = "This is at the sample's prevalence. If you chose how many positives to include, state the real one."
        return Table("calibration", "Calibration", "Measure", [VALUE], rows, [note], self._population(context))

    def _reliability_table(self, context: Context) -> Table:
        counts_title = "In the sample" if self.stated_prevalence else "Counts"
        columns = [Column("predicted", "Mean probability"), Column("observed", "Observed", detail_title=counts_title)]
        rows = []
        for number, group in enumerate(self.found.groups, 1):
            positives = context.style.show(group.positives, "count")
            cases = context.style.show(group.cases, "count")
            cells = [Cell(group.mean_probability, "rate"), Cell.of(group.observed, detail=f"{positives} of {cases}")]
            rows.append(Row("group", str(number), cells))
        note = (
            "Cases are grouped by probability, in tenths that are cut again at 0.2, 0.4, 0.6 and 0.8."
            " Small groups merge."
        )
        population = self._population(context)
        return Table("reliability", "Predicted against observed", "Group", columns, rows, [note], population)

    def _net_benefit_table(self, context: Context, medium: Medium) -> Table:
        columns = [Column("model", "Model"), Column("treat_all", "Treat all")]
        rows = []
        for threshold, model, treat_all in self._net_benefits():
            if medium == "complete" or threshold in SHORT_LIST:
                rows.append(Row("threshold", exact_text(threshold), [Cell(model, "number"), Cell(treat_all, "number")]))
        notes = ["Treating no one has a net benefit of 0. The model helps where it beats both that and treating all."]
        if medium != "complete":
            notes.append("The CSV report lists every threshold from 0.01 to 0.99.")
        return Table("net_benefit", "Net benefit", "Threshold", columns, rows, notes, self._population(context))

    def _population(self, context: Context) -> str:
        return at_prevalence(self.stated_prevalence) or context.sample

    def _net_benefits(self) -> Iterator[tuple[float, float, float]]:
        """Each threshold, with the net benefit there of the model and of treating all."""
        curve = self.found.net_benefit
        return zip(curve.thresholds.tolist(), curve.model.tolist(), curve.treat_all.tolist(), strict=True)

    def charts(self, context: Context) -> Charts:
        return {
            "reliability": partial(reliability_plot, self.found, self.stated_prevalence, context.style),
            "decision": partial(decision_curve, self.found, self.stated_prevalence, context.score.name),
        }

    def json(self, context: Context) -> Json:
        described = {"groups": self.found.groups, "prevalence": self.found.prevalence}
        net_benefit = [
            {"threshold": threshold, "model": model, "treat_all": treat_all}
            for threshold, model, treat_all in self._net_benefits()
        ]
        return {"calibration": self.found.measures | described, "net_benefit": net_benefit}

    def write(self, context: Context, prose: Prose) -> None:
        measures = self.found.measures
        said = prose.say(
            ("the Brier score", measures["brier"], "area"),
            ("the calibration intercept", measures["intercept"], "number"),
            ("the calibration slope", measures["slope"], "number"),
        )
        population = self._population(context)
        if population:
            said = f"{population}, {said}"
        prose.results.append(context.whose + said)
        method = "calibration was assessed by logistic regression of the outcome on the logit of the probability"
        if self.stated_prevalence:
            method += f", with the classes re-weighted to a prevalence of {stated_percent(self.stated_prevalence)}"
        prose.methods.append(method)
        if context.score.is_percentage:
            prose.methods.append(
                f"the values of {quoted(context.score.name)} were taken as percentages, and divided by 100"
                " for calibration, the Brier score, log loss and net benefit"
            )
