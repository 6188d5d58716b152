"""Puts all the sources together as one table, which then goes through the one proposal."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import Answer, InputError, Problem, TooLarge, refusal
from ...settings import Limits
from ...text import listed, quoted
from ..options import SourceOptions
from ..table import DataTable
from .files import MOST_FILES, Source, files_in
from .join import JoinedTable
from .sheets import Opened, in_file, open_all
from .stack import StackedTable

_MOST_NAMES_LISTED = 4


def open_sources(sources: Sequence[Source], options: SourceOptions, limits: Limits) -> DataTable:
    """The data end to end, and beside them the labels if `labels_from` names one of the sources."""
    files = [file for source in sources for file in files_in(source, limits)]
    if len(files) > MOST_FILES:
        raise refusal(f"There are more files than the limit of {MOST_FILES:,}.")
    if not options.labels_from:
        return _stacked(open_all(files, options, limits), options, limits, may_join=True)

    label_files = [file for file in files if options.labels_from in (file.name, file.within)]
    if not label_files:
        answers = [
            Answer(f"Take them from {quoted(source.name)}", {"labels_from": (source.name,)}) for source in sources
        ]
        raise refusal(
            f"There is no file {quoted(options.labels_from)} to take the labels from.", "labels_from", answers
        )
    labels = _labels_in(label_files, options, limits)
    # One workbook may have the data on some sheets and the labels on another.
    others = [file for file in files if options.labels_from not in (file.name, file.within)]
    opened = [member for member in open_all(others or files, options, limits) if member.part not in labels.parts]
    if not opened:
        raise refusal("The labels' file is the only one. Give the file of scores too.", "labels_from")
    data = _stacked(opened, options, limits, may_join=False)
    return JoinedTable(data, labels, options.join_on, name_of(sources, options))


def name_of(sources: Sequence[Source], options: SourceOptions) -> str:
    """What a report calls the data. A file of labels is named apart."""
    names = [source.name for source in sources if source.name != options.labels_from] or [sources[0].name]
    if len(names) > _MOST_NAMES_LISTED:
        return f"{names[0]} and {len(names) - 1:,} more files"
    return listed(names)


def _stacked(opened: Sequence[Opened], options: SourceOptions, limits: Limits, may_join: bool) -> DataTable:
    if len(opened) == 1 and not opened[0].source.partition:
        return opened[0].table
    return StackedTable(opened, options.stack_by, may_join, limits)


def _labels_in(files: Sequence[Source], options: SourceOptions, limits: Limits) -> DataTable:
    """A stated header or separator is the data's, so the labels' layout is always found."""
    sheet = (options.labels_sheet,) if options.labels_sheet else ()
    layout = replace(options, sheet=sheet, header=None, separator=None)
    try:
        return _stacked(open_all(files, layout, limits), options, limits, may_join=False)
    except TooLarge:
        raise
    except InputError as error:
        first, *others = map(_about_labels_sheet, error.problems)
        raise InputError(first if len(files) > 1 else in_file(first, files[0].name), *others) from None


def _about_labels_sheet(problem: Problem) -> Problem:
    """With any offer of another sheet turned into one for the labels."""
    if problem.field != "sheet":
        return problem
    answers = [replace(answer, options={"labels_sheet": answer.options["sheet"][-1:]}) for answer in problem.answers]
    return replace(problem, field="labels_sheet", answers=answers)
