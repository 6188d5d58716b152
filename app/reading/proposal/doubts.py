"""Doubts that arise once the rows are read. Each is a small function, and DOUBTS lists them."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ...errors import Answer, Problem
from ...text import counted, quoted
from .. import names
from ..formats.typed_table import as_text
from ..options import NONE
from .categories import are_missing, tidy
from .columns import Column
from .roles import answer_with
from .rows import Rows

FEWEST_FOR_SUSPICION = 20


def _first_score(rows: Rows) -> np.ndarray | None:
    column = rows.roles.one("score_column")
    scores = rows.kept(rows.numbers[column].values) if column else None
    return scores if scores is not None and len(scores) else None


def _two_valued(rows: Rows) -> list[Column]:
    """A prediction may have a third value."""
    categories = (column for column in rows.roles.spare if column.could_be_label and not column.is_id)
    return [
        one for one in categories if one.distinct == 2 or (one.distinct == 3 and names.mentions_prediction(one.name))
    ]


def _look_like_confidences(rows: Rows) -> bool:
    if rows.options.score_is_confidence_in or len(rows.roles.tests) > 1 or (scores := _first_score(rows)) is None:
        return False
    is_named = names.is_confidence(rows.roles.tests[0].name) and any(
        names.mentions_verdict(column.name) for column in _two_valued(rows)
    )
    return bool(0.5 <= scores.min() < scores.max() <= 1 or (is_named and 0 <= scores.min() <= scores.max() <= 100))


def _other_truths(rows: Rows) -> list[Column]:
    if rows.options.label_column or any(doubt.field == "label_column" for doubt in rows.roles.doubts):
        return []
    return [one for one in _two_valued(rows) if not (names.mentions_prediction(one.name) or names.is_split(one.name))]


def about_truth(rows: Rows) -> Iterator[Problem]:
    """Some tools head their predictions “label” or “class”."""
    label = rows.roles.one("label_column")
    if not label or not (others := _other_truths(rows)) or (scores := _first_score(rows)) is None:
        return
    codes, is_confidence = rows.kept(rows.categories(label).codes), _look_like_confidences(rows)
    one, rest = scores[codes == codes[0]], scores[codes != codes[0]]
    is_split = len(scores) >= FEWEST_FOR_SUSPICION and len(rest) and (one.max() < rest.min() or rest.max() < one.min())
    if is_split or is_confidence:
        is_named = names.says_it_is_true(label.name)
        rivals = [column for column in others if not names.is_trait(column.name)]
        answers = [answer_with("label_column", column, rivals == [column] and not is_named) for column in others]
        if is_confidence:
            answers = [
                Answer(
                    f"{answer.text}. The score is the confidence in {quoted(label.title)}, the predicted class",
                    {**answer.options, "score_is_confidence_in": (label.reference,)},
                    answer.is_likely,
                )
                for answer in answers
            ]
        why = "The scores look like confidences in" if is_confidence else "The score separates"
        how = ", which may be a prediction." if is_confidence else " perfectly, as it would predicted labels."
        answers.append(answer_with("label_column", label, is_named and not is_split))
        yield Problem(f"{why} {quoted(label.title)}{how} Which column holds the true label?", "label_column", answers)


def about_confidence(rows: Rows) -> Iterator[Problem]:
    label, spare = rows.roles.one("label_column"), _two_valued(rows)
    if not (spare and _look_like_confidences(rows)) or (
        _other_truths(rows) and label and not names.says_it_is_true(label.name)
    ):
        return
    alike = [column for column in spare if not names.is_trait(column.name) and label and column.values == label.values]
    likely = [column for column in spare if names.mentions_prediction(column.name)] or alike
    answers = [
        Answer(
            f"It is the confidence in the class that {quoted(one.title)} predicts",
            {"score_is_confidence_in": (one.reference,)},
            likely == [one],
        )
        for one in spare
    ]
    answers.append(Answer("It is the probability of the positive class", {"score_is_confidence_in": (NONE,)}))
    message = (
        f"{quoted(rows.roles.tests[0].title)} may be a confidence in the predicted class, as some tools write. Is it?"
    )
    yield Problem(message, "score_is_confidence_in", answers)


def about_counts(rows: Rows) -> Iterator[Problem]:
    """Dropping a column of counts would silently give the result of other data."""
    if rows.options.count_column or not rows.roles.tests:
        return
    whole = [
        one
        for one in rows.roles.spare
        if one.could_be_count and one.values - {0, 1} and not (one.is_id and one.is_rising)
    ]
    named = [column for column in whole if names.is_count(column.name)]
    others = (names.is_trait, names.mentions_count, names.is_weight, names.mentions_score, names.is_split)
    whole = [
        one
        for one in whole
        if one.is_whole
        and not one.is_id
        and not (one.position == 1 and not one.name)
        and not any(test(one.name) for test in others)
    ]
    if suspects := named or (whole if whole and _look_grouped(rows) else []):
        answers = [
            Answer(
                f"Each row stands for as many cases as {quoted(one.title)} says",
                {"count_column": (one.reference,)},
                named == [one],
            )
            for one in suspects
        ]
        answers.append(Answer("Each row is one case", {"count_column": (NONE,)}))
        which = quoted([column.title for column in suspects], joint="or")
        yield Problem(f"Is {which} a count of the cases that each row stands for?", "count_column", answers)


def _look_grouped(rows: Rows) -> bool:
    """Whether many scores occur under both labels, while no label and score repeat together."""
    if not (label := rows.roles.one("label_column")):
        return False
    tests = {
        str(one.index): rows.numbers[one].values if one in rows.numbers else rows.categories(one).codes
        for one in rows.roles.tests
    }
    frame = pl.DataFrame({"label": rows.categories(label).codes, **tests}).filter(rows.mask)
    if frame.head(2000).is_duplicated().any():
        return False
    distinct = frame.drop("label").n_unique()
    return frame.height - distinct >= max(2, distinct / 5) and frame.n_unique() == frame.height


def _values_of(rows: Rows, column: Column) -> list[str]:
    """The first few that the rows in use have."""
    codes, values = rows.codes(column)
    used = np.flatnonzero(np.bincount(rows.kept(codes), minlength=len(values)))[:200]
    return sorted({name for name in tidy(as_text(values.gather(used))) if name})


def about_weights(rows: Rows) -> Iterator[Problem]:
    for column in () if rows.options.weight_column else rows.roles.spare:
        if (
            names.is_weight(column.name)
            and column.is_numeric
            and (column.distinct > 1 or len(_values_of(rows, column)) > 1)
        ):
            answers = (
                Answer(
                    f"Weight each case by {quoted(column.title)}",
                    {"weight_column": (column.reference,)},
                    names.is_sampling_weight(column.name),
                ),
                Answer("Every case counts the same", {"weight_column": (NONE,)}),
            )
            yield Problem(f"Does {quoted(column.title)} hold sampling weights?", "weight_column", answers)
            return


def _splits(rows: Rows) -> Iterator[tuple[Column, list[str]]]:
    if (rows.options.group_column or "").lower() != NONE:
        for column in rows.roles.spare:
            is_category = names.is_split(column.name) and (column.could_be_label or not column.is_graded)
            if is_category and len(values := _values_of(rows, column)) > 1:
                yield column, values


def about_pooling(rows: Rows) -> Iterator[Problem]:
    for number, (column, values) in enumerate(_splits(rows)):
        conditions = [f"{column.reference}={value}" for value in values]
        answers = [
            Answer(f"Keep only {quoted(value)}", {"where": (*rows.options.where, one)})
            for value, one in zip(values, conditions, strict=True)
        ]
        if number or rows.roles.one("group_column"):
            answers.append(Answer("Pool them all", {"where": (*rows.options.where, *conditions)}))
        else:
            answers.insert(0, Answer("Show each as a group", {"group_column": (column.reference,)}, is_likely=True))
            answers.append(Answer("Pool them all", {"group_column": (NONE,)}))
        message = f"{quoted(column.title)} has {quoted(values)}. Pooled, those rows would describe none of them."
        yield Problem(message, next(iter(answers[0].options)), answers)


def about_subjects(rows: Rows) -> Iterator[Problem]:
    def could_be_subject(column: Column) -> bool:
        is_named = names.is_subject(column.name) or (names.ends_in_id(column.name) and column.distinct > 2)
        is_other = names.is_trait(column.name) or names.is_split(column.name)
        return is_named and not is_other and not (column.is_rising and rows.table.is_sampled_throughout)

    suspects = [] if rows.options.cluster_column else list(filter(could_be_subject, rows.roles.spare))
    for column in sorted(suspects, key=lambda column: not names.is_subject(column.name)):
        codes, values = rows.codes(column)
        is_known = ~are_missing(values)[codes]
        # Another ID may just start again in each group. A subject in two groups makes the pooled rows dependent.
        apart = [] if names.is_subject(column.name) else [rows.roles.one("group_column"), *dict(_splits(rows))]
        frame = pl.DataFrame([codes, *(rows.codes(one)[0] for one in apart if one)]).filter(rows.mask & is_known)
        if frame.n_unique() < frame.height:
            subjects = frame.to_series().n_unique()
            answers = (
                Answer(
                    f"Rows with the same {quoted(column.title)} are one subject's",
                    {"cluster_column": (column.reference,)},
                    names.is_subject(column.name),
                ),
                Answer("Every row is independent", {"cluster_column": (NONE,)}),
            )
            message = (
                f"{quoted(column.title)} has {counted(subjects, 'value')} in {frame.height:,} rows."
                " Do several rows come from one subject?"
            )
            yield Problem(message, "cluster_column", answers)
            return


def about_limits(rows: Rows) -> Iterator[Problem]:
    beyond = beyond_limit(rows)
    if len(beyond) and not rows.options.beyond_limit:
        answer = Answer(
            "Read them as half or twice the limit, which keeps their rank", {"beyond_limit": ()}, is_likely=True
        )
        lines = rows.quote(beyond[:3], "beyond a limit")
        yield Problem(
            f"Scores beyond a detection limit: {len(beyond):,}. Leaving them out would bias the result.",
            "beyond_limit",
            [answer],
            lines,
        )


def beyond_limit(rows: Rows) -> np.ndarray:
    found = np.concatenate([np.empty(0, np.intp), *(one.beyond_limit for one in rows.numbers.values())])
    return np.setdiff1d(found, rows.dropped) if len(found) else found


def about_hidden_rows(rows: Rows) -> Iterator[Problem]:
    if (
        not rows.options.hidden_rows
        and len(rows.loaded.hidden)
        and (hidden := len(np.setdiff1d(rows.loaded.hidden, rows.not_cases)))
    ):
        answers = (
            Answer("Use them too", {"hidden_rows": ("use",)}),
            Answer("Leave them out", {"hidden_rows": ("skip",)}),
        )
        yield Problem(
            f"The sheet hides {counted(hidden, 'row')}, as a filter does. Should they be used?", "hidden_rows", answers
        )


DOUBTS = (
    about_truth,
    about_confidence,
    about_counts,
    about_weights,
    about_pooling,
    about_subjects,
    about_limits,
    about_hidden_rows,
    Rows.doubt_about_bad_rows,
)
