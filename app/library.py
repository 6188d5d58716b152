"""Fourfold's public functions. Their keywords are the command line's options, with underscores."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import IO, Any

import polars as pl

from .analysis import Analysis
from .calculators import ANALYZE, COUNTS, EVALUATE, PLAN, RATES, read_study, study_and_analysis, take_in
from .errors import refusal
from .reading.formats.arrays import as_series
from .reading.formats.typed_table import FrameTable
from .reading.names import LABEL_PAIRS
from .reading.options import MOST_GROUP_COLUMNS, MOST_SCORES, ReadOptions
from .reading.proposal.columns import describe
from .reading.proposal.propose import read
from .reading.sources.given import settings_source, sources_of
from .reading.table import DataTable
from .report import Report
from .results import analyse
from .saved.originals import Originals
from .sections import OF_CASES
from .settings import Limits

Values = Any  # a list, a NumPy array, or a pandas or polars Series


def evaluate(
    y_true: Values,
    y_score: Values | Mapping[str, Values],
    *,
    group: Values | Mapping[str, Values] = None,
    split: Values = None,
    weight: Values = None,
    cluster: Values = None,
    count: Values = None,
    **options: object,
) -> Report:
    """Analyse true labels against scores or yes/no predictions, matched by position.

    Args:
        y_true: Each case's label. Give `positive` unless they are 0/1, −1/1, true/false, yes/no or positive/negative.
        y_score: Scores, or booleans or words as predictions. A dict or a data frame gives several, to compare.
        group: Each case's group, such as its site. A dict or a data frame gives several ways of grouping.
        split: Each case's sample. `choose_on` names the one that thresholds are chosen on, and the others are judged.
        weight: Sampling weights.
        cluster: Each row's subject, where a subject has several rows.
        count: How many cases each row stands for.
        **options: Such as `threshold=0.3`, `threshold="youden"`, `prevalence=0.02` or `min_recall=0.9`. Give
            `threshold`, `direction` or `cut` as a dict for each test's own.

    Rows with None or NaN are left out and counted. The inputs are never changed.

    Raises:
        InputError: Its message names the keyword that answers it.
    """
    analysis = replace(EVALUATE.check(options), kinds=ANALYZE.kinds)  # the arrays will name the columns
    limits = Limits.from_environment()
    arrays = [_Array.of("y_true", _name_of(y_true, "label"), y_true)]
    arrays += [
        _Array.of("y_score", name, values) for name, values in _named_in(y_score, "y_score", "score", MOST_SCORES)
    ]
    if group is not None:
        arrays += [
            _Array.of("group", name, values) for name, values in _named_in(group, "group", "group", MOST_GROUP_COLUMNS)
        ]
    for keyword, values in {"split": split, "weight": weight, "cluster": cluster, "count": count}.items():
        if values is not None:
            arrays.append(_Array.of(keyword, _name_of(values, keyword), values))
    rows = len(arrays[0].values)
    for array in arrays:
        if len(array.values) != rows:
            raise refusal(f"It has {len(array.values):,} values, but y_true has {rows:,}.", array.keyword)
    table = FrameTable([array.name for array in arrays], [array.values for array in arrays], limits)
    analysis = _with_roles(analysis, table, arrays)
    study, analysis = study_and_analysis(read(table, "arrays", analysis.of(ReadOptions), limits), analysis)
    return Report(analyse(study, analysis, OF_CASES))


@dataclass(frozen=True)
class _Array:
    keyword: str
    name: str
    values: pl.Series

    @classmethod
    def of(cls, keyword: str, name: str, values: Values) -> "_Array":
        return cls(keyword, name, as_series(values, keyword))


def _named_in(given: Values, keyword: str, noun: str, most: int) -> list[tuple[str, Values]]:
    """The name and the values of one array, or of each in a dict or a data frame."""
    if isinstance(given, pl.DataFrame):
        given = given.to_dict()
    if not isinstance(given, Mapping) and not hasattr(given, "columns"):
        return [(_name_of(given, noun), given)]
    arrays = [(str(name), values) for name, values in given.items()]
    if not 0 < len(arrays) <= most:
        raise refusal(f"Give from 1 to {most} {noun}s.", keyword)
    return arrays


def _name_of(values: object, otherwise: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name.strip() and not name.isdigit() else otherwise


def _with_roles(analysis: Analysis, table: DataTable, arrays: list[_Array]) -> Analysis:
    """With each array's role stated, so that nothing is proposed."""
    roles: dict[str, list[str]] = defaultdict(list)
    order = []
    for array, column in zip(arrays, describe(table), strict=True):
        role = "label_column" if array.keyword == "y_true" else f"{array.keyword}_column"
        if array.keyword == "y_score":
            is_score = array.values.dtype != pl.Boolean and (array.values.dtype.is_numeric() or column.is_numeric)
            role = "score_column" if is_score else "prediction_column"
        roles[role].append(column.reference)
        order.append(role)
    analysis = analysis.changing(**roles).named_in(order)

    has_boolean_test = any(array.keyword == "y_score" and array.values.dtype == pl.Boolean for array in arrays)
    usual_negatives = [negative for _, negative in LABEL_PAIRS]
    # With 0 or “no” as the positive label, True could mean either class, so that is left to be asked.
    is_reversed = any(label.casefold() in usual_negatives for label in analysis.value("positive"))
    if has_boolean_test and arrays[0].values.dtype != pl.Boolean and not is_reversed:
        return analysis.changing(
            predicted_positive=[*analysis.value("predicted_positive"), "true"],
            predicted_negative=[*analysis.value("predicted_negative"), "false"],
        )
    return analysis


def analyze(
    data: str | os.PathLike[str] | IO[Any] | Any, *, settings: str | os.PathLike[str] | None = None, **options: object
) -> Report:
    """Analyse a table of labels and scores.

    Args:
        data: A file's or a folder's path, an open file, or a pandas or polars data frame. A list of them is stacked.
            A .fourfold file brings its own data and settings.
        settings: The path of a saved .toml or .fourfold file, whose settings apply unless `options` overrule them.
        **options: Such as `score_column=["old", "new"]`, `positive="Poor"`, `group_column="site"` or
            `where={"split": "test"}`, and those of `evaluate`. `labels_from` takes what `data` does, but no list.

    Raises:
        InputError: With every doubt about the table, and the keywords that answer them.
    """
    limits = Limits.from_environment()
    given = list(data) if isinstance(data, list | tuple) else [data]
    labels_from = options.get("labels_from")
    sources, options["labels_from"] = sources_of(given, labels_from)
    sources, analysis = take_in(sources, options, limits, settings_source(settings))
    # An open file may be closed or changed by the time that the report is saved.
    has_open_file = any(hasattr(content, "readline") for content in (*given, labels_from))
    originals = None if has_open_file else Originals.of(sources)
    study, analysis = read_study(sources, analysis, limits)
    return Report(replace(analyse(study, analysis, OF_CASES), originals=originals))


def counts(tp: int, fp: int, fn: int, tn: int, **options: object) -> Report:
    """Analyse the four counts of a confusion matrix, with options such as `prevalence=0.02`."""
    return Report(COUNTS.results(COUNTS.check({"tp": tp, "fp": fp, "fn": fn, "tn": tn} | options)))


def rates(**options: object) -> Report:
    """The probability after a test. `to_dict()["post_test"]` has the answer.

    Give `prevalence`, with `sensitivity` and `specificity` or with `lr_positive` and `lr_negative`. Lists of two
    combine two tests.
    """
    return Report(RATES.results(RATES.check(options)))


def plan(**options: object) -> Report:
    """A study's size, from `prevalence` and an aim: `margin`, or `sensitivity_above` and `specificity_above`.

    Give the expected `sensitivity`, `specificity` or both, or `auc`. `to_dict()["cases"]` has the answer.
    """
    return Report(PLAN.results(PLAN.check(options)))
