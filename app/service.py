"""Options, and four counts or a study, to one Report. It works out only what the options ask for."""

import math
from dataclasses import replace

from . import notices
from .memo import Memo, keep_nothing
from .options import Options
from .reading.problems import Notice, Refusal, quoted
from .report import AtPrevalence, Convention, DataReport, PairReport, Report, ScoreReport
from .stats import areas, delong, prevalence
from .stats.calibration import Calibration, calibrate
from .stats.counts import Counts
from .stats.estimate import Estimate, as_typed, exact_text, undefined
from .stats.metrics import METRICS
from .stats.prevalence import Outlook
from .study import ScoreStudy, Study
from .suggestions import Progress, suggest_thresholds
from .threshold_table import ThresholdTable


def report_counts(counts: Counts[int], options: Options) -> Report:
    metrics = {key: metric.estimate(counts, options.beta, options.uncertainty) for key, metric in METRICS.items()}
    at_prevalence = None
    if (stated := options.prevalence) is not None:
        estimates = prevalence.predictive_values(counts, stated, options.uncertainty)
        at_prevalence = AtPrevalence(stated, estimates, prevalence.natural_frequencies(counts, stated))
    as_zero = {
        f"{key}_as_zero": Convention(metrics[key], Estimate(0.0))
        for key in ("precision", "recall", "f1", "mcc")
        if metrics[key].value is None and counts.total
    }
    outlook = Outlook.of(counts, options.prevalence, options.volume)
    return Report(options, counts, metrics, outlook, at_prevalence, as_zero)


def report_study(
    study: Study, options: Options, memo: Memo = keep_nothing, progress: Progress = lambda done, total: None
) -> Report:
    first = study.scores[0]
    scores = tuple(_report_score(score, options, memo) for score in study.scores)
    calibration = _calibration(first, options, memo) if options.probabilities else None
    data = DataReport(
        summary=study.summary,
        scores=scores,
        suggestions=suggest_thresholds(first, scores[0].table, options, memo, progress),
        comparisons=tuple(_report_pair(test, study, options) for test in study.comparisons),
        calibration=calibration,
    )
    found = [*study.summary.notices, *notices.about_scores(study, options.threshold)]
    if calibration and calibration.certain:
        message = f"Cases with a probability of exactly 0 or 1: {calibration.certain:,}. They are not clipped."
        found.append(Notice("certain_probabilities", message))
    report = report_counts(first.ranking.at(options.threshold), options)
    conventions = _conventions(first, scores[0], options) | report.conventions
    return replace(report, conventions=conventions, notices=tuple(found), data=data)


def _report_score(score: ScoreStudy, options: Options, memo: Memo) -> ScoreReport:
    found = {key: score.areas[key] for key in areas.AREAS if key in score.areas}
    if (auc := found["roc_auc"].value) is not None:
        sizes = score.steps.positives, score.steps.negatives
        interval = delong.auc_interval(float(auc), score.auc_variance, *sizes, options.uncertainty)
        error = None if score.auc_variance is None else math.sqrt(score.auc_variance)
        found["roc_auc"] = Estimate(auc, interval=interval, standard_error=error)
    if (max_fpr := options.max_fpr) is not None:
        found |= memo("partial areas", (score.name, max_fpr), lambda: areas.partial_areas(score.steps, max_fpr))
    return ScoreReport(score.name, score.direction, found, score.best, ThresholdTable(score, memo))


def _report_pair(test: delong.Comparison, study: Study, options: Options) -> PairReport:
    interval = delong.symmetric_interval(test.difference or 0.0, test.variance, options.uncertainty, floor=-1.0)
    return PairReport(study.scores[test.first].name, study.scores[test.second].name, test, interval)


def why_not_probabilities(score: ScoreStudy) -> str | None:
    low, high = score.ranking.extremes()
    if low < 0 or high > 1:
        span = f"{quoted([score.name])} runs from {exact_text(low)} to {exact_text(high)}"
        return f"Probabilities lie from 0 to 1, but {span}."
    if score.direction != "higher":
        return "For probabilities of the positive class, higher scores mean positive. Change the direction."
    return None


def _calibration(score: ScoreStudy, options: Options, memo: Memo) -> Calibration:
    if problem := why_not_probabilities(score):
        raise Refusal(problem, "probabilities")
    return memo("calibration", options.uncertainty, lambda: calibrate(score.ranking, options.uncertainty))


def _conventions(score: ScoreStudy, ours: ScoreReport, options: Options) -> dict[str, Convention]:
    auc, pr_auc, from_one = ours.areas["roc_auc"], ours.areas["pr_auc"], score.areas["pr_auc_from_one"]
    symmetric = delong.symmetric_interval(float(auc.value or 0), score.auc_variance, options.uncertainty)
    found = {
        "roc_auc_symmetric": Convention(auc, replace(auc, interval=symmetric)),
        "pr_auc_from_one": Convention(pr_auc, from_one),
    }
    ranking = score.ranking
    if auc.value is not None:
        positives, negatives = ranking.positives.median(), ranking.negatives.median()
        # With equal medians pROC takes higher as positive.
        if positives < negatives or (positives == negatives and ranking.sign < 0):
            found["roc_auc_auto_direction"] = Convention(Estimate(auc.value), Estimate(1 - auc.value))
    ties = [tie for tie in score.best["youden"].ties if tie is not None]
    loosers = ((tie, ranking.next_looser(tie)) for tie in ties)
    if midpoints := [float((as_typed(tie) + as_typed(other)) / 2) for tie, other in loosers if other is not None]:
        found["youden_midpoint"] = Convention(Estimate(ties[0]), Estimate(midpoints[0]), tuple(midpoints[1:]))
    if (partial := ours.areas.get("partial_auc_standardized")) and partial.value is not None and partial.value < 0.5:
        found["partial_auc_below_chance"] = Convention(partial, undefined("the area is below the diagonal"))
    return found
