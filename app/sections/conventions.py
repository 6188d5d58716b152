"""Our figures as other tools would give them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..options import Uncertainty
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.grid import cell_text
from ..render.json_values import Json
from ..render.style import NOT_AVAILABLE, Kind
from ..stats.estimate import Estimate, as_typed, exact_text, undefined
from ..stats.metrics import METRICS
from ..text import listed
from .areas import Areas, PartialAreas, all_areas
from .derivation import choosing_rows
from .point import Point
from .section import Context, Section
from .thresholds import Best

_AS_ZERO = ("precision", "recall", "f1", "mcc")  # scikit-learn reports 0 where these are undefined


@dataclass(frozen=True)
class Convention:
    """One figure as Fourfold gives it and as another tool would."""

    title: str
    kind: Kind
    ours: Estimate
    theirs: Estimate
    why: str


class Conventions(Section):
    reads = (Point, Areas, PartialAreas, Best)

    def found(self, context: Context) -> dict[str, Convention]:
        """The conventions that apply to this score, by their keys in the JSON."""
        conventions = {} if context.score.is_prediction else _of_scores(context)
        return conventions | _undefined_as_zero(context)

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        """A table of only the figures that differ at the decimals shown."""
        rows = []
        for key, convention in self.found(context).items():
            ours = _cell(convention.ours, convention.kind)
            theirs = _cell(convention.theirs, convention.kind)
            our_text = cell_text(ours, "value", context.style)
            their_text = cell_text(theirs, "value", context.style)
            they_have_no_interval = theirs.is_ends and their_text == NOT_AVAILABLE
            if their_text != our_text and not they_have_no_interval:
                rows.append(Row(key, convention.title, [ours, theirs], convention.why))
        if rows:
            columns = [Column("fourfold", "Fourfold"), Column("elsewhere", "Elsewhere")]
            yield Table("conventions", "Why does my number differ?", "Figure", columns, rows)

    def json(self, context: Context) -> Json:
        return {"conventions": {key: convention.theirs for key, convention in self.found(context).items()}}


def _cell(estimate: Estimate, kind: Kind) -> Cell:
    """The interval if the estimate has one, since that is then what differs, and otherwise the value."""
    return Cell.ends(estimate.interval, kind) if estimate.interval else Cell(estimate.exact, kind)


def _undefined_as_zero(context: Context) -> dict[str, Convention]:
    if not context.score.design.cases:
        return {}
    why = "scikit-learn reports 0 where this is undefined."
    conventions = {}
    for key in _AS_ZERO:
        ours = context[Point].metrics[key]
        if ours.value is None:
            metric = METRICS[key]
            conventions[f"{key}_as_zero"] = Convention(metric.short, metric.scale, ours, Estimate(0.0), why)
    return conventions


def _of_scores(context: Context) -> dict[str, Convention]:
    design = context.score.design
    auc = context[Areas].areas["roc_auc"].value
    conventions: dict[str, Convention | None] = {}
    if design.is_plain:  # pROC has no weights or clusters
        conventions["roc_auc_symmetric"] = _symmetric_interval(context)
    conventions["pr_auc_from_one"] = _pr_auc_from_one(context)
    if design.weight is None and auc is not None:
        conventions["roc_auc_auto_direction"] = _other_direction(auc, context)
        conventions["youden_midpoint"] = _youden_midpoint(context)
        conventions["partial_auc_below_chance"] = _partial_auc_below_chance(context)
    return {key: convention for key, convention in conventions.items() if convention}


def _symmetric_interval(context: Context) -> Convention:
    ours = context[Areas].areas["roc_auc"]
    evidence = context[Areas].auc_evidence
    theirs = ours
    if evidence:
        theirs = replace(ours, interval=evidence.symmetric(context.asked(Uncertainty).certainty))
    why = "pROC puts DeLong's interval symmetrically around the AUC, which covers too seldom in small studies."
    return Convention("ROC AUC interval", "area", ours, theirs, why)


def _pr_auc_from_one(context: Context) -> Convention:
    areas = context[Areas].areas
    why = "scikit-learn starts the curve at precision 1, which no threshold reaches."
    return Convention("PR AUC", "area", areas["pr_auc"], areas["pr_auc_from_one"], why)


def _other_direction(auc: float, context: Context) -> Convention | None:
    """The ROC AUC in pROC's direction, if that is not ours."""
    ranking = context.score.ranking
    positives = ranking.positives.median()
    negatives = ranking.negatives.median()
    # With equal medians, pROC takes higher scores to mean positive.
    takes_the_other = positives < negatives or (positives == negatives and ranking.sign < 0)
    if not takes_the_other:
        return None
    why = "Unless told the direction, pROC takes it from the classes' medians, and here takes the other one."
    return Convention("ROC AUC", "area", Estimate(auc), Estimate(1 - auc), why)


def _youden_midpoint(context: Context) -> Convention | None:
    """The best J's threshold as pROC gives it, if there is a looser score to go halfway to."""
    ranking = choosing_rows(context).ranking
    ties = [tie for tie in context[Best].choices["youden"].ties if tie is not None]
    midpoints = []
    for tie in ties:
        looser = ranking.next_looser(tie)
        if looser is not None:
            midpoints.append(float((as_typed(tie) + as_typed(looser)) / 2))
    if not midpoints:
        return None
    first, *others = midpoints
    why = "In the same direction, pROC reports the midpoint to the next score, which gives the same predictions."
    if others:
        why += f" For each other tied threshold it gives {listed([exact_text(midpoint) for midpoint in others])}."
    return Convention("Threshold with the best J", "exact", Estimate(ties[0]), Estimate(first), why)


def _partial_auc_below_chance(context: Context) -> Convention | None:
    ours = all_areas(context).get("partial_auc_standardized")
    if ours is None or ours.value is None or ours.value >= 0.5:
        return None
    why = "pROC gives NA for a partial area below the diagonal. scikit-learn gives Fourfold's figure."
    return Convention("Partial ROC AUC, standardised", "area", ours, undefined("the area is below the diagonal"), why)
