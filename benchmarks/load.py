"""Many clients against gunicorn on loopback. It fails on a 500, a wrong or foreign answer, or growing resources."""

import argparse
import io
import random
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import openpyxl
import polars as pl
import psutil

from benchmarks.serving import GUNICORN, WAITRESS, Client, Reply, serving

LARGE_ROWS = 300_000
MOST_GROWTH, SECONDS_TO_LEVEL_OFF = 1.15, 60


@dataclass(frozen=True)
class Outcome:
    work: str
    status: int
    seconds: float
    fault: str | None


def _in_other_formats(rows: str) -> list[bytes]:
    frame = pl.read_csv(rows.encode(), has_header=False, new_columns=["label", "score"])
    frame.write_parquet(parquet := io.BytesIO())
    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in frame.rows():
        sheet.append(row)
    book.save(workbook := io.BytesIO())
    return [parquet.getvalue(), workbook.getvalue(), frame.write_ndjson().encode()]


class User:
    """Its positive label is its signature, which must be in its own answers and in no one else's."""

    def __init__(self, number: int, url: str) -> None:
        self.client, self.random, self.label = Client(url), random.Random(number), f"user-{number}-label"
        self.results, self.outcomes = "", list[Outcome]()
        self.large = (self.rows(3000) * (LARGE_ROWS // 3000)).encode()
        self.other_formats = _in_other_formats(self.rows(500))

    def rows(self, number: int) -> str:
        return "".join(f"{self.label if row % 3 else 'other'},{self.random.random():.5f}\n" for row in range(number))

    def send(self, file: bytes | None = None, **fields: str) -> Reply:
        reply = self.client.post_form("/dataset", file, positive=self.label, **fields)
        self.results = reply.path if reply.status == 200 else self.results
        return reply

    def get(self, part: str) -> Reply:
        return self.client.fetch(self.results + part)

    def compare_groups(self) -> Reply:
        rows = (f"{row},{self.random.random():.3f},{place % 7}" for place, row in enumerate(self.rows(400).split()))
        fields = {"label_column": "1", "score_column": "2", "weight_column": "3", "group_column": "4"}
        self.send(None, paste="\n".join(rows), **fields)
        return self.get("groups")

    def start_again(self) -> Reply:
        self.client.post_form("/dataset/delete")
        self.results = ""
        return self.send(paste=self.rows(200))

    def run(self, deadline: float) -> list[Outcome]:
        api = f"/api/v1/analyze?positive={self.label}"
        # For each kind of work: its weight, the status due, whether the answer must be signed, and how it is done.
        works: dict[str, tuple[int, int, bool, Callable[[], Reply]]] = {
            "four counts": (
                25,
                200,
                False,
                lambda: self.client.fetch(f"/?tp={self.random.randrange(99)}&fp=3&fn=4&tn=5"),
            ),
            "new threshold": (30, 200, True, lambda: self.get(f"?threshold={self.random.random()}")),
            "paste": (8, 200, True, self.start_again),
            "large upload": (2, 200, True, lambda: self.send(self.large)),
            "Parquet, workbook or JSON": (4, 200, True, lambda: self.send(self.random.choice(self.other_formats))),
            "weighted groups": (3, 200, True, self.compare_groups),
            "other views": (
                8,
                200,
                True,
                lambda: self.get(self.random.choice(("bands", "paper", "choose?min_recall=0.9"))),
            ),
            "rates or plan": (5, 200, False, lambda: self.client.fetch(self.random.choice(("/rates", "/plan")))),
            "Word": (1, 200, False, lambda: self.get("report.docx")),
            "CSV": (8, 200, True, lambda: self.get("report.csv")),
            "PDF": (3, 200, False, lambda: self.get("report.pdf")),
            "API": (6, 200, True, lambda: self.client.fetch(api, [self.rows(200).encode()])),
            "API, large": (2, 200, True, lambda: self.client.fetch(api, [self.large])),
            "bad row": (5, 200, True, lambda: self.client.post_form("/dataset", paste=self.rows(20) + "other,abc")),
            "binary file": (5, 422, False, lambda: self.send(self.random.randbytes(5000))),
            "bad option": (6, 422, True, lambda: self.get("choose?cost_fp=-1")),
        }
        while time.monotonic() < deadline:
            work = self.random.choices(list(works), [one[0] for one in works.values()])[0] if self.results else "paste"
            _, due, is_signed, do = works[work]
            start, reply = time.perf_counter(), do()
            self.outcomes.append(
                Outcome(work, reply.status, time.perf_counter() - start, self.fault(reply, due, is_signed))
            )
        return self.outcomes

    def fault(self, reply: Reply, due: int, is_signed: bool) -> str | None:
        signatures = set(re.findall(rb"user-\d+-label", reply.body))
        if signatures - {self.label.encode()}:
            return "another client's data"
        if reply.status == 503:
            return None if reply.headers["Retry-After"] else "503 without Retry-After"
        if reply.status != due:
            return f"status {reply.status}"
        return "not its own data" if is_signed and not signatures else None


def a_class(command: Sequence[str], pupils: int) -> tuple[str, int]:
    """All press Download PDF at once, while one more visitor uses the four counts. A table row, and the failures."""
    with serving(command) as server, ThreadPoolExecutor(pupils) as pool:
        clients = [Client(server.url) for _ in range(pupils)]
        pages = [client.post_form("/dataset/example", example="twelve").path for client in clients]
        start, small = time.perf_counter(), []
        downloads = [
            pool.submit(one.fetch, page.replace("?", "report.pdf?")) for one, page in zip(clients, pages, strict=True)
        ]
        while not all(download.done() for download in downloads):
            asked = time.perf_counter()
            Client(server.url).fetch("/")
            small.append(time.perf_counter() - asked)
            time.sleep(0.1)
    arrived = sum(download.result().body.startswith(b"%PDF") for download in downloads)
    times = f"{asked - start:.0f} s | {statistics.median(small) * 1000:.0f} ms | {max(small) * 1000:.0f} ms"
    return f"{arrived} of {pupils} | {times}", pupils - arrived


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=120)
    arguments, faults = parser.parse_args(), Counter[str]()
    print("| Server | PDFs | The last after | Small page meanwhile: median | slowest |\n|---|--:|--:|--:|--:|")
    for name, command in (("`fourfold serve`", WAITRESS), ("gunicorn", GUNICORN)):
        row, failures = a_class(command, arguments.clients)
        faults += Counter({f"{name}: no PDF": failures})
        print(f"| {name} | {row} |", flush=True)

    with serving(GUNICORN) as server, ThreadPoolExecutor(arguments.clients) as pool:
        users = [User(number, server.url) for number in range(arguments.clients)]
        deadline, memory, descriptors = time.monotonic() + arguments.seconds, [], []
        running = [pool.submit(user.run, deadline) for user in users]
        while time.monotonic() < deadline:
            time.sleep(0.25)
            workers = psutil.Process(server.process.pid).children()
            memory.append(sum(worker.memory_info().rss for worker in workers) / 1e6)
            descriptors.append(float(sum(worker.num_fds() for worker in workers)))
        outcomes = [outcome for future in running for outcome in future.result()]

    by_work = defaultdict(list)
    for outcome in outcomes:
        by_work[outcome.work].append(outcome)
    print("\n| Work | Requests | 503 | Median | Slowest |\n|---|--:|--:|--:|--:|")
    for work, done in sorted(by_work.items(), key=lambda item: -len(item[1])):
        times, busy = [one.seconds for one in done], sum(one.status == 503 for one in done)
        print(f"| {work} | {len(done):,} | {busy} | {statistics.median(times):.2f} s | {max(times):.1f} s |")
    faults += Counter(f"{one.work}: {one.fault}" for one in outcomes if one.fault)
    for name, amounts in (("memory in MB", memory), ("descriptors", descriptors)):
        quarters = [statistics.median(amounts[len(amounts) * n // 4 : len(amounts) * (n + 1) // 4]) for n in range(4)]
        print(
            f"\nBoth workers' {name}, median of each quarter of the run: {', '.join(f'{one:.0f}' for one in quarters)}"
        )
        if arguments.seconds >= SECONDS_TO_LEVEL_OFF and quarters[3] > MOST_GROWTH * quarters[2]:
            faults[f"{name}: still growing"] = 1
    print(f"Faults in {len(outcomes):,} requests: {dict(faults) or 'none'}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
