"""The doubt about rows that have a result and no label."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...errors import Answer, Problem
from ...stats.counts import Floats
from ...stats.estimate import exact_text
from ...stats.labelled_share import LabelledShare
from ...text import quoted
from ..options import BY_CLASS, BY_RESULT
from .columns import DataColumn
from .rows import Rows
from .sorting import Sorting

ANSWERS = {
    BY_RESULT: (
        "They were picked at random, or by the test's result, as when all who test positive get the biopsy and only"
        " some of the rest do. Correct the figures, so that they describe all the rows"
    ),
    BY_CLASS: (
        "They are a set of their own, as when an LLM judge is checked on a test set and then grades fresh output."
        " Estimate how many of the rows with no label are truly positive"
    ),
    "leave-out": "Only they matter. Leave the others out",
}
_FEWEST_CASES = 20
_UNLIKELY = 0.01
_MOST_ROWS_TESTED = 100_000  # of the labelled, and again of the others


def about_unlabelled(rows: Rows, sorting: Sorting) -> Iterator[Problem]:
    """How the labelled rows were picked, if leaving out the others could mislead."""
    if rows.options.unlabelled or not len(sorting.unlabelled):
        return
    unlabelled = _with_every_result(rows, sorting)
    without_label = _cases_in(rows, unlabelled)
    if without_label < _FEWEST_CASES:
        return
    both = _BothKinds(rows, sorting, np.flatnonzero(rows.mask), unlabelled)
    with_label = _cases_in(rows, both.labelled)
    imbalance = next(filter(None, map(both.imbalance, rows.roles.tests)), None)
    if not imbalance and without_label <= with_label:
        return
    sentences = [f"{without_label:,} of the {with_label + without_label:,} cases have a result but no true label."]
    if imbalance:
        sentences.append(
            f"{imbalance} Using only the labelled rows could make the test look better or worse than it is."
        )
    sentences.append("How were the rows that do have a label picked?")
    answers = [Answer(text, {"unlabelled": (value,)}) for value, text in ANSWERS.items()]
    yield Problem(" ".join(sentences), "unlabelled", answers)


def _with_every_result(rows: Rows, sorting: Sorting) -> np.ndarray:
    """The rows with no label that could be used."""
    usable = sorting.unlabelled
    for column, numbers in rows.numbers.items():
        values = numbers.values[usable]
        usable = usable[np.isfinite(values) if column in rows.score_columns else values > 0]  # or a count or a weight
    for column, sides in sorting.verdicts.items():
        usable = usable[~rows.categories(column).mask([None, *sides.named("left out")])[usable]]
    return usable


def _cases_in(rows: Rows, some: np.ndarray) -> int:
    return len(some) if rows.count is None else int(rows.count[some].sum())


@dataclass(frozen=True)
class _BothKinds:
    """The numbers of the rows with a label, and of those without."""

    rows: Rows
    sorting: Sorting
    labelled: np.ndarray
    unlabelled: np.ndarray

    def imbalance(self, test: DataColumn) -> str | None:
        """A sentence on how the labelled share differs by a test's result, if it clearly does."""
        values = self._values(test)
        share = self._thinned_share(values)
        change = share.clearest_change()
        if not change or share.p() >= _UNLIKELY:
            return None
        is_high = values >= change.score
        high, low = "positive", "negative"
        if test in self.rows.numbers:
            high, low = f"{exact_text(change.score)} or more", "lower"
        return (
            f"There is a label for {self._share_in_words(is_high)} where {quoted(test.title)} is {high},"
            f" but for {self._share_in_words(~is_high)} where it is {low}."
        )

    def _values(self, test: DataColumn) -> Floats:
        if test in self.rows.numbers:
            return self.rows.numbers[test].values
        return self.rows.categories(test).mask(self.sorting.verdicts[test].named("positive")).astype(np.float64)

    def _thinned_share(self, values: Floats) -> LabelledShare:
        labelled, unlabelled = (
            some[:: len(some) // _MOST_ROWS_TESTED + 1] for some in (self.labelled, self.unlabelled)
        )
        tested = np.concatenate([labelled, unlabelled])
        count = np.ones(len(tested)) if self.rows.count is None else self.rows.count[tested]
        return LabelledShare.of(values[tested], np.arange(len(tested)) < len(labelled), count)

    def _share_in_words(self, is_among: NDArray[np.bool_]) -> str:
        labelled = _cases_in(self.rows, self.labelled[is_among[self.labelled]])
        cases = labelled + _cases_in(self.rows, self.unlabelled[is_among[self.unlabelled]])
        if labelled == cases:
            return f"all of the {cases:,}"
        if not labelled:
            return f"none of the {cases:,}"
        return f"{labelled:,} of the {cases:,} ({labelled / cases:.1%})"
