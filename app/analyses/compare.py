"""Several scores on the same cases: side by side, then their paired differences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Self

import numpy as np

from ..options import Level, Uncertainty
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_report import Json, of_interval
from ..render.prose import Prose
from ..render.style import Kind
from ..stats import differences
from ..stats.areas import AREAS
from ..stats.differences import Difference, with_holm
from ..stats.estimate import Interval
from ..stats.metrics import METRICS
from ..study import Scored
from ..text import capitalised, counted, listed, quoted
from .areas import Areas, PartialAreas
from .compare_charts import pr_curves, roc_curves
from .curves import Curves
from .goals import Goals
from .paired_areas import ON_AREAS, PairedAreas
from .point import GIVEN, Point
from .section import Charts, Job, Section, View
from .thresholds import Best

if TYPE_CHECKING:
    from ..report import Report


# What is compared: its name, and how its difference is shown.
MEASURES: dict[str, tuple[str, Kind]] = {
    "recall": ("Recall", "rate"),
    "specificity": ("Specificity", "rate"),
    "roc_auc": ("ROC AUC", "area"),
    "average_precision_step": ("Average precision", "area"),
}
_SIDE_BY_SIDE = ("recall", "specificity", "precision", "npv")
FEWEST_FOR_LOG_AXIS = 200


@dataclass(frozen=True)
class Pair:
    first: Scored
    second: Scored
    differences: dict[str, Difference]

    @property
    def compared(self) -> dict[str, Difference]:
        """For yes/no tests, only the two rates."""
        is_yes_no = self.first.is_yes_no or self.second.is_yes_no
        return {key: self.differences[key] for key in MEASURES if key in differences.RATES or not is_yes_no}


@dataclass(frozen=True)
class Compare(Section):
    pairs: list[Pair]

    asks, needs, is_per_score, views = (
        (Uncertainty,),
        (Point, Areas, PairedAreas, Curves, PartialAreas),
        False,
        ("compare", "paper"),
    )
    view = View("compare", "Compare", ("max_fpr",), applies=lambda study, score: len(study.scores) > 1)

    @classmethod
    def of(cls, job: Job) -> Self | None:
        scores, design, confidence = job.study.scores, job.study.design, job.asked(Uncertainty).certainty
        if len(scores) < 2:
            return None
        cleared = [
            score.is_cleared(point.limit).view(np.uint8) for score, point in zip(scores, job.needed(Point), strict=True)
        ]
        pairs, rates = list(combinations(scores, 2)), {key: list[Difference]() for key in differences.RATES}
        for first, second in pairs:
            category = 4 * cleared[first.index] + 2 * cleared[second.index] + ~design.truth
            totals = design.totals(category, 8)
            spread = None if design.is_plain else design.spread(category, 8)
            for key, found in rates.items():
                found.append(differences.paired_rates(key, totals, spread, confidence))
        tests = {key: with_holm(found) for key, found in rates.items()} | job.needed(PairedAreas)[0].differences
        return cls(
            [Pair(*pair, {key: found[place] for key, found in tests.items()}) for place, pair in enumerate(pairs)]
        )

    def tables(self, report: "Report", medium: Medium) -> Iterator[Table]:
        each = list(report.scores.values())
        yield self._side_by_side(each)
        if medium == "complete":  # a section for each measure, and the ROC AUC's under its plain name
            yield from (
                self._differences(report, [key], "comparisons" + f"_{key}" * (key != "roc_auc"), True)
                for key in MEASURES
            )
        else:
            yield self._differences(report, list(MEASURES), "comparisons", False)
        if not (ranked := [one for one in each if not one.score.is_prediction]):
            return
        keys = [
            key
            for key in AREAS
            if key in ranked[0].metrics and (medium == "complete" or key in ON_AREAS or "partial" in key)
        ]
        rows = [
            Row(
                "score",
                one.score.name,
                [Cell.of(one.metrics[key], AREAS[key].scale) for key in keys],
                _direction(one.score),
            )
            for one in ranked
        ]
        if medium == "complete" or any(not one.score.is_yes_no for one in ranked):
            columns = [Column(key, AREAS[key].short, in_guide=True) for key in keys]
            yield Table(
                "scores",
                "Areas of each score",
                "Score",
                columns,
                rows,
                population=report.sample,
                has_users_titles=True,
                is_joined=True,
            )
        if medium == "complete":
            columns = [Column(rule + ending, rule) for rule in ("f1", "youden") for ending in ("", "_threshold")]
            choices = [[one[Best].choices[rule] for rule in ("f1", "youden")] for one in ranked]
            cells = [
                [cell for choice in pair for cell in (Cell(choice.value, "number"), Cell(choice.threshold, "exact"))]
                for pair in choices
            ]
            yield Table(
                "best_of_each",
                "",
                "",
                columns,
                [Row("score", one.score.name, row) for one, row in zip(ranked, cells, strict=True)],
            )

    def _side_by_side(self, each: Sequence["Report"]) -> Table:
        columns = [
            Column("threshold", "Positive when"),
            *(Column(key, METRICS[key].short, in_guide=True) for key in _SIDE_BY_SIDE),
        ]
        rows = []
        for one in each:
            rule = Cell(one.threshold.condition(one.score) if one.threshold else "yes")
            origin = (
                capitalised(one.threshold.origin(one.asked(Goals))) + "."
                if one.threshold and one.threshold.rule != GIVEN
                else ""
            )
            rows.append(
                Row("score", one.score.name, [rule, *(Cell.of(one.metrics[key]) for key in _SIDE_BY_SIDE)], origin)
            )
        summary = each[0].study.summary
        incomplete = (
            sum(one.cases for one in summary.omissions if one.reason.startswith(("missing", "prediction")))
            if summary
            else 0
        )
        note = (
            f"Every score is measured on the same {counted(each[0].study.design.cases, 'case')}."
            f" Left out as incomplete: {incomplete:,}."
        )
        return Table(
            "side_by_side",
            "Each at its own threshold",
            "Score",
            columns,
            rows,
            [note],
            each[0].sample,
            has_users_titles=True,
            is_joined=True,
        )

    def _differences(self, report: "Report", keys: Sequence[str], name: str, is_complete: bool) -> Table:
        has_holm = is_complete or len(self.pairs) > 1
        columns = [Column("measure", "In", is_text=True, has_terms=True)] * (not is_complete) + [
            Column("difference", "Difference")
        ]
        columns += (
            [Column("z", "z")] * is_complete + [Column("p", "p")] + [Column("p_holm", "Holm-adjusted p")] * has_holm
        )
        rows = []
        for pair in self.pairs:
            for place, key in enumerate(key for key in keys if is_complete or key in pair.compared):
                one, (title, kind) = pair.differences[key], MEASURES[key]
                cells = {
                    "measure": Cell(title),
                    "difference": Cell.of(one.estimate, kind),
                    "z": Cell(one.z, "number"),
                }
                cells |= {
                    "p": Cell(one.p, "p", reason=one.reason if one.difference is not None else None),
                    "p_holm": Cell(one.p_holm, "p"),
                }
                is_first = not place or is_complete
                row_title = f"{pair.first.name} minus {pair.second.name}" if is_first else ""
                rows.append(Row("pair", row_title, [cells[column.key] for column in columns]))
        notes = [
            *(verdict(pair, report) for pair in self.pairs if "roc_auc" in keys),
            capitalised(self._method(report)) + ".",
        ]
        return Table(name, "Is one better?", "Pair", columns, rows, notes, has_users_titles=True, is_for_paper=True)

    def verdicts(self, report: "Report") -> list[str]:
        return [report.style.words(verdict(pair, report)) for pair in self.pairs]

    def _method(self, report: "Report") -> str:
        design = report.study.design
        said = "recall and specificity were compared by the exact McNemar test" + (
            "" if design.is_plain else " on effective counts"
        )
        if any("roc_auc" in pair.compared for pair in self.pairs):
            said += (
                f", the ROC AUC by {'Obuchowski' if design.is_clustered else 'DeLong'}'s paired test,"
                " and average precision by its linearised variance"
            )
        said += ", with two-sided p" + ("; Holm's method adjusted p over the pairs" if len(self.pairs) > 1 else "")
        is_chosen = any(one.threshold and one.threshold.rule != GIVEN for one in report.scores.values())
        return said + (
            "; for recall and specificity p is approximate, since a threshold was chosen on the same rows"
            if is_chosen
            else ""
        )

    def charts(self, report: "Report") -> Charts:
        ranked = [one for one in report.scores.values() if not one.score.is_yes_no]
        if not ranked or report.score.steps.absent_class:
            return {}
        charts = {
            "compare-roc": partial(roc_curves, report, ranked),
            "compare-precision-recall": partial(pr_curves, report, ranked),
        }
        has_room = report.study.design.classes[1].cases >= FEWEST_FOR_LOG_AXIS
        return charts | ({"compare-roc-log": partial(roc_curves, report, ranked, is_log=True)} if has_room else {})

    def json(self, report: "Report") -> Json:
        def of_pair(pair: Pair) -> Json:
            found = {key: difference_json(one) for key, one in pair.differences.items()}
            return (
                {"first": pair.first.name, "second": pair.second.name}
                | found.pop("roc_auc")
                | found
                | {"verdict": report.style.words(verdict(pair, report))}
            )

        return {"comparisons": list(map(of_pair, self.pairs))}

    def write(self, report: "Report", prose: Prose) -> None:
        prose.methods.append(self._method(report))
        for pair in self.pairs:
            said = listed(
                [
                    say_difference(prose, key, one, len(self.pairs) > 1)
                    for key, one in pair.compared.items()
                    if key != "average_precision_step"
                ]
            )
            prose.results.append(
                f"for {quoted(pair.first.name)} minus {quoted(pair.second.name)}, the difference was {said}"
            )


def difference_json(one: Difference) -> Json:
    return {name: value for name, value in vars(one).items() if name != "interval"} | of_interval(one.interval)


def say_difference(prose: Prose, key: str, one: Difference, has_holm: bool) -> str:
    title, kind = MEASURES[key]
    name = title if key == "roc_auc" else title.lower()
    said = prose.figure(f"the difference in {name}", one.estimate, kind, " percentage points" if kind == "rate" else "")
    if one.p_holm is not None:
        p = prose.p(one.p_holm, "Holm-adjusted p" if has_holm else "p")
        said = f"{said[:-1]}; {p})" if said.endswith(")") else f"{said} ({p})"
    return f"{said} in {name}"


def verdict(pair: Pair, report: "Report") -> str:
    """It rests on what was compared."""
    first, second, level = quoted(pair.first.name), quoted(pair.second.name), report.asked(Level).confidence
    found = {key: one for key, one in pair.compared.items() if key != "average_precision_step"}
    if not (tested := {key: one for key, one in found.items() if one.p_holm is not None}):
        return f"{first} and {second} cannot be tested: {next(iter(found.values())).reason}."
    names = {"roc_auc": "ROC AUC"} | {
        key: key + " at these thresholds" * ("roc_auc" in found) for key in differences.RATES
    }
    clear = {key: one for key, one in reversed(tested.items()) if (one.p_holm or 0) < 1 - level}
    claims = [
        f"{winner} has a higher {listed(keys).replace(' at these thresholds and', ' and')} than {loser}"
        for winner, loser, sign in ((first, second, 1), (second, first, -1))
        if (keys := [names[key] for key, one in clear.items() if sign * (one.difference or 0) > 0])
    ]
    said = (
        f"There is evidence that {', and that '.join(claims)}."
        if claims
        else f"These data do not show whether {first} or {second} is better."
    )
    ranges = [
        f"in {names[key]} from {_range(one.interval, MEASURES[key][1], report)}"
        for key, one in tested.items()
        if one.interval and key not in clear and (key == "roc_auc" or "roc_auc" not in found)
    ]
    adjusted = " after Holm's adjustment" * (len(report.study.scores) > 2)
    opening = f"No {'other ' * bool(claims)}difference is significant{adjusted}, which does not make them equal"
    return said + (f" {opening}: {first} minus {second} could lie {listed(ranges)}." if ranges else "")


def _range(interval: Interval, kind: Kind, report: "Report") -> str:
    ends = " to ".join(report.style.journal.ends(interval, kind, None))
    return ends.replace("%", "") + " percentage points" * (kind == "rate")


def _direction(score: Scored) -> str:
    return "Lower means positive." if score.direction == "lower" else ""
