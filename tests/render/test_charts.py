"""What each chart draws, against figures worked out from the cases themselves."""

import numpy as np
import pytest
from sklearn import metrics as sk

from fourfold.examples import EXAMPLES
from fourfold.render.charts.catalogue import CHART_NAMES
from tests.render.drawing import Drawing, area_of, height_at
from tests.support import analyse, as_text, of_cases, random_cases

LABELS, SCORES = np.array(random_cases(3, 90, 0.4, decimals=2)).T
OTHER = (SCORES + np.random.default_rng(1).normal(0, 0.2, 90)).round(2)


def near(expected, tolerance=0.003):
    return pytest.approx(np.asarray(expected), abs=tolerance)


@pytest.fixture(params=[1, -1], ids=["higher", "lower"])
def sign(request):
    return request.param


@pytest.fixture
def report(sign):
    text = as_text(zip(LABELS, sign * SCORES, sign * OTHER, strict=True), "label,first,second")
    options = {"direction": ("higher" if sign > 0 else "lower",), "probabilities": sign > 0, "prevalence": 0.02}
    return analyse(text, score_column=("first", "second"), threshold=sign * 0.405, max_fpr=0.3, **options)


def rates_at(threshold):
    flagged = threshold <= SCORES
    tools = (
        sk.recall_score,
        sk.precision_score,
        lambda actual, said: sk.recall_score(actual, said, pos_label=0),
        sk.f1_score,
    )
    return [tool(LABELS, flagged) for tool in tools]


def test_every_chart_has_a_test_here():
    assert {f"test_{name.replace('-', '_')}" for name in CHART_NAMES} <= globals().keys()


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
    for outline, label, side in zip(drawing.lines("patch"), (1, 0), (1, -1), strict=True):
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
        ("first", "second"), (SCORES, OTHER), drawing.lines(), drawing.lines("patch"), drawing.legend, strict=False
    ):
        assert curve == near(np.transpose(sk.roc_curve(LABELS, scores, drop_intermediate=False)[:2]))
        assert label.startswith(f"{name}: AUC {sk.roc_auc_score(LABELS, scores):.4f}")
        assert (1 + (area_of(shade) - 0.045) / 0.255) / 2 == near(sk.roc_auc_score(LABELS, scores, max_fpr=0.3))


def test_compare_precision_recall(report):
    first, second, _ = Drawing(report, "compare-precision-recall").lines()
    assert first == near(precision_recall_points(SCORES))
    assert second == near(precision_recall_points(OTHER))


@pytest.mark.parametrize("sign", [1])
def test_reliability(report):
    points, bars, _ = Drawing(report, "reliability").strokes()
    groups = report.data.calibration.groups
    assert points[0] == near([(one.mean_probability, one.positives / one.cases) for one in groups])
    assert np.array(bars)[:, :, 1] == near([(one.observed.interval.low, one.observed.interval.high) for one in groups])


@pytest.mark.parametrize("sign", [1])
def test_decision(report):
    model, everyone, _ = Drawing(report, "decision").lines()
    for t in (0.1, 0.25, 0.4):
        worth = np.where(LABELS == 1, 1, -t / (1 - t))
        assert [height_at(model, t), height_at(everyone, t)] == near([(worth * (t <= SCORES)).mean(), worth.mean()])


def test_prevalence(report):
    drawing, (recall, _, specificity, _) = Drawing(report, "prevalence"), rates_at(0.405)
    for p in (0.012, 0.02, 0.5):
        ppv = recall * p / (recall * p + (1 - specificity) * (1 - p))
        npv = specificity * (1 - p) / (specificity * (1 - p) + (1 - recall) * p)
        assert [height_at(line, p) for line in drawing.lines()] == near([ppv, npv], 0.006)
    assert drawing.marker()[0] == pytest.approx(0.02, rel=0.01)


def test_frequencies(report):
    drawing, (recall, _, specificity, _) = Drawing(report, "frequencies"), rates_at(0.405)
    areas = np.array([area_of(block) for block in drawing.lines("patch")])
    shares = [0.02 * recall, 0.98 * (1 - specificity), 0.02 * (1 - recall), 0.98 * specificity]
    stated = np.array([int(label.split()[0].replace(",", "")) for label in drawing.legend])
    assert areas / areas.sum() == pytest.approx(shares, rel=0.025)
    assert stated / stated.sum() == pytest.approx(shares, rel=0.025)


def test_a_legend_gives_long_names_whole():
    names = [f"High-sensitivity cardiac troponin T at {hour} h after admission" for hour in (0, 3)]
    report = analyse(as_text(zip(LABELS, SCORES, OTHER, strict=True), ",".join(["label", *names])), score_column=names)
    assert [label.partition(":")[0] for label in Drawing(report, "compare-roc").legend[:2]] == names
