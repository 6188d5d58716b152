"""Each threshold rule against brute force, in both directions and with a count column."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fourfold.stats.targets import assured_rank, positives_needed
from tests.support import both_classes, choices_of, directions, expanded, of_cases, share, slow_table

targets = st.sampled_from([0.1, 0.25, 0.5, 0.6, 0.75, 0.9, 1.0])
prevalences = st.sampled_from([None, 0.1, 0.5])


def rows_of(counted, direction, prevalence=None):
    rows = []
    for threshold, tp, fp, fn, tn in slow_table(expanded(counted), direction):
        rate = Fraction(str(prevalence)) if prevalence else share(tp + fn, tp + fp + fn + tn)
        hits, alarms = rate * share(tp, tp + fn), (1 - rate) * share(fp, fp + tn)
        rows.append(
            {
                "threshold": threshold,
                "tp": tp,
                "fp": fp,
                "recall": share(tp, tp + fn),
                "specificity": share(tn, fp + tn),
            }
            | {"precision": hits / (hits + alarms), "flagged": hits + alarms, "alarms": alarms, "misses": rate - hits}
        )
    return rows


def choice(counted, direction, key, **options):
    return choices_of(of_cases(counted, direction=direction, **options))[key]


@given(both_classes, directions, prevalences, st.sampled_from([(1, 1), (0.1, 0.3), (0, 1), (5, 0), (10, 1)]))
def test_lowest_cost(counted, direction, prevalence, costs):
    rows = rows_of(counted, direction, prevalence)
    rows.insert(0, {"threshold": None, "alarms": 0, "misses": rows[-1]["flagged"] - rows[-1]["alarms"]})
    per_fp, per_fn = (Fraction(str(cost)) for cost in costs)
    totals = {
        row["threshold"]: (per_fp * row["alarms"] + per_fn * row["misses"]) * len(expanded(counted)) for row in rows
    }
    found = choice(counted, direction, "cost", cost_fp=costs[0], cost_fn=costs[1], prevalence=prevalence)
    assert found.value == min(totals.values())
    assert found.ties == tuple(threshold for threshold, total in totals.items() if total == found.value)


@given(both_classes, directions, targets)
def test_required_recall(counted, direction, target):
    reaching = [row for row in rows_of(counted, direction) if row["recall"] >= Fraction(str(target))]
    best = min(reaching, key=lambda row: (row["fp"], -row["tp"]))
    assert choice(counted, direction, "min_recall", min_recall=target).threshold == best["threshold"]


@pytest.mark.parametrize(
    ("key", "measure", "sign"),
    [("min_specificity", "specificity", 1), ("min_precision", "precision", 1), ("max_flagged", "flagged", -1)],
)
@given(counted=both_classes, direction=directions, prevalence=prevalences, target=targets)
def test_highest_recall_within_a_limit(key, measure, sign, counted, direction, prevalence, target):
    rows = rows_of(counted, direction, prevalence)
    kept = [row for row in rows if sign * row[measure] >= sign * Fraction(str(target))]
    found = choice(counted, direction, key, prevalence=prevalence, **{key: target})
    if kept:
        best = max(kept, key=lambda row: row["tp"])  # the first is the strictest
        assert (found.threshold, found.value) == (best["threshold"], best[measure])
    else:
        assert (found.threshold, bool(found.reason)) == (None, True)
        assert sign * found.nearest.value == max(sign * row[measure] for row in rows)


@pytest.mark.parametrize("positives", [1, 28, 29, 30, 200, 5000])
@pytest.mark.parametrize(("target", "confidence"), [(0.9, 0.95), (0.5, 0.75), (0.99, 0.9)])
def test_assured_rank_is_the_largest_that_the_binomial_allows(positives, target, confidence):
    allowed = [k for k in range(positives + 1) if stats.binom.cdf(k - 1, positives, 1 - target) <= 1 - confidence]
    assert assured_rank(positives, target, confidence) == max(allowed)
    assert (positives >= positives_needed(target, confidence)) == (max(allowed) > 0)


@given(both_classes, directions)
def test_assured_recall_is_the_kth_weakest_positive(counted, direction):
    weakest_first = sorted((score for label, score in expanded(counted) if label), reverse=direction == "lower")
    found, k = choice(counted, direction, "assured_recall", min_recall=0.5), assured_rank(len(weakest_first), 0.5, 0.95)
    assert found.threshold == (weakest_first[k - 1] if k else None)
    assert k or "at least 5 positives" in found.reason


def test_a_capacity_is_a_share_of_the_volume_and_gives_expected_numbers():
    counted = [(1, 3, 10), (1, 2, 10), (0, 2, 40), (0, 1, 940)]
    found = of_cases(counted, capacity=500, volume=10_000).to_dict()["best"]["max_flagged"]
    assert (found["threshold"], found["expected"]) == (3, {"alerts": 100, "false_alarms": 0, "misses": 100})


@given(both_classes, directions, st.sampled_from([0.01, 0.5, 0.9]))
def test_a_stated_prevalence_reweights_best_f1(counted, direction, prevalence):
    rows = [row for row in rows_of(counted, direction, prevalence) if row["tp"]]
    values = {row["threshold"]: 2 / (1 / row["precision"] + 1 / row["recall"]) for row in rows}
    found = choice(counted, direction, "f1", prevalence=prevalence)
    assert (found.threshold, found.value) == max(values.items(), key=lambda item: item[1])


@given(both_classes, directions, st.sampled_from(["youden", "f1", "min_recall", "cost", "max_fpr"]))
def test_a_rule_as_the_threshold_gives_that_rules_counts(counted, direction, rule):
    goals = {"min_recall": 0.6, "cost_fp": 3, "cost_fn": 1, "max_fpr": 0.25}
    report = of_cases(counted, direction=direction, threshold=rule, **goals)
    found = choices_of(report)[rule]
    assert (report.threshold.value, report.threshold.rule, report.threshold.chosen_on) == (found.threshold, rule, None)
    assert report.counts == found.counts if found.counts else report.counts.flagged == 0
