"""A report as a notebook shows it."""

from ..render.templating import standalone
from ..results import Results


def notebook_html(results: Results) -> str:
    template = standalone().get_template("notebook.html")
    # The prefix keeps the charts' ids apart from those of other reports in the notebook.
    return template.render(results=results, style=results.style, prefix=id(results))
