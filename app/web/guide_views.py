"""The guide, the methods, and the health check."""

import re
from functools import cache
from importlib.resources import files
from urllib.parse import urlsplit

from flask import Blueprint, current_app, render_template, request, url_for
from markdown_it import MarkdownIt
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from ..stats.areas import AREAS
from ..stats.calibration import CALIBRATION_MEASURES
from ..stats.metrics import METRICS
from . import context

blueprint = Blueprint("guide", __name__)


@blueprint.context_processor
def _way_back() -> dict[str, str]:
    """The calculator's page that the reader came from, with its figures."""
    url = urlsplit(request.args.get("back") or request.referrer or "")
    path = url.path.removeprefix(request.script_root)
    if not path or url.netloc not in ("", request.host):
        return {}
    try:
        endpoint, arguments = current_app.url_map.bind("").match(path)
    except HTTPException:
        return {}
    if not endpoint.endswith(".page"):
        return {}
    calculator = endpoint.partition(".")[0]
    return {"back": f"{url_for(endpoint, **arguments)}?{url.query}", "back_section": calculator}


@blueprint.get("/guide")
def guide() -> str:
    groups = {"From four counts": METRICS, "From scores": AREAS, "From probabilities": CALIBRATION_MEASURES}
    return render_template("guide.html", groups=groups)


@cache
def _methods() -> Markup:
    text = files("fourfold.docs").joinpath("methods.md").read_text(encoding="utf-8")
    html = MarkdownIt("js-default").render(text)
    html = re.sub(' style="[^"]*"', "", html)  # the pages' policy forbids styles
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>")
    return Markup(html)


@blueprint.get("/methods")
def methods() -> str:
    return render_template("methods.html", methods=_methods())


@blueprint.get("/health")
def health() -> tuple[dict[str, str], int]:
    try:
        context.current().store.check_writable()
    except OSError as error:
        return {"status": f"cannot write to the data directory: {error.strerror}"}, 503
    return {"status": "ok"}, 200
