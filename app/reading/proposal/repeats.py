"""A column's repeated values, and what their labels and their numbers show about them."""

from collections.abc import Sequence
from functools import cached_property
from math import log, sqrt

import numpy as np
import polars as pl

from ..formats.cells import as_strings
from .categories import are_missing
from .columns import DataColumn
from .id_suspects import FEWEST_IDS, is_known_as_id
from .rows import Rows
from .sides import likeness

# How often unrelated labels may be as consistent, for a column that is known as an ID and for any other.
_MOST_CHANCE_FOR_ID = 0.01
_MOST_CHANCE = 1e-4
_RELATED_Z = 3
_EVEN_SHARE = 0.8  # of the values, which must occur equally often for the repeats to look planned
_FEWEST_UNEVEN_IDS = 30
_LARGEST_SHARE = 0.1  # of the rows, for one ID
_FEWEST_SWITCHES = 4
_FILLED_SHARE = 0.8  # a test may lack some of the cases
_EQUAL_SHARE = 0.95


class Repeats:
    """The rows in use that have a value in a column, where some values occur again."""

    def __init__(self, rows: Rows, column: DataColumn, values: pl.Series) -> None:
        """`values` has the column's cells in the rows in use."""
        self.column = column
        self._rows = rows
        is_known = ~are_missing(values)
        self._values = values.filter(is_known)
        self._places = np.flatnonzero(rows.mask)[is_known]
        self._ids = _numbered(self._values.hash().to_numpy())
        self.sizes = np.bincount(self._ids)  # how many rows have each value

    @classmethod
    def find(cls, rows: Rows, column: DataColumn, cells: pl.Series) -> "Repeats | None":
        """The repeats in a whole column, or None if it has none."""
        values = cells.filter(rows.mask) if len(rows.dropped) else cells
        if not values.dtype.is_numeric():
            values = as_strings(values).str.strip_chars()
        # Sorting hashes is several times as quick as counting the values.
        hashes = np.sort(values.hash().to_numpy())
        if not (hashes[1:] == hashes[:-1]).any():
            return None
        repeats = cls(rows, column, values)
        return repeats if len(repeats.sizes) < repeats.height else None

    @property
    def height(self) -> int:
        return len(self._ids)

    @cached_property
    def _labels(self) -> np.ndarray:
        """A number for each row's label. Without a label column, all are the same."""
        column = self._rows.roles.first("label_column")
        if not column:
            return np.zeros(self.height, np.intp)
        labels = self._rows.categories(column)
        number_of_code = _numbered(np.array([likeness(name or "") for name in labels.names]))
        numbers: np.ndarray = number_of_code[labels.codes[self._places]]
        return numbers

    @cached_property
    def _label_of_id(self) -> np.ndarray:
        """The label of one of each value's rows."""
        labels = np.zeros(len(self.sizes), np.intp)
        labels[self._ids] = self._labels
        return labels

    @cached_property
    def _has_one_label_each(self) -> bool:
        return bool((self._label_of_id[self._ids] == self._labels).all())

    @cached_property
    def _label_shares(self) -> np.ndarray:
        return np.bincount(self._labels) / self.height

    @cached_property
    def are_same_cases(self) -> bool:
        """Whether the values are IDs that always have the same label, as they would not by chance."""
        if not self._has_one_label_each:
            return False
        if is_known_as_id(self._rows, self.column):
            return self._log_chance() < log(_MOST_CHANCE_FOR_ID)
        return self._log_chance() < log(_MOST_CHANCE / len(self._rows.roles.spare)) and self._look_like_ids()

    def _log_chance(self) -> float:
        """The log of the chance that each value has one label, if labels fall at random."""
        sizes, times = np.unique(self.sizes, return_counts=True)
        log_shares = np.log(self._label_shares[self._label_shares > 0])
        return float(times @ np.logaddexp.reduce(np.outer(sizes, log_shares), axis=1))

    def _look_like_ids(self) -> bool:
        """Whether the values are unlike kinds of the label, such as diagnoses, and unlike a measurement of it."""
        values = len(self.sizes)
        if values < FEWEST_IDS or self.sizes.max() > _LARGEST_SHARE * self.height:
            return False
        if np.bincount(self.sizes)[2:].max() >= _EVEN_SHARE * values:
            return True
        if values < max(_FEWEST_UNEVEN_IDS, sqrt(self.height)):
            return False
        return not (self.column.is_numeric and self._labels_follow_the_values())

    def _labels_follow_the_values(self) -> bool:
        """Whether neighbouring numbers have the same label too, so that it is no surprise if equal ones do."""
        numbers = np.zeros(len(self.sizes))
        numbers[self._ids] = self._values.cast(pl.Float64, strict=False).to_numpy()
        is_repeated = self.sizes > 1
        in_order = self._label_of_id[is_repeated][np.argsort(numbers[is_repeated])]
        switches = np.count_nonzero(np.diff(in_order))
        shares = np.bincount(in_order) / len(in_order)
        switches_by_chance = len(in_order) * (1 - float(shares @ shares))
        return bool(switches < max(_FEWEST_SWITCHES, switches_by_chance / 2))

    @property
    def have_unrelated_labels(self) -> bool:
        """Whether two rows with one value differ in their labels, and about as often as any two rows."""
        if self._has_one_label_each:
            return False
        _, alike = np.unique(self._keys([self._labels]), return_counts=True)
        pairs = _pairs(self.sizes)
        chance = float(self._label_shares @ self._label_shares)
        return _pairs(alike) - pairs * chance < _RELATED_Z * sqrt(pairs * chance * (1 - chance))

    def repeat_within(self, groupings: Sequence[np.ndarray]) -> bool:
        """Whether a value repeats even among the rows that share their codes in some other columns."""
        keys = self._keys([codes[self._places] for codes in groupings])
        return bool(keys.max() + 1 < self.height)

    def lie_across(self, codes: np.ndarray) -> bool:
        """Whether any value occurs with two of another column's codes."""
        return bool(self._keys([codes[self._places]]).max() + 1 > len(self.sizes))

    def start_again_in(self, codes: np.ndarray) -> bool:
        """Whether another column divides the rows into runs, as files do, and no value repeats within one."""
        own_codes = codes[self._places]
        runs = 1 + np.count_nonzero(own_codes[1:] != own_codes[:-1])
        return runs == np.count_nonzero(np.bincount(own_codes)) and not self.repeat_within([codes])

    def occur_for_each(self, codes: np.ndarray, within: Sequence[np.ndarray]) -> bool:
        """Whether the cases that repeat within some groupings occur equally often with each code of another column."""
        cases = self._keys([grouping[self._places] for grouping in within])
        is_repeated = np.bincount(cases)[cases] > 1
        cases = cases[is_repeated]
        own_codes = codes[self._places][is_repeated]
        kinds = np.count_nonzero(np.bincount(own_codes))
        if kinds < 2:
            return False
        _, cell_sizes = np.unique(_paired(cases, own_codes), return_counts=True)
        possible_cells = np.count_nonzero(np.bincount(cases)) * kinds
        is_filled = len(cell_sizes) >= _FILLED_SHARE * possible_cells
        return bool(is_filled and np.bincount(cell_sizes).max() >= _EQUAL_SHARE * len(cell_sizes))

    def _keys(self, others: Sequence[np.ndarray]) -> np.ndarray:
        """A number from 0 for each combination of a value with other codes."""
        keys = self._ids
        for codes in others:
            keys = _numbered(_paired(keys, codes))
        return keys


def _numbered(values: np.ndarray) -> np.ndarray:
    """Each value's place among the different ones."""
    return np.unique(values, return_inverse=True)[1]


def _paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A different number for each pair of codes."""
    pairs: np.ndarray = first * (int(second.max()) + 1) + second.astype(np.intp)
    return pairs


def _pairs(sizes: np.ndarray) -> float:
    """How many pairs of rows lie within sets of these sizes."""
    return float(sizes @ (sizes - 1)) / 2
