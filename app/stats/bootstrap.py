"""How much a threshold picked on the data flatters itself, by a stratified, seeded bootstrap.

Cases are resampled by rank within their class, so neither row order nor a count column changes the answer.
With weights or clusters, whole subjects are drawn instead.
"""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from .counts import Counts, Floats
from .design import Design
from .intervals import Confidence
from .measure import Metric
from .ranking import Ranking
from .steps import Steps

SEED = 4444
MOST_RESAMPLES = 2000
MOST_CANDIDATES = 8_000
MOST_BUNDLES = 1_000
# Work is counted in drawn cases, never in seconds, so that every machine gives the same answer.
WORK_BUDGET = 200_000_000
WORK_PER_BATCH = 400_000
WORK_PER_GROUP = 6
WORK_PER_CANDIDATE = 2
ALWAYS_BY_CASE = 50_000

# Whoever wants to show progress sets this, to be told the resamples done and their total.
on_progress: ContextVar[Callable[[int, int], None]] = ContextVar("on_progress", default=lambda done, total: None)
Drawn = tuple[tuple[Floats, Floats], tuple[Floats, Floats]]  # for each class, running totals in and out of the bag


@dataclass(frozen=True)
class Resampled:
    """One entry for each resample that left out a case of both classes."""

    thresholds: Floats
    out_of_bag: Floats
    reason: str = "no resample left out a case of each class"


@dataclass(frozen=True)
class Optimism:
    resamples: int
    out_of_bag: float | None = None
    threshold_low: float | None = None
    threshold_high: float | None = None
    reason: str | None = None

    @classmethod
    def of(cls, resampled: Resampled, confidence: Confidence) -> "Optimism":
        if not (used := len(resampled.thresholds)):
            return cls(0, reason=resampled.reason)
        # Rounding keeps 2.5% of 2,000 at the 50th value, whatever the last bit of the tail.
        outside = max(1, math.ceil(round(confidence.tail * used, 9)))
        inside = math.ceil(round((1 - confidence.tail) * used, 9))
        ordered = np.sort(resampled.thresholds)
        return cls(used, float(resampled.out_of_bag.mean()), float(ordered[outside - 1]), float(ordered[inside - 1]))


class _Stratum:
    """One class, cut into groups at the candidate thresholds. The last group reaches none of them."""

    def __init__(self, reaching: Floats, total: int) -> None:
        self.total = total
        self.ends = np.append(reaching, total).astype(np.int64)
        self.sizes = np.diff(self.ends, prepend=0)
        self.occupied = np.flatnonzero(self.sizes)
        by_group = WORK_PER_GROUP * len(self.occupied)
        self.by_case = total <= max(ALWAYS_BY_CASE, by_group)
        self.work = total if self.by_case else by_group

    def draw(self, rng: np.random.Generator, resamples: int) -> tuple[Floats, Floats]:
        """Running totals, group by group, of the cases drawn and of the cases never drawn."""
        if self.by_case:
            picks = rng.integers(self.total, size=(resamples, self.total))
            picks += np.arange(resamples)[:, None] * (self.total + 1) + 1
            times = np.bincount(picks.ravel(), minlength=resamples * (self.total + 1)).reshape(resamples, -1)
            unseen = np.cumsum(times == 0, axis=1, dtype=np.int32)[:, self.ends].astype(np.float64) - 1
            return np.cumsum(times, axis=1)[:, self.ends].astype(np.float64), unseen
        drawn, unseen = np.zeros((2, resamples, len(self.sizes)))
        sizes = self.sizes[self.occupied]
        times = rng.multinomial(self.total, sizes / self.total, size=resamples)
        drawn[:, self.occupied] = times
        # In a class this large, a group's expected number of unseen cases stands in for a draw of it.
        unseen[:, self.occupied] = sizes * np.exp(times * np.log1p(-np.minimum(1 / sizes, 1 - 1e-16)))
        return np.cumsum(drawn, axis=1), np.cumsum(unseen, axis=1)


class _Subjects:
    """Weighted rows within their class, or whole subjects. Many of them are drawn in random bundles."""

    def __init__(self, design: Design, groups: np.ndarray, size: int) -> None:
        rng, side = np.random.default_rng(SEED), (~design.truth).astype(np.intp)
        if design.is_clustered and design.subject is not None:
            self.strata = [min(MOST_BUNDLES, subjects := int(design.subject.max()) + 1)]
            bundle = (rng.permutation(subjects) % self.strata[0])[design.subject]
        else:
            self.strata, bundle = (
                [min(MOST_BUNDLES // 2, one.cases) for one in design.classes],
                np.empty(len(side), np.intp),
            )
            for index, stratum in enumerate(self.strata):
                bundle[side == index] = rng.permutation(design.classes[index].cases) % stratum + index * self.strata[0]
        bundles = sum(self.strata)
        totals = np.bincount((side * bundles + bundle) * size + groups, design.mass, 2 * bundles * size)
        self.totals, self.work = (
            totals.reshape(2, bundles, size).cumsum(axis=2).astype(np.float64),
            bundles * (10 + size // 8),
        )

    def draw(self, rng: np.random.Generator, resamples: int) -> Drawn:
        times = np.hstack(
            [rng.multinomial(stratum, np.full(stratum, 1 / stratum), resamples) for stratum in self.strata]
        )
        positives, negatives = (
            (times.astype(np.float64) @ one, (times == 0).astype(np.float64) @ one) for one in self.totals
        )
        return positives, negatives


def _candidates(metrics: Mapping[str, Metric], ranking: Ranking, steps: Steps, design: Design) -> np.ndarray:
    """The steps that a resample could pick. The margin is at least five standard errors, so small data keep all."""
    margin = 4 * math.sqrt(sum(one.lump / one.effective for one in design.classes))
    columns = ranking.counts(steps.tp, steps.fp)
    values = [metric.quotient(columns) for metric in metrics.values()]
    near = np.flatnonzero(np.logical_or.reduce([value >= value.max() - margin for value in values]))
    if len(near) <= (most := MOST_CANDIDATES if design.is_plain else MOST_BUNDLES):
        return near
    return np.union1d(near[np.linspace(0, len(near) - 1, most).astype(np.intp)], [value.argmax() for value in values])


def resample(
    metrics: Mapping[str, Metric], ranking: Ranking, steps: Steps, design: Design, slots: np.ndarray | None
) -> dict[str, Resampled]:
    """Pick each metric's best threshold in every resample, and score it on the cases left out."""
    if design.too_few or (design.count is not None and design.weight is not None and not design.is_clustered):
        reason = (
            "resampling needs two cases or subjects in each class"
            if design.too_few
            else "resampling cannot yet allow for counts with weights"
        )
        return dict.fromkeys(metrics, Resampled(np.empty(0), np.empty(0), reason))
    kept = _candidates(metrics, ranking, steps, design)
    thresholds = ranking.orient(steps.scores[kept])
    if slots is None or design.is_plain:
        strata = _Stratum(steps.tp[kept], steps.positives), _Stratum(steps.fp[kept], steps.negatives)
        work = sum(stratum.work for stratum in strata) + WORK_PER_CANDIDATE * len(kept)

        def draw(rng: np.random.Generator, resamples: int) -> Drawn:
            return strata[0].draw(rng, resamples), strata[1].draw(rng, resamples)

    else:
        group_of_slot = np.append(np.tile(np.searchsorted(kept, np.arange(len(steps.tp))), 3), len(kept))
        subjects = _Subjects(design, group_of_slot[slots], len(kept) + 1)
        draw, work = subjects.draw, subjects.work
    total = min(MOST_RESAMPLES, WORK_BUDGET // work)
    batch, progress = max(1 if design.is_plain else 100, WORK_PER_BATCH // work), on_progress.get()

    def run_batch(start: int) -> list[Floats]:
        (tp, unseen_tp), (fp, unseen_fp) = draw(np.random.default_rng([SEED, start]), min(batch, total - start))
        in_bag = Counts(tp[:, :-1], fp[:, :-1], tp[:, -1:] - tp[:, :-1], fp[:, -1:] - fp[:, :-1])
        usable = np.flatnonzero(np.all([one[:, -1] > 0 for one in (tp, fp, unseen_tp, unseen_fp)], axis=0))
        results = []
        for metric in metrics.values():
            # The first maximum is the strictest; above the first positive drawn there is no threshold.
            picked = np.where(in_bag.tp > 0, metric.quotient(in_bag), -np.inf).argmax(axis=1)[usable]
            hits, alarms = unseen_tp[usable, picked], unseen_fp[usable, picked]
            left_out = Counts(hits, alarms, unseen_tp[usable, -1] - hits, unseen_fp[usable, -1] - alarms)
            results.append(np.stack((thresholds[picked], metric.quotient(left_out))))
        return results

    batches = []
    with ThreadPoolExecutor(2) as pool:
        for results in pool.map(run_batch, range(0, total, batch)):
            batches.append(results)
            progress(min(len(batches) * batch, total), total)
    by_metric = zip(metrics, zip(*batches, strict=True), strict=True)
    return {key: Resampled(*np.concatenate(parts, axis=1)) for key, parts in by_metric}
