"""Several scores on the same cases."""

from ...reading.problems import quoted
from ...report import DataReport, PairReport, Report
from ...stats.areas import AREAS
from ...stats.estimate import exact_text
from ..document import Cell, Column, Row, Table
from ..style import Style, counted


def scores(report: Report, data: DataReport) -> Table | None:
    if len(data.scores) == 1 and report.options.max_fpr is None:
        return None
    columns = [Column(key, AREAS[key].short, in_guide=True) for key in data.score.areas]
    rows = []
    for one in data.scores:
        cells = [Cell.of(estimate, AREAS[key].scale) for key, estimate in one.areas.items()]
        rows.append(Row("score", one.name, cells, _direction(one.direction)))
    notes = [_completeness(data)] if len(data.scores) > 1 else []
    if report.options.max_fpr is not None:
        notes.append(f"The partial areas run from an FPR of 0 to {exact_text(report.options.max_fpr)}.")
    return Table("scores", "Areas of each score", "Score", columns, rows, notes)


def _direction(direction: str) -> str:
    return "Lower means positive." if direction == "lower" else ""


def _completeness(data: DataReport) -> str:
    incomplete = sum(one.cases for one in data.summary.omissions if one.reason.startswith("missing"))
    used = f"Every score is measured on the same {counted(data.summary.rows, 'case')}."
    return f"{used} {'Cases' if data.summary.roles.count else 'Rows'} left out as incomplete: {incomplete:,}."


def best_of_each(data: DataReport) -> Table | None:
    columns = [Column("f1", "Best F1"), Column("f1_threshold", "at threshold")]
    columns += [Column("youden", "Best J"), Column("youden_threshold", "at threshold")]
    rows = []
    for score in data.scores:
        pairs = (
            (Cell(one.value, "number", reason=one.reason), Cell(one.threshold, "exact")) for one in score.best.values()
        )
        rows.append(Row("score", score.name, [cell for pair in pairs for cell in pair]))
    return Table("best_of_each", "Best thresholds of each score", "Score", columns, rows) if len(rows) > 1 else None


def tests(report: Report, data: DataReport) -> Table | None:
    columns = [Column("difference", "Difference in ROC AUC"), Column("z", "z"), Column("p", "p")]
    columns.append(Column("p_holm", "Holm-adjusted p"))
    rows = []
    for pair in data.comparisons:
        test = pair.test
        cells = [Cell(test.difference, "number", pair.interval), Cell(test.z, "number"), Cell(test.p, "p")]
        rows.append(
            Row("pair", f"{pair.first} minus {pair.second}", [*cells, Cell(test.p_holm, "p")], verdict(pair, report))
        )
    note = "DeLong's test for paired ROC curves, two-sided. Holm's adjustment allows for testing several pairs."
    return Table("comparisons", "Is one score better?", "Pair", columns, rows, [note]) if rows else None


def verdict(pair: PairReport, report: Report) -> str:
    test, first, second = pair.test, quoted([pair.first]), quoted([pair.second])
    low, high = pair.interval.low, pair.interval.high
    if test.p_holm is None or test.difference is None or low is None or high is None:
        return f"{first} and {second} cannot be tested: {test.reason}."
    better, worse = (first, second) if test.difference > 0 else (second, first)
    if test.p_holm < 1 - report.options.confidence:
        return f"There is evidence that {better} has a higher ROC AUC than {worse}."
    if not low <= 0 <= high:
        return f"{better} is ahead of {worse}, but not clearly once the number of pairs tested is allowed for."
    style = Style.of(report)
    return (
        f"These data do not show which is better. That does not make them equal: {first} could be"
        f" {style.show(-low, 'number')} below {second} in ROC AUC, or {style.show(high, 'number')} above."
    )
