"""The same job with other tools, told the dialect: python -m benchmarks.peers TOOL FILE DIALECT POSITIVE."""

import json
import sys
from collections.abc import Callable
from typing import Any


def usual(path: str, dialect: str, positive: str) -> dict[str, float]:
    """pandas and scikit-learn: both curves, three areas, the best thresholds and the matrix."""
    import numpy as np
    import pandas as pd
    from sklearn import metrics

    marks = {"sep": ";", "decimal": ","} if dialect == "decimal commas" else {}
    columns = ["label", "score"]
    frame = (
        pd.read_parquet(path, columns=columns) if "Parquet" in dialect else pd.read_csv(path, usecols=columns, **marks)
    )
    frame = frame.dropna()
    labels = (frame["label"] == (int(positive) if positive.isdigit() else positive)).to_numpy()
    scores = frame["score"].to_numpy()
    fpr, tpr, _ = metrics.roc_curve(labels, scores)
    precision, recall, _ = metrics.precision_recall_curve(labels, scores)
    with np.errstate(invalid="ignore"):
        best_f1 = np.nanmax(2 * precision * recall / (precision + recall))
    return {
        "roc_auc": metrics.roc_auc_score(labels, scores),
        "average_precision_step": metrics.average_precision_score(labels, scores),
        "pr_auc_from_one": metrics.auc(recall, precision),
        "f1": best_f1,
        "youden": (tpr - fpr).max(),
        "tp": metrics.confusion_matrix(labels, scores >= 0.5)[1, 1],
    }


def _with_polars(path: str, dialect: str, positive: str) -> Any:
    import polars as pl

    has_commas = dialect == "decimal commas"
    scan = pl.scan_csv(path, separator=";" if has_commas else ",", decimal_comma=has_commas, null_values="NA")
    scan = pl.scan_parquet(path) if "Parquet" in dialect else scan
    is_positive = pl.col("label") == (int(positive) if positive.isdigit() else positive)
    return scan.select(is_positive.cast(pl.UInt8), "score").drop_nulls().collect()


def with_scors(path: str, dialect: str, positive: str) -> dict[str, float]:
    """Two areas only. Called plainly, scors sorts for each; it is fastest if polars sorts once for both."""
    import scors

    frame, order = _with_polars(path, dialect, positive).sort("score", descending=True), scors.Order.DESCENDING
    labels, scores = frame["label"].to_numpy(), frame["score"].to_numpy()
    return {
        "roc_auc": scors.roc_auc(labels, scores, order=order),
        "average_precision_step": scors.average_precision(labels, scores, order=order),
    }


def with_polars_ds(path: str, dialect: str, positive: str) -> dict[str, float]:
    """Two areas, and precision, recall and F1 at one threshold."""
    import polars_ds

    found = _with_polars(path, dialect, positive).select(polars_ds.query_binary_metrics("label", "score")).item()
    return {"roc_auc": found["roc_auc"]}


PEERS: dict[str, Callable[[str, str, str], dict[str, float]]] = {
    "usual script": usual,
    "scors": with_scors,
    "polars-ds": with_polars_ds,
}

if __name__ == "__main__":
    print(json.dumps(PEERS[sys.argv[1]](*sys.argv[2:]), default=float))
