"""Numbers such as -999 that stand for a missing score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import refusal
from ...stats.counts import Floats
from ...text import quoted
from ..numbers import parse_texts
from ..options import NONE
from ..table import Measurements

_NINES = [10**digits - 1 for digits in range(2, 11)]  # 99, 999 and so on
_LIKE_NINES = [99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 997, 998, 9997, 9998, 777, 888, 7777, 8888]
_SHORT_CODES = (-9, -8, -7, -1, 9)  # which are ordinary scores on most scales
_CODES = frozenset([*_SHORT_CODES, *(sign * code for code in _NINES + _LIKE_NINES for sign in (1, -1))])
_FAR = 3  # times the size of every other score
_FEWEST_TO_SHOW_A_RANGE = 8


def stated_codes(texts: Sequence[str]) -> list[float]:
    """The numbers that the option `missing` lists. A “none” among them says that there are no others."""
    texts = [text.strip() for text in texts if text.strip().lower() != NONE]
    if not texts:
        return []
    codes = parse_texts(texts)
    if words := [text for text, code in zip(texts, codes, strict=True) if code is None]:
        raise refusal(f"A code for a missing score must be a number, or “none”, and not {quoted(words)}.", "missing")
    return [code for code in codes if code is not None]


def without_codes(numbers: Measurements, codes: Sequence[float]) -> Measurements:
    """The measurements, with each of the codes as a missing value."""
    is_code = np.isin(numbers.values, codes)
    is_code[numbers.beyond_limit] = False  # those values were not written in the file
    missing = np.union1d(numbers.missing, np.flatnonzero(is_code))
    return replace(numbers, values=np.where(is_code, np.nan, numbers.values), missing=missing)


def suspected_codes(scores: Floats) -> list[float]:
    """The usual codes that lie far from all the other scores. Unless one is at an end, only the ends are looked for."""
    if not len(scores) or _CODES.isdisjoint((np.fmin.reduce(scores), np.fmax.reduce(scores))):
        return []
    is_code = np.isin(scores, list(_CODES))
    others = scores[~is_code & np.isfinite(scores)]
    if not len(others):
        return []
    lowest = float(others.min())
    highest = float(others.max())
    size = max(-lowest, highest)
    are_never_negative = lowest >= 0 and len(others) >= _FEWEST_TO_SHOW_A_RANGE
    have_fractions = bool((others != np.floor(others)).any())

    def is_far(code: float, times: int) -> bool:
        if code not in _SHORT_CODES:
            return 0 < _FAR * size < abs(code) or (code < 0 and are_never_negative)
        if not (are_never_negative and have_fractions and len(np.unique(others)) >= _FEWEST_TO_SHOW_A_RANGE):
            return False
        return highest <= 1 or (code < 0 and times > 1)

    codes, occurrences = np.unique(scores[is_code], return_counts=True)
    return [code for code, times in zip(codes.tolist(), occurrences.tolist(), strict=True) if is_far(code, times)]
