"""Where an axis is marked, and with what."""

import math

from ...stats.estimate import exact_text
from .spec import Axis


def ticks_of(axis: Axis) -> list[tuple[float, str]]:
    if axis.ticks:
        return list(axis.ticks)
    values = _powers(axis) if axis.is_log else _round_numbers(axis)
    # A share below the line is still a share.
    texts = [
        exact_text(float(f"{abs(100 * value):.6g}")) + "%" if axis.is_percent else exact_text(value) for value in values
    ]
    every = math.ceil(len(texts) * (max(map(len, texts), default=0) + 2) / 52) or 1
    return [(value * axis.unit, text) for value, text in zip(values, texts, strict=True)][::-every][::-1]


def _round_numbers(axis: Axis) -> list[float]:
    rough = (axis.high - axis.low) / 6
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [
        float(f"{step * times:.13g}") for times in range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)
    ]


def _powers(axis: Axis) -> list[float]:
    powers = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
    values = (
        float(f"{digit}e{power}") for power in powers for digit in ((1, 3) if axis.high / axis.low < 500 else (1,))
    )
    return [value for value in values if axis.low * 0.999 <= value <= axis.high * 1.001]
