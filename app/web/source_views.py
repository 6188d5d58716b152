"""The controls that change a dataset's rows or files. Each makes a new dataset, and carries the analysis over to it."""

from collections.abc import Sequence

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from ..errors import InputError
from ..files import size_of
from ..reading.proposal.propose import Proposal
from ..reading.sources.files import Source, distinct_names
from ..saved.opening import is_saved
from ..text import quoted
from .dataset_views import URL_PREFIX
from .forms import Texts, query_of
from .intake_form import IntakeForm, check_files, stored_again
from .intake_views import start_page
from .moving_on import carried_over, carried_to_new_data, go_on, proposal_for
from .pages import DATA, GROUPS, RESULTS
from .reopening import reopen
from .store import Origin, StoredDataset
from .tokens import allow_upload, require_token
from .visit import Visit

blueprint = Blueprint("source", __name__, url_prefix=URL_PREFIX)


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
    if form.saved:
        return reopen(stored, form.saved)
    fitting = carried_to_new_data(visit.pinned_analysis, visit.proposal, stored)
    gone = [name for name in visit.address.stored.origin.added if name not in stored.origin.names]
    if gone:
        fitting.words.append(f"The new data also replace {quoted(gone)}. Add any that you still want.")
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
def add_files(dataset: str, reading: str) -> ResponseReturnValue:
    """They hold more rows, or the labels."""
    allow_upload()
    require_token()
    visit = Visit.of(dataset, reading, DATA)
    earlier = visit.address.stored
    uploads = [upload for upload in request.files.getlist("file") if upload]
    are_labels = request.form.get("holds") == "labels"
    if not uploads or (are_labels and len(uploads) > 1):
        abort(422, "Choose one file of labels." if are_labels else "Choose a file to add.")
    if any(is_saved(Source(upload.filename or "", upload.stream)) for upload in uploads):
        abort(422, "That is a saved analysis, not data to add. Open it under “Edit or replace the data”.")
    kept = earlier.origin.names
    if are_labels and len(kept) > 1:  # they take the place of any earlier labels
        kept = [name for name in kept if name != visit.analysis.value("labels_from")]
    names = distinct_names([*kept, *(upload.filename or "a file" for upload in uploads)])
    new = {name: upload.stream for name, upload in zip(names[len(kept) :], uploads, strict=True)}
    try:
        check_files(len(names), earlier.size + sum(map(size_of, new.values())))
    except InputError as error:
        abort(422, str(error))
    stored = stored_again(earlier, _origin_with(earlier.origin, names), new)
    if are_labels:
        return _take_labels_from(names[-1], visit, stored)

    analysis = visit.pinned_analysis.changing(stack_by=None)  # that was said of the other files' headers
    roles = visit.proposal.roles if visit.proposal else {}
    groups = roles.get("group_column") or roles.get("split_column")
    is_first_addition = visit.proposal is not None and len({part.file for part in visit.proposal.parts}) == 1
    if visit.is_settled and is_first_addition and not groups:  # whoever adds a cohort wants to see it beside the first
        analysis = analysis.changing(group_column="file")
    fitting = carried_over(analysis, visit.proposal, stored)
    if visit.is_settled and is_first_addition and groups:
        fitting.words.append("The files are pooled. Group by “file” to see each by itself.")
    return go_on(visit, fitting, GROUPS if visit.is_settled else RESULTS, visit.is_settled, stored)


@blueprint.post("/labels")
def use_as_labels(dataset: str, reading: str) -> ResponseReturnValue:
    require_token()
    visit = Visit.of(dataset, reading, DATA)
    return _take_labels_from(_file_sent(visit), visit, visit.address.stored)


def _take_labels_from(name: str, visit: Visit, stored: StoredDataset) -> ResponseReturnValue:
    analysis = visit.pinned_analysis.changing(labels_from=name, labels_sheet=None, join_on=None, label_column=None)
    fitting = carried_over(analysis, visit.proposal, stored)
    if earlier := visit.analysis.value("labels_from"):
        fitting.words.append(f"These labels take the place of those from {quoted(earlier)}.")
    return go_on(visit, fitting, RESULTS, is_checked=False, stored=stored)


@blueprint.post("/remove")
def remove_file(dataset: str, reading: str) -> ResponseReturnValue:
    require_token()
    visit = Visit.of(dataset, reading, DATA)
    earlier = visit.address.stored
    removed = _file_sent(visit)
    names = [name for name in earlier.origin.names if name != removed]
    stored = stored_again(earlier, _origin_with(earlier.origin, names), {})
    fitting = carried_over(visit.pinned_analysis, visit.proposal, stored)
    is_checked = (visit.is_settled or visit.address.is_checked) and not fitting.needs_a_look
    return go_on(visit, fitting, RESULTS, is_checked, stored)


def _file_sent(visit: Visit) -> str:
    """The name of one of several files. A button sends its place."""
    names = visit.address.stored.origin.names
    place = request.form.get("place", type=int)
    if place is None or len(names) < 2 or place not in range(len(names)):
        abort(404)
    return names[place]


def _origin_with(origin: Origin, names: Sequence[str]) -> Origin:
    first, *added = names
    return Origin(first, origin.is_editable and first == origin.name, added)
