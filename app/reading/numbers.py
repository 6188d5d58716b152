"""Numbers as people write them, for data and form fields alike."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

MISSING = frozenset(
    {"", "na", "<na>", "n/a", "nan", "-nan", "null", "\\n", "?", "."}
    | {"#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"}
    | {"#nv", "#wert!", "#valeur!", "#¡valor!", "#n/d", "#n/b"}
)

_MINUS = "[−–‐‑﹣－]"
_GAP = "[ \u00a0\u202f\u2009'’]"
_EXPONENT = "(?:[eE][+-]?[0-9]{1,4})?"
_LEAD = "[1-9][0-9]{0,2}"
_COMMA_GROUPS = rf"{_LEAD}(?:,[0-9]{{2,3}})*,[0-9]{{3}}(?:\.[0-9]*)?"
_POINT_GROUPS = rf"{_LEAD}(?:\.[0-9]{{3}})+(?:,[0-9]*)?"
_GAP_GROUPS = rf"{_LEAD}(?:{_GAP}[0-9]{{3}})+(?:[.,][0-9]*)?"
_UNGROUPED = rf"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+){_EXPONENT}"
_NUMBER = rf"^(?:[+-]|{_MINUS})?(?:{_UNGROUPED}|{_COMMA_GROUPS}|{_POINT_GROUPS}|{_GAP_GROUPS})\s*%?$"
# 1,234 and 1.234 are the only shapes that read differently under the two decimal marks.
_EITHER_WAY = rf"^[^0-9.,]?{_LEAD}[.,][0-9]{{3}}\s*%?$"
_NUMBER_IN_PYTHON = re.compile(_NUMBER)
# [0.93], tensor(0.93, device='cpu'), np.float32(0.93), and Weka's *0.93.
WRAPPED = r"^(?:\*|(?:[A-Za-z_][\w.]*\(\[*|\[+)\s*)([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)\s*\]*(?:, ?[a-z_]+=[^,]*?)*\)?$"
BEYOND_LIMIT = r"^(?:[<>]=?|[≤≥])\s*"
_WITH_UNIT = re.compile(r"([-+−]?[0-9.,]+)\s*((?:[^\W\d_]|[°/×])[^\s,;]{0,15}|(?<=\s)10[\^*]\d+/\w+)$")
UNSAVED_FORMULA = "(formula with no saved value)"


def is_number(cell: str) -> bool:
    return _NUMBER_IN_PYTHON.match(cell) is not None


def unit_of(cells: Sequence[str]) -> str:
    """The unit that follows nearly all of these numbers, if one does."""
    units = Counter(_unit(cell) for cell in cells if not is_missing(cell))
    unit, times = units.most_common(1)[0] if units else ("", 0)
    return unit if times >= 0.8 * units.total() else ""


def _unit(cell: str) -> str:
    found = len(cell) < 50 and not is_number(cell) and _WITH_UNIT.match(re.sub(BEYOND_LIMIT, "", cell))
    return found[2] if found and is_number(found[1]) else ""


def bare(cell: str, unit: str = "") -> str:
    """A cell without the brackets, the limit's sign or the unit that its number may have."""
    if len(cell) > 100 or is_number(cell):
        return cell
    return re.sub(BEYOND_LIMIT, "", re.sub(WRAPPED, r"\1", cell)).removesuffix(unit).strip()


def is_measurement(cell: str) -> bool:
    return is_number(bare(cell, _unit(cell))) or cell == UNSAVED_FORMULA


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def missing(cell: pl.Expr) -> pl.Expr:
    return cell.str.to_lowercase().is_in(sorted(MISSING))


def _own_mark(cell: pl.Expr) -> pl.Expr:
    """The decimal mark that a number shows by itself: its last mark, unless that mark repeats."""
    points, commas = (cell.str.count_matches(mark, literal=True) for mark in ".,")
    ends_in_comma = cell.str.contains(",[^.]*$")
    comma = pl.when(ends_in_comma).then(commas == 1).otherwise(points > 1)
    return pl.when(points + commas > 0).then(pl.when(comma).then(pl.lit(",")).otherwise(pl.lit(".")))


def settle_mark(cells: pl.Series, comma_separated: bool) -> tuple[str | None, str | None]:
    """The column's decimal mark, or None and a cell that could be read either way."""
    cell = pl.col("cell")
    numbers = cells.to_frame("cell").filter(cell.str.contains(_NUMBER))
    numbers = numbers.with_columns(mark=_own_mark(cell), doubtful=cell.str.contains(_EITHER_WAY))
    examples = {(mark, doubtful): text for text, mark, doubtful in numbers.unique(["mark", "doubtful"]).rows()}
    shown = [mark for mark in ".," if (mark, False) in examples]
    if len(shown) == 1:
        return shown[0], None
    # Beside 625, a 1.250 may well be a thousand, but not in a file that separates with commas.
    points_may_group = bool(shown) or ((None, False) in examples and not comma_separated)
    doubt = examples.get((",", True)) or (examples.get((".", True)) if points_may_group else None)
    return (None, doubt) if doubt else (".", None)


def parse(cell: pl.Expr, mark: str) -> pl.Expr:
    """Trimmed text to a finite float, or null. `mark` decides only the cells that read either way."""
    own = pl.when(cell.str.contains(_EITHER_WAY)).then(pl.lit(mark)).otherwise(_own_mark(cell))
    bare = cell.str.replace(_MINUS, "-").str.replace_all(rf"{_GAP}|[\s%]", "").str.to_lowercase()
    pointed = (
        pl.when(own == ",")
        .then(bare.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True))
        .otherwise(bare.str.replace_all(",", "", literal=True))
    )
    parts = pointed.str.splitn("e", 2).struct
    # Moving the exponent makes 33.3% the very float that 0.333 is; dividing by 100 would not.
    exponent = parts[1].cast(pl.Int32, strict=False).fill_null(0) - 2 * cell.str.ends_with("%").cast(pl.Int32)
    value = pl.concat_str(parts[0], pl.lit("e"), exponent).cast(pl.Float64, strict=False)
    return pl.when(cell.str.contains(_NUMBER) & value.is_finite()).then(value)


def parse_commonest(cell: pl.Expr, mark: str | None, sample: Sequence[str]) -> pl.Expr:
    """The cheapest reading of untrimmed cells like those sampled. Whatever it leaves null is for `parse`."""
    if any(text != text.strip() for text in sample):
        cell = cell.str.strip_chars()
    if mark != ".":
        cell = pl.when(~cell.str.contains(".", literal=True)).then(cell)
    if mark == ",":
        cell = cell.str.replace(",", ".", literal=True)
    if any("%" in text for text in sample):
        cell = pl.when(cell.str.ends_with("%")).then(cell.str.strip_suffix("%") + "e-2").otherwise(cell)
    return cell.cast(pl.Float64, strict=False)


def parse_texts(texts: Sequence[str], mark: str = ".") -> list[float | None]:
    """A few trimmed texts. Plain ones skip the query, which costs a millisecond however short it is."""
    cells = pl.Series("cell", texts, pl.String)
    plain: list[float | None] = cells.cast(pl.Float64, strict=False).to_list()
    plain = [value if value is not None and math.isfinite(value) else None for value in plain]
    if mark == "." and not any(value is None and is_number(text) for text, value in zip(texts, plain, strict=True)):
        return plain
    return cells.to_frame().select(parse(pl.col("cell"), mark)).to_series().to_list()


def reads_either_way(text: str) -> bool:
    return re.match(_EITHER_WAY, text) is not None
