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
        interval = estimate.interval
        if estimate.exact is None:
            text = f"undefined ({cause(estimate.reason)})"
        else:
            text = self.style.show(estimate.exact, kind, interval)
            if unit:
                text = text.removesuffix("%") + unit
        if interval is None:
            return text
        if interval.low is None:
            return text if estimate.exact is None else f"{text} (no CI: {interval.reason})"
        self.note_method(name, estimate)
        text += f" ({self.style.level} CI {self.style.span(interval, kind, estimate.exact)})"
        return text.replace(") (", "; ")  # two brackets in a row become one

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
        phrases = []
        for place, (name, estimate, kind) in enumerate(figures):
            figure = self.figure(name.removeprefix("the "), estimate, kind)
            phrases.append(f"{name} was {figure}" if place == 0 else f"{name} {figure}")
        return listed(phrases)

    def paragraphs(self, version: str) -> dict[str, str]:
        """The "methods" paragraph, and the "results" paragraph if there are any."""
        paragraphs = {"methods": self._paragraph([*self.design, *self.methods, *self._closing_sentences(version)])}
        if self.opening or self.results:
            paragraphs["results"] = self._paragraph([*self.opening, *self.results])
        return paragraphs

    def _closing_sentences(self, version: str) -> list[str]:
        sentences = []
        if by_method := self._used.figures_by_method():
            uses = "; ".join(f"for {listed(figures)}, {method}" for method, figures in by_method.items())
            sentences.append(f"{self.style.level} confidence intervals (CI) used these methods: {uses}")
        sentences += [allowance.recipe for allowance in self._used.allowances]
        sentences.append(f"the calculations were made with Fourfold {version}")
        return sentences

    def _paragraph(self, sentences: list[str]) -> str:
        """Each distinct sentence, in the user's terms, with its capital and its full stop."""
        distinct = [sentence for sentence in dict.fromkeys(sentences) if sentence]
        return " ".join(f"{capitalised(self.style.words(sentence))}." for sentence in distinct)
