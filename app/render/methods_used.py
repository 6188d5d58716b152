"""Which method gave each figure's interval, for a table's note or a Methods paragraph."""

from collections import defaultdict

from ..stats.allowances import Allowance
from ..stats.estimate import Interval
from ..text import listed

_MOST_SUBJECTS = 6


class MethodsUsed:
    def __init__(self) -> None:
        # The subjects are by figure, then by method. Dicts with no values serve as sets that keep their order.
        self._subjects: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        self.allowances: dict[Allowance, None] = {}

    def note(self, figure: str, subject: str, interval: Interval | None) -> None:
        """`subject` is whose figure it is, such as a score's or a group's name."""
        if interval and interval.low is not None:
            self._subjects[figure][interval.description][subject] = None
            self.allowances |= dict.fromkeys(interval.allowances)

    def figures_by_method(self) -> dict[str, list[str]]:
        """The names of the figures that each method served.

        Which method a figure takes can depend on its data. Where it does, the figure is named with its subjects.
        """
        figures = defaultdict(list)
        for figure, subjects_by_method in self._subjects.items():
            for method, subjects in subjects_by_method.items():
                is_for_all = len(subjects_by_method) == 1
                figures[method].append(figure if is_for_all else f"{figure} ({_some_of(list(subjects))})")
        return figures


def _some_of(subjects: list[str]) -> str:
    if len(subjects) <= _MOST_SUBJECTS:
        return listed(subjects)
    named = subjects[: _MOST_SUBJECTS - 1]
    return listed([*named, f"{len(subjects) - len(named):,} more"])
