"""The control on the Data page that changes what is done with the rows that have no label."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from ..reading.proposal.unlabelled import ANSWERS
from .dataset_views import URL_PREFIX
from .fitting import Fitting
from .moving_on import go_on
from .pages import DATA, RESULTS
from .tokens import require_token
from .visit import Visit

blueprint = Blueprint("unlabelled", __name__, url_prefix=URL_PREFIX)
blueprint.before_request(require_token)


@blueprint.post("/unlabelled")
def answer(dataset: str, reading: str) -> ResponseReturnValue:
    visit = Visit.of(dataset, reading, DATA)
    chosen = request.form.get("unlabelled")
    if chosen not in ANSWERS:
        abort(404)
    analysis = visit.pinned_analysis.changing(unlabelled=chosen)
    return go_on(visit, Fitting(analysis), RESULTS, is_checked=visit.is_settled)
