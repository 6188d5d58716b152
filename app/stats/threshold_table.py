"""One score's threshold table. It can have millions of rows, so rows are worked out only when asked for."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from .counts import Counts, Floats
from .outline import Outline, outline, rows_of
from .ranking import Ranking


class ThresholdTable:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking

    @cached_property
    def thresholds(self) -> Floats:
        """Every distinct score, strictest first."""
        return self.ranking.thresholds()

    @cached_property
    def outline(self) -> Outline:
        return outline(self.ranking, self.thresholds)

    def __getstate__(self) -> dict[str, object]:
        """Whoever stores a table wants its slow parts done."""
        return {"ranking": self.ranking, "thresholds": self.thresholds, "outline": self.outline}

    def __len__(self) -> int:
        return len(self.thresholds)

    def rows(self, which: slice | np.ndarray) -> tuple[Floats, Counts[Floats]]:
        """The thresholds of some rows, and the four counts at each."""
        thresholds = np.asarray(self.thresholds[which])
        return thresholds, self.ranking.columns_at(thresholds)

    def blocks(self, size: int) -> Iterator[tuple[Floats, Counts[Floats]]]:
        """The whole table, so many rows at a time."""
        return (self.rows(slice(start, start + size)) for start in range(0, len(self), size))

    def rows_for(self, thresholds: Iterable[float]) -> np.ndarray:
        """The number of the row that makes the same predictions as each threshold."""
        return rows_of(self.ranking, self.thresholds, np.array(list(thresholds)))

    def spread(self, most: int, keep: Iterable[float]) -> np.ndarray:
        """At most so many rows, spaced along the curves, and among them those of the thresholds to keep."""
        kept = np.unique(self.rows_for(keep))
        along_curves = self.outline.thresholds
        places = np.linspace(0, len(along_curves) - 1, most - len(kept)).round().astype(np.intp)
        return np.union1d(kept, self.rows_for(along_curves[places]))
