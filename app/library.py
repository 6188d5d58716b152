"""Fourfold's public functions. Their keywords are the command line's options, with underscores."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import polars as pl

from .calculators import ANALYZE, COUNTS, EVALUATE, PLAN, RATES, study_of
from .errors import refusal
from .reading.formats.arrays import as_series
from .reading.formats.sources import open_file, open_frame
from .reading.formats.typed_table import FrameTable
from .reading.names import LABEL_PAIRS
from .reading.options import MOST_SCORES, ReadOptions
from .reading.proposal.columns import describe
from .reading.table import Table
from .report import Report, analyse
from .sections import ANALYSES
from .settings import Limits

Values = Any  # a list, a NumPy array, or a pandas or polars Series


def evaluate(
    y_true: Values,
    y_score: Values | Mapping[str, Values],
    *,
    group: Values = None,
    weight: Values = None,
    cluster: Values = None,
    count: Values = None,
    **options: object,
) -> Report:
    """Analyse true labels against scores or yes/no predictions, matched by position.

    Args:
        y_true: Each case's label. Give `positive` unless they are 0/1, −1/1, true/false, yes/no or positive/negative.
        y_score: Scores, or booleans or words as predictions. A dict or a data frame gives several, to compare.
        group: Each case's group, such as its site.
        weight: Sampling weights.
        cluster: Each row's subject, where a subject has several rows.
        count: How many cases each row stands for.
        **options: Such as `threshold=0.3`, `threshold="youden"`, `prevalence=0.02` or `min_recall=0.9`.

    Rows with None or NaN are left out and counted. The inputs are never changed.

    Raises:
        InputError: Its message names the keyword that answers it.
    """
    checked, limits = EVALUATE.check(options), Limits.from_environment()
    if isinstance(y_score, pl.DataFrame):
        y_score = y_score.to_dict()
    is_several = isinstance(y_score, Mapping) or hasattr(y_score, "columns")
    tests = (
        [(str(name), values) for name, values in y_score.items()]
        if is_several
        else [(_name_of(y_score, "score"), y_score)]
    )
    if not 0 < len(tests) <= MOST_SCORES:
        raise refusal(f"Give from 1 to {MOST_SCORES} scores.", "y_score")
    roles = {"group": group, "weight": weight, "cluster": cluster, "count": count}
    given = [("y_true", _name_of(y_true, "label"), y_true), *(("y_score", *test) for test in tests)]
    given += [(role, _name_of(values, role), values) for role, values in roles.items() if values is not None]
    columns = [as_series(values, keyword) for keyword, _, values in given]
    for (keyword, _, _), column in zip(given, columns, strict=True):
        if len(column) != len(columns[0]):
            raise refusal(f"It has {len(column):,} values, but y_true has {len(columns[0]):,}.", keyword)
    table = FrameTable([name for _, name, _ in given], columns, limits)
    reading = _stated_roles(table, [keyword for keyword, _, _ in given], columns, checked.of(ReadOptions))
    return analyse(study_of(lambda: table, "arrays", reading, checked, limits), checked, ANALYSES)


def _name_of(values: object, otherwise: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name.strip() and not name.isdigit() else otherwise


def _stated_roles(table: Table, keywords: list[str], columns: list[pl.Series], reading: ReadOptions) -> ReadOptions:
    described = describe(table)
    tests = [
        (column, one) for keyword, column, one in zip(keywords, columns, described, strict=True) if keyword == "y_score"
    ]
    verdicts = [
        one for column, one in tests if column.dtype == pl.Boolean or not (column.dtype.is_numeric() or one.is_numeric)
    ]
    # With 0 or “no” as the positive label, True could mean either class, so that is left to be asked.
    is_reversed = any(text.casefold() in (pair[1] for pair in LABEL_PAIRS) for text in reading.positive)
    if any(column.dtype == pl.Boolean for column, _ in tests) and columns[0].dtype != pl.Boolean and not is_reversed:
        reading = replace(
            reading,
            predicted_positive=(*reading.predicted_positive, "true"),
            predicted_negative=(*reading.predicted_negative, "false"),
        )
    others: dict[str, Any] = {
        f"{keyword}_column": one.reference
        for keyword, one in zip(keywords, described, strict=True)
        if keyword[:2] != "y_"
    }
    return replace(
        reading,
        label_column=described[0].reference,
        score_column=tuple(one.reference for _, one in tests if one not in verdicts),
        prediction_column=tuple(one.reference for one in verdicts),
        **others,
    )


def analyze(data: str | os.PathLike[str] | IO[Any] | Any, **options: object) -> Report:
    """Analyse a table of labels and scores.

    Args:
        data: A path, an open file, or a pandas or polars data frame.
        **options: Such as `score_column=["old", "new"]`, `positive="Poor"`, `group_column="site"` or
            `where={"split": "test"}`, and those of `evaluate`.

    Raises:
        InputError: With every doubt about the table, and the keywords that answer them.
    """
    if isinstance(where := options.get("where"), Mapping):
        options["where"] = [
            f"{name}={one}"
            for name, kept in where.items()
            for one in (kept if isinstance(kept, list | tuple | set) else [kept])
        ]
    checked, limits = ANALYZE.check(options), Limits.from_environment()
    reading = checked.of(ReadOptions)
    with contextlib.ExitStack() as stack:
        if isinstance(data, str | os.PathLike):
            data = stack.enter_context(Path(data).expanduser().open("rb"))
        if hasattr(data, "readline"):
            name = Path(name).name if isinstance(name := getattr(data, "name", None), str) else "a file"
            study = study_of(
                lambda: open_file(data, reading, limits),
                name.replace("<stdin>", "standard input"),
                reading,
                checked,
                limits,
            )
        elif isinstance(data, pl.DataFrame | pl.LazyFrame | dict) or (
            hasattr(data, "iloc") and hasattr(data, "columns")
        ):
            study = study_of(lambda: open_frame(data, limits), "a data frame", reading, checked, limits)
        else:
            raise refusal(
                f"Give a path, an open file or a data frame, not {type(data).__name__}. For arrays, use evaluate."
            )
    return analyse(study, checked, ANALYSES)


def counts(tp: int, fp: int, fn: int, tn: int, **options: object) -> Report:
    """Analyse the four counts of a confusion matrix, with options such as `prevalence=0.02`."""
    return COUNTS.report(COUNTS.check({"tp": tp, "fp": fp, "fn": fn, "tn": tn} | options))


def rates(**options: object) -> Report:
    """The probability after a test. `to_dict()["post_test"]` has the answer.

    Give `prevalence`, with `sensitivity` and `specificity` or with `lr_positive` and `lr_negative`. Lists of two
    combine two tests.
    """
    return RATES.report(RATES.check(options))


def plan(**options: object) -> Report:
    """A study's size, from `prevalence` and an aim: `margin`, or `sensitivity_above` and `specificity_above`.

    Give the expected `sensitivity`, `specificity` or both, or `auc`. `to_dict()["cases"]` has the answer.
    """
    return PLAN.report(PLAN.check(options))
