"""Many clients against gunicorn on loopback. It fails on a 500, a wrong or foreign answer, or growing memory."""

import argparse
import random
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import psutil

from benchmarks.serving import GUNICORN, Client, Reply, serving

LARGE_ROWS = 300_000
MOST_GROWTH, SECONDS_TO_LEVEL_OFF = 1.15, 60


@dataclass(frozen=True)
class Outcome:
    work: str
    status: int
    seconds: float
    fault: str | None


class User:
    """Its positive label is its signature, which must be in its own answers and in no one else's."""

    def __init__(self, number: int, url: str) -> None:
        self.client, self.random, self.label = Client(url), random.Random(number), f"user-{number}-label"
        self.results, self.outcomes = "", list[Outcome]()
        self.large = (self.rows(3000) * (LARGE_ROWS // 3000)).encode()

    def rows(self, number: int) -> str:
        return "".join(f"{self.label if row % 3 else 'other'},{self.random.random():.5f}\n" for row in range(number))

    def send(self, file: bytes | None = None, **fields: str) -> Reply:
        reply = self.client.post_form("/dataset", file, positive=self.label, **fields)
        self.results = reply.path if reply.status == 200 else self.results
        return reply

    def get(self, part: str) -> Reply:
        return self.client.fetch(self.results + part)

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
            "CSV": (8, 200, True, lambda: self.get("report.csv")),
            "PDF": (3, 200, False, lambda: self.get("report.pdf")),
            "API": (6, 200, True, lambda: self.client.fetch(api, [self.rows(200).encode()])),
            "API, large": (2, 200, True, lambda: self.client.fetch(api, [self.large])),
            "bad row": (5, 422, True, lambda: self.send(paste=self.rows(20) + "other,abc")),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    with serving(GUNICORN) as server, ThreadPoolExecutor(arguments.clients) as pool:
        users = [User(number, server.url) for number in range(arguments.clients)]
        deadline, memory = time.monotonic() + arguments.seconds, []
        running = [pool.submit(user.run, deadline) for user in users]
        while time.monotonic() < deadline:
            time.sleep(0.25)
            memory.append(
                sum(worker.memory_info().rss for worker in psutil.Process(server.process.pid).children()) / 1e6
            )
        outcomes = [outcome for future in running for outcome in future.result()]

    by_work = defaultdict(list)
    for outcome in outcomes:
        by_work[outcome.work].append(outcome)
    print("| Work | Requests | 503 | Median | Slowest |\n|---|--:|--:|--:|--:|")
    for work, done in sorted(by_work.items(), key=lambda item: -len(item[1])):
        times, busy = [one.seconds for one in done], sum(one.status == 503 for one in done)
        print(f"| {work} | {len(done):,} | {busy} | {statistics.median(times):.2f} s | {max(times):.1f} s |")
    quarters = [statistics.median(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]) for n in range(4)]
    print(f"\nBoth workers' memory, median of each quarter of the run: {', '.join(f'{mb:.0f}' for mb in quarters)} MB")
    faults = Counter(f"{one.work}: {one.fault}" for one in outcomes if one.fault)
    if arguments.seconds >= SECONDS_TO_LEVEL_OFF and quarters[3] > MOST_GROWTH * quarters[2]:
        faults["memory is still growing"] = 1
    print(f"Faults in {len(outcomes):,} requests: {dict(faults) or 'none'}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
