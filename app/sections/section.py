"""What a section of a report is, and what it may see while it is worked out and while it is shown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import ClassVar, Self, TypeVar

from ..analysis import Analysis
from ..errors import Notice
from ..options import Kind, OptionSet, Prevalence
from ..render.charts.spec import Chart
from ..render.document import Headline, Medium, Table
from ..render.json_values import Json
from ..render.prose import Prose
from ..render.style import Style
from ..stats.estimate import Estimate
from ..study import Scored, Study
from ..text import quoted

Found = TypeVar("Found", bound="Section")
Charts = Mapping[str, Callable[[], Chart | None]]  # by the name that each has in a URL


class Cost(Enum):
    QUICK = auto()
    SLOW = auto()  # its time grows with the rows, so a server keeps its result
    HEAVY = auto()  # it can take seconds even on a small file, so it also waits for a turn


class Section:
    """A subclass holds one part of the results. `of` works it out, and each other method adds it to every output."""

    asks: ClassVar[tuple[type[OptionSet], ...]] = ()  # the options that it is worked out from
    needs: ClassVar[tuple[type["Section"], ...]] = ()  # the sections that it is worked out from
    reads: ClassVar[tuple[type["Section"], ...]] = ()  # others that it looks at when it is shown, if they ran
    is_per_score: ClassVar[bool] = True
    cost: ClassVar[Cost] = Cost.QUICK

    @classmethod
    def is_wanted(cls, job: "Job") -> bool:
        """Asked before a slow section waits for its turn."""
        return True

    @classmethod
    def of(cls, job: "Job") -> Self | None:
        """None where it does not apply."""
        return cls()

    def estimates(self) -> Mapping[str, Estimate]:
        return {}

    def headlines(self, context: "Context") -> Iterable[Headline]:
        return ()

    def remarks(self, context: "Context") -> Mapping[str, str]:
        """A line to stand under a headline, by its key."""
        return {}

    def notices(self, context: "Context") -> Iterable[Notice]:
        return ()

    def tables(self, context: "Context", medium: Medium) -> Iterable[Table]:
        return ()

    def charts(self, context: "Context") -> Charts:
        return {}

    def json(self, context: "Context") -> Json:
        return {}

    def write(self, context: "Context", prose: Prose) -> None:
        """Add sentences."""


@dataclass(frozen=True)
class Task:
    """All that a section's result depends on, for one study. So it can be a cache's key."""

    section: type[Section]
    score: int
    asked: tuple[OptionSet, ...]
    needs: tuple["Task", ...]
    reweighted_at: tuple[float, ...] = ()  # the thresholds that the study's weights depend on


# Does a task's work, or finds its result kept.
Runner = Callable[[Task, Callable[[], Section | None]], Section | None]


@dataclass(frozen=True)
class Job:
    """A task with its inputs. A section is worked out from only the options and results that it declares."""

    task: Task
    study: Study
    results: Sequence[Section | None]

    @property
    def score(self) -> Scored:
        return self.study.scores[self.task.score]

    def asked(self, kind: type[Kind]) -> Kind:
        return next(options for options in self.task.asked if isinstance(options, kind))

    def needed(self, kind: type[Found]) -> list[Found]:
        """For a section of all the scores, one result for each."""
        return [result for result in self.results if isinstance(result, kind)]

    def needed_for(self, kind: type[Found], score: Scored) -> Found | None:
        """One score's result, if it has one."""
        for task, result in zip(self.task.needs, self.results, strict=True):
            if task.score == score.index and isinstance(result, kind):
                return result
        return None


@dataclass(frozen=True)
class Context:
    """What a section sees while it is shown for one score: the options, and the results that it declares."""

    section: type[Section]
    study: Study
    analysis: Analysis
    style: Style
    results: Mapping[tuple[type[Section], int], Section]  # by the section and the score's place
    focus: int

    @property
    def score(self) -> Scored:
        return self.study.scores[self.focus]

    @property
    def whose(self) -> str:
        """The start of a sentence about one score among several."""
        return f"for {quoted(self.score.name)}, " if len(self.study.scores) > 1 else ""

    @property
    def sample(self) -> str:
        """How a table says that it is at the sample's prevalence, when another one is stated too."""
        return "at the sample's prevalence" if self.asked(Prevalence).prevalence else ""

    def asked(self, kind: type[Kind]) -> Kind:
        return self.analysis.of(kind, self.score.reference if self.study.scores else None)

    def for_each_score(self) -> list["Context"]:
        return [replace(self, focus=score.index) for score in self.study.scores]

    def get(self, kind: type[Found]) -> Found | None:
        """None if it did not run for this score."""
        if kind not in (self.section, *self.section.needs, *self.section.reads):
            raise LookupError(f"{self.section.__name__} must declare that it reads {kind.__name__}")
        found = self.results.get((kind, self.focus if kind.is_per_score else 0))
        return found if isinstance(found, kind) else None

    def __getitem__(self, kind: type[Found]) -> Found:
        found = self.get(kind)
        if found is None:
            raise KeyError(kind.__name__)
        return found
