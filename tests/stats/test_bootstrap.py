import numpy as np
import pytest
from scipy.stats import binom

import fourfold
from fourfold.sections.optimism import Optimism
from fourfold.stats import draws
from tests.support import expanded, of_cases, random_cases, results_of


def optimism(cases, **options):
    report = of_cases(cases, bootstrap=True, **options)
    return results_of(report)[Optimism].found(results_of(report).context(Optimism))


def slow_bootstrap(cases, metric, resamples=1500):
    """Resample the cases themselves, and try every threshold."""
    rng, (labels, scores) = np.random.default_rng(0), np.array(cases).T
    classes, picks, values = [scores[labels == 1], scores[labels == 0]], [], []

    def at(thresholds, positives, negatives):
        tp, fp = ((group[:, None] >= thresholds).sum(axis=0) for group in (positives, negatives))
        return metric(tp, fp, len(positives), len(negatives))

    for _ in range(resamples):
        draws = [rng.integers(len(group), size=len(group)) for group in classes]
        bag = [group[draw] for group, draw in zip(classes, draws, strict=True)]
        thresholds = np.unique(np.concatenate(bag))[::-1]
        picks.append(thresholds[at(thresholds, *bag).argmax()])
        values.append(at(picks[-1], *(np.delete(group, draw) for group, draw in zip(classes, draws, strict=True))))
    return np.mean(values), np.array(picks)


@pytest.mark.parametrize(
    ("key", "metric"),
    [("f1", lambda tp, fp, m, n: 2 * tp / (tp + fp + m)), ("youden", lambda tp, fp, m, n: (tp * n - fp * m) / (m * n))],
)
def test_agrees_with_resampling_case_by_case(key, metric):
    cases = random_cases(5, 150)
    ours, (mean, picks) = optimism(cases)[key], slow_bootstrap(cases, metric)
    assert (ours.resamples, ours.out_of_bag) == (2000, pytest.approx(mean, abs=0.012))
    assert (picks < ours.threshold_low).mean() < 0.04 < (picks <= ours.threshold_low).mean() + 0.025
    assert (picks > ours.threshold_high).mean() < 0.04 < (picks >= ours.threshold_high).mean() + 0.025


def test_row_order_a_count_column_and_direction_change_nothing():
    counted = [(label, score, 1 + index % 3) for index, (label, score) in enumerate(random_cases(6, 80, decimals=1))]
    found = optimism(counted)
    assert found == optimism(expanded(counted)[::-1])
    mirrored = optimism([(label, -score, count) for label, score, count in counted], direction=("lower",))
    assert mirrored["youden"].out_of_bag == found["youden"].out_of_bag


def test_drawing_groups_agrees_with_drawing_cases(monkeypatch):
    cases = random_cases(7, 3000, decimals=1)
    by_case = optimism(cases)["youden"]
    monkeypatch.setattr(draws, "ALWAYS_BY_CASE", 0)
    by_group = optimism(cases)["youden"]
    assert by_group != by_case
    assert by_group.out_of_bag == pytest.approx(by_case.out_of_bag, abs=0.003)


def test_billions_of_cases_are_not_expanded():
    found = optimism([(1, 2, 8 * 10**9), (1, 1, 2 * 10**9), (0, 2, 10**9), (0, 1, 9 * 10**9)])["youden"]
    assert (found.out_of_bag, found.threshold_low, found.threshold_high) == (pytest.approx(0.7, abs=1e-4), 2, 2)


def test_one_positive_cannot_be_resampled():
    found = optimism([(1, 0.9), (0, 0.1), (0, 0.2)])["f1"]
    assert (found.out_of_bag, bool(found.reason)) == (None, True)


def test_copies_of_a_subject_are_drawn_together():
    labels, scores = np.array(random_cases(5, 150)).T
    once, copied = (
        fourfold.evaluate(labels.repeat(times), scores.repeat(times), cluster=subject, bootstrap=True).to_dict()["best"]
        for times, subject in ((1, None), (6, np.arange(150).repeat(6)))
    )
    assert copied["youden"]["out_of_bag"] == pytest.approx(once["youden"]["out_of_bag"], abs=0.015)
    assert once["youden"]["value"] - once["youden"]["out_of_bag"] > 0.03


def test_a_million_distinct_scores_still_get_200_resamples():
    rng = np.random.default_rng(1)
    labels = rng.random(1_000_000) < 0.5
    found = fourfold.evaluate(labels, rng.normal(labels * 0.05), bootstrap=True).to_dict()["best"]["f1"]
    assert found["resamples"] >= 200


@pytest.mark.parametrize("roles", [("weight",), ("cluster",), ("weight", "cluster")], ids=str)
@pytest.mark.parametrize("size", [200, 3000], ids=["one by one", "in bundles"])
def test_row_order_changes_nothing_with_weights_or_clusters(roles, size):
    rng = np.random.default_rng(8)
    labels, scores = np.array(random_cases(8, size, decimals=2)).T
    columns = {"weight": rng.lognormal(size=size), "cluster": rng.integers(0, size // 2, size).astype(str)}

    def resampled(order):
        given = {role: columns[role][order] for role in roles}
        report = fourfold.evaluate(labels[order], scores[order], threshold="f1", bootstrap=True, **given).to_dict()
        return report["best"]["youden"], report["threshold"]["on_new_data"]

    assert resampled(np.arange(size)) == resampled(rng.permutation(size))


def precision_rule(tp, fp, m, n):
    return np.where(tp >= 0.6 * (tp + fp), tp, -np.inf)


@pytest.mark.parametrize(
    ("options", "merit"),
    [
        ({"threshold": "youden"}, lambda tp, fp, m, n: tp * n - fp * m),
        ({"threshold": "f_beta", "beta": 2}, lambda tp, fp, m, n: 5 * tp / (4 * m + tp + fp)),
        ({"threshold": "f1", "prevalence": 0.05}, lambda tp, fp, m, n: tp / (m + tp + 19 * fp * m / n)),
        ({"threshold": "cost", "cost_fp": 1, "cost_fn": 4}, lambda tp, fp, m, n: 4 * tp - fp),
        ({"threshold": "min_precision", "min_precision": 0.6}, precision_rule),
        ({"threshold": "max_flagged", "max_flagged": 0.2}, lambda tp, fp, m, n: np.where(tp + fp <= 30, tp, -1)),
        ({"threshold": "assured_recall", "min_recall": 0.8}, lambda tp, fp, m, n: m - tp < binom.ppf(0.05, m, 0.2)),
    ],
    ids=lambda value: value["threshold"] if isinstance(value, dict) else "",
)
def test_the_rates_on_new_data_agree_with_resampling_case_by_case(options, merit):
    cases = random_cases(5, 150)
    rng = np.random.default_rng(0)
    labels, scores = np.array(cases).T
    classes = [scores[labels == 1], scores[labels == 0]]
    rates = []
    for _ in range(800):
        draws = [rng.integers(len(group), size=len(group)) for group in classes]
        positives, negatives = (group[draw] for group, draw in zip(classes, draws, strict=True))
        thresholds = np.unique(positives)[::-1]
        tp, fp = ((group[:, None] >= thresholds).sum(axis=0) for group in (positives, negatives))
        merits = merit(tp, fp, len(positives), len(negatives))
        if np.isfinite(merits.max()):
            unseen = [np.delete(group, draw) for group, draw in zip(classes, draws, strict=True)]
            picked = thresholds[merits.argmax()]
            rates.append([(unseen[0] >= picked).mean(), (unseen[1] < picked).mean()])
    ours = of_cases(cases, **options).threshold.on_new_data
    assert [ours["recall"], ours["specificity"]] == pytest.approx(np.mean(rates, axis=0), abs=0.025)
    prevalence = options.get("prevalence", labels.mean())
    found = prevalence * ours["recall"]
    assert ours["precision"] == pytest.approx(found / (found + (1 - prevalence) * (1 - ours["specificity"])))


@pytest.mark.parametrize(
    ("positives", "negatives", "is_given"), [(2000, 300_000, True), (300_000, 2000, True), (2001, 2001, False)]
)
def test_the_rates_on_new_data_come_unasked_while_either_class_is_small(positives, negatives, is_given):
    labels = np.arange(positives + negatives) < positives
    report = fourfold.evaluate(labels, np.random.default_rng(3).normal(1.5 * labels))
    expected = report.threshold.on_new_data
    assert (expected is not None) == is_given
    if is_given:
        assert expected["recall"] + expected["specificity"] - 1 == pytest.approx(0.547, abs=0.03)
