"""The JSON API. It takes the command line's options, and keeps nothing."""

import contextlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any, cast
from urllib.parse import parse_qsl

from flask import Blueprint, Response, request
from werkzeug.exceptions import ClientDisconnected

from ..calculators import ANALYZE, WITHOUT_DATA, Calculator, read_study, take_in
from ..errors import InputError, refusal
from ..exports.formats import FORMATS, format_for
from ..files import size_of
from ..reading.sources.files import Source, distinct_names, may_unpack
from ..results import Results, analyse
from ..rules import Switch
from ..saved.originals import Originals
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
    calculator = WITHOUT_DATA[name]
    given, _, format_ = _asked_for(calculator, _json_options())
    return _respond(calculator.results(calculator.check(given)), format_)


@blueprint.post("/analyze")
def analyze() -> Response:
    limits = context.current().settings
    request.max_content_length = limits.upload_bytes + MEGABYTE
    is_multipart = request.mimetype == "multipart/form-data"
    in_body = list(request.form.items(multi=True)) if is_multipart else []
    with _uploads() if is_multipart else _body() as (sources, labels_from):
        if labels_from:
            in_body.append(("labels_from", labels_from))
        given, order, format_ = _asked_for(ANALYZE, in_body)
        size = sum(size_of(cast(IO[bytes], source.content)) for source in sources)
        context.turn_to_read(size, any(map(may_unpack, sources)))
        sources, analysis = take_in(sources, given, limits, order=order)
        study, analysis = read_study(sources, analysis, limits)
        token = on_progress.set(lambda done, total: context.check_deadline())
        try:
            results = analyse(study, analysis, ANALYZE.sections, context.in_turn(study))
        finally:
            on_progress.reset(token)
        return _respond(replace(results, originals=Originals.of(sources)), format_)


@contextlib.contextmanager
def _uploads() -> Iterator[tuple[list[Source], str | None]]:
    """The files, and the name of any that was sent in the field `labels_from`."""
    uploads = list(request.files.items(multi=True))
    if not uploads:
        raise refusal("Send at least one file.")
    names = distinct_names(upload.filename or "a file" for _, upload in uploads)
    sources = []
    of_labels = []
    for name, (field, upload) in zip(names, uploads, strict=True):
        sources.append(Source(name, upload.stream))
        if field.replace("-", "_") == "labels_from":
            of_labels.append(name)
    if len(of_labels) > 1:
        raise refusal("Send one file of labels.", "labels_from")
    yield sources, next(iter(of_labels), None)


@contextlib.contextmanager
def _body() -> Iterator[tuple[list[Source], None]]:
    """Spooled before a turn is taken, so that a slow sender holds none."""
    with tempfile.SpooledTemporaryFile(context.LARGE_BYTES) as file:
        shutil.copyfileobj(request.stream, file, 1 << 20)
        if file.tell() < (request.content_length or 0):
            raise ClientDisconnected  # gunicorn ends a cut-off body as if it were whole
        file.seek(0)
        yield [Source("a file", file)], None


def _json_options() -> Iterator[tuple[str, str]]:
    try:
        body: Any = json.loads(request.get_data() or "{}", parse_int=str)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise refusal('The body must be a JSON object, such as {"tp": 80, "fp": 20, "fn": 20, "tn": 80}.', "body")
    for name, value in body.items():
        for item in value if isinstance(value, list) else [value]:
            if item is not None:
                yield name, str(item)


def _asked_for(
    calculator: Calculator, in_body: Iterable[tuple[str, str]]
) -> tuple[dict[str, list[str]], list[str], str]:
    """The options in the query and the body, their names in the order given, and the report's format."""
    # Werkzeug groups a query's values by name, which would lose the order in which the tests were named.
    in_query = parse_qsl(request.query_string.decode(errors="replace"), keep_blank_values=True)
    pairs = [(name.replace("-", "_"), text) for name, text in (*in_query, *in_body)]
    given: dict[str, list[str]] = {}
    for name, text in pairs:
        option = calculator.options.get(name)
        is_bare_switch = not text and option and isinstance(option.rule, Switch)
        given.setdefault(name, []).append("yes" if is_bare_switch else text)
    format_ = format_for(None, given.pop("format", ["json"])[-1] or "json")
    return given, [name for name, _ in pairs], format_


def _respond(results: Results, format_: str) -> Response:
    return Response(rendered(results, format_), mimetype=FORMATS[format_].media_type)
