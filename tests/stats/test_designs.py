"""Sampling weights and clusters."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import logit
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

import fourfold
from tests.support import choices_of, ends, figures, flattened, two_scores

SIZE = 600
LABELS, SCORES = two_scores(1, SIZE)
WEIGHTS = np.random.default_rng(2).lognormal(0, 0.6, SIZE) * np.where(LABELS, 1, 5)
# Rows of a subject have similar scores.
SUBJECTS = np.argsort(np.argsort(SCORES["a"] + np.random.default_rng(3).normal(0, 0.1, SIZE))) // 3
EVERYTHING = {"group": np.arange(SIZE) % 3, "bands": 4, "probabilities": True, "prevalence": 0.05, "min_recall": 0.8}
THEIRS = {
    "roc_auc": lambda y, s, w: sk.roc_auc_score(y, s, sample_weight=w),
    "average_precision_step": lambda y, s, w: sk.average_precision_score(y, s, sample_weight=w),
    "recall": lambda y, s, w: np.average(s >= 0.5, weights=w * y),
    "precision": lambda y, s, w: np.average(y, weights=w * (s >= 0.5)),
    "kappa": lambda y, s, w: sk.cohen_kappa_score(y, s >= 0.5, sample_weight=w),
    "mcc": lambda y, s, w: sk.matthews_corrcoef(y, s >= 0.5, sample_weight=w),
}


def jackknife(statistic, weights, subjects):
    values = [statistic(weights * (subjects != subject)) for subject in np.unique(subjects)]
    return (np.var(values) * (len(values) - 1)) ** 0.5


@pytest.mark.parametrize("sign", [1, -1])
def test_weighted_figures_equal_scikit_learns(sign):
    options = {"direction": "higher" if sign > 0 else "lower", "threshold": sign * 0.5, "max_fpr": 0.2}
    report = fourfold.evaluate(LABELS, sign * SCORES["a"], weight=WEIGHTS, **options)
    expected = {key: statistic(LABELS, SCORES["a"], WEIGHTS) for key, statistic in THEIRS.items()}
    expected["partial_auc_standardized"] = sk.roc_auc_score(LABELS, SCORES["a"], sample_weight=WEIGHTS, max_fpr=0.2)
    assert {key: report.metrics[key].value for key in expected} == pytest.approx(expected, rel=1e-9)
    fpr, recall, _ = sk.roc_curve(LABELS, SCORES["a"], sample_weight=WEIGHTS, drop_intermediate=False)
    assert report.threshold_table()["fpr", "recall"].to_numpy() == pytest.approx(np.column_stack((fpr, recall))[1:])
    assert (report.counts.total, report.to_dict()["input"]["rows"]) == (pytest.approx(WEIGHTS.sum()), SIZE)


@pytest.mark.parametrize("key", THEIRS)
def test_standard_errors_agree_with_a_jackknife(key):
    ours = fourfold.evaluate(LABELS, SCORES["a"], weight=WEIGHTS, cluster=SUBJECTS).metrics[key].standard_error
    theirs = jackknife(lambda weights: THEIRS[key](LABELS, SCORES["a"], weights), WEIGHTS, SUBJECTS)
    assert ours == pytest.approx(theirs, rel=0.05)


@pytest.mark.parametrize("key", ["roc_auc", "average_precision_step"])
def test_a_paired_differences_standard_error_agrees_with_a_jackknife(key):
    even = WEIGHTS * np.where(LABELS, 5, 1)
    (pair,) = fourfold.evaluate(LABELS, SCORES, weight=even, cluster=SUBJECTS, conventional=True).to_dict()[
        "comparisons"
    ]

    def difference(weights):
        return THEIRS[key](LABELS, SCORES["a"], weights) - THEIRS[key](LABELS, SCORES["b"], weights)

    assert pair.get(key, pair)["variance"] ** 0.5 == pytest.approx(jackknife(difference, even, SUBJECTS), rel=0.07)


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_the_calibration_slope_has_statsmodels_sandwich_variance():
    weights = np.random.default_rng(2).uniform(1, 3, SIZE) * np.where(LABELS, 1, 5)  # by class, so nothing is added
    model = sm.GLM(LABELS, sm.add_constant(logit(SCORES["a"])), sm.families.Binomial(), var_weights=weights)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": SUBJECTS})
    report = fourfold.evaluate(LABELS, SCORES["a"], weight=weights, cluster=SUBJECTS, probabilities=True)
    slope = report.to_dict()["calibration"]["slope"]
    assert slope["value"] == pytest.approx(fit.params[1])
    assert slope["standard_error"] == pytest.approx(fit.bse[1], rel=0.04)


def without_totals(report):
    totals = ("/counts/", "/cases", "/positives", "/input/")
    return {
        key: figure for key, figure in flattened(figures(report)).items() if not any(word in key for word in totals)
    }


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"weight": WEIGHTS}, {"weight": WEIGHTS * 1e-7}),
        ({"weight": WEIGHTS, "cluster": SUBJECTS}, {"weight": WEIGHTS * 1234.5, "cluster": SUBJECTS.astype(str)}),
        ({}, {"weight": np.full(SIZE, 0.3)}),
        ({}, {"cluster": np.arange(SIZE)}),
        ({"weight": WEIGHTS}, {"weight": WEIGHTS, "cluster": np.arange(SIZE)}),
    ],
    ids=["scaled", "scaled with clusters", "equal weights", "rows as clusters", "weighted rows as clusters"],
)
def test_what_should_change_nothing(first, second):
    found, other = (
        without_totals(fourfold.evaluate(LABELS, SCORES, **EVERYTHING, **options)) for options in (first, second)
    )
    assert found == {key: pytest.approx(value) if isinstance(value, float) else value for key, value in other.items()}


def test_copies_of_each_case_add_no_evidence():
    once = fourfold.evaluate(LABELS, SCORES["a"]).metrics
    copied = fourfold.evaluate(LABELS.repeat(5), SCORES["a"].repeat(5), cluster=np.arange(SIZE).repeat(5)).metrics
    for key in ("recall", "precision", "roc_auc", "average_precision_step", "kappa"):
        assert (copied[key].value, *ends(copied[key])) == pytest.approx((once[key].value, *ends(once[key])), abs=0.002)


@pytest.mark.parametrize("design", [{"weight": WEIGHTS}, {"cluster": SUBJECTS}], ids=["weights", "clusters"])
def test_what_cannot_allow_for_the_design_says_so(design):
    assured = fourfold.evaluate(LABELS, SCORES["a"], min_recall=0.8, **design).to_dict()["best"]["assured_recall"]
    assert (assured["threshold"], "weights or clusters" in assured["reason"]) == (None, True)


def partly_verified(false_negatives=0):
    """Every test-positive got the reference test, and one test-negative in ten."""
    counts = [71, 190, false_negatives, 170]
    return fourfold.evaluate([1, 0, 1, 0], [0.9, 0.9, 0.1, 0.1], count=counts, weight=[1, 1, 10, 10])


def test_an_unseen_false_negative_weighs_as_much_as_the_cases_beside_it():
    metrics = partly_verified().metrics
    lowest_with_heavy_misses = 71 / (71 + 10 * -np.log(0.025))
    assert metrics["recall"].low == pytest.approx(lowest_with_heavy_misses, abs=0.01)
    assert "an unseen case" in metrics["recall"].interval.description
    assert metrics["roc_auc"].low < partly_verified(false_negatives=1).metrics["roc_auc"].value


def test_no_unseen_case_is_heavy_where_every_case_was_verified():
    assert ends(partly_verified().metrics["precision"]) == pytest.approx(proportion_confint(71, 261, method="beta"))


@pytest.mark.parametrize("weights", [[1, 50, 1, 50], [1, 1, 1, 50]], ids=["all negatives", "only the easy ones"])
def test_downsampling_negatives_leaves_recall_its_exact_interval(weights):
    report = fourfold.evaluate([1, 0, 1, 0], [0.9, 0.9, 0.1, 0.1], count=[70, 20, 5, 400], weight=weights)
    assert ends(report.metrics["recall"]) == pytest.approx(proportion_confint(70, 75, method="beta"))


@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 9), st.integers(1, 99)), min_size=3, max_size=8),
    st.sampled_from([1, 100]),
)
@example([(1, 9, 48), (1, 8, 38), (1, 2, 86), (0, 5, 23)], 1)
def test_typed_weights_meet_a_target_exactly_as_counts_do(rows, divisor):
    labels, scores, amounts = np.array(rows).T
    targets = {"min_recall": 0.5, "min_specificity": 0.5, "min_precision": 0.5, "max_flagged": 0.5, "threshold": 1}
    counted = choices_of(fourfold.evaluate(labels, scores, count=amounts, **targets))
    weighted = choices_of(fourfold.evaluate(labels, scores, weight=amounts / divisor, **targets))
    del counted["assured_recall"]
    assert {rule: weighted[rule].ties for rule in counted} == {rule: choice.ties for rule, choice in counted.items()}
