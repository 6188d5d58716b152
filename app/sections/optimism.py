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
from .derivation import Derivation, choosing_rows, whose_figures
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
    resampled: dict[str, bootstrap.Resampled]

    asks = (Resampling, Derivation)
    reads = (Best,)
    cost = Cost.HEAVY

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return job.asked(Resampling).bootstrap

    @classmethod
    def of(cls, job: Job) -> Self | None:
        score = job.asked(Derivation).rows_of(job.score, job.study)
        if score.is_prediction:
            return None
        goals = Goals(prevalence=job.asked(Resampling).prevalence)
        rules = {rule: merit_of(rule, score, goals) for rule in _NAMES}
        return cls(score.bootstrap.resample(rules, bootstrap.THOROUGH))

    def found(self, context: Context) -> dict[str, OutOfBag]:
        found = {}
        for rule, resampled in self.resampled.items():
            if not resampled:
                found[rule] = OutOfBag(0, reason=resampled.reason)
                continue
            left_out = merits.at_prevalence(resampled.left_out, context.asked(Prevalence).prevalence)
            mean = float(METRICS[BEST_METRICS[rule]].quotient(left_out).mean())
            low, high = resampled.central_thresholds(context.asked(Uncertainty).certainty.tail)
            found[rule] = OutOfBag(len(resampled), mean, low, high)
        return found

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        goals, rows = context.asked(Goals), []
        for rule, found in self.found(context).items():
            choice, picked = (
                context[Best].choices[rule],
                Interval("percentiles", found.threshold_low, found.threshold_high),
            )
            cells = [Cell(choice.value, "number"), Cell(found.out_of_bag, "number", reason=found.reason)]
            rows.append(
                Row(rule, goals.title(rule), [*cells, Cell(choice.threshold, "exact"), Cell.ends(picked, "exact")])
            )
        columns = [
            Column("apparent", "On these data"),
            Column("out_of_bag", "On cases left out"),
            Column("threshold", "Threshold"),
        ]
        columns.append(Column("picked", f"Central {context.style.level} of thresholds picked"))
        note = (
            f"{capitalised(self._method(context))}. Each picks its own best threshold,"
            " which is then scored on the cases that it left out."
            " That mean is the fairer guide to new data."
        )
        population = whose_figures(context, at_prevalence(goals.prevalence))
        yield Table("bootstrap", "How the best thresholds hold up", "Goal", columns, rows, [note], population)

    def _method(self, context: Context) -> str:
        return resampling_in_words(len(self.resampled["f1"]), choosing_rows(context))

    def json(self, context: Context) -> Json:
        return {
            "best": {
                rule: {key.replace("reason", "bootstrap_reason"): value for key, value in vars(one).items()}
                for rule, one in self.found(context).items()
            }
        }

    def write(self, context: Context, prose: Prose) -> None:
        stated = context.asked(Prevalence).prevalence
        for rule, found in self.found(context).items():
            if found.resamples:
                best, mean = (
                    prose.style.show(one, "number") for one in (context[Best].choices[rule].value, found.out_of_bag)
                )
                population = whose_figures(context, at_prevalence(stated) if rule == "f1" else "")
                where = f" {population}" if population else ""
                prose.results.append(
                    f"{context.whose}the best {_NAMES[rule]}{where} was {best},"
                    f" and averaged {mean} out of bag ({self._method(context)})"
                )


def resampling_in_words(resamples: int, score: Scored) -> str:
    drawn = "of whole subjects" if score.design.is_clustered else "within each class"
    return f"bootstrap, {counted(resamples, 'resample')} {drawn}"
