"""The calculators: each one's options, and the way from them to a report. Every interface goes through here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .cases import Cases
from .options import Beta, Cells, Direction, Display, Option, Options, OptionSet, Population, Uncertainty, declared
from .reading.options import LabelOptions, ReadOptions
from .reading.proposal.propose import read
from .reading.table import Table
from .report import Report, analyse
from .sections import ANALYSES, OF_FOUR_COUNTS
from .sections.inputs import Settings
from .sections.plan import Plan, PlanOptions
from .sections.rates import RateOptions, Rates
from .sections.section import Section
from .settings import Limits
from .stats.counts import Counts
from .study import Study


@dataclass(frozen=True)
class Calculator:
    name: str
    description: str
    kinds: tuple[type[OptionSet], ...]
    sections: tuple[type[Section], ...]
    study_of: Callable[[Options], Study] = lambda options: Study()

    @property
    def options(self) -> dict[str, Option]:
        return declared(*self.kinds)

    def check(self, given: Mapping[str, object]) -> Options:
        return Options.checked(self.kinds, given)

    def report(self, options: Options) -> Report:
        """For a calculator that needs no data."""
        return analyse(self.study_of(options), options, self.sections)


def _four_counts(options: Options) -> Study:
    cells = options.of(Cells)
    return Study.of(Cases.of_counts(Counts(cells.tp, cells.fp, cells.fn, cells.tn)))


ANALYSIS_KINDS: tuple[type[OptionSet], ...] = tuple(
    dict.fromkeys((Direction, *(kind for section in ANALYSES for kind in section.asks), Display))
)
COUNTS = Calculator(
    "counts",
    "Metrics from the four counts of a confusion matrix.",
    (Cells, Beta, Uncertainty, Population, Display),
    OF_FOUR_COUNTS,
    _four_counts,
)
ANALYZE = Calculator(
    "analyze",
    "Metrics, areas and best thresholds from a FILE of labels and scores (- for standard input).",
    (ReadOptions, *ANALYSIS_KINDS),
    ANALYSES,
)
EVALUATE = Calculator("evaluate", "", (LabelOptions, *ANALYSIS_KINDS), ANALYSES)
RATES = Calculator(
    "rates",
    "The probability after a test, from its rates and the prevalence.",
    (RateOptions, Beta, Display),
    (Rates, Settings),
)
PLAN = Calculator("plan", "How many cases a study needs.", (PlanOptions, Display), (Plan, Settings))
WITHOUT_DATA = {calculator.name: calculator for calculator in (COUNTS, RATES, PLAN)}


def study_of(
    open_table: Callable[[], Table], source: str, reading: ReadOptions, options: Options, limits: Limits
) -> Study:
    """The table is opened here, so that its bytes are freed before the scores are sorted."""
    return Study.of(read(open_table(), source, reading, limits), options.of(Direction).direction)
