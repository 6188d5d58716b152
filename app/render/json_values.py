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
        figures = {"value": value.value, "reason": value.reason, "standard_error": value.standard_error}
        return plain(figures | of_interval(value.interval))
    if isinstance(value, Mapping):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, np.generic):
        return value.item()
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return [plain(element) for element in value]


def merge(into: Json, more: Json) -> None:
    """Adds `more` to `into`. Where both have an object under one key, those are merged in turn.

    So are two equally long lists of objects, place by place.
    """
    for key, value in more.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            merge(into[key], value)
        elif _are_objects(value) and _are_objects(into.get(key)) and len(value) == len(into[key]):
            for earlier, later in zip(into[key], value, strict=True):
                merge(earlier, later)
        else:
            into[key] = value


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(element, dict) for element in value)
