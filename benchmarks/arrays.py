"""Times of the Python functions beside their peers, in one process, with a check that the ROC AUCs agree."""

import math
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import fastexcel
import numpy as np
import polars as pl
import polars_ds
import rapidstats.metrics
import scors
from fairlearn.metrics import MetricFrame
from sklearn import metrics

import fourfold
from benchmarks.datasets import Dataset

GROUPS = 50
Work = Callable[[], Any]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


def _timed(work: Work, repeats: int) -> tuple[float, Any]:
    """The median time, and the result. Work that takes seconds runs once."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < 4:
        start, result = time.perf_counter(), work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def _row(title: str, ours: Work, peers: Mapping[str, Work], repeats: int) -> str:
    """Each gives a ROC AUC, or a frame where it only reads."""
    (seconds, auc), cells = _timed(ours, repeats), []
    for name, work in peers.items():
        theirs, their_auc = _timed(work, repeats)
        if isinstance(their_auc, float) and not math.isclose(auc, their_auc, rel_tol=1e-9):
            raise SystemExit(f"{title}: the AUC is {auc} here, but {their_auc} from {name}")
        cells.append(f"{name}: {duration(theirs)} ({theirs / seconds:.1f}×)")
    return f"| {title} | {duration(seconds)} | {'; '.join(cells)} |"


def _auc(report: fourfold.Report) -> float | None:
    """Of the first group, if there are groups. Asking for everything works out every interval."""
    found = report.to_dict()
    return found.get("groups", [found])[0]["metrics"]["roc_auc"]["value"]  # type: ignore[no-any-return]


def _compared(labels: np.ndarray, first: np.ndarray, second: np.ndarray, fpr: float) -> fourfold.Report:
    return fourfold.evaluate(labels, {"first": first, "second": second}, threshold="max_fpr", max_fpr=fpr)


def _scikit_learn(labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    metrics.average_precision_score(labels, scores, sample_weight=weights)
    return float(metrics.roc_auc_score(labels, scores, sample_weight=weights))


def _rapidstats(labels: np.ndarray, scores: np.ndarray) -> float:
    rapidstats.metrics.average_precision(labels, scores)
    return float(rapidstats.metrics.roc_auc(labels, scores))


def _scors(labels: np.ndarray, scores: np.ndarray, sort_first: bool) -> float:
    frame, order = pl.DataFrame({"label": labels.view(np.uint8), "score": scores}), None
    if sort_first:
        frame, order = frame.sort("score", descending=True), scors.Order.DESCENDING
    columns = [column.to_numpy() for column in frame]
    scors.average_precision(*columns, order=order)
    return float(scors.roc_auc(*columns, order=order))


def _polars_ds(labels: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> float:
    frame = pl.DataFrame({"label": labels.view(np.uint8), "score": scores, "group": groups})
    found = frame.group_by("group").agg(found=polars_ds.query_binary_metrics("label", "score")).sort("group")
    return float(found["found"][0]["roc_auc"])


def _fairlearn(labels: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> float:
    areas = {"auc": metrics.roc_auc_score, "ap": metrics.average_precision_score}
    return float(MetricFrame(metrics=areas, y_true=labels, y_pred=scores, sensitive_features=groups).by_group.auc[0])


def table(rows: int, files: Mapping[str, Dataset], repeats: int) -> Iterator[str]:
    rng, rows = np.random.default_rng(1), max(rows, 20_000)
    y = rng.random(rows) < 0.1
    s, g, w = rng.normal(1.5 * y), rng.integers(GROUPS, size=rows), rng.lognormal(size=rows)
    other = s + rng.normal(0, 0.5, rows)
    subjects, few, tiny = np.arange(rows) // 3, slice(max(rows // 10, 20_000)), slice(1000)
    book, text, lines = (files[name].path for name in ("workbook", "free text", "JSON Lines"))

    jobs: dict[str, tuple[Work, dict[str, Work]]] = {
        "1,000 cases": (
            lambda: _auc(fourfold.evaluate(y[tiny], s[tiny])),
            {"scikit-learn": lambda: _scikit_learn(y[tiny], s[tiny])},
        ),
        f"{rows:,} cases": (
            lambda: _auc(fourfold.evaluate(y, s)),
            {
                "scikit-learn": lambda: _scikit_learn(y, s),
                "rapidstats": lambda: _rapidstats(y, s),
                "scors": lambda: _scors(y, s, sort_first=False),
                "scors, presorted": lambda: _scors(y, s, sort_first=True),
            },
        ),
        f"… in {GROUPS} groups": (
            lambda: _auc(fourfold.evaluate(y, s, group=g)),
            {"polars-ds": lambda: _polars_ds(y, s, g)},
        ),
        "… with weights": (
            lambda: _auc(fourfold.evaluate(y, s, weight=w)),
            {"scikit-learn": lambda: _scikit_learn(y, s, w)},
        ),
        "… in clusters of 3": (lambda: _auc(fourfold.evaluate(y, s, cluster=subjects)), {}),
        "… two scores compared at an FPR of 0.1%": (lambda: _auc(_compared(y, s, other, 0.001)), {}),
        "400 cases, two scores compared at an FPR of 5%": (
            lambda: _auc(_compared(y[:400], s[:400], other[:400], 0.05)),
            {},
        ),
        f"{len(y[few]):,} cases in {GROUPS} groups": (
            lambda: _auc(fourfold.evaluate(y[few], s[few], group=g[few])),
            {"fairlearn": lambda: _fairlearn(y[few], s[few], g[few])},
        ),
        f"A workbook of {files['workbook'].rows:,} rows": (
            lambda: _auc(fourfold.analyze(book)),
            {"fastexcel, reading": lambda: fastexcel.read_excel(book).load_sheet(0).to_polars()},
        ),
        f"{text.stat().st_size / 1e6:.0f} MB of mostly free text": (
            lambda: _auc(fourfold.analyze(text)),
            {"polars, reading": lambda: pl.read_csv(text, columns=["label", "score"])},
        ),
        f"JSON Lines, {files['JSON Lines'].rows:,} rows": (
            lambda: _auc(fourfold.analyze(lines)),
            {"polars, reading": lambda: pl.read_ndjson(lines)},
        ),
    }
    yield "| Work | Fourfold | Peers (and Fourfold's speed as a multiple of theirs) |\n|---|--:|---|"
    for place, (title, (ours, peers)) in enumerate(jobs.items()):
        yield _row(title, ours, peers, repeats if place else 50 * repeats)
