"""How much the best thresholds flatter themselves, by resampling."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from ..options import Prevalence, Uncertainty, option
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_report import Json
from ..render.prose import Prose
from ..render.style import at_prevalence
from ..rules import Switch
from ..stats import bootstrap
from ..stats.estimate import Interval
from ..stats.metrics import METRICS
from ..text import capitalised, counted
from .goals import Goals, best_metric
from .section import Job, Section
from .thresholds import Best

if TYPE_CHECKING:
    from ..report import Report


_NAMES = {"f1": "F1", "youden": "Youden's J"}


@dataclass(frozen=True)
class Resampling(Prevalence):
    bootstrap: bool = option(
        "Check the best thresholds by resampling",
        Switch(),
        "Shows how much best F1 and best J flatter themselves. Takes a few seconds.",
    )


@dataclass(frozen=True)
class Optimism(Section):
    resampled: dict[str, bootstrap.Resampled]

    runs_with = ("bootstrap",)
    asks, is_slow, is_heavy, views = (Resampling,), True, True, ("choose", "paper")

    @classmethod
    def of(cls, job: Job) -> Self | None:
        asked, score = job.asked(Resampling), job.score
        if score.is_prediction:
            return None
        metrics = {rule: best_metric(rule, score, asked.prevalence) or METRICS["f1"] for rule in _NAMES}
        return cls(bootstrap.resample(metrics, score.ranking, score.steps, score.design, score.slots))

    def found(self, report: "Report") -> dict[str, bootstrap.Optimism]:
        return {
            rule: bootstrap.Optimism.of(one, report.asked(Uncertainty).certainty)
            for rule, one in self.resampled.items()
        }

    def tables(self, report: "Report", medium: Medium) -> Iterator[Table]:
        goals, rows = report.asked(Goals), []
        for rule, found in self.found(report).items():
            choice, picked = (
                report[Best].choices[rule],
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
        columns.append(Column("picked", f"Central {report.style.level} of thresholds picked"))
        note = (
            f"{capitalised(self._method(report))}. Each picks its own best threshold,"
            " which is then scored on the cases that it left out."
            " That mean is the fairer guide to new data."
        )
        population = at_prevalence(goals.prevalence)
        yield Table("bootstrap", "How the best thresholds hold up", "Goal", columns, rows, [note], population)

    def _method(self, report: "Report") -> str:
        resamples = counted(len(self.resampled["f1"].thresholds), "resample")
        return (
            f"bootstrap, {resamples} {'of whole subjects' if report.score.design.is_clustered else 'within each class'}"
        )

    def json(self, report: "Report") -> Json:
        return {
            "best": {
                rule: {key.replace("reason", "bootstrap_reason"): value for key, value in vars(one).items()}
                for rule, one in self.found(report).items()
            }
        }

    def write(self, report: "Report", prose: Prose) -> None:
        stated = report.asked(Prevalence).prevalence
        for rule, found in self.found(report).items():
            if found.resamples:
                best, mean = (
                    prose.style.show(one, "number") for one in (report[Best].choices[rule].value, found.out_of_bag)
                )
                where = f" {at_prevalence(stated)}" if stated and rule == "f1" else ""
                prose.results.append(
                    f"{report.whose}the best {_NAMES[rule]}{where} was {best},"
                    f" and averaged {mean} out of bag ({self._method(report)})"
                )
