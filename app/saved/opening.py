"""Tells saved files from data among what a user gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..analysis import Analysis
from ..errors import InputError, refusal
from ..options import OptionSet
from ..reading.sources.files import Source, opened, rereadable
from ..settings import Limits
from ..text import quoted
from .archive import holds_settings, unpacked_analysis
from .keywords import Keywords
from .overruling import overruled
from .settings_file import keywords_in

SETTINGS_ENDING = ".toml"
ARCHIVE_ENDING = ".fourfold"


@dataclass(frozen=True)
class Received:
    data: list[Source]
    saved: Analysis | None = None


def received(
    sources: Sequence[Source], kinds: tuple[type[OptionSet], ...], limits: Limits, settings: Source | None = None
) -> Received:
    """The data and any saved analysis. Of `settings`, only the settings are taken, even if it has data too."""
    data = []
    archives = []
    settings_files = []
    for given in sources:
        source = _ready_if_a_stream(given, limits)
        if is_archive(source):
            archives.append(source)
        elif _has_ending(source, SETTINGS_ENDING):
            settings_files.append(source)
        else:
            data.append(source)
    if archives and len(archives) + len(data) > 1:
        raise refusal(
            f"{quoted(archives[0].name)} holds its own data, so open it by itself. For other data, save its settings"
            " alone and give those with them."
        )
    if settings:
        settings_files.append(replace(settings, content=rereadable(settings.content, limits)))
    if len(settings_files) > 1:
        raise refusal(f"Give one file of settings, not {quoted([source.name for source in settings_files])}.")

    saved = None
    if archives:
        keywords, data = unpacked_analysis(archives[0], limits)
        saved = _checked(keywords, kinds, archives[0].name)
    if settings_files:
        saved = overruled(saved, _checked(_keywords_in(settings_files[0], limits), kinds, settings_files[0].name))
    return Received(data, saved)


def is_saved(source: Source) -> bool:
    return is_archive(source) or _has_ending(source, SETTINGS_ENDING)


def _ready_if_a_stream(source: Source, limits: Limits) -> Source:
    """So that it can be looked into, and saved with the analysis after it has been read."""
    if not source.is_one_file:
        return source
    return replace(source, content=rereadable(source.content, limits))


def _has_ending(source: Source, ending: str) -> bool:
    return source.is_one_file and source.name.lower().endswith(ending)


def is_archive(source: Source) -> bool:
    if not source.is_one_file:
        return False
    answer = _has_ending(source, ARCHIVE_ENDING) or holds_settings(source.content)
    if not isinstance(source.content, Path):
        source.content.seek(0)
    return answer


def _keywords_in(source: Source, limits: Limits) -> Keywords:
    if is_archive(source):
        return unpacked_analysis(source, limits, with_data=False)[0]
    with opened(source.content) as file:
        return keywords_in(file, source.name)


def _checked(keywords: Keywords, kinds: tuple[type[OptionSet], ...], name: str) -> Analysis:
    """Options that conflict are left for later, since the user's own may settle them."""
    analysis = Analysis.draft(kinds, keywords)
    if problems := [*analysis.unknown(keywords), *analysis.faults()]:
        said = f"In the settings of {quoted(name)}, under"
        raise InputError(
            *(replace(fault, field="data", message=f"{said} {fault.field}: {fault.message}") for fault in problems)
        )
    return analysis
