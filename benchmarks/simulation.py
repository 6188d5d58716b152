"""Seeded simulations under a known truth, through the public functions. It prints the methods page's tables."""

import argparse
import os
from functools import partial
from multiprocessing import get_context

from benchmarks import coverage, promises, unlabelled, workflows

PARTS = ("workflows", "coverage", "unlabelled", "promises")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="one part in place of all")
    parser.add_argument("--studies", type=int, default=1_000, help="for each setting")
    parser.add_argument("--tuning", action="store_true", help="measure coverage where the constants were set")
    parser.add_argument("--below", type=float, default=0.93, help="list the settings that cover less often")
    asked = parser.parse_args()
    parts = [asked.only] if asked.only else PARTS
    os.environ.update(OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")  # each core has its own process
    with get_context("spawn").Pool() as pool:
        if "workflows" in parts:
            results = pool.map(partial(workflows.simulate, studies=asked.studies), workflows.WORKFLOWS, 1)
            print(*workflows.table(results), "", sep="\n", flush=True)
        if "unlabelled" in parts:
            rates = pool.map(partial(unlabelled.simulate, studies=asked.studies), unlabelled.SETTINGS, 1)
            print(*unlabelled.table(rates), "", sep="\n", flush=True)
        if "coverage" in parts:
            settings = coverage.TUNING if asked.tuning else coverage.FRESH
            outcomes = pool.map(partial(coverage.simulate, studies=asked.studies), settings, 1)
            by_setting = dict(zip(settings, outcomes, strict=True))
            print(*coverage.table(by_setting), "", sep="\n")
            for setting, found in by_setting.items():
                short = [
                    f"{key} {outcome.coverage:.1%}" for key, outcome in found.items() if outcome.coverage < asked.below
                ]
                if short:
                    print(f"{setting}: {', '.join(short)}", flush=True)
    if "promises" in parts:
        print("", *promises.tables(asked.studies), sep="\n")


if __name__ == "__main__":
    main()
