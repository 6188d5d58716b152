"""Proposes the roles that the options leave open, by the columns' names and values, with a doubt where that is weak."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import Problem, refusal
from ...text import quoted
from ..options import ReadOptions
from ..table import ROW_OF_A_CASE, Provenance
from .candidates import without_ids
from .columns import DataColumn
from .label_evidence import LABELS_ELSEWHERE, propose_label
from .roles import Roles, stated
from .score_evidence import propose_test
from .shape_doubts import about_class_columns, about_four_counts

_CELLS_QUOTED = 3
_SPLIT_DECIMALS = " If the scores have decimal commas, separate the columns with semicolons or tabs instead."


def assign(columns: Sequence[DataColumn], options: ReadOptions, has_header: bool) -> Roles:
    """The roles that the options state, and a proposal for the label and the test if they are not among those."""
    roles = stated(columns, options)
    if roles.doubts or roles.first("positives_column"):
        return roles
    needs_label = not roles.first("label_column")
    needs_test = not roles.tests
    if needs_label and needs_test and not options.labels_from and (doubts := _about_shape(roles, has_header)):
        roles.doubts += doubts
        return roles
    if needs_label:
        propose_label(roles, options, has_header)
    if needs_test:
        of_data = roles.among(column for column in columns if column.provenance is not Provenance.LABELS_FILE)
        if not of_data.spare:
            raise refusal(f"There are too few columns. {ROW_OF_A_CASE}")
        propose_test(of_data, options, has_header)
    if roles.doubts and not has_header and _may_be_split_decimals(columns):
        first = roles.doubts[0]
        roles.doubts[0] = replace(first, message=first.message + _SPLIT_DECIMALS)
    return roles


def _about_shape(roles: Roles, has_header: bool) -> list[Problem]:
    if len(roles.columns) == 1:
        first_cells = quoted(roles.columns[0].sample()[:_CELLS_QUOTED])
        return [Problem(f"There is only one column, with {first_cells}. {ROW_OF_A_CASE}"), LABELS_ELSEWHERE]
    if doubt := about_four_counts(roles.columns):
        return [doubt]
    if doubt := about_class_columns(without_ids(roles.spare, 2, has_header)):
        return [doubt] if doubt.likely else [doubt, LABELS_ELSEWHERE]
    return []


def _may_be_split_decimals(columns: Sequence[DataColumn]) -> bool:
    """Whether the last two columns could be the halves of a score such as 0,87."""
    return len(columns) > 2 and columns[-2].is_whole and columns[-1].is_whole
