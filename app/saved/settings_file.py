"""The settings of an analysis as TOML, for people to read and edit. Every later release must read format 1."""

import tomllib
from typing import IO, Any

import tomli_w

from ..errors import InputError, refusal
from ..settings import MEGABYTE
from ..text import quoted
from .keywords import Keywords

FORMAT = 1
_MOST_BYTES = MEGABYTE
_HEADING = "# Settings for Fourfold. Use them with: fourfold analyze DATA --settings THIS_FILE\n"


def toml_of(keywords: Keywords) -> bytes:
    return (_HEADING + tomli_w.dumps({"format": FORMAT, **keywords})).encode()


def keywords_in(file: IO[bytes], name: str) -> Keywords:
    """As they are written, and not yet checked. `name` is what a refusal calls the file."""
    content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise about_settings(name, "they are larger than 1 MB, so this is not a file of settings.")
    try:
        keywords: dict[str, Any] = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise about_settings(name, "the file is not UTF-8 text. Save it in that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise about_settings(name, f"this is not valid TOML. {error}.") from None
    version = keywords.pop("format", None)
    if type(version) is int and version > FORMAT:
        raise about_settings(name, f"format {version} is from a later release of Fourfold. Upgrade to open it.")
    if type(version) is not int or version != FORMAT:
        raise about_settings(name, f"the first line must be: format = {FORMAT}")
    return keywords


def about_settings(name: str, message: str) -> InputError:
    return refusal(f"In the settings of {quoted(name)}, {message}")
