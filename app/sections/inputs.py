"""What went in: the settings, and the account of how the data were read."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..cases import BY_COLUMN, Omission, Summary
from ..errors import Notice
from ..options import Cells, Display, Option, declared
from ..reading.options import ReadOptions
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import stated_percent
from ..rules import Choice, Number
from ..study import Scored, Study
from ..text import capitalised, clipped, counted, listed, quoted
from .point import Point
from .section import Context, Section

LABELS_LISTED = 40
_TEXT = Column("value", "Value", is_text=True)
_ROLES = {
    "confidence_column": "Score is the confidence in",
    "count_column": "Count column",
    "weight_column": "Weight column",
    "cluster_column": "Subject column",
    "group_column": "Group column",
}


class OptionsInForce(Section):
    """The options in force, apart from those that say what the data are."""

    is_per_score = False

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = []
        for option in _options_of(context):
            is_idle = option.name in ("beta", "power") and context.analysis.value(option.name) == option.default
            if option.name in declared(Display) or (is_idle and medium != "complete"):
                continue
            for title, value in _titled_values(option, context):
                rows.append(Row(option.name, title, [_cell_of(option, value, medium)]))
        yield Table("settings", "Settings", "Setting", [_TEXT], rows)

    def json(self, context: Context) -> Json:
        return {"settings": {option.name: _json_of(option, context) for option in _options_of(context)}}


def _options_of(context: Context) -> list[Option]:
    return [option for name, option in context.analysis.options.items() if name not in declared(Cells, ReadOptions)]


def _titled_values(option: Option, context: Context) -> Iterator[tuple[str, Any]]:
    """Each value that is set, with the title of its row."""
    by_title = {option.label: context.analysis.value(option.name)}
    if option.is_per_test:
        has_several = len(context.study.scores) > 1
        by_title = {
            f"{option.label} of {quoted(score.name)}" if has_several else option.label: value
            for score, value in _by_score(option, context)
            if not score.is_prediction
        }
    for title, value in by_title.items():
        if option.repeats:
            yield from ((title, item) for item in value)
        elif value is not None and value is not False:
            yield title, value


def _by_score(option: Option, context: Context) -> list[tuple[Scored, Any]]:
    return [(score, context.analysis.value(option.name, score.reference)) for score in context.study.scores]


def _cell_of(option: Option, value: Any, medium: Medium) -> Cell:
    rule = option.rule
    if isinstance(rule, Number) and not isinstance(value, str):
        if rule.is_share and medium != "complete":
            return Cell(stated_percent(value))
        return Cell(value, "count" if rule.is_whole else "exact")
    if isinstance(rule, Choice):
        return Cell(rule.choices[value])
    return Cell("Yes" if value is True else clipped(value))


def _json_of(option: Option, context: Context) -> Any:
    """Where tests have their own, it is a list in the order of `scores`, or for cuts a dict by name."""
    if not any(entry.test for entry in context.analysis.entries.get(option.name, ())):
        value = context.analysis.value(option.name)
        return [value] if option.name == "direction" else value
    if option.repeats:
        return {score.name: values for score, values in _by_score(option, context) if values}
    return [value for _, value in _by_score(option, context)]


class Inputs(Section):
    reads = (Point,)
    is_per_score = False

    def notices(self, context: Context) -> Sequence[Notice]:
        return summary.notices if (summary := context.study.summary) else ()

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        if summary := context.study.summary:
            yield from summary_tables(summary, context.study, medium == "complete")

    def json(self, context: Context) -> Json:
        design, summary = context.study.design, context.study.summary
        found: Json = {
            "rows": design.cases,
            "positives": design.classes[0].cases,
            "left_out": summary.left_out if summary else 0,
        }
        if summary:
            found |= {name: value for name, value in vars(summary).items() if name != "notices"}
            found |= {
                "clusters": design.subjects,
                "total_weight": context[Point].counts(context.score).total if design.unit else None,
            }
        return {"input": found}

    def write(self, context: Context, prose: Prose) -> None:
        design, summary = context.study.design, context.study.summary
        positives, negatives = (one.cases for one in design.classes)
        subjects = f" from {counted(number, 'subject')}" if (number := design.subjects) else ""
        said = [
            f"we analysed {counted(design.cases, 'case')}{subjects},"
            f" {positives:,} positive and {negatives:,} negative by the reference standard"
        ]
        if summary:
            prose.design += _design_of(summary)
            reasons = "; ".join(f"{_reason(one)}: {one.cases:,}" for one in summary.pooled_omissions)
            left_out = counted(summary.left_out, "case" if summary.count_column else "row")
            said.append(f"we left out {left_out} ({reasons})" if summary.left_out else "no rows were left out")
        prose.opening[:0] = said


def _design_of(summary: Summary) -> Iterator[str]:
    positive, negative = summary.named("positive"), summary.named("negative")
    sides = [
        f"{quoted(labels)} as {side}" for labels, side in ((positive, "positive"), (negative, "negative")) if labels
    ]
    column = "given by the column of each score" if summary.label_column == BY_COLUMN else quoted(summary.label_column)
    yield f"the reference standard was {column}, with {listed(sides)}"
    if summary.kept_rows:
        yield f"we kept the rows in which {listed(summary.kept_rows)}"
    predicted = [one.label for one in summary.predictions if one.side == "positive"]
    if predicted and summary.prediction_columns:
        yield f"for {quoted(summary.prediction_columns)}, a result of {quoted(predicted, joint='or')} was test-positive"
    if summary.confidence_column:
        yield (
            f"the score was the confidence in the class given by {quoted(summary.confidence_column)},"
            " and was subtracted from 1 where that was negative"
        )
    if any(notice.code == "beyond_limit" for notice in summary.notices):
        yield "scores below or above a detection limit were taken as half or twice the limit"
    if summary.weight_column:
        yield (
            f"estimates were weighted by the sampling weights in {quoted(summary.weight_column)},"
            " with linearised variances from the rows observed (Fay 1999 for proportions)"
        )
    if summary.cluster_column:
        yield (
            f"intervals and tests allowed for clustering by {quoted(summary.cluster_column)} (Korn and Graubard 1998;"
            " Obuchowski 1997)"
        )


def _reason(omission: Omission) -> str:
    by_class = (
        ""
        if omission.positives is None
        else f", {omission.positives:,} positive and {omission.cases - omission.positives:,} negative by the reference"
    )
    return omission.reason + by_class


def summary_tables(summary: Summary, study: Study, is_complete: bool = False) -> Iterator[Table]:
    total = study.design.amount(study.scores[0].steps.positives + study.scores[0].steps.negatives)
    items = [
        ("source", "Source", Cell(summary.source)),
        ("rows", "Cases used", Cell(summary.rows, "count")),
        ("clusters", "Subjects", Cell(study.design.subjects, "count")),
        ("total_weight", "Their total weight", Cell(total if summary.weight_column else None, "count")),
        ("left_out", "Cases left out", Cell(summary.left_out, "count")),
        ("sheet", "Sheet", Cell(summary.sheet and clipped(summary.sheet))),
        ("header_line", "Header", Cell(summary.header_line and f"line {summary.header_line:,}")),
        ("label_column", "Label column", Cell(summary.label_column)),
        *(("score_column", "Score column", Cell(title)) for title in summary.score_columns),
        *(("prediction_column", "Prediction column", Cell(title)) for title in summary.prediction_columns),
        *((key, title, Cell(getattr(summary, key))) for key, title in _ROLES.items()),
        *(("where", "Rows kept where", Cell(condition)) for condition in summary.kept_rows),
        (
            "unused_columns",
            "Columns not used",
            Cell(quoted(summary.unused_columns, 1000 if is_complete else 30) or None),
        ),
    ]
    yield Table(
        "input",
        "Input summary",
        "Item",
        [_TEXT],
        [Row(key, title, [cell]) for key, title, cell in items if cell.value is not None],
    )
    columns = [Column("cases", "Cases"), Column("side", "Counted as", is_text=True)]
    for key, title, labels in (("labels", "Label", summary.labels), ("predictions", "Prediction", summary.predictions)):
        shown = labels if is_complete else labels[:LABELS_LISTED]
        rows = [Row(one.side, clipped(one.label), [Cell(one.cases, "count"), Cell(one.side)]) for one in shown]
        notes = [f"The CSV report lists {len(labels) - len(shown):,} more."] * (len(shown) < len(labels))
        notes += ["These are of all the prediction columns together."] * (
            title != "Label" and len(summary.prediction_columns) > 1
        )
        yield from [Table(key, f"{title}s", title, columns, rows, notes, has_users_titles=True)] * bool(rows)
    if rows := [
        Row("left_out", capitalised(_reason(one)), [Cell(one.rows, "count"), Cell(_lines(one))])
        for one in summary.pooled_omissions
    ]:
        yield Table(
            "left_out",
            "Rows left out",
            "Reason",
            [Column("rows", "Rows"), Column("lines", "Lines", is_text=True)],
            rows,
        )


def _lines(omission: Omission) -> str:
    more = omission.rows - len(omission.lines)
    return ", ".join(map(str, omission.lines)) + (f" and {more:,} more" if more else "")
