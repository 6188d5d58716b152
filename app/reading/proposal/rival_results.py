"""A spare yes/no column that may be the test, where the number taken for the score may be an age or a timing."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...errors import Problem
from ...text import quoted
from .. import names
from ..formats.cells import as_text
from .agreement import Agreement
from .candidates import only
from .categories import Categories, by_value, tidy
from .columns import DataColumn
from .roles import Roles, answer_with
from .rows import Rows

_ENOUGH_OF_EACH_CLASS = 30  # for the sample to show whether a column agrees with the label
_MOST_READ = 10


def rival_results(label: DataColumn, pool: Sequence[DataColumn], scores: Sequence[DataColumn]) -> list[DataColumn]:
    """The columns that the sample shows to predict the label, and those named as results. None beside a named score."""
    if any(names.mentions_score(column.name) for column in scores):
        return []
    two_valued = [column for column in pool if column.distinct == 2 and not column.is_graded]
    labels = _sampled(label)
    classes = _classes(labels.names)
    comparable = [column for column in two_valued if column.is_sampled_with(label)] if len(classes) == 2 else []
    alike = [column for column in comparable if column.values & label.values]
    agreeing = {
        column for column in alike if _agreement(labels, _sampled(column), classes).is_well_beyond_chance(len(alike))
    }
    # Only a name can give away a result in other words than the label's, or in a few rows.
    results = [column for column in two_valued if column in agreeing or names.mentions_verdict(column.name)]
    return results if set(results).isdisjoint(scores) else []


def ask_result_or_score(roles: Roles, results: Sequence[DataColumn], scores: Sequence[DataColumn]) -> None:
    roles.ask(
        _question(results),
        "prediction_column",
        results,
        _likely(results, scores),
        [answer_with("score_column", column) for column in scores],
    )


def about_predictions(rows: Rows) -> Iterator[Problem]:
    """Whether a spare column is the test, where the sample has too few of one class, or other rows."""
    label = rows.roles.first("label_column")
    score = rows.roles.first("score_column")
    is_stated = rows.options.score_column or rows.options.prediction_column
    if not label or not score or is_stated or rows.roles.doubts:
        return
    if names.mentions_score(score.name) or not rows.roles.spare:
        return
    labels = _folded(rows.categories(label))
    classes = _classes(labels.names)
    sampled = _sampled(label)
    has_enough = rows.table.is_all_sampled or all(
        len(sampled.rows([name])) >= _ENOUGH_OF_EACH_CLASS for name in classes
    )
    if len(classes) != 2 or (has_enough and label.is_sampled_with(score)):
        return
    alike = [column for column in rows.roles.spare if column.distinct <= 2 and column.values & label.values]
    alike.sort(key=lambda column: -_agreement(sampled, _sampled(column), classes).strength)
    results = []
    for column, (codes, values) in rows.spare_codes(alike[:_MOST_READ]).items():
        if len(values) > rows.most_labels:
            continue
        verdicts = _folded(Categories(rows.kept(codes), by_value(tidy(as_text(values)))))
        agreement = _agreement(Categories(rows.kept(labels.codes), labels.names), verdicts, classes)
        if agreement.is_well_beyond_chance(len(alike)):
            results.append(column)
    if results:
        likely = _likely(results, [score])
        answers = [answer_with("prediction_column", column, is_likely=column == likely) for column in results]
        yield Problem(_question(results), "prediction_column", [*answers, answer_with("score_column", score)])


def _question(results: Sequence[DataColumn]) -> str:
    return f"Is {quoted([column.title for column in results], joint='or')} the test to judge, or is there a score?"


def _likely(results: Sequence[DataColumn], scores: Sequence[DataColumn]) -> DataColumn | None:
    scores_are_traits = all(names.is_trait(column.name) for column in scores)
    results_are_outputs = all(names.is_model_output(column.name) for column in results)
    result = only(results) if scores_are_traits or results_are_outputs else None
    return result if result and names.mentions_verdict(result.name) else None


def _sampled(column: DataColumn) -> Categories:
    code_of: dict[str, int] = {}
    codes = [code_of.setdefault(cell, len(code_of)) for cell in column.sample()]
    return _folded(Categories(np.array(codes, np.intp), by_value(tidy(code_of))))


def _folded(categories: Categories) -> Categories:
    return Categories(categories.codes, [name and name.casefold() for name in categories.names])


def _classes(labels: Iterable[str | None]) -> list[str]:
    return sorted({label for label in labels if label and not names.means_unknown(label)})


def _agreement(labels: Categories, verdicts: Categories, classes: Sequence[str]) -> Agreement:
    """Their agreement in the rows where both have one of the two classes."""
    if len(labels.codes) != len(verdicts.codes):  # a column may be too vast to sample
        return Agreement(0, 0, 0, 0)
    has_both = labels.mask(classes) & verdicts.mask(classes)
    return Agreement.of(labels.mask(classes[:1])[has_both], verdicts.mask(classes[:1])[has_both])
