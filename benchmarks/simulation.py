"""Seeded simulations of the AUC interval and the assured threshold. It prints the tables of docs/methods.md."""

import argparse
import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from fourfold.stats import areas, delong
from fourfold.stats.counts import Floats
from fourfold.stats.intervals import Confidence
from fourfold.stats.ranking import Ranking, SortedScores
from fourfold.stats.steps import Steps
from fourfold.stats.targets import Rules

STUDIES = 2_000
CLASS_SIZES = ((10, 10), (30, 30), (100, 100), (10, 500), (30, 1500), (100, 5000))
TRUE_AUCS = (0.6, 0.75, 0.95, 0.99)
RATING_CUTS = np.array([-0.5, 0.5, 1.5, 2.5])

Draw = Callable[[np.random.Generator, int, int], tuple[Floats, Floats]]


def normal(auc: float, spread: float = 1.0) -> Draw:
    mean = ndtri(auc) * math.hypot(1, spread)
    return lambda rng, m, n: (rng.normal(mean, spread, m), rng.normal(0, 1, n))


def exponential(auc: float) -> Draw:
    return lambda rng, m, n: (rng.exponential(auc / (1 - auc), m), rng.exponential(1, n))


def mixture(auc: float) -> Draw:
    """Some positives look just like negatives, and the others are far above them."""
    return lambda rng, m, n: (rng.normal(20.0 * (rng.random(m) < 2 * auc - 1)), rng.normal(0, 1, n))


def ratings(auc: float) -> Draw:
    def area(mean: float) -> float:
        positive, negative = (np.diff(ndtr(RATING_CUTS - one), prepend=0, append=1) for one in (mean, 0))
        return float(positive @ (np.cumsum(negative) - negative / 2))

    mean = brentq(lambda one: area(one) - auc, 0, 10)

    def rate(values: Floats) -> Floats:
        return np.searchsorted(RATING_CUTS, values).astype(float)

    return lambda rng, m, n: (rate(rng.normal(mean, 1, m)), rate(rng.normal(0, 1, n)))


SHAPES: dict[str, Callable[[float], Draw]] = {
    "Normal": normal,
    "Normal, positives twice as spread": lambda auc: normal(auc, 2),
    "Exponential": exponential,
    "Some positives look like negatives": mixture,
    "Five ratings": ratings,
}


def _studies(positives: int, negatives: int, draw: Draw, number: int) -> Iterator[Ranking]:
    rng = np.random.default_rng([positives, negatives])
    for _ in range(number):
        first, second = map(SortedScores.of, draw(rng, positives, negatives))
        yield Ranking(first, second)


def coverage(positives: int, negatives: int, auc: float, draw: Draw, number: int = STUDIES) -> tuple[float, float]:
    """How often our 95% interval holds the true AUC, and how often the symmetric one does."""
    held = np.zeros(2)
    for ranking in _studies(positives, negatives, draw, number):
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
    for ranking in _studies(positives, 5 * positives, normal(float(ndtr(1.5 / math.sqrt(2)))), number):
        rules = Rules.of(ranking, ranking.thresholds())
        choices = (rules.assured_recall(target, 0.95), rules.min_recall(target))
        missed += [choice.threshold is None or ndtr(1.5 - choice.threshold) < target for choice in choices]
    return missed[0] / number, missed[1] / number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=STUDIES, help="for each setting")
    number = parser.parse_args().studies
    print("| Scores | Settings | Under 93% | Worst | Symmetric: under 93% | Worst |\n|---|--:|--:|--:|--:|--:|")
    for name, shape in SHAPES.items():
        found = np.array([coverage(m, n, auc, shape(auc), number) for m, n in CLASS_SIZES for auc in TRUE_AUCS])
        cells = (f"{(column < 0.93).sum()} | {column.min():.1%}" for column in found.T)
        print(f"| {name} | {len(found)} | {' | '.join(cells)} |", flush=True)
    print("\n| Positives | Assured threshold | Tightest threshold with 90% recall in the sample |\n|---|---|---|")
    for positives in (30, 50, 200, 1000):
        print("| {:,} | {:.1%} | {:.1%} |".format(positives, *miss_rates(positives, 0.9, number)), flush=True)


if __name__ == "__main__":
    main()
