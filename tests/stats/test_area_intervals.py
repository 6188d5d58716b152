import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from statsmodels.stats.multitest import multipletests

import fourfold
from tests.support import expanded, of_cases, random_cases, tied_scores

three_scores = st.lists(
    st.tuples(st.integers(0, 1), tied_scores, tied_scores, tied_scores, st.integers(2, 3)), min_size=4, max_size=12
).filter(lambda rows: len({row[0] for row in rows}) == 2)


def pairwise_wins(labels, scores):
    gaps = np.subtract.outer(scores[labels == 1], scores[labels == 0])
    return (np.sign(gaps) + 1) / 2


def slow_variance(wins):
    return wins.mean(axis=1).var(ddof=1) / wins.shape[0] + wins.mean(axis=0).var(ddof=1) / wins.shape[1]


def compare(rows, names, **options):
    labels, *scores, counts = np.array(rows).T
    report = fourfold.evaluate(labels, dict(zip(names, scores, strict=True)), count=counts, **options)
    return report.to_dict()["comparisons"]


def logit_limits(wins):
    auc = wins.mean()
    half = stats.norm.ppf(0.975) * slow_variance(wins) ** 0.5 / (auc * (1 - auc))
    return special.expit(special.logit(auc) + np.array([-half, half]))


def newcombes_limits(wins):
    (m, n), theta = wins.shape, np.linspace(0, 1, 1_000_001)
    h = (m + n) / 2 - 1
    variance = theta * (1 - theta) * (1 + h * (1 - theta) / (2 - theta) + h * theta / (1 + theta)) / (m * n)
    low, high = theta[(wins.mean() - theta) ** 2 <= stats.norm.ppf(0.975) ** 2 * variance][[0, -1]]
    unseen = 1 - 0.025 ** (1 / min(m, n))
    return min(low, 1 - unseen / 2), high


@pytest.mark.parametrize(
    ("cases", "methods"),
    [
        (random_cases(3, 600), [logit_limits]),
        (random_cases(3, 600, decimals=1), [logit_limits]),
        (random_cases(3, 60), [logit_limits, newcombes_limits]),
        (expanded([(1, 2, 29), (1, 0, 1), (0, 1, 1500)]), [logit_limits, newcombes_limits]),
        (expanded([(1, 2, 40), (0, 1, 40)]), [newcombes_limits]),
        (expanded([(1, 1, 40), (0, 1, 40)]), [newcombes_limits]),
    ],
)
def test_the_interval_is_delongs_widened_to_newcombes_where_few_cases_are_out_of_order(cases, methods):
    wins, auc = pairwise_wins(*np.array(cases).T), of_cases(cases).metrics["roc_auc"]
    limits = np.array([method(wins) for method in methods])
    assert (auc.interval.low, auc.interval.high) == pytest.approx((limits.min(), limits.max()), abs=2e-6)
    assert auc.standard_error == pytest.approx(slow_variance(wins) ** 0.5)


def test_one_positive_has_an_auc_but_no_interval():
    auc = of_cases([(0, 0.9), (1, 0.6), (0, 0.4)]).metrics["roc_auc"]
    assert (auc.value, auc.interval.low, auc.interval.reason) == (0.5, None, "fewer than two cases in a class")


@given(three_scores)
def test_paired_tests_match_the_quadratic_definition(rows):
    labels, a, b, c, _ = np.repeat(np.array(rows), [row[-1] for row in rows], axis=0).T
    wins = {"a": pairwise_wins(labels, a), "b": pairwise_wins(labels, -b), "c": pairwise_wins(labels, c)}
    pairs = compare(rows, ("a", "b", "c"), direction=("higher", "lower", "higher"), conventional=True)
    assert [pair["first"] + pair["second"] for pair in pairs] == ["ab", "ac", "bc"]
    for pair in pairs:
        gap = wins[pair["first"]] - wins[pair["second"]]
        assert (pair["difference"], pair["variance"]) == pytest.approx((gap.mean(), slow_variance(gap)))
        assert pair["reason"] or pair["p"] == pytest.approx(
            2 * stats.norm.sf(abs(gap.mean()) / slow_variance(gap) ** 0.5)
        )
    is_ranked = all(len(set(score)) > 2 for score in (a, b, c))  # otherwise the rates decide, and not the areas
    if is_ranked and (tested := [pair for pair in pairs if pair["p"] is not None]):
        holm = multipletests([pair["p"] for pair in tested], method="holm")[1]
        assert [pair["p_holm"] for pair in tested] == pytest.approx(holm)


@pytest.mark.parametrize(
    ("rows", "difference", "reason"),
    [
        ([(1, 3, 30, 2), (0, 2, 20, 2), (1, 1, 10, 2)], 0, "alike"),
        ([(1, 2, 1, 5), (0, 1, 2, 5)], 1, "same for every case"),
        ([(1, 2, 1, 1), (0, 1, 2, 5)], 1, "fewer than two"),
        ([(1, 2, 1, 5), (1, 1, 2, 5)], None, "no actual negatives"),
    ],
)
def test_untestable_pairs_say_why(rows, difference, reason):
    (pair,) = compare(rows, ("a", "b"))
    assert (pair["difference"], pair["p"], pair["low"]) == (difference, None, None)
    assert reason in pair["reason"]
