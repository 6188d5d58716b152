"""`fourfold serve`: one process, which deletes its data when it stops."""

import contextlib
import shutil
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import waitress
from filelock import FileLock, Timeout

from app.reading.options import MEGABYTE
from app.settings import Settings
from app.web import create_app, process, security
from app.web.slots import THREADS


def serve_until_stopped(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    is_v6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET) as listener:
        port = listener.getsockname()[1]
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
                signal.signal(getattr(signal, name), lambda *_: sys.exit())
        with _own_directory(settings, port) as own:
            app = create_app(own)
            process.prepare()
            announce(f"http://{f'[{host}]' if is_v6 else host}:{port}")
            waitress.serve(
                app,
                sockets=[listener],
                threads=THREADS,
                recv_bytes=1 << 20,
                # Below this, a body that is too large still reaches the app, which explains the limit.
                max_request_body_size=2 * settings.upload_bytes + 100 * MEGABYTE,
                clear_untrusted_proxy_headers=not settings.proxies,
            )


@contextlib.contextmanager
def _own_directory(settings: Settings, port: int) -> Iterator[Settings]:
    """A directory that goes when this server stops, since nothing would then be left to delete expired data."""
    security.make_private(shared := settings.directory)
    for left in shared.glob("port-*/"):
        with contextlib.suppress(Timeout), FileLock(left.with_suffix(".lock"), blocking=False):
            shutil.rmtree(left, ignore_errors=True)  # its server crashed
    own = shared / f"port-{port}"
    with FileLock(own.with_suffix(".lock"), timeout=5):
        try:
            # Cookies do not tell ports apart, so servers on one machine need one key.
            yield replace(settings, data_dir=str(own), secret_key=security.secret_key(settings))
        finally:
            shutil.rmtree(own, ignore_errors=True)
