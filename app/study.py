"""The slow part of an analysis, which no threshold affects: read the data, sort each score, take its areas."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import IO

from .memo import Memo, keep_nothing
from .options import SIGNS
from .reading.dataset import Dataset, InputSummary, read_dataset
from .reading.decode import read_within
from .reading.options import Limits, ReadOptions
from .reading.problems import Refusal
from .stats import areas, delong
from .stats.best import Choice, highest
from .stats.delong import Comparison, Placements
from .stats.estimate import Estimate
from .stats.metrics import METRICS
from .stats.ranking import Ranking, SortedScores
from .stats.steps import Steps

BEST_METRICS = {"f1": METRICS["f1"], "youden": METRICS["youden_j"]}


@dataclass(frozen=True)
class ScoreStudy:
    name: str
    direction: str
    ranking: Ranking
    steps: Steps
    areas: dict[str, Estimate]
    auc_variance: float | None
    best: dict[str, Choice]


@dataclass(frozen=True)
class Study:
    summary: InputSummary
    scores: tuple[ScoreStudy, ...]
    comparisons: tuple[Comparison, ...]


def study_data(
    file: IO[bytes], reading: ReadOptions, directions: Sequence[str], limits: Limits, memo: Memo = keep_nothing
) -> Study:
    dataset = read_dataset(read_within(file, limits), reading, limits, memo)
    columns = len(dataset.summary.roles.scores)
    if len(directions) not in (1, columns):
        message = f"Give one direction, or one for each score column: there are {len(directions)} for {columns}."
        raise Refusal(message, "direction")
    scores = tuple(_study_score(dataset, index, directions[index % len(directions)]) for index in range(columns))
    return Study(dataset.summary, scores, _compare(dataset, scores) if columns > 1 else ())


def _study_score(dataset: Dataset, index: int, direction: str) -> ScoreStudy:
    sign = SIGNS[direction]
    positives, negatives = (
        SortedScores.of(cases.scores[index], cases.counts, sign) for cases in (dataset.positives, dataset.negatives)
    )
    ranking = Ranking(positives, negatives, sign)
    steps = Steps.of(ranking)
    auc = areas.roc_auc(steps)
    return ScoreStudy(
        name=dataset.summary.roles.scores[index].title,
        direction=direction,
        ranking=ranking,
        steps=steps,
        areas={"roc_auc": auc, **areas.precision_areas(steps)},
        auc_variance=delong.auc_variance(steps, float(auc.value or 0)),
        best={key: highest(metric, ranking, steps) for key, metric in BEST_METRICS.items()},
    )


def _compare(dataset: Dataset, scores: Sequence[ScoreStudy]) -> tuple[Comparison, ...]:
    pairs = list(combinations(range(len(scores)), 2))
    if reason := scores[0].steps.absent_class:
        return tuple(Comparison(first, second, None, reason=reason) for first, second in pairs)
    aucs = [float(score.areas["roc_auc"].value or 0) for score in scores]
    if scores[0].auc_variance is None:
        return tuple(Comparison(a, b, aucs[a] - aucs[b], reason=delong.TOO_FEW) for a, b in pairs)
    classes = (dataset.positives, dataset.negatives)
    shares = [
        delong.case_shares(score.steps, *(score.ranking.orient(cases.scores[index]) for cases in classes))
        for index, score in enumerate(scores)
    ]

    def test(a: int, b: int) -> Comparison:
        gaps = [Placements(shares[a][side] - shares[b][side], cases.counts) for side, cases in enumerate(classes)]
        return delong.paired_test(a, b, aucs[a] - aucs[b], gaps, scores[0].steps)

    return delong.with_holm([test(*pair) for pair in pairs])
