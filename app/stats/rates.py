"""Recall or specificity as a plain proportion of so many cases, which is what a difference of rates starts from."""

from dataclasses import dataclass

from .allowances import Allowance
from .counts import Counts
from .evidence import RECALL, SPECIFICITY, Evidence
from .intervals import UPPER, Confidence, jeffreys_limit
from .metrics import METRICS
from .variance import Spread

RATES = {"recall": RECALL, "specificity": SPECIFICITY}


@dataclass(frozen=True)
class Proportion:
    """A share of some independent cases. With weights or clusters, `size` is their effective number."""

    value: float
    size: float
    allowances: tuple[Allowance, ...] = ()

    def limit(self, side: int, z: float) -> float:
        return jeffreys_limit(self.value * self.size, (1 - self.value) * self.size, side, z)


@dataclass(frozen=True)
class WilsonRate:
    """A rate with Wilson's limits at one confidence level, for Newcombe's methods."""

    proportion: Proportion
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.proportion.value

    def limit(self, side: int, z: float) -> float:
        return self.high if side == UPPER else self.low


def proportion_of(key: str, counts: Counts[int], spread: Spread | None, confidence: Confidence) -> Proportion | None:
    """Of a rate that is defined. None if its class has fewer than two subjects."""
    evidence, _ = METRICS[key].evidence(counts, 1.0, confidence, spread)
    return _as_proportion(key, evidence) if evidence else None


def wilson_rate_of(key: str, counts: Counts[int], spread: Spread | None, confidence: Confidence) -> WilsonRate | None:
    """Of a rate that is defined. None if its class has fewer than two subjects."""
    evidence, _ = METRICS[key].evidence(counts, 1.0, Confidence(confidence.level, "wilson"), spread)
    if evidence is None:
        return None
    limits = evidence.share_limits(RATES[key])
    return WilsonRate(_as_proportion(key, evidence), limits.low, limits.high)


def _as_proportion(key: str, evidence: Evidence) -> Proportion:
    tp, fp, fn, tn = evidence.totals
    effective_tp, effective_fp, effective_fn, effective_tn = evidence.effective_counts()
    if key == "recall":
        return Proportion(tp / (tp + fn), effective_tp + effective_fn, evidence.allowances)
    return Proportion(tn / (tn + fp), effective_tn + effective_fp, evidence.allowances)
