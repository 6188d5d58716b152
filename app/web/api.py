"""The JSON API. It takes the command line's options, and keeps nothing."""

import contextlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from flask import Blueprint, Response, request
from werkzeug.exceptions import ClientDisconnected

from ..calculators import ANALYZE, WITHOUT_DATA, Calculator, study_of
from ..errors import InputError, refusal
from ..exports.formats import FORMATS, format_for
from ..files import size_of
from ..options import Options
from ..reading.formats.sources import is_packed, open_file
from ..reading.options import ReadOptions
from ..report import Report, analyse
from ..rules import Switch
from ..settings import MEGABYTE
from ..stats.bootstrap import on_progress
from . import context
from .downloads import rendered
from .errors import json_errors

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.errorhandler(InputError)
def _refused(error: InputError) -> Response:
    return json_errors(error.problems, 422)


@blueprint.post(f"/<any({', '.join(WITHOUT_DATA)}):name>")
def calculate(name: str) -> Response:
    options, format_ = _checked(WITHOUT_DATA[name], _json_options())
    return _respond(WITHOUT_DATA[name].report(options), format_)


@blueprint.post("/analyze")
def analyze() -> Response:
    settings, is_multipart = context.current().settings, request.mimetype == "multipart/form-data"
    request.max_content_length = settings.upload_bytes + MEGABYTE
    options, format_ = _checked(ANALYZE, request.form.items(multi=True) if is_multipart else ())
    with _upload() if is_multipart else _body() as (file, name):
        context.turn_to_read(size_of(file), is_packed(file))
        reading = options.of(ReadOptions)
        study = study_of(lambda: open_file(file, reading, settings), name, reading, options, settings)
    token = on_progress.set(lambda done, total: context.check_deadline())
    try:
        report = analyse(study, options, ANALYZE.sections, context.in_turn(study))
    finally:
        on_progress.reset(token)
    return _respond(report, format_)


@contextlib.contextmanager
def _upload() -> Iterator[tuple[IO[bytes], str]]:
    uploads = [upload for _, upload in request.files.items(multi=True)]
    if len(uploads) != 1:
        raise refusal(f"Send one file, not {len(uploads)}.")
    yield uploads[0].stream, uploads[0].filename or "a file"


@contextlib.contextmanager
def _body() -> Iterator[tuple[IO[bytes], str]]:
    """Spooled before a turn is taken, so that a slow sender holds none."""
    with tempfile.SpooledTemporaryFile(context.LARGE_BYTES) as file:
        shutil.copyfileobj(request.stream, file, 1 << 20)
        if file.tell() < (request.content_length or 0):
            raise ClientDisconnected  # gunicorn ends a cut-off body as if it were whole
        file.seek(0)
        yield file, "a file"


def _json_options() -> Iterator[tuple[str, str]]:
    try:
        body: Any = json.loads(request.get_data() or "{}", parse_int=str)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise refusal('The body must be a JSON object, such as {"tp": 80, "fp": 20, "fn": 20, "tn": 80}.', "body")
    return (
        (name, str(one))
        for name, value in body.items()
        for one in (value if isinstance(value, list) else [value])
        if one is not None
    )


def _checked(calculator: Calculator, in_body: Iterable[tuple[str, str]]) -> tuple[Options, str]:
    given: dict[str, list[str]] = {}
    for name, text in (*request.args.items(multi=True), *in_body):
        known = calculator.options.get(name := name.replace("-", "_"))
        given.setdefault(name, []).append(text or "yes" if known and isinstance(known.rule, Switch) else text)
    format_ = format_for(None, given.pop("format", ["json"])[-1] or "json")
    return calculator.check(given), format_


def _respond(report: Report, format_: str) -> Response:
    return Response(rendered(report, format_), mimetype=FORMATS[format_].media_type)
