"""The guide, the methods, and the health check."""

from functools import cache
from importlib.resources import files

from flask import Blueprint, render_template
from markdown_it import MarkdownIt
from markupsafe import Markup

from app.stats.areas import AREAS
from app.stats.calibration import CALIBRATION_MEASURES
from app.stats.metrics import METRICS

blueprint = Blueprint("help", __name__)


@blueprint.get("/guide")
def guide() -> str:
    groups = {"From four counts": METRICS, "From scores": AREAS, "From probabilities": CALIBRATION_MEASURES}
    return render_template("guide.html", groups=groups)


@cache
def _methods() -> Markup:
    text = files("app.docs").joinpath("methods.md").read_text(encoding="utf-8")
    html = MarkdownIt("js-default").render(text)
    return Markup(
        html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace("</table>", "</table></div>")
    )


@blueprint.get("/methods")
def methods() -> str:
    return render_template("methods.html", methods=_methods())


@blueprint.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}
