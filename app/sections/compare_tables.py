"""The tables of several scores: each at its threshold, their areas, and each pair's differences."""

from collections.abc import Iterator, Sequence

from ..render.document import Cell, Column, Medium, Row, Table
from ..stats.areas import AREAS
from ..stats.differences import Difference
from ..stats.metrics import METRICS
from ..study import Study
from ..text import capitalised, counted
from .areas import PartialAreas, all_areas
from .caveats import what_follows
from .goals import Goals
from .measures import KINDS, NAMES
from .paired_areas import ON_AREAS
from .pairs import Pair
from .point import Point
from .section import Context
from .threshold import GIVEN, Basis
from .verdicts import measure_name

_SIDE_BY_SIDE = ("recall", "specificity", "precision", "npv")
_DIFFERENCES_TITLE = "Is one better?"
_DIFFERENCE_COLUMN = Column("difference", "Difference")
_P_COLUMNS = (Column("p", "p"), Column("p_holm", "Adjusted p"))


def side_by_side(context: Context) -> Table:
    """A row for each score, with its rates at its own threshold."""
    columns = [Column("threshold", "Positive when")]
    columns += [Column(key, METRICS[key].short, in_guide=True) for key in _SIDE_BY_SIDE]
    rows = []
    for own in context.for_each_score():
        point = own[Point]
        condition = point.threshold.condition(own.score) if point.threshold else "yes"
        rates = [Cell.of(point.metrics[key]) for key in _SIDE_BY_SIDE]
        rows.append(Row("score", own.score.name, [Cell(condition), *rates], _about_the_threshold(own)))
    note = (
        f"Every score is measured on the same {counted(context.study.design.cases, 'case')}."
        f" Left out as incomplete: {_incomplete_cases(context.study):,}."
    )
    return Table(
        "side_by_side",
        "Each at its own threshold",
        "Score",
        columns,
        rows,
        notes=[note],
        population=context.sample,
        has_users_titles=True,
        is_joined=True,
    )


def _about_the_threshold(context: Context) -> str:
    """Where one score's threshold came from, and what follows from that."""
    threshold = context[Point].threshold
    if not threshold or (threshold.rule == GIVEN and not threshold.is_default):
        return ""
    origin = capitalised(threshold.origin(context.asked(Goals)))
    caution = ", so optimistic" if threshold.basis is Basis.TUNED else ""
    return f"{origin}{caution}. {what_follows(context, context.style)}".strip()


def _incomplete_cases(study: Study) -> int:
    if not study.summary:
        return 0
    return sum(omission.cases for omission in study.summary.omissions if omission.kind.is_incomplete)


def areas_of_each(context: Context, medium: Medium) -> Table | None:
    """A row for each score that is not a prediction. None if there are no areas worth showing."""
    with_areas = [own for own in context.for_each_score() if not own.score.is_prediction]
    if not with_areas:
        return None
    if medium != "complete" and all(own.score.is_yes_no for own in with_areas):
        return None
    keys = _area_keys(with_areas[0], medium)
    columns = [Column(key, AREAS[key].short, in_guide=True) for key in keys]
    rows = []
    for own in with_areas:
        areas = all_areas(own)
        cells = [Cell.of(areas[key], AREAS[key].scale) for key in keys]
        note = "Lower means positive." if own.score.direction == "lower" else ""
        rows.append(Row("score", own.score.name, cells, note))
    return Table(
        "scores",
        "Areas of each score",
        "Score",
        columns,
        rows,
        population=context.sample,
        has_users_titles=True,
        is_joined=True,
    )


def _area_keys(context: Context, medium: Medium) -> list[str]:
    """Every area for programs. For people, those that are compared and any partial ones."""
    if medium == "complete":
        wanted = set(all_areas(context))
    else:
        wanted = set(ON_AREAS)
        partial = context.get(PartialAreas)
        if partial:
            wanted.update(partial.areas)
    return [key for key in AREAS if key in wanted]


def differences_together(pairs: Sequence[Pair], goals: Goals, notes: Sequence[str]) -> Table:
    """For people: a row for each measure of each pair. Only a pair's first row has its title."""
    columns = [Column("measure", "In", is_text=True, has_terms=True), _DIFFERENCE_COLUMN, *_P_COLUMNS]
    rows = []
    for pair in pairs:
        title = _title_of(pair)
        for key, difference in pair.compared.items():
            name = capitalised(measure_name(pair, key, goals))
            cells = [Cell(name), Cell.of(difference.estimate, KINDS[key]), *_p_cells(difference)]
            rows.append(Row("pair", title, cells, measure=name))
            title = ""
    return Table(
        "comparisons", _DIFFERENCES_TITLE, "Pair", columns, rows, notes, has_users_titles=True, is_for_paper=True
    )


def differences_by_measure(pairs: Sequence[Pair], goals: Goals, notes: Sequence[str]) -> Iterator[Table]:
    """For programs: a table for each measure. The ROC AUC's has the plain key, and the notes."""
    columns = [_DIFFERENCE_COLUMN, Column("z", "z"), *_P_COLUMNS]
    for key in NAMES:
        rows = [_row_in_measure(pair, key, goals) for pair in pairs]
        if key == "roc_auc":
            yield Table("comparisons", _DIFFERENCES_TITLE, "Pair", columns, rows, notes, has_users_titles=True)
        else:
            yield Table(f"comparisons_{key}", _DIFFERENCES_TITLE, "Pair", columns, rows, has_users_titles=True)


def _row_in_measure(pair: Pair, key: str, goals: Goals) -> Row:
    difference = pair.differences[key]
    detail = measure_name(pair, key, goals) if pair.is_at_target(key) else ""
    figure = Cell.of(difference.estimate, KINDS[key], detail=detail)
    return Row("pair", _title_of(pair), [figure, Cell(difference.z, "number"), *_p_cells(difference)])


def _title_of(pair: Pair) -> str:
    return f"{pair.first.name} minus {pair.second.name}"


def _p_cells(difference: Difference) -> list[Cell]:
    """Its p and adjusted p. Where the difference itself is undefined, its own cell gives the reason."""
    reason = None if difference.difference is None else difference.reason
    return [Cell(difference.p, "p", reason=reason), Cell(difference.p_holm, "p")]
