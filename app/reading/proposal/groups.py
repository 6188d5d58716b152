"""Groups' names in natural order, and their dates if that is what they are."""

import contextlib
import re
from collections.abc import Sequence
from datetime import date, datetime

from ..numbers import parse_texts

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
    "%G-W%V",
)
_DAY_OR_MONTH_FIRST = ("%d/%m/%Y", "%m/%d/%Y")


def _read_as(names: Sequence[str], pattern: str) -> list[date] | None:
    extra = ("-1", "-%u") if "%V" in pattern else ("", "")
    with contextlib.suppress(ValueError):
        return [datetime.strptime(name + extra[0], pattern + extra[1]).date() for name in names]
    return None


def dates_of(names: Sequence[str]) -> dict[str, date] | None:
    """None unless every name is a date, read in only one way."""
    if not names:
        return None
    if all(quarters := [re.fullmatch(r"((?:19|20)\d\d)(?:[- ]?Q([1-4]))?", name) for name in names]):
        return {one[0]: date(int(one[1]), 3 * int(one[2] or 1) - 2, 1) for one in quarters if one}
    readings = {
        tuple(found) for pattern in (*_DATE_FORMATS, *_DAY_OR_MONTH_FIRST) if (found := _read_as(names, pattern))
    }
    if len(readings) > 1:  # 01/02/2024 and 01/03/2024 are months if one reading puts all on the first
        readings = {one for one in readings if all(day.day == 1 for day in one)}
    return dict(zip(names, readings.pop(), strict=True)) if len(readings) == 1 else None


def in_natural_order(names: Sequence[str]) -> list[str]:
    """Dates by time, months by the calendar, numbers by value, and otherwise so that week 2 precedes week 10."""
    months = next(filter(None, (_read_as(names, pattern) for pattern in ("%b", "%B"))), None)
    if dates := dates_of(names) or (months and dict(zip(names, months, strict=True))):
        return sorted(names, key=dates.__getitem__)
    values = dict(zip(names, parse_texts(names), strict=True))

    def key(name: str) -> tuple[object, ...]:
        parts = [
            (0, int(part[:18]), "") if part.isdecimal() else (1, 0, part)
            for part in re.split(r"(\d+)", name.casefold())
            if part
        ]
        return values[name] is None, values[name] or 0, parts, name

    return sorted(names, key=key)
