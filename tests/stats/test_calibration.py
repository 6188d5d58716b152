import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics as sk

import fourfold
from fourfold import InputError
from fourfold.sections.calibration import Calibration
from fourfold.stats import calibration_line
from tests.support import expanded, of_cases, random_cases, results_of


def calibrate(cases):
    return results_of(of_cases(cases, probabilities=True))[Calibration].found


@pytest.mark.parametrize(("size", "decimals"), [(60, None), (400, 2), (40_000, None)])
def test_agrees_with_scikit_learn_and_statsmodels(size, decimals):
    cases = random_cases(size, size, decimals=decimals)
    (labels, scores), ours = np.array(cases).T, calibrate(cases).measures
    logits, binomial = logit(scores), sm.families.Binomial()
    fits = {
        "intercept": sm.GLM(labels, np.ones(size), binomial, offset=logits).fit(tol=1e-12),
        "slope": sm.GLM(labels, sm.add_constant(logits), binomial).fit(tol=1e-12),
    }
    assert ours["brier"].value == pytest.approx(sk.brier_score_loss(labels, scores))
    assert ours["brier_baseline"].value == pytest.approx(sk.brier_score_loss(labels, np.full(size, labels.mean())))
    assert ours["log_loss"].value == pytest.approx(sk.log_loss(labels, scores))
    for key, fit in fits.items():
        found = ours[key].value, ours[key].interval.low, ours[key].interval.high
        assert found == pytest.approx((fit.params[-1], *fit.conf_int()[-1]), rel=1e-5)


def test_net_benefit_and_groups_account_for_every_case():
    cases = random_cases(8, 500, decimals=2)
    (labels, scores), found = np.array(cases).T, calibrate(cases)
    for t, model, treat_all in zip(*vars(found.net_benefit).values(), strict=True):
        worth = np.where(labels == 1, 1, -t / (1 - t))
        assert (model, treat_all) == pytest.approx(((worth * (scores >= t)).mean(), worth.mean()))
    order, start = np.argsort(scores), 0
    for group in found.groups:
        members, start = order[start : start + group.cases], start + group.cases
        assert (group.mean_probability, group.positives) == pytest.approx(
            (scores[members].mean(), labels[members].sum())
        )
    assert start == len(cases)


def test_a_count_column_changes_nothing():
    counted = [(label, score, 1 + index % 4) for index, (label, score) in enumerate(random_cases(9, 90, decimals=2))]
    ours, theirs = calibrate(counted), calibrate(expanded(counted))
    assert (ours.measures, ours.groups) == (theirs.measures, theirs.groups)


@pytest.mark.parametrize(
    ("cases", "undefined", "reason"),
    [
        ([(1, 0.0), (0, 0.4), (1, 0.6), (0, 0.7)], ["log_loss", "intercept", "slope"], "exactly 0 or 1 proved wrong"),
        ([(1, 0.9), (1, 0.8), (0, 0.3), (0, 0.2)], ["slope"], "do not overlap"),
        ([(1, 0.4), (0, 0.4)], ["slope"], "do not overlap"),
        ([(1, 1.0), (0, 0.0)], ["intercept", "slope"], "strictly between"),
        ([(1, 0.7), (1, 0.4)], ["intercept", "slope"], "needs a positive and a negative"),
    ],
)
def test_what_cannot_be_fitted_is_not_clipped(cases, undefined, reason):
    reasons = {key: estimate.reason for key, estimate in calibrate(cases).measures.items() if estimate.value is None}
    assert list(reasons) == undefined
    assert all(reason in text for text in reasons.values())


def test_a_fit_that_does_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(calibration_line, "MOST_ITERATIONS", 1)
    assert calibrate(random_cases(1)).measures["slope"].reason == "the fit did not converge"


@pytest.mark.parametrize(("score", "direction"), [(1.2, "higher"), (-0.1, "higher"), (0.9, "lower")])
def test_other_scores_are_refused(score, direction):
    with pytest.raises(InputError, match=r"(?i)probabilities"):
        of_cases([(1, score), (0, 0.2)], probabilities=True, direction=(direction,))


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_stated_prevalence_reweights_every_figure(is_weighted):
    cases = random_cases(11, 400, share=0.5, decimals=2)
    labels, scores = np.array(cases).T
    own = np.random.default_rng(1).lognormal(size=400) if is_weighted else np.ones(400)
    weights = own * np.where(labels == 1, 0.02 / (own @ labels), 0.98 / (own @ (1 - labels)))
    report = of_cases(cases, probabilities=True, prevalence=0.02, weight=own if is_weighted else None).to_dict()
    logits, binomial = logit(scores), sm.families.Binomial()
    expected = {
        "brier": sk.brier_score_loss(labels, scores, sample_weight=weights),
        "brier_baseline": 0.02 * 0.98,
        "log_loss": sk.log_loss(labels, scores, sample_weight=weights),
        "intercept": sm.GLM(labels, np.ones(400), binomial, offset=logits, var_weights=weights)
        .fit(tol=1e-13)
        .params[0],
        "slope": sm.GLM(labels, sm.add_constant(logits), binomial, var_weights=weights).fit(tol=1e-13).params[1],
    }
    assert {key: report["calibration"][key]["value"] for key in expected} == pytest.approx(expected, rel=1e-5)
    worth = weights * np.where(labels == 1, 1, -0.05 / 0.95)
    benefit = {"threshold": 0.05, "model": worth @ (scores >= 0.05), "treat_all": worth.sum()}
    assert report["net_benefit"][4] == pytest.approx(benefit)
    assert "At a prevalence of 2%, the Brier score" in report["results"]


def test_a_calibrated_model_stays_calibrated_in_a_case_control_sample():
    rng = np.random.default_rng(12)
    labels = np.arange(1000) < 500
    risk = expit(logit(0.02) + 1.5 * rng.normal(1.5 * labels) - 1.5**2 / 2)
    found = fourfold.evaluate(labels, risk, probabilities=True, prevalence=0.02).to_dict()["calibration"]
    assert -0.3 < found["intercept"]["low"] < 0 < found["intercept"]["high"] < 0.3
    assert found["slope"]["low"] < 1 < found["slope"]["high"]
