"""The JSON API. It takes the command line's options, and keeps nothing."""

import contextlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any, TypeVar

from flask import Blueprint, Response, abort, request
from werkzeug.exceptions import ClientDisconnected

from ..forms import AnalyzeForm, CountsForm, OptionsForm, Values
from ..options import Options
from ..reading.decode import size_of
from ..reading.options import MEGABYTE, ReadOptions
from ..reading.problems import Refusal, quoted
from ..render.formats import FORMATS
from ..report import Report
from ..service import report_counts, report_study
from ..study import study_data
from . import services
from .downloads import rendered
from .errors import json_errors
from .jobs import Jobs

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")
Checked = TypeVar("Checked", bound=OptionsForm)


@blueprint.errorhandler(Refusal)
def _refused(refusal: Refusal) -> Response:
    return json_errors([refusal], 422)


@blueprint.post("/counts")
def counts() -> Response:
    form, format_ = _validated(CountsForm, _json_options())
    return _respond(report_counts(form.counts(), form.filled(Options)), format_)


@blueprint.post("/analyze")
def analyze() -> Response:
    settings, is_multipart = services.current().settings, request.mimetype == "multipart/form-data"
    request.max_content_length = settings.upload_bytes + MEGABYTE
    form, format_ = _validated(AnalyzeForm, request.form.items(multi=True) if is_multipart else ())
    reading, options = form.filled(ReadOptions), form.filled(Options)
    with _upload() if is_multipart else _body() as file:
        jobs = Jobs(size_of(file))
        study = jobs("study", (), lambda: study_data(file, reading, options.direction, settings, jobs))
    return _respond(report_study(study, options, jobs), format_)


def _upload() -> IO[bytes]:
    uploads = [upload for _, upload in request.files.items(multi=True)]
    if len(uploads) != 1:
        raise Refusal(f"Send one file, not {len(uploads)}.")
    return uploads[0].stream


@contextlib.contextmanager
def _body() -> Iterator[IO[bytes]]:
    """Spooled before a slot is claimed, so that a slow sender holds none."""
    with tempfile.SpooledTemporaryFile(services.LARGE_BYTES) as file:
        shutil.copyfileobj(request.stream, file, 1 << 20)
        if file.tell() < (request.content_length or 0):
            raise ClientDisconnected  # gunicorn ends a cut-off body as if it were whole
        file.seek(0)
        yield file


def _json_options() -> Iterator[tuple[str, str]]:
    try:
        body: Any = json.loads(request.get_data() or "{}", parse_int=str)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Refusal('The body must be a JSON object, such as {"tp": 80, "fp": 20, "fn": 20, "tn": 80}.', "body")
    return ((name, str(value)) for name, value in body.items() if value is not None)


def _validated(kind: type[Checked], in_body: Iterable[tuple[str, str]]) -> tuple[Checked, str]:
    values = Values()
    for name, value in (*request.args.items(multi=True), *in_body):
        values.setdefault(name.replace("-", "_"), []).append(value)
    format_ = values.pop("format", ["json"])[-1]
    form = kind(values)
    form.validate()
    problems = [Refusal(error, field.name) for field in form for error in field.errors]
    problems += [Refusal(f"There is no option {quoted([name])}.", name) for name in values if name not in form]
    if format_ not in FORMATS:
        problems.append(Refusal(f"The format must be one of {quoted(list(FORMATS))}.", "format"))
    if problems:
        abort(json_errors(problems, 422))
    return form, format_


def _respond(report: Report, format_: str) -> Response:
    return Response(rendered(report, format_), mimetype=FORMATS[format_].media_type)
