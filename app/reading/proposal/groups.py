"""Groups' names: their spellings, their natural order, and their dates if that is what they are."""

import re
from collections.abc import Sequence
from datetime import date, datetime

import numpy as np

from ...stats.counts import Floats
from ..numbers import parse_texts
from .categories import Categories
from .periods import named_periods, read_as_weeks, without_midnight
from .sides import likeness

MOST_GROUPS = 1_000
MISSING_GROUP = "(missing)"
_DATE_FORMATS = (
    "%Y-%m-%d",
    "%Y-%m",
    "%Y/%m/%d",
    "%Y/%m",
    "%d.%m.%Y",
    "%m/%Y",
    "%b %Y",
    "%B %Y",
    "%b-%y",
    "%d %b %Y",
    "%d/%m/%Y",
    "%m/%d/%Y",
)
_MONTH_FORMATS = ("%b", "%B")
_YEAR_OR_QUARTER = re.compile(r"(?P<year>(?:19|20)\d\d)(?:[- ]?Q(?P<quarter>[1-4]))?")
_MOST_DIGITS = 18  # int() refuses very long runs of them


def spelling_of_group(name: str) -> str:
    """What names that differ only in case, width, spacing or a final stop have in common."""
    return likeness(name).replace(" ", "")


def other_spellings(groups: Categories, skipping: np.ndarray, count: Floats | None) -> dict[str, str]:
    """The commonest spelling of each name that has a commoner one, outside some rows."""
    key_of = {name: spelling_of_group(name) for name in groups.names if name}
    if len(set(key_of.values())) == len(key_of):
        return {}
    cases = groups.tally(skipping, count)
    commonest: dict[str, str] = {}
    for name in sorted(cases, key=lambda name: (-cases[name], name)):
        commonest.setdefault(key_of[name], name)
    return {name: commonest[key_of[name]] for name in sorted(cases) if name != commonest[key_of[name]]}


def dates_of(names: Sequence[str]) -> dict[str, date] | None:
    """Each name's date. None unless every name is a date, and they can be read in only one way."""
    if not names:
        return None
    if periods := _read_as_quarters(names) or read_as_weeks(names):
        return periods
    readings: list[dict[str, date]] = []
    for pattern in _DATE_FORMATS:
        reading = _read_as(names, pattern)
        if reading and reading not in readings:
            readings.append(reading)
    if len(readings) > 1:  # 01/02/2024 and 01/03/2024 are months if one reading puts all on the first
        readings = [reading for reading in readings if all(day.day == 1 for day in reading.values())]
    return readings[0] if len(readings) == 1 else None


def _read_as(names: Sequence[str], pattern: str) -> dict[str, date] | None:
    """Each name's date, if all fit the pattern."""
    try:
        return {name: datetime.strptime(without_midnight(name), pattern).date() for name in names}
    except ValueError:
        return None


def _read_as_quarters(names: Sequence[str]) -> dict[str, date] | None:
    """The first day of each, if all are years or quarters."""
    first_days = {}
    for name in names:
        match = _YEAR_OR_QUARTER.fullmatch(name)
        if not match:
            return None
        quarters_before = int(match["quarter"] or 1) - 1
        first_days[name] = date(int(match["year"]), 1 + 3 * quarters_before, 1)
    return first_days


def _read_as_months(names: Sequence[str]) -> dict[str, date] | None:
    for pattern in _MONTH_FORMATS:
        if months := _read_as(names, pattern):
            return months
    return None


def in_natural_order(names: Sequence[str]) -> list[str]:
    """Dates by time, months by the calendar, numbers by value, and otherwise so that week 2 precedes week 10."""
    dates = dates_of(names) or _read_as_months(names)
    if dates:
        return sorted(names, key=lambda name: (dates[name], name))
    if numbers := named_periods(names):
        return sorted(names, key=lambda name: (numbers[name], name))
    values = dict(zip(names, parse_texts(names), strict=True))

    def key(name: str) -> tuple[object, ...]:
        is_word = values[name] is None
        return is_word, values[name] or 0, _runs(name), name

    return sorted(names, key=key)


def _runs(name: str) -> list[tuple[int, int | str]]:
    """A name's runs of digits and of other characters, so that digits sort first and by their value."""
    runs = [run for run in re.split(r"(\d+)", name.casefold()) if run]
    return [(0, int(run[:_MOST_DIGITS])) if run.isdecimal() else (1, run) for run in runs]
