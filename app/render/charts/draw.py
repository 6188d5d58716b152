"""A chart as a file. matplotlib is slow to import, so it loads on first use."""

import contextlib
import os
import sys
import threading
from typing import Literal

from .spec import Chart

ChartFormat = Literal["svg", "png"]
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global


def draw(chart: Chart, format_: ChartFormat) -> bytes:
    with _ONE_AT_A_TIME:
        _import_matplotlib()
        from .figure import save

        return save(chart, format_)


def _import_matplotlib() -> None:
    """A backend that is not installed, as Jupyter's often is not, fails the import. Our drawing needs none."""
    if "matplotlib" in sys.modules or not (backend := os.environ.pop("MPLBACKEND", None)):
        return
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with contextlib.suppress(ValueError):
        matplotlib.rcParams["backend"] = backend  # for the user's own plots
