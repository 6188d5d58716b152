"""Amounts of money, and digits of other widths and scripts, rewritten as plain numbers.

Each rewriting is a pattern and its replacement, so that sampled cells and whole columns share it.
"""

import re

import polars as pl

_DIGITS = "0123456789"
_ASCII_FORMS = {
    **dict(zip("０１２３４５６７８９", _DIGITS, strict=True)),
    **dict(zip("٠١٢٣٤٥٦٧٨٩", _DIGITS, strict=True)),
    **dict(zip("۰۱۲۳۴۵۶۷۸۹", _DIGITS, strict=True)),
    **dict(zip("＋－．，％（）＜＞＝＄￥￡￦", "+-.,%()<>=$¥£₩", strict=True)),
    **{"٫": ".", "٬": "'", "٪": "%"},
}
_TO_ASCII = str.maketrans(_ASCII_FORMS)
OTHER_FORM = f"[{''.join(_ASCII_FORMS)}]"

_SYMBOLS = "$€£¥₹₩₽₺₪₫฿₱₦₴"
CURRENCY = rf"((?:US|AU|CA|NZ|HK|NT|MX|[ACRS])\$|[{_SYMBOLS}])"
SIGN_OF_MONEY = f"[({_SYMBOLS}]"
_SPACE = "[ \u00a0\u202f\u2009]*"
_AMOUNT = "[0-9.,][0-9.,'’ \u00a0\u202f\u2009]*?"
# In the order in which they apply: a currency before the amount, one after it, and an accountant's brackets.
_REWRITINGS = (
    (rf"^([-+−–(]?){_SPACE}{CURRENCY}{_SPACE}([-+−–(]?{_SPACE}{_AMOUNT}\)?)$", r"\1\3"),
    (rf"^([-+−–(]?{_AMOUNT}\)?){_SPACE}{CURRENCY}(\)?)$", r"\1\3"),
    (rf"^\({_SPACE}({_AMOUNT}%?){_SPACE}\)$", r"-\1"),
)


def in_ascii(cell: str) -> str:
    """The cell with ASCII in place of other digits and signs."""
    return cell if cell.isascii() else cell.translate(_TO_ASCII)


def column_in_ascii(cell: pl.Expr) -> pl.Expr:
    return cell.str.replace_many(list(_ASCII_FORMS), list(_ASCII_FORMS.values()))


def amount(cell: str) -> str:
    """The cell without its currency, and with a minus sign in place of brackets."""
    if re.search(SIGN_OF_MONEY, cell):
        for pattern, replacement in _REWRITINGS:
            cell = re.sub(pattern, replacement, cell)
    return cell


def column_of_amounts(cell: pl.Expr) -> pl.Expr:
    for pattern, replacement in _REWRITINGS:
        cell = cell.str.replace(pattern, replacement.replace("\\", "$"))
    return cell
