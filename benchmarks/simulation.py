"""Seeded simulations of every interval and test, and of the assured threshold. It prints the methods page's tables."""

import argparse
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context

import numpy as np
from scipy.special import ndtr

from benchmarks.studies import SETTINGS, OneScore, Setting
from fourfold.analyses.areas import Areas
from fourfold.analyses.calibration import Calibration
from fourfold.analyses.compare import Compare
from fourfold.analyses.groups import Groups
from fourfold.analyses.point import Point
from fourfold.analyses.prevalence import AtPrevalence
from fourfold.calculators import EVALUATE
from fourfold.cases import Cases
from fourfold.report import analyse
from fourfold.stats.estimate import Estimate
from fourfold.stats.targets import Rules
from fourfold.study import Study

STUDIES, POPULATION = 1_000, 400  # the truth is taken from a sample so many times a study's size
DESIGNS = ("Independent", "Weighted", "Clustered")
KINDS = {
    "ROC AUC": ("roc_auc",),
    "Average precision": ("average_precision_step",),
    "Proportions": ("recall", "specificity", "precision", "npv", "accuracy"),
    "F1, F-beta": ("f1", "f_beta"),
    "J": ("youden_j",),
    "Kappa, MCC": ("kappa", "mcc"),
    "Likelihood and odds ratios": ("lr_positive", "lr_negative", "dor"),
    "PPV, NPV at 2%": ("stated precision", "stated npv"),
    "Calibration line": ("intercept", "slope"),
    "Paired rates": ("paired recall", "paired specificity"),
    "Paired ROC AUC": ("paired roc_auc",),
    "Paired average precision": ("paired average_precision_step",),
    "Groups' rates": ("unpaired recall", "unpaired specificity"),
    "Groups' ROC AUC": ("unpaired roc_auc",),
}
_OPTIONS = EVALUATE.check({"beta": 2, "prevalence": 0.02, "probabilities": True, "reference_group": "1"})


@dataclass(frozen=True)
class Outcome:
    """Of one figure in one setting, over the studies in which it has an interval."""

    coverage: float
    width: float  # the median
    false_positives: float | None


def _figures(cases: Cases) -> Iterator[tuple[str, Estimate, float | None]]:
    """Each with its test's p."""
    sections = (Point, Areas, AtPrevalence, Calibration, Compare, Groups) if cases.groups else (Areas,)
    report = analyse(Study.of(cases), _OPTIONS, sections, is_for_all=False)
    yield from ((key, report.metrics[key], None) for keys in KINDS.values() for key in keys if key in report.metrics)
    if cases.groups:
        yield from ((f"stated {key}", one, None) for key, one in report[AtPrevalence].values.items())
        yield from ((key, one, None) for key, one in report[Calibration].found.measures.items())
        yield from ((f"paired {key}", one.estimate, one.p) for key, one in report[Compare].pairs[0].differences.items())
        yield from ((f"unpaired {key}", one.estimate, one.p) for key, (one,) in report[Groups].differences.items())


def simulate(setting: Setting, studies: int = STUDIES) -> dict[str, Outcome]:
    rng = np.random.default_rng(zlib.crc32(repr(setting).encode()))
    truth = {key: one.value for key, one, _ in _figures(setting.draw(rng, min(POPULATION, 2 * studies)))}
    truth |= {key: 0.0 for key in truth if "paired" in key and setting.is_null}
    truth |= {"roc_auc": setting.auc} if isinstance(setting, OneScore) else {}
    found = defaultdict(list)
    for _ in range(studies):
        for key, one, p in _figures(setting.draw(rng)):
            if one.low is not None and (value := truth[key]) is not None:
                high = math.inf if one.high is None else one.high
                found[key].append((one.low <= value <= high, high - one.low, p is not None and p < 0.05))
    columns = {key: np.array(rows).T for key, rows in found.items() if 2 * len(rows) >= studies}
    return {
        key: Outcome(
            held.mean(), float(np.median(widths)), alarms.mean() if "paired" in key and setting.is_null else None
        )
        for key, (held, widths, alarms) in columns.items()
    }


def miss_rates(positives: int, target: float, studies: int = STUDIES) -> tuple[float, float]:
    """How often the true recall falls short: at the assured threshold, and at the tightest in the sample."""
    missed, rng = np.zeros(2), np.random.default_rng(positives)
    setting = OneScore("normal", positives, 5 * positives, float(ndtr(1.5 / math.sqrt(2))))
    for _ in range(studies):
        (score,) = Study.of(setting.draw(rng)).scores
        rules = Rules.of(score.ranking, score.steps)
        choices = (rules.assured_recall(target, 0.95), rules.min_recall(target))
        missed += [choice.threshold is None or ndtr(1.5 - choice.threshold) < target for choice in choices]
    return missed[0] / studies, missed[1] / studies


def _row(title: str, found: list[tuple[Setting, Outcome]]) -> str:
    worst = [min((one.coverage for at, one in found if at.design == design), default=1) for design in DESIGNS]
    alarms = [one.false_positives for _, one in found if one.false_positives is not None]
    cells = [
        f"{sum(one.coverage < 0.93 for _, one in found)} of {len(found)}",
        *(f"{one:.1%}" for one in worst),
        f"{np.median([one.width for _, one in found] or [0]):.2f}",
        f"{max(alarms):.1%}" if alarms else "",
    ]
    return f"| {title} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=STUDIES, help="for each setting")
    parser.add_argument("--below", type=float, default=0.9, help="list the settings that cover less often")
    asked = parser.parse_args()
    with get_context("spawn").Pool() as pool:
        results = list(zip(SETTINGS, pool.map(partial(simulate, studies=asked.studies), SETTINGS, 1), strict=True))
    print(f"| Interval | Under 93% | Worst: {' | '.join(DESIGNS).lower()} | Median width | Most false positives |")
    print("|---" + "|--:" * 6 + "|")
    for title, keys in KINDS.items():
        print(_row(title, [(setting, found[key]) for setting, found in results for key in keys if key in found]))
    print("\n| Positives | Assured threshold | Tightest threshold with 90% recall in the sample |\n|--:|--:|--:|")
    for positives in (30, 50, 200, 1000):
        print("| {:,} | {:.1%} | {:.1%} |".format(positives, *miss_rates(positives, 0.9, asked.studies)))
    for setting, found in results:
        short = [f"{key} {one.coverage:.1%}" for key, one in found.items() if one.coverage < asked.below]
        short += [
            f"p of {key} {rate:.1%}"
            for key, one in found.items()
            if (rate := one.false_positives or 0) > 1 - asked.below
        ]
        if short:
            print(f"{setting}: {', '.join(short)}")


if __name__ == "__main__":
    main()
