"""A report as a notebook shows it."""

from ..render.templating import standalone
from ..results import Results


def notebook_html(results: Results) -> str:
    return standalone().get_template("notebook.html").render(report=results, style=results.style, prefix=id(results))
