"""What the views share: the settings, the store, and the slots for heavy jobs."""

import logging
import secrets
import threading
import weakref
from dataclasses import dataclass
from typing import Literal

from flask import Flask, current_app, g, session

from ..reading.options import MEGABYTE
from ..settings import Settings
from .slots import Slots
from .store import Store

LARGE_BYTES = MEGABYTE
SWEEP_SECONDS = 30


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    slots: dict[str, Slots]


def init_app(app: Flask, settings: Settings, is_temporary: bool) -> None:
    directory, keep_seconds = settings.directory, settings.keep_minutes * 60
    store = Store(directory / "datasets", int(settings.max_store_mb * MEGABYTE), keep_seconds, is_temporary)
    store.prepare()
    store.sweep()
    jobs = {"large": settings.large_jobs, "pdf": settings.pdf_jobs}
    slots = {name: Slots(directory, name, number, settings.wait_seconds) for name, number in jobs.items()}
    app.extensions["fourfold"] = Services(settings, store, slots)
    app.teardown_request(_release_slots)
    stop = threading.Event()
    weakref.finalize(app, stop.set)
    pause = min(SWEEP_SECONDS, max(keep_seconds / 4, 0.05))
    threading.Thread(target=_keep_sweeping, args=(store, pause, stop), name="sweeper", daemon=True).start()


def _keep_sweeping(store: Store, pause: float, stop: threading.Event) -> None:
    while not stop.wait(pause):
        try:
            store.sweep()
        except OSError as error:
            logging.getLogger(__name__).warning("Could not sweep the store: %s", error.strerror)


def current() -> Services:
    services: Services = current_app.extensions["fourfold"]
    return services


def owner() -> str:
    """A random name for this browser, which only its cookie knows."""
    return str(session.setdefault("owner", secrets.token_hex(16)))


def claim(kind: Literal["large", "pdf"]) -> None:
    """Hold a slot until this request ends."""
    held = g.setdefault("slots", {})
    if kind not in held:
        current().store.prepare()
        held[kind] = current().slots[kind].claim()


def _release_slots(error: BaseException | None) -> None:
    for lock in g.pop("slots", {}).values():
        lock.release()
