"""A further file of a dataset, such as a validation cohort. It is read just as the first one is."""

from dataclasses import replace
from typing import IO, Any

from ..cases import Cases
from ..errors import InputError, refusal
from ..reading.formats.sources import open_file
from ..reading.options import NONE, ReadOptions
from ..reading.proposal.propose import Proposal, read
from ..reading.table import Table
from ..settings import Limits
from ..text import quoted

MOST_FILES = 12


def read_alike(
    source: IO[bytes], name: str, sheet: str, first: Proposal, reading: ReadOptions, limits: Limits
) -> Cases:
    roles: dict[str, Any] = {
        role: references if role in ("score_column", "prediction_column") else references[0]
        for role, references in first.roles.items()
        if references and role != "group_column"
    }
    positive = tuple(one.label for one in first.labels if one.side == "positive") or reading.positive
    # Only its layout is its own.
    alike = replace(
        reading, sheet=sheet or None, header=None, separator=None, positive=positive, group_column=NONE, **roles
    )
    try:
        table = open_file(source, alike, limits)
        if len(table.sheets) > 1 and not sheet:
            raise refusal(f"It has the sheets {quoted(table.sheets)}. Name one, and choose the file again.")
        cases = _without_unknowns(table, name, alike, limits)
        known = {one.label.casefold() for one in first.labels}
        if (
            cases.summary
            and first.labels
            and len(known) > 1
            and (
                new := [
                    one.label
                    for one in cases.summary.labels
                    if one.label.casefold() not in known and one.side != "left out"
                ]
            )
        ):
            raise refusal(f"It has labels that the first file lacks: {quoted(new)}.")
    except InputError as error:
        raise InputError(
            *(
                replace(
                    one,
                    message=f"In {quoted(name)}: {one.message.removesuffix(' Which is meant?')}",
                    field="data",
                    answers=(),
                )
                for one in error.problems
            )
        ) from None
    return cases


def _without_unknowns(table: Table, name: str, reading: ReadOptions, limits: Limits) -> Cases:
    """There is no screen on which to ask, so labels such as “pending” are left out, and counted."""
    try:
        return read(table, name, reading, limits)
    except InputError as error:
        if not (unknown := error.likely.get("ignore_label")):
            raise
        return read(table, name, replace(reading, ignore_label=unknown), limits)
