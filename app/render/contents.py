"""Which tables a report has, and in what order."""

from app.render.document import Table
from app.render.tables import choices, comparing, inputs, population, probabilities, results
from app.report import Report


def tables_of(report: Report, complete: bool = False) -> dict[str, Table]:
    """All but the threshold table. `complete` gives long lists in full."""
    data, tables = report.data, list[Table | None]()
    tables.append(inputs.settings(report))
    if data:
        tables += [inputs.summary(data.summary), inputs.labels(data.summary), inputs.omissions(data.summary)]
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
    return {table.key: table for table in tables if table}
