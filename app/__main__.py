"""Starts the command line as quickly as Python allows."""

import gc


def main() -> None:
    # Imported modules are never garbage. Not searching them, now or at exit, saves a fifth of a small run.
    gc.disable()
    from app import cli

    gc.freeze()
    gc.enable()
    try:
        cli.main(prog_name="fourfold")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
