"""The page that keeps an analysis: as a file, as a command, or as Python."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, send_file

from ..calculators import ANALYZE
from ..saved.code import as_command, as_python
from ..saved.keywords import Keywords, keywords_of
from ..saved.originals import Originals
from . import context
from .dataset_views import URL_PREFIX, results_to_download
from .downloads import report_download
from .pages import SAVE
from .visit import Visit

TYPED_ROWS_FILE = "data.csv"

blueprint = Blueprint("save", __name__, url_prefix=URL_PREFIX)


@blueprint.get("/analysis.<any(toml, fourfold):format_>")
def analysis(dataset: str, reading: str, format_: str) -> Response:
    results = results_to_download(dataset, reading, SAVE)
    stored = context.current().store.open(context.owner(), dataset)
    return report_download(replace(results, originals=Originals.of(stored.sources)), format_, "analysis")


@blueprint.get(f"/{TYPED_ROWS_FILE}")
def typed_rows(dataset: str, reading: str) -> Response:
    stored = context.current().store.open(context.owner(), dataset)
    if not stored.origin.has_no_file:
        abort(404)
    return send_file(stored.source(), "application/octet-stream", as_attachment=True, download_name=TYPED_ROWS_FILE)


def code_for(visit: Visit) -> dict[str, str]:
    """The analysis on screen, by the language that it is written in."""
    assert visit.study
    origin = visit.address.stored.origin
    keywords = keywords_of(visit.analysis, visit.study)
    files = origin.names
    if origin.has_no_file:  # the page offers the rows as one
        files = [TYPED_ROWS_FILE, *origin.added]
        keywords = _with_file_renamed(keywords, origin.name, TYPED_ROWS_FILE)
    return {"command": as_command(files, keywords, ANALYZE.options), "python": as_python(files, keywords)}


def _with_file_renamed(keywords: Keywords, old: str, new: str) -> Keywords:
    """Among stacked files, a file's name is also a group's."""
    renamed: dict[str, Any] = dict(keywords)
    for name in ("labels_from", "choose_on", "reference_group"):
        if keywords.get(name) == old:
            renamed[name] = new
    if "where" in keywords:
        renamed["where"] = [f"file={new}" if text == f"file={old}" else text for text in keywords["where"]]
    return renamed
