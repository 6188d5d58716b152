"""The controls that change a dataset's rows or files. Each makes a new dataset, and carries the analysis over to it."""

from dataclasses import replace

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ..errors import InputError
from ..files import size_of
from ..reading.options import ReadOptions
from ..reading.proposal.propose import Proposal
from ..text import clipped, quoted
from . import context
from .dataset_views import URL_PREFIX, ask_about_doubts, readable
from .fitting import Fitting
from .forms import Texts, query_of
from .intake_form import IntakeForm, stored_again
from .intake_views import start_page
from .more_files import MOST_FILES, read_alike
from .moving_on import carried_to_new_data, go_on, proposal_for
from .pages import DATA, GROUPS, RESULTS
from .tokens import allow_upload, require_token
from .visit import Visit

blueprint = Blueprint("source", __name__, url_prefix=URL_PREFIX)
_LONGEST_SHEET_NAME = 100


@blueprint.get("/start")
def start_again(dataset: str, reading: str) -> ResponseReturnValue:
    """The first form, as it was sent."""
    visit = Visit.of(dataset, reading, DATA)
    typed = query_of(visit.analysis) | visit.address.links.query
    return start_page(IntakeForm.showing(visit.address.stored, Texts(typed)))


@blueprint.post("/replace")
def replace_data(dataset: str, reading: str) -> ResponseReturnValue:
    allow_upload()
    visit = Visit.of(dataset, reading, DATA)
    form = IntakeForm()
    stored = form.accept(visit.address.stored)
    if stored is None:
        return start_page(form, visit.address.links.to(".replace_data")), form.status
    fitting = carried_to_new_data(visit.pinned_analysis, visit.proposal, stored)
    added = visit.address.stored.origin.added
    if added and not stored.origin.added:
        fitting.words.append(f"The new data also replace {quoted(added)}. Add any that you still want.")
    proposal = proposal_for(fitting.analysis, stored)
    # Data that hold no table say nothing about their columns, so the next try is judged as these would have been.
    has_same_columns = proposal is None or visit.proposal is None or _columns(proposal) == _columns(visit.proposal)
    if not has_same_columns:
        fitting.to_new_columns()
    is_checked = has_same_columns and not fitting.needs_a_look and (visit.is_settled or visit.address.is_checked)
    return go_on(visit, fitting, RESULTS, is_checked, stored)


def _columns(proposal: Proposal) -> list[str]:
    return [column.reference for column in proposal.columns]


@blueprint.post("/add")
def add_file(dataset: str, reading: str) -> ResponseReturnValue:
    """Each file is then a group."""
    allow_upload()
    require_token()
    visit = readable(Visit.of(dataset, reading, GROUPS))
    if visit.study is None or visit.proposal is None:
        ask_about_doubts(visit)
    origin = visit.address.stored.origin
    upload = request.files.get("file")
    if not upload or len(origin.added) + 1 >= MOST_FILES:
        visit.refuse("groups", file_errors=[f"Choose a file. A dataset can have up to {MOST_FILES}."])
    sheet = request.form.get("sheet", "").strip()[:_LONGEST_SHEET_NAME]
    name = clipped(", ".join(filter(None, (upload.filename, sheet))))
    if name in (origin.name, *origin.added):
        name += f" ({len(origin.added) + 2})"
    analysis = visit.pinned_analysis
    try:
        context.turn_to_read(size_of(upload.stream), is_packed=True)
        read_alike(upload.stream, name, sheet, visit.proposal, analysis.of(ReadOptions), context.current().settings)
    except InputError as error:
        visit.refuse("groups", file_errors=error.explain(str, str))
    upload.stream.seek(0)
    origin = replace(origin, added=[*origin.added, name], sheets=[*origin.sheets, sheet])
    stored = stored_again(visit.address.stored, origin, added=upload.stream)
    fitting = Fitting(analysis)
    if column := visit.proposal.roles["group_column"]:
        fitting.words.append(f"Each file is now a group. Grouping by {quoted(column)} returns if you remove this one.")
    return go_on(visit, fitting, GROUPS, is_checked=True, stored=stored)


@blueprint.post("/first")
def drop_added_files(dataset: str, reading: str) -> ResponseReturnValue:
    require_token()
    visit = Visit.of(dataset, reading, DATA)
    stored = stored_again(visit.address.stored, replace(visit.address.stored.origin, added=(), sheets=()))
    return go_on(visit, Fitting(visit.analysis), RESULTS, stored=stored)
