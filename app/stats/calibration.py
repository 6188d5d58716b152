"""Whether scores that claim to be probabilities can be taken at their word."""

from dataclasses import dataclass

import numpy as np
import scipy

from .calibration_line import CalibrationLine, Tally
from .counts import Counts, Floats
from .design import Design
from .estimate import Estimate, undefined
from .intervals import Confidence
from .measure import Measure
from .merits import at_prevalence
from .metrics import Metrics
from .prevalence import predictive_values
from .ranking import Ranking

_DEFINITIONS = (
    Measure(
        key="brier",
        name="Brier score",
        short="Brier",
        formula="Mean of (probability − outcome)², with outcomes 1 and 0",
        meaning="The mean squared error of the probabilities. Lower is better.",
        scale="number",
        span="0 to 1; lower is better",
    ),
    Measure(
        key="brier_baseline",
        name="Brier score to beat",
        short="Brier to beat",
        formula="prevalence × (1 − prevalence)",
        meaning="What you would score by giving every case the prevalence as its probability.",
        scale="number",
        span="0 to 0.25",
    ),
    Measure(
        key="log_loss",
        name="Log loss",
        short="Log loss",
        formula="Mean of −ln(the probability given to what happened)",
        meaning="Lower is better. It punishes confident mistakes far more than the Brier score does.",
        scale="number",
        span="0 or more; lower is better",
    ),
    Measure(
        key="intercept",
        name="Calibration intercept",
        short="Intercept",
        formula="a in logit P(positive) = a + logit(probability)",
        meaning="0 is ideal. Below 0 the probabilities are too high on the whole; above 0, too low.",
        scale="number",
        span="any number; 0 is ideal",
    ),
    Measure(
        key="slope",
        name="Calibration slope",
        short="Slope",
        formula="b in logit P(positive) = a + b × logit(probability)",
        meaning="1 is ideal. Below 1 the probabilities are too extreme; above 1, too timid.",
        scale="number",
        span="any number; 1 is ideal",
    ),
)
CALIBRATION_MEASURES = {measure.key: measure for measure in _DEFINITIONS}

DECISION_THRESHOLDS = np.arange(1, 100) / 100
EXTRA_CUTS = (0.2, 0.4, 0.6, 0.8)
SMALLEST_GROUP = 20


@dataclass(frozen=True)
class ReliabilityGroup:
    """One point of the reliability plot. `cases` and `positives` are the sample's, whatever the prevalence."""

    mean_probability: float
    cases: float
    positives: float
    observed: Estimate


@dataclass(frozen=True)
class NetBenefit:
    thresholds: Floats
    model: Floats
    treat_all: Floats


@dataclass(frozen=True)
class Calibrated:
    measures: dict[str, Estimate]
    groups: tuple[ReliabilityGroup, ...]
    net_benefit: NetBenefit
    prevalence: float  # the stated one, or the sample's
    certain: float  # cases given exactly 0 or 1


def calibrate(
    ranking: Ranking, design: Design, rows: Floats | None, stated_prevalence: float | None, confidence: Confidence
) -> Calibrated:
    """For a ranking in which higher is positive and every score lies from 0 to 1. `rows` has each row's score.

    A stated prevalence re-weights the two classes to it, and needs both.
    """
    rows = None if design.is_plain else rows
    total = ranking.positives.total + ranking.negatives.total
    prevalence = ranking.positives.total / total
    positives = Tally.of(ranking.positives, stated_prevalence / prevalence if stated_prevalence else 1.0)
    negatives = Tally.of(ranking.negatives, (1 - stated_prevalence) / (1 - prevalence) if stated_prevalence else 1.0)
    prevalence = stated_prevalence or prevalence

    squared_errors = positives.factor * (positives.cases @ (1 - positives.values) ** 2)
    squared_errors += negatives.factor * (negatives.cases @ negatives.values**2)
    measures = {
        "brier": Estimate(float(squared_errors / total)),
        "brier_baseline": Estimate(prevalence * (1 - prevalence)),
    }
    sure_and_right = positives.at(1) + negatives.at(0)
    sure_and_wrong = positives.at(0) + negatives.at(1)
    if sure_and_wrong:
        reason = (
            f"a probability of exactly 0 or 1 proved wrong ({design.amount(sure_and_wrong):,.12g} of"
            f" {design.amount(total):,.12g} cases), so the loss is infinite"
        )
        measures |= dict.fromkeys(("log_loss", "intercept", "slope"), undefined(reason))
    else:
        likelihood = positives.factor * scipy.special.xlogy(positives.cases, positives.values).sum()
        likelihood += negatives.factor * scipy.special.xlog1py(negatives.cases, -negatives.values).sum()
        measures["log_loss"] = Estimate(abs(float(likelihood)) / total)
        is_reweighted = stated_prevalence is not None
        line = CalibrationLine(positives.finite_logits(), negatives.finite_logits(), design, rows, is_reweighted)
        measures |= line.estimates(bool(sure_and_right), confidence)

    groups = _groups(ranking, (positives, negatives), design, rows, stated_prevalence, confidence)
    certain = design.amount(sure_and_right + sure_and_wrong)
    return Calibrated(measures, groups, _net_benefit(ranking, stated_prevalence), prevalence, certain)


def _net_benefit(ranking: Ranking, stated_prevalence: float | None) -> NetBenefit:
    """Vickers and Elkin (2006)."""
    counts = at_prevalence(ranking.columns_at(DECISION_THRESHOLDS), stated_prevalence)
    harm = DECISION_THRESHOLDS / (1 - DECISION_THRESHOLDS)
    model = (counts.tp - counts.fp * harm) / counts.total
    treat_all = (counts.positives - counts.negatives * harm) / counts.total
    return NetBenefit(DECISION_THRESHOLDS, model, treat_all)


def _group_edges(ranking: Ranking, cases: int) -> Floats:
    """Tenths of the cases, cut again at fixed probabilities so that a rare high-risk end still shows."""
    remaining = ranking.positives.total + ranking.negatives.total
    smallest = max(1, min(SMALLEST_GROUP, cases // 4)) * remaining / cases
    tenths = ranking.flagging(np.ceil(np.arange(1, 10) * (remaining / 10)))
    cuts = np.unique(np.append(tenths, EXTRA_CUTS))
    edges = [0.0]
    for cut, above in zip(cuts, ranking.columns_at(cuts).flagged, strict=True):
        if remaining - above >= smallest and above >= smallest:
            edges.append(cut)
            remaining = above
    return np.array(edges)


def _groups(
    ranking: Ranking,
    tallies: tuple[Tally, Tally],
    design: Design,
    rows: Floats | None,
    stated_prevalence: float | None,
    confidence: Confidence,
) -> tuple[ReliabilityGroup, ...]:
    edges = _group_edges(ranking, design.cases)

    def group_of(probabilities: Floats) -> np.ndarray:
        return np.searchsorted(edges, probabilities, "right") - 1

    sums = np.zeros(len(edges))
    weights = np.zeros(len(edges))
    for tally in tallies:
        group = group_of(tally.values)
        sums += tally.factor * np.bincount(group, tally.values * tally.cases, len(edges))
        weights += tally.factor * np.bincount(group, tally.cases, len(edges))
    reached = ranking.columns_at(edges)
    positives = (-np.diff(reached.tp, append=0)).astype(np.int64).tolist()
    negatives = (-np.diff(reached.fp, append=0)).astype(np.int64).tolist()
    spread = None if rows is None else design.spread(2 * group_of(rows) + ~design.truth, 2 * len(edges))

    groups = []
    for index, (tp, fp) in enumerate(zip(positives, negatives, strict=True)):
        # A group's share of positives is the precision of a test that flags that group alone.
        counts = Counts(tp, fp, ranking.positives.total - tp, ranking.negatives.total - fp)
        metrics = Metrics(counts, spread and spread.of_pair(index), 1.0, confidence)
        observed = predictive_values(metrics, stated_prevalence) if stated_prevalence else metrics
        mean = float(sums[index] / weights[index])
        groups.append(ReliabilityGroup(mean, design.amount(tp + fp), design.amount(tp), observed["precision"]))
    return tuple(groups)
