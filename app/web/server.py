"""`fourfold serve`: one process, which deletes its data when it stops."""

import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from ..settings import MEGABYTE, Settings
from . import create_app, process
from .turns import THREADS

_MOST_CONNECTIONS = 400
_RECEIVE_BYTES = 1 << 20
_UNLIMITED = 2**60
_ROOM_FOR_OTHER_FIELDS = 2 * MEGABYTE  # in a request that holds the largest file allowed


def serve_until_stopped(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is given the server's address once it is ready."""
    is_ipv6 = ":" in host
    family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
    host_in_url = f"[{host}]" if is_ipv6 else host
    with socket.create_server((host, port), family=family) as listener:
        port = listener.getsockname()[1]  # the system chooses one for port 0
        _exit_in_order_on_signals()
        app = create_app(settings, is_temporary=True)
        try:
            process.prepare(app)
            server = _waitress_server(app, listener, settings)
            announce(f"http://{host_in_url}:{port}")
            server.run()
        finally:
            app.extensions["fourfold"].store.close()  # nothing would be left to delete the data when they expire


def _exit_in_order_on_signals() -> None:
    """Make these signals run `finally` blocks, unless they are to be ignored, as under nohup."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number is not None and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda *_: sys.exit())


def _waitress_server(app: Flask, listener: socket.socket, settings: Settings) -> Any:
    server: Any = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        connection_limit=_MOST_CONNECTIONS,
        asyncore_use_poll=True,  # select() fails on a high descriptor
        recv_bytes=_RECEIVE_BYTES,
        max_request_body_size=_UNLIMITED,  # the app explains its own limit
        clear_untrusted_proxy_headers=not settings.proxies,
    )
    server.channel_class = _spooling_at_most(settings.upload_bytes + _ROOM_FOR_OTHER_FIELDS)
    return server


def _spooling_at_most(most: int) -> type[HTTPChannel]:
    """A kind of connection that reads and drops a body past `most` bytes: waitress takes it all before the app runs."""

    class Buffer(OverflowableBuffer):
        def append(self, data: bytes) -> None:
            if len(self) < most:
                super().append(data)

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv:
                self.body_rcv.buf = Buffer(self.adj.inbuf_overflow)

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel
