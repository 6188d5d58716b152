"""Everything that an analysis found. Each page and export is a rendering of one Report."""

from dataclasses import dataclass

from .options import Options
from .reading.dataset import InputSummary
from .reading.problems import Notice
from .stats.best import Choice
from .stats.bootstrap import Optimism
from .stats.calibration import Calibration
from .stats.counts import Counts
from .stats.delong import Comparison
from .stats.estimate import Estimate, Interval
from .stats.prevalence import Outlook
from .threshold_table import ThresholdTable


@dataclass(frozen=True)
class Suggestion:
    """A rule's choice. The outlook is that of the nearest threshold where the target cannot be met."""

    choice: Choice
    outlook: Outlook | None
    optimism: Optimism | None = None

    @property
    def shown(self) -> Choice:
        return self.choice.nearest or self.choice


@dataclass(frozen=True)
class ScoreReport:
    name: str
    direction: str
    areas: dict[str, Estimate]
    best: dict[str, Choice]
    table: ThresholdTable

    @property
    def operator(self) -> str:
        return ">=" if self.direction == "higher" else "<="


@dataclass(frozen=True)
class PairReport:
    first: str
    second: str
    test: Comparison
    interval: Interval


@dataclass(frozen=True)
class DataReport:
    """The part of a report that only labels and scores can give. Suggestions and calibration are the first score's."""

    summary: InputSummary
    scores: tuple[ScoreReport, ...]
    suggestions: dict[str, Suggestion]
    comparisons: tuple[PairReport, ...]
    calibration: Calibration | None

    @property
    def score(self) -> ScoreReport:
        return self.scores[0]


@dataclass(frozen=True)
class AtPrevalence:
    prevalence: float
    estimates: dict[str, Estimate]
    frequencies: Counts[int] | None


@dataclass(frozen=True)
class Convention:
    """One of our figures as another tool would give it."""

    ours: Estimate
    theirs: Estimate
    ties: tuple[float, ...] = ()  # further answers that it lists as equally good


@dataclass(frozen=True)
class Report:
    options: Options
    counts: Counts[int]
    metrics: dict[str, Estimate]
    outlook: Outlook
    at_prevalence: AtPrevalence | None
    conventions: dict[str, Convention]
    notices: tuple[Notice, ...] = ()
    data: DataReport | None = None
