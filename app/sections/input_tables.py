"""The tables of how the data were read: the columns, the labels, the predictions and the rows left out."""

from collections.abc import Iterator, Sequence

from ..cases import Join, LabelCount, Omission, Summary
from ..render.document import Cell, Column, Row, Table
from ..study import Study
from ..text import capitalised, clipped, listed, quoted

LABELS_LISTED = 40
_FILES_LISTED = 8
_UNUSED_COLUMNS_LISTED = 30
_UNUSED_COLUMNS_LISTED_IF_COMPLETE = 1000


def summary_tables(summary: Summary, study: Study, is_complete: bool = False) -> Iterator[Table]:
    yield _input_table(summary, study, is_complete)
    if summary.labels:
        yield _labels_table("labels", "Label", summary.labels, is_complete)
    if summary.predictions:
        notes = []
        if len(summary.prediction_columns) > 1:
            notes.append("These are of all the prediction columns together.")
        if summary.unlabelled:
            notes.append("These include the cases with no label.")
        yield _labels_table("predictions", "Prediction", summary.predictions, is_complete, notes)
    if summary.omissions:
        yield _left_out_table(summary.pooled_omissions)


def reason_by_class(omission: Omission) -> str:
    """Why the rows were left out and, where their labels are known, how many were in each class."""
    if omission.positives is None:
        return omission.reason
    said = f"{omission.reason}, {omission.positives:,} positive and {omission.negatives:,} negative by the reference"
    return f"{said} and {omission.unlabelled:,} with no label" if omission.unlabelled else said


def _input_table(summary: Summary, study: Study, is_complete: bool) -> Table:
    """A row for each item that these data have."""
    total_weight = None
    if summary.weight_column:
        steps = study.scores[0].steps
        total_weight = study.design.amount(steps.positives + steps.negatives)
    most_unused = _UNUSED_COLUMNS_LISTED_IF_COMPLETE if is_complete else _UNUSED_COLUMNS_LISTED
    items = [
        ("source", "Source", Cell(summary.source)),
        ("rows", "Cases used", Cell(summary.rows, "count")),
        ("unlabelled", "Further cases with no label", Cell(summary.unlabelled or None, "count")),
        ("clusters", "Subjects", Cell(study.design.subjects, "count")),
        ("total_weight", "Their total weight", Cell(total_weight, "count")),
        ("left_out", "Cases left out", Cell(summary.left_out, "count")),
        ("sheet", "Sheet", Cell(summary.sheet and clipped(summary.sheet))),
        ("unread_sheets", "Sheets not read", Cell(quoted(summary.unread_sheets) or None)),
        ("parts", "Files read", Cell(_parts_in_words(summary, is_complete))),
        ("encoding", "Encoding", Cell(listed(_encodings_of(summary)) or None)),
        *_join_items(summary.join),
        ("header_line", "Header", Cell(summary.header_line and f"line {summary.header_line:,}")),
        ("label_column", "Label column", Cell(summary.label_column)),
        *(("score_column", "Score column", Cell(title)) for title in summary.score_columns),
        *(("prediction_column", "Prediction column", Cell(title)) for title in summary.prediction_columns),
        ("confidence_column", "Score is the confidence in", Cell(summary.confidence_column)),
        ("count_column", "Count column", Cell(summary.count_column)),
        ("weight_column", "Weight column", Cell(summary.weight_column)),
        ("cluster_column", "Subject column", Cell(summary.cluster_column)),
        *(("group_column", "Group column", Cell(title)) for title in summary.group_columns),
        ("split_column", "Split column", Cell(summary.split_column)),
        ("samples", "Rows judged", Cell(quoted(summary.samples) or None)),
        *(("where", "Rows kept where", Cell(condition)) for condition in summary.kept_rows),
        ("unused_columns", "Columns not used", Cell(quoted(summary.unused_columns, most_unused) or None)),
    ]
    rows = [Row(key, title, [cell]) for key, title, cell in items if cell.value is not None]
    return Table("input", "Input summary", "Item", [Column("value", "Value", is_text=True)], rows)


def _parts_in_words(summary: Summary, is_complete: bool) -> str | None:
    """None where the source already names them all."""
    files = list(dict.fromkeys(part.file for part in summary.parts))
    if not files or listed(files) == summary.source:
        return None
    return quoted(files, len(files) if is_complete else _FILES_LISTED)


def _encodings_of(summary: Summary) -> list[str]:
    parts = (*summary.parts, summary.join.labels_from) if summary.join else summary.parts
    return list(dict.fromkeys(part.encoding for part in parts if part.encoding))


def _join_items(join: Join | None) -> list[tuple[str, str, Cell]]:
    if not join:
        return []
    return [
        ("labels_from", "Labels from", Cell(join.labels_from.title)),
        ("join_on", "Matched by", Cell(listed(join.on) or "their order")),
        ("unmatched_labels", "Labels that match no row", Cell(join.unmatched_labels, "count")),
    ]


def _labels_table(
    key: str, noun: str, labels: Sequence[LabelCount], is_complete: bool, last_notes: Sequence[str] = ()
) -> Table:
    """How many cases have each label or prediction, and what it was counted as."""
    columns = [Column("cases", "Cases"), Column("side", "Counted as", is_text=True)]
    shown = labels if is_complete else labels[:LABELS_LISTED]
    rows = [Row(label.side, clipped(label.label), [Cell(label.cases, "count"), Cell(label.side)]) for label in shown]
    notes = []
    if len(shown) < len(labels):
        notes.append(f"The CSV report lists {len(labels) - len(shown):,} more.")
    notes += last_notes
    return Table(key, f"{noun}s", noun, columns, rows, notes, has_users_titles=True)


def _left_out_table(omissions: Sequence[Omission]) -> Table:
    columns = [Column("rows", "Rows"), Column("lines", "Lines", is_text=True)]
    rows = []
    for omission in omissions:
        cells = [Cell(omission.rows, "count"), Cell(_line_numbers(omission))]
        rows.append(Row("left_out", capitalised(reason_by_class(omission)), cells))
    return Table("left_out", "Rows left out", "Reason", columns, rows)


def _line_numbers(omission: Omission) -> str:
    by_file: dict[str, list[str]] = {}
    for file, line in omission.places:
        by_file.setdefault(file, []).append(str(line))
    numbers = "; ".join((f"{file}: " if file else "") + ", ".join(lines) for file, lines in by_file.items())
    not_listed = omission.rows - len(omission.lines)
    return f"{numbers} and {not_listed:,} more" if not_listed else numbers
