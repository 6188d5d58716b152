"""The files that a source stands for: itself, or those in a folder or an archive."""

import gzip
import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any
from urllib.parse import unquote

from ...errors import refusal
from ...settings import Limits
from ...text import clipped, quoted
from ..formats.opening import is_packed, read_within

MOST_FILES = 1_000
FOLDER_MARK = "_folder"  # a member of an archive that stands for a folder, whose files were given to be pooled
ZIP_DAMAGE = (zipfile.BadZipFile, EOFError, zlib.error, ValueError, NotImplementedError, OSError)
_GZIP_SIGNATURE = b"\x1f\x8b"
_UNPACKS_PAST = "The archive unpacks to more than"
_DAMAGED = "This archive is damaged or incomplete. Pack it again, or use the file inside."
_BLOCK_BYTES = 1 << 20
_OFFICE_MEMBERS = {"[Content_Types].xml", "xl/workbook.xml", "xl/workbook.bin", "word/document.xml", "content.xml"}
_USUAL_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile cannot cap what the others unpack to
_ENCRYPTED = 1  # a bit of a member's flags
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# Folders whose presence means that the files beside them are not simply the data.
_NOT_JUST_PARTS = {
    "_temporary": "The job that writes this folder has not finished, or has failed. Run it to its end.",
    "_delta_log": "This is a Delta table, whose files also hold rows that were deleted. Export it as plain Parquet.",
    ".hoodie": "This is a Hudi table, whose files also hold rows that were deleted. Export it as plain Parquet.",
}


@dataclass(frozen=True)
class Source:
    """Something that the user gave: a path, an open file or a data frame."""

    name: str
    content: Path | IO[bytes] | Any
    partition: Mapping[str, str] = field(default_factory=dict)  # from folders such as split=test above a file
    within: str | None = None  # the name of the folder or archive that it is one of the files of

    @property
    def is_file(self) -> bool:
        return isinstance(self.content, Path) or hasattr(self.content, "readline")

    @property
    def is_one_file(self) -> bool:
        return self.is_file and not (isinstance(self.content, Path) and self.content.is_dir())


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    distinct: dict[str, None] = {}
    times = Counter[str]()
    for name in map(clipped, names):
        numbered = name
        while numbered in distinct:
            times[name] += 1
            numbered = f"{name} ({times[name] + 1})"
        distinct[numbered] = None
    return list(distinct)


def files_in(source: Source, limits: Limits) -> list[Source]:
    """Each file can be read again and again. One that is packed by gzip still is."""
    if not source.is_file:
        return [source]
    if isinstance(source.content, Path) and source.content.is_dir():
        return _in_folder(source, source.content)
    source = replace(source, content=rereadable(source.content, limits))
    if _start_of(source.content).startswith(b"PK\x03\x04"):
        return _in_zip(source, limits)
    return [source]


def opened(content: Path | IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    """The file at its start. One that was open already is left open."""
    if isinstance(content, Path):
        return content.open("rb")
    content.seek(0)
    return nullcontext(content)


def may_unpack(source: Source) -> bool:
    """Whether a file may hold far more than its size."""
    with opened(source.content) as file:
        return _start_of(file).startswith(_GZIP_SIGNATURE) or is_packed(file)


def unpacked(content: Path | IO[bytes], limits: Limits) -> Path | IO[bytes]:
    """What gzip has packed, or else the file itself."""
    if not _start_of(content).startswith(_GZIP_SIGNATURE):
        return content
    try:
        with gzip.open(content) as file:
            return _copy_within(file, limits)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise refusal(_DAMAGED) from None


def rereadable(content: Path | IO[Any], limits: Limits) -> Path | IO[bytes]:
    """A pipe, a file of text, or one that has been read in part, is copied."""
    if isinstance(content, Path):
        if content.is_file():
            return content
        with content.open("rb") as file:
            return io.BytesIO(read_within(file, limits))
    if content.seekable() and not isinstance(content, io.TextIOBase) and content.tell() == 0:
        return content
    return io.BytesIO(read_within(content, limits))


def _start_of(content: Path | IO[bytes]) -> bytes:
    """Enough of a file to tell an archive. An open one is left at its start."""
    if isinstance(content, Path):
        with content.open("rb") as file:
            return file.read(4)
    content.seek(0)
    start = content.read(4)
    content.seek(0)
    return start


def _copy_within(file: IO[bytes] | gzip.GzipFile, limits: Limits) -> io.BytesIO:
    copy = io.BytesIO()
    while block := file.read(_BLOCK_BYTES):
        copy.write(block)
        limits.check_size(copy.tell(), _UNPACKS_PAST)
    copy.seek(0)
    return copy


def _in_folder(source: Source, folder: Path) -> list[Source]:
    for name, message in _NOT_JUST_PARTS.items():
        if (folder / name).is_dir():
            raise refusal(message)
    return _as_files(source, paths_in_folder(folder))


def paths_in_folder(folder: Path) -> dict[Path, Path]:
    """Each file of data, by its path inside the folder."""
    found = {}
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        if _is_data(inside) and path.is_file():
            found[inside] = path
            _check_number(len(found))
    return found


def _in_zip(source: Source, limits: Limits) -> list[Source]:
    """A workbook or a document is a zip archive too. It is left whole, as is one whose list of files is damaged."""
    try:
        archive = zipfile.ZipFile(source.content)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return [source]
    with archive:
        if not _OFFICE_MEMBERS.isdisjoint(archive.namelist()):
            return [source]
        members = [member for member in archive.infolist() if not member.is_dir()]
        paths = [PurePosixPath(member.filename) for member in members]
        for name, message in _NOT_JUST_PARTS.items():
            if any(name in path.parts for path in paths):
                raise refusal(message)
        wanted = {path: member for path, member in zip(paths, members, strict=True) if _is_data(path)}
        check_members(list(wanted.values()), limits)
        # Other files may be a training set and a test set, which nobody has asked to pool.
        are_parts = FOLDER_MARK in archive.namelist() or all(path.name.startswith("part") for path in wanted)
        if len(wanted) > 1 and not are_parts:
            names = quoted([str(path) for path in wanted])
            raise refusal(f"This archive holds several files: {names}. Unpack it, and choose those that you want.")
        try:
            return _as_files(source, {path: copy_member(archive, member, limits) for path, member in wanted.items()})
        except (zipfile.BadZipFile, EOFError, zlib.error):
            raise refusal(_DAMAGED) from None


def copy_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limits: Limits) -> io.BytesIO:
    with archive.open(member) as file:
        return _copy_within(file, limits)


def check_members(members: Sequence[zipfile.ZipInfo], limits: Limits) -> None:
    _check_number(len(members))
    for member in members:
        if member.flag_bits & _ENCRYPTED or member.compress_type not in _USUAL_COMPRESSIONS:
            raise refusal("This archive has a password or an unusual compression. Unpack it and use the file inside.")
    # zipfile gives no more of a member than its stated size.
    limits.check_size(sum(member.file_size for member in members), _UNPACKS_PAST)


def _is_data(path: PurePath) -> bool:
    """Spark's _SUCCESS and .crc files are not, nor what macOS and Excel leave beside a file."""
    return not any(name.startswith((".", "_", "~$")) for name in path.parts)


def _check_number(files: int) -> None:
    if files > MOST_FILES:
        raise refusal(f"There are more files than the limit of {MOST_FILES:,}. Write the data in fewer.")


def _as_files(source: Source, contents: Mapping[Any, Path | IO[bytes]]) -> list[Source]:
    """`contents` is by each file's path inside the source. An only file goes by the source's own name."""
    if not contents:
        raise refusal(f"There is no file of data in {quoted(source.name)}.")
    files = []
    for path, content in sorted(contents.items()):
        file = Source(f"{source.name}/{path.as_posix()}", content, _partition(path.parts[:-1]), within=source.name)
        files.append(file if len(contents) > 1 else replace(file, name=source.name, within=None))
    return files


def _partition(folders: Sequence[str]) -> dict[str, str]:
    """The columns that Spark's partitionBy has moved out of the files, into folders such as split=test."""
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder)
    return {unquote(name): "" if value == _NULL_PARTITION else unquote(value) for name, value in pairs}
