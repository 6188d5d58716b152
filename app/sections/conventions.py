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

_AS_ZERO = ("precision", "recall", "f1", "mcc")


@dataclass(frozen=True)
class Convention:
    title: str
    kind: Kind
    ours: Estimate
    theirs: Estimate
    why: str


class Conventions(Section):
    reads = (Point, Areas, PartialAreas, Best)

    def found(self, context: Context) -> dict[str, Convention]:
        found = dict(_of_scores(context)) if not context.score.is_prediction else {}
        for key in _AS_ZERO:
            if (ours := context[Point].metrics[key]).value is None and context.score.design.cases:
                name = METRICS[key].short
                found[f"{key}_as_zero"] = Convention(
                    name, METRICS[key].scale, ours, Estimate(0.0), "scikit-learn reports 0 where this is undefined."
                )
        return found

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        """Only those that differ at the decimals shown."""
        rows = []
        for key, one in self.found(context).items():
            cells = [
                Cell.ends(each.interval, one.kind) if each.interval else Cell(each.exact, one.kind)
                for each in (one.ours, one.theirs)
            ]
            ours, theirs = (cell_text(cell, "value", context.style) for cell in cells)
            if theirs != ours and not (cells[1].is_ends and theirs == NOT_AVAILABLE):
                rows.append(Row(key, one.title, cells, one.why))
        if rows:
            yield Table(
                "conventions",
                "Why does my number differ?",
                "Figure",
                [Column("fourfold", "Fourfold"), Column("elsewhere", "Elsewhere")],
                rows,
            )

    def json(self, context: Context) -> Json:
        return {"conventions": {key: one.theirs for key, one in self.found(context).items()}}


def _of_scores(context: Context) -> Iterator[tuple[str, Convention]]:
    areas, ranking, design = context[Areas].areas, context.score.ranking, context.score.design
    auc = areas["roc_auc"]
    if design.is_plain:  # pROC has no weights or clusters
        evidence = context[Areas].auc_evidence
        why = "pROC puts DeLong's interval symmetrically around the AUC, which covers too seldom in small studies."
        theirs = replace(auc, interval=evidence.symmetric(context.asked(Uncertainty).certainty)) if evidence else auc
        yield "roc_auc_symmetric", Convention("ROC AUC interval", "area", auc, theirs, why)
    why = "scikit-learn starts the curve at precision 1, which no threshold reaches."
    yield "pr_auc_from_one", Convention("PR AUC", "area", areas["pr_auc"], areas["pr_auc_from_one"], why)
    if design.weight is not None or auc.value is None:
        return
    positives, negatives = ranking.positives.median(), ranking.negatives.median()
    if positives < negatives or (positives == negatives and ranking.sign < 0):  # with equal medians, higher is positive
        why = "Unless told the direction, pROC takes it from the classes' medians, and here takes the other one."
        yield "roc_auc_auto_direction", Convention("ROC AUC", "area", Estimate(auc.value), Estimate(1 - auc.value), why)
    ties = [
        (tie, choosing_rows(context).ranking.next_looser(tie))
        for tie in context[Best].choices["youden"].ties
        if tie is not None
    ]
    if midpoints := [float((as_typed(tie) + as_typed(looser)) / 2) for tie, looser in ties if looser is not None]:
        why = "In the same direction, pROC reports the midpoint to the next score, which gives the same predictions."
        why += f" Those of the tied thresholds are {listed(list(map(exact_text, midpoints[1:])))}." * (
            len(midpoints) > 1
        )
        yield (
            "youden_midpoint",
            Convention("Threshold with the best J", "exact", Estimate(ties[0][0]), Estimate(midpoints[0]), why),
        )
    if (
        (partial := all_areas(context).get("partial_auc_standardized"))
        and partial.value is not None
        and partial.value < 0.5
    ):
        why = "pROC gives NA for a partial area below the diagonal. scikit-learn gives Fourfold's figure."
        yield (
            "partial_auc_below_chance",
            Convention(
                "Partial ROC AUC, standardised", "area", partial, undefined("the area is below the diagonal"), why
            ),
        )
