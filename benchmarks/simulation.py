"""Seeded simulations of the AUC interval and the assured threshold. It prints the tables of docs/methods.md."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr, ndtri

from app.stats import areas, delong
from app.stats.intervals import Confidence
from app.stats.ranking import Ranking, SortedScores
from app.stats.steps import Steps
from app.stats.targets import Rules

STUDIES = 10_000
CLASS_SIZES = ((20, 20), (30, 30), (100, 100), (10, 500), (30, 1500), (100, 5000))
SPREADS = (1.0, 2.0)
TRUE_AUCS = (0.75, 0.95)


def _studies(positives: int, negatives: int, mean: float, spread: float, number: int) -> Iterator[Ranking]:
    """Negatives are standard normal, and positives normal with this mean and standard deviation."""
    rng = np.random.default_rng([positives, negatives])
    for _ in range(number):
        yield Ranking(
            SortedScores.of(rng.normal(mean, spread, positives)), SortedScores.of(rng.normal(0, 1, negatives))
        )


def coverage(positives: int, negatives: int, auc: float, spread: float, number: int = STUDIES) -> tuple[float, float]:
    """How often our 95% interval holds the true AUC, and how often the symmetric one does."""
    held = np.zeros(2)
    for ranking in _studies(positives, negatives, ndtri(auc) * math.hypot(1, spread), spread, number):
        steps = Steps.of(ranking)
        found = float(areas.roc_auc(steps).value or 0)
        variance = delong.auc_variance(steps, found)
        ours = delong.auc_interval(found, variance, positives, negatives, Confidence())
        both = (ours, delong.symmetric_interval(found, variance, Confidence()))
        held += [one.low is not None and one.high is not None and one.low <= auc <= one.high for one in both]
    return held[0] / number, held[1] / number


def miss_rates(positives: int, target: float, number: int = STUDIES) -> tuple[float, float]:
    """How often the true recall falls short: at the assured threshold, and at the tightest in the sample."""
    missed = np.zeros(2)
    for ranking in _studies(positives, 5 * positives, 1.5, 1, number):
        rules = Rules.of(ranking, ranking.thresholds())
        choices = (rules.assured_recall(target, 0.95), rules.min_recall(target))
        missed += [choice.threshold is None or ndtr(1.5 - choice.threshold) < target for choice in choices]
    return missed[0] / number, missed[1] / number


def main() -> None:
    cases = [(auc, spread) for auc in TRUE_AUCS for spread in SPREADS]
    titles = (f"AUC {auc}, {'equal' if spread == 1 else 'unequal'}" for auc, spread in cases)
    print(f"| Positives + negatives | {' | '.join(titles)} |\n|---|{'---|' * len(cases)}")
    for m, n in CLASS_SIZES:
        cells = ("{:.1%} ({:.1%})".format(*coverage(m, n, *case)) for case in cases)
        print(f"| {m:,} + {n:,} | {' | '.join(cells)} |", flush=True)
    print("\n| Positives | Assured threshold | Tightest threshold with 90% recall in the sample |\n|---|---|---|")
    for positives in (30, 50, 200, 1000):
        print("| {:,} | {:.1%} | {:.1%} |".format(positives, *miss_rates(positives, 0.9)), flush=True)


if __name__ == "__main__":
    main()
