"""How much the best thresholds flatter themselves, by resampling."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ..options import Prevalence, Uncertainty, option
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import at_prevalence
from ..rules import Switch
from ..stats import bootstrap, merits
from ..stats.estimate import Interval
from ..stats.metrics import METRICS
from ..study import Scored
from ..text import capitalised, counted
from .derivation import choosing_rows, whose_figures
from .goals import BEST_METRICS, Goals, merit_of
from .section import Context, Cost, Job, Section
from .thresholds import Best

_NAMES = {"f1": "F1", "youden": "Youden's J"}


@dataclass(frozen=True)
class Resampling(Prevalence):
    bootstrap: bool = option(
        "Check the best thresholds by resampling",
        Switch(),
        "Shows how much best F1 and best J flatter themselves. Takes a few seconds.",
    )


@dataclass(frozen=True)
class OutOfBag:
    """A rule's mean value on the cases left out, and the central range of the thresholds that it picked."""

    resamples: int
    out_of_bag: float | None = None
    threshold_low: float | None = None
    threshold_high: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Optimism(Section):
    """The resamples of best F1 and best J, by the rule's key."""

    resampled: dict[str, bootstrap.Resampled]

    asks = (Resampling,)
    reads = (Best,)
    cost = Cost.HEAVY

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(Resampling).bootstrap

    @classmethod
    def of(cls, job: Job) -> Self | None:
        score = job.study.choosing(job.score)
        if score.is_prediction:
            return None
        goals = Goals(prevalence=job.asked(Resampling).prevalence)
        rules = {rule: merit_of(rule, score, goals) for rule in _NAMES}
        return cls(score.bootstrap.resample(rules, bootstrap.THOROUGH))

    def found(self, context: Context) -> dict[str, OutOfBag]:
        """How each rule did on the cases left out."""
        return {rule: _out_of_bag(rule, resampled, context) for rule, resampled in self.resampled.items()}

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        goals = context.asked(Goals)
        columns = [
            Column("apparent", "On these data"),
            Column("out_of_bag", "On cases left out"),
            Column("threshold", "Threshold"),
            Column("picked", f"Central {context.style.level} of thresholds picked"),
        ]
        rows = []
        for rule, result in self.found(context).items():
            best = context[Best].choices[rule]
            picked = Interval("percentiles", result.threshold_low, result.threshold_high)
            cells = [
                Cell(best.value, "number"),
                Cell(result.out_of_bag, "number", reason=result.reason),
                Cell(best.threshold, "exact"),
                Cell.ends(picked, "exact"),
            ]
            rows.append(Row(rule, goals.title(rule), cells))
        note = (
            f"{capitalised(self._method(context))}. Each picks its own best threshold,"
            " which is then scored on the cases that it left out. That mean is the fairer guide to new data."
        )
        population = whose_figures(context, at_prevalence(goals.prevalence))
        yield Table("bootstrap", "How the best thresholds hold up", "Goal", columns, rows, [note], population)

    def _method(self, context: Context) -> str:
        return resampling_in_words(len(self.resampled["f1"]), choosing_rows(context))

    def json(self, context: Context) -> Json:
        by_rule = {}
        for rule, result in self.found(context).items():
            described = dict(vars(result))
            described["bootstrap_reason"] = described.pop("reason")  # it joins the rule's pick, which has a reason too
            by_rule[rule] = described
        return {"best": by_rule}

    def write(self, context: Context, prose: Prose) -> None:
        stated = context.asked(Prevalence).prevalence
        for rule, result in self.found(context).items():
            if not result.resamples:
                continue
            apparent = prose.style.show(context[Best].choices[rule].value, "number")
            out_of_bag = prose.style.show(result.out_of_bag, "number")
            population = whose_figures(context, at_prevalence(stated) if rule == "f1" else "")
            where = f" {population}" if population else ""
            prose.results.append(
                f"{context.whose}the best {_NAMES[rule]}{where} was {apparent},"
                f" and averaged {out_of_bag} out of bag ({self._method(context)})"
            )


def _out_of_bag(rule: str, resampled: bootstrap.Resampled, context: Context) -> OutOfBag:
    if not resampled:
        return OutOfBag(0, reason=resampled.reason)
    left_out = merits.at_prevalence(resampled.left_out, context.asked(Prevalence).prevalence)
    mean = float(METRICS[BEST_METRICS[rule]].quotient(left_out).mean())
    low, high = resampled.central_thresholds(context.asked(Uncertainty).certainty.tail)
    return OutOfBag(len(resampled), mean, low, high)


def resampling_in_words(resamples: int, score: Scored) -> str:
    drawn = "of whole subjects" if score.design.is_clustered else "within each class"
    return f"bootstrap, {counted(resamples, 'resample')} {drawn}"
