"""Proposes the roles that the options leave open, by the columns' names and values, with a doubt where that is weak."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...errors import Answer, Problem, refusal
from ...text import quoted
from .. import names
from ..options import MOST_SCORES, ReadOptions
from .columns import MOST_LABEL_VALUES, Column
from .roles import Roles, Test, answer_with, stated

_SPLIT_DECIMALS = " If the scores have decimal commas, separate the columns with semicolons or tabs instead."


def assign(columns: Sequence[Column], options: ReadOptions, has_header: bool) -> Roles:
    roles = stated(columns, options)
    if roles.doubts or roles.one("positives_column"):
        return roles
    if len(roles.unused) < (not roles.one("label_column")) + (not roles.tests):
        raise refusal("There are too few columns. Each row needs a label and a score, such as 1,0.87.")
    if not (roles.one("label_column") or roles.tests) and _ask_about_class_columns(roles, has_header):
        return roles
    if not roles.one("label_column"):
        _propose_label(roles, options, has_header)
    if not roles.tests:
        _propose_score(roles, options, has_header)
    if not has_header and roles.doubts and len(columns) > 2 and all(column.is_whole for column in columns[-2:]):
        roles.doubts[0] = replace(roles.doubts[0], message=roles.doubts[0].message + _SPLIT_DECIMALS)
    return roles


def _narrowed(columns: Sequence[Column], *tests: Test) -> list[Column]:
    """Apply each test in turn, unless it would leave nothing."""
    left = list(columns)
    for test in tests:
        left = list(filter(test, left)) or left
    return left


def _only(columns: Iterable[Column]) -> Column | None:
    found = list(columns)
    return found[0] if len(found) == 1 else None


def _without_ids(columns: Sequence[Column], wanted: int, has_header: bool) -> list[Column]:
    """An ID that its header gives away is never proposed. One that only looks so stays if it is needed."""

    def is_headed_as_id(column: Column) -> bool:
        if not column.name:
            return has_header and column.position == 1 and column.is_unique
        return column.is_id and (
            names.ends_in_id(column.name) or names.is_subject(column.name) or names.is_row_name(column.name)
        )

    kept = [column for column in columns if not is_headed_as_id(column)]
    others = [column for column in kept if not column.is_id and (column.cells or names.is_role(column.name))]
    return others if len(others) >= wanted else kept


def _ask_about_class_columns(roles: Roles, has_header: bool) -> bool:
    pool = _without_ids(roles.spare, 2, has_header)
    measured = [column for column in pool if column.is_graded]
    headed = {names.class_named(column.name): column for column in measured}
    if is_headed := headed.keys() >= {"positive", "negative"}:
        pair = [headed["positive"], headed["negative"]]
        if len(measured) > 2 and all(column.is_whole for column in pair):
            raise refusal(
                f"{quoted([column.title for column in pair])} seem to count each class in a column of its own."
                " Give each class its own rows instead, with three columns: label, score and count."
            )
        if any(
            names.mentions_score(column.name) or column.could_be_label for column in pool if column not in pair
        ) or any(names.mentions_score(one.name) for one in pair):
            return False
    elif len(pair := measured) != 2 or any(column.could_be_label or names.is_label(column.name) for column in pool):
        return False
    answers = [
        Answer(
            f"{quoted(first.title)} holds the positives' scores, and {quoted(second.title)} the negatives'",
            {"positives_column": (first.reference,), "negatives_column": (second.reference,)},
            is_likely=is_headed and first == pair[0],
        )
        for first, second in (pair, pair[::-1])
    ]
    roles.doubts.append(
        Problem("No column looks like a label. Does each class have a column of its own?", "positives_column", answers)
    )
    return True


def _is_bookkeeping(column: Column) -> bool:
    is_count = column.could_be_count and names.is_count(column.name)
    return is_count or names.is_weight(column.name) or (names.is_split(column.name) and column.could_be_label)


def _propose_label(roles: Roles, options: ReadOptions, has_header: bool) -> None:
    pool = _without_ids(roles.spare, 2 - bool(roles.tests), has_header)
    words = {word.casefold() for word in options.positive if not word.isdigit()}
    evidence: dict[str, Test] = {
        "named as the truth": lambda column: names.is_label(column.name),
        "holds the positive label": lambda column: words & column.values,
    }
    candidates = [
        column for column in pool if column.could_be_label or (names.is_label(column.name) and not column.is_graded)
    ]
    if len(pool) == 1 or (len(pool) == 2 and not roles.tests and not candidates):
        candidates = [
            column for column in pool if len(pool) == 1 or not column.is_graded or column.distinct <= MOST_LABEL_VALUES
        ]
    candidates = _narrowed(
        candidates,
        lambda column: not _is_bookkeeping(column),
        lambda column: not names.mentions_prediction(column.name),
        lambda column: not column.is_graded or names.is_label(column.name),
        lambda column: column.distinct > 1 or any(test(column) for test in evidence.values()),
    )
    support = {column: sum(bool(test(column)) for test in evidence.values()) for column in candidates}
    points = {column: support[column] + (column.distinct <= 2) for column in candidates}
    leader = _only(column for column in candidates if points[column] == max(points.values()))
    if (
        len(pool) == 2 == len(candidates)
        and not roles.tests
        and not any(support.values())
        and all(one.is_numeric for one in pool)
    ):
        candidates = _narrowed(
            candidates,
            lambda column: not names.mentions_score(column.name),
            lambda column: column.is_whole,
            lambda column: column.distinct <= 2,
        )[:1]
    if label := _only(candidates) or (leader if leader and support[leader] else None):
        roles.taken["label_column"].append(label)
    elif not candidates:
        roles.ask("No column looks like a label: nearly every value differs. Which is it?", "label_column", roles.spare)
    else:
        likely = _only(column for column in candidates if not names.is_trait(column.name))
        likely = likely or _only(column for column in candidates if names.says_it_is_true(column.name))
        roles.ask("Which column holds the true label?", "label_column", candidates, likely)


def _propose_score(roles: Roles, options: ReadOptions, has_header: bool) -> None:
    label, pool = roles.one("label_column"), _without_ids(roles.spare, 1, has_header)
    numeric = [
        column
        for column in pool
        if column.is_numeric or (names.is_model_output(column.name) and not column.could_be_label)
    ]
    verdicts = [
        column for column in pool if column.could_be_label and not column.is_numeric and not _is_bookkeeping(column)
    ]
    if (verdicts and all(map(_is_bookkeeping, numeric))) or (
        not any(one.is_graded for one in numeric) and any(names.mentions_prediction(one.name) for one in verdicts)
    ):
        return _propose_prediction(roles, verdicts) if label else _offer_the_rest(roles, verdicts)
    candidates = _narrowed(
        numeric or (pool if len(pool) == 1 else []),
        lambda column: not _is_bookkeeping(column),
        # A constant column of whole numbers with no name may be the 0 of 0,87, split off by a decimal comma.
        lambda column: column.is_graded or not column.is_numeric or (not column.name and column.distinct == 1),
    )
    if label and _ask_about_verdicts(roles, pool, candidates):
        return None
    plain = [column for column in candidates if names.is_model_output(column.name)]
    rival = any(names.mentions_prediction(column.name) and names.is_of_negatives(column.name) for column in candidates)
    if score := _only(candidates) or (None if rival else _only(plain)):
        # Predicted classes in the label's own codes are a score only if higher means positive, as with 0 and 1.
        codes = {value for value in score.values if not names.means_unknown(str(value))}
        is_score = score.values == {0, 1} and "0" not in options.positive
        is_class = label and len(codes) == 2 and codes <= label.values and label.distinct == 2 and not is_score
        roles.taken["prediction_column" if is_class else "score_column"].append(score)
    elif not candidates:
        roles.ask("No column looks like a score, which must be a number. Which is it?", "score_column", roles.unused)
    elif label or any(column.is_graded for column in candidates):
        evidence: tuple[Test, ...] = (
            lambda column: names.mentions_prediction(column.name) and not names.is_of_negatives(column.name),
            lambda column: has_header and not names.is_trait(column.name),
        )
        likely = next(filter(None, (_only(filter(test, candidates)) for test in evidence)), None)
        roles.ask(
            "Which column holds the score?", "score_column", candidates, likely, *_comparing("score_column", candidates)
        )
    return None


def _ask_about_verdicts(roles: Roles, pool: Sequence[Column], numbers: Sequence[Column]) -> bool:
    """Beside a column named as a yes/no result, a number that is not named as a score may be an age or a timing."""
    named = [one for one in pool if one.distinct == 2 and not one.is_graded and names.mentions_verdict(one.name)]
    if not named or any(one in named or names.mentions_score(one.name) for one in numbers):
        return False
    message = f"Is {quoted([one.title for one in named], joint='or')} the test to judge, or is there a score?"
    is_sure = all(names.is_trait(one.name) for one in numbers) or all(names.is_model_output(one.name) for one in named)
    scores = (answer_with("score_column", one) for one in numbers)
    roles.ask(message, "prediction_column", named, _only(named) if is_sure else None, *scores)
    return True


def _propose_prediction(roles: Roles, verdicts: Sequence[Column]) -> None:
    candidates = _narrowed(verdicts, lambda column: column.distinct > 1 or names.mentions_verdict(column.name))
    named = _only(column for column in candidates if names.mentions_verdict(column.name))
    if (only := _only(candidates)) and not names.is_trait(only.name):
        roles.taken["prediction_column"].append(only)
    else:
        more = _comparing("prediction_column", [column for column in candidates if not names.is_trait(column.name)])
        roles.ask(
            "There is no score. Which column holds the yes/no prediction?",
            "prediction_column",
            candidates,
            named,
            *more,
        )


def _offer_the_rest(roles: Roles, verdicts: Sequence[Column]) -> None:
    """In a table of verdicts, whichever is the truth, the others are the tests."""
    named = {one.reference: one for one in verdicts if one.distinct > 1 and not names.is_trait(one.name)}

    def with_others(answer: Answer) -> Answer:
        others = [one for reference, one in named.items() if (reference,) != answer.options["label_column"]]
        text = f"{answer.text}, and judge {quoted([one.title for one in others])}"
        return Answer(text, {**answer.options, "prediction_column": tuple(one.reference for one in others)})

    if 1 < len(named) <= 4:
        roles.doubts[-1] = replace(roles.doubts[-1], answers=list(map(with_others, roles.doubts[-1].answers)))


def _comparing(role: str, columns: Sequence[Column]) -> list[Answer]:
    if not 1 < len(columns) <= MOST_SCORES or not all(column.name for column in columns):
        return []
    return [
        Answer(
            f"Compare {quoted([one.title for one in columns], MOST_SCORES)}",
            {role: tuple(one.reference for one in columns)},
        )
    ]
