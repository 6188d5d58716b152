"""Whether scores that claim to be probabilities can be taken at their word, and what using them would gain."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ..errors import Notice, refusal
from ..options import Prevalence, Uncertainty, option
from ..render.charts.spec import Axis, Chart, Series
from ..render.document import VALUE, Cell, Column, Medium, Row, Table, measured
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Kind, Style, at_prevalence, stated_percent
from ..rules import Switch
from ..stats import calibration
from ..stats.calibration import CALIBRATION_MEASURES
from ..stats.estimate import exact_text
from ..stats.prevalence import NEEDS_BOTH_CLASSES
from ..study import Scored
from ..text import capitalised, quoted
from .section import Charts, Context, Cost, Job, Section

SHORT_LIST = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Probabilities(Prevalence):
    probabilities: bool = option(
        "The scores are probabilities of the positive class", Switch(), "Adds calibration and the decision curve."
    )


def why_not_probabilities(score: Scored) -> str | None:
    if score.is_prediction:
        return f"{quoted(score.name)} is a yes/no prediction, not a probability."
    if not score.is_probability:
        return "Probabilities lie from 0 to 1, but {} runs from {} to {}.".format(
            quoted(score.name), *map(exact_text, score.ranking.extremes())
        )
    return (
        None
        if score.direction == "higher"
        else "For probabilities of the positive class, higher scores mean positive. Change the direction."
    )


@dataclass(frozen=True)
class Calibration(Section):
    found: calibration.Calibrated
    stated_prevalence: float | None  # None too if a class is absent, since nothing can then be re-weighted

    asks = (Probabilities, Uncertainty)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(Probabilities).probabilities

    @classmethod
    def of(cls, job: Job) -> Self | None:
        """Among several scores, it is for those that can be probabilities."""
        if all(map(why_not_probabilities, job.study.scores)):
            raise refusal(why_not_probabilities(job.score) or "", "probabilities")
        score = job.score
        if why_not_probabilities(score):
            return None
        prevalence = None if score.steps.absent_class else job.asked(Probabilities).prevalence
        confidence = job.asked(Uncertainty).certainty
        return cls(calibration.calibrate(score.ranking, score.design, score.values, prevalence, confidence), prevalence)

    def notices(self, context: Context) -> Iterator[Notice]:
        if certain := self.found.certain:
            message = (
                f"{context.whose}cases with a probability of exactly 0 or 1: {context.style.show(certain, 'count')}."
                " They are not clipped."
            )
            yield Notice("certain_probabilities", capitalised(message))

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        found = self.found
        style = context.style
        sample = self._population(context)
        rows = measured(found.measures, CALIBRATION_MEASURES, is_explained=True)
        note = "This is at the sample's prevalence. If you chose how many positives to include, state the real one."
        if self.stated_prevalence:
            note = "The two classes are re-weighted to that prevalence."
        elif context.sample:
            note = f"{capitalised(NEEDS_BOTH_CLASSES)}."
        yield Table("calibration", "Calibration", "Measure", [VALUE], rows, [note], sample)
        rows = [
            Row(
                "group",
                str(number),
                [
                    Cell(one.mean_probability, "rate"),
                    Cell.of(
                        one.observed, detail=f"{style.show(one.positives, 'count')} of {style.show(one.cases, 'count')}"
                    ),
                ],
            )
            for number, one in enumerate(found.groups, 1)
        ]
        counts_title = "In the sample" if self.stated_prevalence else "Counts"
        columns = [Column("predicted", "Mean probability"), Column("observed", "Observed", detail_title=counts_title)]
        note = (
            "Cases are grouped by probability, in tenths that are cut again at 0.2, 0.4, 0.6 and 0.8."
            " Small groups merge."
        )
        yield Table("reliability", "Predicted against observed", "Group", columns, rows, [note], sample)
        rows = [
            Row(
                "threshold",
                exact_text(one["threshold"]),
                [Cell(one["model"], "number"), Cell(one["treat_all"], "number")],
            )
            for one in self._net_benefit()
            if medium == "complete" or one["threshold"] in SHORT_LIST
        ]
        notes = ["Treating no one has a net benefit of 0. The model helps where it beats both that and treating all."]
        notes += [] if medium == "complete" else ["The CSV report lists every threshold from 0.01 to 0.99."]
        yield Table(
            "net_benefit",
            "Net benefit",
            "Threshold",
            [Column("model", "Model"), Column("treat_all", "Treat all")],
            rows,
            notes,
            sample,
        )

    def _population(self, context: Context) -> str:
        return at_prevalence(self.stated_prevalence) or context.sample

    def _titled(self, title: str) -> str:
        return f"{title}, {at_prevalence(self.stated_prevalence)}" if self.stated_prevalence else title

    def _net_benefit(self) -> list[dict[str, float]]:
        found = self.found.net_benefit
        rows = zip(found.thresholds.tolist(), found.model.tolist(), found.treat_all.tolist(), strict=True)
        return [
            {"threshold": threshold, "model": model, "treat_all": treat_all} for threshold, model, treat_all in rows
        ]

    def charts(self, context: Context) -> Charts:
        return {
            "reliability": partial(self._reliability, context.style),
            "decision": partial(self._decision_curve, context),
        }

    def _reliability(self, style: Style) -> Chart:
        groups = self.found.groups
        bars = [
            (one.mean_probability, low, one.mean_probability, one.observed.high or 0)
            for one in groups
            if (low := one.observed.low) is not None
        ]
        points = np.array([(group.mean_probability, group.observed.value) for group in groups], float)
        top = min(1.0, 1.1 * max(points.max(), *(bar[3] for bar in bars), 1e-9))
        return Chart(
            self._titled("Reliability plot"),
            "How often cases were positive, against the probability they were given. On the diagonal,"
            " it can be trusted.",
            Axis("Mean predicted probability", -top / 50, top * 1.02),
            Axis("Observed share positive", -top / 50, top * 1.02),
            [
                Series("Groups of cases", points[:, 0], points[:, 1], "points"),
                Series.strokes(f"{style.level} CI", bars),
                Series("Perfect calibration", np.array([0, top]), np.array([0, top]), "reference"),
            ],
            is_square=True,
        )

    def _decision_curve(self, context: Context) -> Chart:
        found, top = self.found.net_benefit, self.found.prevalence or 0.1
        return Chart(
            self._titled("Decision curve"),
            "The model helps at the threshold probabilities where its line is highest."
            " Lines that fall far below 0 run off the chart.",
            Axis("Threshold probability"),
            Axis("Net benefit", -top / 4, top * 1.08),
            [
                Series(context.score.name, found.thresholds, found.model),
                Series("Treat all", found.thresholds, found.treat_all, look=1),
                Series("Treat none", np.array([0.0, 1.0]), np.zeros(2), "reference"),
            ],
            is_square=True,
        )

    def json(self, context: Context) -> Json:
        described = {"groups": self.found.groups, "prevalence": self.found.prevalence}
        return {"calibration": self.found.measures | described, "net_benefit": self._net_benefit()}

    def write(self, context: Context, prose: Prose) -> None:
        names: dict[str, tuple[str, Kind]] = {
            "brier": ("the Brier score", "area"),
            "intercept": ("the calibration intercept", "number"),
            "slope": ("the calibration slope", "number"),
        }
        said = prose.say(*((name, self.found.measures[key], kind) for key, (name, kind) in names.items()))
        population = self._population(context)
        prose.results.append(f"{context.whose}{population}, {said}" if population else context.whose + said)
        method = "calibration was assessed by logistic regression of the outcome on the logit of the probability"
        if self.stated_prevalence:
            method += f", with the classes re-weighted to a prevalence of {stated_percent(self.stated_prevalence)}"
        prose.methods.append(method)
