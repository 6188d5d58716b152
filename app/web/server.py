"""`fourfold serve`: one process, which deletes its data when it stops."""

import shutil
import signal
import socket
import sys
from collections.abc import Callable
from dataclasses import replace

import waitress

from app.reading.options import MEGABYTE
from app.settings import Settings
from app.web import create_app, security, services
from app.web.slots import THREADS


def serve_until_stopped(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    is_v6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET) as listener:
        port = listener.getsockname()[1]
        # Once stopped, nothing would be left to delete expired data. Each port has its own, to spare other servers'.
        security.make_private(settings.directory)
        settings = replace(settings, data_dir=str(settings.directory / f"port-{port}"))
        app = create_app(settings)
        services.warm_up()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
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
            shutil.rmtree(services.datasets_directory(settings), ignore_errors=True)
