"""`fourfold serve`: one process, which deletes its data when it stops."""

import signal
import socket
import sys
from collections.abc import Callable

import waitress

from ..reading.options import MEGABYTE
from ..settings import Settings
from . import create_app, process
from .slots import THREADS


def serve_until_stopped(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    is_v6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET) as listener:
        port = listener.getsockname()[1]
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
                signal.signal(getattr(signal, name), lambda *_: sys.exit())
        app = create_app(settings, is_temporary=True)
        try:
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
        finally:
            app.extensions["fourfold"].store.close()  # nothing would be left to delete the data when they expire
