"""A chart as SVG to set inside a page or a PDF."""

import json
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from markupsafe import Markup

from ...memo import Memo
from .draw import draw
from .frame import MARKER_ID, Frame
from .palette import COLOURS
from .spec import Chart, Marker

_SHIFT = "translate(0 0)"
_THEMED = {colour: f"var(--{name})" for name, colour in COLOURS.items()}


def for_print(chart: Chart, name: str) -> Markup:
    return Markup(_embeddable(chart, name, {}))


def for_page(chart: Chart, name: str, memo: Memo) -> Markup:
    """The drawing is kept with its marker at the origin, so a new threshold only moves the marker."""
    marker, x, y = chart.marker, chart.x, chart.y
    origin = marker and Marker(marker.label.split()[0], x.low * x.unit, None if marker.y is None else y.low)
    base = replace(chart, marker=origin, stops=None)
    svg = memo("chart", (name, base), lambda: _embeddable(base, name, _THEMED))
    if marker:
        frame = Frame.of(base)
        right = frame.across(x.share(np.array(marker.x))) - frame.left
        up = 0 if marker.y is None else frame.height * y.share(np.array(marker.y))
        svg = svg.replace(f'transform="{_SHIFT}"', f'transform="translate({right:.2f} {-up:.2f})"', 1)
    return Markup(svg)


def stop_positions(chart: Chart) -> str:
    """Where each stop lies in the SVG, so that a click can find the nearest: [x…] or [x…], [y…]."""
    if chart.stops is None:
        return ""
    frame, (x, y) = Frame.of(chart), chart.stops
    places = [frame.across(chart.x.share(x)), *([] if y is None else [frame.down(chart.y.share(y))])]
    return json.dumps(np.round(places, 1).tolist(), separators=(",", ":"))


def _embeddable(chart: Chart, name: str, colours: dict[str, str]) -> str:
    """Styles become attributes, which a strict content security policy allows, and ids become unique to the chart."""
    root = ElementTree.fromstring(draw(chart, "svg"))
    marker = root.find(f".//*[@id='{MARKER_ID}']")
    for element in list(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith(("}style", "}metadata"))]
        element.text, element.tail = element.text if element.tag == "text" else None, None
        pairs = [rule.partition(":")[::2] for rule in element.attrib.pop("style", "").split(";") if rule]
        pairs += [(key.rpartition("}")[2], value) for key, value in element.attrib.items()]
        element.attrib = dict(_attributes(element.tag, pairs, name, colours))
    if marker is not None:
        marker.set("transform", _SHIFT)
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": root.attrib["viewBox"],
        "role": "img",
        "aria-label": f"{chart.title}. {chart.description}",
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


def _attributes(
    tag: str, pairs: list[tuple[str, str]], name: str, colours: dict[str, str]
) -> Iterator[tuple[str, str]]:
    for key, value in ((key.strip(), " ".join(value.split())) for key, value in pairs):
        if key in ("id", "href", "clip-path"):
            if tag != "g" or key != "id":
                yield key, f"{name}-{value}" if key == "id" else value.replace("#", f"#{name}-")
        else:
            yield key, colours.get(value, value)
