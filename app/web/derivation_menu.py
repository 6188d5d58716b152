"""The menu of rows that thresholds could be chosen on."""

from ..reading.proposal.propose import Heading, Proposal
from ..study import Study


def derivation_choices(proposal: Proposal, study: Study) -> list[tuple[Heading, list[str]]]:
    """Each column that could be the split, with its values. Those of an unused column are known from its sample."""
    in_use = [*study.groupings, study.split.samples] if study.split else study.groupings
    known = {grouping.group_column: [group.name for group in grouping.groups] for grouping in in_use}
    choices = []
    for column in proposal.columns:
        if column.title in known:
            choices.append((column, known[column.title]))
        elif not column.role and len(column.values) > 1:
            choices.append((column, list(column.values)))
    return choices
