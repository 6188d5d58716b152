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
from ..stats.prevalence import Factors, natural_frequencies
from ..text import listed
from .prevalence import charts_at, in_words
from .section import Charts, Context, Job, Section

RATE = Number("from 0% to 100%, such as 90% or 0.9", lambda n: 0 <= n <= 1, is_share=True)
RATIO = Number("a number from 0 to 10^15", lambda n: 0 <= n <= MAX_COUNT)
_COMBINED = {"both_positive": "Positive if both are", "either_positive": "Positive if either is"}
_OF_COMBINED = ("recall", "specificity", "precision", "npv")
_INDEPENDENCE = (
    "the two tests err independently, among positives and among negatives. Real tests often err together,"
    " and then add less"
)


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
        rates, ratios = ("sensitivity", "specificity"), ("lr_positive", "lr_negative")
        names = ratios if self.lr_positive or self.lr_negative else rates
        first, second = (len(getattr(self, name)) for name in names)
        if names == ratios and (self.sensitivity or self.specificity):
            yield Problem(
                "Give a sensitivity and a specificity, or two likelihood ratios, but not both.", "lr_positive"
            )
        elif first != second or not first:
            yield Problem(
                "Give each test a sensitivity and a specificity, or both likelihood ratios.",
                names[first > second],
                place=min(first, second),
            )
        elif first > 2:
            yield Problem("Give at most two tests.", names[0])
        elif any(
            (positive - 1) * (negative - 1) >= 0
            for positive, negative in zip(self.lr_positive, self.lr_negative, strict=True)
        ):
            yield Problem(
                "No test has these likelihood ratios: one must lie above 1, and the other below.", "lr_negative"
            )

    def tests(self) -> list[tuple[Fraction, Fraction]]:
        """Each one's sensitivity and specificity."""
        ratios = zip(map(as_typed, self.lr_positive), map(as_typed, self.lr_negative), strict=True)
        from_ratios = [(up * (1 - down) / (up - down), (up - 1) / (up - down)) for up, down in ratios]
        return from_ratios or list(zip(map(as_typed, self.sensitivity), map(as_typed, self.specificity), strict=True))


def _shares(recall: Fraction, specificity: Fraction, prevalence: float) -> Counts[Any]:
    factors = Factors(as_typed(prevalence), 1 - as_typed(prevalence))
    return factors.shares(Counts(recall, 1 - specificity, 1 - recall, specificity))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Rates(Section):
    prevalence: float
    tests: list[Metrics]
    combined: dict[str, Metrics]

    asks, title = (RateOptions, Beta), "The probability after a test"

    @classmethod
    def of(cls, job: Job) -> Self:
        asked = job.asked(RateOptions)
        tests, combined = asked.tests(), {}
        if len(tests) == 2:
            (a, b), (c, d) = tests
            combined = {
                "both_positive": (a * c, 1 - (1 - b) * (1 - d)),
                "either_positive": (1 - (1 - a) * (1 - c), b * d),
            }

        def metrics(rates: tuple[Fraction, Fraction]) -> Metrics:
            return Metrics(_shares(*rates, asked.prevalence), None, job.asked(Beta).beta, None)

        return cls(
            asked.prevalence, list(map(metrics, tests)), {key: metrics(rates) for key, rates in combined.items()}
        )

    def estimates(self) -> Metrics:
        return self.tests[0]

    @property
    def post_test(self) -> dict[str, Estimate]:
        npv = self.tests[0]["npv"]
        return {
            "positive": self.tests[0]["precision"],
            "negative": replace(npv, exact=None if npv.exact is None else 1 - npv.exact),
        }

    def headlines(self, context: Context) -> list[Headline]:
        subtitle = "Probability of the condition" + ", first test" * bool(self.combined)
        before = Headline(
            "prevalence",
            "Before the test",
            "Pre-test probability",
            Cell(as_typed(self.prevalence), "rate", detail=odds_in_words(self.prevalence)),
        )
        after = [
            Headline(f"after-{key}", f"After a {key} result", subtitle, Cell.of(one, detail=odds_in_words(one.value)))
            for key, one in self.post_test.items()
        ]
        return [before, *after]

    def steps(self, style: Style) -> dict[str, list[str]]:
        """Bayes' rule and its odds form, with the user's numbers."""
        test, found = self.tests[0], {}
        recall, fnr, specificity, fpr, p = (
            _short(test[key].exact) for key in ("recall", "fnr", "specificity", "fpr", "prevalence")
        )
        q, odds = _short(1 - as_typed(self.prevalence)), as_typed(self.prevalence) / (1 - as_typed(self.prevalence))
        for key, (a, b), names in (
            ("positive", (recall, fpr), ("sensitivity", "(1 − specificity)")),
            ("negative", (fnr, specificity), ("(1 − sensitivity)", "specificity")),
        ):
            result = style.show(self.post_test[key].exact)
            formula = f"{names[0]} × prevalence / ({names[0]} × prevalence + {names[1]} × (1 − prevalence))"
            found[f"After a {key} result, by Bayes' rule"] = [
                style.words(formula),
                f"{a} × {p} / ({a} × {p} + {b} × {q})",
                result,
            ]
            if (ratio := test[f"lr_{key}"].exact) is not None:
                after = _short(odds * ratio)
                found[f"After a {key} result, by odds"] = [
                    f"pre-test odds × likelihood ratio = ({p} / {q}) × {_short(ratio)} = {after},"
                    f" and {after} / (1 + {after})",
                    result,
                ]
        return found

    def tables(self, context: Context, medium: Medium) -> Iterator[Table]:
        rows = [Row(key, f"After a {key} result", [Cell.of(one)]) for key, one in self.post_test.items()]
        notes = [
            in_words(natural_frequencies(self.tests[0].counts, self.prevalence)),
            "There are no intervals, since there is no sample.",
        ]
        yield Table("post_test", "Probability of the condition", "When", [VALUE], rows, list(filter(None, notes)))
        if self.combined:
            named = {"first": ("The first alone", self.tests[0]), "second": ("The second alone", self.tests[1])}
            named |= {key: (_COMBINED[key], one) for key, one in self.combined.items()}
            rows = [
                Row(key, title, [Cell.of(one[name]) for name in _OF_COMBINED]) for key, (title, one) in named.items()
            ]
            columns = [Column(key, METRICS[key].short, in_guide=True) for key in _OF_COMBINED]
            yield Table(
                "combined", "Two tests together", "Rule", columns, rows, [f"This assumes that {_INDEPENDENCE}."]
            )
        shown = {
            key: one
            for key, one in METRICS.items()
            if key != "f_beta" or self.tests[0].beta != 1 or medium == "complete"
        }
        yield Table(
            "metrics",
            "What follows from the rates" + " of the first test" * bool(self.combined),
            "Metric",
            [VALUE],
            measured(self.tests[0], shown),
        )
        if medium != "page":
            rows = [Row("step", title, [Cell(" = ".join(steps))]) for title, steps in self.steps(context.style).items()]
            yield Table("arithmetic", "The arithmetic", "Probability", [Column("steps", "Steps", is_text=True)], rows)

    def charts(self, context: Context) -> Charts:
        return charts_at(self.tests[0].counts, self.prevalence, context.style)

    def json(self, context: Context) -> Json:
        combined = {
            key: {name: one[name].value for name in _OF_COMBINED} | {"assumption": _INDEPENDENCE}
            for key, one in self.combined.items()
        }
        found = {"post_test": {key: one.value for key, one in self.post_test.items()}, "metrics": self.tests[0]}
        return found | {"frequencies": natural_frequencies(self.tests[0].counts, self.prevalence)} | combined

    def write(self, context: Context, prose: Prose) -> None:
        show, first = prose.style.show, self.tests[0]
        prose.methods.append(
            "post-test probabilities follow by Bayes' rule from a pre-test probability of"
            f" {stated_percent(self.prevalence)}"
        )
        after = [f"{prose.figure('', one)} after a {key} result" for key, one in self.post_test.items()]
        prose.results.append(
            f"with a sensitivity of {show(first['recall'].exact)} and a specificity of"
            f" {show(first['specificity'].exact)}, the probability of the condition was {listed(after)}"
        )
        if self.combined:
            prose.methods.append(f"combining the tests assumes that {_INDEPENDENCE.partition('.')[0]}")
            prose.results.append(
                "after positive results of both tests it was"
                f" {prose.figure('', self.combined['both_positive']['precision'])}"
            )


def _short(value: Fraction | float | None) -> str:
    """Six digits, counted from the nearer of 0 and 1."""
    value = value or 0
    return exact_text(
        float(1 - as_typed(float(f"{float(1 - value):.6g}"))) if 0.9 < value < 1 else float(f"{float(value):.6g}")
    )


def odds_in_words(share: float | None) -> str:
    """As in “about 1 in 11”."""
    if not share or share > 0.5 or share < 1e-15:
        return ""
    among = float(f"{1 / share:.2g}") if 1 / share < 10 else round(1 / share)
    return f"{'' if abs(among * share - 1) < 1e-9 else 'about '}1 in {among:,.15g}"
