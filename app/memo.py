"""How slow results are kept between requests. The command line and the API keep nothing."""

from collections.abc import Callable
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Memo(Protocol):
    def __call__(self, name: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The result of `compute`, which for one study depends on nothing but `inputs`."""


def keep_nothing(name: str, inputs: object, compute: Callable[[], Result]) -> Result:
    return compute()
