"""Several group columns, tests compared within groups, the mean over groups, and charts over time."""

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

import fourfold
from tests.support import analyse, results_of, tables_of

_rng = np.random.default_rng(0)
SIZE = 2400
LABELS = _rng.random(SIZE) < 0.3
WEEKS = np.arange(SIZE) % 4 + 1
SITES = _rng.choice(["north", "south"], SIZE, p=[0.7, 0.3])
SCORES = {"old": _rng.normal(2.0 * LABELS), "new": _rng.normal(np.where(WEEKS == 4, 0.5, 2) * LABELS)}
COLUMNS = {"week": WEEKS, "site": SITES}


def weekly(group=COLUMNS, scores=SCORES, threshold=1, **options):
    return fourfold.evaluate(LABELS, scores, group=group, threshold=threshold, **options)


def charts_of(report):
    return {name: draw() for name, draw in results_of(report).charts().items() if "groups-" in name}


def test_each_column_has_the_figures_that_it_has_alone_in_every_output():
    report = weekly(scores=SCORES["new"], reference_group="south")
    found = report.to_dict()
    alone = weekly({"site": SITES}, SCORES["new"], reference_group="south").to_dict()
    by_week, by_site = found["groupings"]
    assert (by_site["column"], by_site["groups"]) == ("site", alone["groups"])
    assert by_week["groups"] == found["groups"]
    assert [column["group_comparisons"][0]["reference"] for column in found["groupings"]] == ["1", "south"]
    p_alone = alone["group_comparisons"][0]["recall"]["p_holm"]
    assert by_site["group_comparisons"][0]["recall"]["p_holm"] == pytest.approx(min(2 * p_alone, 1))
    assert list(report.groupings["site"]) == ["north", "south"]
    assert tables_of(report)["grouping_2_groups"].title == "By “site”"
    assert charts_of(report)["grouping-2-groups-recall"].rows == ["north", "south"]
    assert "By “site”, the 2 groups ranged" in report.prose["results"]


def test_tests_are_compared_in_a_group_as_on_its_rows_alone_and_adjusted_over_the_column():
    report = weekly()
    pairs = [group["comparisons"][0] for group in report.to_dict()["groups"]]
    for week, pair in enumerate(pairs, 1):
        scores = {name: values[week == WEEKS] for name, values in SCORES.items()}
        (alone,) = fourfold.evaluate(LABELS[week == WEEKS], scores, threshold=1).to_dict()["comparisons"]
        assert (pair["p"], pair["recall"]["p"]) == pytest.approx((alone["p"], alone["recall"]["p"]))
    holm = multipletests([pair["p"] for pair in pairs], method="holm")[1]
    assert [pair["p_holm"] for pair in pairs] == pytest.approx(np.minimum(32 * holm, 1), abs=0)
    table = tables_of(report)["within_groups"]
    assert [row.cells[-1].value for row in table.rows] == ["Unclear", "Unclear", "Unclear", "old"]
    assert table.notes[0] == "There is evidence that “old” is better than “new” in “4”."


@pytest.mark.parametrize("rule", ["youden", "max_fpr"])
def test_rates_at_thresholds_from_these_rows_have_no_test_in_a_group(rule):
    (pair,) = weekly(threshold=rule, max_fpr=0.05).to_dict()["groups"][3]["comparisons"]
    assert (pair["recall"]["p"], pair["specificity"]["p"]) == (None, None)
    assert (pair["rests_on"], pair["better"]) == (["roc_auc"], "old")


def test_with_a_split_only_the_derivations_rates_go_untested():
    groups = weekly(WEEKS, threshold="youden", choose_on="1").to_dict()["groups"]
    assert [group["comparisons"][0]["recall"]["p"] is None for group in groups] == [True, False, False, False]
    by_site = weekly(SITES, split=WEEKS, choose_on="1")
    assert "These groups have the validation rows only." in tables_of(by_site)["groups"].notes


def test_a_group_with_two_scores_by_chance_is_still_judged_by_its_area():
    group = np.where(np.arange(SIZE) < 2, "tiny", "large")
    assert weekly(group).to_dict()["groups"][1]["comparisons"][0]["rests_on"] == ["roc_auc"]


def test_the_mean_counts_neither_the_missing_group_nor_an_undefined_figure():
    group = [None if week == 1 else str(week) for week in WEEKS]
    group[int(np.argmin(LABELS))] = "a negative"
    report = weekly(group, SCORES["new"])
    recalls = [np.mean(SCORES["new"][LABELS & (week == WEEKS)] >= 1) for week in (2, 3, 4)]
    expected = {"mean": np.mean(recalls), "sd": np.std(recalls, ddof=1), "groups": 3}
    assert report.to_dict()["over_groups"]["recall"] == pytest.approx(expected)
    row = tables_of(report)["groups"].rows[-1]
    assert row.cells[2].value == f"{expected['mean']:.4f} (SD {expected['sd']:.4f})"
    assert row.note.startswith("Of 4 groups, or those where it is defined (Recall: 3;")


def test_a_batch_with_no_labels_is_left_out_of_peoples_tables():
    text = "label,score,batch\n1,0.9,a\n0,0.2,a\n1,0.7,b\n0,0.6,b\n,0.5,c\n"
    report = analyse(text, group_column="batch")
    assert [row.title for row in tables_of(report)["groups"].rows] == ["a", "b", "Mean"]
    assert [row.title for row in tables_of(report)["group_comparisons"].rows] == ["b"]
    assert charts_of(report)["groups-recall"].rows == ["a", "b"]
    assert list(report.groups) == ["a", "b", "c"]


def test_every_test_is_on_one_chart_and_a_small_fpr_has_a_log_axis_with_a_place_for_zero():
    flagged_by_week = {1: 0, 2: 1, 3: 1, 4: 4}
    labels = np.tile(np.arange(1010) >= 1000, 4)
    old = np.concatenate([(np.arange(1010) < flagged) for flagged in flagged_by_week.values()]) | labels
    new = labels | (np.arange(4040) % 1010 < 2)
    report = fourfold.evaluate(labels, {"old": old, "new": new}, group={"week": np.repeat([1, 2, 3, 4], 1010)})
    chart = charts_of(report)["groups-fpr"]
    drawn = {series.label: series.y for series in chart.series if series.kind == "points"}
    assert drawn["new"] == pytest.approx([0.002] * 4)
    assert chart.y.ticks[0] == (drawn["old"][0], "0")
    zero, low, _, high = chart.y.share(drawn["old"])
    assert 0 < zero < low < high - 0.2


@pytest.mark.parametrize(
    ("column", "names", "gaps"),
    [
        ("Week number", ["1", "2", "10"], [1, 8]),
        ("batch", ["W02", "Week 3", "wk 10"], [1, 7]),
        ("batch", ["Week 52 2024", "Week 1 2025", "Week 3 2025"], [7, 14]),
        ("week", ["202452", "202501", "202502"], [7, 7]),
        ("month", ["202411", "202412", "202501"], [30, 31]),
        ("run", ["2024-12-31 00:00:00", "2025-01-01T00:00:00Z", "2025-01-03 00:00:00+01:00"], [1, 2]),
        ("run", ["2025-01-01 00:00:00", "2025-01-01 06:00:00", "2025-01-01 12:00:00"], None),
        ("fold", ["1", "2", "3"], None),
        ("batch", ["Site 1", "Site 2", "Site 3"], None),
        ("ward", ["W1", "W2", "W3"], None),
        ("day_of_week", ["1", "2", "3"], None),
    ],
)
def test_what_is_a_trend(column, names, gaps):
    report = fourfold.evaluate([1, 0] * 3, [0.9, 0.2] * 3, group={column: np.repeat(names[::-1], 2)})
    chart = charts_of(report)["groups-recall"]
    assert list(report.groups) == names
    assert (None if chart.rows else np.diff(chart.series[0].x).tolist()) == gaps
