"""Files that appear whole or not at all."""

import contextlib
import io
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

DRAFT_PREFIX = "draft-"


@contextlib.contextmanager
def appearing(path: Path) -> Iterator[Path]:
    """A name to write to, which becomes `path` once the writing is done."""
    draft = path.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(8)}")
    try:
        yield draft
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a file. An old one stays as it is unless all of the new one is written."""
    if path.exists() and not path.is_file():  # a device or a pipe
        with path.open("wb") as out:
            out.writelines(chunks)
        return
    target = path.resolve()
    with appearing(target) as draft, draft.open("wb") as out:
        if target.exists():
            target.open("ab").close()  # a read-only file is refused, though renaming would replace it
            shutil.copymode(target, draft)
        out.writelines(chunks)


def size_of(file: IO[bytes]) -> int:
    """The bytes from where the file stands to its end. It is left where it stood."""
    start = file.tell()
    end = file.seek(0, io.SEEK_END)
    return end - file.seek(start)  # a device such as /dev/zero has no size, whatever its buffer tells
