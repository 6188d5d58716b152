"""The pages of a dataset, and the sections that each one shows. A page's template has its key as its name."""

from collections.abc import Callable
from dataclasses import dataclass

from ..analysis import Analysis
from ..sections import OF_CASES
from ..sections.areas import Areas, PartialAreas
from ..sections.at_target import AtTarget
from ..sections.bands import Bands
from ..sections.calibration import Calibration, why_not_probabilities
from ..sections.compare import Compare
from ..sections.compare_in_groups import CompareInGroups
from ..sections.conventions import Conventions
from ..sections.corrected import Corrected
from ..sections.curves import Curves
from ..sections.group_trends import GroupTrends
from ..sections.groups import Groups
from ..sections.inputs import Inputs
from ..sections.new_data import NewData
from ..sections.optimism import Optimism
from ..sections.point import Point
from ..sections.prevalence import AtPrevalence
from ..sections.requirements import Gate, Requirements
from ..sections.section import Section
from ..sections.stability import Stability
from ..sections.thresholds import Best, Targets
from ..sections.validation import Validation
from ..study import Scored, Study

_ON_EVERY_PAGE = (Point, AtTarget, NewData, Areas, Curves, Best, Inputs)


@dataclass(frozen=True)
class Page:
    key: str
    title: str
    own_sections: tuple[type[Section], ...] = ()
    fields: tuple[str, ...] = ()  # the options that it has controls for, beside the threshold and the settings
    applies: Callable[[Study, Scored], bool] = lambda study, score: True
    uses_threshold: bool = True
    is_for_every_score: bool = False
    needs_whole_analysis: bool = False  # so half of a pair of options is an error here too

    @property
    def sections(self) -> list[type[Section]]:
        """Without the gate, so that a criterion which cannot be judged takes no figures away."""
        shown = {*_ON_EVERY_PAGE, *self.own_sections} - {Gate}
        return [section for section in OF_CASES if section in shown]

    def sections_for(self, analysis: Analysis) -> list[type[Section]]:
        """Criteria draw on every test and group, so a page works those out only if there are any."""
        if analysis.value("require") and Requirements not in self.sections:
            return [Requirements, *self.sections]
        return self.sections


RESULTS = Page("results", "Results", (Corrected, PartialAreas, AtPrevalence, Validation, Conventions))
CHOOSE = Page(
    "choose",
    "Choose a threshold",
    (PartialAreas, Targets, Optimism, AtPrevalence),
    fields=(
        "min_recall",
        "min_specificity",
        "max_fpr",
        "min_precision",
        "capacity",
        "max_flagged",
        "volume",
        "cost_fp",
        "cost_fn",
        "prevalence",
        "bootstrap",
    ),
)
COMPARE = Page("compare", "Compare", (PartialAreas, Compare), applies=lambda study, score: len(study.scores) > 1)
GROUPS = Page(
    "groups",
    "Groups",
    (Validation, Stability, Groups, CompareInGroups, GroupTrends, Corrected),
    applies=lambda study, score: bool(study.groups or study.split),
)
BANDS = Page(
    "bands",
    "Bands",
    (Bands, Stability),
    fields=("bands", "cut"),
    applies=lambda study, score: not score.is_yes_no,
    uses_threshold=False,
)
CALIBRATION = Page(
    "calibration",
    "Calibration",
    (Calibration,),
    fields=("probabilities", "prevalence"),
    applies=lambda study, score: not (why_not_probabilities(score) or score.is_yes_no),
    uses_threshold=False,
)
PAPER = Page("paper", "For a paper", OF_CASES, is_for_every_score=True)
SAVE = Page("save", "Save", OF_CASES, uses_threshold=False, is_for_every_score=True, needs_whole_analysis=True)
DATA = Page("data", "Data", uses_threshold=False)
TABS = (RESULTS, CHOOSE, COMPARE, GROUPS, BANDS, CALIBRATION, PAPER, SAVE)
PAGES = {page.key: page for page in (*TABS, DATA)}
DOWNLOAD = Page("results", "Results", OF_CASES, is_for_every_score=True)  # it has everything that was asked for
