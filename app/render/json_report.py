"""A report, or a refusal, as JSON. Values are unrounded, rates are fractions, and what is undefined is null."""

import json
from dataclasses import asdict
from typing import Any

from .. import __version__
from ..forms import CountsForm
from ..reading.dataset import InputSummary
from ..reading.problems import Refusal
from ..report import DataReport, PairReport, Report, Suggestion
from ..stats.calibration import Calibration
from ..stats.estimate import Estimate, Interval
from .paragraph import paragraph

Json = dict[str, Any]


def dumps(document: Json) -> str:
    return json.dumps(document, indent=2, default=float, allow_nan=False) + "\n"


def json_report(report: Report) -> Json:
    counts = report.counts
    document: Json = {
        "version": __version__,
        "settings": {
            key: value for key, value in asdict(report.options).items() if report.data or hasattr(CountsForm, key)
        },
        "input": {"rows": counts.total, "positives": counts.positives, "left_out": 0},
        "counts": asdict(counts),
        "metrics": _estimates(report.metrics),
        "notices": [{"code": notice.code, "message": notice.message} for notice in report.notices],
        "conventions": {key: _estimate(convention.theirs) for key, convention in report.conventions.items()},
    }
    if found := report.at_prevalence:
        frequencies = found.frequencies and asdict(found.frequencies)
        document["at_prevalence"] = _estimates(found.estimates) | {"frequencies": frequencies}
    if report.outlook.expected:
        document["expected"] = _values(report.outlook.expected)
    if data := report.data:
        document["input"] |= _summary(data.summary)
        document["metrics"] |= _estimates(data.score.areas)
        document |= _data(data)
    return document | {"paragraph": paragraph(report)}


def json_refusal(refusal: Refusal) -> Json:
    choices = [
        {"text": answer.text, "options": {name: list(values) or True for name, values in answer.options.items()}}
        for answer in refusal.answers
    ]
    lines = [asdict(line) for line in refusal.lines]
    return {"field": refusal.field, "message": refusal.message, "lines": lines, "choices": choices}


def _interval(interval: Interval | None) -> Json:
    if interval is None:
        return dict.fromkeys(("low", "high", "method", "interval_reason"))
    return {"low": interval.low, "high": interval.high, "method": interval.method, "interval_reason": interval.reason}


def _estimate(estimate: Estimate) -> Json:
    point = {"value": estimate.value, "reason": estimate.reason, "standard_error": estimate.standard_error}
    return point | _interval(estimate.interval)


def _estimates(estimates: dict[str, Estimate]) -> Json:
    return {key: _estimate(estimate) for key, estimate in estimates.items()}


def _values(estimates: dict[str, Estimate]) -> Json:
    return {key: estimate.value for key, estimate in estimates.items()}


def _summary(summary: InputSummary) -> Json:
    roles = summary.roles
    return {
        "left_out": summary.left_out,
        "omissions": [asdict(omission) for omission in summary.omissions],
        "sheet": summary.sheet,
        "header_line": summary.header_line,
        "label_column": roles.label.title,
        "score_columns": [column.title for column in roles.scores],
        "count_column": roles.count and roles.count.title,
        "labels": [asdict(label) for label in summary.labels],
    }


def _data(data: DataReport) -> Json:
    document: Json = {"best": {key: _suggestion(suggestion) for key, suggestion in data.suggestions.items()}}
    if data.comparisons:
        document["comparisons"] = [_pair(pair) for pair in data.comparisons]
        document["scores"] = [
            {
                "name": score.name,
                "direction": score.direction,
                "metrics": _estimates(score.areas),
                "best": {key: asdict(choice) for key, choice in score.best.items()},
            }
            for score in data.scores
        ]
    return document | (_calibration(data.calibration) if data.calibration else {})


def _suggestion(suggestion: Suggestion) -> Json:
    document = asdict(suggestion.choice)
    if outlook := suggestion.outlook:
        (document["nearest"] or document).update(rates=_values(outlook.rates), expected=_values(outlook.expected))
    if suggestion.optimism:
        optimism = asdict(suggestion.optimism)
        document |= {"bootstrap_reason": optimism.pop("reason")} | optimism
    return document


def _pair(pair: PairReport) -> Json:
    return asdict(pair.test) | {"first": pair.first, "second": pair.second} | _interval(pair.interval)


def _calibration(calibration: Calibration) -> Json:
    groups = [asdict(group) | {"observed": _estimate(group.observed)} for group in calibration.groups]
    found = calibration.net_benefit
    rows = zip(found.thresholds, found.model, found.treat_all, strict=True)
    return {
        "calibration": _estimates(calibration.measures) | {"groups": groups},
        "net_benefit": [{"threshold": t, "model": model, "treat_all": treat_all} for t, model, treat_all in rows],
    }
