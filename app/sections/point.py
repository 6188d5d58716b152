"""The operating point: the threshold in use and where it came from, the confusion matrix, and the metrics."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from ..errors import Answer, Notice
from ..options import Uncertainty
from ..render.document import VALUE, Cell, Column, Headline, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style
from ..stats.counts import Counts
from ..stats.estimate import exact_text
from ..stats.measure import Metric
from ..stats.metrics import METRICS, Metrics
from ..study import Scored
from ..text import capitalised, counted, listed, quoted
from .derivation import Derivation
from .goals import Goals
from .section import Context, Job, Section
from .threshold import GIVEN, Basis, Threshold, ThresholdOptions, threshold_of
from .working import Working, workings

_HEADLINES = {
    None: {
        "recall": ("TPR", "True positive rate"),
        "fpr": ("FPR", "False positive rate"),
        "precision": ("PPV", "Positive predictive value"),
    },
    "ml": {
        "recall": ("Recall", "True positive rate"),
        "fpr": ("FPR", "False positive rate"),
        "precision": ("Precision", "Alerts that are real"),
    },
    "clinical": {
        "recall": ("Sensitivity", "True positive rate"),
        "specificity": ("Specificity", "True negative rate"),
        "precision": ("PPV", "Positive predictive value"),
        "npv": ("NPV", "Negative predictive value"),
    },
}
NAMES = {
    "recall": "sensitivity",
    "specificity": "specificity",
    "precision": "PPV",
    "npv": "NPV",
    "lr_positive": "the positive likelihood ratio",
    "lr_negative": "the negative likelihood ratio",
}


@dataclass(frozen=True)
class Point(Section):
    threshold: Threshold | None
    metrics: Metrics

    asks = (ThresholdOptions, Uncertainty)

    @classmethod
    def of(cls, job: Job) -> Self:
        asked = job.asked(ThresholdOptions)
        threshold = None if job.score.is_prediction else threshold_of(job.score, job.study, asked)
        return cls(
            threshold,
            Metrics(*job.score.at(threshold.limit if threshold else 1), asked.beta, job.asked(Uncertainty).certainty),
        )

    @property
    def limit(self) -> float:
        return self.threshold.limit if self.threshold else 1.0

    def counts(self, score: Scored) -> Counts[int]:
        """As users see them: cases, or weighted totals."""
        return score.amounts(self.metrics.counts)

    def estimates(self) -> Metrics:
        return self.metrics

    def cell(self, key: str, context: Context) -> Cell:
        return Cell.of(
            self.metrics[key], METRICS[key].scale, share_of(METRICS[key], self.counts(context.score), context.style)
        )

    def headlines(self, context: Context) -> list[Headline]:
        return [
            Headline(key, *titles, self.cell(key, context)) for key, titles in _HEADLINES[context.style.wording].items()
        ]

    def workings(self, context: Context) -> dict[str, Working]:
        return workings(self.metrics, context.style)

    def rule_in_words(self, context: Context) -> str:
        """Empty for a prediction."""
        if not self.threshold:
            return ""
        what = (
            "Nothing is flagged"
            if self.threshold.value is None
            else f"Positive when {quoted(context.score.name)} {self.threshold.condition(context.score)}"
        )
        caution = ", so the figures at it are optimistic" if self.threshold.basis is Basis.TUNED else ""
        return context.style.words(f"{what}, {self.threshold.origin(context.asked(Goals))}{caution}.")

    def notices(self, context: Context) -> Iterator[Notice]:
        if not (threshold := self.threshold):
            return
        score, counts, (low, high) = context.score, self.metrics.counts, context.score.ranking.extremes()
        side = "positive" if counts.flagged else "negative"
        if (group := context.asked(Derivation).group_in(context.study)) and threshold.rule == GIVEN:
            message = f"{context.whose}the threshold is a fixed number, so it was not chosen on {quoted(group)}."
            yield Notice("threshold_not_derived", capitalised(message))
        if threshold.rule != GIVEN and not (counts.flagged and counts.cleared):
            message = (
                f"{context.whose}the threshold for {context.asked(Goals).phrase(threshold.rule)} flags"
                f" {'everyone' if counts.flagged else 'nothing'}."
            )
            yield Notice(
                "flags_everyone" if counts.flagged else "flags_nothing", capitalised(context.style.words(message))
            )
        elif threshold.value is not None and not low <= threshold.value <= high:
            where = (
                f"the threshold, {exact_text(threshold.value)},"
                f" is outside the scores' range ({exact_text(low)} to {exact_text(high)})"
            )
            remedy = (
                None
                if score.steps.absent_class
                else Answer("Use the threshold with the best J", {"threshold": (f"{score.reference}=youden",)})
            )
            yield Notice(
                "threshold_outside", capitalised(f"{context.whose}{where}, so every case is predicted {side}."), remedy
            )

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        counts, design, beta = self.counts(context.score), context.score.design, self.metrics.beta
        columns = [
            Column("positive", "Actual positive"),
            Column("negative", "Actual negative"),
            Column("total", "Total"),
        ]
        lines = (
            ("flagged", "Predicted positive", (counts.tp, counts.fp, counts.flagged)),
            ("cleared", "Predicted negative", (counts.fn, counts.tn, counts.cleared)),
            ("total", "Total", (counts.positives, counts.negatives, counts.total)),
        )
        rows = [Row(key, title, [Cell(number, "count") for number in numbers]) for key, title, numbers in lines]
        notes = [
            self.rule_in_words(context),
            f"These are weighted totals of {counted(design.cases, 'case')}." if design.unit else "",
        ]
        yield Table(
            "matrix", "Confusion matrix", "Prediction", columns, rows, list(filter(None, notes)), context.sample
        )
        rows = [
            Row(
                key,
                metric.name + (f" (β = {exact_text(beta)})" if key == "f_beta" else ""),
                [self.cell(key, context)],
                in_guide=True,
            )
            for key, metric in METRICS.items()
            if key != "f_beta" or beta != 1 or medium == "complete"
        ]
        yield Table(
            "metrics", "All metrics", "Metric", [replace(VALUE, detail_title="Counts")], rows, population=context.sample
        )

    def json(self, context: Context) -> Json:
        found: Json = {"counts": self.counts(context.score), "metrics": self.metrics}
        if context.study.summary:
            keys = ("value", "rule", "chosen_on", "is_default", "on_new_data")
            found["threshold"] = self.threshold and {key: getattr(self.threshold, key) for key in keys}
        return found

    def write(self, context: Context, prose: Prose) -> None:
        score, threshold, whose = context.score, self.threshold, context.whose
        if threshold:
            rule = (
                "no case was test-positive"
                if threshold.value is None
                else f"a case was test-positive when {quoted(score.name)} {threshold.condition(score)}"
            )
            if threshold.rule != GIVEN or threshold.is_default:
                rule += " at a threshold " if threshold.value is None else ", a threshold "
                rule += threshold.origin(context.asked(Goals))
            if threshold.basis is Basis.TUNED:
                rule += ", so the estimates at it are optimistic"
            prose.methods.append(whose + rule if threshold.value is None else rule)
        kinds = ("true positive", "false positive", "false negative", "true negative")
        tallies = [
            f"{prose.style.show(count, 'count')} {kind}{'s' * (count != 1)}"
            for count, kind in zip(self.counts(context.score), kinds, strict=True)
        ]
        pooled = (
            "in all groups together, including the one that set the threshold, "
            if threshold and threshold.chosen_on
            else ""
        )
        name = quoted(score.name) if context.study.summary else score.name
        prose.results.append(f"{pooled}{name} gave {'weighted totals of ' * bool(score.design.unit)}{listed(tallies)}")
        names = dict(NAMES)
        where = ""
        if threshold and threshold.basis is Basis.MATCHED and not score.steps.absent_class:
            del names[context.asked(Goals).target(threshold.rule).measured]  # it is given at the target instead
            where = "at that threshold, "
        figures = ((name, self.metrics[key], METRICS[key].scale) for key, name in names.items())
        prose.results.append(whose + where + prose.say(*figures))


def share_of(metric: Metric, counts: Counts[int], style: Style) -> str:
    return " of ".join(style.show(part, "count") for part in metric.ratio(counts, 1)) if metric.is_proportion else ""
