"""Fourfold: a calculator for binary classifiers and diagnostic tests."""

import os

# There is no matrix work here. Idle BLAS threads would only spin on the cores that polars needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.2.0"
