"""Readies a server process: steady memory, and slow libraries loaded before they are needed."""

import ctypes
import gc
import importlib
import platform
import threading

from flask import Flask

_M_ARENA_MAX = -8  # from glibc's malloc.h
_MOST_ARENAS = 2
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def prepare(app: Flask) -> None:
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread keeps a heap as large as the largest job it has run, and memory creeps up for minutes.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, _MOST_ARENAS)
    app.extensions["fourfold"].printers.warm_up()
    threading.Thread(target=_load_libraries, name="warm-up", daemon=True).start()


def _load_libraries() -> None:
    importlib.import_module("scipy.special")
    gc.freeze()  # the libraries are never garbage, so searching them is time lost
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
