"""A score's threshold table, whole, by pages, and as the PDF prints it."""

import math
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
from .curve_charts import by_class, by_threshold, precision_recall, roc
from .point import Point, count_cells
from .section import Charts, Context, Cost, Job, Section
from .thresholds import Best, Targets

_METRIC_COLUMNS = (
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
PAGE_ROWS = 15
PRINTED_WHOLE = 100  # the PDF prints a table of up to so many rows in full
PRINTED_SPREAD = 40  # and about so many rows of a longer one
_WEIGHTED_DIGITS = 12  # further digits of a weighted total are rounding noise


@dataclass(frozen=True)
class TablePage:
    table: Table
    number: int  # from 1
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
        if context.score.is_yes_no:
            return {}
        makers = {"roc": roc, "precision-recall": precision_recall, "metrics": by_threshold, "scores": by_class}
        return {name: partial(make, context, self.table.outline) for name, make in makers.items()}

    def blocks(self, context: Context, size: int) -> Iterator[pl.DataFrame]:
        """The whole table, unrounded, so many rows at a time."""
        beta = context.asked(Beta).beta
        unit = context.score.design.unit
        for thresholds, counts in self.table.blocks(size):
            columns = [pl.Series("threshold", thresholds)]
            for column, values in zip(COUNT_COLUMNS, counts, strict=True):
                columns.append(_as_amounts(pl.Series(column.key, values), unit))
            for key in _METRIC_COLUMNS:
                columns.append(pl.Series(key, METRICS[key].column(counts, beta), nan_to_null=True))
            yield pl.DataFrame(columns)

    def page(self, context: Context, wanted: int | None) -> TablePage:
        """The page asked for, or else the one that holds the threshold in use."""
        size = len(self.table)
        pages = math.ceil(size / PAGE_ROWS)
        if wanted is None:
            row_in_use = int(self.table.rows_for([context[Point].limit])[0])
            number = row_in_use // PAGE_ROWS + 1
        else:
            number = min(max(wanted, 1), pages)
        start = (number - 1) * PAGE_ROWS
        end = min(start + PAGE_ROWS, size)
        table = self.rows(context, np.arange(start, end), f"Rows {start + 1:,} to {end:,} of {size:,}.")
        return TablePage(table, number, pages)

    def rows(self, context: Context, which: np.ndarray, extent: str) -> Table:
        """A table of the rows at these places. `extent` is a sentence that says which they are."""
        score = context.score
        beta = context.asked(Beta).beta
        metrics = [METRICS[key] for key in _METRIC_COLUMNS if key != "f_beta" or beta != 1]
        thresholds, count_columns = self.table.rows(which)
        rows = []
        why_undefined = {}
        for index, threshold in enumerate(thresholds.tolist()):
            counts = counts_at(count_columns, index)
            cells = count_cells(score.amounts(counts))
            for metric in metrics:
                value = metric.value(counts, beta)
                cells.append(Cell(value, metric.scale))
                if value is None:
                    why_undefined[metric.short] = cause(metric.why_undefined(counts))
            text = exact_text(threshold)
            rows.append(Row("row", text, cells, threshold=text, is_current=counts == context[Point].metrics.counts))

        sentences = [extent, f"A case is predicted positive when its score is {score.operator} the threshold."]
        sentences += [f"{name} is N/A with {why}." for name, why in why_undefined.items()]
        columns = COUNT_COLUMNS + [Column(metric.key, metric.short, in_guide=True) for metric in metrics]
        return Table("thresholds", "Threshold table", "Threshold", columns, rows, [" ".join(sentences)], context.sample)


def _as_amounts(counts: pl.Series, unit: float | None) -> pl.Series:
    """A column of counts as users see them: whole cases, or weighted totals."""
    if unit:
        return (counts * unit).round_sig_figs(_WEIGHTED_DIGITS)
    return counts.cast(pl.Int64)


class ThresholdRows(Section):
    """The threshold table as the PDF's last pages print it."""

    reads = (Point, Curves, Best, Targets)
    is_per_score = False

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        if medium != "print" or context.score.is_yes_no:
            return
        curves = context[Curves]
        size = len(curves.table)
        if size <= PRINTED_WHOLE:
            rows = np.arange(size)
            extent = f"All {counted(size, 'row')}."
        else:
            rows = curves.table.spread(PRINTED_SPREAD, _notable_thresholds(context))
            extent = (
                f"A spread of {len(rows)} of the {size:,} rows,"
                " including the threshold in use and the best thresholds. The CSV report has them all."
            )
        table = curves.rows(context, rows, extent)
        if len(context.study.scores) > 1:
            table = replace(table, title=f"{quoted(context.score.name)}: {table.title}")
        yield table


def _notable_thresholds(context: Context) -> list[float]:
    """The threshold in use, and every one that the report suggests."""
    thresholds = [context[Point].limit]
    for pick in context[Best].shown(context).values():
        threshold = (pick.nearest or pick).threshold
        if threshold is not None:
            thresholds.append(threshold)
    return thresholds
