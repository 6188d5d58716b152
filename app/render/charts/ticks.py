"""Where an axis is marked, and with what."""

import math

from ...stats.estimate import exact_text
from .spec import Axis

_LETTERS_ALONG_AXIS = 52
_LETTERS_BETWEEN_TICKS = 2
_MOST_STEPS = 6
_WIDE_RATIO = 500  # a log axis that spans so much is marked at powers of ten alone


def ticks_of(axis: Axis) -> list[tuple[float, str]]:
    """Each tick's value and text."""
    if axis.ticks:
        return list(axis.ticks)
    values = _powers(axis) if axis.is_log else _round_numbers(axis)
    return _thinned([(value * axis.unit, _tick_text(value, axis)) for value in values])


def _tick_text(value: float, axis: Axis) -> str:
    if not axis.is_percent:
        return exact_text(value)
    percent = abs(100 * value)  # a share below the line is still a share
    return exact_text(float(f"{percent:.6g}")) + "%"


def _thinned(ticks: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """As many evenly spaced ticks as have room for their texts. The last is always among them."""
    if not ticks:
        return []
    letters = max(len(text) for _, text in ticks) + _LETTERS_BETWEEN_TICKS
    stride = math.ceil(len(ticks) * letters / _LETTERS_ALONG_AXIS)
    first = (len(ticks) - 1) % stride
    return ticks[first::stride]


def _round_numbers(axis: Axis) -> list[float]:
    """The multiples of a step that is 1, 2 or 5 times a power of ten."""
    least_step = (axis.high - axis.low) / _MOST_STEPS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    multiples = range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)
    return [float(f"{step * multiple:.13g}") for multiple in multiples]  # without the noise in 3 × 0.1


def _powers(axis: Axis) -> list[float]:
    """Such as 1, 10 and 100, or on a shorter axis 1, 3, 10 and 30."""
    digits = (1, 3) if axis.high / axis.low < _WIDE_RATIO else (1,)
    powers = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
    values = [float(f"{digit}e{power}") for power in powers for digit in digits]
    return [value for value in values if axis.low * 0.999 <= value <= axis.high * 1.001]
