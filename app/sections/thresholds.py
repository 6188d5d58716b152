"""The thresholds that a report suggests: the best ones, and one for each target that the user states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from ..options import Beta, Prevalence
from ..render.document import BLANK, COUNT_COLUMNS, VALUE, Cell, Column, Medium, Row, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import at_prevalence, stated_percent
from ..stats.best import Pick
from ..stats.estimate import exact_text
from ..stats.metrics import METRICS
from ..stats.prevalence import Effects
from ..study import Scored
from ..text import counted
from .derivation import Derivation, choosing_rows, whose_figures
from .goals import BEST_METRICS, OPTIMISED, Goals, choose
from .point import Point
from .section import Context, Cost, Job, Section
from .threshold import GIVEN

EFFECT_TITLES = {
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "flagged": "Share flagged",
    "alerts": "Alerts",
    "false_alarms": "False alarms",
    "misses": "Misses",
}


@dataclass(frozen=True)
class Suggestions(Section):
    choices: dict[str, Pick]

    def json(self, context: Context) -> Json:
        goals, score = context.asked(Goals), choosing_rows(context)

        def described(choice: Pick) -> Json:
            found = vars(choice) | {"nearest": choice.nearest and described(choice.nearest)}
            if not choice.counts:
                return found
            effects = Effects.of(choice.counts, goals.prevalence, goals.volume)
            rates, expected = (
                {key: one.value for key, one in part.items()} for part in (effects.rates, effects.expected)
            )
            return found | {
                "counts": score.amounts(choice.counts),
                "rates": rates,
                "expected": expected,
                "prevalence": goals.prevalence,
            }

        return {"best": {rule: described(choice) for rule, choice in self.choices.items()}}


@dataclass(frozen=True)
class Targets(Suggestions):
    asks = (Goals, Derivation)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Goals).targets) and not job.score.is_prediction

    @classmethod
    def of(cls, job: Job) -> Self:
        goals = job.asked(Goals)
        return cls(choose(job.asked(Derivation).rows_of(job.score, job.study), goals.targets, goals))


@dataclass(frozen=True)
class Best(Suggestions):
    """Best F1, J and F-beta. Its table shows the targets' thresholds too."""

    asks = (Beta, Prevalence, Derivation)
    reads = (Point, Targets)
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if job.score.is_prediction:
            return None
        goals = Goals(beta=job.asked(Beta).beta, prevalence=job.asked(Prevalence).prevalence)
        rows = job.asked(Derivation).rows_of(job.score, job.study)
        choices = choose(rows, list(BEST_METRICS)[: 2 if goals.beta == 1 else 3], goals)
        return cls(choices | {"f_beta": choices.get("f_beta", choices["f1"])})

    def shown(self, context: Context) -> dict[str, Pick]:
        found = self.choices | (targets.choices if (targets := context.get(Targets)) else {})
        return {rule: choice for rule, choice in found.items() if rule != "f_beta" or context.asked(Beta).beta != 1}

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        """At a stated prevalence the four counts, which are the sample's, get a table of their own."""
        goals, score, in_use = context.asked(Goals), choosing_rows(context), context[Point].threshold
        assert in_use
        current = Pick(in_use.value, None, score.ranking.at(in_use.limit))
        choices = {"in_use": current} | self.shown(context)
        keys = [
            key for key in EFFECT_TITLES if goals.volume or key in ("recall", "specificity", "precision", "flagged")
        ]
        at_stated = at_prevalence(goals.prevalence)
        effects = [
            Column(
                key + "_at_prevalence" * bool(at_stated and key in ("precision", "flagged")),
                EFFECT_TITLES[key],
                in_guide=key in METRICS and not at_stated,
            )
            for key in keys
        ]
        counts = [] if at_stated else COUNT_COLUMNS
        columns, rows, sample_rows = (
            [Column("threshold", "Threshold"), Column("value", "Best value"), *counts, *effects],
            [],
            [],
        )
        for rule, found in choices.items():
            choice, title = found.nearest or found, "In use" if rule == "in_use" else goals.title(rule)
            if not choice.counts:
                rows.append(Row(rule, title, [Cell(None, reason=choice.reason), *[BLANK] * (len(columns) - 1)]))
                continue
            outcome, tallies = (
                Effects.of(choice.counts, goals.prevalence, goals.volume),
                [Cell(one, "count") for one in score.amounts(choice.counts)],
            )
            cells = [
                threshold_cell(choice.threshold),
                Cell(choice.value, "number") if rule in OPTIMISED else BLANK,
                *tallies[: len(counts)],
            ]
            cells += [
                *map(Cell.of, outcome.rates.values()),
                *(Cell.of(one, "amount") for one in outcome.expected.values()),
            ]
            applied = None if rule == "in_use" else exact_text(choice.threshold or 0) if found.nearest else rule
            rows.append(
                Row(
                    rule,
                    title,
                    cells,
                    _remark(rule, found),
                    threshold=applied,
                    is_current=bool(applied) and choice.threshold == in_use.value,
                )
            )
            sample_rows.append(Row(rule, title, tallies))
        yield Table(
            "best",
            "Best thresholds",
            "Goal",
            columns,
            rows,
            list(_notes(choices, goals, score)),
            whose_figures(context, at_stated),
        )
        if medium == "page":
            yield self.brief(context)
        elif at_stated:
            yield Table(
                "best",
                "Counts at those thresholds",
                "Goal",
                COUNT_COLUMNS,
                sample_rows,
                population=whose_figures(context, context.sample),
            )

    def brief(self, context: Context) -> Table:
        goals = context.asked(Goals)
        threshold = context[Point].threshold
        in_use = threshold.value if threshold else None
        choices = {rule: one for rule, one in self.shown(context).items() if rule in BEST_METRICS}
        rows = [
            Row(
                rule,
                goals.title(rule),
                [Cell(one.threshold, "exact", reason=one.reason), Cell(one.value, "number")],
                threshold=rule if one.counts else None,
                is_current=one.threshold == in_use,
            )
            for rule, one in choices.items()
        ]
        notes = list(_notes(choices, Goals(beta=goals.beta), context.score))
        return Table(
            "best_in_brief",
            "Best thresholds",
            "Goal",
            [Column("threshold", "Threshold"), VALUE],
            rows,
            notes,
            whose_figures(context, at_prevalence(goals.prevalence)),
        )

    def write(self, context: Context, prose: Prose) -> None:
        goals, in_use = context.asked(Goals), context[Point].threshold
        if not in_use or in_use.rule != GIVEN or in_use.is_default:
            return
        matches = [
            (rule, one) for rule, one in self.shown(context).items() if in_use.value in (one.nearest or one).ties
        ]
        if matches and not context.score.is_yes_no:
            named = "; ".join(f"{'the nearest to ' * bool(one.nearest)}{goals.phrase(rule)}" for rule, one in matches)
            prose.methods.append(
                f"{context.whose}this threshold is one suggested by these same data ({named});"
                " if it was chosen that way, the estimates at it are likely to be optimistic"
            )


def threshold_cell(threshold: float | None) -> Cell:
    return Cell("flag nothing" if threshold is None else threshold, "exact")


def _remark(rule: str, found: Pick) -> str:
    if found.nearest:
        return f"Not met: {found.reason}. This is the nearest."
    return "This flags everyone." if rule != "in_use" and found.counts and not found.counts.cleared else ""


def _notes(choices: Mapping[str, Pick], goals: Goals, score: Scored) -> Iterator[str]:
    for rule, choice in choices.items():
        if rule in OPTIMISED and choice.tie_count > 1:
            ties = ", ".join("flag nothing" if tie is None else exact_text(tie) for tie in choice.ties)
            more = f" and {choice.tie_count - len(choice.ties):,} more" if choice.tie_count > len(choice.ties) else ""
            yield f"{goals.title(rule)} is reached at {choice.tie_count:,} thresholds, strictest first: {ties}{more}."
    yield "A threshold picked on these data does worse on new data. Use one, and the results say by how much."
    if "cost" in choices:
        total = score.design.amount(score.steps.positives + score.steps.negatives)
        yield f"The total cost is for {'a weighted total of ' * bool(score.design.unit)}{total:,.10g} cases."
    if "assured_recall" in choices and score.design.is_plain:
        yield (
            f"Assured recall is the strictest threshold that, with {stated_percent(goals.confidence)} confidence,"
            " will find at least"
            f" {stated_percent(goals.min_recall or 0)} of new positives,"
            " provided that cases are independent and the data do not drift."
        )
    if goals.volume:
        yield f"Alerts, false alarms and misses are the numbers expected in {counted(goals.volume, 'case')}."
