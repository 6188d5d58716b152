"""What a user should know about these scores before trusting the figures."""

from collections.abc import Iterator

from .reading.problems import Answer, Notice, quoted
from .stats.estimate import exact_text
from .stats.ranking import Ranking
from .study import ScoreStudy, Study

PR_GAP = 0.05


def about_scores(study: Study, threshold: float) -> Iterator[Notice]:
    for score in study.scores:
        if (auc := score.areas["roc_auc"].value) is not None and auc < 0.5:
            other = "lower" if score.direction == "higher" else "higher"
            message = f"The ROC AUC of {quoted([score.name])} is below 0.5, so {other} scores may mean positive."
            directions = tuple(other if one is score else one.direction for one in study.scores)
            flip = Answer(f"Flip: {other} scores mean positive", {"direction": directions})
            yield Notice("auc_below_half", f"{message} Check the direction and the positive label.", flip)
    yield from _about_range(study.scores[0], threshold)
    areas = study.scores[0].areas
    trapezoid, average = areas["pr_auc"].value, areas["average_precision"].value
    if trapezoid is not None and average is not None and abs(float(trapezoid - average)) > PR_GAP:
        cause = (
            "above average precision, because it joins distant points with straight lines that no threshold reaches."
            " Tied scores cause this."
            if trapezoid > average
            else "below average precision, because it follows each dip in precision, which average precision fills in."
        )
        yield Notice("pr_auc_gap", f"PR AUC is well {cause} Prefer average precision.")


def _about_range(score: ScoreStudy, threshold: float) -> Iterator[Notice]:
    low, high = score.ranking.extremes()
    if not low <= threshold <= high:
        side = "positive" if score.ranking.at(threshold).flagged else "negative"
        where = f"The threshold, {exact_text(threshold)}, is outside the scores' range"
        message = f"{where} ({exact_text(low)} to {exact_text(high)}), so every case is predicted {side}."
        best = score.best["youden"].threshold
        remedy = (
            None if best is None else Answer("Use the threshold with the best J", {"threshold": (exact_text(best),)})
        )
        yield Notice("threshold_outside", message, remedy)
    if low == high:
        yield Notice("one_score", f"Every score is {exact_text(low)}, so no threshold can tell the cases apart.")
    elif _has_two_values(score.ranking, low, high):
        message = f"The scores have only two values, {exact_text(low)} and {exact_text(high)}, like predicted labels."
        yield Notice("two_scores", f"{message} The curves and areas say more if you give the underlying scores.")


def _has_two_values(ranking: Ranking, low: float, high: float) -> bool:
    return ranking.next_looser(high) == low if ranking.sign > 0 else ranking.next_looser(low) == high
