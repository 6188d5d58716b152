"""Where the scores are cut into bands, and what each band holds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ..errors import Problem
from ..options import OptionSet, option
from ..rules import Number
from ..stats.counts import Counts, Floats, counts_at
from ..stats.estimate import Estimate, undefined
from ..stats.intervals import Confidence
from ..stats.metrics import Metrics
from ..stats.ranking import Ranking, SortedScores
from ..stats.variance import Spread
from ..study import Scored

MOST_BANDS = 100
DECILES = 10
_EMPTY = "no cases in this band"


@dataclass(frozen=True)
class Banding(OptionSet):
    bands: int | None = option(
        "Number of bands",
        Number(f"a whole number from 2 to {MOST_BANDS}", lambda number: 2 <= number <= MOST_BANDS, is_whole=True),
        "Of equal size: 10 gives deciles. Cuts replace it.",
    )
    cut: tuple[float, ...] = option(
        "Cut",
        Number("a number"),
        "The scores at which bands start, such as 580; 620; 660. Two cuts give three zones.",
        (),
        is_per_test=True,
        is_list=True,
    )

    def problems(self) -> Iterator[Problem]:
        if len(self.cut) >= MOST_BANDS:
            yield Problem(f"Give fewer than {MOST_BANDS} cuts.", "cut")

    def cuts_on(self, score: Scored) -> Floats:
        """The distinct cuts, strictest first: those given, or else those that make equal bands of these rows."""
        if score.is_prediction:
            return np.array([1.0])
        cuts = np.array(self.cut) if self.cut else _cuts_for_equal_bands(score, self.bands or DECILES)
        return _strictest_first(cuts, score.ranking)


@dataclass(frozen=True)
class Band:
    place: int  # among all the bands that the cuts make, empty ones too
    threshold: float  # its cut, or for the last band its loosest score
    cases: float
    positives: float
    share: Fraction  # of all the cases
    rate: Estimate
    mean_score: float | None  # if the scores could be probabilities
    lift: Fraction | None
    cumulative_recall: Fraction | None
    cumulative_share: Fraction
    likelihood_ratio: Estimate


def totals_by_band(cuts: Floats, score: Scored) -> Floats:
    """The cases down to each cut, and then those that are left, with their weights."""
    flagged = score.ranking.columns_at(cuts).flagged
    return np.diff(flagged, prepend=0, append=score.steps.positives + score.steps.negatives)


def bands_between(cuts: Floats, score: Scored, confidence: Confidence) -> list[Band]:
    """A band down to each cut, and one for the scores that are left. Some may be empty."""
    columns = score.ranking.columns_at(np.append(cuts, -score.beyond_all))
    lowest, highest = score.ranking.extremes()
    thresholds = [*cuts.tolist(), lowest if score.direction == "higher" else highest]
    spread = _spread_by_band(cuts, score)
    score_totals = _score_totals(cuts, score.ranking) if score.is_probability else None
    bands = []
    before = Counts(0, 0, score.steps.positives, score.steps.negatives)
    for place, threshold in enumerate(thresholds):
        so_far = counts_at(columns, place)
        tp = so_far.tp - before.tp
        fp = so_far.fp - before.fp
        band_alone = Counts(tp, fp, so_far.positives - tp, so_far.negatives - fp)  # as if only it were flagged
        metrics = Metrics(band_alone, spread.of_pair(place) if spread else None, 1.0, confidence)
        is_empty = not band_alone.flagged
        bands.append(
            Band(
                place=place,
                threshold=threshold,
                cases=score.design.amount(band_alone.flagged),
                positives=score.design.amount(tp),
                share=Fraction(band_alone.flagged, so_far.total),
                rate=undefined(_EMPTY) if is_empty else metrics["precision"],
                mean_score=None if is_empty or score_totals is None else score_totals[place] / band_alone.flagged,
                lift=None if is_empty else _lift(band_alone),
                cumulative_recall=Fraction(so_far.tp, so_far.positives) if so_far.positives else None,
                cumulative_share=Fraction(so_far.flagged, so_far.total),
                likelihood_ratio=undefined(_EMPTY) if is_empty else _likelihood_ratio(metrics),
            )
        )
        before = so_far
    return bands


def _score_totals(cuts: Floats, ranking: Ranking) -> list[float]:
    """The sum of the scores in each band, with their weights."""
    limits = ranking.orient(cuts)
    by_class = [_class_totals(limits, class_) for class_ in ranking.present_classes]
    totals: list[float] = ranking.orient(np.sum(by_class, axis=0)).tolist()
    return totals


def _class_totals(limits: Floats, class_: SortedScores) -> list[float]:
    weighted = class_.values if class_.running is None else class_.values * np.diff(class_.running)
    edges = [len(weighted), *class_.places(limits, "left").tolist(), 0]
    return [float(weighted[start:end].sum()) for end, start in pairwise(edges)]


def _cuts_for_equal_bands(score: Scored, bands: int) -> Floats:
    """The cuts that come nearest to bands of equal size. Tied scores can make some of them the same."""
    cases = score.steps.positives + score.steps.negatives
    to_flag = [math.ceil(Fraction(number * cases, bands)) for number in range(1, bands)]
    return score.ranking.flagging(np.array(to_flag, float))


def _strictest_first(cuts: Floats, ranking: Ranking) -> Floats:
    """The distinct cuts, in that order."""
    loosest_first = np.unique(ranking.orient(cuts))
    return ranking.orient(np.flip(loosest_first))


def _spread_by_band(cuts: Floats, score: Scored) -> Spread | None:
    """How each band's positives and negatives vary. None where plain counts say all that is needed."""
    if score.values is None or score.design.is_plain:
        return None
    loosest_first = np.flip(score.ranking.orient(cuts))
    band_of_row = len(cuts) - np.searchsorted(loosest_first, score.ranking.orient(score.values), "right")
    bands = len(cuts) + 1
    # Each band has two categories: an even one for its positives, and the next for its negatives.
    return score.design.spread(2 * band_of_row + ~score.design.truth, 2 * bands)


def _lift(band_alone: Counts[int]) -> Fraction | None:
    """A band's share of positives over that of all cases. None if there are no positives."""
    if not band_alone.positives:
        return None
    return Fraction(band_alone.tp, band_alone.flagged) / Fraction(band_alone.positives, band_alone.total)


def _likelihood_ratio(metrics: Metrics) -> Estimate:
    """The LR+ of a test that flags just one band. Its false positives are that band's negatives."""
    ratio = metrics["lr_positive"]
    counts = metrics.counts
    if counts.positives and counts.negatives and not counts.fp:
        return replace(ratio, reason="no negatives in this band")
    return ratio
