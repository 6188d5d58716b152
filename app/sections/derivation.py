"""How a report speaks of the rows that thresholds are chosen on: the derivation's if there is a split, or else all."""

from ..study import Scored, Study
from ..text import quoted
from .section import Context


def choosing_rows(context: Context) -> Scored:
    return context.study.choosing(context.score)


def in_derivation(study: Study) -> str:
    """How a table or a sentence says that its figures are the derivation's. Empty without a split."""
    return f"in {quoted(study.split.name)}" if study.split else ""


def whose_figures(context: Context, population: str) -> str:
    """For a table of chosen thresholds: the rows that they were chosen on, if not all, and their prevalence."""
    return ", ".join(filter(None, (in_derivation(context.study), population)))
