"""What the user asks for, once validated. The forms declare each option's rules and take their defaults from here."""

from dataclasses import dataclass
from fractions import Fraction

from .stats.estimate import as_typed
from .stats.intervals import Confidence

SIGNS = {"higher": 1, "lower": -1}


@dataclass(frozen=True)
class Targets:
    """What matters in choosing a threshold."""

    cost_fp: float | None = None
    cost_fn: float | None = None
    min_recall: float | None = None
    min_specificity: float | None = None
    min_precision: float | None = None
    max_flagged: float | None = None
    capacity: int | None = None
    prevalence: float | None = None
    volume: int | None = None

    @property
    def share_flagged(self) -> Fraction | None:
        """The tighter of the stated share and the capacity."""
        shares = [] if self.max_flagged is None else [as_typed(self.max_flagged)]
        if self.capacity is not None and self.volume is not None:
            shares.append(Fraction(self.capacity, self.volume))
        return min(shares, default=None)


@dataclass(frozen=True)
class Options(Targets):
    threshold: float = 0.5
    direction: tuple[str, ...] = ("higher",)
    beta: float = 1.0
    decimals: int | None = None
    confidence: float = 0.95
    interval: str = "exact"
    bootstrap: bool = False
    max_fpr: float | None = None
    probabilities: bool = False

    @property
    def uncertainty(self) -> Confidence:
        return Confidence(self.confidence, self.interval)
