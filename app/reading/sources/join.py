"""The data's columns, and beside them those of a file of labels. It has a row for each row of the data."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ...cases import Join
from ...errors import BadLine, Problem, refusal
from ...text import clipped, quoted
from ..formats.cells import as_strings, as_text
from ..table import NO_ROWS, DataTable, Loaded, Measurements, Provenance, Wanted
from .keys import (
    Key,
    answer_with_key,
    ask_for_key,
    has_one_name,
    only_counts_rows,
    possible_keys,
    stated_keys,
    title_of,
)
from .matching import Matches, first_ids, match_by_id, match_in_order
from .sheets import in_file, naming


class JoinedTable(DataTable):
    def __init__(self, data: DataTable, labels: DataTable, join_on: Sequence[str], source: str) -> None:
        self._data = data
        self._labels = labels
        self._labels_title = labels.parts[0].title
        self._source = source
        self._keys = stated_keys(join_on, data, labels)
        # By this table's index, each column's index in its own table. The labels' IDs would only repeat the data's.
        self._in_data = {index: index for index in range(len(data.names))}
        repeated = {key.in_labels for key in self._keys}
        kept = [index for index in range(labels.first_position, len(labels.names)) if index not in repeated]
        self._in_labels = dict(enumerate(kept, len(data.names)))

        self.names = [*data.names, *(labels.names[index] for index in kept)]
        self.is_all_sampled = data.is_all_sampled and labels.is_all_sampled
        self.is_sampled_throughout = data.is_sampled_throughout
        self.header_line = data.header_line
        self.separator = data.separator
        self.first_position = data.first_position
        self.parts = data.parts
        self.sheets = data.sheets
        hidden_labels = {index for index, own in self._in_labels.items() if own in labels.hidden_columns}
        self.hidden_columns = data.hidden_columns | hidden_labels

        self._matches = self._match()
        on = tuple(title_of(data, key.in_data) for key in self._keys)
        self.join = Join(labels.parts[0], on, self._matches.unmatched_labels)

    def _match(self) -> Matches:
        if not self._keys:
            data, labels = self._read_keys([Key(self._data.plain_column, self._labels.plain_column)])
            matches = match_in_order(data, labels, titles=(self._source, self._labels_title))
            self._refuse_another_order(matches)
            return matches
        data_ids, label_ids = self._read_keys(self._keys)
        matches = match_by_id(data_ids, label_ids, [(key.in_data, key.in_labels) for key in self._keys])
        if matches.label_rows.null_count() == data_ids.height:
            key = self._keys[0]
            message = (
                f"No row has a match: the data have IDs such as {first_ids(data_ids, key.in_data)}, and"
                f" {quoted(self._labels_title)} has {first_ids(label_ids, key.in_labels)}."
                " Write them alike in both files, or choose another way."
            )
            raise ask_for_key(message, self._data, self._labels, failed=self._keys)
        return matches

    def _read_keys(self, keys: Sequence[Key]) -> tuple[Loaded, Loaded]:
        data_ids = self._data.read(Wanted(ids=list({key.in_data for key in keys})))
        with naming(self._labels_title):
            return data_ids, self._labels.read(Wanted(ids=list({key.in_labels for key in keys})))

    def _refuse_another_order(self, in_order: Matches) -> None:
        """Rows that are said to be in the same order are not, if they have just the same IDs in another."""
        for key in possible_keys(self._data, self._labels):
            if not has_one_name(key, self._data, self._labels) and only_counts_rows(key, self._data, self._labels):
                continue
            by_id = match_by_id(*self._read_keys([key]), [(key.in_data, key.in_labels)])
            are_same_ids = by_id.label_rows.null_count() == in_order.label_rows.null_count() and not len(by_id.repeats)
            if are_same_ids and not by_id.unmatched_labels and not by_id.label_rows.equals(in_order.label_rows):
                title = quoted(title_of(self._data, key.in_data))
                answer = answer_with_key(key, self._data, self._labels, is_likely=True)
                raise refusal(f"Both files have the same values of {title}, but in another order.", "join_on", [answer])

    def provenance(self, index: int) -> Provenance:
        if index in self._in_labels:
            return Provenance.LABELS_FILE
        if any(key.in_data == index for key in self._keys):
            return Provenance.JOIN_KEY
        return self._data.provenance(index)

    def doubts_about(self, indices: Collection[int]) -> list[Problem]:
        of_data = {index for index in indices if index in self._in_data} | {key.in_data for key in self._keys}
        of_labels = {self._in_labels[index] for index in indices if index in self._in_labels}
        about_labels = [in_file(doubt, self._labels_title) for doubt in self._labels.doubts_about(of_labels)]
        return self._data.doubts_about(of_data) or about_labels

    def sample(self, index: int) -> list[str]:
        if index in self._in_data:
            return self._data.sample(index)
        return self._labels.sample(self._in_labels[index])

    def read(self, wanted: Wanted) -> Loaded:
        of_data = wanted.renumbered(self._in_data)
        data = self._data.read(of_data if of_data.indices else Wanted(ids=[self._data.plain_column]))
        of_labels = wanted.renumbered(self._in_labels)
        if not of_labels.indices:
            return data
        with naming(self._labels_title):
            labels = self._labels.read(of_labels)

        label_rows = self._matches.label_rows
        columns = dict(data.columns)
        numbers = dict(data.numbers)
        for index, own in self._in_labels.items():
            if own in labels.columns:
                columns[index] = labels.columns[own].gather(label_rows)
            elif own in labels.numbers:
                numbers[index] = self._gathered(labels.numbers[own])

        def text_of(row: int) -> str:
            label_row = label_rows[row]
            text = data.text_of(row).strip()
            return text if label_row is None else f"{text} + {labels.text_of(label_row).strip()}"

        doubts = [in_file(doubt, self._labels_title) for doubt in labels.doubts]
        return replace(
            data,
            columns=columns,
            numbers=numbers,
            text_of=text_of,
            ragged=np.union1d(data.ragged, self._rows_matching(labels.ragged)),
            hidden=np.union1d(data.hidden, self._rows_matching(labels.hidden)),
            doubts=[*data.doubts, *doubts, *self._contradictions(labels)],
        )

    def _rows_matching(self, label_rows: np.ndarray) -> np.ndarray:
        """The rows of the data whose match is among these."""
        if not len(label_rows):
            return NO_ROWS
        is_among = self._matches.label_rows.is_in(pl.Series(label_rows, dtype=pl.UInt32).implode())
        return is_among.arg_true().to_numpy().astype(np.intp)

    def _gathered(self, numbers: Measurements) -> Measurements:
        unmatched = self._matches.label_rows.is_null().arg_true().to_numpy().astype(np.intp)
        return replace(
            numbers,
            values=pl.Series(numbers.values).gather(self._matches.label_rows).to_numpy(),
            missing=np.union1d(self._rows_matching(numbers.missing), unmatched),
            blank=np.union1d(self._rows_matching(numbers.blank), unmatched),
            garbled=self._rows_matching(numbers.garbled),
            beyond_limit=self._rows_matching(numbers.beyond_limit),
        )

    def _contradictions(self, labels: Loaded) -> Iterator[Problem]:
        """A fault for each column in which one ID has two values. A row that is simply repeated does no harm."""
        repeats = self._matches.repeats
        originals = self._matches.originals
        if not len(repeats):
            return
        columns = {**labels.columns, **{index: pl.Series(found.values) for index, found in labels.numbers.items()}}
        for index, column in columns.items():
            earlier = as_strings(column.gather(originals)).fill_null("").str.strip_chars()
            later = as_strings(column.gather(repeats)).fill_null("").str.strip_chars()
            differing = (earlier != later).arg_true()
            if len(differing):
                place = differing[0]
                yield self._contradiction(labels, index, [int(originals[place]), int(repeats[place])])

    def _contradiction(self, labels: Loaded, index: int, rows: list[int]) -> Problem:
        _, ids = self._read_keys(self._keys)
        name = ", ".join(as_text(column.gather(rows[:1]))[0].strip() for column in ids.columns.values())
        title = quoted(title_of(self._labels, index))
        lines = labels.lines_of(np.array(rows)).tolist()
        quotes = [
            BadLine(line, clipped(labels.text_of(row).strip()), "the same ID", self._labels_title)
            for row, line in zip(rows, lines, strict=True)
        ]
        message = f"The ID {quoted(name)} has two values of {title}. Keep one of them, or join on more columns."
        return Problem(message, lines=quotes)
