"""`fourfold serve`: one process, which deletes its data when it stops."""

import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from ..settings import MEGABYTE, Settings
from . import create_app, process
from .turns import THREADS


def serve_until_stopped(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    is_v6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET) as listener:
        port = listener.getsockname()[1]
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
                signal.signal(getattr(signal, name), lambda *_: sys.exit())
        app = create_app(settings, is_temporary=True)
        try:
            process.prepare(app)
            server: Any = create_server(
                app,
                sockets=[listener],
                threads=THREADS,
                connection_limit=400,
                asyncore_use_poll=True,  # select() fails on a high descriptor
                recv_bytes=1 << 20,
                max_request_body_size=2**60,  # the app explains its own limit
                clear_untrusted_proxy_headers=not settings.proxies,
            )
            server.channel_class = _spooling_at_most(settings.upload_bytes + 2 * MEGABYTE)
            announce(f"http://{f'[{host}]' if is_v6 else host}:{port}")
            server.run()
        finally:
            app.extensions["fourfold"].store.close()  # nothing would be left to delete the data when they expire


def _spooling_at_most(most: int) -> type[HTTPChannel]:
    """waitress takes in a whole body before the app sees it. Past our limit, the rest is read and dropped."""

    class Buffer(OverflowableBuffer):
        def append(self, data: bytes) -> None:
            if len(self) < most:
                super().append(data)

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv:
                self.body_rcv.buf = Buffer(self.adj.inbuf_overflow)

    return type("Channel", (HTTPChannel,), {"parser_class": Parser})
