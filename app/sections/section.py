"""What an analysis is: a section of a report, worked out from a study and from the options that it declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

from ..errors import Notice
from ..options import Kind, OptionSet
from ..render.charts.spec import Chart
from ..render.document import Headline, Medium, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..stats.estimate import Estimate
from ..stats.measure import Measure
from ..study import Scored, Study

if TYPE_CHECKING:
    from ..report import Report

Found = TypeVar("Found", bound="Section")
Charts = Mapping[str, Callable[[], Chart | None]]  # by the name that each has in a URL


@dataclass(frozen=True)
class View:
    """A page of a dataset. Its template has the key as its name."""

    key: str
    title: str
    fields: tuple[str, ...] = ()  # the options that it asks for
    uses_threshold: bool = True
    applies: Callable[[Study, Scored], bool] = lambda study, score: True
    opens_with: Mapping[str, str] = field(default_factory=dict)  # options, if none of its fields is given


@dataclass(frozen=True)
class Task:
    """All that a section's result depends on, for one study. So it can be a cache's key."""

    section: type["Section"]
    score: int
    asked: tuple[OptionSet, ...]
    needs: tuple["Task", ...]


@dataclass(frozen=True)
class Job:
    """A task with its inputs. A section sees only the options and results that it declares."""

    task: Task
    study: Study
    results: Sequence["Section | None"]

    @property
    def score(self) -> Scored:
        return self.study.scores[self.task.score]

    def asked(self, kind: type[Kind]) -> Kind:
        return next(options for options in self.task.asked if isinstance(options, kind))

    def needed(self, kind: type[Found]) -> list[Found]:
        """For a section of all the scores, one result for each."""
        return [result for result in self.results if isinstance(result, kind)]

    def needed_for(self, kind: type[Found], score: Scored) -> Found | None:
        """For a section of all the scores, one score's result, if it has one."""
        for task, result in zip(self.task.needs, self.results, strict=True):
            if task.score == score.index and isinstance(result, kind):
                return result
        return None


class Section:
    """A subclass holds one analysis's results. Each method below adds its part to every output."""

    asks: ClassVar[tuple[type[OptionSet], ...]] = ()
    needs: ClassVar[tuple[type["Section"], ...]] = ()
    runs_with: ClassVar[tuple[str, ...]] = ()  # options, of which one must be given for it to run at all
    is_per_score: ClassVar[bool] = True
    is_slow: ClassVar[bool] = False  # its time grows with the rows, so a server keeps its result
    is_heavy: ClassVar[bool] = False  # it can take seconds even on a small file
    views: ClassVar[tuple[str, ...]] = ()  # the pages that show it; none for all
    view: ClassVar[View | None] = None  # a page that it adds
    measures: ClassVar[Mapping[str, Mapping[str, Measure]]] = {}  # for the guide, under a heading

    @classmethod
    def is_wanted(cls, job: Job) -> bool:
        """Asked before a slow section waits for its turn."""
        return True

    @classmethod
    def of(cls, job: Job) -> Self | None:
        """None where it does not apply."""
        return cls()

    def estimates(self) -> Mapping[str, Estimate]:
        return {}

    def headlines(self, report: "Report") -> Iterable[Headline]:
        return ()

    def remarks(self, report: "Report") -> Mapping[str, str]:
        """A line to stand under a headline, by its key."""
        return {}

    def notices(self, report: "Report") -> Iterable[Notice]:
        return ()

    def tables(self, report: "Report", medium: Medium) -> Iterable[Table]:
        return ()

    def charts(self, report: "Report") -> Charts:
        return {}

    def figures(self, report: "Report") -> Sequence[str]:
        """Which of the report's charts a paper would print."""
        return ()

    def json(self, report: "Report") -> Json:
        return {}

    def write(self, report: "Report", prose: Prose) -> None:
        """Add sentences."""
