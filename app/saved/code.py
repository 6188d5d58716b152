"""An analysis as a command for a POSIX shell, and as Python. Every name in them is quoted, so it stays text."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..options import Option
from .keywords import Keywords


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_command(files: Sequence[str], keywords: Keywords, options: Mapping[str, Option]) -> str:
    lines = [shlex.join(["fourfold", "analyze", *map(_as_path, _data_among(files, keywords))])]
    for name, value in keywords.items():
        if value is True:
            lines.append(flag_of(name))
        elif name == "labels_from":
            lines.append(shlex.join([flag_of(name), _as_path(value)]))
        else:
            lines.append(" ".join(shlex.join([flag_of(name), text]) for text in _texts_of(value, options[name])))
    return " \\\n  ".join(lines)


def as_python(files: Sequence[str], keywords: Keywords) -> str:
    data = _data_among(files, keywords)
    arguments = [repr(data[0] if len(data) == 1 else data), *(f"{name}={value!r}" for name, value in keywords.items())]
    call = "".join(f"    {argument},\n" for argument in arguments)
    return f"import fourfold\n\nreport = fourfold.analyze(\n{call})\nprint(report)"


def _data_among(files: Sequence[str], keywords: Keywords) -> list[str]:
    """Without the file of labels, unless it has the scores too."""
    return [name for name in files if name != keywords.get("labels_from")] or list(files)


def _as_path(name: str) -> str:
    """So that it cannot be taken for an option."""
    return f"./{name}" if name.startswith("-") else name


def _texts_of(value: Any, option: Option) -> Iterator[str]:
    if isinstance(value, dict):
        for test, own in value.items():
            yield from (f"{test}={text}" for text in _texts_of(own, option))
    elif isinstance(value, list):
        yield from map(option.rule.write, value)
    else:
        yield option.rule.write(value)
