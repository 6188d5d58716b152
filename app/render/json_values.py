"""A report as JSON. Values are unrounded, rates are fractions, and what is undefined is null."""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from ..stats.estimate import Estimate, Interval

Json = dict[str, Any]


def of_interval(interval: Interval | None) -> Json:
    if interval is None:
        return dict.fromkeys(("low", "high", "method", "interval_reason"))
    return {
        "low": interval.low,
        "high": interval.high,
        "method": interval.description,
        "interval_reason": interval.reason,
    }


def plain(value: Any) -> Any:
    """Only dicts, lists, text, and Python's own numbers."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Estimate):
        value = {"value": value.value, "reason": value.reason, "standard_error": value.standard_error} | of_interval(
            value.interval
        )
    if isinstance(value, Mapping):
        return {key: plain(one) for key, one in value.items()}
    if isinstance(value, Fraction | np.generic):
        return float(value) if isinstance(value, Fraction) else value.item()
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return [plain(one) for one in value]


def merge(into: Json, more: Json) -> Json:
    for key, value in more.items():
        into[key] = merge(into[key], value) if isinstance(value, dict) and isinstance(into.get(key), dict) else value
    return into
