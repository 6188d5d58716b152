"""Fourfold: a calculator for binary classifiers and diagnostic tests."""

__version__ = "0.1.0"
