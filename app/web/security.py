"""Safe defaults: a private directory, a secret key of our own, small request bodies, and strict headers."""

import os
import secrets
import stat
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
    """The cookie follows the scheme and the prefix that a reverse proxy gives each request."""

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
    """Make a directory that only this user can read. The default is in a shared place, where another may be first."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not _is_ours(directory):
        raise BadSetting(f"{directory} belongs to another user. Set FOURFOLD_DATA_DIR to a directory of your own.")
    if directory.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        directory.chmod(0o700)


def _is_ours(directory: Path) -> bool:
    """Whether this user owns the directory and, if the path is a link, the link too."""
    if not hasattr(os, "getuid"):  # Windows
        return True
    return directory.stat().st_uid == directory.lstat().st_uid == os.getuid()


def secret_key(settings: Settings) -> str:
    """The key that the host set, or else a random one that all workers share and that outlives a restart."""
    if settings.secret_key:
        return settings.secret_key
    path = settings.directory / "secret"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or path.stat().st_size == 0:
            path.write_text(secrets.token_hex(32))
        return path.read_text()


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if response.mimetype == "text/html" and request.endpoint != "intake.start":
        _keep_out_of_back_cache(response)
    return response


def _keep_out_of_back_cache(response: Response) -> None:
    """Chromium's Back revives even a no-store page, with edited fields over old figures, unless a cookie changes."""
    response.set_cookie(
        "fourfold-page",
        secrets.token_hex(2),
        path=request.script_root or "/",
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
