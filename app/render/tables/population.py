"""The same test where positives are more or less common."""

from dataclasses import replace

from ...report import Report
from ...stats.metrics import METRICS
from ..document import Cell, Column, Row, Table
from ..style import counted, stated_percent
from .choices import OUTLOOK_TITLES
from .results import measured


def at_prevalence(report: Report) -> Table | None:
    if not (found := report.at_prevalence):
        return None
    stated = stated_percent(found.prevalence)
    rows = [replace(row, title=f"{row.title} at {stated}") for row in measured(found.estimates, METRICS)]
    notes = [frequencies_sentence(report)] if found.frequencies else []
    notes.append("This assumes that recall and specificity stay the same in that population.")
    return Table("at_prevalence", f"At a prevalence of {stated}", "Metric", [Column("value", "Value")], rows, notes)


def frequencies_sentence(report: Report) -> str:
    if not (report.at_prevalence and (cases := report.at_prevalence.frequencies)):
        return ""
    return (
        f"Of {cases.total:,} cases, about {cases.flagged:,} would be flagged, and {cases.tp:,} of those would be"
        f" real positives. It would miss {cases.fn:,} of the {counted(cases.positives, 'positive')}."
    )


def expected(report: Report) -> Table | None:
    rows = [Row(key, OUTLOOK_TITLES[key], [Cell.of(one, "amount")]) for key, one in report.outlook.expected.items()]
    if not rows:
        return None
    title = f"Expected in {counted(report.options.volume or 0, 'case')}"
    return Table("expected", title, "Outcome", [Column("value", "Cases")], rows)
