"""How much a threshold picked on the data flatters itself.

Each resample picks its own threshold by the same rule, and that is scored on the cases that the resample left out.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from .counts import Counts, Floats
from .design import Design
from .draws import MOST_BUNDLES, SEED, BundleDraws, CaseDraws, ClassDraw
from .merits import Merit
from .ranking import Ranking
from .steps import Steps

_WORK_PER_BATCH = 400_000

# Whoever wants to show progress sets this, to be told the resamples done and their total.
on_progress: ContextVar[Callable[[int, int], None]] = ContextVar("on_progress", default=lambda done, total: None)


@dataclass(frozen=True)
class Effort:
    """There are fewer resamples where their work, counted in drawn cases, would pass the budget."""

    most_resamples: int
    most_candidates: int
    work_budget: int


THOROUGH = Effort(most_resamples=2_000, most_candidates=8_000, work_budget=200_000_000)
QUICK = Effort(most_resamples=400, most_candidates=2_000, work_budget=30_000_000)  # enough for a mean


@dataclass(frozen=True)
class Resampled:
    """One entry for each resample that had a threshold, and left out a case of both classes."""

    thresholds: Floats
    left_out: Counts[Floats]
    reason: str = "no resample had a threshold and left out a case of each class"  # for when there are none

    @classmethod
    def none(cls, reason: str) -> "Resampled":
        return cls(np.empty(0), Counts(*np.empty((4, 0))), reason)

    def __len__(self) -> int:
        return len(self.thresholds)

    def central_thresholds(self, tail: float) -> tuple[float, float]:
        """The uninterpolated percentiles of the thresholds picked."""
        # Rounding keeps 2.5% of 2,000 at the 50th value, whatever the last bit of the tail.
        low_rank = max(1, math.ceil(round(tail * len(self), 9)))
        high_rank = math.ceil(round((1 - tail) * len(self), 9))
        ordered = np.sort(self.thresholds)
        return float(ordered[low_rank - 1]), float(ordered[high_rank - 1])


@dataclass(frozen=True)
class Bootstrap:
    ranking: Ranking
    steps: Steps
    design: Design
    slots: np.ndarray | None  # each row's place among the steps, with weights or clusters

    def resample(self, merits: Mapping[str, Merit], effort: Effort) -> dict[str, Resampled]:
        """For each rule, by its name."""
        if reason := self._why_not():
            return dict.fromkeys(merits, Resampled.none(reason))
        candidates = self._candidates(merits.values(), effort)
        flag_nothing = np.inf
        thresholds = self.ranking.orient(np.append(flag_nothing, self.steps.scores[candidates]))
        draws = self._draws(candidates)
        total = min(effort.most_resamples, effort.work_budget // draws.work)
        batch_size = max(draws.smallest_batch, _WORK_PER_BATCH // draws.work)

        def run_batch(start: int) -> dict[str, Floats]:
            positives, negatives = draws.draw(np.random.default_rng([SEED, start]), min(batch_size, total - start))
            return {name: _picks(merit, thresholds, positives, negatives) for name, merit in merits.items()}

        batches = []
        with ThreadPoolExecutor(2) as pool:
            for batch in pool.map(run_batch, range(0, total, batch_size)):
                batches.append(batch)
                on_progress.get()(min(len(batches) * batch_size, total), total)
        found = {}
        for name in merits:
            picked, *cells = np.concatenate([batch[name] for batch in batches], axis=1)
            found[name] = Resampled(picked, Counts(*cells))
        return found

    def _why_not(self) -> str | None:
        design = self.design
        if design.too_few:
            return "resampling needs two cases or subjects in each class"
        if design.count is not None and design.weight is not None and not design.is_clustered:
            return "resampling cannot yet allow for counts with weights"
        return None

    def _candidates(self, merits: Iterable[Merit], effort: Effort) -> np.ndarray:
        """The steps that a resample may pick. Of too many, it keeps those round each rule's own choice most densely."""
        steps = len(self.steps.tp)
        most = effort.most_candidates if self.design.is_plain else MOST_BUNDLES
        if steps <= most:
            return np.arange(steps)
        columns = self.ranking.counts(self.steps.tp, self.steps.fp)
        choices = [int(merit(columns).argmax()) for merit in merits]
        distances = np.geomspace(1, steps, most // (2 * len(choices))).astype(np.intp) - 1
        around = [choice + side * distances for choice in choices for side in (-1, 1)]
        return np.unique(np.concatenate(around).clip(0, steps - 1))

    def _draws(self, candidates: np.ndarray) -> CaseDraws | BundleDraws:
        """Their first column is for flagging nothing."""
        steps = self.steps
        if self.slots is None or self.design.is_plain:
            tp = np.append(0.0, steps.tp[candidates])
            fp = np.append(0.0, steps.fp[candidates])
            return CaseDraws(tp, steps.positives, fp, steps.negatives)
        spans = len(candidates) + 2
        span_of_step = 1 + np.searchsorted(candidates, np.arange(len(steps.tp)))
        # There are three slots for each step, and a last one for the negatives below them all.
        span_of_slot = np.append(np.tile(span_of_step, 3), spans - 1)
        return BundleDraws(self.design, span_of_slot[self.slots], spans)


def _picks(merit: Merit, thresholds: Floats, positives: ClassDraw, negatives: ClassDraw) -> Floats:
    """Five rows, with a column for each usable resample: its threshold, and the four counts of the cases left out."""
    tp, all_positives = positives.in_bag[:, :-1], positives.in_bag[:, -1:]
    fp, all_negatives = negatives.in_bag[:, :-1], negatives.in_bag[:, -1:]
    merits = merit(Counts(tp, fp, all_positives - tp, all_negatives - fp))
    is_usable = np.isfinite(merits.max(axis=1))
    for draw in (positives, negatives):
        is_usable &= (draw.in_bag[:, -1] > 0) & (draw.left_out[:, -1] > 0)
    usable = np.flatnonzero(is_usable)
    picked = merits.argmax(axis=1)[usable]  # the first maximum is the strictest
    hits = positives.left_out[usable, picked]
    alarms = negatives.left_out[usable, picked]
    misses = positives.left_out[usable, -1] - hits
    cleared = negatives.left_out[usable, -1] - alarms
    return np.stack((thresholds[picked], hits, alarms, misses, cleared))
