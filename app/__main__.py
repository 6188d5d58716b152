"""Starts the command line as quickly as Python allows, whatever state the terminal is in."""

import gc
import io
import os
import signal
import sys

# Imports and PDF layout make millions of objects and little garbage. Searching them less saves a fifth of a run.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads would spin on the cores that polars needs

    # Until the imports are done there is nothing to tidy up, and libraries turn an interruption into other errors.
    usual_handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from . import cli

    signal.signal(signal.SIGINT, usual_handler)

    if sys.stdin is None:  # it was closed, which counts as empty
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # help and messages, in an encoding that lacks some of their letters
    try:
        cli.main(prog_name="fourfold")
    finally:
        gc.freeze()  # spares the last search, at exit


if __name__ == "__main__":
    main()
