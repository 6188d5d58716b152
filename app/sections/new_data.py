"""What to expect on new data, where the threshold in use was tuned on these rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import at_prevalence
from ..stats import bootstrap
from ..stats.metrics import METRICS
from ..stats.prevalence import Effects
from ..study import Scored
from ..text import capitalised, listed
from .goals import Goals, merit_of
from .optimism import resampling_in_words
from .point import NAMES, Point
from .section import Context, Cost, Job, Section
from .threshold import Basis

# With more cases than this in each class, tuning flatters a rate by less than a percentage point or so.
LARGEST_CHECKED = 2_000
_REPORTED = ("recall", "specificity", "precision")


@dataclass(frozen=True)
class NewData(Section):
    """`expected` holds the rates of the cases that each resample left out. If it is empty, `reason` says why."""

    expected: dict[str, float | None]
    resamples: int
    reason: str

    asks = (Goals,)
    needs = (Point,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        threshold = job.needed(Point)[0].threshold
        return threshold is not None and threshold.basis is Basis.TUNED and is_worth_checking(job.score)

    @classmethod
    def of(cls, job: Job) -> Self:
        goals = job.asked(Goals)
        threshold = job.needed(Point)[0].threshold
        assert threshold
        resampled = resample_rule(threshold.rule, job.score, goals)
        if not resampled:
            return cls({}, 0, resampled.reason)
        return cls(expected_rates(resampled, job.score, goals.prevalence), len(resampled), "")

    @property
    def rates(self) -> dict[str, float | None] | None:
        return reported_rates(self.expected)

    def remarks(self, context: Context) -> dict[str, str]:
        return {
            key: f"About {context.style.roughly(rate)} on new data"
            for key, rate in self.expected.items()
            if rate is not None
        }

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        goals = context.asked(Goals)
        apparent = Effects.of(context[Point].metrics.counts, goals.prevalence, None).rates
        rows = []
        for key in _REPORTED:
            expected = self.expected.get(key)
            reason = None
            if expected is None:
                reason = self.reason or "no resample flagged a case"
            rows.append(Row(key, METRICS[key].short, [Cell.of(apparent[key]), Cell(expected, "rate", reason=reason)]))
        columns = [Column("apparent", "On these data"), Column("on_new_data", "Expected on new data")]
        notes = [f"{capitalised(self._method(context))}."] if self.expected else []
        population = at_prevalence(goals.prevalence)
        title = "How the threshold holds up"
        yield Table("on_new_data", title, "Rate", columns, rows, notes, population, is_for_paper=True)

    def _method(self, context: Context) -> str:
        return (
            "the rates on new data were estimated by choosing the threshold again in each resample, and scoring it on"
            f" the cases left out ({resampling_in_words(self.resamples, context.score)})"
        )

    def json(self, context: Context) -> Json:
        return {"threshold": {"on_new_data": self.rates}}

    def write(self, context: Context, prose: Prose) -> None:
        if not self.expected:
            return
        prose.methods.append(self._method(context))
        names = dict(NAMES)
        if stated := context.asked(Goals).prevalence:
            names["precision"] += f" {at_prevalence(stated)}"
        rates = [
            f"{names[key]} {prose.style.show(self.expected[key])}"
            for key in _REPORTED
            if self.expected[key] is not None
        ]
        prose.results.append(f"{context.whose}the figures to expect on new data were {listed(rates)}")


def is_worth_checking(score: Scored) -> bool:
    return min(class_.subjects for class_ in score.design.classes) <= LARGEST_CHECKED


def resample_rule(rule: str, score: Scored, goals: Goals) -> bootstrap.Resampled:
    return score.bootstrap.resample({rule: merit_of(rule, score, goals)}, bootstrap.QUICK)[rule]


def expected_rates(resampled: bootstrap.Resampled, score: Scored, prevalence: float | None) -> dict[str, float | None]:
    """The mean rates of the cases left out. Predictive values are at the prevalence, or else at the sample's."""
    recall = float(METRICS["recall"].quotient(resampled.left_out).mean())
    specificity = float(METRICS["specificity"].quotient(resampled.left_out).mean())
    in_sample = score.steps.positives / (score.steps.positives + score.steps.negatives)
    return _rates_from(recall, specificity, prevalence or in_sample)


def _rates_from(recall: float, specificity: float, prevalence: float) -> dict[str, float | None]:
    """With the predictive values, by Bayes' rule."""
    found = recall * prevalence
    flagged = found + (1 - specificity) * (1 - prevalence)
    rightly_cleared = specificity * (1 - prevalence)
    cleared = rightly_cleared + (1 - recall) * prevalence
    return {
        "recall": recall,
        "specificity": specificity,
        "fpr": 1 - specificity,
        "precision": found / flagged if flagged else None,
        "npv": rightly_cleared / cleared if cleared else None,
    }


def reported_rates(expected: dict[str, float | None]) -> dict[str, float | None] | None:
    """JSON's `on_new_data`."""
    return {key: expected[key] for key in _REPORTED} if expected else None
