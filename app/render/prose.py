"""Methods and results in a journal's style. Each analysis adds its own sentences."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..stats.estimate import Estimate
from ..text import capitalised, listed
from .methods_used import MethodsUsed
from .style import Kind, Style, cause


@dataclass
class Prose:
    style: Style
    design: list[str] = field(default_factory=list)  # the methods' first sentences
    methods: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)  # the results' first sentences
    results: list[str] = field(default_factory=list)
    subject: str = ""  # whose figures are being written, such as a score's name
    _used: MethodsUsed = field(default_factory=MethodsUsed)

    def figure(self, name: str, estimate: Estimate, kind: Kind = "rate", unit: str = "") -> str:
        """As in 63.4% (95% CI 46.9–77.9). It remembers which method gave the interval."""
        style = self.style
        interval = estimate.interval
        if estimate.exact is None:
            text = f"undefined ({cause(estimate.reason)})"
        else:
            text = style.show(estimate.exact, kind, interval)
            text = text.removesuffix("%") + unit if unit else text
        if interval is None or interval.low is None:
            return f"{text} (no CI: {interval.reason})" if interval and estimate.exact is not None else text
        self.note_method(name, estimate)
        return f"{text} ({style.level} CI {style.span(interval, kind, estimate.exact)})".replace(") (", "; ")

    def note_method(self, name: str, estimate: Estimate) -> None:
        self._used.note(name, self.subject, estimate.interval)

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        """Within it, figures are this subject's, inside the present one."""
        outer = self.subject
        self.subject = f"{outer} in {subject}" if outer else subject
        yield
        self.subject = outer

    def say(self, *figures: tuple[str, Estimate, Kind]) -> str:
        """As in “sensitivity was 63.4% (…) and specificity 80.6% (…)”."""
        said = [
            f"{name}{' was' * (not place)} {self.figure(name.removeprefix('the '), estimate, kind)}"
            for place, (name, estimate, kind) in enumerate(figures)
        ]
        return listed(said)

    def paragraphs(self, version: str) -> dict[str, str]:
        by_method = self._used.figures_by_method()
        uses = "; ".join(f"for {listed(figures)}, {method}" for method, figures in by_method.items())
        closing = [
            f"{self.style.level} confidence intervals (CI) used these methods: {uses}" if uses else "",
            *(allowance.recipe for allowance in self._used.allowances),
            f"the calculations were made with Fourfold {version}",
        ]
        parts = {"methods": (*self.design, *self.methods, *closing), "results": (*self.opening, *self.results)}
        return {
            key: " ".join(f"{capitalised(self.style.words(one))}." for one in dict.fromkeys(sentences) if one)
            for key, sentences in parts.items()
            if sentences
        }
