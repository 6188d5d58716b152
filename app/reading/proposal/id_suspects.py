"""Which spare columns are worth reading whole, to see whether they are IDs that repeat. The sample decides."""

import re
from collections import Counter
from collections.abc import Sequence

from .. import names
from ..numbers import is_missing
from ..table import Provenance
from .categories import by_value, tidy
from .columns import DataColumn
from .rows import Rows
from .sides import all_matching, likeness

FEWEST_IDS = 10
_MOST_KNOWN_READ = 10
_MOST_OTHERS_READ = 4
_LONGEST_ID = 100  # characters
_SPAN_OF_COUNTER = 0.99  # of the rows, since the sample may miss the last few
_DATE_OR_TIME = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{2,4}|\d\d?:\d\d)\b")


def is_known_as_id(rows: Rows, column: DataColumn) -> bool:
    """Whether its name or its use says that it is an ID."""
    join = rows.table.join
    is_whole_key = column.provenance is Provenance.JOIN_KEY and join is not None and len(join.on) == 1
    if is_whole_key or column == rows.roles.first("cluster_column"):
        return True
    is_named = names.is_subject(column.name) or (names.ends_in_id(column.name) and column.distinct > 2)
    return is_named and not names.is_trait(column.name) and not names.is_split(column.name)


def id_suspects(rows: Rows) -> list[DataColumn]:
    """The likeliest first. Repeats may lie far apart, so a column is not cleared by having none in the sample."""
    spare = [column for column in rows.roles.spare if column.provenance is not Provenance.PART_NAME]
    known = [column for column in spare if is_known_as_id(rows, column) and not _counts_the_rows(rows, column)]
    known.sort(key=lambda column: not names.is_subject(column.name))
    others = [column for column in spare if not is_known_as_id(rows, column) and _could_be_id(rows, column)]
    return known[:_MOST_KNOWN_READ] + _with_one_label_each(rows, others)[:_MOST_OTHERS_READ]


def _counts_the_rows(rows: Rows, column: DataColumn) -> bool:
    """Whether it rises from the first row to the last, and far enough to have a number for each."""
    if not (column.is_rising and rows.table.is_sampled_throughout):
        return False
    return column.numbers[-1] - column.numbers[0] + 1 >= _SPAN_OF_COUNTER * rows.height


def _could_be_id(rows: Rows, column: DataColumn) -> bool:
    # A sample of only the first rows may show just a few subjects.
    fewest = FEWEST_IDS if rows.table.is_sampled_throughout else 2
    if column.is_continuous or column.distinct < fewest or (column.is_numeric and not column.could_be_count):
        return False
    first = column.cells[0]
    if len(first) > _LONGEST_ID or _DATE_OR_TIME.match(first):
        return False
    if rows.table.is_all_sampled and column.is_unique:
        return False
    return not _counts_the_rows(rows, column)


def _with_one_label_each(rows: Rows, columns: Sequence[DataColumn]) -> list[DataColumn]:
    """The columns in whose sample no value has two labels. Those that look most like IDs come first."""
    label_column = rows.roles.first("label_column")
    if not label_column or not columns:
        return []
    labels = _sampled_labels(rows, label_column)
    shares_repeated = {}
    for column in columns:
        cells = (cell.strip() for cell in column.sample() if column.is_sampled_with(label_column))
        pairs = Counter(pair for pair in zip(cells, labels, strict=False) if pair[1] and not is_missing(pair[0]))
        if len({cell for cell, _ in pairs}) < len(pairs):
            continue
        # Repeats in the commonest class alone show little.
        repeats = Counter(label for (_, label), times in pairs.items() if times > 1)
        shares_repeated[column] = (repeats.total() - max(repeats.values(), default=0)) / max(len(pairs), 1)

    def rank(column: DataColumn) -> tuple[bool, float, bool]:
        looks_like_id = column.is_id or names.is_row_name(column.name)
        return not looks_like_id, -shares_repeated[column], not column.is_unique

    return sorted(shares_repeated, key=rank)


def _sampled_labels(rows: Rows, column: DataColumn) -> list[str | None]:
    """Each sampled row's label, or None if it has none or the user does not want the row."""
    labels = by_value(tidy(column.sample()))
    ignored = all_matching(rows.options.ignore_label, {label for label in labels if label})
    labels = [likeness(label) if label and label not in ignored else None for label in labels]
    for condition_column, wanted in rows.roles.kept_values.items():
        if not condition_column.is_sampled_with(column):
            return []
        values = [value or "" for value in by_value(tidy(condition_column.sample()))]
        kept = set(all_matching(wanted, set(values)))
        labels = [label if value in kept else None for label, value in zip(labels, values, strict=False)]
    return labels
