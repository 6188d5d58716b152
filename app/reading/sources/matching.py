"""Which row of a file of labels belongs to each row of the data: by their IDs, or by their order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...errors import refusal
from ...text import quoted
from ..formats.cells import as_strings
from ..numbers import MISSING
from ..table import NO_ROWS, Loaded

_IDS_QUOTED = 3
_LONGEST_MISSING_CODE = max(map(len, MISSING))


@dataclass(frozen=True)
class Matches:
    label_rows: pl.Series  # for each row of the data, or null where it has no match
    unmatched_labels: int
    # The rows of labels whose ID has occurred before, each with the row in which it first did.
    repeats: np.ndarray
    originals: np.ndarray


def match_in_order(data: Loaded, labels: Loaded, titles: tuple[str, str]) -> Matches:
    """Between the first case and the last, a blank line may be a missing value. So it counts if that gives a match."""
    data_cases = _cases_of(data)
    label_cases = _cases_of(labels)
    for data_rows, label_rows in ((_span(data_cases), _span(label_cases)), (data_cases, label_cases)):
        if len(data_rows) == len(label_rows):
            matched = pl.repeat(None, data.height, dtype=pl.UInt32, eager=True).scatter(data_rows, label_rows)
            beside_blanks = np.count_nonzero(labels.is_case[label_rows] & ~data.is_case[data_rows])
            return Matches(matched, int(beside_blanks), NO_ROWS, NO_ROWS)
    raise refusal(
        f"{quoted(titles[0])} has {len(data_cases):,} rows and {quoted(titles[1])} has {len(label_cases):,},"
        " so they cannot be matched in order. Give both an ID column, or check for a header that only one has.",
        "join_on",
    )


def _cases_of(loaded: Loaded) -> np.ndarray:
    return np.flatnonzero(loaded.is_case)


def _span(rows: np.ndarray) -> np.ndarray:
    return np.arange(rows[0], rows[-1] + 1) if len(rows) else rows


def match_by_id(data: Loaded, labels: Loaded, keys: Sequence[tuple[int, int]]) -> Matches:
    """`keys` has the index of each ID column in the data, and in the labels. A row with no ID has no match."""
    data_ids = {}
    label_ids = {}
    for place, (data_index, label_index) in enumerate(keys):
        pair = (_tidy_ids(data, data_index), _tidy_ids(labels, label_index))
        data_ids[f"id {place}"], label_ids[f"id {place}"] = _comparable(*pair)
    on = list(data_ids)
    label_rows = pl.DataFrame(label_ids).with_row_index("row").drop_nulls()

    repeats = originals = NO_ROWS
    if label_rows.select(on).n_unique() < label_rows.height:
        with_original = label_rows.with_columns(original=pl.col("row").first().over(on))
        repeated = with_original.filter(pl.col("row") != pl.col("original"))
        repeats = repeated["row"].to_numpy()
        originals = repeated["original"].to_numpy()
        label_rows = with_original.filter(pl.col("row") == pl.col("original")).drop("original")

    matched = pl.DataFrame(data_ids).join(label_rows, on=on, how="left", maintain_order="left")["row"]
    is_used = np.zeros(labels.height, bool)
    is_used[matched.drop_nulls().to_numpy()] = True
    unmatched = len(_cases_of(labels)) - len(repeats) - int(np.count_nonzero(is_used))
    return Matches(matched, unmatched, repeats, originals)


def first_ids(loaded: Loaded, index: int) -> str:
    """A few of a column's IDs, to show what they are like."""
    return quoted(as_strings(loaded.columns[index].gather(_cases_of(loaded)[:_IDS_QUOTED])).fill_null("").to_list())


def _tidy_ids(loaded: Loaded, index: int) -> pl.Series:
    """Whole numbers, or trimmed text. It is null where an ID is missing, or the row is no case."""
    ids = loaded.columns[index]
    if not ids.dtype.is_integer():
        ids = as_strings(ids).str.strip_chars()
        short_rows = (ids.str.len_bytes() <= _LONGEST_MISSING_CODE).arg_true()
        # Only cells without a digit can be codes for missing, and finding those is quicker than lowering every case.
        suspects = short_rows.filter(ids.gather(short_rows).cast(pl.Int64, strict=False).is_null())
        is_missing = ids.gather(suspects).str.to_lowercase().is_in(sorted(MISSING))
        ids = _without(ids, suspects.filter(is_missing).to_numpy())
    return _without(ids, np.union1d(loaded.filler, loaded.closing))


def _without(ids: pl.Series, rows: np.ndarray) -> pl.Series:
    if not len(rows):
        return ids
    is_kept = np.ones(len(ids), bool)
    is_kept[rows] = False
    return pl.select(pl.when(pl.Series(is_kept)).then(ids)).to_series()


def _comparable(first: pl.Series, second: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Both as whole numbers if they can be, since a spreadsheet turns 007 into 7, and pandas 7 into 7.0."""
    first_numbers = _as_whole_numbers(first)
    second_numbers = None if first_numbers is None else _as_whole_numbers(second)
    if first_numbers is None or second_numbers is None:
        return first.cast(pl.String), second.cast(pl.String)
    return first_numbers, second_numbers


def _as_whole_numbers(ids: pl.Series) -> pl.Series | None:
    """None unless each ID is one, and IDs that differ stay different."""
    if ids.dtype.is_integer():
        numbers = ids.cast(pl.Int64, strict=False)
        return numbers if numbers.null_count() == ids.null_count() else None
    texts = ids.str.strip_suffix(".0")
    numbers = texts.cast(pl.Int64, strict=False)
    if numbers.null_count() > ids.null_count():
        return None
    is_padded = (texts.str.starts_with("0") & (numbers != 0)) | texts.str.starts_with("+")
    if is_padded.any() and numbers.n_unique() < texts.n_unique():
        return None
    return numbers
