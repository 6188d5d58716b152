"""Times that polars has no type for, or cannot write: periods, offsets from UTC, and dates beyond the calendar."""

import json
import re
import zoneinfo
from contextlib import suppress
from datetime import timedelta
from functools import cache

import numpy as np
import polars as pl

from .arrow_schema import ArrowType

_EPOCH_YEAR = 1970
_LAST_DAY = 90_000_000  # from the epoch. polars panics a little beyond it, near the year 262,000.
_PER_DAY = {"ms": 86_400_000, "us": 86_400_000_000}  # in nanoseconds, every time is within the calendar
_MILLISECONDS_PER_SECOND = 1_000
_OFFSET = re.compile(r"([+-])([0-9]{2}):?([0-9]{2})")
_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")
_START_OF_WEEK_ZERO = -10  # in days from the epoch, where weeks end on Sunday
_NUMPY_UNITS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "T": "m", "s": "s", "S": "s"}


def with_arrow_type(column: pl.Series, arrow_type: ArrowType) -> pl.Series:
    """A column as it was before it was stored in a simpler type."""
    if arrow_type.extension == "pandas.period" and column.dtype.is_integer():
        return periods_as_text(column, _frequency(arrow_type.extension_metadata))
    if arrow_type.duration_unit and column.dtype.is_integer():
        if arrow_type.duration_unit == "s":
            return (column * _MILLISECONDS_PER_SECOND).cast(pl.Duration("ms"))
        return column.cast(pl.Duration(arrow_type.duration_unit))
    if arrow_type.time_zone and column.dtype == pl.Datetime and not has_endless_dates(column):
        return _in_zone(column, arrow_type.time_zone)
    return column


def _frequency(metadata: str) -> str:
    with suppress(LookupError, TypeError, ValueError):
        return str(json.loads(metadata)["freq"])
    return "period"


def _in_zone(times: pl.Series, zone: str) -> pl.Series:
    """The times on the zone's clocks, or in UTC if the zone is unknown."""
    if offset := _OFFSET.fullmatch(zone):
        sign, hours, minutes = offset.groups()
        ahead = timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
        return times.dt.replace_time_zone(None) + ahead
    if zone in _zones():
        with suppress(pl.exceptions.ComputeError):
            return times.dt.convert_time_zone(zone)
    return times


@cache
def _zones() -> set[str]:
    return zoneinfo.available_timezones()


def periods_as_text(ordinals: pl.Series, frequency: str) -> pl.Series:
    """Periods that are counted from 1970, as 2024-03 or 2024Q1. The frequency is one of pandas' names."""
    distinct = ordinals.drop_nulls().unique()
    counts = distinct.to_numpy().astype(np.int64)
    unit, _, anchor = frequency.partition("-")
    if unit in _NUMPY_UNITS:
        texts = np.datetime_as_string(counts.astype(f"datetime64[{_NUMPY_UNITS[unit]}]")).tolist()
    elif unit == "Q":
        texts = [f"{_EPOCH_YEAR + count // 4}Q{count % 4 + 1}" for count in counts.tolist()]
    elif unit == "W" and anchor in _WEEKDAYS:
        starts = (7 * counts + _START_OF_WEEK_ZERO + _WEEKDAYS.index(anchor)).astype("datetime64[D]")
        texts = [f"{start}/{start + np.timedelta64(6, 'D')}" for start in starts]
    else:
        texts = [f"{frequency} {count}" for count in counts.tolist()]
    return ordinals.replace_strict(distinct, pl.Series(texts, dtype=pl.String), default=None, return_dtype=pl.String)


def has_endless_dates(column: pl.Series) -> bool:
    """Whether it has dates beyond the calendar, which is how databases store an infinite one."""
    last = _last_in_calendar(column.dtype)
    return last is not None and not column.to_physical().is_between(-last, last).all()


def endless_dates_as_text(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The dates that are within the calendar, and a word for each of the others. Each has nulls for the rest."""
    last = _last_in_calendar(column.dtype) or 0
    counts = column.to_physical()
    words = pl.when(counts > last).then(pl.lit("infinity")).when(counts < -last).then(pl.lit("-infinity"))
    within = pl.when(counts.is_between(-last, last)).then(counts)
    return pl.select(within).to_series().cast(column.dtype), pl.select(words).to_series()


def _last_in_calendar(dtype: pl.DataType) -> int | None:
    if dtype == pl.Date:
        return _LAST_DAY
    if isinstance(dtype, pl.Datetime) and dtype.time_unit in _PER_DAY:
        return _LAST_DAY * _PER_DAY[dtype.time_unit]
    return None
