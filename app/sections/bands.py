"""Bands of scores: deciles with their lift, or zones between cuts, each with its likelihood ratio."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ..errors import Notice
from ..options import Uncertainty
from ..render.charts.spec import Axis, Chart, Series
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.estimate import exact_text
from ..study import Scored
from ..text import capitalised, listed, quoted
from .banding import Band, Banding, bands_between
from .calibration import Probabilities
from .curve_charts import DIAGONAL
from .curves import Curves
from .section import Charts, Context, Cost, Job, Section

MOST_IN_PROSE = 5
# To a lender, for whom the positives are the defaults, “rule in” would mean to decline.
_ZONES = ("Likely positive", "Uncertain", "Likely negative")
_CLINICAL_ZONES = ("Rule in", "Grey zone", "Rule out")
_COLUMNS = (
    Column("threshold", "Scores", is_text=True),
    Column("cases", "Cases"),
    Column("share", "Share of cases"),
    Column("derivation_share", "In derivation"),
    Column("positives", "Positive"),
    Column("mean_score", "Mean score"),
    Column("rate", "Share positive"),
    Column("derivation_rate", "In derivation"),
    Column("lift", "Lift"),
    Column("cumulative_share", "Cases so far"),
    Column("cumulative_recall", "Recall so far"),
    Column("likelihood_ratio", "Likelihood ratio"),
)


@dataclass(frozen=True)
class Bands(Section):
    bands: list[Band]  # strictest first, without those that are empty throughout
    in_derivation: list[Band] | None  # the same bands, if there is a split
    has_zones: bool

    asks = (Banding, Uncertainty)
    reads = (Curves,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Banding).bands or job.asked(Banding).cut)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if job.score.is_prediction:
            return None
        banding = job.asked(Banding)
        confidence = job.asked(Uncertainty).certainty
        choosing = job.study.choosing(job.score)
        cuts = banding.cuts_on(choosing)
        bands = bands_between(cuts, job.score, confidence)
        has_zones = bool(banding.cut) and len(bands) == len(_ZONES)
        if not job.study.split:
            return cls([band for band in bands if band.cases], None, has_zones)
        in_derivation = bands_between(cuts, choosing, confidence)
        places = [band.place for band in bands if band.cases or in_derivation[band.place].cases]
        return cls([bands[place] for place in places], [in_derivation[place] for place in places], has_zones)

    def _zone(self, band: Band, context: Context) -> str:
        zones = _CLINICAL_ZONES if context.style.wording == "clinical" else _ZONES
        return zones[band.place] if self.has_zones else ""

    def notices(self, context: Context) -> Iterator[Notice]:
        low, high = context.study.choosing(context.score).ranking.extremes()
        if outside := [exact_text(cut) for cut in context.asked(Banding).cut if not low <= cut <= high]:
            message = (
                f"{context.whose}the scores run from {exact_text(low)} to {exact_text(high)}, so a cut at"
                f" {listed(outside, 'or')} makes no band. Put a semicolon between cuts."
            )
            yield Notice("cut_outside", capitalised(message))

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

    def _cells(self, place: int, scores: str, context: Context, medium: Medium) -> dict[str, Cell]:
        """One band's cells by their columns' keys, without those that do not apply."""
        band = self.bands[place]
        cells = {
            "threshold": Cell(band.threshold, "exact", detail=scores) if medium == "complete" else Cell(scores),
            "cases": Cell(band.cases, "count"),
            "share": Cell(band.share, "rate"),
            "positives": Cell(band.positives, "count"),
            "rate": Cell.of(band.rate),
            "lift": Cell(band.lift, "number"),
            "cumulative_share": Cell(band.cumulative_share, "rate"),
            "cumulative_recall": Cell(band.cumulative_recall, "rate"),
            "likelihood_ratio": Cell.of(band.likelihood_ratio, "number"),
        }
        if context.score.is_probability and (medium == "complete" or context.asked(Probabilities).probabilities):
            cells["mean_score"] = Cell(band.mean_score, "rate")
        if self.in_derivation:
            cells["derivation_share"] = Cell(self.in_derivation[place].share, "rate")
            cells["derivation_rate"] = Cell(self.in_derivation[place].rate.exact, "rate")
        return cells

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        conditions = self._conditions(context.score)
        by_band = [self._cells(place, ", ".join(own), context, medium) for place, own in enumerate(conditions)]
        columns = [column for column in _COLUMNS if column.key in by_band[0]]
        rows = [
            Row("band", self._zone(band, context) or str(number), [cells[column.key] for column in columns])
            for number, (band, cells) in enumerate(zip(self.bands, by_band, strict=True), 1)
        ]
        notes = [
            "Lift is a band's share of positives over that of all cases."
            " Its likelihood ratio multiplies the odds of a case that falls in it."
        ]
        banding = context.asked(Banding)
        if banding.bands and not banding.cut and len(self.bands) < banding.bands:
            notes.append("Tied scores stay together, so there are fewer bands than asked for.")
        if split := context.study.split:
            source = "" if banding.cut else "The cuts make equal bands of the derivation. "
            notes.append(f"{source}“In derivation” gives the figure to its left for {quoted(split.name)}.")
        yield Table("bands", "Bands, strictest first", "Band", columns, rows, notes, context.sample, is_joined=True)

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
        for place, band in enumerate(self.bands):
            entry = {name: value for name, value in vars(band).items() if name != "place"}
            entry |= {"rate": band.rate.value, "rate_low": band.rate.low, "rate_high": band.rate.high}
            entry["zone"] = self._zone(band, context)
            if self.in_derivation:
                entry["derivation_share"] = self.in_derivation[place].share
                entry["derivation_rate"] = self.in_derivation[place].rate.value
            bands.append(entry)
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
