"""The benchmark. It prints the tables of docs/benchmark.md."""

import argparse
import multiprocessing
import os
import platform
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from benchmarks import command_line
from benchmarks.datasets import Dataset, generate

DIALECTS = (
    "word labels",
    "quoted labels",
    "decimal commas",
    "extra columns",
    "missing values",
    "BOM and CRLF",
    "Parquet, 32 columns",
)
OTHER_FILES = {"workbook": 200_000, "free text": 200_000, "JSON Lines": 1_000_000}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="the largest size")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    most = arguments.rows
    sizes = [Dataset(rows) for rows in sorted({min(rows, most) for rows in (100, 10_000, 1_000_000, most)})]
    variants = [Dataset(most, 0.002), Dataset(most, 0.5), Dataset(most, is_tied=True), Dataset(most, 0.5, is_tied=True)]
    variants += [Dataset(most, dialect=dialect) for dialect in DIALECTS]
    to_compare = Dataset(min(most, 1_000_000), dialect="two scores")
    files = {name: Dataset(min(most, rows), dialect=name) for name, rows in OTHER_FILES.items()}
    sources = {
        name: Dataset(most, dialect=name) for name in ("clean", "gzip", "scores by ID", "labels by ID", "groups")
    }
    needed = (
        *sources.values(),
        *sizes,
        *variants,
        to_compare,
        *files.values(),
        *(replace(one, dialect="groups") for one in sizes),
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(generate, [dataset for dataset in needed if not dataset.path.exists()]))

    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(command_line.HEADING)
    usual_seconds = {}
    for dataset in sizes + variants:
        runs = command_line.compare(dataset, arguments.repeats)
        usual_seconds[dataset] = runs["usual script"].seconds
        print(command_line.table_row(dataset, runs), flush=True)

    print("", *command_line.other_commands(sizes, to_compare, arguments.repeats), sep="\n", flush=True)

    print("", *command_line.sources(sources, arguments.repeats), sep="\n", flush=True)

    from benchmarks import arrays, pages  # only now, since they make this process large

    print("", *arrays.table(most, files, arguments.repeats), sep="\n", flush=True)

    print()
    for_csv = Dataset(min(most, 1_000_000))
    for line in pages.tables({dataset: usual_seconds[dataset] for dataset in sizes}, for_csv, arguments.repeats):
        print(line, flush=True)


if __name__ == "__main__":
    main()
