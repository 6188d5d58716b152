"""What a host can set. Each setting is read from the environment variable FOURFOLD_<NAME>."""

import os
import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from .reading.options import Limits

PREFIX = "FOURFOLD_"


class BadSetting(ValueError):
    pass


@dataclass(frozen=True)
class Settings(Limits):
    max_paste_mb: float = 20
    max_store_mb: float = 5_000
    keep_minutes: float = 60
    data_dir: str = ""
    secret_key: str = ""
    large_jobs: int = 2
    pdf_jobs: int = 2
    wait_seconds: float = 5
    proxies: int = 0

    @classmethod
    def from_environment(cls) -> "Settings":
        values: dict[str, Any] = {}
        for field in fields(cls):
            name = PREFIX + field.name.upper()
            if text := os.environ.get(name):
                values[field.name] = text if field.type is str else _number(name, text, field.type)
        return cls(**values)

    @property
    def directory(self) -> Path:
        user = os.getuid() if hasattr(os, "getuid") else "data"
        return Path(self.data_dir or Path(tempfile.gettempdir(), f"fourfold-{user}"))


def _number(name: str, text: str, kind: Any) -> Any:
    try:
        if 0 <= (value := kind(text)) < 10**15:
            return value
    except ValueError:
        pass
    raise BadSetting(f"{name} must be a {'whole number' if kind is int else 'number'} of 0 or more, not {text!r}.")
