"""The thresholds that a report suggests: the best ones, and one for each target that the user states."""

from collections.abc import Callable
from dataclasses import fields, replace

from .memo import Memo
from .options import Options, Targets
from .report import Suggestion
from .stats import bootstrap
from .stats.best import Choice, highest
from .stats.metrics import METRICS
from .stats.prevalence import Outlook
from .stats.targets import Rules
from .study import BEST_METRICS, ScoreStudy
from .threshold_table import ThresholdTable

Progress = Callable[[int, int], None]


def suggest_thresholds(
    score: ScoreStudy, table: ThresholdTable, options: Options, memo: Memo, progress: Progress
) -> dict[str, Suggestion]:
    choices = score.best | {"f_beta": score.best["f1"]}
    if options.beta != 1:
        f_beta = METRICS["f_beta"]
        choices["f_beta"] = memo(
            "f_beta", options.beta, lambda: highest(f_beta, score.ranking, score.steps, options.beta)
        )
    targets = Targets(**{field.name: getattr(options, field.name) for field in fields(Targets)})
    if replace(targets, prevalence=None, volume=None) != Targets():
        inputs = (targets, options.confidence)
        choices |= memo("targets", inputs, lambda: _meet_targets(score, table, *inputs))
    optimism = {}
    if options.bootstrap:
        resampled = memo(
            "bootstrap", (), lambda: bootstrap.resample(BEST_METRICS, score.ranking, score.steps, progress)
        )
        optimism = {key: bootstrap.Optimism.of(resampled[key], options.uncertainty) for key in BEST_METRICS}

    def suggest(key: str, choice: Choice) -> Suggestion:
        counts = (choice.nearest or choice).counts
        outlook = Outlook.of(counts, options.prevalence, options.volume) if counts else None
        return Suggestion(choice, outlook, optimism.get(key))

    return {key: suggest(key, choice) for key, choice in choices.items()}


def _meet_targets(score: ScoreStudy, table: ThresholdTable, targets: Targets, confidence: float) -> dict[str, Choice]:
    rules = Rules.of(score.ranking, table.thresholds, targets.prevalence)
    choices = {}
    if targets.cost_fp is not None and targets.cost_fn is not None:
        choices["cost"] = rules.lowest_cost(targets.cost_fp, targets.cost_fn)
    if targets.min_recall is not None:
        choices["min_recall"] = rules.min_recall(targets.min_recall)
        choices["assured_recall"] = rules.assured_recall(targets.min_recall, confidence)
    if targets.min_specificity is not None:
        choices["min_specificity"] = rules.min_specificity(targets.min_specificity)
    if targets.min_precision is not None:
        choices["min_precision"] = rules.min_precision(targets.min_precision)
    if targets.share_flagged is not None:
        choices["max_flagged"] = rules.max_flagged(targets.share_flagged)
    return choices
