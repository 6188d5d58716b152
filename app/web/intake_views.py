"""Taking data in, and deleting them. Data are kept before they are read, so no refusal can lose them."""

import io

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm

from ..examples import EXAMPLES
from ..forms import AnalysisForm, AnalyzeForm, ReadingForm, Values
from ..reading.decode import check_size, size_of
from ..reading.options import MEGABYTE
from ..reading.problems import TooLarge, clipped
from ..render.style import counted
from . import errors, services
from .intake_form import IntakeForm
from .links import Links
from .store import Kept, NotKept, Origin

blueprint = Blueprint("intake", __name__, url_prefix="/dataset")


def require_token() -> None:
    if not FlaskForm().validate():
        raise errors.StaleForm


def _page(form: IntakeForm, status: int = 200) -> ResponseReturnValue:
    services.owner()
    return render_template("dataset/start.html", form=form, examples=EXAMPLES), status


@blueprint.get("")
def start() -> ResponseReturnValue:
    return _page(IntakeForm())


@blueprint.post("")
def submit() -> ResponseReturnValue:
    settings = services.current().settings
    if request.mimetype == "multipart/form-data":
        request.max_content_length = settings.upload_bytes + MEGABYTE
    form = IntakeForm()
    is_valid = form.validate()
    if "csrf_token" in form.errors:
        form.form_errors = [errors.STALE_FORM]
    try:
        if not (kept := _keep(form)):
            form.paste.errors = ["There is no data. Paste labels and scores, or choose a file."]
        elif form.is_undecided:
            form.use.errors = ["There are both rows and a file. Choose which to use."]
        elif is_valid:
            return _to_results(kept, form)
        if kept:
            form.show(kept)
    except TooLarge as refusal:
        form.file.errors = [refusal.message]
    except NotKept:
        form.paste.errors = ["The data that you sent earlier are no longer kept. Paste or choose them again."]
    except OSError as error:
        if not (errors.is_out_of_room(error) or errors.is_unwritable(error)):
            raise
        status, message = (507, errors.NO_ROOM) if errors.is_out_of_room(error) else (503, errors.UNWRITABLE)
        form.paste.errors = [message]
        return _page(form, status)
    return _page(form, 422)


def _keep(form: IntakeForm) -> Kept | None:
    shared, owner, rows = services.current(), services.owner(), form.rows
    # Rows typed under the name of a kept file replace it, as the form says.
    if rows and (form.use.data == "paste" or not (form.file.data or (form.kept.data and form.use.data == "file"))):
        return shared.store.add(owner, io.BytesIO(rows.encode()), Origin("Pasted data", is_editable=True))
    if upload := form.file.data:
        check_size(size_of(upload.stream), shared.settings)
        return shared.store.add(owner, upload.stream, Origin(clipped(upload.filename), is_editable=False), rows)
    return shared.store.open(owner, form.kept.data) if form.kept.data else None


def _to_results(kept: Kept, form: AnalyzeForm) -> ResponseReturnValue:
    place = {"dataset": kept.id, "reading": kept.save_reading(form.changed(ReadingForm))}
    url = Links(form.changed(AnalysisForm), place).to("dataset.page")
    # The script that shows an upload's progress goes there itself, so that the page is made only once.
    return ("", 204, {"Location": url}) if "X-Upload" in request.headers else redirect(url, 303)


@blueprint.post("/example")
def example() -> ResponseReturnValue:
    require_token()
    chosen = EXAMPLES.get(request.form.get("example", "")) or abort(404)
    origin = Origin(f"Example: {chosen.title}. {chosen.description}", is_editable=True)
    kept = services.current().store.add(services.owner(), io.BytesIO(chosen.text().encode()), origin)
    return _to_results(kept, AnalyzeForm(Values(chosen.options)))


@blueprint.post("/delete")
def delete() -> ResponseReturnValue:
    require_token()
    store, owner, which = services.current().store, services.owner(), request.form.get("dataset", "all")
    store.delete(owner, None if which == "all" else which)
    if others := store.count(owner):
        flash(f"Those data have been deleted. This browser still has {counted(others, 'other dataset')} here.")
    else:
        flash("All the data sent from this browser have been deleted.")
    return redirect(url_for(".start"), 303)
