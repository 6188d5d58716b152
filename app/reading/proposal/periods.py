"""Groups that are periods of time without being plain dates: week 2, W02 2025, or a day's midnight."""

import re
from collections.abc import Sequence
from datetime import date, datetime

_MIDNIGHT = re.compile(r"[T ]00:00(?::00(?:\.0+)?)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_WEEK = r"(?:week|wk|cw|kw|w)[ ._-]*(?P<week>\d\d?)"
_WEEKS_WITH_YEARS = (re.compile(rf"{_YEAR}[ ,/_-]*{_WEEK}"), re.compile(rf"{_WEEK}[ ,/_-]+{_YEAR}"))
_NAMED_PERIOD = re.compile(r"(?P<unit>week|wk|w|month|day|period|quarter|year)[ ._#-]*(?P<number>\d{1,8})")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,8})(?:\.0+)?")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WEEK_WORDS = {"week", "wk", "w", "yearweek", "isoweek", "weeknum"}
_PERIOD_WORDS = (_WEEK_WORDS - {"w"}) | {"month", "yearmonth", "day", "date", "period", "quarter", "year"}
_OTHER_WORDS = {"fold", "site", "ward", "age"}  # whose numbers, or whose W1 and W2, are no times


def without_midnight(name: str) -> str:
    """The date alone, if the name is a timestamp at the start of a day."""
    return _MIDNIGHT.sub("", name)


def read_as_weeks(names: Sequence[str]) -> dict[str, date] | None:
    """The Monday of each, if all are ISO weeks with their years, such as 2025-W02 or Week 2, 2025."""
    mondays = {}
    for name in names:
        matches = (pattern.fullmatch(name.casefold()) for pattern in _WEEKS_WITH_YEARS)
        match = next(filter(None, matches), None)
        if not match:
            return None
        try:
            mondays[name] = date.fromisocalendar(int(match["year"]), int(match["week"]), 1)
        except ValueError:
            return None
    return mondays


def named_periods(names: Sequence[str]) -> dict[str, int]:
    """Each name's number, if all count one unit of time, as Week 2 and wk 10 do. Otherwise empty."""
    numbers = {}
    units = set()
    for name in names:
        match = _NAMED_PERIOD.fullmatch(name.casefold())
        if not match:
            return {}
        units.add("week" if match["unit"] in _WEEK_WORDS else match["unit"])
        numbers[name] = int(match["number"])
    return numbers if len(units) == 1 else {}


def period_numbers(column: str, names: Sequence[str]) -> dict[str, int]:
    """Each name's place in time, if the names or else the column's title say that they are periods. Otherwise empty."""
    words = {word.casefold() for word in _WORD.findall(column)}
    is_day_of_week = {"day", "of", "week"} <= words
    if words & _OTHER_WORDS or is_day_of_week:
        return {}
    if named := named_periods(names):
        return named
    matches = {name: match for name in names if (match := _WHOLE_NUMBER.fullmatch(name))}
    if not words & _PERIOD_WORDS or len(matches) < len(names):
        return {}
    digits = {name: match[1] for name, match in matches.items()}
    days = _days_of_digits(digits, are_weeks=bool(words & _WEEK_WORDS))
    return days or {name: int(text) for name, text in digits.items()}


def _days_of_digits(digits: dict[str, str], are_weeks: bool) -> dict[str, int]:
    """Each one's day, if all are such as 202452 or 20241231. As plain numbers they would leap at a new year."""
    days = {}
    for name, text in digits.items():
        try:
            if len(text) == len("YYYYMMDD"):
                day = datetime.strptime(text, "%Y%m%d").date()
            elif len(text) != len("YYYYMM"):
                return {}
            elif are_weeks:
                day = date.fromisocalendar(int(text[:4]), int(text[4:]), 1)
            else:
                day = date(int(text[:4]), int(text[4:]), 1)
        except ValueError:
            return {}
        days[name] = day.toordinal()
    return days
