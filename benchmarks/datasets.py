"""Seeded files of labels and scores, in the dialects that the benchmark reads."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

DIRECTORY = Path(__file__).parent / "data"
_ENDINGS = {"Parquet, 32 columns": "parquet", "workbook": "xlsx", "JSON Lines": "jsonl", "gzip": "csv.gz"}


@dataclass(frozen=True)
class Dataset:
    rows: int
    positives: float = 0.1
    is_tied: bool = False
    dialect: str = "clean"

    @property
    def title(self) -> str:
        return f"{self.rows:,} | {self.positives:.1%} | {'tied' if self.is_tied else 'distinct'} | {self.dialect}"

    @property
    def path(self) -> Path:
        name = f"{self.rows}-{self.positives}-{self.is_tied}-{self.dialect.replace(' ', '-')}"
        return DIRECTORY / f"{name}.{_ENDINGS.get(self.dialect, 'csv')}"

    @property
    def positive_label(self) -> str:
        return "fraud" if self.dialect in ("word labels", "quoted labels") else "1"


def generate(dataset: Dataset) -> None:
    # Imported here to keep the timing process small, since a child's peak memory starts from its parent's.
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(dataset.rows)
    labels = rng.random(dataset.rows) < dataset.positives
    labels[:3] |= labels.sum() < 3  # a tiny run needs positives too
    scores = 1 / (1 + np.exp(1.5 - rng.standard_normal(dataset.rows) - 1.5 * labels))
    frame = pl.DataFrame({"label": labels.astype(np.int8), "score": scores.round(3) if dataset.is_tied else scores})
    if dataset.dialect == "two scores":
        frame = frame.with_columns(other=rng.normal(labels))
    if dataset.positive_label == "fraud":
        frame = frame.with_columns(pl.col("label").replace_strict({0: "legit", 1: "fraud"}))
    if dataset.dialect == "extra columns":
        amounts = rng.lognormal(3, 1, dataset.rows).round(2)
        frame = frame.with_row_index("id").with_columns(amount=amounts, shop=pl.lit("north"))
    if dataset.dialect == "missing values":
        frame = frame.with_columns(pl.when(pl.int_range(pl.len()) % 10_007 != 5_000).then("score"))
    if dataset.dialect == "scores by ID":
        frame = frame.with_row_index("id").drop("label").sample(fraction=1, shuffle=True, seed=1)
    if dataset.dialect == "labels by ID":
        frame = frame.with_row_index("id").drop("score")
    if dataset.dialect == "groups":
        frame = frame.with_columns(site=rng.integers(50, size=dataset.rows))
    if dataset.dialect == "free text":
        words = np.array(
            ["the", "model", "said,", '"no"', "because", "it\nwas", "unclear;", "0.5", "then", "yes."] + ["and"] * 40
        )
        replies = pl.Series([" ".join(rng.choice(words, rng.integers(50, 400))) for _ in range(2000)])
        frame = frame.insert_column(0, replies.gather(rng.integers(2000, size=dataset.rows)).alias("reply"))
    DIRECTORY.mkdir(exist_ok=True)
    _write(frame, dataset, draft := dataset.path.with_suffix(".draft"))
    draft.replace(dataset.path)


def _write(frame: "pl.DataFrame", dataset: Dataset, path: Path) -> None:
    import openpyxl
    import polars as pl

    if dataset.dialect == "workbook":
        sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
        for row in (frame.columns, *frame.rows()):
            sheet.append(row)
        book.save(path)
    elif dataset.dialect == "gzip":
        with gzip.open(path, "wb", compresslevel=1) as packed:
            packed.write(frame.write_csv().encode())
    elif dataset.dialect == "JSON Lines":
        frame.write_ndjson(path)
    elif dataset.path.suffix == ".parquet":
        features = {f"feature {number}": (pl.col("score").hash(number) % 9973) / 7 for number in range(30)}
        frame.lazy().with_columns(**features).sink_parquet(path)
    else:
        has_commas, is_excel = dataset.dialect == "decimal commas", dataset.dialect == "BOM and CRLF"
        frame.write_csv(
            path,
            null_value="NA",
            separator=";" if has_commas else ",",
            decimal_comma=has_commas,
            quote_style="non_numeric" if dataset.dialect == "quoted labels" else "necessary",
            include_bom=is_excel,
            line_terminator="\r\n" if is_excel else "\n",
        )
