"""Which rows are the derivation's. All the others validate it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import Answer, InputError, refusal
from ...text import quoted
from .. import names
from .columns import DataColumn
from .groups import MISSING_GROUP, in_natural_order
from .rows import Rows


@dataclass(frozen=True)
class SplitRows:
    column: DataColumn
    derivation: str  # as the data spell it
    in_derivation: np.ndarray  # for each row
    has_no_sample: np.ndarray  # for each row: it is in neither


def find_split(rows: Rows) -> SplitRows | None:
    """Without a split column, `choose_on` is looked for in the group columns. What is unclear is refused."""
    wanted = rows.options.choose_on
    columns = rows.roles.taken["split_column"] or (rows.roles.taken["group_column"] if wanted else [])
    if not wanted and not columns:
        return None
    if not columns:
        raise _ask_for_column(rows, wanted or "")
    for column in columns:
        samples = rows.groups(column)
        values = _values_of(rows, column)
        matches = [value for value in values if value == wanted]
        matches = matches or [value for value in values if value.casefold() == (wanted or "").casefold()]
        if not matches:
            continue
        name = matches[0]
        if not set(values) - {name, MISSING_GROUP}:
            raise refusal(
                f"{quoted(column.title)} has only {quoted(name)}, so no rows are left to validate.", "choose_on"
            )
        in_derivation = samples.mask([None if name == MISSING_GROUP else name])
        return SplitRows(column, name, in_derivation, samples.mask([None]) & ~in_derivation)
    raise _ask_for_value(columns[0], _values_of(rows, columns[0]), wanted)


def _values_of(rows: Rows, column: DataColumn) -> list[str]:
    """Those of the rows in use."""
    samples = rows.groups(column)
    present = {samples.names[code] for code in np.flatnonzero(np.bincount(rows.kept(samples.codes))).tolist()}
    values = in_natural_order([name for name in present if name])
    return [*values, MISSING_GROUP] if None in present else values


def _ask_for_column(rows: Rows, wanted: str) -> InputError:
    having = [column for column in rows.roles.unused if wanted.casefold() in column.values]
    answers = [
        Answer(f"It is {quoted(column.title)}", {"split_column": (column.reference,)}, is_likely=len(having) == 1)
        for column in having
    ]
    return refusal(f"No column is the split or a group. Which one has {quoted(wanted)}?", "choose_on", answers)


def _ask_for_value(column: DataColumn, values: Sequence[str], wanted: str | None) -> InputError:
    usual = _usual_derivation(values)
    answers = [Answer(f"Choose on {quoted(value)}", {"choose_on": (value,)}, value == usual) for value in values]
    absent = f"There is no group {quoted(wanted)}. " if wanted else ""
    question = f"Which rows of {quoted(column.title)} are thresholds chosen on? The others are then judged."
    return refusal(absent + question, "choose_on", answers)


def _usual_derivation(values: Sequence[str]) -> str | None:
    usual = [value for value in values if names.marks_derivation(value)]
    return usual[0] if len(usual) == 1 else None


def offers_to_validate(rows: Rows, column: DataColumn, values: Sequence[str]) -> list[Answer]:
    """The answer that makes a spare column the split, if one of its values is named as training rows are."""
    usual = _usual_derivation(values)
    if not usual or rows.options.choose_on:
        return []
    text = f"Choose thresholds on {quoted(usual)}, and judge them on the other rows"
    return [Answer(text, {"split_column": (column.reference,), "choose_on": (usual,)})]
