"""Which column holds the label, which the scores, and which the counts. Where that is unclear, ask."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import names
from .columns import MOST_LABEL_VALUES, Column
from .layout import Layout
from .options import MOST_SCORES, NO_COUNT_COLUMN, ReadOptions
from .problems import Answer, Refusal, quoted

_SPLIT_DECIMALS = " If the scores have decimal commas, separate the columns with semicolons or tabs instead."


@dataclass(frozen=True)
class Roles:
    label: Column
    scores: tuple[Column, ...]
    count: Column | None
    unused: tuple[Column, ...]


def assign(columns: list[Column], layout: Layout, options: ReadOptions) -> Roles:
    label = _find(options.label_column, columns, "label_column") if options.label_column else None
    scores = [_find(reference, columns, "score_column") for reference in options.score_column]
    count = None
    if options.count_column and options.count_column.lower() != NO_COUNT_COLUMN:
        count = _find(options.count_column, columns, "count_column")
    stated = [column for column in (label, *scores, count) if column]
    if twice := [column for column in stated if stated.count(column) > 1]:
        raise Refusal(f"{quoted([twice[0].title])} is chosen twice. Each column can have one role.", "score_column")
    free = [column for column in columns if column not in stated]
    wanted = (label is None) + (not scores)
    if len(free) < wanted:
        raise Refusal("There are too few columns. Each row needs a label and a score, such as 1,0.87.")
    if label is None:
        _refuse_counts_by_class(free)
    pool = _without_ids(free, wanted, layout)
    if label is None and not scores and len(pool) == 2:
        label, score = _order_pair(pool[0], pool[1], free)
        scores = [score]
    label = label or _label_among(pool, free, layout, options)
    pool, free = ([column for column in group if column != label] for group in (pool, free))
    scores = scores or [_score_among(pool, free, layout)]
    return Roles(label, tuple(scores), count, tuple(column for column in free if column not in scores))


def _find(reference: str, columns: list[Column], field: str) -> Column:
    for matches in (
        [column for column in columns if column.name == reference],
        [column for column in columns if column.name.casefold() == reference.casefold()],
        [column for column in columns if str(column.position) == reference],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise _ask(f"Several columns are called {quoted([reference])}. Which is meant?", field, matches)
    raise _ask(f"There is no column {quoted([reference])}. Which is the {field.replace('_', ' ')}?", field, columns)


def _refuse_counts_by_class(columns: list[Column]) -> None:
    by_class = {
        names.class_named(column.name): column.name for column in columns if column.is_whole and column.distinct > 2
    }
    if by_class.keys() >= {"positive", "negative"}:
        raise Refusal(
            f"{quoted([by_class['positive'], by_class['negative']])} seem to count each class in a column of its own."
            " Give each class its own rows instead, with three columns: label, score and count."
        )


def _without_ids(columns: list[Column], wanted: int, layout: Layout) -> list[Column]:
    """Set IDs and empty columns aside. One that its header does not give away stays if it is needed."""

    def seems_id(column: Column) -> bool:
        return column.is_id and (names.ends_in_id(column.name) or not names.mentions_score(column.name))

    def is_headed_as_id(column: Column) -> bool:
        if layout.header_line is None:
            return False
        if column.name:
            return seems_id(column) and names.is_id_name(column.name, column.is_unique)
        return column.position == 1 and column.is_unique

    def is_empty(column: Column) -> bool:
        return not (column.filled or names.is_label_name(column.name) or names.is_score_name(column.name))

    kept = [column for column in columns if not is_headed_as_id(column)]
    for is_spare in (seems_id, is_empty):
        fewer = [column for column in kept if not is_spare(column)]
        kept = fewer if len(fewer) >= wanted else kept
    return kept


def _order_pair(first: Column, second: Column, columns: list[Column]) -> tuple[Column, Column]:
    def named_so(label: Column, score: Column) -> bool:
        by_name = names.is_label_name(label.name) or names.mentions_score(score.name)
        return by_name and label.could_be_label and (score.is_numeric or not score.filled)

    if named_so(first, second) != named_so(second, first):
        is_reversed = named_so(second, first)
    elif first.is_numeric != second.is_numeric:
        is_reversed = first.is_numeric and (second.could_be_label or second.is_unique)
        # Whole numbers before text that all differs are a label, then scores that are not numbers.
        is_reversed &= not (first.is_whole and first.could_be_label and second.is_unique)
    else:
        fractions_first = second.is_whole and not first.is_whole and second.distinct <= first.distinct
        is_reversed = first.is_numeric and (fractions_first or (second.distinct == 2 < first.distinct))
    label, score = (second, first) if is_reversed else (first, second)
    is_measured = label.is_numeric and not label.is_whole and label.distinct > 2
    if is_measured or (label.distinct > MOST_LABEL_VALUES and 2 * label.distinct > label.filled):
        raise _ask("No column looks like a label: nearly every value differs. Which is it?", "label_column", columns)
    return label, score


def _label_among(pool: list[Column], columns: list[Column], layout: Layout, options: ReadOptions) -> Column:
    plausible = [column for column in pool if column.could_be_label]
    named = [column for column in plausible if names.is_label_name(column.name)]
    varied = [column for column in plausible if column.distinct > 1]
    unnamed = [column for column in varied if not (_is_predicted(column) or _is_count(column))]
    words = {word.casefold() for word in options.positive if not word.isdigit()}
    holding = [column for column in varied if any(_cell(row.cells, column) in words for row in layout.sample)]
    if named and holding:
        candidates = [column for column in named if column in holding or column not in varied]
    elif named and named[0].distinct > 2:
        candidates = named + [column for column in unnamed if column.distinct == 2]  # as in survived, class
    else:
        candidates = named or holding or unnamed
    if len(candidates) == 1:
        return candidates[0]
    if len(pool) == 1 and options.score_column:
        return pool[0]
    likeliest = sorted(plausible or columns, key=lambda c: (c not in named, c not in unnamed, c.distinct != 2))
    raise _ask("Which column holds the true label?" + _decimal_hint(pool, layout), "label_column", likeliest)


def _score_among(pool: list[Column], columns: list[Column], layout: Layout) -> Column:
    numeric = [column for column in pool if column.is_numeric or names.is_score_name(column.name)]
    # A constant column of whole numbers may be the 0 of 0,87, split off by a decimal comma.
    varied = [column for column in numeric if column.distinct > 1 or column.name == "" or len(numeric) == 1]
    plausible = [column for column in varied if not _is_count(column)] or varied
    mentioned = [column for column in plausible if names.mentions_score(column.name)]
    graded = [column for column in mentioned if column.distinct > 2] or mentioned
    if len(plausible) == 1 and not any(names.is_score_name(c.name) for c in numeric if c not in plausible):
        return plausible[0]
    if len(graded) == 1 and names.is_score_name(graded[0].name) and (graded[0].distinct > 2 or len(plausible) == 1):
        return graded[0]
    if len(pool) == 1:
        return pool[0]
    if not numeric:
        others = [column for column in columns if column.is_numeric] or columns
        raise _ask("No column looks like a score, which must be a number. Which is it?", "score_column", others)
    likeliest = sorted(
        numeric, key=lambda c: (c not in graded, c not in plausible, names.is_of_negatives(c.name) and bool(graded))
    )
    answers = answers_for("score_column", likeliest)
    if 1 < len(plausible) <= MOST_SCORES and layout.header_line:
        references = tuple(column.reference for column in likeliest if column in plausible)
        answers.append(Answer("Compare them all", {"score_column": references}))
    raise Refusal("Which column holds the score?" + _decimal_hint(pool, layout), "score_column", answers)


def _cell(cells: list[str], column: Column) -> str:
    return cells[column.field].casefold() if column.field < len(cells) else ""


def _is_predicted(column: Column) -> bool:
    """A name such as credit_risk tells only if the column has more than two values."""
    return names.mentions_prediction(column.name) or (names.mentions_score(column.name) and column.distinct > 2)


def _is_count(column: Column) -> bool:
    return column.is_whole and names.is_count_name(column.name)


def _decimal_hint(pool: list[Column], layout: Layout) -> str:
    split = layout.separator == "," and len(pool) > 1 and all(c.is_whole and not c.name for c in pool[-2:])
    return _SPLIT_DECIMALS if split else ""


def answers_for(field: str, columns: Sequence[Column]) -> list[Answer]:
    return [Answer(column.title, {field: (column.reference,)}) for column in columns]


def _ask(message: str, field: str, columns: Sequence[Column]) -> Refusal:
    return Refusal(message, field, answers_for(field, columns))
