"""Several tables end to end. Each keeps its own layout and its own way of writing numbers."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import polars as pl

from ...errors import Problem
from ...settings import Limits
from ...text import quoted
from .. import numbers
from ..codes import encode
from ..formats.cells import as_strings
from ..table import NO_ROWS, DataTable, Loaded, Measurements, Provenance, Wanted
from .headers import Matched, ask_how_to_match, by_name, by_position
from .likeness import about_copies, about_scales
from .sheets import Opened, in_file, naming

_WHOLE_SAMPLES = 4  # after the first table's, the others' samples are thinned to as many cells as this many have
Value = TypeVar("Value")


@dataclass(frozen=True)
class _Added:
    """A column that no table has: it has one value for all the rows of each."""

    name: str
    values: list[str]
    provenance: Provenance


class StackedTable(DataTable):
    def __init__(self, opened: Sequence[Opened], stack_by: str | None, may_join: bool, limits: Limits) -> None:
        self._opened = opened
        self._tables = [member.table for member in opened]
        self._stack_by = stack_by
        self._may_join = may_join
        self._limits = limits
        self._matched = by_position(opened) if stack_by == "position" else by_name(self._tables)
        self._added = _added_columns(opened)
        self._thinning = max(1, math.ceil((len(opened) - 1) / _WHOLE_SAMPLES))
        limits.check_columns(len(self._matched))

        self.names = [column.name for column in self._matched] + [column.name for column in self._added]
        self.is_all_sampled = self._thinning == 1 and all(table.is_all_sampled for table in self._tables)
        self.is_sampled_throughout = all(table.is_sampled_throughout for table in self._tables)
        self.header_line = _shared(table.header_line for table in self._tables)
        self.separator = _shared(table.separator for table in self._tables)
        self.parts = tuple(member.part for member in opened)
        self.sheets = tuple(dict.fromkeys(sheet for table in self._tables for sheet in table.sheets))
        self.hidden_columns = frozenset(index for index, column in enumerate(self._matched) if self._is_hidden(column))

    def _is_hidden(self, column: Matched) -> bool:
        places = zip(self._tables, column.indices, strict=True)
        return all(index in table.hidden_columns for table, index in places if index is not None)

    def provenance(self, index: int) -> Provenance:
        added = self._added_at(index)
        return added.provenance if added else Provenance.DATA

    def _added_at(self, index: int) -> _Added | None:
        return self._added[index - len(self._matched)] if index >= len(self._matched) else None

    def doubts_about(self, indices: Collection[int]) -> list[Problem]:
        for place, member in enumerate(self._opened):
            if doubts := member.table.doubts_about(self._own_indices(place, indices).values()):
                return [in_file(doubt, member.part.title) for doubt in doubts]
        in_use = [column for index, column in enumerate(self._matched) if index in indices]
        doubt = about_copies(self._opened, in_use)
        if not doubt and not self._stack_by:
            about_each = (about_scales(self._opened, column) for column in in_use)
            doubt = self._about_headers(in_use) or next(filter(None, about_each), None)
        return [doubt] if doubt else []

    def _about_headers(self, in_use: Sequence[Matched]) -> Problem | None:
        """Headers need match only in the columns that matter, unless some table has none."""
        has_nameless = not all(any(table.names) for table in self._tables)
        for column in self._matched if has_nameless else in_use:
            if None in column.indices:
                return ask_how_to_match(self._opened, column, self._may_join)
        return None

    def sample(self, index: int) -> list[str]:
        cells = list(self._sample_of(0, index))
        for place in range(1, len(self._tables)):
            cells += self._sample_of(place, index)[:: self._thinning]
        return cells

    def _sample_of(self, place: int, index: int) -> list[str]:
        table = self._tables[place]
        added = self._added_at(index)
        own_index = None if added else self._matched[index].indices[place]
        if own_index is not None:
            return table.sample(own_index)
        return [added.values[place] if added else ""] * table.sampled_rows

    def read(self, wanted: Wanted) -> Loaded:
        parts = []
        rows = 0
        for place, member in enumerate(self._opened):
            with naming(member.part.title):
                parts.append(self._read_part(place, wanted))
            rows += parts[-1].height
            self._limits.check_rows(rows)
        ends = _Ends(parts, [part.title for part in self.parts])
        return Loaded(
            columns={index: _end_to_end([part.columns[index] for part in parts]) for index in parts[0].columns},
            lines_of=ends.lines_of,
            text_of=ends.text_of,
            numbers={index: ends.numbers(index, self.names[index]) for index in wanted.numbers},
            filler=ends.rows(part.filler for part in parts),
            closing=ends.rows(part.closing for part in parts),
            ragged=ends.rows(part.ragged for part in parts),
            hidden=ends.rows(part.hidden for part in parts),
            doubts=ends.doubts(part.doubts for part in parts),
            files_of=ends.files_of,
        )

    def _read_part(self, place: int, wanted: Wanted) -> Loaded:
        """One table's rows, by the stack's indices."""
        table = self._tables[place]
        own = self._own_indices(place, wanted.indices)
        own_wanted = wanted.renumbered(own)
        if not own:  # it is read only for its length
            own_wanted = Wanted(ids=[table.plain_column])
        if _shows_another_mark(table, own_wanted):
            own_wanted = replace(own_wanted, decimal_mark=None)
        loaded = table.read(own_wanted)

        columns = {}
        for index in (*wanted.words, *wanted.ids):
            columns[index] = loaded.columns[own[index]] if index in own else self._constant(place, index, loaded.height)
        measured = {
            index: loaded.numbers[own[index]] if index in own else _all_missing(loaded.height)
            for index in wanted.numbers
        }
        return replace(loaded, columns=columns, numbers=measured)

    def _own_indices(self, place: int, indices: Iterable[int]) -> dict[int, int]:
        """For those of the stack's columns that one table has, their indices there."""
        own = {index: self._matched[index].indices[place] for index in indices if not self._added_at(index)}
        return {index: found for index, found in own.items() if found is not None}

    def _constant(self, place: int, index: int, height: int) -> pl.Series:
        added = self._added_at(index)
        value = pl.Series([added.values[place] if added else None], dtype=pl.Categorical(pl.Categories.random()))
        return value.new_from_index(0, height)


def _added_columns(opened: Sequence[Opened]) -> list[_Added]:
    added = []
    for name in dict.fromkeys(name for member in opened for name in member.source.partition):
        added.append(_Added(name, [member.source.partition.get(name, "") for member in opened], Provenance.DATA))
    files = [member.part.file for member in opened]
    if len(set(files)) > 1:
        added.append(_Added("file", files, Provenance.PART_NAME))
    if len(set(files)) < len(files):
        added.append(_Added("sheet", [member.part.sheet or "" for member in opened], Provenance.PART_NAME))
    return added


def _shared(values: Iterable[Value]) -> Value | None:
    """The value that all have, if there is one."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _shows_another_mark(table: DataTable, wanted: Wanted) -> bool:
    """Whether its own numbers show that the decimal mark which the user stated was meant for another table."""
    if not wanted.decimal_mark:
        return False
    cells = (cell for index in wanted.numbers for cell in numbers.present(table.sample(index)))
    telling = [cell for cell in cells if numbers.is_number(cell) and not numbers.reads_either_way(cell)]
    if not any("." in cell or "," in cell for cell in telling):
        return False
    mark, _ = numbers.settle_mark(pl.Series(telling), comma_separated=False)
    return mark not in (None, wanted.decimal_mark)


def _all_missing(height: int) -> Measurements:
    rows = np.arange(height)
    return Measurements(np.full(height, np.nan), missing=rows, blank=rows, garbled=NO_ROWS, beyond_limit=NO_ROWS)


def _end_to_end(columns: Sequence[pl.Series]) -> pl.Series:
    """Columns of different types become text. Where values repeat, only the distinct ones are converted."""
    if len({column.dtype for column in columns}) == 1:
        return pl.concat(columns, rechunk=True)
    categories = pl.Categorical(pl.Categories.random())
    converted = []
    for column in columns:
        codes, values = encode(column)
        converted.append(as_strings(values).cast(categories).gather(codes))
    return pl.concat(converted, rechunk=True)


class _Ends:
    """Tells the stack's rows from those of its parts, which each count from 0."""

    def __init__(self, parts: Sequence[Loaded], titles: Sequence[str]) -> None:
        self._parts = parts
        self._titles = titles
        self._starts = np.cumsum([0, *(part.height for part in parts[:-1])])

    def rows(self, rows_of_parts: Iterable[np.ndarray]) -> np.ndarray:
        shifted = [rows.astype(np.intp) + start for rows, start in zip(rows_of_parts, self._starts, strict=True)]
        return np.concatenate(shifted)

    def _places(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._starts, rows, side="right") - 1

    def lines_of(self, rows: np.ndarray) -> np.ndarray:
        places = self._places(rows)
        lines = np.empty(len(rows), np.intp)
        for place in np.unique(places).tolist():
            is_in_part = places == place
            lines[is_in_part] = self._parts[place].lines_of(rows[is_in_part] - self._starts[place])
        return lines

    def files_of(self, rows: np.ndarray) -> list[str]:
        return [self._titles[place] for place in self._places(rows).tolist()]

    def text_of(self, row: int) -> str:
        place = int(self._places(np.array(row)))
        return self._parts[place].text_of(row - int(self._starts[place]))

    def doubts(self, doubts_of_parts: Iterable[Sequence[Problem]]) -> list[Problem]:
        """The first about each option, since one answer holds for every part."""
        first: dict[str, Problem] = {}
        for doubts, title in zip(doubts_of_parts, self._titles, strict=True):
            for doubt in doubts:
                first.setdefault(doubt.field, in_file(doubt, title))
        return list(first.values())

    def numbers(self, index: int, name: str) -> Measurements:
        parts = [part.numbers[index] for part in self._parts]
        doubts = self.doubts(part.doubts for part in parts)
        units = list(dict.fromkeys(part.unit for part in parts if part.unit))
        if len(units) > 1:
            doubts.append(Problem(f"The files give {quoted(name)} in {quoted(units)}. Convert them to one unit."))
        return Measurements(
            values=np.concatenate([part.values for part in parts]),
            missing=self.rows(part.missing for part in parts),
            blank=self.rows(part.blank for part in parts),
            garbled=self.rows(part.garbled for part in parts),
            beyond_limit=self.rows(part.beyond_limit for part in parts),
            unit=units[0] if units else "",
            doubts=doubts,
        )
