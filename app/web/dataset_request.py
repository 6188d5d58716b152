"""What every request for a stored dataset has to do: read it, check the options, and work out a report."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NoReturn

from flask import abort, make_response, render_template, request

from ..calculators import ANALYSIS_KINDS
from ..cases import stacked
from ..errors import InputError, Problem
from ..options import Options, one_for
from ..reading.formats.sources import is_packed, open_file
from ..reading.options import ReadOptions
from ..reading.proposal.propose import Proposal, propose
from ..report import Report, analyse
from ..sections import ANALYSES
from ..sections.goals import TARGET_OPTIONS, Goals
from ..sections.section import Section, Task, View
from ..sections.threshold import AUTO, RULES
from ..stats.bootstrap import on_progress
from ..study import Study
from . import context
from .forms import OptionsForm, Texts, validated
from .links import Links
from .more_files import read_alike
from .preferences import query_with_preferences
from .store import StoredDataset

DATA = View("data", "Data", uses_threshold=False)
VIEWS = {view.key: view for view in (*(section.view for section in ANALYSES if section.view), DATA)}
CHECKED = "checked"  # in a reading: the user has seen it
BEFORE = "before"  # in a reading with doubts: the one that Cancel returns to
GROUP_FIELDS = ("choose_on", "reference_group")  # in a URL these hold a group's number, since its name is data


def read_once(
    stored: StoredDataset, reading: ReadOptions, directions: tuple[str, ...]
) -> tuple[Proposal, Study | None]:
    def turn() -> bool:
        with stored.source() as source:
            return context.turn_to_read(stored.size, is_packed(source))

    work = partial(read_stored, stored, reading, directions)
    return context.current().cache.remember(stored.path, (reading, directions), work, turn)


def read_stored(
    stored: StoredDataset, reading: ReadOptions, directions: tuple[str, ...]
) -> tuple[Proposal, Study | None]:
    limits, names = context.current().settings, [stored.origin.name, *stored.origin.added]
    with stored.source() as source:
        proposal, cases = propose(open_file(source, reading, limits), names[0], reading, limits)
    if cases and stored.origin.added:
        parts = [cases]
        for place, name in enumerate(names[1:], 1):
            with stored.source(place) as source:
                parts.append(read_alike(source, name, stored.origin.sheets[place - 1], proposal, reading, limits))
        cases = stacked(parts, names)
    if not cases:
        return proposal, None
    # Directions that were meant for other columns are not applied.
    return proposal, Study.of(cases, directions if len(directions) in (1, len(cases.scores)) else ("higher",))


class DatasetRequest:
    """A bad option or a doubt about the data ends the request with the page that says so."""

    def __init__(self, dataset: str, reading: str, view: str | None = None) -> None:
        """Without a view it is for a download, which has every analysis that was asked for."""
        self.stored = context.current().store.open(context.owner(), dataset)
        self.place, self.reading = {"dataset": dataset, "reading": reading}, self.stored.reading(reading)
        self.view, self.is_download = VIEWS[view or "results"], view is None
        self.given, self.focus = query_with_preferences(), 0
        self.given["threshold"] = [
            text.strip() or AUTO for text in self.given.pop("apply", self.given.get("threshold", [""]))
        ]
        for text in self.given.pop("alerts", ()):  # the page has one field for the two ways of limiting them
            self.given["capacity" if re.fullmatch(r"\s*[1-9][\d, ]*", text) else "max_flagged"] = [text]
        if not any(text.strip() for name in self.view.fields for text in self.given.getlist(name)):
            self.given |= {name: [text] for name, text in self.view.opens_with.items()}
        self.form: OptionsForm = validated(ANALYSIS_KINDS, self.given)
        self.has_lost_rule = "apply" not in request.args and self._drop_rules_without_targets()
        self.proposal: Proposal | None = None
        self.study: Study | None = None

    def _drop_rules_without_targets(self) -> bool:
        """Clearing a target must not take all the figures with it."""
        lost = TARGET_OPTIONS.keys() - self.form.options().of(Goals).targets
        if self.form.errors or lost.isdisjoint(self.form.threshold.data):
            return False
        self.given["threshold"] = [AUTO if text.lower() in lost else text for text in self.given["threshold"]]
        self.form = validated(ANALYSIS_KINDS, self.given)
        return True

    def read(self) -> Proposal:
        self.proposal, self.study = read_once(self.stored, self.read_options, self.form.direction.data)
        if self.study:
            scores = len(self.study.scores)
            self.focus = min(max(request.args.get("score", 1, type=int), 1), scores) - 1
            for name, usual in (("threshold", AUTO), ("direction", "higher")):
                if len(self.given.getlist(name)) not in (0, 1, scores):
                    self.form = validated(ANALYSIS_KINDS, self.given | {name: [usual]})
        return self.proposal

    @property
    def is_settled(self) -> bool:
        """Whether results may be shown: there are no doubts, and the user has seen whatever deserves a look."""
        return bool(self.study and self.proposal and (CHECKED in self.reading or not self.proposal.deserves_a_look))

    @cached_property
    def read_options(self) -> ReadOptions:
        return validated((ReadOptions,), self.reading).options().of(ReadOptions)

    def report(self) -> Report:
        """Once the data have been read without doubts."""
        assert self.study
        sections = [one for one in ANALYSES if self.is_download or not one.views or self.view.key in one.views]
        options = self._options(self.study)
        self.form.show(problem for problem in options.problems() if self._is_shown(problem))
        is_whole = self.is_download or self.view.key == "paper"
        while not self.form.errors:
            token = on_progress.set(self._note_progress)
            try:
                return analyse(self.study, options, sections, self._run, self.focus, is_whole)
            except InputError as error:
                (problem,) = error.problems
                if self._is_shown(problem) or not options.values.get(problem.field):
                    self.form.show([problem])
                # An option left over from another view or other columns must not block this one.
                options = replace(options, values={**options.values, problem.field: None})
            finally:
                on_progress.reset(token)
        return self.refuse(self.view.key)

    def _is_shown(self, problem: Problem) -> bool:
        return problem.field == "threshold" or (problem.field in self.view.fields and not self.is_download)

    def _options(self, study: Study) -> Options:
        names = {str(number): group.name for number, group in enumerate(study.groups, 1)}
        groups = {field: names.get(self.form[field].data) for field in GROUP_FIELDS}
        if not any(one in (*RULES, AUTO) for one in self.form.threshold.data):  # a number was set since
            groups |= {"choose_on": None, "reference_group": groups["reference_group"] or groups["choose_on"]}
        return self.form.options(**groups)

    def _run(self, task: Task, work: Callable[[], Section | None]) -> Section | None:
        assert self.study
        turn = partial(context.turn_for, task, self.study)
        if not task.section.is_slow:
            return work()
        return context.current().cache.remember(
            self.stored.path, (self.read_options, self.form.direction.data, task), work, turn
        )

    def _note_progress(self, done: int, total: int) -> None:
        context.check_deadline()
        self.stored.note_progress(done, total)

    @property
    def thresholds(self) -> list[str]:
        """As typed, one for each score."""
        typed = tuple(self.form.threshold.texts)
        return [one_for(score.index, typed) for score in self.study.scores] if self.study else list(typed)

    @property
    def query(self) -> Texts:
        query = self.form.changed()
        query["threshold"] = (
            [] if self.form.threshold.process_errors or set(self.thresholds) == {AUTO} else self.thresholds
        )
        return Texts(query | {"score": [str(self.focus + 1)] if self.focus else []})

    @property
    def tabs(self) -> Sequence[View]:
        assert self.study
        columns = self.proposal.columns if self.proposal else ()
        could_group = any(column.has_few_values and not column.role for column in columns)
        offered = (view for view in VIEWS.values() if view is not DATA)
        return [
            one
            for one in offered
            if one is self.view
            or one.applies(self.study, self.study.scores[self.focus])
            or (one.key == "groups" and could_group)
        ]

    def render(self, template: str, report: Report | None = None, **more: Any) -> str:
        links = Links(self.query, self.place, tuple(self.thresholds), self.focus)
        known = {"form": self.form, "links": links, "visit": self, "study": self.study, "view": self.view}
        return render_template(f"dataset/{template}.html", **known | report_context(report) | more)

    def refuse(self, template: str, **more: Any) -> NoReturn:
        abort(make_response(self.render(template, **more), 422))


def report_context(report: Report | None) -> dict[str, Any]:
    if report is None:
        return {"report": None}
    return {
        "report": report,
        "style": report.style,
        "tables": {table.key: table for table in report.tables("page")},
        "charts": report.charts(),
    }
