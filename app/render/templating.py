"""The Jinja environment that the pages, the PDF and a notebook's view share."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .. import __version__
from ..stats.estimate import exact_text
from ..text import clipped, counted, quoted
from .charts.svg import stop_positions, svg
from .grid import cell_text, lay_out
from .style import cause, stated_percent

TEMPLATES = str(files("fourfold.templates"))
STATIC = str(files("fourfold.static"))
JINJA_OPTIONS: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
# A number or a range, unless it is part of a word or of a character reference such as &#39;.
_FIGURE = re.compile(r"(?<![\w#])[−<]?\d[\d.,]*(?:–\d[\d.,]*)?%?(?![\w;])")


def unbroken(text: str) -> Markup:
    """The text as HTML that keeps a figure on one line, with the other end of its range."""
    return Markup(_FIGURE.sub(r'<span class="figure">\g<0></span>', str(escape(text))))


def configure(environment: Environment) -> Environment:
    environment.globals.update(
        version=__version__, svg=svg, stop_positions=stop_positions, lay_out=lay_out, cell_text=cell_text
    )
    environment.filters.update(
        unbroken=unbroken,
        cause=cause,
        clipped=clipped,
        counted=counted,
        exact=exact_text,
        grouped="{:,}".format,
        percent=stated_percent,
        quoted=quoted,
    )
    return environment


@cache
def standalone() -> Environment:
    """An environment that needs no Flask app."""
    return configure(Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, **JINJA_OPTIONS))
