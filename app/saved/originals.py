"""The data that a report came from, for as long as they can still be saved with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..errors import refusal
from ..reading.sources.files import Source, paths_in_folder
from ..text import quoted

Stamp = tuple[tuple[Path, int, int], ...]  # each file with its size and the time of its last change


@dataclass(frozen=True)
class Originals:
    sources: tuple[Source, ...]
    stamps: tuple[Stamp, ...]

    @classmethod
    def of(cls, sources: Sequence[Source]) -> Self | None:
        """None if any is a data frame, which has no bytes of its own and may be changed unseen."""
        if not all(source.is_file for source in sources):
            return None
        return cls(tuple(sources), tuple(map(_stamp_of, sources)))

    def unchanged(self) -> Sequence[Source]:
        for source, stamp in zip(self.sources, self.stamps, strict=True):
            if _stamp_of(source) != stamp:
                raise refusal(f"{quoted(source.name)} has changed since it was analysed. Analyse it again first.")
        return self.sources


def _stamp_of(source: Source) -> Stamp:
    """Empty for an open file, and for one that has gone."""
    if not isinstance(source.content, Path) or not source.content.exists():
        return ()
    paths = paths_in_folder(source.content).values() if source.content.is_dir() else [source.content]
    return tuple((path, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(paths))
