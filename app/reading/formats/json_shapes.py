"""Finds every key and every damaged record among JSON Lines, without parsing them all.

A line's shape is its text without its sound values. Lines of one shape have the same keys, and are either all damaged
or all whole, so a few of each stand for the rest. A null, a NaN or an empty text stays in the shape.
"""

import polars as pl

from ..table import SPOT_ROWS

_TEXT = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+"'
_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_SCALAR = rf"(?:{_TEXT}|{_NUMBER}|true|false)"
_LIST = rf"\[ *(?:{_SCALAR}(?: *, *{_SCALAR})* *)?\]"
_AFTER_KEY = '" *: *'
# What stands in a shape for a value, and the values that it stands for.
_PLACEHOLDERS = {"\x01": _AFTER_KEY + _SCALAR, "\x02": _AFTER_KEY + _LIST}
_LONGEST_USUAL_SHAPE = 1000  # characters. A longer one is slower to match than to do without.


def telling_records(records: pl.DataFrame) -> pl.DataFrame:
    """The first few records of each shape. Their text is in the column `text`."""
    text = pl.col("text")
    shape = text
    for placeholder, pattern in _PLACEHOLDERS.items():
        shape = shape.str.replace_all(pattern, placeholder)

    # Most records are like the first, and matching them is several times as fast as working out their shapes.
    usual_shape = records.head(1).select(shape).item()
    if len(usual_shape) <= _LONGEST_USUAL_SHAPE:
        usual = pl.escape_regex(usual_shape)
        for placeholder, pattern in _PLACEHOLDERS.items():
            usual = usual.replace(placeholder, pattern)
        is_early = pl.int_range(pl.len()) < SPOT_ROWS
        records = records.filter(is_early | ~text.str.contains(f"^{usual}$"))
    return records.with_columns(shape=shape).filter(pl.int_range(pl.len()).over("shape") < SPOT_ROWS).drop("shape")
