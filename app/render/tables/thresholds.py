"""Rows of the threshold table: a page of them, or a spread for print."""

from dataclasses import dataclass

import numpy as np

from ...report import DataReport, Report
from ...stats.counts import counts_at
from ...stats.estimate import exact_text
from ...threshold_table import TABLE_METRICS
from ..document import Cell, Column, Row, Table
from ..style import cause, counted
from .choices import COUNT_COLUMNS

PAGE_ROWS = 25
PRINTED_WHOLE, PRINTED_SPREAD = 100, 50


@dataclass(frozen=True)
class Page:
    table: Table
    number: int
    pages: int


def page(report: Report, data: DataReport, wanted: int | None) -> Page:
    """The page asked for, or else the one that holds the threshold in use."""
    size = len(data.score.table)
    pages = -(-size // PAGE_ROWS)
    in_use = int(data.score.table.rows_for([report.options.threshold])[0])
    number = in_use // PAGE_ROWS + 1 if wanted is None else min(max(wanted, 1), pages)
    start, end = (number - 1) * PAGE_ROWS, min(number * PAGE_ROWS, size)
    note = f"Rows {start + 1:,} to {end:,} of {size:,}."
    return Page(_table(report, data, np.arange(start, end), note), number, pages)


def spread(report: Report, data: DataReport) -> Table:
    size = len(data.score.table)
    rows, note = np.arange(min(size, PRINTED_WHOLE)), f"All {counted(size, 'row')}."
    if size > PRINTED_WHOLE:
        picked = (one.shown.threshold for one in data.suggestions.values())
        keep = [report.options.threshold, *(threshold for threshold in picked if threshold is not None)]
        rows = data.score.table.spread(PRINTED_SPREAD, keep)
        note = (
            f"A spread of {len(rows)} of the {size:,} rows, including the threshold in use and the best thresholds."
            " The CSV report has them all."
        )
    return _table(report, data, rows, note)


def _table(report: Report, data: DataReport, which: np.ndarray, extent: str) -> Table:
    thresholds, columns = data.score.table.rows(which)
    rows, undefined = [], {}
    for index, threshold in enumerate(thresholds.tolist()):
        counts = counts_at(columns, index)
        cells = [Cell(count, "count") for count in counts]
        for metric in TABLE_METRICS:
            cells.append(Cell(metric.value(counts, report.options.beta), metric.scale))
            if cells[-1].value is None:
                undefined[metric.short] = cause(metric.why_undefined(counts))
        rows.append(Row("row", exact_text(threshold), cells, threshold=threshold, is_current=counts == report.counts))
    rule = f"A case is predicted positive when its score is {data.score.operator} the threshold."
    notes = [f"{extent} {rule}", *(f"{name} is N/A with {why}." for name, why in undefined.items())]
    heads = [*COUNT_COLUMNS, *(Column(metric.key, metric.short, in_guide=True) for metric in TABLE_METRICS)]
    return Table("thresholds", "Threshold table", "Threshold", heads, rows, [" ".join(notes)])
