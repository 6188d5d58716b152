"""Each case's influence on the ROC AUC and on step average precision. It depends only on where the case is ranked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from .counts import Floats
from .design import Design
from .ranking import Ranking, run_starts
from .steps import Steps
from .variance import Variance


@dataclass(frozen=True)
class Influence:
    """The influence of one case, by where it is ranked. Each array has an entry for each step of `part`."""

    part: Steps
    own: Floats  # of a positive at the step
    tied: Floats  # of a negative tied with those positives
    above: Floats  # of a negative that scores above the step, and below the one before it
    below_all: float  # of a negative that scores below every positive


def on_auc(steps: Steps, auc: float) -> Iterator[Influence]:
    """The influences on the ROC AUC, from the loosest part to the strictest.

    A case's placement is the share of the other class against which it is ranked rightly, with a tie counting half.
    Its influence is its placement less the AUC, over the size of its class (DeLong and others 1988).
    """
    positives = steps.positives
    negatives = steps.negatives
    for part in reversed(steps.parts()):
        gain = part.gain
        own = (1 - auc - (part.fp + part.fp_before) / (2.0 * negatives)) / positives
        above = ((part.tp - gain) / positives - auc) / negatives
        tied = above + gain / (2.0 * positives * negatives) if part.has_ties else above
        yield Influence(part, own, tied, above, below_all=(1 - auc) / negatives)


def on_average_precision(steps: Steps, average: float) -> Iterator[Influence]:
    """The influences on step average precision, from the loosest part to the strictest.

    A case moves the precision at its own step and at every looser one. A positive raises it by (1 − precision) /
    flagged, and a negative lowers it by precision / flagged. Each step counts by its gain in positives.
    """
    raised_in_looser_parts = 0.0
    lowered_in_looser_parts = 0.0
    for part in reversed(steps.parts()):
        flagged = part.tp + part.fp
        precision = part.tp / flagged
        gain_per_flagged = part.gain / flagged
        fall = gain_per_flagged * precision
        rise = gain_per_flagged - fall
        lowered = _sums_from_each_on(fall) + lowered_in_looser_parts
        raised = _sums_from_each_on(rise) + raised_in_looser_parts
        lowered_in_looser_parts = lowered[0]
        raised_in_looser_parts = raised[0]
        of_positives = (precision - average + raised) / steps.positives
        of_negatives = lowered / -steps.positives
        yield Influence(part, own=of_positives, tied=of_negatives, above=of_negatives, below_all=0.0)


def _sums_from_each_on(values: Floats) -> Floats:
    return np.flip(np.cumsum(np.flip(values)))


def slots_of(ranking: Ranking, steps: Steps, rows: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Where each row finds its influence in `by_row`'s table. `rows` lists each class's rows by ascending score.

    That table holds `own` for every step, then `tied`, then `above`, and last of all `below_all`.
    """
    positive_rows, negative_rows = rows
    step_count = len(steps.scores)
    slots = np.empty(len(positive_rows) + len(negative_rows), np.int32)

    # The rows ascend, so they meet the steps from the last to the first.
    own_slots = np.arange(step_count - 1, -1, -1, dtype=np.int32)
    slots[positive_rows] = np.repeat(own_slots, _run_lengths(ranking.positives.values))

    # The negatives come in runs: those below all, and then for each step those tied with it and those just above it.
    ascending = np.flip(steps.scores)
    run_ends = _interleaved(ranking.negatives.places(ascending, "left"), ranking.negatives.places(ascending, "right"))
    below_all_slot = np.int32(3 * step_count)
    run_slots = np.append(below_all_slot, _interleaved(step_count + own_slots, 2 * step_count + own_slots))
    slots[negative_rows] = np.repeat(run_slots, np.diff(run_ends, prepend=0, append=len(negative_rows)))
    return slots


def _run_lengths(ordered: Floats) -> np.ndarray:
    return np.diff(run_starts(ordered), append=len(ordered))


def _interleaved(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.column_stack((first, second)).ravel()


def by_row(influences: Iterable[Influence], slots: np.ndarray) -> Floats:
    """Each row's influence, given its slot from `slots_of`."""
    strictest_first = list(influences)
    strictest_first.reverse()
    own = [influence.own for influence in strictest_first]
    tied = [influence.tied for influence in strictest_first]
    above = [influence.above for influence in strictest_first]
    table: Floats = np.concatenate((*own, *tied, *above, [strictest_first[0].below_all]))
    return table.take(slots)


def variance(
    influences: Iterable[Influence], steps: Steps, design: Design, slots: np.ndarray | None
) -> Variance | None:
    """The variance of the area on which these are the influences. None with too few subjects."""
    if design.too_few:
        return None
    if slots is not None and not design.is_plain:
        return design.variance(by_row(influences, slots))
    value = _plain_variance(influences, steps)
    return Variance(value, value)


def _plain_variance(influences: Iterable[Influence], steps: Steps) -> float:
    """Independent cases of equal weight need no rows: those ranked alike are summed together."""
    of_positives = 0.0
    of_negatives = 0.0
    below_all = 0.0
    for influence in influences:
        part = influence.part
        of_positives += float(part.gain @ influence.own**2)
        of_negatives += float(part.between @ influence.above**2)
        if part.has_ties:
            of_negatives += float((part.fp - part.fp_before) @ influence.tied**2)
        below_all = influence.below_all  # the same in every part
    negatives_below_all = steps.negatives - float(steps.fp[-1])
    of_negatives += negatives_below_all * below_all**2
    # Each class takes Bessel's correction.
    of_positives = of_positives * steps.positives / (steps.positives - 1)
    of_negatives = of_negatives * steps.negatives / (steps.negatives - 1)
    return of_positives + of_negatives
