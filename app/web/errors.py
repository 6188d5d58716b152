"""Whatever goes wrong gets a page that says what to do, or under /api the same words as JSON."""

import contextlib
import errno
import time
import traceback
from collections.abc import Sequence
from dataclasses import asdict
from urllib.parse import urlencode

from flask import Flask, Response, current_app, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from ..errors import Given, Problem, likely_options
from ..exports.formats import PdfUnavailable, dumps
from . import context
from .printers import TookTooLong
from .store import NotKept, OverShare
from .turns import Busy, Overloaded

STALE_FORM = (
    "This form was out of date, so nothing was calculated. Send it again."
    " If this keeps happening, allow cookies for this site."
)
RETRY_SECONDS = 5
MOST_TRIES = 75  # about five minutes of waiting
DRAIN_SECONDS = 120
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UNWRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST)


class StaleForm(Exception):
    pass


def init_app(app: Flask) -> None:
    app.register_error_handler(Exception, _respond)


def json_errors(problems: Sequence[Problem], status: int) -> Response:
    def spelled(options: Given) -> dict[str, object]:
        return {name: list(values) or True for name, values in options.items()}

    errors = [
        {
            "field": one.field,
            "message": one.message,
            "lines": list(map(asdict, one.lines)),
            "choices": [{"text": answer.text, "options": spelled(answer.options)} for answer in one.answers],
        }
        for one in problems
    ]
    likely = {"likely": spelled(found)} if (found := likely_options(problems)) else {}
    return Response(dumps({"errors": errors, **likely}), status, mimetype="application/json")


def _respond(error: Exception) -> Response:
    tries = request.args.get("tries", 0, type=int)
    if isinstance(error, Busy) and not isinstance(error, Overloaded) and context.can_come_back() and tries < MOST_TRIES:
        query = urlencode(request.args.to_dict(flat=False) | {"tries": [str(tries + 1)]}, doseq=True)
        again = f"{request.script_root}{request.path}?{query}"
        return make_response(render_template("waiting.html", again=again), 202, {"Refresh": f"1; url={again}"})
    if isinstance(error, RequestEntityTooLarge):
        _drain()
    status, title, message = explain(error)
    if request.path.startswith("/api/"):
        response = json_errors([Problem(message, "request")], status)
    else:
        response = make_response(render_template("error.html", status=status, title=title, message=message), status)
    if isinstance(error, Busy):
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response


def _drain() -> None:
    """A client that is still sending would see a reset connection instead of our answer."""
    deadline, stream = time.monotonic() + DRAIN_SECONDS, request.environ["wsgi.input"]
    with contextlib.suppress(OSError):
        while request.environ.get("wsgi.input_terminated") and time.monotonic() < deadline and stream.read(1 << 20):
            pass


def explain(error: Exception) -> tuple[int, str, str]:
    """A status, a title and a message."""
    settings = context.current().settings
    match error:
        case NotKept():
            kept = f"Data are kept for {settings.keep_minutes:g} minutes after their last use"
            return (
                410,
                "These data are no longer here",
                f"{kept}, and only for the browser that sent them. Send them again.",
            )
        case StaleForm():
            return 422, "The form was out of date", f"{STALE_FORM} Go back and reload the page first."
        case Busy():
            return 503, "The server is busy", "It has more work than it can queue. Try again in a few seconds."
        case TookTooLong():
            advice = "Ask for fewer scores, groups or analyses at once, or use the command line."
            return (
                422,
                "That took too long",
                f"A job may take {settings.job_seconds:g} seconds (set by FOURFOLD_JOB_SECONDS). {advice}",
            )
        case PdfUnavailable():
            return 501, "PDF reports are not available", str(error)
        case RequestEntityTooLarge():
            paste = f"{settings.max_paste_mb:g} MB for a paste (set by FOURFOLD_MAX_PASTE_MB)"
            upload = f"{settings.max_upload_mb:g} MB for a file (FOURFOLD_MAX_UPLOAD_MB)"
            advice = "Send a large paste as a file, and keep only the columns you need."
            return (
                413,
                "That is too large",
                f"The limits are {paste} and {upload}, and 1 MB for anything else. {advice}",
            )
        case HTTPException(code=404):
            return 404, "There is no such page", "Check the address for a slip, or start from one of the calculators."
        case HTTPException():
            return error.code or 400, "That request cannot be answered", error.description or ""
        case OverShare():
            return (
                507,
                "There is no room",
                "You, or others at your address, already use as much room as one visitor may."
                " Delete your earlier data.",
            )
        case OSError() if error.errno in _NO_ROOM:
            return (
                507,
                "There is no room",
                "The server has no room for these data just now. Delete your earlier data, or try again later.",
            )
        case OSError() if error.errno in _UNWRITABLE:
            current_app.logger.error("Cannot write to %s: %s", settings.directory, error.strerror)
            return (
                503,
                "The server cannot keep data",
                "The server cannot write to its data directory (FOURFOLD_DATA_DIR). Please tell whoever runs it.",
            )
    # An exception's own message can quote the user's data, so only its kind and place are logged.
    place = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, place)
    if current_app.testing:
        raise error
    return 500, "Something went wrong", "The fault is in Fourfold, not in your data, and it has been logged."
