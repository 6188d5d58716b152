"""Starts the command line as quickly as Python allows."""

import gc


def main() -> None:
    # Imports and PDF layout make millions of objects and little garbage. Searching them less saves a fifth of a run.
    gc.set_threshold(200_000)
    from app import cli

    try:
        cli.main(prog_name="fourfold")
    finally:
        gc.freeze()  # spares the last search, at exit


if __name__ == "__main__":
    main()
