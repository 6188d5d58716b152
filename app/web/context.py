"""What the views share: the settings, the store and its cache, and the turns at heavy work."""

import logging
import secrets
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass

from flask import Flask, current_app, g, request, session

from ..sections.section import Section, Task
from ..settings import MEGABYTE, Settings
from ..study import Study
from .cache import ResultCache
from .printers import Printers, TookTooLong
from .store import Sender, Store
from .turns import Lane, Slots

LARGE_BYTES, LARGE_CASES = MEGABYTE, 50_000
SWEEP_SECONDS, FORGET_SECONDS = 30, 2
PATIENCE_SECONDS = 3  # after which a browser is told that it is waiting


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: Store
    cache: ResultCache
    slots: dict[str, Slots]
    printers: Printers


def init_app(app: Flask, settings: Settings, is_temporary: bool) -> None:
    directory, keep_seconds = settings.directory, settings.keep_minutes * 60
    store = Store(directory / "datasets", int(settings.max_store_mb * MEGABYTE), keep_seconds, is_temporary)
    store.prepare()
    store.sweep()
    lanes = {"small": settings.large_jobs, "large": settings.large_jobs, "pdf": settings.pdf_jobs}
    slots = {lane: Slots(directory, lane, number) for lane, number in lanes.items()}
    app.extensions["fourfold"] = context = Context(settings, store, store.cache, slots, Printers())
    app.teardown_request(lambda error: end_turns())
    stop = threading.Event()
    weakref.finalize(app, stop.set)
    weakref.finalize(app, context.printers.close)
    pause = min(SWEEP_SECONDS, max(keep_seconds / 4, 0.05))
    threading.Thread(target=_keep_sweeping, args=(context, pause, stop), name="sweeper", daemon=True).start()


def _keep_sweeping(context: Context, pause: float, stop: threading.Event) -> None:
    due = time.monotonic() + pause
    while not stop.wait(min(pause, FORGET_SECONDS)):
        try:
            if time.monotonic() >= due:
                due = time.monotonic() + pause
                context.store.sweep()
        except OSError as error:
            logging.getLogger(__name__).warning("Could not sweep the store: %s", error.strerror)
        context.cache.forget_deleted()


def current() -> Context:
    context: Context = current_app.extensions["fourfold"]
    return context


def owner() -> str:
    """A random name for this browser, which only its cookie knows."""
    return str(session.setdefault("owner", secrets.token_hex(16)))


def sender() -> Sender:
    return Sender(owner(), f"{current_app.secret_key!r}{request.remote_addr}")


def can_come_back() -> bool:
    """Whether this is a browser, which can be shown that it is waiting and then ask again by itself."""
    is_browser = "text/html" in request.headers.get("Accept", "") or "X-Live" in request.headers
    return is_browser and request.method == "GET"


def take_turn(lane: Lane) -> bool:
    """Hold a slot until this request ends. True if it had to wait for it."""
    held, context = g.setdefault("slots", {}), current()
    if lane in held or (lane == "small" and "large" in held):
        return False
    context.store.prepare()
    lock, seconds = context.slots[lane].take(), context.settings.wait_seconds
    held[lane] = lock or context.slots[lane].wait(min(seconds, PATIENCE_SECONDS) if can_come_back() else seconds)
    g.setdefault("deadline", time.monotonic() + context.settings.job_seconds)
    return lock is None


def end_turns() -> None:
    g.pop("deadline", None)
    for lock in g.pop("slots", {}).values():
        lock.release()


def check_deadline() -> None:
    """Between steps, each of which the limits on the data keep short."""
    if time.monotonic() > g.get("deadline", float("inf")):
        raise TookTooLong


def turn_to_read(size: int, is_packed: bool) -> bool:
    """A small workbook or Parquet file can unpack to a large table."""
    return take_turn("large" if size > LARGE_BYTES else "small") if size > LARGE_BYTES or is_packed else False


def turn_for(task: Task, study: Study) -> bool:
    check_deadline()
    is_large = len(study.design.truth) > LARGE_CASES or (task.section.is_heavy and study.design.cases > LARGE_CASES)
    is_costly = task.section.is_heavy or (task.section.is_slow and is_large)
    return take_turn("large" if is_large else "small") if is_costly else False


def in_turn(study: Study) -> Callable[[Task, Callable[[], Section | None]], Section | None]:
    """A runner that keeps nothing."""

    def run(task: Task, work: Callable[[], Section | None]) -> Section | None:
        turn_for(task, study)
        return work()

    return run
