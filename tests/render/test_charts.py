"""What each chart draws, against figures worked out from the cases themselves."""

import numpy as np
import pytest
from sklearn import metrics as sk

import fourfold
from fourfold.sections.calibration import Calibration
from fourfold.web.examples import EXAMPLES
from tests.render.drawing import Drawing, area_of, height_at
from tests.support import analyse, as_text, of_cases, random_cases, results_of, two_scores

LABELS, SCORES = np.array(random_cases(3, 90, 0.4, decimals=2)).T
OTHER = (SCORES + np.random.default_rng(1).normal(0, 0.2, 90)).round(2)
AT_2_PERCENT = np.where(LABELS == 1, 0.02 / LABELS.sum(), 0.98 / (1 - LABELS).sum())
SITES = np.resize(["north", "east", "west"], 90)


def near(expected, tolerance=0.003):
    return pytest.approx(np.asarray(expected), abs=tolerance)


@pytest.fixture(params=[1, -1], ids=["higher", "lower"])
def sign(request):
    return request.param


@pytest.fixture
def report(sign):
    options = {"direction": "higher" if sign > 0 else "lower", "probabilities": sign > 0, "prevalence": 0.02}
    options |= {"threshold": sign * 0.405, "max_fpr": 0.3, "bands": 3, "group": SITES}
    return fourfold.evaluate(LABELS, {"first": sign * SCORES, "second": sign * OTHER}, **options)


def rates_at(threshold):
    flagged = threshold <= SCORES
    tools = (
        sk.recall_score,
        sk.precision_score,
        lambda actual, said: sk.recall_score(actual, said, pos_label=0),
        sk.f1_score,
    )
    return [tool(LABELS, flagged) for tool in tools]


@pytest.mark.parametrize("sign", [1])
def test_every_chart_has_a_test_here(report):
    names = {name.replace("-", "_").replace("groups_recall", "groups_auc") for name in results_of(report).charts()}
    assert {f"test_{name}" for name in names - {"groups_specificity"}} <= globals().keys()


def test_roc(report):
    drawing, (recall, _, specificity, _) = Drawing(report, "roc"), rates_at(0.405)
    curve, chance = drawing.lines()
    assert curve == near(np.transpose(sk.roc_curve(LABELS, SCORES, drop_intermediate=False)[:2]))
    assert chance == near([[0, 0], [1, 1]])
    assert drawing.marker() == near([1 - specificity, recall])


def precision_recall_points(scores):
    precision, recall, _ = sk.precision_recall_curve(LABELS, scores)
    return np.column_stack((recall, np.append(precision[:-1], precision[-2])))[::-1]


def test_precision_recall(report):
    drawing = Drawing(report, "precision-recall")
    curve, chance = drawing.lines()
    assert curve == near(precision_recall_points(SCORES))
    assert chance[:, 1] == near([LABELS.mean()] * 2)
    assert drawing.marker() == near(rates_at(0.405)[:2])


def test_metrics(report, sign):
    drawing = Drawing(report, "metrics")
    assert drawing.legend[:4] == ["Recall", "Precision", "Specificity", "F1"]
    for threshold in np.arange(0.105, 0.8, 0.03):
        assert [height_at(line, sign * threshold) for line in drawing.lines()] == near(rates_at(threshold))
    assert drawing.marker()[0] == near(sign * 0.405)


def test_the_example_is_drawn_as_its_page_says():
    report = analyse(EXAMPLES["twelve"].text(), threshold=0.7)
    assert height_at(Drawing(report, "metrics").lines()[0], 0.7) == near(5 / 7)


def test_a_sampled_table_is_drawn_close_to_the_whole(sign):
    labels, scores = np.array(random_cases(5, 20_000)).T
    report = of_cases(list(zip(labels, sign * scores, strict=True)), direction=("higher" if sign > 0 else "lower",))
    recall = Drawing(report, "metrics").lines()[0]
    for threshold in np.arange(0.1, 0.9, 0.05):
        assert height_at(recall, sign * threshold) == near((scores[labels == 1] >= threshold).mean())


def test_scores(report, sign):
    drawing = Drawing(report, "scores")
    for outline, label, side in zip(drawing.lines("outline"), (1, 0), (1, -1), strict=True):
        own = sign * SCORES[label == LABELS]
        for middle in np.linspace(*np.percentile(own, [5, 95]), 12):
            width = np.ptp(SCORES) / 30
            left = (sign * SCORES).min() + (middle - (sign * SCORES).min()) // width * width
            inside = [((own > left + slack) & (own < left + width - slack)).mean() for slack in (1e-9, -1e-9)]
            assert inside[0] - 0.002 <= side * height_at(outline, left + width / 2) <= inside[1] + 0.002
    assert drawing.marker()[0] == near(sign * 0.405)


def test_compare_roc(report):
    drawing = Drawing(report, "compare-roc")
    for name, scores, curve, shade, label in zip(
        ("first", "second"), (SCORES, OTHER), drawing.lines(), drawing.lines("shade"), drawing.legend, strict=False
    ):
        assert curve == near(np.transpose(sk.roc_curve(LABELS, scores, drop_intermediate=False)[:2]))
        assert label.startswith(f"{name}: AUC {sk.roc_auc_score(LABELS, scores):.3f} (0.")
        assert (1 + (area_of(shade) - 0.045) / 0.255) / 2 == near(sk.roc_auc_score(LABELS, scores, max_fpr=0.3))


def test_compare_precision_recall(report):
    first, second, _ = Drawing(report, "compare-precision-recall").lines()
    assert first == near(precision_recall_points(SCORES))
    assert second == near(precision_recall_points(OTHER))


@pytest.mark.parametrize("sign", [1])
def test_reliability(report):
    points, bars = Drawing(report, "reliability").strokes("points", "bars")
    groups = results_of(report)[Calibration].found.groups
    ends = np.cumsum([group.cases for group in groups])
    members = np.split(np.argsort(SCORES), ends[:-1])
    expected = [
        [np.average(values[rows], weights=AT_2_PERCENT[rows]) for values in (SCORES, LABELS)] for rows in members
    ]
    assert np.concatenate(points) == near(expected)
    assert np.array(bars)[:, :, 1] == near([(one.observed.interval.low, one.observed.interval.high) for one in groups])


@pytest.mark.parametrize("sign", [1])
def test_decision(report):
    model, everyone, _ = Drawing(report, "decision").lines()
    for t in (0.01, 0.02):
        worth = np.where(LABELS == 1, 1, -t / (1 - t)) * AT_2_PERCENT
        assert [height_at(model, t), height_at(everyone, t)] == near([worth @ (t <= SCORES), worth.sum()], 0.0005)


def test_prevalence(report):
    drawing, (recall, _, specificity, _) = Drawing(report, "prevalence"), rates_at(0.405)
    for p in (0.012, 0.02, 0.5):
        ppv = recall * p / (recall * p + (1 - specificity) * (1 - p))
        npv = specificity * (1 - p) / (specificity * (1 - p) + (1 - recall) * p)
        assert [height_at(line, p) for line in drawing.lines()] == near([ppv, npv], 0.006)
    assert drawing.marker()[0] == pytest.approx(0.02, rel=0.01)


def test_frequencies(report):
    drawing, (recall, _, specificity, _) = Drawing(report, "frequencies"), rates_at(0.405)
    areas = np.array([area_of(block) for block in drawing.lines("block")])
    shares = [0.02 * recall, 0.98 * (1 - specificity), 0.02 * (1 - recall), 0.98 * specificity]
    stated = np.array([int(label.split()[0].replace(",", "")) for label in drawing.legend])
    assert areas / areas.sum() == pytest.approx(shares, rel=0.025)
    assert stated / stated.sum() == pytest.approx(shares, rel=0.025)


@pytest.mark.parametrize(("name", "key"), [("auc", "roc_auc"), ("recall", "recall"), ("specificity", "specificity")])
def test_groups_auc(report, name, key):
    drawing = Drawing(report, f"groups-{name}")
    (points,), (bars,) = drawing.lines("points"), drawing.strokes("bars")
    for (site, height), point, bar in zip(drawing.ticks[1], points, bars, strict=True):
        alone = fourfold.evaluate(LABELS[site == SITES], SCORES[site == SITES], threshold=0.405).metrics[key]
        assert point == near([alone.value, height], 0.01)
        assert bar == near([[alone.low, height], [alone.high, height]], 0.01)
    assert drawing.lines()[0][:, 0] == near([report.metrics[key].value] * 2)


def test_groups_that_are_dates_make_a_trend_spaced_by_time():
    weeks = np.resize(["2026-03-02", "2026-01-05", "2026-01-19"], 90)
    (points,) = Drawing(fourfold.evaluate(LABELS, SCORES, group=weeks), "groups-auc").lines("points")
    assert points[:, 1] == near(
        [sk.roc_auc_score(LABELS[weeks == one], SCORES[weeks == one]) for one in sorted(set(weeks))]
    )
    assert np.diff(points[:, 0]) / np.ptp(points[:, 0]) == near([0.25, 0.75])


def test_groups_roc(report):
    drawing = Drawing(report, "groups-roc")
    for curve, label in zip(drawing.lines("symbols"), drawing.legend[:3], strict=True):
        rows = label.partition(":")[0] == SITES
        assert curve == near(np.transpose(sk.roc_curve(LABELS[rows], SCORES[rows], drop_intermediate=False)[:2]))


def test_the_log_axis_shows_recall_at_small_false_positive_rates():
    labels, scores = two_scores(1, 3000)
    curves = Drawing(fourfold.evaluate(labels, scores, max_fpr=0.01), "compare-roc-log").lines("symbols")
    for curve, values in zip(curves, scores.values(), strict=True):
        for fpr in (0.0033, 0.021, 0.3):
            assert height_at(curve, fpr) == near(np.interp(fpr, *sk.roc_curve(labels, values)[:2]), 0.01)


def test_a_skewed_marker_gets_a_log_axis():
    drawing = Drawing(fourfold.evaluate(LABELS, np.exp(12 * SCORES), threshold=np.exp(12 * 0.405)), "metrics")
    assert ("1000" in dict(drawing.ticks[0]), "10" in dict(drawing.ticks[0])) == (True, True)
    assert [height_at(line, np.exp(12 * 0.405)) for line in drawing.lines()] == near(rates_at(0.405))


def test_gains(report):
    drawing = Drawing(report, "gains")
    for point in (*drawing.lines()[0][1:], *drawing.lines("points")[0]):
        assert point[1] == near(LABELS[np.argsort(-SCORES)][: round(point[0] * 90)].sum() / LABELS.sum())


def test_flow():
    report = analyse(
        "y,test\n" + "1,1\n" * 8 + "0,1\n" * 3 + "1,0\n" * 2 + "0,0\n" * 9 + "1,unsure\n,1\n",
        ignore_prediction="unsure",
    )
    text = " ".join(one.text for one in Drawing(report, "flow").root.iterfind("{*}text"))
    for box in (
        "data n = 24",
        "test n = 23",
        "Left out: 1",
        "positive n = 11 Target condition present: 8 absent: 3",
        "Inconclusive n = 1",
    ):
        assert box in text


def test_the_planned_size_is_where_the_margin_is_reached():
    report = fourfold.plan(sensitivity=0.9, margin=0.05, prevalence=0.1)
    drawing, cases = Drawing(report, "size"), report.to_dict()["cases"]
    assert (drawing.marker()[0], height_at(drawing.lines()[0], cases)) == pytest.approx((cases, 0.05), rel=0.01)


def test_a_legend_gives_long_names_whole():
    names = [f"High-sensitivity cardiac troponin T at {hour} h after admission" for hour in (0, 3)]
    report = analyse(as_text(zip(LABELS, SCORES, OTHER, strict=True), ",".join(["label", *names])), score_column=names)
    assert [label.partition(":")[0] for label in Drawing(report, "compare-roc").legend[:2]] == names
