"""An analysis with its data, as one zip archive: `settings.toml`, and each source in order as `data/1 NAME`.

Nothing is ever unpacked onto the disk, so a member's name is only a name.
"""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote

from ..errors import InputError, refusal
from ..reading.sources.files import (
    FOLDER_MARK,
    ZIP_DAMAGE,
    Source,
    check_members,
    copy_member,
    distinct_names,
    opened,
    paths_in_folder,
)
from ..settings import Limits
from ..text import quoted
from .keywords import Keywords
from .settings_file import keywords_in, toml_of

SETTINGS_MEMBER = "settings.toml"
_DATA_MEMBER = re.compile(r"data/(\d{1,4}) (.+)", re.DOTALL)
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|%]')  # for whoever unpacks it by hand
_BLOCK_BYTES = 1 << 20
_FASTEST = 1  # level of compression


def packed(keywords: Keywords, sources: Sequence[Source]) -> Iterator[bytes]:
    """The archive's bytes. The sources have been read by the time that this returns."""
    file = tempfile.SpooledTemporaryFile(_BLOCK_BYTES)  # noqa: SIM115 - closed once it has been read
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_FASTEST) as archive:
        archive.writestr(SETTINGS_MEMBER, toml_of(keywords))
        for number, source in enumerate(sources, 1):
            name = _UNSAFE_IN_A_NAME.sub(lambda unsafe: quote(unsafe[0], safe=""), source.name)
            with archive.open(f"data/{number} {name}", "w", force_zip64=True) as member:
                _copy(source.content, member)
    return _blocks_of(file)


def _copy(content: Path | IO[bytes], member: IO[bytes]) -> None:
    if isinstance(content, Path) and content.is_dir():
        _copy_folder(content, member)
    else:
        with opened(content) as file:
            shutil.copyfileobj(file, member, _BLOCK_BYTES)


def _copy_folder(folder: Path, member: IO[bytes]) -> None:
    """As an archive of its own, which is read just as the folder was."""
    with zipfile.ZipFile(member, "w", strict_timestamps=False) as archive:
        archive.writestr(FOLDER_MARK, "")
        for inside, path in paths_in_folder(folder).items():
            archive.write(path, inside.as_posix())


def _blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(_BLOCK_BYTES):
            yield block


def holds_settings(content: Path | IO[bytes]) -> bool:
    """Whether it is such an archive, whatever it is called now."""
    try:
        with zipfile.ZipFile(content) as archive:
            return SETTINGS_MEMBER in archive.namelist()
    except ZIP_DAMAGE:
        return False


def unpacked_analysis(source: Source, limits: Limits, with_data: bool = True) -> tuple[Keywords, list[Source]]:
    try:
        with zipfile.ZipFile(source.content) as archive:
            settings = archive.getinfo(SETTINGS_MEMBER)
            check_members([settings], limits)
            with archive.open(settings) as file:
                keywords = keywords_in(file, source.name)  # first, since a later format may keep its data otherwise
            return keywords, _data_in(archive, limits) if with_data else []
    except InputError:
        raise
    except (*ZIP_DAMAGE, KeyError):
        raise refusal(f"{quoted(source.name)} is damaged or incomplete. Save or send it again.") from None


def _data_in(archive: zipfile.ZipFile, limits: Limits) -> list[Source]:
    """Raises KeyError unless the data are numbered from 1 without a gap."""
    found = {}
    for member in archive.infolist():
        if match := _DATA_MEMBER.fullmatch(member.filename):
            found[int(match[1])] = (unquote(match[2]), member)
    names, members = zip(*(found[number] for number in range(1, max(len(found), 1) + 1)), strict=True)
    check_members(members, limits)
    contents = [copy_member(archive, member, limits) for member in members]
    return [Source(name, content) for name, content in zip(distinct_names(names), contents, strict=True)]
