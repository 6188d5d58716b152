"""Which tables a report has, and in what order."""

from dataclasses import replace

from ..reading.problems import quoted
from ..report import Report
from .document import Table
from .tables import choices, comparing, inputs, population, probabilities, results

_OF_ALL_SCORES = ("settings", "input", "labels", "left_out", "comparisons", "scores", "best_of_each")


def tables_of(report: Report, complete: bool = False) -> dict[str, Table]:
    """All but the threshold table. `complete` gives long lists in full."""
    data, tables = report.data, list[Table | None]()
    tables.append(inputs.settings(report))
    if data:
        tables += [inputs.summary(data.summary), inputs.labels(data.summary, complete), inputs.omissions(data.summary)]
    tables += [results.matrix(report.counts), results.metrics(report)]
    if data:
        tables += [results.areas(data.score), choices.suggestions(report, data), choices.optimism(report, data)]
    tables += [population.at_prevalence(report), population.expected(report)]
    if data:
        tables += [comparing.tests(report, data), comparing.scores(report, data), comparing.best_of_each(data)]
    if data and (found := data.calibration):
        tables += [probabilities.measures(found), probabilities.reliability(found)]
        tables.append(probabilities.net_benefit(found, complete))
    tables.append(results.conventions(report))
    return {table.key: _owned(table, report) for table in tables if table}


def _owned(table: Table, report: Report) -> Table:
    """Among several scores, say whose figures a table gives."""
    if not (report.data and report.data.comparisons) or table.key in _OF_ALL_SCORES:
        return table
    name = quoted([report.data.score.name])
    return replace(table, notes=[f"These figures are for {name}.", *table.notes], title=f"{table.title}: {name}")
