"""Bands of scores: deciles with their lift, or zones between cuts, each with its likelihood ratio."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Self

import numpy as np

from ..errors import Problem
from ..options import OptionSet, Uncertainty, option
from ..render.charts.spec import Axis, Chart, Series
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..rules import Number
from ..stats.counts import Counts, Floats, counts_at
from ..stats.estimate import Estimate, exact_text
from ..stats.intervals import Confidence
from ..stats.metrics import Metrics
from ..stats.ranking import Ranking
from ..stats.variance import Spread
from ..study import Scored
from ..text import listed
from .curve_charts import DIAGONAL
from .curves import Curves
from .section import Charts, Context, Cost, Job, Section

MOST_BANDS = 100
MOST_IN_PROSE = 5
_ZONES = ("Rule in", "Grey zone", "Rule out")
_COLUMNS = (
    Column("threshold", "Scores", is_text=True),
    Column("cases", "Cases"),
    Column("positives", "Positive"),
    Column("rate", "Share positive"),
    Column("lift", "Lift"),
    Column("cumulative_share", "Cases so far"),
    Column("cumulative_recall", "Recall so far"),
    Column("likelihood_ratio", "Likelihood ratio"),
)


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
        "A score at which a band starts. Two cuts give rule-in, grey and rule-out zones.",
        (),
        is_per_test=True,
    )

    def problems(self) -> Iterator[Problem]:
        if len(self.cut) >= MOST_BANDS:
            yield Problem(f"Give fewer than {MOST_BANDS} cuts.", "cut")


@dataclass(frozen=True)
class Band:
    threshold: float  # its loosest score, or its cut
    cases: float
    positives: float
    rate: Estimate
    lift: Fraction | None
    cumulative_recall: Fraction | None
    cumulative_share: Fraction
    likelihood_ratio: Estimate
    zone: str = ""


@dataclass(frozen=True)
class Bands(Section):
    bands: list[Band]  # strictest first

    asks = (Banding, Uncertainty)
    reads = (Curves,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Banding).bands or job.asked(Banding).cut)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        score = job.score
        if score.is_prediction:
            return None
        banding = job.asked(Banding)
        cuts = np.array(banding.cut) if banding.cut else _cuts_for_equal_bands(score, banding.bands or 1)
        cuts = _strictest_first(cuts, score.ranking)
        has_zones = bool(banding.cut) and len(cuts) + 1 == len(_ZONES)
        return cls(_bands_between(cuts, score, has_zones, job.asked(Uncertainty).certainty))

    def _conditions(self, score: Scored) -> list[list[str]]:
        """For each band, the one or two conditions that its scores meet, as in “≥ 0.2” and “< 0.7”."""
        edges = [exact_text(band.threshold) for band in self.bands]
        short_of = "<" if score.direction == "higher" else ">"
        by_band = []
        for place, edge in enumerate(edges):
            is_first = place == 0
            is_last = place == len(edges) - 1
            conditions = []
            if is_first or not is_last:
                conditions.append(f"{score.operator} {edge}")
            if not is_first:
                conditions.append(f"{short_of} {edges[place - 1]}")
            by_band.append(conditions)
        return by_band

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = []
        for number, (band, conditions) in enumerate(zip(self.bands, self._conditions(context.score), strict=True), 1):
            scores = ", ".join(conditions)
            cells = [
                Cell(band.threshold, "exact", detail=scores) if medium == "complete" else Cell(scores),
                Cell(band.cases, "count"),
                Cell(band.positives, "count"),
                Cell.of(band.rate),
                Cell(band.lift, "number"),
                Cell(band.cumulative_share, "rate"),
                Cell(band.cumulative_recall, "rate"),
                Cell.of(band.likelihood_ratio, "number"),
            ]
            rows.append(Row("band", band.zone or str(number), cells))
        notes = [
            "Lift is a band's share of positives over that of all cases."
            " Its likelihood ratio multiplies the odds of a case that falls in it."
        ]
        banding = context.asked(Banding)
        if banding.bands and not banding.cut and len(self.bands) < banding.bands:
            notes.append("Tied scores stay together, so there are fewer bands than asked for.")
        yield Table("bands", "Bands, strictest first", "Band", _COLUMNS, rows, notes, context.sample, is_joined=True)

    def charts(self, context: Context) -> Charts:
        if not context.score.steps.positives:
            return {}
        return {"gains": partial(self._gains, context)}

    def _gains(self, context: Context) -> Chart:
        counts = context[Curves].table.outline.counts
        taken = np.append(0, counts.flagged / counts.total)
        found = np.append(0, counts.tp / counts.positives)
        taken_by_band = np.array([band.cumulative_share for band in self.bands], float)
        found_by_band = np.array([band.cumulative_recall for band in self.bands], float)
        return Chart(
            f"Gains, {context.sample}" if context.sample else "Gains",
            "How many of the positives are found by taking the cases with the strongest scores first.",
            Axis("Share of cases taken", is_percent=True),
            Axis("Share of positives found", is_percent=True),
            [
                Series(context.score.name, taken, found),
                Series("End of a band", taken_by_band, found_by_band, "points"),
                DIAGONAL,
            ],
            is_square=True,
        )

    def json(self, context: Context) -> Json:
        bands = []
        for band in self.bands:
            rate = {"rate": band.rate.value, "rate_low": band.rate.low, "rate_high": band.rate.high}
            bands.append(vars(band) | rate)
        return {"bands": bands}

    def write(self, context: Context, prose: Prose) -> None:
        """Each band's likelihood ratio or, where bands are many, the lift of the strictest."""
        strictest = self.bands[0]
        if len(self.bands) <= MOST_IN_PROSE:
            ratios = []
            for band, conditions in zip(self.bands, self._conditions(context.score), strict=True):
                where = f"scores {listed(conditions)}"
                with prose.about(where):
                    ratios.append(f"{prose.figure('likelihood ratios', band.likelihood_ratio, 'number')} for {where}")
            prose.results.append(f"{context.whose}the likelihood ratio was {listed(ratios)}")
        elif strictest.lift is not None:
            share = prose.style.show(strictest.cumulative_share)
            recall = prose.style.show(strictest.cumulative_recall)
            lift = prose.style.show(strictest.lift, "number")
            prose.results.append(
                f"{context.whose}the strictest {share} of cases held {recall} of the positives, a lift of {lift}"
            )


def _cuts_for_equal_bands(score: Scored, bands: int) -> Floats:
    """The cuts that come nearest to bands of equal size. Tied scores can make some of them the same."""
    cases = score.steps.positives + score.steps.negatives
    to_flag = [math.ceil(Fraction(number * cases, bands)) for number in range(1, bands)]
    return score.ranking.flagging(np.array(to_flag, float))


def _strictest_first(cuts: Floats, ranking: Ranking) -> Floats:
    """The distinct cuts, in that order."""
    loosest_first = np.unique(ranking.orient(cuts))
    return ranking.orient(np.flip(loosest_first))


def _bands_between(cuts: Floats, score: Scored, has_zones: bool, confidence: Confidence) -> list[Band]:
    """A band down to each cut, and one for the scores that are left. Those with no cases are dropped."""
    lowest, highest = score.ranking.extremes()
    loosest = lowest if score.direction == "higher" else highest
    thresholds = np.append(cuts, loosest)
    columns = score.ranking.columns_at(thresholds)
    spread = _spread_by_band(cuts, score)
    bands = []
    before = Counts(0, 0, score.steps.positives, score.steps.negatives)
    for place, threshold in enumerate(thresholds.tolist()):
        so_far = counts_at(columns, place)
        if so_far.flagged <= before.flagged:
            continue
        tp = so_far.tp - before.tp
        fp = so_far.fp - before.fp
        band_alone = Counts(tp, fp, so_far.positives - tp, so_far.negatives - fp)  # as if only it were flagged
        metrics = Metrics(band_alone, spread.of_pair(place) if spread else None, 1.0, confidence)
        bands.append(
            Band(
                threshold=threshold,
                cases=score.design.amount(band_alone.flagged),
                positives=score.design.amount(tp),
                rate=metrics["precision"],
                lift=_lift(band_alone),
                cumulative_recall=Fraction(so_far.tp, so_far.positives) if so_far.positives else None,
                cumulative_share=Fraction(so_far.flagged, so_far.total),
                likelihood_ratio=_likelihood_ratio(metrics),
                zone=_ZONES[place] if has_zones else "",
            )
        )
        before = so_far
    return bands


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
