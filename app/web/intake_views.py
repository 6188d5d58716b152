"""Taking data in, and deleting them. Data are stored before they are read, so no refusal can lose them."""

import io

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm

from ..errors import TooLarge
from ..files import size_of
from ..options import declared
from ..reading.options import ReadOptions
from ..settings import MEGABYTE
from ..text import clipped, counted
from . import context, errors
from .dataset_request import CHECKED
from .examples import EXAMPLES
from .forms import Texts
from .intake_form import IntakeForm
from .links import Links
from .store import NotKept, Origin, OverShare, StoredDataset

blueprint = Blueprint("intake", __name__, url_prefix="/dataset")


def require_token() -> None:
    if not FlaskForm().validate():
        raise errors.StaleForm


def allow_upload() -> None:
    if request.mimetype == "multipart/form-data":
        request.max_content_length = context.current().settings.upload_bytes + MEGABYTE


def _page(form: IntakeForm, status: int = 200) -> ResponseReturnValue:
    context.owner()
    return render_template("dataset/start.html", form=form, examples=EXAMPLES), status


@blueprint.get("")
def start() -> ResponseReturnValue:
    return _page(IntakeForm())


@blueprint.post("")
def submit() -> ResponseReturnValue:
    allow_upload()
    form = IntakeForm()
    is_valid = form.validate()
    if "csrf_token" in form.errors:
        form.form_errors = [errors.STALE_FORM]
    try:
        if not (stored := _store(form)):
            form.paste.errors = ["There is no data. Paste labels and scores, or choose a file."]
        elif form.is_undecided:
            form.use.errors = ["There are both rows and a file. Choose which to use."]
        elif is_valid:
            return _to_results(stored, form.changed())
        if stored:
            form.show_data(stored)
    except TooLarge as error:
        form.file.errors = [error.problems[0].message]
    except NotKept:
        form.paste.errors = ["The data that you sent earlier are no longer kept. Paste or choose them again."]
    except (OSError, OverShare) as error:
        status, _, message = errors.explain(error)
        form.paste.errors = [message]
        return _page(form, status)
    return _page(form, 422)


def _store(form: IntakeForm) -> StoredDataset | None:
    shared, sender, rows = context.current(), context.sender(), form.rows
    # Rows typed under the name of a stored file replace it, as the form says.
    if rows and (form.use.data == "paste" or not (form.file.data or (form.kept.data and form.use.data == "file"))):
        return shared.store.add(sender, [io.BytesIO(rows.encode())], Origin("Pasted data", is_editable=True))
    if upload := form.file.data:
        shared.settings.check_size(size_of(upload.stream))
        return shared.store.add(sender, [upload.stream], Origin(clipped(upload.filename), is_editable=False), rows)
    return shared.store.open(sender.owner, form.kept.data) if form.kept.data else None


def _to_results(stored: StoredDataset, options: Texts) -> ResponseReturnValue:
    reading = Texts({name: options.pop(name) for name in (*declared(ReadOptions), CHECKED) if name in options})
    url = Links(options, {"dataset": stored.id, "reading": stored.save_reading(reading)}).to("dataset.page")
    # The script that shows an upload's progress goes there itself, so that the page is made only once.
    return ("", 204, {"Location": url}) if "X-Upload" in request.headers else redirect(url, 303)


@blueprint.post("/example")
def example() -> ResponseReturnValue:
    require_token()
    chosen = EXAMPLES.get(request.form.get("example", "")) or abort(404)
    origin = Origin(f"Example: {chosen.title}", is_editable=True)
    stored = context.current().store.add(context.sender(), [io.BytesIO(chosen.text().encode())], origin)
    return _to_results(stored, Texts(chosen.options | {CHECKED: ["yes"]}))


@blueprint.post("/delete")
def delete() -> ResponseReturnValue:
    require_token()
    shared, owner, which = context.current(), context.owner(), request.form.get("dataset", "all")
    shared.store.delete(owner, None if which == "all" else which)
    shared.cache.forget_deleted()
    if others := shared.store.count(owner):
        flash(f"Those data have been deleted. This browser still has {counted(others, 'other dataset')} here.")
    else:
        flash("All the data sent from this browser have been deleted.")
    return redirect(url_for(".start"), 303)
