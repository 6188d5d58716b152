"""Each case's influence on the ROC AUC and on step average precision. It depends only on where the case is ranked."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from .counts import Floats
from .design import Design, Variance
from .ranking import Ranking, run_starts
from .steps import Steps


@dataclass(frozen=True)
class Influence:
    """At each of some steps: that of its positives, of the negatives tied with them, and of those just above them."""

    part: Steps
    own: Floats
    tied: Floats
    above: Floats
    below_all: float  # of the negatives below every positive


def on_auc(steps: Steps, auc: float) -> Iterator[Influence]:
    """From the loosest part to the strictest. A case's share of the other class ranked rightly, less the mean."""
    m, n = steps.positives, steps.negatives
    for part in reversed(steps.parts()):
        own = (1 - auc - (part.fp + part.fp_before) / (2.0 * n)) / m
        above = ((part.tp - (gain := part.gain)) / m - auc) / n
        yield Influence(
            part, own, above if part.fp is part.fp_before else above + gain / (2.0 * m * n), above, (1 - auc) / n
        )


def on_average_precision(steps: Steps, average: float) -> Iterator[Influence]:
    """A case moves the precision at its own step and at every looser one."""
    raised = lowered = 0.0
    for part in reversed(steps.parts()):
        flagged = part.tp + part.fp
        precision, pull = part.tp / flagged, part.gain / flagged
        drop = pull * precision
        lowering, raising = np.cumsum(drop[::-1])[::-1] + lowered, np.cumsum((pull - drop)[::-1])[::-1] + raised
        lowered, raised, of_negatives = lowering[0], raising[0], lowering / -steps.positives
        yield Influence(part, (precision - average + raising) / steps.positives, of_negatives, of_negatives, 0.0)


def slots_of(ranking: Ranking, steps: Steps, rows: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Where each row finds its influence in `by_row`'s table. `rows` lists each class's rows in sorted order."""
    ascending, size = steps.scores[::-1], len(steps.scores)
    slots, loosest_first = np.empty(sum(map(len, rows)), np.int32), np.arange(size - 1, -1, -1, dtype=np.int32)
    slots[rows[0]] = np.repeat(loosest_first, np.diff(run_starts(ranking.positives.values), append=len(rows[0])))
    edges = np.column_stack([ranking.negatives.places(ascending, side) for side in ("left", "right")]).ravel()
    kinds = np.append(np.int32(3 * size), np.column_stack((size + loosest_first, 2 * size + loosest_first)))
    slots[rows[1]] = np.repeat(kinds, np.diff(edges, prepend=0, append=len(rows[1])))
    return slots


def by_row(influences: Iterable[Influence], slots: np.ndarray) -> Floats:
    parts = list(influences)[::-1]
    kinds = (getattr(one, kind) for kind in ("own", "tied", "above") for one in parts)
    table: Floats = np.concatenate((*kinds, [parts[0].below_all]))
    return table.take(slots)


def variance(
    influences: Iterable[Influence], steps: Steps, design: Design, slots: np.ndarray | None
) -> Variance | None:
    """Independent cases of equal weight need no rows: those ranked alike are summed together."""
    if design.too_few:
        return None
    if slots is not None and not design.is_plain:
        return design.variance(by_row(influences, slots))
    m, n, of_positives, of_negatives = steps.positives, steps.negatives, 0.0, 0.0
    for one in influences:
        of_positives += float(one.part.gain @ one.own**2)
        of_negatives += float(one.part.between @ one.above**2)
        if one.part.fp is not one.part.fp_before:
            of_negatives += float((one.part.fp - one.part.fp_before) @ one.tied**2)
    of_negatives += (n - float(steps.fp[-1])) * one.below_all**2
    value = of_positives * m / (m - 1) + of_negatives * n / (n - 1)
    return Variance(value, value)
