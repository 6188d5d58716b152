"""What the views share: the settings, the store and its cache, and the turns at heavy work."""

import logging
import secrets
import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass

from flask import Flask, current_app, g, request, session

from ..sections.section import Cost, Section, Task
from ..settings import MEGABYTE, Settings
from ..study import Study
from .cache import ResultCache
from .printers import Printers, TookTooLong
from .store import Sender, Store
from .turns import Lane, Slots

LARGE_BYTES = MEGABYTE
LARGE_CASES = 50_000
SWEEP_SECONDS = 30
SHORTEST_SWEEP_SECONDS = 0.05
FORGET_SECONDS = 2  # between looks for results that another worker has deleted
PATIENCE_SECONDS = 3  # after which a browser is told that it is waiting


@dataclass(frozen=True)
class Shared:
    """What all the requests to one process share."""

    settings: Settings
    store: Store
    cache: ResultCache
    slots: dict[str, Slots]
    printers: Printers


def init_app(app: Flask, settings: Settings, is_temporary: bool) -> None:
    directory = settings.directory
    keep_seconds = settings.keep_minutes * 60
    store = Store(directory / "datasets", int(settings.max_store_mb * MEGABYTE), keep_seconds, is_temporary)
    store.prepare()
    store.sweep()
    jobs_by_lane = {"small": settings.large_jobs, "large": settings.large_jobs, "pdf": settings.pdf_jobs}
    slots = {lane: Slots(directory, lane, jobs) for lane, jobs in jobs_by_lane.items()}
    printers = Printers()
    app.extensions["fourfold"] = Shared(settings, store, store.cache, slots, printers)
    app.teardown_request(lambda error: end_turns())
    weakref.finalize(app, printers.close)
    _start_sweeper(app, store, keep_seconds)


def _start_sweeper(app: Flask, store: Store, keep_seconds: float) -> None:
    """Start a thread that deletes expired data even if no request comes, for as long as the app exists."""
    stop = threading.Event()
    weakref.finalize(app, stop.set)
    interval = min(SWEEP_SECONDS, max(keep_seconds / 4, SHORTEST_SWEEP_SECONDS))
    threading.Thread(target=_keep_sweeping, args=(store, interval, stop), name="sweeper", daemon=True).start()


def _keep_sweeping(store: Store, interval: float, stop: threading.Event) -> None:
    next_sweep = time.monotonic() + interval
    while not stop.wait(min(interval, FORGET_SECONDS)):
        if time.monotonic() >= next_sweep:
            next_sweep = time.monotonic() + interval
            try:
                store.sweep()
            except OSError as error:
                logging.getLogger(__name__).warning("Could not sweep the store: %s", error.strerror)
        store.cache.forget_deleted()


def current() -> Shared:
    shared: Shared = current_app.extensions["fourfold"]
    return shared


def owner() -> str:
    """A random name for this browser, which only its cookie knows."""
    return str(session.setdefault("owner", secrets.token_hex(16)))


def sender() -> Sender:
    """Who is sending data. The secret key is mixed into the address, so that its hash on disk cannot be looked up."""
    return Sender(owner(), f"{current_app.secret_key!r}{request.remote_addr}")


def can_come_back() -> bool:
    """Whether this is a browser, which can be shown that it is waiting and then ask again by itself."""
    is_browser = "text/html" in request.headers.get("Accept", "") or "X-Live" in request.headers
    return is_browser and request.method == "GET"


def take_turn(lane: Lane) -> bool:
    """Hold a slot until this request ends. True if it had to wait for it."""
    held = g.setdefault("slots", {})
    if lane in held or (lane == "small" and "large" in held):
        return False
    shared = current()
    shared.store.prepare()  # the slots' locks lie in the data directory, which may have been removed
    slot = shared.slots[lane].take()
    must_wait = slot is None
    if must_wait:
        seconds = shared.settings.wait_seconds
        if can_come_back():
            seconds = min(seconds, PATIENCE_SECONDS)
        slot = shared.slots[lane].wait(seconds)
    held[lane] = slot
    g.setdefault("deadline", time.monotonic() + shared.settings.job_seconds)
    return must_wait


def end_turns() -> None:
    g.pop("deadline", None)
    for slot in g.pop("slots", {}).values():
        slot.release()


def check_deadline() -> None:
    """Stop a job that is out of time. It is called between steps, which the limits on the data keep short."""
    if time.monotonic() > g.get("deadline", float("inf")):
        raise TookTooLong


def turn_to_read(size: int, is_packed: bool) -> bool:
    """Take a turn if reading these data is costly. True if it had to wait."""
    if size > LARGE_BYTES:
        return take_turn("large")
    if is_packed:  # a small workbook or Parquet file can unpack to a large table
        return take_turn("small")
    return False


def turn_for(task: Task, study: Study) -> bool:
    """Takes a turn if the task is costly on these data. True if it had to wait."""
    check_deadline()
    has_many_rows = len(study.design.truth) > LARGE_CASES
    if task.section.cost is Cost.HEAVY:
        is_large = has_many_rows or study.design.cases > LARGE_CASES
        return take_turn("large" if is_large else "small")
    return task.section.cost is Cost.SLOW and has_many_rows and take_turn("large")


def in_turn(study: Study) -> Callable[[Task, Callable[[], Section | None]], Section | None]:
    """A runner that keeps nothing."""

    def run(task: Task, work: Callable[[], Section | None]) -> Section | None:
        turn_for(task, study)
        return work()

    return run
