"""Methods and results in a journal's style. Each analysis adds its own sentences."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..stats.estimate import Estimate
from ..text import capitalised, listed
from .grid import by_method
from .style import Kind, Style, cause


@dataclass
class Prose:
    style: Style
    design: list[str] = field(default_factory=list)  # the methods' first sentences
    methods: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)  # the results' first sentences
    results: list[str] = field(default_factory=list)
    _intervals: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def figure(self, name: str, estimate: Estimate, kind: Kind = "rate", unit: str = "") -> str:
        """As in 63.4% (95% CI 46.9–77.9). It remembers which method gave the interval."""
        style, interval = self.style, estimate.interval
        text = (
            style.show(estimate.exact, kind, interval)
            if estimate.exact is not None
            else f"undefined ({cause(estimate.reason)})"
        )
        text = text.removesuffix("%") + unit if unit and estimate.exact is not None else text
        if interval is None or interval.low is None:
            return f"{text} (no CI: {interval.reason})" if interval and estimate.exact is not None else text
        self.note_method(name, estimate)
        return f"{text} ({style.level} CI {style.span(interval, kind, estimate.exact)})".replace(") (", "; ")

    def note_method(self, name: str, estimate: Estimate) -> None:
        if estimate.interval and estimate.low is not None:
            self._intervals[name][estimate.interval.method] = None

    def say(self, *figures: tuple[str, Estimate, Kind]) -> str:
        """As in “sensitivity was 63.4% (…) and specificity 80.6% (…)”."""
        said = [
            f"{name}{' was' * (not place)} {self.figure(name.removeprefix('the '), estimate, kind)}"
            for place, (name, estimate, kind) in enumerate(figures)
        ]
        return listed(said)

    def p(self, value: float, name: str = "p") -> str:
        text = self.style.show(value, "p")
        return f"{name} {text[0]} {text[1:]}" if text[0] in "<>" else f"{name} = {text}"

    def paragraphs(self, version: str) -> dict[str, str]:
        uses = "; ".join(f"{method} for {listed(list(names))}" for method, names in by_method(self._intervals).items())
        closing = [
            f"{self.style.level} confidence intervals (CI) used these methods: {uses}" if uses else "",
            f"the calculations were made with Fourfold {version}",
        ]
        parts = {"methods": (*self.design, *self.methods, *closing), "results": (*self.opening, *self.results)}
        return {
            key: " ".join(f"{capitalised(self.style.words(one))}." for one in dict.fromkeys(sentences) if one)
            for key, sentences in parts.items()
            if sentences
        }
