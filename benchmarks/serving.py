"""A real server on loopback, and a client that uses it as a browser would. The tests use these too."""

import contextlib
import http.client
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

FOURFOLD = str(Path(sys.executable).with_name("fourfold"))
WAITRESS = (FOURFOLD, "serve", "--port", "{port}")
GUNICORN = (
    sys.executable,
    "-m",
    "gunicorn",
    "--config",
    "python:fourfold.web.gunicorn_settings",
    "--bind",
    "127.0.0.1:{port}",
)
_BOUNDARY = "a-boundary-that-no-data-contain"


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    directory: Path
    log: Path


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    path: str


class Client:
    """Follows redirects and keeps its cookie."""

    def __init__(self, url: str) -> None:
        self.host, self.cookie, self._token = urlsplit(url).netloc, "", ""

    @contextlib.contextmanager
    def open(
        self, path: str, body: Sequence[bytes] | None = None, kind: str = ""
    ) -> Iterator[http.client.HTTPResponse]:
        headers = {"Cookie": self.cookie}
        if body is not None:
            headers |= {"Content-Type": kind or "text/csv", "Content-Length": str(sum(map(len, body)))}
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            with connection.getresponse() as response:
                for cookie in response.headers.get_all("Set-Cookie", ()):
                    self.cookie = cookie.partition(";")[0] if cookie.startswith("fourfold=") else self.cookie
                yield response

    def fetch(self, path: str, body: Sequence[bytes] | None = None, kind: str = "") -> Reply:
        with self.open(path, body, kind) as response:
            reply = Reply(response.status, response.headers, response.read(), path)
        return self.fetch(reply.headers["Location"]) if reply.status == 303 else reply

    def post_form(self, path: str, file: bytes | None = None, **fields: str) -> Reply:
        if not self._token:
            self._token = re.findall(r'name="csrf_token" value="([^"]+)', self.fetch("/dataset").body.decode())[0]
        parts = [(f'name="{name}"', text.encode()) for name, text in {"csrf_token": self._token, **fields}.items()]
        body = []
        for names, content in parts + ([] if file is None else [('name="file"; filename="data.csv"', file)]):
            body += [f"--{_BOUNDARY}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode(), content, b"\r\n"]
        return self.fetch(path, [*body, f"--{_BOUNDARY}--\r\n".encode()], f"multipart/form-data; boundary={_BOUNDARY}")


@contextlib.contextmanager
def serving(command: Sequence[str], settings: Mapping[str, object] | None = None) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch, (log := Path(scratch, "log")).open("wb") as output:
        chosen = {"data_dir": Path(scratch, "data"), **(settings or {})}
        environment = os.environ | {f"FOURFOLD_{name.upper()}": str(value) for name, value in chosen.items()}
        words = [word.format(port=port) for word in command]
        with subprocess.Popen(words, env=environment, cwd=scratch, stdout=output, stderr=output) as process:
            try:
                server = Server(f"http://127.0.0.1:{port}", process, Path(str(chosen["data_dir"])), log)
                _wait_for(server)
                yield server
            finally:
                process.terminate()


def _wait_for(server: Server) -> None:
    deadline = time.monotonic() + 60
    while server.process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if Client(server.url).fetch("/health").status == 200:
                return
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")
