"""The cases to analyse, whether they came from arrays, a file or four counts, and the account of how they were read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import Any, Literal, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .errors import Notice
from .stats.counts import Counts, Floats
from .text import listed, quoted

Side = Literal["positive", "negative", "left out"]
Array = TypeVar("Array", bound=np.ndarray)
LINES_LISTED = 200
BY_COLUMN = "its column"  # in place of a label column, where each class has a column of scores


@dataclass(frozen=True)
class LabelCount:
    label: str
    cases: int
    side: Side


class OmissionKind(StrEnum):
    """Why rows were left out. JSON has these values."""

    CLOSING = "closing"  # a total or a note below the table
    HIDDEN = "hidden"  # in a workbook
    NOT_KEPT = "not_kept"  # by `where`
    RAGGED = "ragged"  # with too few or too many fields
    UNREADABLE_SCORE = "unreadable_score"
    UNREADABLE_COUNT = "unreadable_count"
    UNREADABLE_WEIGHT = "unreadable_weight"
    MISSING_LABEL = "missing_label"
    MISSING_SCORE = "missing_score"
    MISSING_PREDICTION = "missing_prediction"
    MISSING_COUNT = "missing_count"
    MISSING_WEIGHT = "missing_weight"
    ZERO_WEIGHT = "zero_weight"
    IGNORED_LABEL = "ignored_label"
    IGNORED_PREDICTION = "ignored_prediction"  # an inconclusive result

    @property
    def is_incomplete(self) -> bool:
        """Whether the case lacks a value that the analysis needs."""
        return self in (
            OmissionKind.MISSING_LABEL,
            OmissionKind.MISSING_SCORE,
            OmissionKind.MISSING_PREDICTION,
            OmissionKind.MISSING_COUNT,
            OmissionKind.MISSING_WEIGHT,
            OmissionKind.IGNORED_PREDICTION,
        )


@dataclass(frozen=True)
class Omission:
    """The rows that were left out for one cause."""

    kind: OmissionKind
    column: str | None  # the title of the column that caused it, unless the whole row did
    reason: str  # only for people to read: code goes by `kind`
    rows: int
    cases: int  # differs from rows only with a count column
    lines: tuple[int, ...]  # the first few
    positives: int | None = None  # among the cases, where their labels are known

    def pooled_with(self, other: "Omission") -> "Omission":
        """One omission for the rows of both, which have the same kind but other columns."""
        positives = None
        if self.positives is not None and other.positives is not None:
            positives = self.positives + other.positives
        lines = tuple(sorted(self.lines + other.lines)[:LINES_LISTED])
        return Omission(
            self.kind, None, self.reason, self.rows + other.rows, self.cases + other.cases, lines, positives
        )


@dataclass(frozen=True)
class Summary:
    source: str
    label_column: str
    score_columns: tuple[str, ...] = ()
    prediction_columns: tuple[str, ...] = ()
    count_column: str | None = None
    weight_column: str | None = None
    cluster_column: str | None = None
    group_column: str | None = None
    confidence_column: str | None = None
    unused_columns: tuple[str, ...] = ()
    kept_rows: tuple[str, ...] = ()  # each condition, in words
    labels: tuple[LabelCount, ...] = ()
    predictions: tuple[LabelCount, ...] = ()
    omissions: tuple[Omission, ...] = ()
    header_line: int | None = None
    sheet: str | None = None
    notices: tuple[Notice, ...] = ()

    def named(self, side: Side) -> list[str]:
        return [label.label for label in self.labels if label.side == side]

    @property
    def rows(self) -> int:
        return sum(label.cases for label in self.labels if label.side != "left out")

    @property
    def positives(self) -> int:
        return sum(label.cases for label in self.labels if label.side == "positive")

    @property
    def left_out(self) -> int:
        return sum(omission.cases for omission in self.omissions)

    @property
    def pooled_omissions(self) -> list[Omission]:
        """The omissions to list where columns are not named, so that no reason is given twice."""
        pooled: dict[str, Omission] = {}
        for omission in self.omissions:
            earlier = pooled.get(omission.reason)
            pooled[omission.reason] = earlier.pooled_with(omission) if earlier else omission
        return list(pooled.values())


@dataclass(frozen=True)
class Score:
    """A yes/no prediction is a score of 1 or 0."""

    name: str
    values: Floats
    is_prediction: bool = False
    reference: str = ""  # what an option must say to mean its column


@dataclass(frozen=True)
class Grouping:
    codes: NDArray[np.uint16]
    names: tuple[str, ...]  # in natural order
    left_out: tuple[int, ...]
    dates: tuple[date | None, ...] | None  # if the names are dates


@dataclass(frozen=True)
class Cases:
    """Arrays with one entry for each row."""

    truth: NDArray[np.bool_]
    scores: tuple[Score, ...]
    count: Floats | None = None  # how many cases a row stands for
    weight: Floats | None = None  # the sampling weight of each of them
    cluster: NDArray[np.intp] | None = None  # the subject's number
    groups: Grouping | None = None
    summary: Summary | None = None  # None for four counts

    @classmethod
    def of_counts(cls, counts: Counts[int]) -> "Cases":
        predicted = Score("the test", np.array([1.0, 1, 0, 0]), is_prediction=True)
        cells = cls(np.array([True, False, True, False]), (predicted,), np.array(list(counts), float))
        return cells.taking(np.flatnonzero(list(counts)))

    def taking(self, rows: np.ndarray | slice) -> "Cases":
        def part(array: Array | None) -> Array | None:
            return None if array is None else array[rows]  # type: ignore[return-value]

        scores = tuple(replace(score, values=score.values[rows]) for score in self.scores)
        return Cases(self.truth[rows], scores, part(self.count), part(self.weight), part(self.cluster))

    def by_group(self) -> list["Cases"]:
        if self.groups is None:
            return []
        codes = self.groups.codes
        ordered = self.taking(np.argsort(codes, kind="stable"))  # for small whole numbers, a radix sort
        ends = np.cumsum(np.bincount(codes, minlength=len(self.groups.names)))
        return [ordered.taking(slice(start, end)) for start, end in zip((0, *ends), ends, strict=False)]


def stacked(parts: Sequence[Cases], names: Sequence[str]) -> Cases:
    """Several files' cases, read alike, with each file as a group. No subject is in two of them."""
    summaries = [part.summary for part in parts if part.summary]

    def joined(arrays: Sequence[np.ndarray | None]) -> Any:
        return None if arrays[0] is None else np.concatenate([one for one in arrays if one is not None])

    def added(kind: str) -> tuple[LabelCount, ...]:
        cases: Counter[tuple[str, Side]] = Counter()
        for one in (one for summary in summaries for one in getattr(summary, kind)):
            cases[one.label, one.side] += one.cases
        return tuple(LabelCount(label, number, side) for (label, side), number in cases.items())

    summary = replace(
        summaries[0],
        source=listed(names),
        group_column="file",
        labels=added("labels"),
        predictions=added("predictions"),
        omissions=tuple(
            replace(one, reason=f"{one.reason}, in {quoted(name)}")
            for name, each in zip(names, summaries, strict=True)
            for one in each.omissions
        ),
        notices=tuple(
            replace(one, message=f"In {quoted(name)}: {one.message}")
            for name, each in zip(names, summaries, strict=True)
            for one in each.notices
        ),
    )
    codes = np.repeat(np.arange(len(parts), dtype=np.uint16), [len(part.truth) for part in parts])
    return Cases(
        joined([part.truth for part in parts]),
        tuple(
            replace(score, values=joined([part.scores[index].values for part in parts]))
            for index, score in enumerate(parts[0].scores)
        ),
        joined([part.count for part in parts]),
        joined([part.weight for part in parts]),
        joined(
            [None if part.cluster is None else part.cluster * len(parts) + place for place, part in enumerate(parts)]
        ),
        Grouping(codes, tuple(names), tuple(each.left_out for each in summaries), None),
        summary,
    )


def kept(values: Array, mask: NDArray[np.bool_]) -> Array:
    """values[mask]. On millions of rows polars does it several times as fast."""
    if len(mask) < 50_000:
        return values[mask]  # type: ignore[return-value]
    return pl.Series(values).filter(pl.Series(mask)).to_numpy()  # type: ignore[return-value]
