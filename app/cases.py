"""The cases to analyse, whether they came from arrays, a file or four counts, and the account of how they were read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from itertools import pairwise
from typing import Any, Literal, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .errors import Given, Notice
from .stats.counts import Counts, Floats
from .text import listed, quoted

Side = Literal["positive", "negative", "left out"]
Array = TypeVar("Array", bound=np.ndarray)
LINES_LISTED = 200
BY_COLUMN = "its column"  # in place of a label column, where each class has a column of scores
_FEWEST_ROWS_FOR_POLARS = 50_000


@dataclass(frozen=True)
class LabelCount:
    """A label or a prediction, how many cases have it, and how they count."""

    label: str
    cases: int
    side: Side


def added_up(tallies: Iterable[Iterable[LabelCount]]) -> tuple[LabelCount, ...]:
    """One count for each label and side in several tallies, in the order in which they first appear."""
    cases: Counter[tuple[str, Side]] = Counter()
    for tally in tallies:
        for count in tally:
            cases[count.label, count.side] += count.cases
    return tuple(LabelCount(label, total, side) for (label, side), total in cases.items())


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
    MISSING_SPLIT = "missing_split"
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
    files: tuple[str, ...] = ()  # the file of each of those lines, if there are several
    positives: int | None = None  # among the cases, where their labels are known
    unlabelled: int = 0  # the cases that are in neither class, beside `positives`

    @property
    def negatives(self) -> int:
        return self.cases - (self.positives or 0) - self.unlabelled

    def pooled_with(self, other: "Omission") -> "Omission":
        """One omission for the rows of both, which have the same kind but other columns."""
        positives = None
        if self.positives is not None and other.positives is not None:
            positives = self.positives + other.positives
        places = sorted([*self.places, *other.places])[:LINES_LISTED]
        return replace(
            self,
            column=None,
            rows=self.rows + other.rows,
            cases=self.cases + other.cases,
            lines=tuple(line for _, line in places),
            files=tuple(file for file, _ in places if file),
            positives=positives,
            unlabelled=self.unlabelled + other.unlabelled,
        )

    @property
    def places(self) -> list[tuple[str, int]]:
        """Each listed line, after its file's name. That is empty if there is only one file."""
        return list(zip(self.files or [""] * len(self.lines), self.lines, strict=True))


@dataclass(frozen=True)
class Part:
    """A file, or one sheet of it, that data were read from."""

    file: str
    sheet: str | None = None
    encoding: str | None = None  # of text that is not plain ASCII
    folder: str | None = None  # or the archive, if it is one of several files there

    @property
    def title(self) -> str:
        return f"{self.file}, sheet {quoted(self.sheet)}" if self.sheet else self.file


@dataclass(frozen=True)
class Join:
    """How the labels were found in a file of their own."""

    labels_from: Part
    on: tuple[str, ...]  # the titles of the ID columns. Without any, rows were matched in order.
    unmatched_labels: int  # whose IDs no row has


def sheets_of(parts: Iterable[Part]) -> list[str]:
    return list(dict.fromkeys(part.sheet for part in parts if part.sheet))


def origin_in_words(source: str, parts: Iterable[Part], join: Join | None) -> str:
    """Such as: study.xlsx, sheet “Scores”, with labels from truth.csv."""
    phrases = [source]
    if sheets := sheets_of(parts):
        phrases.append(f"{'sheets' if len(sheets) > 1 else 'sheet'} {quoted(sheets)}")
    if join:
        phrases.append(f"with labels from {join.labels_from.title}")
    return ", ".join(phrases)


@dataclass(frozen=True)
class Summary:
    """How the data were read. Columns are given by their titles."""

    source: str
    label_column: str
    score_columns: tuple[str, ...] = ()
    prediction_columns: tuple[str, ...] = ()
    count_column: str | None = None
    weight_column: str | None = None
    cluster_column: str | None = None
    group_columns: tuple[str, ...] = ()
    split_column: str | None = None
    samples: tuple[str, ...] = ()  # the values of the split column that these rows have
    unlabelled: int = 0  # the cases with no label that are used. They are not among `rows`.
    confidence_column: str | None = None
    unused_columns: tuple[str, ...] = ()
    kept_rows: tuple[str, ...] = ()  # each condition, in words
    labels: tuple[LabelCount, ...] = ()
    predictions: tuple[LabelCount, ...] = ()
    omissions: tuple[Omission, ...] = ()
    header_line: int | None = None
    parts: tuple[Part, ...] = ()
    unread_sheets: tuple[str, ...] = ()
    join: Join | None = None
    has_scores_beyond_limit: bool = False  # such as <0.01, which were read as half or twice the limit
    notices: tuple[Notice, ...] = ()
    understood: Given = field(default_factory=dict)  # the options that state each column's role and each label's side

    @property
    def group_column(self) -> str | None:
        return self.group_columns[0] if self.group_columns else None

    @property
    def sheet(self) -> str | None:
        """The sheets that were read, in words."""
        return listed(sheets_of(self.parts)) or None

    @property
    def origin(self) -> str:
        """The source, with its sheets and any file of labels."""
        return origin_in_words(self.source, self.parts, self.join)

    def named(self, side: Side) -> list[str]:
        """The labels on one side."""
        return [count.label for count in self.labels if count.side == side]

    @property
    def rows(self) -> int:
        """The cases used, which are more than the rows where there is a count column."""
        return sum(count.cases for count in self.labels if count.side != "left out")

    @property
    def positives(self) -> int:
        return sum(count.cases for count in self.labels if count.side == "positive")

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
    """One test's result in each row. A yes/no prediction is a score of 1 or 0."""

    name: str
    values: Floats
    is_prediction: bool = False
    reference: str = ""  # what an option must say to mean its column


@dataclass(frozen=True)
class Grouping:
    """The division of the rows into groups."""

    column: str  # its title
    codes: NDArray[np.uint16]  # each row's place in `names`
    names: tuple[str, ...]  # in natural order
    left_out: tuple[int, ...]  # each group's cases that are not used
    dates: tuple[date | None, ...] | None  # if the names are dates
    derivation_place: int | None = None  # of the split column: the one group whose rows are held apart


@dataclass(frozen=True)
class Cases:
    """Arrays with one entry for each row that is judged. With a split, those are the validation rows."""

    truth: NDArray[np.bool_]
    scores: tuple[Score, ...]
    count: Floats | None = None  # how many cases a row stands for
    weight: Floats | None = None  # the sampling weight of each of them
    cluster: NDArray[np.intp] | None = None  # the subject's number
    groupings: tuple[Grouping, ...] = ()
    summary: Summary | None = None  # None for four counts
    samples: Grouping | None = None  # by the split column
    derivation: "Cases | None" = None
    unlabelled: "Cases | None" = None  # with the same groups. Their `truth` is all true, and means nothing.

    @classmethod
    def of_counts(cls, counts: Counts[int]) -> "Cases":
        """A row for each of TP, FP, FN and TN that is not 0."""
        truth = np.array([True, False, True, False])
        predicted = Score("the test", np.array([1.0, 1.0, 0.0, 0.0]), is_prediction=True)
        count = np.array(list(counts), float)
        return cls(truth, (predicted,), count).taking(np.flatnonzero(count))

    def taking(self, rows: np.ndarray | slice) -> "Cases":
        """Some of the rows, without the groups and the summary."""
        return Cases(
            truth=self.truth[rows],
            scores=tuple(replace(score, values=score.values[rows]) for score in self.scores),
            count=None if self.count is None else self.count[rows],
            weight=None if self.weight is None else self.weight[rows],
            cluster=None if self.cluster is None else self.cluster[rows],
        )

    def with_unlabelled(self) -> "Cases":
        """Every row that has a result, with its sample, for figures that no label affects."""
        derivation = self.derivation.with_unlabelled() if self.derivation else None
        if not self.unlabelled:
            return replace(self, groupings=(), derivation=derivation)
        others = self.unlabelled

        def joined(own: Any, theirs: Any) -> Any:
            return None if own is None else np.concatenate([own, theirs])

        scores = zip(self.scores, others.scores, strict=True)
        samples = None
        if self.samples and others.samples:
            samples = replace(self.samples, codes=joined(self.samples.codes, others.samples.codes))
        return Cases(
            truth=joined(self.truth, others.truth),
            scores=tuple(replace(own, values=joined(own.values, theirs.values)) for own, theirs in scores),
            count=joined(self.count, others.count),
            weight=joined(self.weight, others.weight),
            cluster=joined(self.cluster, others.cluster),
            samples=samples,
            derivation=derivation,
        )

    def by_group(self, grouping: Grouping) -> list["Cases"]:
        """The cases of each group, in the order of their names."""
        codes = grouping.codes
        ordered = self.taking(np.argsort(codes, kind="stable"))  # for small whole numbers, a radix sort
        ends = np.cumsum(np.bincount(codes, minlength=len(grouping.names)))
        return [ordered.taking(slice(start, end)) for start, end in pairwise([0, *ends])]


def kept(values: Array, mask: NDArray[np.bool_]) -> Array:
    """values[mask]. On millions of rows polars does it several times as fast."""
    if len(mask) < _FEWEST_ROWS_FOR_POLARS:
        return values[mask]  # type: ignore[return-value]
    return pl.Series(values).filter(pl.Series(mask)).to_numpy()  # type: ignore[return-value]
