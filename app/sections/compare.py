"""Several scores on the same cases: side by side, then their paired differences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Self

from ..options import Level, Uncertainty
from ..render.document import Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.area_intervals import variance_method
from ..stats.areas import AREAS
from ..stats.differences import Difference
from ..stats.metrics import METRICS
from ..stats.rates import RATES
from ..study import Scored
from ..text import capitalised, counted, listed, quoted
from .areas import Areas, PartialAreas, all_areas
from .at_target import AtTarget
from .caveats import what_follows
from .compare_charts import pr_curves, roc_curves
from .curves import Curves
from .goals import Goals
from .measures import KINDS, NAMES, difference_json, say_difference
from .new_data import NewData
from .paired_areas import ON_AREAS, PairedAreas
from .pairs import Entrant, Pair, adjusted
from .point import Point
from .section import Charts, Context, Job, Section
from .threshold import GIVEN, Basis
from .verdicts import Verdict, measure_name

_SIDE_BY_SIDE = ("recall", "specificity", "precision", "npv")
FEWEST_FOR_LOG_AXIS = 200


@dataclass(frozen=True)
class Compare(Section):
    pairs: list[Pair]

    asks = (Uncertainty,)
    needs = (Point, AtTarget, NewData, Areas, PairedAreas, Curves, PartialAreas)
    is_per_score = False

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if len(job.study.scores) < 2:
            return None
        entrants = [_entrant(job, score) for score in job.study.scores]
        (paired_areas,) = job.needed(PairedAreas)
        pairs = []
        for first, second in combinations(entrants, 2):
            areas = {key: paired_areas.differences[first.score.index, second.score.index, key] for key in ON_AREAS}
            pairs.append(Pair.of(first, second, areas, job.asked(Uncertainty).certainty))
        return cls(adjusted(pairs))

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        each = list(context.for_each_score())
        yield self._side_by_side(each)
        if medium == "complete":  # a section for each measure, and the ROC AUC's under its plain name
            yield from (self._differences_in(key, context) for key in NAMES)
        else:
            yield self._differences(context)
        if not (ranked := [one for one in each if not one.score.is_prediction]):
            return
        keys = [
            key
            for key in AREAS
            if key in all_areas(ranked[0]) and (medium == "complete" or key in ON_AREAS or "partial" in key)
        ]
        rows = [
            Row(
                "score",
                one.score.name,
                [Cell.of(all_areas(one)[key], AREAS[key].scale) for key in keys],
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
                population=context.sample,
                has_users_titles=True,
                is_joined=True,
            )

    def _side_by_side(self, each: Sequence[Context]) -> Table:
        columns = [
            Column("threshold", "Positive when"),
            *(Column(key, METRICS[key].short, in_guide=True) for key in _SIDE_BY_SIDE),
        ]
        rows = []
        for one in each:
            threshold = one[Point].threshold
            rule = Cell(threshold.condition(one.score) if threshold else "yes")
            rates = [Cell.of(one[Point].metrics[key]) for key in _SIDE_BY_SIDE]
            rows.append(Row("score", one.score.name, [rule, *rates], _about_the_threshold(one)))
        summary = each[0].study.summary
        incomplete = sum(one.cases for one in summary.omissions if one.kind.is_incomplete) if summary else 0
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

    def _differences(self, context: Context) -> Table:
        """Every pair's differences, under their verdicts."""
        columns = [
            Column("measure", "In", is_text=True, has_terms=True),
            Column("difference", "Difference"),
            Column("p", "p"),
            Column("p_holm", "Adjusted p"),
        ]
        rows = []
        for pair in self.pairs:
            title = _title_of(pair)
            for key, difference in pair.compared.items():
                name = capitalised(measure_name(pair, key, context.asked(Goals)))
                cells = [Cell(name), Cell.of(difference.estimate, KINDS[key]), *_p_cells(difference)]
                rows.append(Row("pair", title, cells, measure=name))
                title = ""
        notes = self._notes(context)
        return Table(
            "comparisons", "Is one better?", "Pair", columns, rows, notes, has_users_titles=True, is_for_paper=True
        )

    def _differences_in(self, key: str, context: Context) -> Table:
        """One measure's differences, for programs."""
        columns = [
            Column("difference", "Difference"),
            Column("z", "z"),
            Column("p", "p"),
            Column("p_holm", "Adjusted p"),
        ]
        rows = []
        for pair in self.pairs:
            difference = pair.differences[key]
            name = measure_name(pair, key, context.asked(Goals))
            figure = Cell.of(difference.estimate, KINDS[key], detail="" if name == NAMES[key] else name)
            rows.append(Row("pair", _title_of(pair), [figure, Cell(difference.z, "number"), *_p_cells(difference)]))
        if key != "roc_auc":
            return Table(f"comparisons_{key}", "Is one better?", "Pair", columns, rows, has_users_titles=True)
        notes = self._notes(context)
        return Table("comparisons", "Is one better?", "Pair", columns, rows, notes, has_users_titles=True)

    def verdicts(self, context: Context) -> list[str]:
        return [str(Verdict(pair, context.asked(Goals), context.style)) for pair in self.pairs]

    def _notes(self, context: Context) -> list[str]:
        methods = " ".join(f"{capitalised(sentence)}." for sentence in self._methods(context))
        return [*self.verdicts(context), methods]

    def _methods(self, context: Context) -> list[str]:
        """What decides, how each measure was tested, and how p was adjusted."""
        design = context.study.design
        goals = context.asked(Goals)
        mcnemar = "the exact McNemar test" if design.is_plain else "the exact McNemar test on effective counts"
        tests = {
            "roc_auc": f"{variance_method(design)}'s paired test",
            "average_precision_step": "a Wald test on its linearised variance",
        } | dict.fromkeys(RATES, mcnemar)
        deciding: dict[str, None] = {}
        measures_by_test: dict[str, dict[str, None]] = {}
        for pair in self.pairs:
            deciding[listed([measure_name(pair, key, goals) for key in pair.rests_on])] = None
            for key, difference in pair.compared.items():
                if difference.p is not None:
                    is_at_target = pair.matched_rule and key in pair.rests_on
                    test = "the level at which its interval reaches 0" if is_at_target else tests[key]
                    measures_by_test.setdefault(test, {})[measure_name(pair, key, goals)] = None
        sentences = [f"which test is better was judged by {', or by '.join(deciding)}"]
        if measures_by_test:
            uses = "; ".join(f"for {listed(list(names))}, {test}" for test, names in measures_by_test.items())
            sentences.append(f"two-sided p came from these: {uses}")
            sentences.append(
                "Holm's method adjusted p over the deciding comparisons, and any other p over all measures and pairs"
            )
        return sentences

    def charts(self, context: Context) -> Charts:
        ranked = [one for one in context.for_each_score() if not one.score.is_yes_no]
        if not ranked or context.score.steps.absent_class:
            return {}
        charts = {
            "compare-roc": partial(roc_curves, context, ranked),
            "compare-precision-recall": partial(pr_curves, context, ranked),
        }
        has_room = context.study.design.classes[1].cases >= FEWEST_FOR_LOG_AXIS
        return charts | ({"compare-roc-log": partial(roc_curves, context, ranked, is_log=True)} if has_room else {})

    def json(self, context: Context) -> Json:
        comparisons = []
        for pair, verdict in zip(self.pairs, self.verdicts(context), strict=True):
            better = pair.better(context.asked(Level).confidence)
            by_measure = {key: difference_json(difference) for key, difference in pair.differences.items()}
            names = {"first": pair.first.name, "second": pair.second.name}
            conclusion = {
                "rests_on": pair.rests_on,
                "matched_by": pair.matched_rule,
                "better": better and better.name,
                "verdict": verdict,
            }
            comparisons.append(names | by_measure.pop("roc_auc") | by_measure | conclusion)
        return {"comparisons": comparisons}

    def write(self, context: Context, prose: Prose) -> None:
        prose.methods += self._methods(context)
        for pair in self.pairs:
            names = f"{quoted(pair.first.name)} minus {quoted(pair.second.name)}"
            with prose.about(names):
                differences = [
                    say_difference(prose, key, measure_name(pair, key, context.asked(Goals)), difference)
                    for key, difference in pair.compared.items()
                    if key in pair.rests_on or difference.p is not None
                ]
            prose.results.append(f"for {names}, the difference was {listed(differences)}")


def _entrant(job: Job, score: Scored) -> Entrant:
    point = job.needed_for(Point, score)
    assert point
    at_target = job.needed_for(AtTarget, score)
    if at_target and point.threshold and point.threshold.basis is Basis.MATCHED:
        return Entrant(score, point, at_target.evidence.get(point.threshold.rule))
    return Entrant(score, point, None)


def _about_the_threshold(context: Context) -> str:
    """Where one score's threshold came from, and what follows from that."""
    threshold = context[Point].threshold
    if not threshold or (threshold.rule == GIVEN and not threshold.is_default):
        return ""
    caution = ", so optimistic" if threshold.basis is Basis.TUNED else ""
    origin = capitalised(threshold.origin(context.asked(Goals)))
    return f"{origin}{caution}. {what_follows(context, context.style)}".strip()


def _title_of(pair: Pair) -> str:
    return f"{pair.first.name} minus {pair.second.name}"


def _p_cells(difference: Difference) -> list[Cell]:
    reason = None if difference.difference is None else difference.reason
    return [Cell(difference.p, "p", reason=reason), Cell(difference.p_holm, "p")]


def _direction(score: Scored) -> str:
    return "Lower means positive." if score.direction == "lower" else ""
