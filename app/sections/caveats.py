"""What follows from where a threshold came from, for a table that gives the figures at it."""

from ..render.document import Cell
from ..render.grid import cell_text
from ..render.style import Style
from ..text import listed
from .at_target import AtTarget, name_at_target
from .goals import Goals
from .new_data import NewData
from .section import Context


def what_follows(context: Context, style: Style) -> str:
    """A sentence, or nothing for a threshold that was fixed beforehand."""
    new_data = context.get(NewData)
    if new_data and new_data.expected:
        rates = [f"a {key} of about {style.roughly(new_data.expected[key])}" for key in ("recall", "specificity")]
        return f"On new data, expect {listed(rates)}."
    at_target = context.get(AtTarget)
    if at_target and (rule := at_target.rule_in_use(context)):
        figure = cell_text(Cell.of(at_target.estimates_by_rule[rule]), "joined", style)
        return f"Allowing for that, {name_at_target(rule, context.asked(Goals))} is {figure}."
    return ""
