"""The STARD flow diagram: the cases in the data, those left out, and the rest by result and by condition.

x is a percentage of the diagram's width, and y runs down from its top.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from ..cases import Omission, OmissionKind, Summary
from ..render.charts.spec import Axis, Caption, Chart, Series
from ..stats.counts import Counts
from ..text import capitalised
from .point import Point
from .section import Context

Stroke = tuple[float, float, float, float]  # x, y, x, y

_LINE_HEIGHT = 10
_FULL_WIDTH = 100
_CENTRE = 50

_FIRST_BOX_TOP = 1
_FIRST_BOX_WIDTH = 40
_TEST_BOX_TOP = 40  # when no case is left out
_TEST_BOX_WIDTH = 90
_TEST_BOX_CHARACTERS = 50
_LEFT_OUT_TOP = 30  # of the space in which that box is centred
_LEFT_OUT_CENTRE = 77
_LEFT_OUT_WIDTH = 44
_LEFT_OUT_CHARACTERS = 27
_WIDTH_OF_ALL_BRANCHES = 94
_FORK_HEIGHT = 12  # of the stem, and again of each prong
_GAP_IN_BRANCH = 14
_BOTTOM_MARGIN = 2


@dataclass(frozen=True)
class _Branch:
    """The cases with one result of the test, by whether they have the condition."""

    title: str
    present: int
    absent: int
    unlabelled: int = 0

    @property
    def cases(self) -> int:
        return self.present + self.absent + self.unlabelled


@dataclass(frozen=True)
class _Box:
    lines: Sequence[str]
    x: float  # of its centre
    top: float
    width: float

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def bottom(self) -> float:
        return self.top + _height_of(self.lines)

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def outline(self) -> list[Stroke]:
        right = self.x + self.width / 2
        return [
            (self.left, self.top, right, self.top),
            (right, self.top, right, self.bottom),
            (right, self.bottom, self.left, self.bottom),
            (self.left, self.bottom, self.left, self.top),
        ]


def flow_diagram(context: Context) -> Chart:
    """The diagram for one test. It counts cases as they were observed, without their weights."""
    summary = context.study.summary
    assert summary
    limit = context[Point].limit
    unlabelled = Counts(0, 0, 0, 0)
    if context.study.unlabelled:
        unlabelled = context.study.unlabelled.scores[context.focus].observed(limit)
    branches = _branches(context.score.observed(limit), unlabelled, summary)
    exclusions = _exclusions(summary)
    tested = sum(branch.cases for branch in branches)
    left_out = sum(omission.cases for omission in exclusions)
    in_data = tested + left_out

    boxes, links = _lay_out(
        first_lines=["Cases in the validation" if context.study.split else "Cases in the data", f"n = {in_data:,}"],
        left_out_lines=_left_out_lines(exclusions, left_out),
        test_lines=[*textwrap.wrap(f"Index test: {context.score.name}", _TEST_BOX_CHARACTERS), f"n = {tested:,}"],
        branches=branches,
    )
    outlines = [stroke for box in boxes for stroke in box.outline]
    height = max(box.bottom for box in boxes) + _BOTTOM_MARGIN

    sentences = [f"{in_data:,} cases, of which {left_out:,} were left out."]
    for branch in branches:
        sentences.append(f"{branch.title}: {branch.present:,} with the condition and {branch.absent:,} without.")
        if branch.unlabelled:
            sentences.append(f"Another {branch.unlabelled:,} had no reference standard.")
    return Chart(
        "Flow of cases (STARD)",
        " ".join(sentences),
        Axis("", 0, _FULL_WIDTH),
        Axis("", height, 0),
        [Series.strokes("", links + outlines, "boxes")],
        has_axes=False,
        captions=[Caption(box.lines, box.x, box.middle) for box in boxes],
        height=height,
    )


def _branches(counts: Counts[int], unlabelled: Counts[int], summary: Summary) -> list[_Branch]:
    branches = [
        _Branch("Test positive", counts.tp, counts.fp, unlabelled.flagged),
        _Branch("Test negative", counts.fn, counts.tn, unlabelled.cleared),
    ]
    inconclusive = [omission for omission in summary.omissions if omission.kind is OmissionKind.IGNORED_PREDICTION]
    if inconclusive:
        positives = sum(omission.positives or 0 for omission in inconclusive)
        negatives = sum(omission.negatives for omission in inconclusive)
        without_label = sum(omission.unlabelled for omission in inconclusive)
        branches.append(_Branch("Inconclusive", positives, negatives, without_label))
    return branches


def _exclusions(summary: Summary) -> list[Omission]:
    """What was left out before the test. Inconclusive results have a branch, and closing rows are not cases."""
    not_exclusions = (OmissionKind.IGNORED_PREDICTION, OmissionKind.CLOSING)
    return [omission for omission in summary.pooled_omissions if omission.kind not in not_exclusions]


def _left_out_lines(exclusions: Sequence[Omission], left_out: int) -> list[str]:
    if not exclusions:
        return []
    lines = [f"Left out: {left_out:,}"]
    for omission in exclusions:
        lines += textwrap.wrap(f"{capitalised(omission.reason)}: {omission.cases:,}", _LEFT_OUT_CHARACTERS)
    return lines


def _lay_out(
    first_lines: Sequence[str], left_out_lines: Sequence[str], test_lines: Sequence[str], branches: Sequence[_Branch]
) -> tuple[list[_Box], list[Stroke]]:
    """The boxes, and the strokes that link them."""
    test_top = _TEST_BOX_TOP
    if left_out_lines:
        test_top += _height_of(left_out_lines) + 2 * _LINE_HEIGHT
    first = _Box(first_lines, _CENTRE, _FIRST_BOX_TOP, _FIRST_BOX_WIDTH)
    test = _Box(test_lines, _CENTRE, test_top, _TEST_BOX_WIDTH)
    fork = test.bottom + _FORK_HEIGHT
    boxes = [first, test]
    links: list[Stroke] = [(_CENTRE, first.bottom, _CENTRE, test.top), (_CENTRE, test.bottom, _CENTRE, fork)]

    if left_out_lines:
        middle = (_LEFT_OUT_TOP + test.top) / 2
        aside = _Box(left_out_lines, _LEFT_OUT_CENTRE, middle - _height_of(left_out_lines) / 2, _LEFT_OUT_WIDTH)
        boxes.append(aside)
        links.append((_CENTRE, middle, aside.left, middle))

    width = _WIDTH_OF_ALL_BRANCHES / len(branches)
    for place, branch in enumerate(branches):
        x = (place + 0.5) * _FULL_WIDTH / len(branches)
        result = _Box([branch.title, f"n = {branch.cases:,}"], x, fork + _FORK_HEIGHT, width)
        condition_lines = ["Target condition", f"present: {branch.present:,}", f"absent: {branch.absent:,}"]
        if any(other.unlabelled for other in branches):
            condition_lines += ["No reference", f"standard: {branch.unlabelled:,}"]
        condition = _Box(condition_lines, x, result.bottom + _GAP_IN_BRANCH, width)
        boxes += [result, condition]
        links += [(_CENTRE, fork, x, fork), (x, fork, x, result.top), (x, result.bottom, x, condition.top)]
    return boxes, links


def _height_of(lines: Sequence[str]) -> int:
    """The height of a box, with half a line to spare above its text and below."""
    return (len(lines) + 1) * _LINE_HEIGHT
