"""Cases made ready for every analysis: each score ranked once, for the whole and for each group."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np

from .cases import Cases, Score, Summary, kept
from .stats.bootstrap import Bootstrap
from .stats.counts import Counts, Floats
from .stats.design import Design
from .stats.influence import slots_of
from .stats.ranking import Ranking, SortedScores
from .stats.steps import Steps
from .stats.variance import Spread
from .stats.weights import go_by_class

_WORTH_THREADS = 200_000


@dataclass(frozen=True)
class Scored:
    """One score on one set of cases. Its rows are kept only if they will be needed again."""

    name: str
    reference: str  # what an option must say to mean its column
    index: int
    is_prediction: bool
    design: Design
    ranking: Ranking
    steps: Steps
    values: Floats | None = None
    slots: np.ndarray | None = None
    groups: tuple["Scored", ...] = ()

    @property
    def direction(self) -> str:
        return "higher" if self.ranking.sign > 0 else "lower"

    @property
    def operator(self) -> str:
        return "≥" if self.ranking.sign > 0 else "≤"

    @property
    def is_probability(self) -> bool:
        """Whether every score lies from 0 to 1."""
        low, high = self.ranking.extremes()
        return 0 <= low <= high <= 1

    @property
    def is_yes_no(self) -> bool:
        """A prediction, or a score with only two values."""
        if self.is_prediction:
            return True
        loosest, strictest = self.ranking.extremes()[:: self.ranking.sign]
        return self.ranking.next_looser(strictest) == loosest

    @property
    def beyond_all(self) -> float:
        """A threshold that flags nothing."""
        return self.ranking.sign * math.inf

    def is_cleared(self, threshold: float) -> np.ndarray:
        assert self.values is not None
        return self.values < threshold if self.ranking.sign > 0 else self.values > threshold

    def cells(self, threshold: float) -> np.ndarray:
        """Each row's place in the order TP, FP, FN, TN."""
        cells: np.ndarray = 2 * self.is_cleared(threshold).view(np.uint8) + ~self.design.truth
        return cells

    def at(self, threshold: float) -> tuple[Counts[int], Spread | None]:
        return self.ranking.at(threshold), None if self.design.is_plain else self.design.spread(
            self.cells(threshold), 4
        )

    @property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.ranking, self.steps, self.design, self.slots)

    def observed(self, threshold: float) -> Counts[int]:
        """The cases in each cell, without their weights."""
        if self.design.weight is None:
            return self.ranking.at(threshold)
        return Counts(*np.bincount(self.cells(threshold), self.design.count, 4).astype(int).tolist())

    def amounts(self, counts: Counts[int]) -> Counts[int]:
        """As users see them: cases, or weighted totals."""
        return Counts(*map(self.design.amount, counts))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Group:
    name: str
    left_out: int
    date: date | None


@dataclass(frozen=True)
class Study:
    summary: Summary | None = None
    scores: tuple[Scored, ...] = ()
    groups: tuple[Group, ...] = ()

    @classmethod
    def of(cls, cases: Cases, directions: Sequence[str]) -> "Study":
        """With a direction for each score. That of a yes/no prediction is ignored."""
        signs = [
            -1 if direction == "lower" and not score.is_prediction else 1
            for score, direction in zip(cases.scores, directions, strict=True)
        ]
        by_class = cases.weight is not None and any(
            go_by_class(cases.truth, score.values, cases.weight) for score in cases.scores
        )
        scored = partial(_scored, signs=signs, weights_go_by_class=by_class)
        if len(cases.truth) < _WORTH_THREADS or not cases.groups:
            whole = scored(cases, is_whole=True)
            parts = [scored(part) for part in cases.by_group()]
        else:
            with ThreadPoolExecutor(2) as pool:
                pending = pool.submit(scored, cases, is_whole=True)
                parts = list(pool.map(scored, cases.by_group()))
                whole = pending.result()
        scores = tuple(replace(one, groups=tuple(part[one.index] for part in parts)) for one in whole)
        if not (found := cases.groups):
            return cls(cases.summary, scores)
        return cls(
            cases.summary,
            scores,
            tuple(map(Group, found.names, found.left_out, found.dates or [None] * len(found.names))),
        )

    @property
    def design(self) -> Design:
        return self.scores[0].design


def _scored(cases: Cases, signs: list[int], weights_go_by_class: bool, is_whole: bool = False) -> list[Scored]:
    design = Design.of(cases.truth, cases.count, cases.weight, cases.cluster, weights_go_by_class)
    needs_rows = not design.is_plain or design.subject is not None or (is_whole and len(signs) > 1)
    classes = (cases.truth, ~cases.truth)

    def rank(index: int, score: Score) -> Scored:
        def sort(side: np.ndarray) -> tuple[SortedScores, np.ndarray | None]:
            values = kept(score.values, side)
            if design.mass is None and not needs_rows:
                return SortedScores.of(values, signs[index]), None
            ordered, order = SortedScores.with_order(
                values, None if design.mass is None else kept(design.mass, side), signs[index]
            )
            return ordered, np.flatnonzero(side).take(order) if needs_rows else None

        if is_whole and len(cases.truth) >= _WORTH_THREADS:
            with ThreadPoolExecutor(2) as pool:
                (positives, first), (negatives, second) = pool.map(sort, classes)
        else:
            (positives, first), (negatives, second) = map(sort, classes)
        steps = Steps.of(ranking := Ranking(positives, negatives, signs[index]))
        found = Scored(score.name, score.reference, index, score.is_prediction, design, ranking, steps)
        return (
            found
            if first is None or second is None
            else replace(found, values=score.values, slots=slots_of(ranking, steps, (first, second)))
        )

    return [rank(index, score) for index, score in enumerate(cases.scores)]
