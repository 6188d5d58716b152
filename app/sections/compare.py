"""Several scores on the same cases: side by side, then their paired differences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Self

from ..options import Uncertainty
from ..render.document import Medium, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.area_intervals import variance_method
from ..stats.design import Design
from ..study import Scored
from ..text import capitalised, listed, quoted
from .areas import Areas, PartialAreas
from .at_target import AtTarget
from .compare_charts import log_roc_curves, pr_curves, roc_curves
from .compare_tables import areas_of_each, differences_by_measure, differences_together, side_by_side
from .curves import Curves
from .goals import Goals
from .measures import difference_json, say_difference
from .new_data import NewData
from .paired_areas import PairedAreas
from .pairs import Entrant, Pair, adjusted
from .point import Point
from .section import Charts, Context, Job, Section
from .threshold import Basis
from .verdicts import Verdict, measure_name

FEWEST_NEGATIVES_FOR_LOG_AXIS = 200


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
            areas = paired_areas.differences[first.score.index, second.score.index]
            pairs.append(Pair.of(first, second, areas, job.asked(Uncertainty).certainty))
        return cls(adjusted(pairs))

    def verdicts(self, context: Context) -> list[str]:
        return [str(Verdict(pair, context.asked(Goals), context.style)) for pair in self.pairs]

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        yield side_by_side(context)
        methods = " ".join(f"{capitalised(sentence)}." for sentence in self._methods(context))
        notes = [*self.verdicts(context), methods]
        if medium == "complete":
            yield from differences_by_measure(self.pairs, context.asked(Goals), notes)
        else:
            yield differences_together(self.pairs, context.asked(Goals), notes)
        areas = areas_of_each(context, medium)
        if areas:
            yield areas

    def charts(self, context: Context) -> Charts:
        with_curves = [own for own in context.for_each_score() if not own.score.is_yes_no]
        if not with_curves or context.score.steps.absent_class:
            return {}
        charts = {
            "compare-roc": partial(roc_curves, context, with_curves),
            "compare-precision-recall": partial(pr_curves, context, with_curves),
        }
        _, negatives = context.study.design.classes
        if negatives.cases >= FEWEST_NEGATIVES_FOR_LOG_AXIS:
            charts["compare-roc-log"] = partial(log_roc_curves, context, with_curves)
        return charts

    def json(self, context: Context) -> Json:
        return {"comparisons": [pair_json(pair, context) for pair in self.pairs]}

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

    def _methods(self, context: Context) -> list[str]:
        """Sentences on what decides, how each measure was tested, and how p was adjusted."""
        goals = context.asked(Goals)
        deciding = [listed([measure_name(pair, key, goals) for key in pair.rests_on]) for pair in self.pairs]
        sentences = [f"which test is better was judged by {', or by '.join(dict.fromkeys(deciding))}"]
        measures_by_test = self._measures_by_test(context)
        if measures_by_test:
            uses = "; ".join(f"for {listed(names)}, {test}" for test, names in measures_by_test.items())
            sentences.append(f"two-sided p came from these: {uses}")
            sentences.append(
                "Holm's method adjusted p over the deciding comparisons, and any other p over all measures and pairs"
            )
        return sentences

    def _measures_by_test(self, context: Context) -> dict[str, list[str]]:
        """For each statistical test that gave a p, the names of the measures that it was used on."""
        measures_by_test: dict[str, list[str]] = {}
        for pair in self.pairs:
            for key, difference in pair.compared.items():
                if difference.p is None:
                    continue
                names = measures_by_test.setdefault(name_of_test(pair, key, context.study.design), [])
                name = measure_name(pair, key, context.asked(Goals))
                if name not in names:
                    names.append(name)
        return measures_by_test


def pair_json(pair: Pair, context: Context) -> Json:
    names = {"first": pair.first.name, "second": pair.second.name}
    by_measure = {key: difference_json(difference) for key, difference in pair.differences.items()}
    in_auc = by_measure.pop("roc_auc")  # its figures stand at the top level
    goals = context.asked(Goals)
    better = pair.better(goals.confidence)
    conclusion = {
        "rests_on": pair.rests_on,
        "matched_by": pair.matched_rule,
        "better": better.name if better else None,
        "verdict": str(Verdict(pair, goals, context.style)),
    }
    return names | in_auc | by_measure | conclusion


def _entrant(job: Job, score: Scored) -> Entrant:
    point = job.needed_for(Point, score)
    assert point
    at_target = job.needed_for(AtTarget, score)
    if at_target and point.threshold and point.threshold.basis is Basis.MATCHED:
        return Entrant(score, point, at_target.evidence.get(point.threshold.rule), score.is_yes_no)
    return Entrant(score, point, None, score.is_yes_no)


def name_of_test(pair: Pair, key: str, design: Design) -> str:
    """Where the p of a pair's difference in one measure comes from."""
    if pair.is_at_target(key):
        return "the level at which its interval reaches 0"
    if key == "roc_auc":
        return f"{variance_method(design)}'s paired test"
    if key == "average_precision_step":
        return "a Wald test on its linearised variance"
    if design.is_plain:
        return "the exact McNemar test"
    return "the exact McNemar test on effective counts"
