"""Readies a server process: steady memory, and slow libraries loaded before they are needed."""

import contextlib
import ctypes
import gc
import importlib
import platform
import threading

import numpy as np

from ..render.charts.draw import draw
from ..render.charts.spec import Axis, Chart, Series

_M_ARENA_MAX = -8  # from glibc's malloc.h


def prepare() -> None:
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread keeps a heap as large as the largest job it has run, and memory creeps up for minutes.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
    threading.Thread(target=_load_libraries, name="warm-up", daemon=True).start()


def _load_libraries() -> None:
    importlib.import_module("scipy.special")
    draw(Chart("", "", Axis(""), Axis(""), [Series("a", np.zeros(1), np.zeros(1))]), "svg")
    with contextlib.suppress(OSError):
        importlib.import_module("fourfold.render.pdf_report")
    # The libraries are never garbage, and searching them would slow every PDF by a fifth.
    gc.freeze()
    gc.set_threshold(20_000)
