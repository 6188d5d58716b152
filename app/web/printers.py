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
_LENGTH_BYTES = 8  # each message starts with its length
_NO_PANGO = b""  # the answer of a process that cannot lay out anything
_KILLED = -9  # the return code after SIGKILL
_NICENESS = 5


class TookTooLong(Exception):
    """A job ran past the time that the host allows."""


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None if the other end has gone."""
    head = pipe.read(_LENGTH_BYTES)
    if len(head) < _LENGTH_BYTES:
        return None
    length = int.from_bytes(head)
    message = pipe.read(length)
    return message if len(message) == length else None


class _Printer:
    """One process, which runs `serve`."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", "from fourfold.web.printers import serve; serve()"]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # its messages could quote the data
        )
        self.jobs_done = 0

    def is_running(self) -> bool:
        return self._process.poll() is None

    def pdf_of(self, html: str, seconds: float) -> bytes:
        """The PDF. After any failure, the process has been stopped."""
        timer = threading.Timer(seconds, self._process.kill)
        timer.start()
        answer = self._ask(html)
        is_late = timer.finished.is_set()
        timer.cancel()
        if answer:
            self.jobs_done += 1
            return answer
        self.stop()
        if answer == _NO_PANGO:
            raise PdfUnavailable
        if is_late or self._process.returncode == _KILLED:
            raise TookTooLong
        raise RuntimeError("The PDF process stopped")

    def stop(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError):
            self._process.communicate()

    def _ask(self, html: str) -> bytes | None:
        """The process's answer, or None if it has gone."""
        assert self._process.stdin
        assert self._process.stdout
        try:
            _send(self._process.stdin, html.encode(errors="replace"))
            return _receive(self._process.stdout)
        except OSError:
            return None


class Printers:
    """A pool to which a process is added whenever all are busy. The slots of the PDF lane bound their number."""

    def __init__(self) -> None:
        self._idle = queue.LifoQueue[_Printer]()

    def warm_up(self) -> None:
        self._idle.put(_Printer())

    def pdf_of(self, html: str, seconds: float) -> bytes:
        printer = self._take()
        pdf = printer.pdf_of(html, seconds)
        if printer.jobs_done > _JOBS_FOR_EACH:
            printer.stop()
        else:
            self._idle.put(printer)
        return pdf

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().stop()

    def _take(self) -> _Printer:
        """An idle process that is still running, or else a new one."""
        while True:
            try:
                printer = self._idle.get_nowait()
            except queue.Empty:
                return _Printer()
            if printer.is_running():
                return printer
            printer.stop()


def serve() -> None:
    """The life of one process: HTML in and a PDF out, until the server goes."""
    requests = sys.stdin.buffer
    answers = sys.stdout.buffer
    sys.stdout = sys.stderr  # so that nothing a library prints is taken for an answer
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    try:
        from ..exports.pdf_layout import pdf_of
    except OSError:
        _receive(requests)
        _send(answers, _NO_PANGO)
        return
    pdf_of("<p>ready")  # the first layout is the slowest
    gc.freeze()
    gc.disable()  # searching a layout's millions of objects as they are made would slow it by a fifth
    while (html := _receive(requests)) is not None:
        _send(answers, pdf_of(html.decode()))
        gc.collect()
