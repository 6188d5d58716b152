"""Starts the command line as quickly as Python allows, whatever state the terminal is in."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    # Imports and PDF layout make millions of objects and little garbage. Searching them less saves a fifth of a run.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads would spin on the cores that polars needs
    # Until the imports are done there is nothing to tidy up, and libraries turn an interruption into other errors.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from . import cli

    signal.signal(signal.SIGINT, handler)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # help and messages, in an encoding that lacks some of their letters
    try:
        cli.main(prog_name="fourfold")
    finally:
        gc.freeze()  # spares the last search, at exit


if __name__ == "__main__":
    main()
