import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from fourfold.stats.counts import Counts
from fourfold.stats.metrics import METRICS
from tests.support import share

cells = st.one_of(st.integers(0, 6), st.integers(0, 10**15))
matrices = st.builds(Counts, cells, cells, cells, cells)
betas = st.sampled_from([1.0, 0.5, 2.0, 0.1])


def by_definition(tp, fp, fn, tn, beta):
    """Each metric as the textbooks build it, from other rates. None spreads from any undefined ingredient."""
    total, weight = tp + fp + fn + tn, Fraction(str(beta)) ** 2
    recall, fnr, precision = share(tp, tp + fn), share(fn, tp + fn), share(tp, tp + fp)
    specificity, fpr, accuracy = share(tn, tn + fp), share(fp, tn + fp), share(tp + tn, total)
    has_both, has_f = None not in (recall, specificity), None not in (recall, precision)
    chance = share((tp + fp) * (tp + fn) + (fn + tn) * (fp + tn), total**2)
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return {
        "recall": recall,
        "fpr": fpr,
        "precision": precision,
        "specificity": specificity,
        "npv": share(tn, tn + fn),
        "fnr": fnr,
        "fdr": share(fp, tp + fp),
        "accuracy": accuracy,
        "prevalence": share(tp + fn, total),
        "balanced_accuracy": (recall + specificity) / 2 if has_both else None,
        "f1": share(2 * precision * recall, precision + recall) if has_f else None,
        "f_beta": share((1 + weight) * precision * recall, weight * precision + recall) if has_f else None,
        "mcc": pytest.approx((tp * tn - fp * fn) / math.sqrt(margins), rel=1e-14) if margins else None,
        "youden_j": recall + specificity - 1 if has_both else None,
        "kappa": share(accuracy - chance, 1 - chance) if total else None,
        "lr_positive": share(recall, fpr) if has_both else None,
        "lr_negative": share(fnr, specificity) if has_both else None,
        "dor": share(tp * tn, fp * fn),
    }


@given(matrices, betas)
def test_every_metric_equals_its_exact_definition(counts, beta):
    assert {key: metric.value(counts, beta) for key, metric in METRICS.items()} == by_definition(*counts, beta)


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_a_table_agrees_with_single_matrices_and_every_gap_has_a_reason(metric):
    every = [Counts(*four) for four in itertools.product((0, 1, 3), repeat=4)]
    column = metric.column(Counts(*np.array([list(counts) for counts in every], float).T), 2.0)
    for counts, in_table in zip(every, column, strict=True):
        estimate = metric.estimate(counts, 2.0)
        assert estimate.exact == by_definition(*counts, 2.0)[metric.key]
        assert (estimate.value is None) == bool(estimate.reason) == math.isnan(in_table)
        assert estimate.value is None or in_table == pytest.approx(float(estimate.value))


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    tp, fp, fn, tn = np.random.default_rng(seed).integers(1, 60, 4).tolist()
    actual, predicted = np.repeat([1, 0, 1, 0], [tp, fp, fn, tn]), np.repeat([1, 1, 0, 0], [tp, fp, fn, tn])
    theirs = {
        "f_beta": sk.fbeta_score(actual, predicted, beta=2),
        "mcc": sk.matthews_corrcoef(actual, predicted),
        "kappa": sk.cohen_kappa_score(actual, predicted),
        "balanced_accuracy": sk.balanced_accuracy_score(actual, predicted),
        "lr_positive": sk.class_likelihood_ratios(actual, predicted)[0],
    }
    assert {key: float(METRICS[key].value(Counts(tp, fp, fn, tn), 2.0)) for key in theirs} == pytest.approx(theirs)


def test_f1_without_true_positives_explains_the_zero_of_other_tools():
    assert "report 0" in METRICS["f1"].estimate(Counts(0, 3, 4, 5)).reason
