"""Paths, open files and data frames, as sources with names that tell them apart."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from ...errors import refusal
from ...text import quoted
from .files import Source, distinct_names


def sources_of(data: Sequence[Any], labels: Any = None) -> tuple[list[Source], str | None]:
    """The sources, and the name of the one that holds the labels. That may be among the data too."""
    if not data:
        raise refusal("There is no data: the list is empty.")
    contents = [_content_of(given, "data") for given in data]
    places: dict[object, int] = {}
    for place, content in enumerate(contents):
        if places.setdefault(_identity(content), place) != place:
            raise refusal(f"{quoted(_names_of(contents)[place])} is given twice, so its rows would count twice.")
    labels_place = None
    if labels is not None:
        content = _content_of(labels, "labels_from")
        labels_place = places.get(_identity(content), len(contents))
        if labels_place == len(contents):
            contents.append(content)
    names = distinct_names(_names_of(contents))
    sources = [Source(name, content) for name, content in zip(names, contents, strict=True)]
    return sources, None if labels_place is None else names[labels_place]


def settings_source(path: str | os.PathLike[str] | None) -> Source | None:
    return None if path is None else Source(Path(path).name, Path(path).expanduser())


def _content_of(given: Any, keyword: str) -> Any:
    if isinstance(given, str | os.PathLike):
        return Path(given).expanduser()
    is_pandas = hasattr(given, "iloc") and hasattr(given, "columns")
    if hasattr(given, "readline") or is_pandas or isinstance(given, pl.DataFrame | pl.LazyFrame | dict):
        return given
    kind = type(given).__name__
    raise refusal(f"Give a path, an open file or a data frame, not {kind}. For arrays, use evaluate.", keyword)


def _identity(content: Any) -> object:
    return content.resolve() if isinstance(content, Path) else id(content)


def _names_of(contents: Sequence[Any]) -> list[str]:
    """Each file's own name, after as many of its folders as it takes to tell them all apart."""
    paths = [_path_of(content) for content in contents]
    real_paths = {path for path in paths if len(path) > 1}
    depth = 1
    while len({path[-depth:] for path in real_paths}) < len(real_paths):
        depth += 1
    return ["/".join(path[-depth:]) for path in paths]


def _path_of(content: Any) -> tuple[str, ...]:
    """Its folders and its name. What has no path has only a description."""
    if not isinstance(content, Path) and not hasattr(content, "readline"):
        return ("a data frame",)
    path = content if isinstance(content, Path) else getattr(content, "name", None)
    if not isinstance(path, str | Path):
        return ("a file",)
    return ("standard input",) if path == "<stdin>" else Path(os.path.abspath(path)).parts
