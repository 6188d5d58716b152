"""Processes that lay out PDFs. They use every core, leave the server's own threads free, and can be stopped."""

import contextlib
import gc
import os
import queue
import subprocess
import sys
import threading
from typing import IO

from ..exports.formats import PdfUnavailable

_JOBS_FOR_EACH = 200  # then a new one starts, in case it has grown


class TookTooLong(Exception):
    pass


def _send(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    """None if the other end has gone."""
    head = pipe.read(8)
    return data if len(head) == 8 and len(data := pipe.read(size := int.from_bytes(head))) == size else None


class Printers:
    """One is started whenever all are busy. The slots of the PDF lane bound their number."""

    def __init__(self) -> None:
        self._idle = queue.LifoQueue[tuple[subprocess.Popen[bytes], int]]()

    def warm_up(self) -> None:
        self._idle.put((self._start(), 0))

    def pdf_of(self, html: str, seconds: float) -> bytes:
        process, jobs = self._take()
        assert process.stdin
        assert process.stdout
        (timer := threading.Timer(seconds, process.kill)).start()
        pdf = None
        with contextlib.suppress(OSError):
            _send(process.stdin, html.encode(errors="replace"))
            pdf = _receive(process.stdout)
        is_late = timer.finished.is_set()
        timer.cancel()
        self._idle.put((process, jobs + 1)) if pdf and jobs < _JOBS_FOR_EACH else _stop(process)
        if pdf is None:
            raise TookTooLong if is_late or process.returncode == -9 else RuntimeError("The PDF process stopped")
        if not pdf:
            raise PdfUnavailable
        return pdf

    def close(self) -> None:
        while not self._idle.empty():
            _stop(self._idle.get()[0])

    def _take(self) -> tuple["subprocess.Popen[bytes]", int]:
        with contextlib.suppress(queue.Empty):
            while (found := self._idle.get_nowait())[0].poll() is not None:
                _stop(found[0])
            return found
        return self._start(), 0

    def _start(self) -> "subprocess.Popen[bytes]":
        # Its messages could quote the data, so they go nowhere.
        command = [sys.executable, "-P", "-c", "from fourfold.web.printers import serve; serve()"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with contextlib.suppress(OSError):
        process.communicate()


def serve() -> None:
    """HTML in and a PDF out, until the server goes. An empty answer means that Pango is missing."""
    out, sys.stdout = sys.stdout.buffer, sys.stderr
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        from ..exports.pdf_layout import pdf_of
    except OSError:
        _receive(sys.stdin.buffer)
        return _send(out, b"")
    pdf_of("<p>ready")
    gc.freeze()
    gc.disable()  # searching a layout's millions of objects as they are made would slow it by a fifth
    while (html := _receive(sys.stdin.buffer)) is not None:
        _send(out, pdf_of(html.decode()))
        gc.collect()
    return None
