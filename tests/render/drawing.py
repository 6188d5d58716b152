"""Reads a drawn chart back into numbers, as a person would: from its lines, and the labels on its axes."""

import re
from xml.etree import ElementTree

import numpy as np

from fourfold.render.charts.svg import svg
from tests.support import results_of

_LINES = ("line", "symbols", "reference")


def _points(path):
    """An array of points for each stroke. A symbol gives its centre."""
    strokes = (re.sub(r"m.*", "", stroke) for stroke in path.get("d").split("M")[1:])
    return [
        np.array(re.findall(r"-?[\d.]+", stroke)[: 2 if "V" in stroke or "H" in stroke else None], float).reshape(-1, 2)
        for stroke in strokes
    ]


def _words(group):
    return " ".join(text.text or "" for text in group.iterfind(".//{*}text"))


class Drawing:
    def __init__(self, report, name):
        chart = results_of(report).charts()[name]()
        self.root = ElementTree.fromstring(svg(chart))
        self.legend = list(map(_words, self.root.find("*[@class='legend']")))
        self.ticks = [
            [(_words(tick), _points(tick[0])[0][0, side]) for tick in self.root.iterfind(f"*[@class='{kind}-tick']")]
            for side, kind in enumerate("xy")
        ]
        self.scales = [
            self._scale(ticks, "log scale" in axis.label)
            for ticks, axis in zip(self.ticks, (chart.x, chart.y), strict=True)
        ]

    def _scale(self, ticks, is_log):
        """An axis of names or dates stays in the drawing's own units."""
        if not ticks or not all(re.fullmatch(r"-?[\d.]+%?", text) for text, _ in ticks):
            return np.asarray
        values = np.array([float(text.rstrip("%")) / (100 if "%" in text else 1) for text, _ in ticks])
        values[: values.argmin()] *= -1  # shares below the line are labelled without a sign
        line = np.poly1d(np.polyfit([place for _, place in ticks], np.log(values) if is_log else values, 1))
        return (lambda place: np.exp(line(place))) if is_log else line

    def _values(self, points):
        return np.column_stack([scale(points[:, side]) for side, scale in enumerate(self.scales)])

    def strokes(self, *kinds):
        """Each series of these kinds in drawing order, as its strokes."""
        series = (one for one in self.root.find("*[@class='plot']") if one.get("class") in (kinds or _LINES))
        return [[self._values(stroke) for stroke in _points(one[0])] for one in series]

    def lines(self, *kinds):
        return [np.concatenate(strokes) for strokes in self.strokes(*kinds)]

    def marker(self):
        """A point's place, or a line's top."""
        (mark,) = self.root.find("*[@class='marker']")
        return self._values(_points(mark)[0] if mark.get("d") else np.array([[mark.get("cx"), mark.get("cy")]], float))[
            0
        ]


def height_at(line, x):
    order = slice(None, None, 1 if line[0, 0] < line[-1, 0] else -1)
    return np.interp(x, *line[order].T)


def area_of(outline):
    x, y = outline.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
