"""From a sensitivity, a specificity and a prevalence to the probability after the test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Self

from ..errors import Problem
from ..options import Beta, OptionSet, option
from ..render.document import VALUE, Cell, Column, Headline, Medium, Row, Table, measured
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style, stated_percent
from ..rules import PART, Number
from ..stats.counts import MAX_COUNT, Counts
from ..stats.estimate import Estimate, as_typed, exact_text
from ..stats.metrics import METRICS, Metrics
from ..stats.prevalence import natural_frequencies
from ..text import listed
from .point import metrics_shown
from .prevalence_charts import charts_at, frequencies_in_words
from .section import Charts, Context, Job, Section

RATE = Number("from 0% to 100%, such as 90% or 0.9", lambda n: 0 <= n <= 1, is_share=True)
RATIO = Number("a number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT)
_COMBINED = {"both_positive": "Positive if both are", "either_positive": "Positive if either is"}
_OF_COMBINED = ("recall", "specificity", "precision", "npv")
_INDEPENDENCE = "the two tests err independently, among positives and among negatives"
_ASSUMPTION = f"{_INDEPENDENCE}. Real tests often err together, and then add less"
_SMALLEST_IN_WORDS = 1e-15  # a smaller share is not put as “1 in so many”


@dataclass(frozen=True)
class StatedTest:
    """A test that is known only by its two rates."""

    sensitivity: Fraction
    specificity: Fraction

    @classmethod
    def from_likelihood_ratios(cls, positive: Fraction, negative: Fraction) -> Self:
        """The rates that solve LR+ = sensitivity / (1 − specificity) and LR− = (1 − sensitivity) / specificity."""
        specificity = (positive - 1) / (positive - negative)
        return cls(positive * (1 - specificity), specificity)

    def both_positive(self, other: "StatedTest") -> "StatedTest":
        """The test that is positive if both of two independent ones are."""
        fpr = (1 - self.specificity) * (1 - other.specificity)
        return StatedTest(self.sensitivity * other.sensitivity, 1 - fpr)

    def either_positive(self, other: "StatedTest") -> "StatedTest":
        """The test that is positive if either of two independent ones is."""
        fnr = (1 - self.sensitivity) * (1 - other.sensitivity)
        return StatedTest(1 - fnr, self.specificity * other.specificity)

    def metrics(self, prevalence: float, beta: float) -> Metrics:
        """Every metric in a population with this prevalence. There is no sample, and so there are no intervals."""
        positives = as_typed(prevalence)
        negatives = 1 - positives
        shares: list[Any] = [
            positives * self.sensitivity,
            negatives * (1 - self.specificity),
            positives * (1 - self.sensitivity),
            negatives * self.specificity,
        ]
        return Metrics(Counts(*shares), None, beta, None)


@dataclass(frozen=True)
class RateOptions(OptionSet):
    sensitivity: tuple[float, ...] = option(
        "Sensitivity", RATE, "The share of positives that the test finds.", (), is_paired=True
    )
    specificity: tuple[float, ...] = option(
        "Specificity", RATE, "The share of negatives that it clears.", (), is_paired=True
    )
    lr_positive: tuple[float, ...] = option("Positive likelihood ratio", RATIO, "Such as 6.", (), is_paired=True)
    lr_negative: tuple[float, ...] = option("Negative likelihood ratio", RATIO, "Such as 0.2.", (), is_paired=True)
    prevalence: float = option(
        "Prevalence", PART, "The pre-test probability, such as 1% or 1 in 200.", is_required=True
    )

    def problems(self) -> Iterator[Problem]:
        has_ratios = bool(self.lr_positive or self.lr_negative)
        if has_ratios and (self.sensitivity or self.specificity):
            message = "Give a sensitivity and a specificity, or two likelihood ratios, but not both."
            yield Problem(message, "lr_positive")
            return
        first, second = ("lr_positive", "lr_negative") if has_ratios else ("sensitivity", "specificity")
        first_count = len(getattr(self, first))
        second_count = len(getattr(self, second))
        if first_count != second_count or not first_count:
            message = "Give each test a sensitivity and a specificity, or both likelihood ratios."
            lacking = second if second_count < first_count else first
            yield Problem(message, lacking, place=min(first_count, second_count))
        elif first_count > 2:
            yield Problem("Give at most two tests.", first)
        elif not self._ratios_are_possible():
            message = "No test has these likelihood ratios: one must lie above 1, and the other below."
            yield Problem(message, "lr_negative")

    def _ratios_are_possible(self) -> bool:
        return all(min(ratios) < 1 < max(ratios) for ratios in zip(self.lr_positive, self.lr_negative, strict=True))

    def tests(self) -> list[StatedTest]:
        if self.lr_positive:
            return [
                StatedTest.from_likelihood_ratios(as_typed(positive), as_typed(negative))
                for positive, negative in zip(self.lr_positive, self.lr_negative, strict=True)
            ]
        return [
            StatedTest(as_typed(sensitivity), as_typed(specificity))
            for sensitivity, specificity in zip(self.sensitivity, self.specificity, strict=True)
        ]


@dataclass(frozen=True)
class Rates(Section):
    """The metrics of one or two tests at a prevalence. Most of the report is about the first."""

    prevalence: float
    tests: list[Metrics]
    combined: dict[str, Metrics]  # by the rule that joins two tests: empty with only one

    asks = (RateOptions, Beta)
    title = "The probability after a test"

    @classmethod
    def of(cls, job: Job) -> Self:
        asked = job.asked(RateOptions)
        beta = job.asked(Beta).beta
        tests = asked.tests()
        combined = {}
        if len(tests) == 2:
            first, second = tests
            combined["both_positive"] = first.both_positive(second).metrics(asked.prevalence, beta)
            combined["either_positive"] = first.either_positive(second).metrics(asked.prevalence, beta)
        return cls(asked.prevalence, [test.metrics(asked.prevalence, beta) for test in tests], combined)

    @property
    def first(self) -> Metrics:
        return self.tests[0]

    def estimates(self) -> Metrics:
        return self.first

    @property
    def post_test(self) -> dict[str, Estimate]:
        """The probability of the condition after each result of the first test: the PPV, and 1 − NPV."""
        npv = self.first["npv"]
        after_negative = npv if npv.exact is None else replace(npv, exact=1 - npv.exact)
        return {"positive": self.first["precision"], "negative": after_negative}

    @property
    def frequencies(self) -> Counts[int] | None:
        return natural_frequencies(self.first.counts, self.prevalence)

    def headlines(self, context: Context) -> list[Headline]:
        before = Cell(as_typed(self.prevalence), "rate", detail=odds_in_words(self.prevalence))
        headlines = [Headline("prevalence", "Before the test", "Pre-test probability", before)]
        subtitle = "Probability of the condition"
        if self.combined:
            subtitle += ", first test"
        for result, probability in self.post_test.items():
            after = Cell.of(probability, detail=odds_in_words(probability.value))
            headlines.append(Headline(f"after-{result}", f"After a {result} result", subtitle, after))
        return headlines

    def steps(self, style: Style) -> dict[str, list[str]]:
        """Bayes' rule and its odds form, with the user's numbers. Each list of equal steps is under its title."""
        by_title = {}
        for result, probability in self.post_test.items():
            answer = style.show(probability.exact)
            by_title[f"After a {result} result, by Bayes' rule"] = [*self._by_bayes_rule(result, style), answer]
            ratio = self.first[f"lr_{result}"].exact
            if ratio is not None:
                by_title[f"After a {result} result, by odds"] = [self._by_odds(ratio), answer]
        return by_title

    def _by_bayes_rule(self, result: str, style: Style) -> list[str]:
        """The formula in words, and then in numbers."""
        if result == "positive":
            in_words = _bayes_rule("sensitivity", "(1 − specificity)", "prevalence", "(1 − prevalence)")
            if_present = self.first["recall"].exact
            if_absent = self.first["fpr"].exact
        else:
            in_words = _bayes_rule("(1 − sensitivity)", "specificity", "prevalence", "(1 − prevalence)")
            if_present = self.first["fnr"].exact
            if_absent = self.first["specificity"].exact
        prevalence = as_typed(self.prevalence)
        in_numbers = _bayes_rule(_short(if_present), _short(if_absent), _short(prevalence), _short(1 - prevalence))
        return [style.words(in_words), in_numbers]

    def _by_odds(self, likelihood_ratio: Fraction | float) -> str:
        prevalence = as_typed(self.prevalence)
        before = f"({_short(prevalence)} / {_short(1 - prevalence)})"
        after = _short(prevalence / (1 - prevalence) * likelihood_ratio)
        return (
            f"pre-test odds × likelihood ratio = {before} × {_short(likelihood_ratio)} = {after},"
            f" and {after} / (1 + {after})"
        )

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        yield self._post_test_table()
        if self.combined:
            yield self._combined_table()
        yield self._metrics_table(medium)
        if medium != "page":
            rows = [Row("step", title, [Cell(" = ".join(steps))]) for title, steps in self.steps(context.style).items()]
            yield Table("arithmetic", "The arithmetic", "Probability", [Column("steps", "Steps", is_text=True)], rows)

    def _post_test_table(self) -> Table:
        rows = [
            Row(result, f"After a {result} result", [Cell.of(probability)])
            for result, probability in self.post_test.items()
        ]
        notes = []
        if frequencies := self.frequencies:
            notes.append(frequencies_in_words(frequencies))
        notes.append("There are no intervals, since there is no sample.")
        return Table("post_test", "Probability of the condition", "When", [VALUE], rows, notes)

    def _combined_table(self) -> Table:
        def row(key: str, title: str, metrics: Metrics) -> Row:
            return Row(key, title, [Cell.of(metrics[name]) for name in _OF_COMBINED])

        first, second = self.tests
        rows = [row("first", "The first alone", first), row("second", "The second alone", second)]
        rows += [row(rule, _COMBINED[rule], metrics) for rule, metrics in self.combined.items()]
        columns = [Column(key, METRICS[key].short, in_guide=True) for key in _OF_COMBINED]
        return Table("combined", "Two tests together", "Rule", columns, rows, [f"This assumes that {_ASSUMPTION}."])

    def _metrics_table(self, medium: Medium) -> Table:
        title = "What follows from the rates"
        if self.combined:
            title += " of the first test"
        rows = measured(self.first, metrics_shown(self.first.beta, medium))
        return Table("metrics", title, "Metric", [VALUE], rows)

    def charts(self, context: Context) -> Charts:
        return charts_at(self.first.counts, self.prevalence, context.style)

    def json(self, context: Context) -> Json:
        described: Json = {
            "post_test": {result: probability.value for result, probability in self.post_test.items()},
            "metrics": self.first,
            "frequencies": self.frequencies,
        }
        for rule, metrics in self.combined.items():
            values = {key: metrics[key].value for key in _OF_COMBINED}
            described[rule] = values | {"assumption": _ASSUMPTION}
        return described

    def write(self, context: Context, prose: Prose) -> None:
        before = stated_percent(self.prevalence)
        prose.methods.append(f"post-test probabilities follow by Bayes' rule from a pre-test probability of {before}")
        sensitivity = prose.style.show(self.first["recall"].exact)
        specificity = prose.style.show(self.first["specificity"].exact)
        after = [
            f"{prose.figure('', probability)} after a {result} result" for result, probability in self.post_test.items()
        ]
        prose.results.append(
            f"with a sensitivity of {sensitivity} and a specificity of {specificity},"
            f" the probability of the condition was {listed(after)}"
        )
        if self.combined:
            prose.methods.append(f"combining the tests assumes that {_INDEPENDENCE}")
            after_both = prose.figure("", self.combined["both_positive"]["precision"])
            prose.results.append(f"after positive results of both tests it was {after_both}")


def _bayes_rule(if_present: str, if_absent: str, present: str, absent: str) -> str:
    """The rule written out, from a result's chance with and without the condition, and the chances of those two."""
    return f"{if_present} × {present} / ({if_present} × {present} + {if_absent} × {absent})"


def _short(value: Fraction | float | None) -> str:
    """A number to six digits. Just below 1, they are the digits of its distance from 1."""
    value = value or 0
    if 0.9 < value < 1:
        distance = as_typed(_rounded(1 - value, digits=6))
        return exact_text(float(1 - distance))
    return exact_text(_rounded(value, digits=6))


def _rounded(value: Fraction | float, digits: int) -> float:
    """The value to so many significant digits."""
    return float(f"{float(value):.{digits}g}")


def odds_in_words(share: float | None) -> str:
    """A share as in “about 1 in 11”. Empty above a half, or too near 0."""
    if share is None or not _SMALLEST_IN_WORDS <= share <= 0.5:
        return ""
    among = 1 / share
    among = _rounded(among, digits=2) if among < 10 else round(among)
    words = f"1 in {among:,.15g}"
    is_exact = abs(among * share - 1) < 1e-9
    return words if is_exact else f"about {words}"
