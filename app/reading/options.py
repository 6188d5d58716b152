"""What the user can say about a file."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import Problem
from ..options import OptionSet, option
from ..rules import Choice, Number, Switch, Text

NONE = "none"
BY_RESULT = "by-result"
BY_CLASS = "by-class"
MOST_SCORES = 10
MOST_GROUP_COLUMNS = 5
SEPARATORS = {"comma": ",", "tab": "\t", "semicolon": ";", "pipe": "|", "space": " "}
_LAST_HEADER_LINE = 10_000
_SEPARATOR_TITLES = {name: name.title() for name in SEPARATORS}
_SEPARATOR_ALIASES = {mark: name for name, mark in SEPARATORS.items()} | {"\\t": "tab"}
_COLUMN = "A name, or a position from 1."
# The option that lists the labels on each side.
LABEL_LISTS = {"positive": "positive", "negative": "negative", "left out": "ignore_label"}
_OR_NONE = "A name, a position from 1, or “none”."


@dataclass(frozen=True)
class Judged(OptionSet):
    """Which rows the figures describe."""

    choose_on: str | None = option(
        "Choose the threshold on", Text(), "The value that marks the derivation rows. The others validate them."
    )
    unlabelled: str | None = option(
        "Rows with no label",
        Choice(
            {
                BY_RESULT: "Correct for them, by the test's result",
                BY_CLASS: "Estimate their share of positives",
                "leave-out": "Leave them out",
            }
        ),
        "How the rows that do have a label were picked.",
    )

    @property
    def uses_unlabelled(self) -> bool:
        return self.unlabelled in (BY_RESULT, BY_CLASS)


@dataclass(frozen=True)
class LabelOptions(Judged):
    """How the values are read. These also apply to arrays."""

    positive: tuple[str, ...] = option(
        "Positive label", Text(), "Others are negative, unless negatives are listed.", ()
    )
    negative: tuple[str, ...] = option("Negative label", Text(), "With it, a label on no list is asked about.", ())
    ignore_label: tuple[str, ...] = option("Label to leave out", Text(), "Rows with this label are not used.", ())
    exact_labels: bool = option("Match labels exactly", Switch(), "Count look-alikes and stray text as negative.")
    predicted_positive: tuple[str, ...] = option("Positive prediction", Text(), "If it is not a positive label.", ())
    predicted_negative: tuple[str, ...] = option("Negative prediction", Text(), "Settles a third result.", ())
    ignore_prediction: tuple[str, ...] = option("Prediction to leave out", Text(), "Such as Indeterminate.", ())
    decimal_mark: str | None = option("Decimal mark", Choice({".": "Point", ",": "Comma"}), "Settles what 1,234 means.")
    missing: tuple[str, ...] = option("Code for a missing score", Text(), "Such as -999, or “none”.", ())
    group_spellings: str | None = option(
        "Groups that are spelled alike",
        Choice({"merge": "One group", "keep": "Separate groups"}),
        "As north and North.",
    )
    beyond_limit: bool = option("Read scores beyond a limit", Switch(), "<0.01 as half the limit, and >100 as twice.")
    skip_bad_rows: bool = option("Leave out rows that cannot be read", Switch(), "They are counted and listed.")


@dataclass(frozen=True)
class LayoutOptions(OptionSet):
    """How a file divides into rows and columns."""

    sheet: tuple[str, ...] = option("Sheet", Text(), f"Of a workbook. Several are stacked. {_COLUMN}", ())
    header: int | str | None = option(
        "Header line",
        Number("a line's number, or “none”", lambda line: 1 <= line <= _LAST_HEADER_LINE, is_whole=True, words=(NONE,)),
        "The line that names the columns, or “none”.",
    )
    separator: str | None = option(
        "Separator",
        Choice(_SEPARATOR_TITLES, _SEPARATOR_ALIASES),
        "What stands between the columns.",
    )
    encoding: str | None = option("Encoding", Text(), "Of a text file, such as utf-8, cp1252, shift_jis or gbk.")
    quoted_lines: str | None = option(
        "Quoted lines",
        Choice({"text": "Text in one cell", "rows": "Rows"}),
        "What lines between two quotation marks are.",
    )


@dataclass(frozen=True)
class SourceOptions(LayoutOptions):
    """How several files make one table."""

    stack_by: str | None = option(
        "Match the files' columns by", Choice({"name": "Name", "position": "Position"}), "Where their headers differ."
    )
    labels_from: str | None = option("File of labels", Text(), "Where the true labels are not beside the scores.")
    labels_sheet: str | None = option("Sheet of labels", Text(), f"If that file is a workbook. {_COLUMN}")
    join_on: tuple[str, ...] = option(
        "Join on", Text(), "An ID column that both have, or as DATA=LABELS. “row” matches them in order.", ()
    )


@dataclass(frozen=True)
class ReadOptions(SourceOptions, LabelOptions):
    """All the options of reading: those above, each column's role, and which rows to use."""

    label_column: str | None = option("Label column", Text(), _COLUMN)
    score_column: tuple[str, ...] = option("Score column", Text(), _COLUMN, ())
    prediction_column: tuple[str, ...] = option("Prediction column", Text(), f"Of yes/no results. {_COLUMN}", ())
    score_is_confidence_in: str | None = option(
        "Predicted class column", Text(), f"Where the score is the confidence in that class. {_OR_NONE}"
    )
    count_column: str | None = option("Count column", Text(), f"How many cases each row stands for. {_OR_NONE}")
    weight_column: str | None = option("Weight column", Text(), f"Of sampling weights. {_OR_NONE}")
    cluster_column: str | None = option("Subject column", Text(), f"Where a subject has several rows. {_OR_NONE}")
    ids_across_files: str | None = option(
        "An ID in several files is",
        Choice({"same": "The same subject", "different": "Another subject in each"}),
        "For the subject column.",
    )
    group_column: tuple[str, ...] = option("Group column", Text(), f"Such as the site. {_OR_NONE}", ())
    split_column: str | None = option("Split column", Text(), f"It tells derivation from validation rows. {_COLUMN}")
    positives_column: str | None = option("Positives' column", Text(), "Where each class's scores have a column.")
    negatives_column: str | None = option("Negatives' column", Text(), "Where each class's scores have a column.")
    where: tuple[str, ...] = option(
        "Rows to keep", Text(), "As COLUMN=VALUE. The others are left out.", (), is_by_column=True
    )
    hidden_rows: str | None = option("Hidden rows", Choice({"use": "Use", "skip": "Skip"}), "Of a workbook.")

    def problems(self) -> Iterator[Problem]:
        if len(self.score_column) + len(self.prediction_column) > MOST_SCORES:
            yield Problem(f"Choose at most {MOST_SCORES} score and prediction columns.", "score_column")
        if len(self.group_column) > MOST_GROUP_COLUMNS:
            yield Problem(f"Choose at most {MOST_GROUP_COLUMNS} group columns.", "group_column")
        if (self.positives_column is None) != (self.negatives_column is None):
            absent = "negatives_column" if self.positives_column else "positives_column"
            yield Problem("Give both the positives' column and the negatives' column, or neither.", absent)
        if not self.labels_from and (self.join_on or self.labels_sheet):
            yield Problem("Give the file that holds the labels, even if it is the scores' own workbook.", "labels_from")
        if any("=" not in condition for condition in self.where):
            yield Problem("Write the rows to keep as COLUMN=VALUE.", "where")
