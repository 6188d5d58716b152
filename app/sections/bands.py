"""Bands of scores: deciles with their lift, or zones between cuts, each with its likelihood ratio."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from ..errors import Problem
from ..options import OptionSet, Uncertainty, option
from ..render.charts.spec import Axis, Chart, Series
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..rules import Number
from ..stats.counts import Counts, counts_at
from ..stats.estimate import Estimate, exact_text
from ..stats.metrics import Metrics
from ..study import Scored
from ..text import listed
from .curve_charts import DIAGONAL
from .curves import Curves
from .section import Charts, Context, Cost, Job, Section

MOST_BANDS = 100


@dataclass(frozen=True)
class Banding(OptionSet):
    bands: int | None = option(
        "Number of bands",
        Number(f"a whole number from 2 to {MOST_BANDS}", lambda n: 2 <= n <= MOST_BANDS, True),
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
    bands: list[Band]

    asks = (Banding, Uncertainty)
    reads = (Curves,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Banding).bands or job.asked(Banding).cut)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        asked, score, confidence = job.asked(Banding), job.score, job.asked(Uncertainty).certainty
        if score.is_prediction:
            return None
        ranking, design, (m, n) = score.ranking, score.design, (score.steps.positives, score.steps.negatives)
        ranks = [-(-k * (m + n) // (asked.bands or 1)) for k in range(1, asked.bands or 1)]
        cuts = np.array(asked.cut) if asked.cut else ranking.flagging(np.array(ranks, float))
        stored = np.unique(ranking.orient(cuts))[::-1]
        thresholds = np.append(ranking.orient(stored), ranking.extremes()[ranking.sign < 0])
        reached, spread = ranking.columns_at(thresholds), None
        if score.values is not None and not design.is_plain:
            place = len(stored) - np.searchsorted(stored[::-1], ranking.orient(score.values), "right")
            spread = design.spread(2 * place + ~design.truth, 2 * len(thresholds))
        zones = ("Rule in", "Grey zone", "Rule out") if len(stored) == 2 and asked.cut else [""] * len(thresholds)
        bands, before = [], Counts(0, 0, m, n)
        for index, (threshold, zone) in enumerate(zip(thresholds.tolist(), zones, strict=True)):
            upto = counts_at(reached, index)
            if upto.flagged <= before.flagged:
                continue
            tp, fp, before = upto.tp - before.tp, upto.fp - before.fp, upto
            metrics = Metrics(Counts(tp, fp, m - tp, n - fp), spread and spread.of_pair(index), 1.0, confidence)
            lift, recall = (Fraction(tp * (m + n), (tp + fp) * m), Fraction(upto.tp, m)) if m else (None, None)
            share, ratio = Fraction(upto.flagged, m + n), metrics["lr_positive"]
            ratio = replace(
                ratio, reason=ratio.reason and ratio.reason.replace("false positives", "negatives in this band")
            )
            bands.append(
                Band(
                    threshold,
                    design.amount(tp + fp),
                    design.amount(tp),
                    metrics["precision"],
                    lift,
                    recall,
                    share,
                    ratio,
                    zone,
                )
            )
        return cls(bands)

    def _ranges(self, score: Scored) -> list[str]:
        """Each band's scores, in words."""
        edges, beyond = [exact_text(band.threshold) for band in self.bands], "<" if score.direction == "higher" else ">"
        inner = [f"{score.operator} {edge}, {beyond} {stricter}" for stricter, edge in pairwise(edges[:-1])]
        return [f"{score.operator} {edges[0]}", *inner, *[f"{beyond} {edge}" for edge in edges[-2:-1]]]

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        titles = {"cases": "Cases", "positives": "Positive", "rate": "Share positive", "lift": "Lift"}
        titles |= {
            "cumulative_share": "Cases so far",
            "cumulative_recall": "Recall so far",
            "likelihood_ratio": "Likelihood ratio",
        }
        columns = [Column("threshold", "Scores", is_text=True), *(Column(key, title) for key, title in titles.items())]
        rows = []
        for number, (band, scores) in enumerate(zip(self.bands, self._ranges(context.score), strict=True), 1):
            cells = [
                Cell(band.threshold, "exact", detail=scores) if medium == "complete" else Cell(scores),
                Cell(band.cases, "count"),
                Cell(band.positives, "count"),
            ]
            cells += [
                Cell.of(band.rate),
                Cell(band.lift, "number"),
                Cell(band.cumulative_share, "rate"),
                Cell(band.cumulative_recall, "rate"),
            ]
            rows.append(Row("band", band.zone or str(number), [*cells, Cell.of(band.likelihood_ratio, "number")]))
        note = (
            "Lift is a band's share of positives over that of all cases."
            " Its likelihood ratio multiplies the odds of a case that falls in it."
        )
        notes = [
            note,
            *(
                ["Tied scores stay together, so there are fewer bands than asked for."]
                if self._is_short(context)
                else []
            ),
        ]
        yield Table("bands", "Bands, strictest first", "Band", columns, rows, notes, context.sample, is_joined=True)

    def _is_short(self, context: Context) -> bool:
        asked = context.asked(Banding)
        return not asked.cut and len(self.bands) < (asked.bands or 0)

    def charts(self, context: Context) -> Charts:
        return {"gains": partial(self._gains, context)} if context.score.steps.positives else {}

    def _gains(self, context: Context) -> Chart:
        counts = context[Curves].table.outline.counts
        ends = np.array([(band.cumulative_share, band.cumulative_recall) for band in self.bands], float).T
        return Chart(
            "Gains" + (f", {context.sample}" if context.sample else ""),
            "How many of the positives are found by taking the cases with the strongest scores first.",
            Axis("Share of cases taken", is_percent=True),
            Axis("Share of positives found", is_percent=True),
            [
                Series(
                    context.score.name,
                    np.append(0, counts.flagged / counts.total),
                    np.append(0, counts.tp / counts.positives),
                ),
                Series("End of a band", ends[0], ends[1], "points"),
                DIAGONAL,
            ],
            is_square=True,
        )

    def json(self, context: Context) -> Json:
        return {
            "bands": [
                vars(band) | {"rate": band.rate.value, "rate_low": band.rate.low, "rate_high": band.rate.high}
                for band in self.bands
            ]
        }

    def write(self, context: Context, prose: Prose) -> None:
        if len(self.bands) <= 5:
            ratios = []
            for band, scores in zip(self.bands, self._ranges(context.score), strict=True):
                where = f"scores {scores.replace(',', ' and')}"
                with prose.about(where):
                    ratios.append(f"{prose.figure('likelihood ratios', band.likelihood_ratio, 'number')} for {where}")
            prose.results.append(f"{context.whose}the likelihood ratio was {listed(ratios)}")
        elif (first := self.bands[0]).lift is not None:
            share, recall = (prose.style.show(one) for one in (first.cumulative_share, first.cumulative_recall))
            prose.results.append(
                f"{context.whose}the strictest {share} of cases held {recall} of the positives,"
                f" a lift of {prose.style.show(first.lift, 'number')}"
            )
