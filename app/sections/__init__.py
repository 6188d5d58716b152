"""The sections of a report, in their order."""

from .areas import Areas, PartialAreas
from .at_target import AtTarget
from .bands import Bands
from .calibration import Calibration
from .compare import Compare
from .compare_in_groups import CompareInGroups
from .conventions import Conventions
from .corrected import Corrected
from .curves import Curves, ThresholdRows
from .group_trends import GroupTrends
from .groups import Groups
from .inputs import Inputs
from .new_data import NewData
from .optimism import Optimism
from .options_in_force import OptionsInForce
from .paper import Paper
from .point import Point
from .prevalence import AtPrevalence
from .requirements import Gate, Requirements
from .section import Section
from .stability import Stability
from .thresholds import Best, Targets
from .validation import Validation

OF_CASES: tuple[type[Section], ...] = (
    Requirements,
    Gate,
    Point,
    AtTarget,
    NewData,
    Corrected,
    Areas,
    PartialAreas,
    Curves,
    Best,
    Targets,
    Optimism,
    AtPrevalence,
    Validation,
    Stability,
    Compare,
    Groups,
    CompareInGroups,
    GroupTrends,
    Bands,
    Calibration,
    Conventions,
    Paper,
    OptionsInForce,
    Inputs,
    ThresholdRows,
)
OF_FOUR_COUNTS = (Requirements, Gate, Point, AtPrevalence, Conventions, Paper, OptionsInForce, Inputs)
