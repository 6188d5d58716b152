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
from .by_result import may_choose_thresholds
from .derivation import choosing_rows, whose_figures
from .goals import BEST_METRICS, OPTIMISED, Goals, choose
from .point import Point, count_cells
from .section import Context, Cost, Job, Section
from .threshold import GIVEN, Threshold

EFFECT_TITLES = {
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "flagged": "Share flagged",
    "alerts": "Alerts",
    "false_alarms": "False alarms",
    "misses": "Misses",
}
_RATES = ("recall", "specificity", "precision", "flagged")  # the other effects need a volume
_CHANGED_BY_PREVALENCE = ("precision", "flagged")
_IN_USE = "in_use"  # the key of the row for the threshold in use, among the rules' keys


@dataclass(frozen=True)
class Suggestions(Section):
    """What each of some rules picks, by the rule's key."""

    choices: dict[str, Pick]

    def json(self, context: Context) -> Json:
        goals = context.asked(Goals)
        score = choosing_rows(context)
        return {"best": {rule: _pick_json(pick, goals, score) for rule, pick in self.choices.items()}}


@dataclass(frozen=True)
class Targets(Suggestions):
    """The threshold for each target that the user states."""

    asks = (Goals,)
    cost = Cost.SLOW

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        return bool(job.asked(Goals).targets) and not job.score.is_prediction

    @classmethod
    def of(cls, job: Job) -> Self:
        goals = job.asked(Goals)
        score = job.study.choosing(job.score)
        return cls(choose(score, goals.targets, goals))


@dataclass(frozen=True)
class Best(Suggestions):
    """Best F1, J and F-beta. Its table shows the targets' thresholds too."""

    asks = (Beta, Prevalence)
    reads = (Point, Targets)
    cost = Cost.SLOW

    @classmethod
    def of(cls, job: Job) -> Self | None:
        if job.score.is_prediction:
            return None
        goals = Goals(beta=job.asked(Beta).beta, prevalence=job.asked(Prevalence).prevalence)
        score = job.study.choosing(job.score)
        if goals.beta != 1:
            return cls(choose(score, list(BEST_METRICS), goals))
        choices = choose(score, ["f1", "youden"], goals)
        choices["f_beta"] = choices["f1"]
        return cls(choices)

    def shown(self, context: Context) -> dict[str, Pick]:
        """These picks and the targets', without F-beta's where it only repeats F1's."""
        picks = dict(self.choices)
        if context.asked(Beta).beta == 1:
            del picks["f_beta"]
        if targets := context.get(Targets):
            picks.update(targets.choices)
        return picks

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        """At a stated prevalence the four counts, which are the sample's, get a table of their own."""
        in_use = context[Point].threshold
        assert in_use
        counts_in_use = choosing_rows(context).ranking.at(in_use.limit)
        picks = {_IN_USE: Pick(in_use.value, counts=counts_in_use)} | self.shown(context)
        yield _effects_table(picks, in_use, context)
        if medium == "page":
            yield self.brief(context)
        elif context.asked(Goals).prevalence:
            yield _counts_table(picks, context)

    def brief(self, context: Context) -> Table:
        """A small table of the best thresholds and their values, without the targets."""
        goals = context.asked(Goals)
        threshold = context[Point].threshold
        in_use = threshold.value if threshold else None
        picks = {rule: pick for rule, pick in self.shown(context).items() if rule in BEST_METRICS}
        rows = []
        for rule, pick in picks.items():
            cells = [Cell(pick.threshold, "exact", reason=pick.reason), Cell(pick.value, "number")]
            on_click = rule if pick.counts and may_choose_thresholds(context.study) else None
            rows.append(Row(rule, goals.title(rule), cells, threshold=on_click, is_current=pick.threshold == in_use))
        columns = [Column("threshold", "Threshold"), VALUE]
        notes = list(_notes(picks, Goals(beta=goals.beta), context.score))
        population = whose_figures(context, at_prevalence(goals.prevalence))
        return Table("best_in_brief", "Best thresholds", "Goal", columns, rows, notes, population)

    def write(self, context: Context, prose: Prose) -> None:
        """Warn if the number that the user gave is one that these data suggest."""
        in_use = context[Point].threshold
        if not in_use or in_use.rule != GIVEN or in_use.is_default or context.score.is_yes_no:
            return
        goals = context.asked(Goals)
        suggested_for = []
        for rule, pick in self.shown(context).items():
            if in_use.value in (pick.nearest or pick).ties:
                goal = goals.phrase(rule)
                suggested_for.append(f"the nearest to {goal}" if pick.nearest else goal)
        if suggested_for:
            prose.methods.append(
                f"{context.whose}this threshold is one suggested by these same data ({'; '.join(suggested_for)});"
                " if it was chosen that way, the estimates at it are likely to be optimistic"
            )


def _pick_json(pick: Pick, goals: Goals, score: Scored) -> Json:
    described = dict(vars(pick))
    if pick.nearest:
        described["nearest"] = _pick_json(pick.nearest, goals, score)
    if pick.counts:
        effects = Effects.of(pick.counts, goals.prevalence, goals.volume)
        described["counts"] = score.amounts(pick.counts)
        described["rates"] = {key: rate.value for key, rate in effects.rates.items()}
        described["expected"] = {key: amount.value for key, amount in effects.expected.items()}
        described["prevalence"] = goals.prevalence
    return described


def _effects_table(picks: Mapping[str, Pick], in_use: Threshold, context: Context) -> Table:
    """A row for each pick, with what it would do. A target that is not met shows the nearest threshold."""
    goals = context.asked(Goals)
    score = choosing_rows(context)
    columns = _effects_columns(goals)
    rows = []
    for rule, pick in picks.items():
        title = _title(rule, goals)
        shown = pick.nearest or pick
        if not shown.counts:
            blanks = [BLANK] * (len(columns) - 1)
            rows.append(Row(rule, title, [Cell(None, reason=shown.reason), *blanks]))
            continue
        cells = _effects_cells(rule, shown, goals, score)
        is_current = rule != _IN_USE and shown.threshold == in_use.value
        on_click = _on_click(rule, pick) if may_choose_thresholds(context.study) else None
        rows.append(Row(rule, title, cells, _remark(rule, pick), threshold=on_click, is_current=is_current))
    notes = list(_notes(picks, goals, score))
    population = whose_figures(context, at_prevalence(goals.prevalence))
    return Table("best", "Best thresholds", "Goal", columns, rows, notes, population)


def _effects_columns(goals: Goals) -> list[Column]:
    columns = [Column("threshold", "Threshold"), Column("value", "Best value")]
    if not goals.prevalence:
        columns += COUNT_COLUMNS
    effects = list(EFFECT_TITLES) if goals.volume else _RATES
    for effect in effects:
        key = f"{effect}_at_prevalence" if goals.prevalence and effect in _CHANGED_BY_PREVALENCE else effect
        columns.append(Column(key, EFFECT_TITLES[effect], in_guide=effect in METRICS and not goals.prevalence))
    return columns


def _effects_cells(rule: str, pick: Pick, goals: Goals, score: Scored) -> list[Cell]:
    assert pick.counts
    best_value = Cell(pick.value, "number") if rule in OPTIMISED else BLANK
    cells = [threshold_cell(pick.threshold), best_value]
    if not goals.prevalence:
        cells += count_cells(score.amounts(pick.counts))
    effects = Effects.of(pick.counts, goals.prevalence, goals.volume)
    cells += [Cell.of(rate) for rate in effects.rates.values()]
    cells += [Cell.of(amount, "amount") for amount in effects.expected.values()]
    return cells


def _counts_table(picks: Mapping[str, Pick], context: Context) -> Table:
    goals = context.asked(Goals)
    score = choosing_rows(context)
    rows = []
    for rule, pick in picks.items():
        counts = (pick.nearest or pick).counts
        if counts:
            rows.append(Row(rule, _title(rule, goals), count_cells(score.amounts(counts))))
    population = whose_figures(context, context.sample)
    return Table("best", "Counts at those thresholds", "Goal", COUNT_COLUMNS, rows, population=population)


def threshold_cell(threshold: float | None) -> Cell:
    return Cell("flag nothing" if threshold is None else threshold, "exact")


def _title(rule: str, goals: Goals) -> str:
    return "In use" if rule == _IN_USE else goals.title(rule)


def _on_click(rule: str, pick: Pick) -> str | None:
    """What a click on a row makes the threshold: its rule, or the nearest number if the rule cannot be met."""
    if rule == _IN_USE:
        return None
    if pick.nearest:
        return exact_text(pick.nearest.threshold or 0)
    return rule


def _remark(rule: str, pick: Pick) -> str:
    if pick.nearest:
        return f"Not met: {pick.reason}. This is the nearest."
    if rule != _IN_USE and pick.counts and not pick.counts.cleared:
        return "This flags everyone."
    return ""


def _notes(picks: Mapping[str, Pick], goals: Goals, score: Scored) -> Iterator[str]:
    for rule, pick in picks.items():
        if rule in OPTIMISED and pick.tie_count > 1:
            yield _note_on_ties(goals.title(rule), pick)
    yield "A threshold picked on these data does worse on new data. Use one, and the results say by how much."
    if "cost" in picks:
        total = score.design.amount(score.steps.positives + score.steps.negatives)
        weighted = "a weighted total of " if score.design.unit else ""
        yield f"The total cost is for {weighted}{total:,.10g} cases."
    if "assured_recall" in picks and score.design.is_plain:
        yield (
            f"Assured recall is the strictest threshold that, with {stated_percent(goals.confidence)} confidence,"
            f" will find at least {stated_percent(goals.min_recall or 0)} of new positives,"
            " provided that cases are independent and the data do not drift."
        )
    if goals.volume:
        yield f"Alerts, false alarms and misses are the numbers expected in {counted(goals.volume, 'case')}."


def _note_on_ties(goal: str, pick: Pick) -> str:
    ties = ", ".join("flag nothing" if tie is None else exact_text(tie) for tie in pick.ties)
    unlisted = pick.tie_count - len(pick.ties)
    if unlisted > 0:
        ties += f" and {unlisted:,} more"
    return f"{goal} is reached at {pick.tie_count:,} thresholds, strictest first: {ties}."
