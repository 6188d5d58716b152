"""Taking data in for the first time, and deleting them."""

import io
from collections.abc import Mapping

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..analysis import Analysis
from ..calculators import ANALYZE
from ..text import counted
from . import context
from .address import Address
from .examples import EXAMPLES
from .forms import drafted
from .intake_form import IntakeForm
from .moving_on import redirect_to
from .preferences import query_with_preferences
from .reopening import reopen
from .store import EXAMPLE, Origin
from .tokens import allow_upload, require_token

blueprint = Blueprint("intake", __name__, url_prefix="/dataset")


def start_page(form: IntakeForm, replaces: str = "") -> str:
    """`replaces` is the URL that takes new data for an analysis that is already under way."""
    context.owner()  # so that the browser has its cookie before it sends anything
    return render_template("dataset/start.html", form=form, examples=EXAMPLES, replaces=replaces)


@blueprint.get("")
def start() -> ResponseReturnValue:
    return start_page(IntakeForm())


@blueprint.post("")
def submit() -> ResponseReturnValue:
    allow_upload()
    form = IntakeForm()
    stored = form.accept()
    if stored is None:
        return start_page(form), form.status
    if form.saved:
        return reopen(stored, form.saved)
    return redirect_to(Address(stored, _first_analysis(request.form.to_dict(flat=False))))


@blueprint.post("/example")
def example() -> ResponseReturnValue:
    require_token()
    chosen = EXAMPLES.get(request.form.get("example", "")) or abort(404)
    origin = Origin(EXAMPLE + chosen.title, is_editable=True)
    stored = context.current().store.add(context.sender(), [io.BytesIO(chosen.text().encode())], origin)
    return redirect_to(Address(stored, _first_analysis(chosen.options), is_checked=True))


def _first_analysis(options: Mapping[str, list[str]]) -> Analysis:
    return drafted(ANALYZE.kinds, {**query_with_preferences(), **options})


@blueprint.post("/delete")
def delete() -> ResponseReturnValue:
    require_token()
    store = context.current().store
    which = request.form.get("dataset", "all")
    store.delete(context.owner(), None if which == "all" else which)
    if others := store.count(context.owner()):
        flash(f"Those data have been deleted. This browser still has {counted(others, 'other dataset')} here.")
    else:
        flash("All the data sent from this browser have been deleted.")
    return redirect(url_for(".start"), 303)
