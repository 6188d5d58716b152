"""The operating point: the threshold in use and where it came from, the confusion matrix, and the metrics."""

from collections.abc import Iterable, Iterator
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
from ..stats.intervals import Confidence
from ..stats.measure import Metric
from ..stats.metrics import METRICS, Metrics
from ..stats.strata import StratifiedMetrics
from ..study import Scored
from ..text import capitalised, counted, listed, quoted
from .goals import Goals
from .section import Context, Job, Section
from .threshold import GIVEN, PREDICTED_POSITIVE, Basis, Threshold, ThresholdOptions, threshold_of
from .working import Working, workings

# For each wording, the title and subtitle of each metric that is a headline.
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
# What the prose calls each metric that it reports.
NAMES = {
    "recall": "sensitivity",
    "specificity": "specificity",
    "precision": "PPV",
    "npv": "NPV",
    "lr_positive": "the positive likelihood ratio",
    "lr_negative": "the negative likelihood ratio",
}
_OUTCOMES = ("true positive", "false positive", "false negative", "true negative")


@dataclass(frozen=True)
class Point(Section):
    """The metrics at the threshold in use. A yes/no prediction has no threshold."""

    threshold: Threshold | None
    metrics: Metrics

    asks = (ThresholdOptions, Uncertainty)

    @classmethod
    def of(cls, job: Job) -> Self:
        asked = job.asked(ThresholdOptions)
        threshold = None if job.score.is_prediction else threshold_of(job.score, job.study, asked)
        limit = threshold.limit if threshold else PREDICTED_POSITIVE
        return cls(threshold, metrics_at(job.score, limit, asked.beta, job.asked(Uncertainty).certainty))

    @property
    def limit(self) -> float:
        """The number that scores are compared with, even where there is no threshold to show."""
        return self.threshold.limit if self.threshold else PREDICTED_POSITIVE

    def counts(self, score: Scored) -> Counts[int]:
        """The four counts as users see them: cases, or weighted totals."""
        return score.amounts(self.metrics.counts)

    def estimates(self) -> Metrics:
        return self.metrics

    def cell(self, key: str, context: Context) -> Cell:
        metric = METRICS[key]
        detail = share_of(metric, self.counts(context.score), context.style)
        return Cell.of(self.metrics[key], metric.scale, detail)

    def headlines(self, context: Context) -> list[Headline]:
        titles = _HEADLINES[context.style.wording]
        return [Headline(key, title, subtitle, self.cell(key, context)) for key, (title, subtitle) in titles.items()]

    def workings(self, context: Context) -> dict[str, Working]:
        return workings(self.metrics, context.style)

    def rule_in_words(self, context: Context) -> str:
        """A sentence on which cases are flagged, and where that threshold came from. Empty for a prediction."""
        threshold = self.threshold
        if not threshold:
            return ""
        if threshold.value is None:
            rule = "Nothing is flagged"
        else:
            rule = f"Positive when {quoted(context.score.name)} {threshold.condition(context.score)}"
        caution = ", so the figures at it are optimistic" if threshold.basis is Basis.TUNED else ""
        return context.style.words(f"{rule}, {threshold.origin(context.asked(Goals))}{caution}.")

    def notices(self, context: Context) -> Iterator[Notice]:
        threshold = self.threshold
        if not threshold:
            return
        counts = self.metrics.counts
        low, high = context.score.ranking.extremes()
        if threshold.rule != GIVEN and not (counts.flagged and counts.cleared):
            yield self._flags_all_or_none(threshold.rule, context)
        elif threshold.value is not None and not low <= threshold.value <= high:
            yield self._outside_the_scores(threshold.value, context)

    def _flags_all_or_none(self, rule: str, context: Context) -> Notice:
        whom = "everyone" if self.metrics.counts.flagged else "nothing"
        code = "flags_everyone" if self.metrics.counts.flagged else "flags_nothing"
        message = f"{context.whose}the threshold for {context.asked(Goals).phrase(rule)} flags {whom}."
        return Notice(code, capitalised(context.style.words(message)))

    def _outside_the_scores(self, threshold: float, context: Context) -> Notice:
        score = context.score
        low, high = score.ranking.extremes()
        side = "positive" if self.metrics.counts.flagged else "negative"
        message = (
            f"{context.whose}the threshold, {exact_text(threshold)}, is outside the scores' range"
            f" ({exact_text(low)} to {exact_text(high)}), so every case is predicted {side}."
        )
        remedy = None
        if not score.steps.absent_class:
            remedy = Answer("Use the threshold with the best J", {"threshold": (f"{score.reference}=youden",)})
        return Notice("threshold_outside", capitalised(message), remedy)

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        yield self._matrix(context)
        yield self._all_metrics(context, medium)

    def _matrix(self, context: Context) -> Table:
        counts = self.counts(context.score)
        columns = [
            Column("positive", "Actual positive"),
            Column("negative", "Actual negative"),
            Column("total", "Total"),
        ]
        rows = [
            Row("flagged", "Predicted positive", count_cells([counts.tp, counts.fp, counts.flagged])),
            Row("cleared", "Predicted negative", count_cells([counts.fn, counts.tn, counts.cleared])),
            Row("total", "Total", count_cells([counts.positives, counts.negatives, counts.total])),
        ]
        notes = []
        if self.threshold:
            notes.append(self.rule_in_words(context))
        cases = context.score.design.cases
        if context.study.is_reweighted:
            notes.append(f"These are corrected totals, estimated from the {counted(cases, 'case')} with a label.")
        elif context.study.weighting:
            notes.append(f"These are weighted totals of {counted(cases, 'case')}.")
        return Table("matrix", "Confusion matrix", "Prediction", columns, rows, notes, context.sample)

    def _all_metrics(self, context: Context, medium: Medium) -> Table:
        beta = self.metrics.beta
        rows = []
        for key, metric in metrics_shown(beta, medium).items():
            title = f"{metric.name} (β = {exact_text(beta)})" if key == "f_beta" else metric.name
            rows.append(Row(key, title, [self.cell(key, context)], in_guide=True))
        columns = [replace(VALUE, detail_title="Counts")]
        return Table("metrics", "All metrics", "Metric", columns, rows, population=context.sample)

    def json(self, context: Context) -> Json:
        described: Json = {"counts": self.counts(context.score), "metrics": self.metrics}
        if context.study.summary:
            described["threshold"] = _threshold_json(self.threshold) if self.threshold else None
        return described

    def write(self, context: Context, prose: Prose) -> None:
        if self.threshold:
            prose.methods.append(_rule_for_methods(self.threshold, context))
        prose.results.append(self._counts_in_words(context, prose.style))
        self._write_metrics(context, prose)

    def _counts_in_words(self, context: Context, style: Style) -> str:
        score = context.score
        tallies = []
        for count, outcome in zip(self.counts(score), _OUTCOMES, strict=True):
            noun = outcome if count == 1 else f"{outcome}s"
            tallies.append(f"{style.show(count, 'count')} {noun}")
        name = quoted(score.name) if context.study.summary else score.name
        totals = f"{context.study.weighting} totals of " if context.study.weighting else ""
        return f"{name} gave {totals}{listed(tallies)}"

    def _write_metrics(self, context: Context, prose: Prose) -> None:
        threshold = self.threshold
        names = dict(NAMES)
        where = ""
        if threshold and threshold.basis is Basis.MATCHED and not context.score.steps.absent_class:
            del names[context.asked(Goals).target(threshold.rule).measured]  # it is given at the target instead
            where = "at that threshold, "
        figures = [(name, self.metrics[key], METRICS[key].scale) for key, name in names.items()]
        prose.results.append(context.whose + where + prose.say(*figures))


def metrics_at(score: Scored, limit: float, beta: float, confidence: Confidence) -> Metrics:
    """The metrics at the threshold in use, on all the cases or on one group's."""
    counts, spread = score.at(limit)
    if score.reweighting and score.reweighting.strata:
        return StratifiedMetrics(counts, spread, beta, confidence, score.reweighting.strata[score.index])
    return Metrics(counts, spread, beta, confidence)


def _threshold_json(threshold: Threshold) -> Json:
    return {
        "value": threshold.value,
        "rule": threshold.rule,
        "chosen_on": threshold.chosen_on,
        "is_default": threshold.is_default,
        "on_new_data": threshold.on_new_data,
    }


def _rule_for_methods(threshold: Threshold, context: Context) -> str:
    """The methods' sentence on which cases were test-positive, with the threshold's origin unless the user gave it."""
    if threshold.value is None:
        sentence = f"{context.whose}no case was test-positive"
        before_origin = " at a threshold "
    else:
        sentence = f"a case was test-positive when {quoted(context.score.name)} {threshold.condition(context.score)}"
        before_origin = ", a threshold "
    if threshold.rule != GIVEN or threshold.is_default:
        sentence += before_origin + threshold.origin(context.asked(Goals))
    if threshold.basis is Basis.TUNED:
        sentence += ", so the estimates at it are optimistic"
    return sentence


def metrics_shown(beta: float, medium: Medium) -> dict[str, Metric]:
    """The metrics that a table of them all lists. With β = 1, F-beta only repeats F1, but programs still read it."""
    shown = dict(METRICS)
    if beta == 1 and medium != "complete":
        del shown["f_beta"]
    return shown


def count_cells(counts: Iterable[int]) -> list[Cell]:
    return [Cell(count, "count") for count in counts]


def share_of(metric: Metric, counts: Counts[int], style: Style) -> str:
    """A proportion's counts, as in “26 of 41”. Empty for any other metric."""
    if not metric.is_proportion:
        return ""
    part, whole = metric.ratio(counts, 1)
    return f"{style.show(part, 'count')} of {style.show(whole, 'count')}"
