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


def unbroken(text: str) -> Markup:
    """Keeps a figure on one line, with the other end of its range."""
    return Markup(
        re.sub(
            r"(?<![\w#])[−<]?\d[\d.,]*(?:–\d[\d.,]*)?%?(?![\w;])",
            r'<span class="figure">\g<0></span>',
            str(escape(text)),
        )
    )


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
    return configure(Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, **JINJA_OPTIONS))
