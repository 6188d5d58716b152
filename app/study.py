"""Cases made ready for every analysis: each score ranked once, for the whole and for each group."""

import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np

from .cases import Cases, Grouping, Score, Summary, kept
from .stats.bootstrap import Bootstrap
from .stats.counts import Counts, Floats
from .stats.design import Design
from .stats.influence import slots_of
from .stats.ranking import Ranking, SortedScores
from .stats.steps import Steps
from .stats.variance import Spread
from .stats.weights import go_by_class
from .stratification import Reweighting, Stratification

_WORTH_THREADS = 200_000  # rows
_PERCENT_IN_NAME = re.compile(r"[%％]|(?<![a-z])(?:per ?cent(?:ages?|s)?|pct)(?![a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class Scored:
    """One score on one set of cases. Its rows are kept only if they will be needed again."""

    name: str
    reference: str  # what an option must say to mean its column
    index: int  # among the study's scores
    is_prediction: bool
    design: Design
    ranking: Ranking
    steps: Steps
    values: Floats | None = None  # each row's score
    slots: np.ndarray | None = None  # each row's place among the steps
    groups: tuple["Scored", ...] = ()  # the same score on each group's cases
    reweighting: Reweighting | None = None  # if its cases also stand for some with no label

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
    def is_named_as_percentage(self) -> bool:
        """Whether its name has % or a word for it, as “Risk (%)” and “riskPct” do."""
        return _PERCENT_IN_NAME.search(_CAMEL_HUMP.sub(" ", self.name).lower()) is not None

    @property
    def fits_percentages(self) -> bool:
        """Whether every score lies from 0 to 100, and some are above 1."""
        low, high = self.ranking.extremes()
        return low >= 0 and 1 < high <= 100

    @property
    def is_percentage(self) -> bool:
        return self.is_named_as_percentage and self.fits_percentages

    @property
    def is_yes_no(self) -> bool:
        """Whether it is a prediction, or a score with only two values."""
        if self.is_prediction:
            return True
        low, high = self.ranking.extremes()
        loosest, strictest = (low, high) if self.ranking.sign > 0 else (high, low)
        return self.ranking.next_looser(strictest) == loosest

    @property
    def beyond_all(self) -> float:
        """A threshold that flags nothing."""
        return self.ranking.sign * math.inf

    def is_cleared(self, threshold: float) -> np.ndarray:
        """For each row, whether the threshold leaves it unflagged."""
        assert self.values is not None
        return self.values < threshold if self.ranking.sign > 0 else self.values > threshold

    def cells(self, threshold: float) -> np.ndarray:
        """Each row's place in the order TP, FP, FN, TN."""
        cells: np.ndarray = 2 * self.is_cleared(threshold).view(np.uint8) + ~self.design.truth
        return cells

    def at(self, threshold: float) -> tuple[Counts[int], Spread | None]:
        """The four counts and, with weights or clusters, how they vary."""
        counts = self.ranking.at(threshold)
        if self.design.is_plain:
            return counts, None
        return counts, self.design.spread(self.cells(threshold), 4)

    @property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.ranking, self.steps, self.design, self.slots)

    def observed(self, threshold: float) -> Counts[int]:
        """The cases in each cell, without their weights."""
        if self.design.weight is None:
            return self.ranking.at(threshold)
        cases = np.bincount(self.cells(threshold), self.design.count, 4)
        return Counts(*cases.astype(int).tolist())

    def amounts(self, counts: Counts[int]) -> Counts[int]:
        """The counts as users see them: cases, or weighted totals."""
        return Counts(*map(self.design.amount, counts))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Group:
    name: str
    left_out: int  # its cases that were not analysed
    date: date | None  # if the groups' names are dates


@dataclass(frozen=True)
class Split:
    """The rows that thresholds and cuts come from, beside those that are judged."""

    name: str  # the value of the split column that marks them
    derivation: "Study"
    samples: "Study"  # the study with the split column's values as its groups, the derivation among them


@dataclass(frozen=True)
class Study:
    """Every score, ranked on the rows that are judged. A calculator that takes no data has an empty one."""

    summary: Summary | None = None
    scores: tuple[Scored, ...] = ()
    groups: tuple[Group, ...] = ()
    group_column: str = ""
    derivation_place: int | None = None  # among the groups, if they are the split's samples
    more_groupings: tuple["Study", ...] = ()  # the same study, by each further group column
    split: Split | None = None
    unlabelled: "Study | None" = None  # the rows with no label, in the same groups, ranked as if all were positive
    cases: Cases | None = None  # kept only if some have no label, since they may be re-weighted
    reweighted_at: tuple[float, ...] = ()  # the threshold of each score that the weights depend on

    @classmethod
    def of(cls, cases: Cases, directions: Sequence[str], reweighted_at: tuple[float, ...] = ()) -> "Study":
        """With a direction for each score. That of a yes/no prediction is ignored.

        Given a threshold for each, the labelled cases are re-weighted to stand for all that have the same results.
        """
        signs = [_sign_of(score, direction) for score, direction in zip(cases.scores, directions, strict=True)]
        derivation = cls.of(cases.derivation, directions, reweighted_at) if cases.derivation else None
        groupings = {grouping.column: grouping for grouping in cases.groupings}
        if cases.samples and cases.samples.column not in groupings:
            groupings[cases.samples.column] = cases.samples
        stratification = None
        if reweighted_at and cases.unlabelled:
            stratification = Stratification.of(cases, reweighted_at, signs)
        whole, by_grouping = _rank_whole_and_groups(cases, list(groupings.values()), signs, stratification)
        study = cls(cases.summary, tuple(whole), reweighted_at=reweighted_at)
        unlabelled_in_derivation = cases.derivation.unlabelled if cases.derivation else None
        if cases.unlabelled:
            unlabelled = replace(cases.unlabelled, derivation=unlabelled_in_derivation)
            study = replace(study, unlabelled=cls.of(unlabelled, directions))
        views = {
            column: study._grouped(grouping, by_group, derivation)
            for (column, grouping), by_group in zip(groupings.items(), by_grouping, strict=True)
        }
        split = None
        if cases.samples and derivation and cases.samples.derivation_place is not None:
            split = Split(cases.samples.names[cases.samples.derivation_place], derivation, views[cases.samples.column])
        first, *others = [replace(views[grouping.column], split=split) for grouping in cases.groupings] or [study]
        kept_cases = cases if cases.unlabelled or unlabelled_in_derivation else None
        return replace(first, more_groupings=tuple(others), split=split, cases=kept_cases)

    def _grouped(self, grouping: Grouping, by_group: list[list[Scored]], derivation: "Study | None") -> "Study":
        if derivation and grouping.derivation_place is not None:
            by_group[grouping.derivation_place] = list(derivation.scores)
        scores = [replace(score, groups=tuple(group[score.index] for group in by_group)) for score in self.scores]
        dates = grouping.dates or [None] * len(grouping.names)
        groups = tuple(map(Group, grouping.names, grouping.left_out, dates))
        unlabelled_by = {view.group_column: view for view in self.unlabelled.groupings} if self.unlabelled else {}
        return replace(
            self,
            scores=tuple(scores),
            groups=groups,
            group_column=grouping.column,
            derivation_place=grouping.derivation_place,
            unlabelled=unlabelled_by.get(grouping.column, self.unlabelled),
        )

    @property
    def design(self) -> Design:
        """That of all the cases, which every score shares."""
        return self.scores[0].design

    @property
    def is_reweighted(self) -> bool:
        """Whether the labelled cases also stand for those with no label."""
        return bool(self.reweighted_at and self.unlabelled)

    @property
    def weighting(self) -> str:
        """What its totals are: “corrected” for the cases with no label, “weighted”, or empty for plain counts."""
        if self.is_reweighted:
            return "corrected"
        return "weighted" if self.design.unit else ""

    @property
    def group_names(self) -> list[str]:
        """The distinct names in all the group columns."""
        return list(dict.fromkeys(group.name for grouping in self.groupings for group in grouping.groups))

    @property
    def groupings(self) -> list["Study"]:
        """The study by each group column in turn."""
        return [self, *self.more_groupings] if self.groups else []

    def choosing(self, score: Scored) -> Scored:
        """The score on the rows that thresholds and cuts are chosen on."""
        return self.split.derivation.scores[score.index] if self.split else score


def _sign_of(score: Score, direction: str) -> int:
    return -1 if direction == "lower" and not score.is_prediction else 1


def _weights_go_by_class(cases: Cases) -> bool:
    if cases.weight is None:
        return False
    return any(go_by_class(cases.truth, score.values, cases.weight) for score in cases.scores)


def _rank_whole_and_groups(
    cases: Cases, groupings: Sequence[Grouping], signs: list[int], stratification: Stratification | None
) -> tuple[list[Scored], list[list[list[Scored]]]]:
    """The scores on all the cases and, for each grouping, the scores on each group's."""
    if stratification:
        return _rank_reweighted(cases, signs, stratification), [
            [_rank_reweighted(group, signs, stratification) for group in _groups_with_unlabelled(cases, grouping)]
            for grouping in groupings
        ]
    rank = partial(_rank_scores, signs=signs, weights_go_by_class=_weights_go_by_class(cases))
    if len(cases.truth) < _WORTH_THREADS or not groupings:
        whole = rank(cases, is_whole=True)
        return whole, [[rank(group) for group in cases.by_group(grouping)] for grouping in groupings]
    with ThreadPoolExecutor(2) as pool:
        pending_whole = pool.submit(rank, cases, is_whole=True)
        by_grouping = [list(pool.map(rank, cases.by_group(grouping))) for grouping in groupings]
        return pending_whole.result(), by_grouping


def _groups_with_unlabelled(cases: Cases, grouping: Grouping) -> list[Cases]:
    """The labelled cases of each group, holding its own cases with no label."""
    unlabelled = cases.unlabelled
    assert unlabelled
    twin = next(own for own in (*unlabelled.groupings, unlabelled.samples) if own and own.column == grouping.column)
    pairs = zip(cases.by_group(grouping), unlabelled.by_group(twin), strict=True)
    return [replace(group, unlabelled=others) for group, others in pairs]


def _rank_reweighted(cases: Cases, signs: list[int], stratification: Stratification) -> list[Scored]:
    weighted, reweighting = stratification.reweighted(cases)
    scores = _rank_scores(weighted, signs, weights_go_by_class=False)
    return [replace(score, reweighting=reweighting) for score in scores]


def _rank_scores(cases: Cases, signs: list[int], weights_go_by_class: bool, is_whole: bool = False) -> list[Scored]:
    """Every score on these cases, which are either the whole or one group."""
    design = Design.of(cases.truth, cases.count, cases.weight, cases.cluster, weights_go_by_class)
    # Weights, subjects and paired comparisons all need each row's influence.
    compares_scores = len(cases.scores) > 1
    ranker = _Ranker(
        design,
        class_masks=(cases.truth, ~cases.truth),
        keeps_rows=not design.is_plain or design.subject is not None or compares_scores,
        uses_threads=is_whole and len(cases.truth) >= _WORTH_THREADS,
    )
    return [ranker.rank(score, index, signs[index]) for index, score in enumerate(cases.scores)]


@dataclass(frozen=True)
class _Ranker:
    """What all the scores on one set of cases share as they are ranked."""

    design: Design
    class_masks: tuple[np.ndarray, np.ndarray]  # which rows are positive, and which negative
    keeps_rows: bool
    uses_threads: bool

    def rank(self, score: Score, index: int, sign: int) -> Scored:
        sort_class = partial(self._sort_class, score.values, sign)
        if self.uses_threads:
            with ThreadPoolExecutor(2) as pool:
                sorted_classes = list(pool.map(sort_class, self.class_masks))
        else:
            sorted_classes = [sort_class(mask) for mask in self.class_masks]
        (positives, positive_rows), (negatives, negative_rows) = sorted_classes
        ranking = Ranking(positives, negatives, sign)
        steps = Steps.of(ranking)
        scored = Scored(score.name, score.reference, index, score.is_prediction, self.design, ranking, steps)
        if positive_rows is None or negative_rows is None:
            return scored
        return replace(scored, values=score.values, slots=slots_of(ranking, steps, (positive_rows, negative_rows)))

    def _sort_class(self, scores: Floats, sign: int, is_in_class: np.ndarray) -> tuple[SortedScores, np.ndarray | None]:
        """One class's sorted scores and, if rows are kept, its row numbers in that order."""
        values = kept(scores, is_in_class)
        if self.design.mass is None and not self.keeps_rows:
            return SortedScores.of(values, sign), None  # much faster, since nothing has to follow the order
        ordered, order = SortedScores.with_order(values, self._mass_of(is_in_class), sign)
        if not self.keeps_rows:
            return ordered, None
        return ordered, np.flatnonzero(is_in_class).take(order)

    def _mass_of(self, is_in_class: np.ndarray) -> Floats | None:
        return None if self.design.mass is None else kept(self.design.mass, is_in_class)
