"""Numbers as people write them, for data and form fields alike.

Functions of a `str` judge sampled cells. Functions of a polars expression read whole columns.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from . import money

MISSING = frozenset(
    {"", "na", "<na>", "n/a", "nan", "-nan", "null", "\\n", "?", "."}
    | {"#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"}
    | {"#nv", "#wert!", "#valeur!", "#¡valor!", "#n/d", "#n/b"}  # as Excel spells its errors in other languages
)

_MINUS = "[−–‐‑﹣－]"
_GAP = "[ \u00a0\u202f\u2009'’]"  # the spaces and apostrophes that may stand between thousands
_EXPONENT = "(?:[eE][+-]?[0-9]{1,4})?"
_FIRST_GROUP = "[1-9][0-9]{0,2}"
_COMMA_GROUPS = rf"{_FIRST_GROUP}(?:,[0-9]{{2,3}})*,[0-9]{{3}}(?:\.[0-9]*)?"  # 1,234.5, and India's 1,23,456
_POINT_GROUPS = rf"{_FIRST_GROUP}(?:\.[0-9]{{3}})+(?:,[0-9]*)?"  # 1.234,5
_GAP_GROUPS = rf"{_FIRST_GROUP}(?:{_GAP}[0-9]{{3}})+(?:[.,][0-9]*)?"  # 1 234,5 and 1'234.5
_UNGROUPED = rf"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+){_EXPONENT}"
_NUMBER = rf"^(?:[+-]|{_MINUS})?(?:{_UNGROUPED}|{_COMMA_GROUPS}|{_POINT_GROUPS}|{_GAP_GROUPS})\s*%?$"
# 1,234 and 1.234 are the only shapes that read differently under the two decimal marks.
_EITHER_WAY = rf"^[^0-9.,]?{_FIRST_GROUP}[.,][0-9]{{3}}\s*%?$"
_NUMBER_IN_PYTHON = re.compile(_NUMBER)

# [0.93], tensor(0.93, device='cpu'), np.float32(0.93), and Weka's *0.93.
WRAPPED = r"^(?:\*|(?:[A-Za-z_][\w.]*\(\[*|\[+)\s*)([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)\s*\]*(?:, ?[a-z_]+=[^,]*?)*\)?$"
BEYOND_LIMIT = r"^(?:[<>]=?|[≤≥])\s*"  # the sign in <0.01 or ≥ 100
# A number and then its unit, as in 4.2 ng/mL, 37°C and 5 10^9/L.
_WITH_UNIT = re.compile(r"([-+−]?[0-9.,]+)\s*((?:[^\W\d_]|[°/×])[^\s,;]{0,15}|(?<=\s)10[\^*]\d+/\w+)$")
UNSAVED_FORMULA = "(formula with no saved value)"

_LONGEST_WITH_UNIT = 49  # characters. A longer cell is prose, and is not searched.
_LONGEST_WRAPPED = 100
_SHARE_WITH_UNIT = 0.8
_CELLS_FOR_UNIT = 60
_LONGEST_MISSING_CODE = 20  # a cell may be very long, and only its start can be such a code


def is_number(cell: str) -> bool:
    return _NUMBER_IN_PYTHON.match(cell) is not None


def reads_either_way(text: str) -> bool:
    """Whether its value depends on the decimal mark, as that of 1,234 does."""
    return re.match(_EITHER_WAY, text) is not None


def unit_of(cells: Sequence[str]) -> str:
    """The unit that follows nearly all of these numbers, or "" if none does."""
    units = Counter(_unit_after_number(cell) for cell in cells[:_CELLS_FOR_UNIT] if not is_missing(cell))
    if not units:
        return ""
    unit, times = units.most_common(1)[0]
    return unit if times >= _SHARE_WITH_UNIT * units.total() else ""


def _unit_after_number(cell: str) -> str:
    if len(cell) > _LONGEST_WITH_UNIT or is_number(cell):
        return ""
    found = _WITH_UNIT.match(re.sub(BEYOND_LIMIT, "", money.in_ascii(cell)))
    if found is None:
        return ""
    number, unit = found.groups()
    return unit if is_number(number) else ""


def bare(cell: str, unit: str = "") -> str:
    """A cell without the brackets, the limit's sign, the currency or the unit that its number may have."""
    if len(cell) > _LONGEST_WRAPPED or is_number(cell):
        return cell
    unwrapped = re.sub(WRAPPED, r"\1", money.in_ascii(cell))
    return money.amount(re.sub(BEYOND_LIMIT, "", unwrapped).removesuffix(unit).strip())


def with_bare_numbers(cells: pl.DataFrame, unit: str) -> pl.DataFrame:
    """The column `cell` trimmed and in ASCII digits, and beside it `bare`, as that function gives it."""
    cell = pl.col("cell")
    cells = cells.with_columns(cell.fill_null("").str.strip_chars())
    if cells["cell"].str.contains(money.OTHER_FORM).any():
        cells = cells.with_columns(money.column_in_ascii(cell))
    unwrapped = cell.str.replace(WRAPPED, "$1").str.replace(BEYOND_LIMIT, "")
    cells = cells.with_columns(bare=unwrapped.str.strip_suffix(unit).str.strip_chars())
    if cells["bare"].str.contains(money.SIGN_OF_MONEY).any():
        cells = cells.with_columns(money.column_of_amounts(pl.col("bare")))
    return cells


def is_measurement(cell: str) -> bool:
    """Whether it is a number, bare or not, or a formula that stands for one."""
    return is_number(cell) or is_number(bare(cell, _unit_after_number(cell))) or cell == UNSAVED_FORMULA


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def present(cells: Iterable[str]) -> list[str]:
    """The cells that are not missing, trimmed."""
    trimmed = (cell.strip() for cell in cells)
    return [cell for cell in trimmed if not is_missing(cell[:_LONGEST_MISSING_CODE])]


def missing(cell: pl.Expr) -> pl.Expr:
    """`is_missing`, for a whole column."""
    return cell.str.to_lowercase().is_in(sorted(MISSING))


def _own_mark(cell: pl.Expr) -> pl.Expr:
    """The decimal mark that a number shows by itself, or null. That is its last mark, unless that mark repeats."""
    points = cell.str.count_matches(".", literal=True)
    commas = cell.str.count_matches(",", literal=True)
    last_mark_is_comma = cell.str.contains(",[^.]*$")
    has_decimal_comma = pl.when(last_mark_is_comma).then(commas == 1).otherwise(points > 1)
    mark = pl.when(has_decimal_comma).then(pl.lit(",")).otherwise(pl.lit("."))
    return pl.when(points + commas > 0).then(mark)


def settle_mark(cells: pl.Series, comma_separated: bool) -> tuple[str | None, str | None]:
    """The column's decimal mark and None, or else None and a cell that could be read either way."""
    cell = pl.col("cell")
    numbers = cells.to_frame("cell").filter(cell.str.contains(_NUMBER))
    numbers = numbers.with_columns(mark=_own_mark(cell), is_doubtful=cell.str.contains(_EITHER_WAY))
    examples = numbers.unique(["mark", "is_doubtful"]).rows()
    sure_marks = {mark for _, mark, is_doubtful in examples if mark and not is_doubtful}
    if len(sure_marks) == 1:
        return sure_marks.pop(), None

    doubtful_cells = {mark: text for text, mark, is_doubtful in examples if is_doubtful}
    if "," in doubtful_cells:
        return None, doubtful_cells[","]
    # Beside 625, a 1.250 may well be a thousand, but not in a file that separates with commas.
    has_whole_numbers = any(mark is None for _, mark, _ in examples)
    points_may_group = bool(sure_marks) or (has_whole_numbers and not comma_separated)
    if "." in doubtful_cells and points_may_group:
        return None, doubtful_cells["."]
    return ".", None


def parse(cell: pl.Expr, mark: str) -> pl.Expr:
    """Trimmed text to a finite float, or null. `mark` decides only the cells that read either way."""
    parts = _with_decimal_point(cell, mark).str.splitn("e", 2).struct
    significand = parts[0]
    exponent = parts[1].cast(pl.Int32, strict=False).fill_null(0)
    # Moving the exponent makes 33.3% the very float that 0.333 is; dividing by 100 would not.
    shift = pl.when(cell.str.ends_with("%")).then(2).otherwise(0)
    value = pl.concat_str(significand, pl.lit("e"), exponent - shift).cast(pl.Float64, strict=False)
    return pl.when(cell.str.contains(_NUMBER) & value.is_finite()).then(value)


def _with_decimal_point(cell: pl.Expr, mark: str) -> pl.Expr:
    """A number's text as Python spells it, without thousands marks or a percent sign."""
    cell_mark = pl.when(cell.str.contains(_EITHER_WAY)).then(pl.lit(mark)).otherwise(_own_mark(cell))
    compact = cell.str.replace(_MINUS, "-").str.replace_all(rf"{_GAP}|[\s%]", "").str.to_lowercase()
    from_decimal_comma = compact.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True)
    from_decimal_point = compact.str.replace_all(",", "", literal=True)
    return pl.when(cell_mark == ",").then(from_decimal_comma).otherwise(from_decimal_point)


def parse_commonest(cell: pl.Expr, mark: str | None, sample: Sequence[str]) -> pl.Expr:
    """The cheapest reading of untrimmed cells like those sampled. Whatever it leaves null is for `parse`."""
    if any(text != text.strip() for text in sample):
        cell = cell.str.strip_chars()
    if mark != ".":  # then a point may stand between thousands
        cell = pl.when(~cell.str.contains(".", literal=True)).then(cell)
    if mark == ",":
        cell = cell.str.replace(",", ".", literal=True)
    if any("%" in text for text in sample):
        cell = pl.when(cell.str.ends_with("%")).then(cell.str.strip_suffix("%") + "e-2").otherwise(cell)
    return cell.cast(pl.Float64, strict=False)


def parse_texts(texts: Sequence[str], mark: str = ".") -> list[float | None]:
    """What `parse` gives for a few trimmed texts.

    Plain ones skip the query, which costs a millisecond however short it is.
    """
    cells = pl.Series("cell", texts, pl.String)
    if mark == ".":
        cast = cells.cast(pl.Float64, strict=False).to_list()
        values = [value if value is not None and math.isfinite(value) else None for value in cast]
        unread = (text for text, value in zip(texts, values, strict=True) if value is None)
        if not any(map(is_number, unread)):
            return values
    return cells.to_frame().select(parse(pl.col("cell"), mark)).to_series().to_list()
