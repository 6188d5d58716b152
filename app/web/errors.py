"""Whatever goes wrong gets a page that says what to do, or under /api the same words as JSON."""

import contextlib
import errno
import threading
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import Flask, Response, current_app, make_response, render_template, request
from flask.typing import ResponseReturnValue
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
_DRAIN_BYTES = 1 << 20
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UNWRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST)


class StaleForm(Exception):
    """A form came without a valid token."""


class Explanation(NamedTuple):
    status: int
    title: str
    message: str


class SturdyFlask(Flask):
    """Flask handles only an Exception. Anything else, such as a panic in polars, would kill the server's thread."""

    def dispatch_request(self) -> ResponseReturnValue:
        with _as_ordinary_exception():
            return super().dispatch_request()


@contextlib.contextmanager
def _as_ordinary_exception() -> Iterator[None]:
    try:
        yield
    except (Exception, GeneratorExit):
        raise
    except BaseException as error:
        if threading.current_thread() is threading.main_thread() and isinstance(error, KeyboardInterrupt | SystemExit):
            raise  # a signal has told the process to stop
        raise RuntimeError(type(error).__name__).with_traceback(error.__traceback__) from None


def _guard_stream(response: Response) -> Response:
    """A download is written after its view has returned."""

    def chunks(unguarded: Iterable[Any]) -> Iterator[Any]:
        with _as_ordinary_exception():
            yield from unguarded

    if response.is_streamed and not response.direct_passthrough:
        response.response = chunks(response.response)
    return response


def init_app(app: Flask) -> None:
    app.after_request(_guard_stream)
    app.register_error_handler(Exception, _respond)


def json_errors(problems: Sequence[Problem], status: int) -> Response:
    body: dict[str, object] = {"errors": [_problem_as_json(problem) for problem in problems]}
    likely = likely_options(problems)
    if likely:
        body["likely"] = _options_as_json(likely)
    return Response(dumps(body), status, mimetype="application/json")


def _problem_as_json(problem: Problem) -> dict[str, object]:
    return {
        "field": problem.field,
        "message": problem.message,
        "lines": [asdict(line) for line in problem.lines],
        "choices": [{"text": answer.text, "options": _options_as_json(answer.options)} for answer in problem.answers],
    }


def _options_as_json(options: Given) -> dict[str, object]:
    """Each option's values, or true for one that is given without any."""
    return {name: list(values) if values else True for name, values in options.items()}


def _respond(error: Exception) -> Response:
    tries = request.args.get("tries", 0, type=int)
    can_wait = isinstance(error, Busy) and not isinstance(error, Overloaded)
    if can_wait and context.can_come_back() and tries < MOST_TRIES:
        return _waiting_page(tries + 1)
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


def _waiting_page(tries: int) -> Response:
    """A page that makes the same request again in a second."""
    arguments = request.args.to_dict(flat=False)
    arguments["tries"] = [str(tries)]
    again = f"{request.script_root}{request.path}?{urlencode(arguments, doseq=True)}"
    return make_response(render_template("waiting.html", again=again), 202, {"Refresh": f"1; url={again}"})


def _drain() -> None:
    """Read and drop the rest of the body. A client that is still sending would see a reset instead of our answer."""
    if not request.environ.get("wsgi.input_terminated"):  # then a read past the end could block
        return
    deadline = time.monotonic() + DRAIN_SECONDS
    stream = request.environ["wsgi.input"]
    with contextlib.suppress(OSError):
        while time.monotonic() < deadline:
            if not stream.read(_DRAIN_BYTES):
                break


def explain(error: Exception) -> Explanation:
    """What to tell the user. Whatever the host should know of is logged."""
    settings = context.current().settings
    match error:
        case NotKept():
            message = (
                f"Data are kept for {settings.keep_minutes:g} minutes after their last use,"
                " and only for the browser that sent them. Send them again."
            )
            return Explanation(410, "These data are no longer here", message)
        case StaleForm():
            return Explanation(422, "The form was out of date", f"{STALE_FORM} Go back and reload the page first.")
        case Busy():
            message = "It has more work than it can queue. Try again in a few seconds."
            return Explanation(503, "The server is busy", message)
        case TookTooLong():
            message = (
                f"A job may take {settings.job_seconds:g} seconds (set by FOURFOLD_JOB_SECONDS)."
                " Ask for fewer scores, groups or analyses at once, or use the command line."
            )
            return Explanation(422, "That took too long", message)
        case PdfUnavailable():
            return Explanation(501, "PDF reports are not available", str(error))
        case RequestEntityTooLarge():
            message = (
                f"The limits are {settings.max_paste_mb:g} MB for a paste (set by FOURFOLD_MAX_PASTE_MB)"
                f" and {settings.max_upload_mb:g} MB for a file (FOURFOLD_MAX_UPLOAD_MB), and 1 MB for anything else."
                " Send a large paste as a file, and keep only the columns you need."
            )
            return Explanation(413, "That is too large", message)
        case HTTPException(code=404):
            message = "Check the address for a slip, or start from one of the calculators."
            return Explanation(404, "There is no such page", message)
        case HTTPException():
            return Explanation(error.code or 400, "That request cannot be answered", error.description or "")
        case OverShare():
            message = (
                "You, or others at your address, already use as much room as one visitor may. Delete your earlier data."
            )
            return Explanation(507, "There is no room", message)
        case OSError() if error.errno in _NO_ROOM:
            message = "The server has no room for these data just now. Delete your earlier data, or try again later."
            return Explanation(507, "There is no room", message)
        case OSError() if error.errno in _UNWRITABLE:
            current_app.logger.error("Cannot write to %s: %s", settings.directory, error.strerror)
            message = "The server cannot write to its data directory (FOURFOLD_DATA_DIR). Please tell whoever runs it."
            return Explanation(503, "The server cannot keep data", message)
    _log_fault(error)
    if current_app.testing:
        raise error
    message = "The fault is in Fourfold, not in your data, and it has been logged."
    return Explanation(500, "Something went wrong", message)


def _log_fault(error: Exception) -> None:
    """Log only an exception's kind and place, because its own message can quote the user's data."""
    place = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, place)
