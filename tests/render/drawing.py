"""Reads a drawn chart back into numbers, as a person would: from its lines, and the labels on its axes."""

import re
from xml.etree import ElementTree

import numpy as np

from fourfold.render.charts.catalogue import chart_of
from fourfold.render.charts.draw import draw


def _points(path):
    """An array of points for each stroke."""
    strokes = path.get("d").split("M")[1:]
    return [np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", stroke), float).reshape(-1, 2) for stroke in strokes]


class Drawing:
    def __init__(self, report, name):
        chart = chart_of(report, name)
        self.root = ElementTree.fromstring(draw(chart, "svg"))
        self.axes = self.root.find(".//*[@id='axes_1']")
        self.scales = [self._scale(side, axis) for side, axis in enumerate((chart.x, chart.y))]
        legend = self.root.find(".//*[@id='legend_1']")
        entries = [group for group in legend if group.get("id").startswith("text")]
        self.legend = [" ".join(text.text for text in group.iterfind(".//{*}text")) for group in entries]

    def _scale(self, side, axis):
        ticks = [
            group for group in self.axes.iterfind(".//{*}g[@id]") if group.get("id").startswith("xy"[side] + "tick")
        ]
        if not ticks:
            return np.asarray
        places = [_points(tick.find(".//{*}path[@clip-path]"))[0][0, side] for tick in ticks]
        texts = [tick.find(".//{*}text").text for tick in ticks]
        values = np.array([float(text.rstrip("%")) / (100 if "%" in text else 1) for text in texts])
        values[: values.argmin()] *= -1  # shares below the line are labelled without a sign
        line = np.poly1d(np.polyfit(places, np.log(values) if axis.is_log else values, 1))
        return (lambda place: np.exp(line(place))) if axis.is_log else line

    def _values(self, points):
        return np.column_stack([scale(points[:, side]) for side, scale in enumerate(self.scales)])

    def strokes(self, kind="line2d"):
        """Each series in drawing order, as its strokes. A series of symbols alone gives their places."""
        found = []
        for group in self.axes:
            if group.get("id").startswith(kind) and group.find(".//*[@clip-path]") is not None:
                path = group.find("{*}path[@clip-path]")
                found.append([self._values(one) for one in (_points(path) if path is not None else [_symbols(group)])])
        return found

    def lines(self, kind="line2d"):
        return [np.concatenate(strokes) for strokes in self.strokes(kind)]

    def marker(self):
        """A point's place, or a line's foot."""
        group = self.axes.find("*[@id='marker']")
        return self._values(_symbols(group) if len(_symbols(group)) else _points(group.find("{*}path"))[0])[0]


def _symbols(group):
    return np.array([(use.get("x"), use.get("y")) for use in group.iterfind(".//{*}use")], float)


def height_at(line, x):
    order = slice(None, None, 1 if line[0, 0] < line[-1, 0] else -1)
    return np.interp(x, *line[order].T)


def area_of(outline):
    x, y = outline.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
