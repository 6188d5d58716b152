"""Whatever goes wrong gets a page that says what to do, or under /api the same words as JSON."""

import errno
import traceback
from collections.abc import Iterable

from flask import Flask, Response, current_app, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from ..reading.problems import Refusal
from ..render.formats import PdfUnavailable
from ..render.json_report import dumps, json_refusal
from . import services
from .slots import Busy
from .store import NotKept

STALE_FORM = (
    "This form was out of date, so nothing was calculated. Send it again."
    " If this keeps happening, allow cookies for this site."
)
NO_ROOM = "The server has no room for these data just now. Delete your earlier data, or try again later."
UNWRITABLE = "The server cannot write to its data directory (FOURFOLD_DATA_DIR). Please tell whoever runs it."
RETRY_SECONDS = 5


class StaleForm(Exception):
    pass


def init_app(app: Flask) -> None:
    app.register_error_handler(Exception, _respond)


def json_errors(problems: Iterable[Refusal], status: int) -> Response:
    return Response(dumps({"errors": list(map(json_refusal, problems))}), status, mimetype="application/json")


def is_out_of_room(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_unwritable(error: OSError) -> bool:
    return error.errno in (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST)


def _respond(error: Exception) -> Response:
    status, title, message = _explain(error)
    if request.path.startswith("/api/"):
        response = json_errors([Refusal(message, "request")], status)
    else:
        response = make_response(render_template("error.html", status=status, title=title, message=message), status)
    if isinstance(error, Busy):
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response


def _explain(error: Exception) -> tuple[int, str, str]:
    settings = services.current().settings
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
            return 503, "The server is busy", "It is working on other large jobs. Try again in a few seconds."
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
        case OSError() if is_out_of_room(error):
            return 507, "The server has no room", NO_ROOM
        case OSError() if is_unwritable(error):
            current_app.logger.error("Cannot write to %s: %s", settings.directory, error.strerror)
            return 503, "The server cannot keep data", UNWRITABLE
    # An exception's own message can quote the user's data, so only its kind and place are logged.
    place = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, place)
    if current_app.testing:
        raise error
    return 500, "Something went wrong", "The fault is in Fourfold, not in your data, and it has been logged."
