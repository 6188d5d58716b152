"""Drawing bootstrap resamples. Only the counts at some candidate thresholds are kept, never the rows.

The draws follow what the cases are, not where they stand in the file, so row order never changes a result.
"""

from dataclasses import dataclass

import numpy as np

from .counts import Floats
from .design import Design

SEED = 4444
MOST_BUNDLES = 1_000
ALWAYS_BY_CASE = 10_000
# Work is counted in drawn cases, never in seconds, so that every machine gives the same answer.
_WORK_PER_SPAN = 6
_WORK_PER_BUNDLE = 10
_BUNDLE_SPANS_PER_WORK = 8


@dataclass(frozen=True)
class ClassDraw:
    """A row for each resample. Its columns are the cases that reach each candidate, and lastly all of the class."""

    in_bag: Floats
    left_out: Floats


class CaseDraws:
    """For independent cases of equal weight: each class is resampled by itself."""

    def __init__(self, tp: Floats, positives: int, fp: Floats, negatives: int) -> None:
        self._positives = _RankedClass(tp, positives)
        self._negatives = _RankedClass(fp, negatives)
        self.work = self._positives.work + self._negatives.work + 2 * len(tp)
        self.smallest_batch = 1

    def draw(self, rng: np.random.Generator, resamples: int) -> tuple[ClassDraw, ClassDraw]:
        return self._positives.draw(rng, resamples), self._negatives.draw(rng, resamples)


class _RankedClass:
    """One class, cut into spans at the candidate thresholds. The last span reaches none of them."""

    def __init__(self, reaching: Floats, total: int) -> None:
        self._total = total
        self._ends = np.append(reaching, total).astype(np.int64)
        self._sizes = np.diff(self._ends, prepend=0)
        self._occupied = np.flatnonzero(self._sizes)
        work_by_span = _WORK_PER_SPAN * len(self._occupied)
        self._is_by_case = total <= max(ALWAYS_BY_CASE, work_by_span)
        self.work = total if self._is_by_case else work_by_span

    def draw(self, rng: np.random.Generator, resamples: int) -> ClassDraw:
        return self._draw_cases(rng, resamples) if self._is_by_case else self._draw_spans(rng, resamples)

    def _draw_cases(self, rng: np.random.Generator, resamples: int) -> ClassDraw:
        # Each resample has a row of tallies. Its first place stays empty, for a threshold that no case reaches.
        width = self._total + 1
        picks = rng.integers(self._total, size=(resamples, self._total))
        picks += np.arange(resamples)[:, None] * width + 1
        times_drawn = np.bincount(picks.ravel(), minlength=resamples * width).reshape(resamples, width)
        in_bag = np.cumsum(times_drawn, axis=1)[:, self._ends]
        left_out = np.cumsum(times_drawn == 0, axis=1, dtype=np.int32)[:, self._ends] - 1
        return ClassDraw(in_bag.astype(np.float64), left_out.astype(np.float64))

    def _draw_spans(self, rng: np.random.Generator, resamples: int) -> ClassDraw:
        in_bag, left_out = np.zeros((2, resamples, len(self._sizes)))
        sizes = self._sizes[self._occupied]
        times_drawn = rng.multinomial(self._total, sizes / self._total, size=resamples)
        in_bag[:, self._occupied] = times_drawn
        # In a class this large, a span's expected number of cases left out stands in for a draw of it.
        log_chance_of_missing = np.log1p(-np.minimum(1 / sizes, 1 - 1e-16))
        left_out[:, self._occupied] = sizes * np.exp(times_drawn * log_chance_of_missing)
        return ClassDraw(np.cumsum(in_bag, axis=1), np.cumsum(left_out, axis=1))


class BundleDraws:
    """For whole subjects, or for weighted rows within their class. Many of them are drawn in random bundles."""

    def __init__(self, design: Design, span_of_row: np.ndarray, spans: int) -> None:
        """`span_of_row` is the strictest candidate that each row reaches, or the last span if it reaches none."""
        rng = np.random.default_rng(SEED)
        class_of_row = (~design.truth).astype(np.intp)
        marks = _marks(rng, 2 * span_of_row + class_of_row, 2 * spans, design.mass)
        if design.is_clustered and design.subject is not None:
            marks_of_subjects = np.zeros(design.subjects or 0, np.uint64)
            np.add.at(marks_of_subjects, design.subject, marks)
            self._strata = [min(MOST_BUNDLES, len(marks_of_subjects))]
            bundle_of_row = _dealt(rng, marks_of_subjects, self._strata[0])[design.subject]
        else:
            self._strata = [min(MOST_BUNDLES // 2, class_.cases) for class_ in design.classes]
            bundle_of_row = np.empty(len(marks), np.intp)
            bundle_of_row[design.truth] = _dealt(rng, marks[design.truth], self._strata[0])
            bundle_of_row[~design.truth] = _dealt(rng, marks[~design.truth], self._strata[1]) + self._strata[0]
        bundles = sum(self._strata)
        place = (class_of_row * bundles + bundle_of_row) * spans + span_of_row
        totals = np.bincount(place, design.mass, 2 * bundles * spans).reshape(2, bundles, spans)
        self._positives, self._negatives = totals.cumsum(axis=2).astype(np.float64)
        self.work = bundles * (_WORK_PER_BUNDLE + spans // _BUNDLE_SPANS_PER_WORK)
        self.smallest_batch = 100  # a product of matrices is slow on fewer

    def draw(self, rng: np.random.Generator, resamples: int) -> tuple[ClassDraw, ClassDraw]:
        by_stratum = [rng.multinomial(size, np.full(size, 1 / size), resamples) for size in self._strata]
        times_drawn = np.hstack(by_stratum).astype(np.float64)
        is_left_out = (times_drawn == 0).astype(np.float64)
        return (
            ClassDraw(times_drawn @ self._positives, is_left_out @ self._positives),
            ClassDraw(times_drawn @ self._negatives, is_left_out @ self._negatives),
        )


def _marks(rng: np.random.Generator, kind_of_row: np.ndarray, kinds: int, mass: Floats | None) -> np.ndarray:
    """A fingerprint of what each row adds to the counts. Sums of them wrap around, and are the same in any order."""
    odd_numbers = rng.integers(2**63, size=kinds, dtype=np.uint64) * np.uint64(2) + np.uint64(1)
    marks: np.ndarray = odd_numbers[kind_of_row]
    return marks if mass is None else marks * mass.astype(np.uint64)


def _dealt(rng: np.random.Generator, marks: np.ndarray, bundles: int) -> np.ndarray:
    """A random bundle for each, dealt in the order of their marks. Those with one mark are interchangeable."""
    bundle = np.empty(len(marks), np.intp)
    bundle[np.argsort(marks)] = rng.permutation(len(marks)) % bundles
    return bundle
