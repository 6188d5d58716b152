"""Opens the tables in some files: one for each file, or for each sheet that is wanted of a workbook."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from ...cases import Part
from ...errors import Answer, InputError, NoRows, Problem, TooLarge, refusal
from ...settings import Limits
from ...text import quoted
from ..formats.opening import open_file, open_frame
from ..formats.single_table import SingleTable
from ..formats.workbook import NoSuchSheet
from ..options import LayoutOptions, SourceOptions
from .files import Source, unpacked


@dataclass(frozen=True)
class Opened:
    source: Source
    table: SingleTable

    @property
    def part(self) -> Part:
        return self.table.parts[0]


def open_all(files: Sequence[Source], options: SourceOptions, limits: Limits) -> list[Opened]:
    """The tables, in order. The limit on size holds for all of them together."""
    opener = _Opener(options, limits, has_several_files=len(files) > 1)
    for file in files:
        with naming(file.name) if len(files) > 1 else contextlib.nullcontext():
            opener.add(file)
    if not opener.opened:
        raise refusal("There is no data: every file is empty.")
    for sheet, error in opener.absent_sheets.items():
        if sheet not in opener.found_sheets:
            raise error
    return opener.opened


@contextlib.contextmanager
def naming(file: str) -> Iterator[None]:
    """Makes a refusal say which file it is about."""
    try:
        yield
    except TooLarge:
        raise
    except InputError as error:
        first, *others = error.problems
        raise InputError(in_file(first, file), *others) from None


def in_file(problem: Problem, file: str) -> Problem:
    return replace(problem, message=f"In {quoted(file)}: {problem.message}")


class _Opener:
    def __init__(self, options: SourceOptions, limits: Limits, has_several_files: bool) -> None:
        self._options = options
        self._limits = limits
        self._has_several_files = has_several_files
        self._held_bytes = 0
        self.opened: list[Opened] = []
        self.found_sheets: set[str] = set()  # of those that the options name
        self.absent_sheets: dict[str, NoSuchSheet] = {}  # from one workbook at least

    def add(self, file: Source) -> None:
        if not file.is_file:
            self._keep(file, open_frame(file.content, self._limits))
            return
        try:
            self._add_sheets(file, unpacked(file.content, self._limits))
        except NoRows:
            if not file.within:  # Spark writes a part for each partition, even an empty one
                raise

    def _add_sheets(self, file: Source, content: Path | IO[bytes]) -> None:
        sheets_read: set[str] = set()
        for sheet in self._options.sheet:
            try:
                table = self._open(content, replace(self._options, sheet=(sheet,)))
            except NoSuchSheet as error:
                if not self._has_several_files:
                    raise
                self.absent_sheets[sheet] = absence = error
                continue
            if table.sheet is None:  # it is no workbook
                self._keep(file, table)
                return
            self.found_sheets.add(sheet)
            if table.sheet not in sheets_read:  # it may be named once by its position too
                sheets_read.add(table.sheet)
                self._keep(file, table)
        if sheets_read:
            return
        if self._options.sheet and len(absence.sheets) > 1:
            raise self._question_about(absence.sheets)
        self._keep(file, self._open(content, replace(self._options, sheet=())))

    def _question_about(self, sheets: Sequence[str]) -> InputError:
        wanted = self._options.sheet
        answers = [Answer(f"Read its sheet {quoted(name)}", {"sheet": (*wanted, name)}) for name in sheets]
        return refusal(f"The workbook has no sheet {quoted(wanted, joint='or')}. Which is meant?", "sheet", answers)

    def _open(self, content: Path | IO[bytes], options: LayoutOptions) -> SingleTable:
        """What the user stated may be meant for another of the files, so one may be better off without it."""
        if options.encoding and (self._has_several_files or self._options.labels_from):
            with contextlib.suppress(InputError):
                table = self._open(content, replace(options, encoding=None))
                if table.encoding == "utf-8":
                    return table
        if not self.opened or not (options.header or options.separator):
            return self._open_as(content, options)
        first_names = set(self.opened[0].table.names)
        for layout in (options, replace(options, header=None, separator=None)):
            with contextlib.suppress(InputError):
                table = self._open_as(content, layout)
                if set(table.names) == first_names:
                    return table
        return self._open_as(content, options)

    def _open_as(self, content: Path | IO[bytes], options: LayoutOptions) -> SingleTable:
        if not isinstance(content, Path):
            content.seek(0)
        return open_file(content, options, self._limits)

    def _keep(self, file: Source, table: SingleTable) -> None:
        self._held_bytes += table.held_bytes
        self._limits.check_size(self._held_bytes)
        table.parts = (Part(file.name, table.sheet, table.encoding, file.within),)
        self.opened.append(Opened(file, table))
