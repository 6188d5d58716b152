"""A report as the HTML from which its PDF is laid out: a summary, then each section's tables and charts."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from ..render.charts.spec import Chart
from ..render.document import Table
from ..render.grid import Grid, lay_out
from ..render.style import Style
from ..render.templating import standalone
from ..results import Results
from ..sections.requirements import TABLE_KEY, Requirements
from ..sections.section import Charts, Context, Section
from ..sections.validation import Validation
from ..text import quoted
from .pdf_fit import Fit

_TABLES_IN_SUMMARY = ("matrix", TABLE_KEY)
_ROWS_ON_PAGE = 46
_JOINED_ROWS_ON_PAGE = 24  # each takes two lines
_LONG_TABLE = 24  # rows
_FOREST_ROWS_ON_PAGE = 50
_MOST_PARTS_OF_FOREST = 4


@dataclass(frozen=True)
class PrintedTable:
    grid: Grid
    fit: Fit | None

    @classmethod
    def of(cls, table: Table, style: Style) -> "PrintedTable":
        grid = lay_out(table, style)
        return cls(grid, Fit.of(grid))

    @property
    def is_landscape(self) -> bool:
        return self.fit is not None and self.fit.is_landscape

    @property
    def is_kept_whole(self) -> bool:
        return len(self.grid.rows) < (_JOINED_ROWS_ON_PAGE if self.grid.source.is_joined else _ROWS_ON_PAGE)

    @property
    def has_notes_first(self) -> bool:
        return len(self.grid.rows) >= _LONG_TABLE


@dataclass(frozen=True)
class PrintedChart:
    name: str  # unique in the report
    title: str
    chart: Chart


def html_of(results: Results) -> str:
    charts = results.charts()
    in_summary = _names_for_summary(charts)
    template = standalone().get_template("report.html")
    return template.render(
        results=results,
        style=results.style,
        today=date.today(),
        criteria=_criteria(results),
        validation_verdict=_validation_verdict(results),
        best_thresholds=_best_thresholds(results),
        has_curves=bool(in_summary),
        curves=[PrintedChart(name, chart.title, chart) for name in in_summary if (chart := charts[name]())],
        sections=_sections(results, in_summary),
    )


def _names_for_summary(charts: Charts) -> list[str]:
    """The ROC and precision-recall charts: those that compare the scores, if there are several."""
    names = ("compare-roc", "compare-precision-recall") if "compare-roc" in charts else ("roc", "precision-recall")
    return [name for name in names if name in charts]


def _criteria(results: Results) -> list[PrintedTable]:
    """The table of acceptance criteria, if there are any."""
    requirements = results.get(Requirements)
    tables = requirements.tables(results.context(Requirements), "print") if requirements else ()
    return [PrintedTable(lay_out(table, results.style), fit=None) for table in tables]


def _validation_verdict(results: Results) -> str:
    validation = results.get(Validation)
    if not validation:
        return ""
    whose = f"{quoted(results.score.name)}: " if len(results.study.scores) > 1 else ""
    return whose + validation.verdict(results.context(Validation))


def _best_thresholds(results: Results) -> PrintedTable | None:
    """The table beside the summary's confusion matrix, for a score that has thresholds to choose from."""
    if results.counts is None or not results.study.summary or results.score.is_yes_no:
        return None
    return PrintedTable.of(results.best_in_brief, results.style)


def _sections(results: Results, in_summary: list[str]) -> Iterator[tuple[list[PrintedTable], list[PrintedChart]]]:
    """Each section's tables and charts, for each score, without what the summary shows."""
    for section, context in results.parts():
        tables = [
            table for table in results.tables_of(section, context, "print") if table.key not in _TABLES_IN_SUMMARY
        ]
        charts = section.charts(context)
        if context.focus != results.focus and "roc" in charts:
            charts = {}  # the summary compares the other scores' curves
        charts = {name: draw for name, draw in charts.items() if name not in in_summary}
        yield [PrintedTable.of(table, results.style) for table in tables], _printed_charts(charts, section, context)


def _printed_charts(charts: Charts, section: Section, context: Context) -> list[PrintedChart]:
    is_among_several = section.is_per_score and len(context.study.scores) > 1
    whose = f"{quoted(context.score.name)}: " if is_among_several else ""
    printed = []
    for name, draw in charts.items():
        chart = draw()
        if chart is None:
            continue
        parts = chart.pages(_FOREST_ROWS_ON_PAGE)[:_MOST_PARTS_OF_FOREST]
        for number, part in enumerate(parts, 1):
            printed.append(PrintedChart(f"{name}-{context.focus}-{number}", whose + part.title, part))
    return printed
