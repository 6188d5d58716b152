"""A further file of a dataset, such as a validation cohort. It is read just as the first one is."""

from dataclasses import replace
from typing import IO, Any

from ..cases import Cases
from ..errors import InputError, Problem, refusal
from ..reading.formats.opening import open_file
from ..reading.options import NONE, ReadOptions
from ..reading.proposal.propose import Proposal, read
from ..reading.table import DataTable
from ..settings import Limits
from ..text import quoted

MOST_FILES = 12
_ROLES_OF_SEVERAL_COLUMNS = ("score_column", "prediction_column")


def read_alike(
    source: IO[bytes], name: str, sheet: str, first: Proposal, reading: ReadOptions, limits: Limits
) -> Cases:
    """The file's cases. Any problem names the file."""
    alike = _options_like(first, reading, sheet)
    try:
        table = open_file(source, alike, limits)
        if len(table.sheets) > 1 and not sheet:
            raise refusal(f"It has the sheets {quoted(table.sheets)}. Name one, and choose the file again.")
        cases = _without_unknowns(table, name, alike, limits)
        if new_labels := _new_labels(cases, first):
            raise refusal(f"It has labels that the first file lacks: {quoted(new_labels)}.")
    except InputError as error:
        raise InputError(*(_in_file(problem, name) for problem in error.problems)) from None
    return cases


def _options_like(first: Proposal, reading: ReadOptions, sheet: str) -> ReadOptions:
    """Options that state the first file's columns and positive labels. Only the layout is the new file's own."""
    roles: dict[str, Any] = {"group_column": NONE}
    for role, references in first.roles.items():
        if references and role != "group_column":
            roles[role] = references if role in _ROLES_OF_SEVERAL_COLUMNS else references[0]
    positive = tuple(count.label for count in first.labels if count.side == "positive") or reading.positive
    return replace(reading, sheet=sheet or None, header=None, separator=None, positive=positive, **roles)


def _new_labels(cases: Cases, first: Proposal) -> list[str]:
    """The labels in use that the first file lacks. None counts as new if that file has a single label."""
    known = {count.label.casefold() for count in first.labels}
    if not cases.summary or len(known) < 2:
        return []
    in_use = [count.label for count in cases.summary.labels if count.side != "left out"]
    return [label for label in in_use if label.casefold() not in known]


def _in_file(problem: Problem, name: str) -> Problem:
    """The problem as a statement about the file, since there is no screen on which to answer a question."""
    statement = problem.message.removesuffix(" Which is meant?")
    return replace(problem, message=f"In {quoted(name)}: {statement}", field="data", answers=())


def _without_unknowns(table: DataTable, name: str, reading: ReadOptions, limits: Limits) -> Cases:
    """The cases, with labels such as “pending” left out and counted, since there is no screen on which to ask."""
    try:
        return read(table, name, reading, limits)
    except InputError as error:
        unknown = error.likely.get("ignore_label")
        if not unknown:
            raise
        return read(table, name, replace(reading, ignore_label=unknown), limits)
