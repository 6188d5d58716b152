"""The analyses, in the order in which a report gives them."""

from .areas import Areas, PartialAreas
from .at_target import AtTarget
from .bands import Bands
from .calibration import Calibration
from .compare import Compare
from .conventions import Conventions
from .curves import Curves, ThresholdRows
from .groups import Groups
from .inputs import Inputs, Settings
from .new_data import NewData
from .optimism import Optimism
from .paper import Paper
from .point import Point
from .prevalence import AtPrevalence
from .section import Section
from .thresholds import Best, Targets

ANALYSES: tuple[type[Section], ...] = (
    Point,
    AtTarget,
    NewData,
    Areas,
    PartialAreas,
    Curves,
    Best,
    Targets,
    Optimism,
    AtPrevalence,
    Compare,
    Groups,
    Bands,
    Calibration,
    Conventions,
    Paper,
    Settings,
    Inputs,
    ThresholdRows,
)
OF_FOUR_COUNTS = (Point, AtPrevalence, Conventions, Paper, Settings, Inputs)
