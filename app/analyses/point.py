"""The operating point: the threshold in use and where it came from, the confusion matrix, and the metrics."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from ..errors import Answer, Notice, Problem, refusal
from ..options import Uncertainty, check_one_each, one_for, option
from ..render.document import VALUE, Cell, Column, Headline, Medium, Row, Table
from ..render.json_report import Json
from ..render.prose import Prose
from ..render.style import Style
from ..rules import Number, Text
from ..stats.counts import Counts
from ..stats.estimate import exact_text
from ..stats.measure import Metric
from ..stats.metrics import METRICS, Metrics
from ..study import Scored, Study
from ..text import capitalised, counted, listed, quoted
from .goals import BEST_METRICS, TARGET_OPTIONS, Goals, choose
from .section import Job, Section, View
from .thresholds import FLAG_NOTHING
from .working import Working, workings

if TYPE_CHECKING:
    from ..report import Report


AUTO, GIVEN = "auto", "given"
RULES = (*BEST_METRICS, *TARGET_OPTIONS)
_LIMITS = ("min_specificity", "max_fpr", "max_flagged")  # which flagging nothing always keeps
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
class ThresholdOptions(Goals):
    threshold: tuple[float | str, ...] = option(
        "Threshold",
        Number("a number such as 0.5, or a rule such as youden", words=(*RULES, AUTO, FLAG_NOTHING)),
        "A number, or a rule such as youden. A score equal to it is predicted positive.",
        (0.5,),
    )
    choose_on: str | None = option("Choose the threshold on", Text(), "A group. The others then validate it.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for rule in dict.fromkeys(one for one in self.threshold if one in TARGET_OPTIONS and one not in self.targets):
            yield Problem(f"The rule {rule} needs its target, {listed(TARGET_OPTIONS[str(rule)], 'or')}.", "threshold")
        if self.choose_on and not any(one in (*RULES, AUTO) for one in self.threshold):
            yield Problem("To choose the threshold on a group, give it as a rule, such as youden.", "threshold")


@dataclass(frozen=True)
class Threshold:
    """A `value` of None flags nothing. `rule` is “given”, or the key of the rule that chose it."""

    value: float | None
    rule: str
    chosen_on: str | None
    limit: float  # the value, or an infinity that no score reaches

    def origin(self, goals: Goals) -> str:
        if self.rule == GIVEN:
            return "as given"
        return f"chosen for {goals.phrase(self.rule)} on {quoted(self.chosen_on) if self.chosen_on else 'these data'}"

    def condition(self, score: Scored) -> str:
        return "flag nothing" if self.value is None else f"{score.operator} {exact_text(self.value)}"


def group_named(name: str, study: Study, field: str) -> int:
    names = [group.name for group in study.groups]
    if not names:
        raise refusal("There are no groups. Give the group column too.", field)
    if found := [place for same in (str, str.casefold) for place, one in enumerate(names) if same(one) == same(name)]:
        return found[0]
    raise refusal(
        f"There is no group {quoted(name)}.", field, [Answer(f"Use {quoted(one)}", {field: (one,)}) for one in names]
    )


def _threshold_of(job: Job, asked: ThresholdOptions) -> Threshold:
    score, scores = job.score, job.study.scores
    if len(asked.threshold) != sum(not one.is_prediction for one in scores):
        check_one_each("threshold", asked.threshold, len(scores))
    wanted, nothing = one_for(score.index, asked.threshold), score.ranking.sign * math.inf
    group = group_named(asked.choose_on, job.study, "choose_on") if asked.choose_on else None
    if wanted == AUTO:
        loosest, strictest = score.ranking.extremes()[:: score.ranking.sign]
        is_usual = score.is_probability and group is None
        wanted = (
            strictest if score.is_yes_no else 0.5 if is_usual else loosest if score.steps.absent_class else "youden"
        )
    if not isinstance(wanted, str) or wanted == FLAG_NOTHING:
        return (
            Threshold(None, GIVEN, None, nothing) if isinstance(wanted, str) else Threshold(wanted, GIVEN, None, wanted)
        )
    choice = choose(score if group is None else score.groups[group], [wanted], asked)[wanted]
    if not choice.counts and not (choice.nearest and wanted in _LIMITS):
        raise refusal(
            f"{quoted(score.name)} has no threshold for {asked.phrase(wanted)}: {choice.reason}.", "threshold"
        )
    chosen_on = None if group is None else job.study.groups[group].name
    return Threshold(choice.threshold, wanted, chosen_on, nothing if choice.threshold is None else choice.threshold)


@dataclass(frozen=True)
class Point(Section):
    threshold: Threshold | None
    metrics: Metrics

    asks, measures = (ThresholdOptions, Uncertainty), {"From four counts": METRICS}
    view = View("results", "Results")

    @classmethod
    def of(cls, job: Job) -> Self:
        asked = job.asked(ThresholdOptions)
        threshold = None if job.score.is_prediction else _threshold_of(job, asked)
        return cls(
            threshold,
            Metrics(*job.score.at(threshold.limit if threshold else 1), asked.beta, job.asked(Uncertainty).certainty),
        )

    @property
    def limit(self) -> float:
        return self.threshold.limit if self.threshold else 1.0

    def estimates(self) -> Metrics:
        return self.metrics

    def cell(self, key: str, report: "Report") -> Cell:
        return Cell.of(self.metrics[key], METRICS[key].scale, share_of(METRICS[key], report.counts, report.style))

    def headlines(self, report: "Report") -> list[Headline]:
        return [
            Headline(key, *titles, self.cell(key, report)) for key, titles in _HEADLINES[report.style.wording].items()
        ]

    def workings(self, report: "Report") -> dict[str, Working]:
        return workings(self.metrics, report.style)

    def rule_in_words(self, report: "Report") -> str:
        """Empty for a prediction."""
        if not self.threshold:
            return ""
        what = (
            "Nothing is flagged"
            if self.threshold.value is None
            else f"Positive when {quoted(report.score.name)} {self.threshold.condition(report.score)}"
        )
        return report.style.words(f"{what}, {self.threshold.origin(report.asked(Goals))}.")

    def notices(self, report: "Report") -> Iterator[Notice]:
        if not (threshold := self.threshold):
            return
        score, counts, (low, high) = report.score, self.metrics.counts, report.score.ranking.extremes()
        side = "positive" if counts.flagged else "negative"
        if threshold.rule != GIVEN and not (counts.flagged and counts.cleared):
            message = (
                f"{report.whose}the threshold for {report.asked(Goals).phrase(threshold.rule)} flags"
                f" {'everyone' if counts.flagged else 'nothing'}."
            )
            yield Notice(
                "flags_everyone" if counts.flagged else "flags_nothing", capitalised(report.style.words(message))
            )
        elif threshold.value is not None and not low <= threshold.value <= high:
            where = (
                f"the threshold, {exact_text(threshold.value)},"
                f" is outside the scores' range ({exact_text(low)} to {exact_text(high)})"
            )
            remedy = (
                None
                if score.steps.absent_class
                else Answer("Use the threshold with the best J", {"threshold": ("youden",)})
            )
            yield Notice(
                "threshold_outside", capitalised(f"{report.whose}{where}, so every case is predicted {side}."), remedy
            )

    def tables(self, report: "Report", medium: Medium) -> Iterator[Table]:
        counts, design, beta = report.counts, report.score.design, self.metrics.beta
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
            self.rule_in_words(report),
            f"These are weighted totals of {counted(design.cases, 'case')}." if design.unit else "",
        ]
        yield Table("matrix", "Confusion matrix", "Prediction", columns, rows, list(filter(None, notes)), report.sample)
        rows = [
            Row(
                key,
                metric.name + (f" (β = {exact_text(beta)})" if key == "f_beta" else ""),
                [self.cell(key, report)],
                in_guide=True,
            )
            for key, metric in METRICS.items()
            if key != "f_beta" or beta != 1 or medium == "complete"
        ]
        yield Table(
            "metrics", "All metrics", "Metric", [replace(VALUE, detail_title="Counts")], rows, population=report.sample
        )

    def json(self, report: "Report") -> Json:
        threshold = self.threshold and {name: getattr(self.threshold, name) for name in ("value", "rule", "chosen_on")}
        return {"counts": report.counts, "metrics": self.metrics} | (
            {"threshold": threshold} if report.study.summary else {}
        )

    def write(self, report: "Report", prose: Prose) -> None:
        score, threshold, whose = report.score, self.threshold, report.whose
        if threshold:
            rule = (
                "no case was test-positive"
                if threshold.value is None
                else f"a case was test-positive when {quoted(score.name)} {threshold.condition(score)}"
            )
            origin = "" if threshold.rule == GIVEN else f", the threshold {threshold.origin(report.asked(Goals))}"
            is_validated = threshold.chosen_on and len(report.study.groups) > 1
            caution = ", so estimates at it are likely to be optimistic" if origin and not is_validated else ""
            prose.methods.append(f"{whose if threshold.value is None else ''}{rule}{origin}{caution}")
        kinds = ("true positive", "false positive", "false negative", "true negative")
        tallies = [
            f"{prose.style.show(count, 'count')} {kind}{'s' * (count != 1)}"
            for count, kind in zip(report.counts, kinds, strict=True)
        ]
        pooled = (
            "in all groups together, including the one that set the threshold, "
            if threshold and threshold.chosen_on
            else ""
        )
        name = quoted(score.name) if report.study.summary else score.name
        prose.results.append(f"{pooled}{name} gave {'weighted totals of ' * bool(score.design.unit)}{listed(tallies)}")
        prose.results.append(
            whose + prose.say(*((name, self.metrics[key], METRICS[key].scale) for key, name in NAMES.items()))
        )


def share_of(metric: Metric, counts: Counts[int], style: Style) -> str:
    return " of ".join(style.show(part, "count") for part in metric.ratio(counts, 1)) if metric.is_proportion else ""
