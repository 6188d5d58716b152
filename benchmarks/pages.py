"""Times of the pages, exports and API of `fourfold serve`, measured by a client on loopback."""

import io
import itertools
import re
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd
import psutil

from benchmarks.arrays import duration
from benchmarks.datasets import Dataset
from benchmarks.serving import WAITRESS, Client, Reply, Server, serving

EVERY_ANALYSIS = (
    "min_recall=0.9&cost_fp=1&cost_fn=20&prevalence=0.01&volume=50000&capacity=500&max_fpr=0.1&probabilities=1"
)


def timed(request: Callable[[], Reply], repeats: int) -> tuple[float, Reply]:
    """The median time, and the last reply."""
    times = []
    for _ in range(repeats):
        start, reply = time.perf_counter(), request()
        times.append(time.perf_counter() - start)
        if reply.status != 200:
            raise SystemExit(f"{reply.path} answered {reply.status}")
    return statistics.median(times), reply


def tables(usual_seconds: dict[Dataset, float], for_csv: Dataset, repeats: int) -> Iterator[str]:
    with serving(WAITRESS) as server:
        client = Client(server.url)
        client.fetch("/report.pdf?prevalence=0.1")  # waits until the server has loaded its libraries
        columns = [_on_dataset(client, dataset, usual, repeats) for dataset, usual in usual_seconds.items()]
        yield f"| Work | {' | '.join(f'{dataset.rows:,} rows' for dataset in usual_seconds)} |"
        yield "|---|" + "--:|" * len(columns)
        for work in columns[0]:
            yield f"| {work} | {' | '.join(column[work] for column in columns)} |"
        yield "\n| Work | Time |\n|---|--:|"
        for work, result in (_small_jobs(client) | _threshold_csv(server, client, for_csv, repeats)).items():
            yield f"| {work} | {result} |"


def _on_dataset(client: Client, dataset: Dataset, usual: float, repeats: int) -> dict[str, str]:
    data, steps = dataset.path.read_bytes(), itertools.count(1)
    upload, results = timed(lambda: client.post_form("/dataset", data), repeats)

    def get(path: str, times: int = 1) -> str:
        return duration(timed(lambda: client.fetch(results.path + path.format(next(steps))), times)[0])

    found = {
        "Upload, to the results page with its charts": duration(upload),
        "… against the usual script": f"{usual / upload:.1f}×",
        "A new threshold: the whole page, with charts": get("?threshold=0.3{}", 21),
        "Another page of the table, with charts": get("?page={}", 21),
        "A new target in Choose a threshold": get("choose?min_recall=0.8{}&cost_fp=1&cost_fn=20&max_flagged=0.01", 3),
        "Bootstrap": get("choose?bootstrap=yes"),
        "… its resamples": re.findall(
            r"([\d,]+) resamples", client.fetch(results.path + "choose?bootstrap=yes").body.decode()
        )[0],
        "Bands": get("bands"),
        "Word": get("report.docx?threshold=0.3{}", 3),
        "Calibration view": get("calibration?probabilities=yes"),
        "PDF": get("report.pdf?threshold=0.3{}", 3),
        "PDF with every analysis": get(f"report.pdf?bootstrap=yes&{EVERY_ANALYSIS}", 3),
        "`POST /api/v1/analyze`": duration(timed(lambda: client.fetch("/api/v1/analyze", [data]), repeats)[0]),
    }
    client.post_form("/dataset/delete")
    grouped = replace(dataset, dialect="groups").path.read_bytes()
    results = client.post_form("/dataset", grouped, group_column="site")
    get("groups")
    found["A new threshold in 50 groups"] = get("groups?threshold=0.3{}", 11)
    client.post_form("/dataset/delete")
    return found


def _small_jobs(client: Client) -> dict[str, str]:
    steps, counts = itertools.count(1), [b'{"tp": 26, "fp": 14, "fn": 15, "tn": 58}']
    jobs: dict[str, Callable[[], Reply]] = {
        "Four-count page": lambda: client.fetch(f"/?tp={next(steps)}&fp=14&fn=15&tn=58"),
        "Four-count page with the prevalence charts": lambda: client.fetch(f"/?prevalence=0.0{next(steps)}"),
        "From rates": lambda: client.fetch(f"/rates?sensitivity=0.9&specificity=0.9&prevalence=0.0{next(steps)}"),
        "Plan a study": lambda: client.fetch(f"/plan?sensitivity=0.9&margin=0.05&prevalence=0.1{next(steps)}"),
        "Four-count PDF": lambda: client.fetch("/report.pdf"),
        "`POST /api/v1/counts`": lambda: client.fetch("/api/v1/counts", counts, "application/json"),
        "The example, from the click to its results with charts": lambda: client.post_form(
            "/dataset/example", example="twelve"
        ),
    }
    return {work: duration(timed(request, 21)[0]) for work, request in jobs.items()}


def _threshold_csv(server: Server, client: Client, dataset: Dataset, repeats: int) -> dict[str, str]:
    path = client.post_form("/dataset", dataset.path.read_bytes()).path + "thresholds.csv"
    process = psutil.Process(server.process.pid)
    before, memory, start = process.memory_info().rss, [], time.perf_counter()
    with client.open(path) as response:
        response.read(10)  # past the byte-order mark
        first_byte = time.perf_counter() - start
        while response.read(1 << 22):
            memory.append(process.memory_info().rss)
    ours, reply = timed(lambda: client.fetch(path), repeats)
    table = pd.read_csv(io.BytesIO(reply.body), float_precision="round_trip")
    start = time.perf_counter()
    table.to_csv(io.StringIO(), index=False)
    theirs = time.perf_counter() - start
    return {
        f"Threshold CSV, {len(table):,} rows ({len(reply.body) / 1e6:.0f} MB)": duration(ours),
        f"… against pandas `to_csv` ({theirs:.1f} s)": f"{theirs / ours:.1f}×",
        "… its first rows": duration(first_byte),
        "… growth in the server's memory meanwhile": f"{max(0, max(memory) - before) / 1e6:.0f} MB",
    }
