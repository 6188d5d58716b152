"""Whole-process times of `fourfold analyze` beside its peers, with a check that the answers agree."""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.datasets import Dataset
from benchmarks.peers import PEERS
from benchmarks.serving import FOURFOLD

_TITLES = ("Rows", "Positive", "Scores", "Dialect", "Fourfold", "Memory", *PEERS, "vs usual", "vs fastest")
HEADING = f"| {' | '.join(_TITLES)} |\n|--:|--:|---|---|{'--:|' * (len(_TITLES) - 4)}"


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    peak_mb: float
    output: bytes


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 976.5625), output)


def compare(dataset: Dataset, repeats: int) -> dict[str, Run]:
    """The median run of each tool. Tools take turns, so that a slow spell of the machine falls on all."""
    path, positive = str(dataset.path), dataset.positive_label
    commands = {"fourfold": [FOURFOLD, "analyze", path, "--positive", positive, "--format", "json"]}
    commands |= {
        peer: [sys.executable, "-m", "benchmarks.peers", peer, path, dataset.dialect, positive] for peer in PEERS
    }
    slowest = commands.pop("usual script")
    rounds = [{tool: run(command) for tool, command in commands.items()} for _ in range(repeats)]
    runs = {tool: sorted(one[tool] for one in rounds)[repeats // 2] for tool in commands}
    runs["usual script"] = run(slowest)
    ours = _figures(json.loads(runs["fourfold"].output))
    for peer in PEERS:
        for key, theirs in json.loads(runs[peer].output).items():
            if not math.isclose(ours[key], theirs, rel_tol=1e-9):
                raise SystemExit(f"{dataset.title}: {key} is {ours[key]} here, but {theirs} from {peer}")
    return runs


def _figures(report: dict[str, Any]) -> dict[str, float]:
    found = report["metrics"] | report["conventions"] | report["best"]
    return {key: figure["value"] for key, figure in found.items()} | {"tp": report["counts"]["tp"]}


def table_row(dataset: Dataset, runs: dict[str, Run]) -> str:
    ours, theirs = runs["fourfold"], [runs[peer].seconds for peer in PEERS]
    cells = [dataset.title, f"{ours.seconds:.2f} s", f"{ours.peak_mb:,.0f} MB", *(f"{one:.2f} s" for one in theirs)]
    cells += [f"{seconds / ours.seconds:.1f}×" for seconds in (runs["usual script"].seconds, min(theirs))]
    return f"| {' | '.join(cells)} |"


def other_commands(sizes: list[Dataset], to_compare: Dataset, repeats: int) -> Iterator[str]:
    commands = {"`counts`": ["counts", "26", "14", "15", "58"]}
    commands["`plan`, for power"] = [
        "plan",
        "--sensitivity",
        "0.9",
        "--sensitivity-above",
        "0.85",
        "--prevalence",
        "0.1",
    ]
    commands[f"`--format docx`, {sizes[0].rows:,} rows"] = ["analyze", str(sizes[0].path), "--format", "docx"]
    both = ["--score-column", "score", "--score-column", "other"]
    commands[f"Two scores compared, {to_compare.rows:,} rows"] = ["analyze", str(to_compare.path), *both]
    for dataset in sizes[0], sizes[-1]:
        commands[f"`--format pdf`, {dataset.rows:,} rows"] = ["analyze", str(dataset.path), "--format", "pdf"]
    yield "| Command | Time |\n|---|--:|"
    for title, words in commands.items():
        yield f"| {title} | {sorted(run([FOURFOLD, *words]) for _ in range(repeats))[repeats // 2].seconds:.2f} s |"


def sources(files: dict[str, Dataset], repeats: int) -> Iterator[str]:
    """The same rows from one plain file, and put together in other ways."""
    paths = {name: str(dataset.path) for name, dataset in files.items()}
    saved = str(files["clean"].path.with_suffix(".fourfold"))
    commands = {
        "One CSV file": [paths["clean"]],
        "gzip": [paths["gzip"]],
        "Scores in shuffled order, joined to labels by ID": [
            *(paths["scores by ID"], "--labels-from", paths["labels by ID"]),
            *("--join-on", "id"),
        ],
        "One of 50 samples as the derivation, and the rest as its validation": [
            *(paths["groups"], "--split-column", "site", "--choose-on", "0"),
        ],
        "One CSV file, saved with its analysis": [paths["clean"], "--output", saved],
        "That saved file": [saved],
    }
    yield f"| {files['clean'].rows:,} rows from | Time | Memory |\n|---|--:|--:|"
    for title, words in commands.items():
        median = sorted(run([FOURFOLD, "analyze", *words]) for _ in range(repeats))[repeats // 2]
        yield f"| {title} | {median.seconds:.2f} s | {median.peak_mb:,.0f} MB |"
