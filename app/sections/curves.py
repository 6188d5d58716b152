"""A score's threshold table, whole, by pages, and as the PDF prints it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from ..options import Beta
from ..render.document import COUNT_COLUMNS, Cell, Column, Medium, Row, Table
from ..render.style import cause
from ..stats.counts import counts_at
from ..stats.estimate import exact_text
from ..stats.metrics import METRICS
from ..stats.threshold_table import ThresholdTable
from ..text import counted, quoted
from .areas import Areas
from .curve_charts import (
    by_class,
    by_threshold,
    precision_recall,
    roc,
)
from .point import Point
from .section import Charts, Context, Cost, Job, Section
from .thresholds import Best, Targets

_KEYS = (
    "precision",
    "recall",
    "specificity",
    "fpr",
    "accuracy",
    "balanced_accuracy",
    "f1",
    "f_beta",
    "mcc",
    "youden_j",
)
PAGE_ROWS, PRINTED_WHOLE, PRINTED_SPREAD = 15, 100, 40


@dataclass(frozen=True)
class Page:
    table: Table
    number: int
    pages: int


@dataclass(frozen=True)
class Curves(Section):
    table: ThresholdTable

    reads = (Point, Areas)
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        return None if job.score.is_prediction else cls(ThresholdTable(job.score.ranking))

    def charts(self, context: Context) -> Charts:
        makers = {"roc": roc, "precision-recall": precision_recall, "metrics": by_threshold, "scores": by_class}
        return (
            {}
            if context.score.is_yes_no
            else {name: partial(make, context, self.table.outline) for name, make in makers.items()}
        )

    def blocks(self, context: Context, size: int) -> Iterator[pl.DataFrame]:
        beta, unit = context.asked(Beta).beta, context.score.design.unit
        for thresholds, counts in self.table.blocks(size):
            cells = (pl.Series(head.key, one) for head, one in zip(COUNT_COLUMNS, counts, strict=True))
            totals = [(one * unit).round_sig_figs(12) if unit else one.cast(pl.Int64) for one in cells]
            rates = [pl.Series(key, METRICS[key].column(counts, beta), nan_to_null=True) for key in _KEYS]
            yield pl.DataFrame([pl.Series("threshold", thresholds), *totals, *rates])

    def page(self, context: Context, wanted: int | None) -> Page:
        """The page asked for, or else the one that holds the threshold in use."""
        size = len(self.table)
        pages, in_use = -(-size // PAGE_ROWS), int(self.table.rows_for([context[Point].limit])[0])
        number = in_use // PAGE_ROWS + 1 if wanted is None else min(max(wanted, 1), pages)
        start, end = (number - 1) * PAGE_ROWS, min(number * PAGE_ROWS, size)
        return Page(
            self.rows(context, np.arange(start, end), f"Rows {start + 1:,} to {end:,} of {size:,}."), number, pages
        )

    def rows(self, context: Context, which: np.ndarray, extent: str) -> Table:
        (thresholds, columns), beta, score = self.table.rows(which), context.asked(Beta).beta, context.score
        metrics, rows, gaps = [METRICS[key] for key in _KEYS if key != "f_beta" or beta != 1], [], dict[str, str]()
        for index, text in enumerate(map(exact_text, thresholds.tolist())):
            counts = counts_at(columns, index)
            cells = [
                *(Cell(count, "count") for count in score.amounts(counts)),
                *(Cell(one.value(counts, beta), one.scale) for one in metrics),
            ]
            gaps |= {
                one.short: cause(one.why_undefined(counts))
                for one, cell in zip(metrics, cells[4:], strict=True)
                if cell.value is None
            }
            rows.append(Row("row", text, cells, threshold=text, is_current=counts == context[Point].metrics.counts))
        notes = [
            f"{extent} A case is predicted positive when its score is {score.operator} the threshold.",
            *(f"{name} is N/A with {why}." for name, why in gaps.items()),
        ]
        heads = [*COUNT_COLUMNS, *(Column(metric.key, metric.short, in_guide=True) for metric in metrics)]
        return Table("thresholds", "Threshold table", "Threshold", heads, rows, [" ".join(notes)], context.sample)


class ThresholdRows(Section):
    """The threshold table as the PDF's last pages print it."""

    reads = (Point, Curves, Best, Targets)
    is_per_score = False

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        if medium != "print" or context.score.is_yes_no:
            return
        curves, size = context[Curves], len(context[Curves].table)
        rows, note = np.arange(min(size, PRINTED_WHOLE)), f"All {counted(size, 'row')}."
        if size > PRINTED_WHOLE:
            picked = ((one.nearest or one).threshold for one in context[Best].shown(context).values())
            rows = curves.table.spread(
                PRINTED_SPREAD, [context[Point].limit, *(one for one in picked if one is not None)]
            )
            note = (
                f"A spread of {len(rows)} of the {size:,} rows,"
                " including the threshold in use and the best thresholds. The CSV report has them all."
            )
        table = curves.rows(context, rows, note)
        yield replace(table, title=f"{quoted(context.score.name)}: {table.title}") if context.whose else table
