"""Safe defaults: a private directory, a secret key of our own, small request bodies, and strict headers."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface

from ..settings import MEGABYTE, BadSetting, Settings

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def init_app(app: Flask, settings: Settings) -> None:
    make_private(settings.directory)
    app.secret_key = secret_key(settings)
    app.session_interface = _Sessions()
    app.config.update(
        SESSION_COOKIE_NAME="fourfold",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MEGABYTE,  # the two views that take data raise it
        MAX_FORM_MEMORY_SIZE=int(settings.max_paste_mb * MEGABYTE),
    )
    app.after_request(_add_headers)


def make_private(directory: Path) -> None:
    """The default lies in a shared temporary directory, where someone else may have got there first."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    if hasattr(os, "getuid") and {directory.stat().st_uid, directory.lstat().st_uid} != {os.getuid()}:
        raise BadSetting(f"{directory} belongs to another user. Set FOURFOLD_DATA_DIR to a directory of your own.")
    if directory.stat().st_mode & 0o077:
        directory.chmod(0o700)


def secret_key(settings: Settings) -> str:
    """Unless one is set: a random key for all workers, which outlives a restart."""
    if settings.secret_key:
        return settings.secret_key
    path = settings.directory / "secret"
    with FileLock(path.with_suffix(".lock")):
        if not (path.exists() and path.stat().st_size):
            path.write_text(secrets.token_hex(32))
        return path.read_text()


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if response.mimetype == "text/html" and request.endpoint != "intake.start":
        # Chromium's Back revives even a no-store page, with edited fields over old figures, unless a cookie changes.
        path = request.script_root or "/"
        response.set_cookie(
            "fourfold-page", secrets.token_hex(2), path=path, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response
