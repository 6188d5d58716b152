"""Runs the sections of a report, and gathers what they show. Each page and export is a rendering of one Results."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from . import __version__
from .analysis import Analysis
from .errors import Notice
from .options import Display, Level
from .render.document import Headline, Medium, Table
from .render.json_values import merge, plain
from .render.prose import Prose
from .render.style import Style
from .saved.originals import Originals
from .sections.by_result import corrected_by_result
from .sections.compare import Compare
from .sections.curves import Curves
from .sections.new_data import NewData
from .sections.point import Point
from .sections.requirements import Requirements
from .sections.section import Charts, Context, Found, Job, Runner, Section, Task
from .sections.threshold import Threshold
from .sections.thresholds import Best
from .sections.working import Working
from .stats.counts import Counts
from .stats.estimate import Estimate
from .study import Scored, Study
from .text import listed, quoted

_ROC_CHARTS = ("compare-roc", "groups-roc", "roc")  # a paper prints the first that a report has


def run_at_once(task: Task, work: Callable[[], Section | None]) -> Section | None:
    return work()


def analyse(
    study: Study,
    analysis: Analysis,
    sections: Sequence[type[Section]],
    run: Runner = run_at_once,
    only_score: int | None = None,
) -> "Results":
    """Work out some sections, with those that they need. A server's `run` keeps results and takes turns."""
    study = corrected_by_result(study, analysis, run)
    every_score = range(max(len(study.scores), 1))
    results: dict[Task, Section | None] = {}

    def task_of(section: type[Section], score: int) -> Task:
        score = score if section.is_per_score else 0
        scores_needed = [score] if section.is_per_score else every_score
        needs = dict.fromkeys(task_of(needed, place) for needed in section.needs for place in scores_needed)
        test = study.scores[score].reference if study.scores else None
        asked = tuple(analysis.of(kind, test) for kind in section.asks)
        return Task(section, score, asked, tuple(needs), study.reweighted_at)

    def result_of(task: Task) -> Section | None:
        if task not in results:
            job = Job(task, study, [result_of(needed) for needed in task.needs])
            results[task] = run(task, lambda: task.section.of(job)) if task.section.is_wanted(job) else None
        return results[task]

    for section in sections:
        for score in every_score if only_score is None else [only_score]:
            result_of(task_of(section, score))
    found = {(task.section, task.score): result for task, result in results.items() if result is not None}
    return Results(study, analysis, tuple(sections), found, only_score or 0)


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """Everything that was worked out, seen from one score: the one in focus."""

    study: Study
    analysis: Analysis
    order: tuple[type[Section], ...]
    found: Mapping[tuple[type[Section], int], Section]  # by the section and the score's place
    focus: int = 0
    originals: Originals | None = None  # the files, if they can be saved with it

    @property
    def score(self) -> Scored:
        return self.study.scores[self.focus]

    @cached_property
    def style(self) -> Style:
        has_scores = any(not score.is_prediction for score in self.study.scores)
        return Style.of(self.analysis.of(Display), self.analysis.of(Level).confidence, has_scores)

    @property
    def title(self) -> str:
        if summary := self.study.summary:
            return f"{listed([score.name for score in self.study.scores])} against {summary.label_column}"
        return "Results from four counts" if self.study.scores else getattr(self.order[0], "title", "")

    def for_each_score(self) -> list["Results"]:
        return [replace(self, focus=score.index) for score in self.study.scores]

    def get(self, kind: type[Found]) -> Found | None:
        return self.context(kind).get(kind)

    def __getitem__(self, kind: type[Found]) -> Found:
        return self.context(kind)[kind]

    def context(self, section: type[Section]) -> Context:
        return Context(section, self.study, self.analysis, self.style, self.found, self.focus)

    def parts(self) -> Iterator[tuple[Section, Context]]:
        """Each section with its context, for every score. The score in focus comes first."""
        others = [score.index for score in self.study.scores if score.index != self.focus]
        for kind in self.order:
            for focus in [self.focus, *others] if kind.is_per_score else [self.focus]:
                context = replace(self.context(kind), focus=focus)
                if section := context.get(kind):
                    yield section, context

    @cached_property
    def _own_parts(self) -> list[tuple[Section, Context]]:
        return [(section, context) for section, context in self.parts() if context.focus == self.focus]

    # What the sections show together.

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        return ChainMap(*(section.estimates() for section, _ in reversed(self._own_parts)))  # type: ignore[arg-type]

    @property
    def notices(self) -> list[Notice]:
        notices = (notice for section, context in self.parts() for notice in section.notices(context))
        return list({notice.message: notice for notice in notices}.values())

    def headlines(self) -> list[Headline]:
        """A later section's headline replaces an earlier one with its key, and any section may remark on one."""
        by_key: dict[str, Headline] = {}
        remarks: dict[str, str] = {}
        for section, context in self._own_parts:
            by_key |= {headline.key: headline for headline in section.headlines(context)}
            remarks |= section.remarks(context)
        return [replace(headline, remark=remarks.get(key, "")) for key, headline in by_key.items()]

    def tables(self, medium: Medium) -> list[Table]:
        """A page has only those of the score in focus."""
        parts = self._own_parts if medium == "page" else self.parts()
        return [table for section, context in parts for table in self.tables_of(section, context, medium)]

    def tables_of(self, section: Section, context: Context, medium: Medium) -> list[Table]:
        """Among several scores each table says whose it is, and another score's has its number after its key."""
        tables = list(section.tables(context, medium))
        if not section.is_per_score or len(self.study.scores) < 2 or medium == "page":
            return tables
        name = quoted(context.score.name)
        ending = "" if context.focus == self.focus else f"_{context.focus + 1}"
        whose = [f"These figures are for {name}."] if medium == "complete" else []
        return [
            replace(table, key=table.key + ending, title=f"{name}: {table.title}", notes=[*whose, *table.notes])
            for table in tables
        ]

    def charts(self) -> Charts:
        return {name: draw for section, context in self._own_parts for name, draw in section.charts(context).items()}

    @property
    def figures(self) -> list[str]:
        """The names of the charts that a paper would print."""
        charts = self.charts()
        curves = [name for name in _ROC_CHARTS if name in charts]
        return curves[:1] + [name for name in ("flow", "size") if name in charts]

    @cached_property
    def prose(self) -> dict[str, str]:
        prose = Prose(self.style.journal)
        for section, context in self.parts():
            is_of_a_score = section.is_per_score and self.study.summary
            with prose.about(quoted(context.score.name) if is_of_a_score else ""):
                section.write(context, prose)
        return prose.paragraphs(__version__)

    def to_dict(self) -> dict[str, Any]:
        notices = [{"code": notice.code, "message": notice.message} for notice in self.notices]
        document: dict[str, Any] = {"version": __version__, "notices": notices}
        scores = [{"name": score.name, "direction": score.direction} for score in self.study.scores]
        for section, context in self.parts():
            part = section.json(context)
            if context.focus == self.focus:
                merge(document, plain(part))
            if section.is_per_score and len(scores) > 1:
                merge(scores[context.focus], plain(part))
        if len(scores) > 1:
            document["scores"] = scores
        return document | self.prose | {"paragraph": " ".join(self.prose.values())}

    # What single sections show, for the templates and the public report.

    @property
    def counts(self) -> Counts[int] | None:
        """None without cases."""
        point = self.get(Point)
        return point.counts(self.score) if point else None

    @property
    def threshold(self) -> Threshold | None:
        point = self.get(Point)
        if not (point and point.threshold):
            return None
        new_data = self.get(NewData)
        return replace(point.threshold, on_new_data=new_data.rates) if new_data else point.threshold

    @property
    def passed(self) -> bool | None:
        """None without requirements."""
        requirements = self.get(Requirements)
        return requirements.passed if requirements else None

    @property
    def rule_in_words(self) -> str:
        return self[Point].rule_in_words(self.context(Point))

    @property
    def workings(self) -> dict[str, Working]:
        return self[Point].workings(self.context(Point))

    @property
    def best_in_brief(self) -> Table:
        return self[Best].brief(self.context(Best))

    @property
    def verdicts(self) -> list[str]:
        compare = self.get(Compare)
        return compare.verdicts(self.context(Compare)) if compare else []

    def threshold_blocks(self, size: int) -> Iterator[pl.DataFrame]:
        curves = self.get(Curves)
        return curves.blocks(self.context(Curves), size) if curves else iter(())
