"""Methods and results in prose, to copy into a paper."""

from collections import defaultdict
from collections.abc import Iterator

from .. import __version__
from ..reading.problems import listed, quoted
from ..report import DataReport, Report
from ..stats.estimate import Estimate, exact_text
from ..stats.metrics import METRICS
from .style import Kind, Style, cause, counted, stated_percent
from .tables import choices

_REPORTED = {
    "recall": "sensitivity",
    "specificity": "specificity",
    "precision": "positive predictive value",
    "npv": "negative predictive value",
    "lr_positive": "positive likelihood ratio",
    "lr_negative": "negative likelihood ratio",
}


class _Writer:
    """Writes estimates, and remembers which method gave each interval."""

    def __init__(self, report: Report) -> None:
        self.style = Style.of(report)
        self.methods: dict[str, dict[str, None]] = defaultdict(dict)

    def say(self, name: str, estimate: Estimate, kind: Kind = "rate") -> str:
        if estimate.value is None:
            return f"{name} was undefined ({cause(estimate.reason)})"
        interval = estimate.interval
        text = f"{name} was {self.style.show(estimate.value, kind, interval)}"
        if interval is None or interval.low is None:
            return f"{text} (no CI: {interval.reason})" if interval else text
        self.methods[interval.method][name.removeprefix("the ")] = None
        return f"{text} ({self.style.level} CI {self.style.span(interval, kind, estimate.value)})"

    def methods_used(self) -> str:
        uses = "; ".join(f"{method} for {listed(list(names))}" for method, names in self.methods.items())
        return f"confidence intervals (CI) used these methods: {uses}" if uses else ""


def paragraph(report: Report) -> str:
    writer, counts, data = _Writer(report), report.counts, report.data
    test = quoted([data.score.name]) if data else "the test"
    whose = f"for {test}, " if data and data.comparisons else ""
    kinds = ("true positive", "false positive", "false negative", "true negative")
    parts = [
        f"we analysed {counted(counts.total, 'case')}, {counts.positives:,} positive and {counts.negatives:,} negative"
        " by the reference standard",
        *(_design(report, data) if data else ()),
        f"{test} gave {listed([counted(count, kind) for count, kind in zip(counts, kinds, strict=True)])}",
        whose + listed([writer.say(name, report.metrics[key], METRICS[key].scale) for key, name in _REPORTED.items()]),
    ]
    if found := report.at_prevalence:
        values = [writer.say(f"the adjusted {_REPORTED[key]}", one) for key, one in found.estimates.items()]
        parts.append(f"{whose}at a prevalence of {stated_percent(found.prevalence)}, by Bayes' rule, {listed(values)}")
    if data:
        parts += [*_areas(report, data, writer), *_further(report, data, writer, whose)]
    parts += [writer.methods_used(), f"the calculations were made with Fourfold {__version__}"]
    return " ".join(f"{part[0].upper()}{part[1:]}." for part in parts if part)


def _design(report: Report, data: DataReport) -> Iterator[str]:
    summary, threshold = data.summary, report.options.threshold
    if positive := summary.named("positive"):
        yield f"the reference standard was {quoted([summary.roles.label.title])}, with {quoted(positive)} as positive"
    reasons = "; ".join(f"{one.reason}: {one.cases:,}" for one in summary.omissions)
    left_out = counted(summary.left_out, "case" if summary.roles.count else "row")
    yield f"we left out {left_out} ({reasons})" if summary.left_out else "no rows were left out"
    yield f"a case was test-positive when {quoted([data.score.name])} {data.score.operator} {exact_text(threshold)}"
    goals = {key: goal[0].lower() + goal[1:] for key, goal in choices.goals(report.options).items()}
    goals["youden"] = "best Youden's J"
    suggested = [
        f"the nearest to {goals[key]}" if one.choice.nearest else goals[key]
        for key, one in choices.shown(report, data).items()
        if threshold in one.shown.ties
    ]
    if suggested:
        yield (
            f"this threshold is one suggested by these same data ({'; '.join(suggested)}); if it was chosen that way,"
            " the estimates at it are likely to be optimistic"
        )


def _areas(report: Report, data: DataReport, writer: _Writer) -> Iterator[str]:
    for score in data.scores:
        said = [writer.say("the ROC AUC", score.areas["roc_auc"])]
        said.append(writer.say("the interpolated average precision", score.areas["average_precision"]))
        if (max_fpr := report.options.max_fpr) is not None:
            name = f"the McClish-standardised partial AUC up to a false positive rate of {exact_text(max_fpr)}"
            said.append(writer.say(name, score.areas["partial_auc_standardized"]))
        yield f"for {quoted([score.name])} ({score.direction} values positive), {listed(said)}"


def _further(report: Report, data: DataReport, writer: _Writer, whose: str) -> Iterator[str]:
    style = writer.style
    for pair in data.comparisons:
        said = writer.say(
            "the difference in ROC AUC", Estimate(pair.test.difference, pair.test.reason, pair.interval), "number"
        )
        if pair.test.p_holm is not None:
            name, p = "Holm-adjusted p" if len(data.comparisons) > 1 else "p", style.show(pair.test.p_holm, "p")
            said += f"; DeLong's paired test, {name} {p if p.startswith('<') else f'= {p}'}"
        yield f"for {quoted([pair.first])} minus {quoted([pair.second])}, {said}"
    for key, name in (("f1", "F1"), ("youden", "Youden's J")):
        suggestion = data.suggestions[key]
        if (found := suggestion.optimism) and found.resamples:
            yield (
                f"{whose}the best {name} was {style.show(suggestion.choice.value, 'number')}, and averaged"
                f" {style.show(found.out_of_bag, 'number')} out of bag"
                f" in {found.resamples:,} stratified bootstrap resamples"
            )
    if data.calibration:
        names = {"brier": "the Brier score", "intercept": "the calibration intercept", "slope": "the calibration slope"}
        yield whose + listed(
            [writer.say(name, data.calibration.measures[key], "number") for key, name in names.items()]
        )
