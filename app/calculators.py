"""The calculators: each one's options, and the way from an analysis to results. Every interface goes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .analysis import Analysis
from .cases import Cases
from .errors import InputError, refusal
from .options import Beta, Cells, Direction, Display, Option, OptionSet, Population, Uncertainty, declared
from .reading.options import LabelOptions, ReadOptions
from .reading.proposal.propose import read
from .reading.sources.files import Source
from .reading.sources.together import name_of, open_sources
from .requirement import Required
from .results import Results, analyse
from .saved.opening import received
from .saved.overruling import overruled
from .sections import OF_CASES, OF_FOUR_COUNTS
from .sections.options_in_force import OptionsInForce
from .sections.plan import Plan
from .sections.plan_options import PlanOptions
from .sections.rates import RateOptions, Rates
from .sections.section import Section
from .settings import Limits
from .stats.counts import Counts
from .study import Study
from .text import quoted


@dataclass(frozen=True)
class Calculator:
    name: str
    description: str
    kinds: tuple[type[OptionSet], ...]
    sections: tuple[type[Section], ...]

    @property
    def options(self) -> dict[str, Option]:
        return declared(*self.kinds)

    def check(self, given: Mapping[str, object]) -> Analysis:
        return Analysis.checked(self.kinds, given)

    def results(self, analysis: Analysis) -> Results:
        """For a calculator that needs no data."""
        study = Study()
        if Cells in self.kinds:
            cells = analysis.of(Cells)
            study = study_of(Cases.of_counts(Counts(cells.tp, cells.fp, cells.fn, cells.tn)), analysis)
        return analyse(study, analysis, self.sections)


_BLANKS = ("", ("",), [""])  # as each interface gives an empty option
_ASKED_BY_SECTIONS = dict.fromkeys(kind for section in OF_CASES for kind in section.asks)
FOR_ANY_CASES: tuple[type[OptionSet], ...] = (Direction, *_ASKED_BY_SECTIONS, Display)
COUNTS = Calculator(
    "counts",
    "Metrics from the four counts of a confusion matrix.",
    (Cells, Beta, Uncertainty, Population, Required, Display),
    OF_FOUR_COUNTS,
)
ANALYZE = Calculator(
    "analyze",
    "Metrics, areas and best thresholds from labels and scores. Each FILE may be a folder, or - for standard input.",
    (ReadOptions, *FOR_ANY_CASES),
    OF_CASES,
)
EVALUATE = Calculator("evaluate", "", (LabelOptions, *FOR_ANY_CASES), OF_CASES)
RATES = Calculator(
    "rates",
    "The probability after a test, from its rates and the prevalence.",
    (RateOptions, Beta, Display),
    (Rates, OptionsInForce),
)
PLAN = Calculator("plan", "How many cases a study needs.", (PlanOptions, Display), (Plan, OptionsInForce))
WITHOUT_DATA = {calculator.name: calculator for calculator in (COUNTS, RATES, PLAN)}


def take_in(
    sources: Sequence[Source],
    given: Mapping[str, object],
    limits: Limits,
    settings: Source | None = None,
    order: Sequence[str] = (),
) -> tuple[list[Source], Analysis]:
    """The data and the checked analysis, from what a user gave. Among that may be a saved file.

    `order` has each option's name as often as it was given, where `given` cannot show that.
    """
    own = Analysis.draft(ANALYZE.kinds, given)
    if order:
        own = own.named_in(order)
    if problems := [*own.unknown(given), *own.faults()]:
        raise InputError(*problems)
    files = received(sources, ANALYZE.kinds, limits, settings)
    if not files.data:
        raise refusal("Settings hold no rows. Give the data too.")
    cleared = [name for name, value in given.items() if isinstance(value, str | tuple | list) and value in _BLANKS]
    analysis = overruled(files.saved, own, cleared)
    analysis.check()
    return files.data, analysis


def read_study(sources: Sequence[Source], analysis: Analysis, limits: Limits) -> tuple[Study, Analysis]:
    """The study, and the analysis with each test's own settings attached to it."""
    options = analysis.of(ReadOptions)
    # The table gets no name, so that its bytes are freed before the scores are sorted.
    cases = read(open_sources(sources, options, limits), name_of(sources, options), options, limits)
    return study_and_analysis(cases, analysis)


def study_and_analysis(cases: Cases, analysis: Analysis) -> tuple[Study, Analysis]:
    analysis = analysis.for_tests(cases.scores)
    analysis.check()
    _refuse_an_unclear_first_test(cases, analysis)
    return study_of(cases, analysis), analysis


def _refuse_an_unclear_first_test(cases: Cases, analysis: Analysis) -> None:
    """Reports list scores before yes/no tests, so a gate could judge another test than the one named first."""
    first = cases.scores[0]
    if analysis.value("require") and analysis.naming_order[:1] == ("prediction_column",) and not first.is_prediction:
        raise refusal(
            f"Requirements are asked of the first score, {quoted(first.name)}, but a yes/no test is named before it."
            " Name the score first, or analyse the yes/no test by itself.",
            "require",
        )


def study_of(cases: Cases, analysis: Analysis) -> Study:
    return Study.of(cases, [analysis.of(Direction, score.reference).direction for score in cases.scores])
