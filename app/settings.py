"""What a host can set. Each setting is read from the environment variable FOURFOLD_<NAME>."""

import os
import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from .errors import TooLarge

PREFIX = "FOURFOLD_"
MEGABYTE = 1_000_000
_TOO_LARGE = 10**15  # for any setting


class BadSetting(ValueError):
    """A setting that cannot be used. The message is for the host."""


@dataclass(frozen=True)
class Limits:
    """The limits on data, which also apply to the command line and to Python."""

    max_upload_mb: float = 500
    max_workbook_mb: float = 200
    max_line_mb: float = 1
    max_rows: int = 20_000_000
    max_columns: int = 20_000
    max_labels: int = 1_000

    @classmethod
    def from_environment(cls) -> Self:
        values: dict[str, Any] = {}
        for field in fields(cls):
            name = PREFIX + field.name.upper()
            text = os.environ.get(name)
            if text:
                values[field.name] = text if field.type is str else _number(name, text, field.type)
        return cls(**values)

    @property
    def upload_bytes(self) -> int:
        return int(self.max_upload_mb * MEGABYTE)

    def check_size(self, size: int, what: str = "The data are larger than") -> None:
        if size > self.upload_bytes:
            advice = "Keep only the label and score columns, or group equal rows with a count column."
            raise TooLarge(what, f"{self.max_upload_mb:g} MB", "max_upload_mb", advice)

    def check_rows(self, rows: int) -> None:
        if rows > self.max_rows:
            advice = "Group equal rows and give their number in a count column."
            raise TooLarge("There are more rows than", f"{self.max_rows:,}", "max_rows", advice)

    def check_columns(self, columns: int) -> None:
        if columns > self.max_columns:
            advice = "Keep only the columns you need, with one case to a row."
            raise TooLarge("The table has more columns than", f"{self.max_columns:,}", "max_columns", advice)


@dataclass(frozen=True)
class Settings(Limits):
    """The limits, with what only a server needs. docs/hosting.md explains them all."""

    max_paste_mb: float = 20
    max_store_mb: float = 5_000
    keep_minutes: float = 60
    data_dir: str = ""
    secret_key: str = ""
    large_jobs: int = 2
    pdf_jobs: int = 2
    wait_seconds: float = 60
    job_seconds: float = 120
    proxies: int = 0

    @property
    def directory(self) -> Path:
        if self.data_dir:
            return Path(self.data_dir)
        user = os.getuid() if hasattr(os, "getuid") else "data"
        return Path(tempfile.gettempdir(), f"fourfold-{user}")


def _number(name: str, text: str, kind: Any) -> Any:
    """The variable's value as its `kind`, which is int or float."""
    try:
        value = kind(text)
    except ValueError:
        value = None
    if value is None or not 0 <= value < _TOO_LARGE:
        noun = "whole number" if kind is int else "number"
        raise BadSetting(f"{name} must be a {noun} of 0 or more, not {text!r}.")
    return value
