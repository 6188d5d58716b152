"""Everything that the analyses found. Each page and export is a rendering of one Report."""

import os
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from . import __version__
from .errors import Notice, refusal
from .exports.formats import FORMATS, format_for
from .exports.text_report import text_report
from .files import write_whole
from .options import Display, Kind, Level, Options, Prevalence
from .render.document import Headline, Medium, Table
from .render.json_values import merge, plain
from .render.prose import Prose
from .render.style import Style
from .sections.curves import Curves
from .sections.groups import GroupResult, Groups
from .sections.new_data import NewData
from .sections.point import Point
from .sections.section import Charts, Found, Job, Section, Task
from .sections.threshold import Threshold
from .stats.counts import Counts
from .stats.estimate import Estimate
from .study import Scored, Study
from .text import listed, quoted

Runner = Callable[[Task, Callable[[], Section | None]], Section | None]


def analyse(
    study: Study,
    options: Options,
    sections: Sequence[type[Section]],
    run: Runner = lambda task, work: work(),
    focus: int = 0,
    is_for_all: bool = True,
) -> "Report":
    """Work out some sections, with those that they need. A server's `run` keeps results and takes turns."""
    everyone, results = range(max(len(study.scores), 1)), dict[Task, Section | None]()

    def task_of(section: type[Section], score: int) -> Task:
        score *= section.is_per_score
        scores = [score] if section.is_per_score else everyone
        needs = dict.fromkeys(task_of(needed, one) for needed in section.needs for one in scores)
        return Task(section, score, tuple(map(options.of, section.asks)), tuple(needs))

    def result_of(task: Task) -> Section | None:
        if task.section.runs_with and not any(map(options.is_given, task.section.runs_with)):
            return None
        if task not in results:
            job = Job(task, study, [result_of(needed) for needed in task.needs])
            results[task] = run(task, lambda: task.section.of(job)) if task.section.is_wanted(job) else None
        return results[task]

    for section in sections:
        for score in everyone if is_for_all else [focus]:
            result_of(task_of(section, score))
    found = {(task.section, task.score): result for task, result in results.items() if result is not None}
    return Report(study, options, tuple(sections), found, focus)


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """The results for one score, which is the first unless it was taken from `scores`, and for all of them together."""

    study: Study
    options: Options
    order: tuple[type[Section], ...]
    results: Mapping[tuple[type[Section], int], Section]
    focus: int = 0

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        """Each figure by its key, with `value`, `low`, `high`, `standard_error` and `reason`."""
        return ChainMap(*(section.estimates() for section in reversed(self._sections)))  # type: ignore[arg-type]

    @property
    def counts(self) -> Counts[int]:
        """`tp`, `fp`, `fn` and `tn`. With weights they are weighted totals."""
        if not (point := self.get(Point)):
            raise AttributeError("This report has no cases, and so no counts.")
        return self.score.amounts(point.metrics.counts)

    @property
    def threshold(self) -> Threshold | None:
        """Its `value`, `rule`, `chosen_on`, `is_default` and `on_new_data`. Yes/no predictions have none."""
        point = self.get(Point)
        if not (point and point.threshold):
            return None
        new_data = self.get(NewData)
        return replace(point.threshold, on_new_data=new_data.rates) if new_data else point.threshold

    @property
    def scores(self) -> Mapping[str, "Report"]:
        """The same report for each score, by its name."""
        return {score.name: self.at(score.index) for score in self.study.scores}

    @property
    def groups(self) -> Mapping[str, GroupResult]:
        """Each group's `counts` and `metrics`, by its name."""
        return {one.name: one for one in found.groups} if (found := self.get(Groups)) else {}

    @property
    def notices(self) -> list[Notice]:
        """What to know before trusting the figures."""
        return list({one.message: one for section, report in self.parts() for one in section.notices(report)}.values())

    @cached_property
    def prose(self) -> dict[str, str]:
        """The `methods` and `results` paragraphs."""
        prose = Prose(self.style.journal)
        for section, report in self.parts():
            is_of_a_score = section.is_per_score and self.study.summary
            with prose.about(quoted(report.score.name) if is_of_a_score else ""):
                section.write(report, prose)
        return prose.paragraphs(__version__)

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        each: list[dict[str, Any]] = [{"name": score.name, "direction": score.direction} for score in self.study.scores]
        document = {
            "version": __version__,
            "notices": [{"code": one.code, "message": one.message} for one in self.notices],
        }
        for section, report in self.parts():
            found = section.json(report)
            if report.focus == self.focus:
                merge(document, plain(found))
            if section.is_per_score and len(each) > 1:
                merge(each[report.focus], plain(found))
        return (
            document
            | ({"scores": each} if len(each) > 1 else {})
            | self.prose
            | {"paragraph": " ".join(self.prose.values())}
        )

    def threshold_table(self) -> pl.DataFrame:
        """A row for each distinct score, strictest first. What is undefined is null."""
        if not self.get(Curves):
            raise refusal("Only scores have a threshold table.")
        return pl.concat(self.threshold_blocks(1_000_000), rechunk=True)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write it as .txt, .json, .csv, .pdf or .docx. An old file is replaced only by a whole report."""
        write_whole(Path(path), FORMATS[format_for(Path(path), format)].render(self))

    def __str__(self) -> str:
        return text_report(self)

    def __repr__(self) -> str:
        return text_report(self)

    def _repr_html_(self) -> str:
        from .render.templating import notebook_html  # Jinja is needed only here

        return notebook_html(self)

    # What follows is for the analyses and the formats.

    @property
    def score(self) -> Scored:
        return self.study.scores[self.focus]

    @cached_property
    def style(self) -> Style:
        has_scores = any(not score.is_prediction for score in self.study.scores)
        return Style.of(self.options.of(Display), self.options.of(Level).confidence, has_scores)

    @property
    def title(self) -> str:
        if not (summary := self.study.summary):
            return "Results from four counts" if self.study.scores else getattr(self.order[0], "title", "")
        return f"{listed([score.name for score in self.study.scores])} against {summary.label_column}"

    @property
    def whose(self) -> str:
        """The start of a sentence about one score among several."""
        return f"for {quoted(self.score.name)}, " if len(self.study.scores) > 1 else ""

    @property
    def sample(self) -> str:
        """How a table says that it is at the sample's prevalence, when another one is stated too."""
        return "at the sample's prevalence" if self.options.of(Prevalence).prevalence else ""

    def asked(self, kind: type[Kind]) -> Kind:
        return self.options.of(kind)

    def at(self, score: int) -> "Report":
        return self if score == self.focus else replace(self, focus=score)

    def get(self, kind: type[Found]) -> Found | None:
        found = self.results.get((kind, self.focus * kind.is_per_score))
        return found if isinstance(found, kind) else None

    def __getitem__(self, kind: type[Found]) -> Found:
        if (found := self.get(kind)) is None:
            raise KeyError(kind.__name__)
        return found

    def section(self, name: str) -> Section | None:
        """For templates."""
        return next((one for one in self._sections if type(one).__name__ == name), None)

    @cached_property
    def _sections(self) -> list[Section]:
        return [found for kind in self.order if (found := self.get(kind))]

    def parts(self) -> Iterator[tuple[Section, "Report"]]:
        """Each section, with the report at its score. This score comes first."""
        reports = [self, *(self.at(score.index) for score in self.study.scores if score.index != self.focus)]
        for kind in self.order:
            yield from ((found, one) for one in reports[: None if kind.is_per_score else 1] if (found := one.get(kind)))

    def headlines(self) -> list[Headline]:
        """A later section's headline replaces an earlier one with its key, and any section may remark on one."""
        by_key = {headline.key: headline for section in self._sections for headline in section.headlines(self)}
        remarks = {key: text for section in self._sections for key, text in section.remarks(self).items()}
        return [replace(headline, remark=remarks.get(key, "")) for key, headline in by_key.items()]

    def tables_of(self, section: Section, report: "Report", medium: Medium) -> list[Table]:
        """Among several scores each table says whose it is, and another score's has its number after its key."""
        tables = list(section.tables(report, medium))
        if not section.is_per_score or len(self.study.scores) < 2 or medium == "page":
            return tables
        name, ending = quoted(report.score.name), "" if report.focus == self.focus else f"_{report.focus + 1}"
        said = [f"These figures are for {name}."] if medium == "complete" else []
        return [
            replace(one, key=one.key + ending, title=f"{name}: {one.title}", notes=[*said, *one.notes])
            for one in tables
        ]

    def tables(self, medium: Medium) -> list[Table]:
        """A page has only its own score's."""
        parts = ((section, self) for section in self._sections) if medium == "page" else self.parts()
        return [table for section, report in parts for table in self.tables_of(section, report, medium)]

    def charts(self) -> Charts:
        return {name: chart for section in self._sections for name, chart in section.charts(self).items()}

    @property
    def figures(self) -> list[str]:
        return [name for section in self._sections for name in section.figures(self)]

    def threshold_blocks(self, size: int) -> Iterator[pl.DataFrame]:
        return curves.blocks(self, size) if (curves := self.get(Curves)) else iter(())
