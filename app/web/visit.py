"""One request for a stored dataset: its address, its data as that reads them, and the page that answers it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NoReturn

from flask import abort, make_response, render_template, request

from ..analysis import Analysis
from ..errors import InputError, Problem
from ..reading.options import ReadOptions
from ..reading.proposal.propose import Proposal
from ..results import Results, analyse
from ..saved.keywords import pinned
from ..sections.section import Cost, Section, Task
from ..stats.bootstrap import on_progress
from ..study import Study
from . import context
from .address import Address
from .fitting import Fitting
from .forms import OptionsForm, form_for
from .pages import BANDS, CALIBRATION, GROUPS, TABS, Page
from .stored_study import StudyKey, read_once
from .template_helpers import shown_with

USUAL_BANDS = "10"


@dataclass
class Visit:
    """With `problems` the data hold no table. With a proposal and no study, there are doubts."""

    address: Address
    page: Page
    proposal: Proposal | None = None
    study: Study | None = None
    problems: tuple[Problem, ...] = ()
    dropped: tuple[str, ...] = ()  # a sentence for each choice that no longer fits

    @classmethod
    def of(cls, dataset: str, key: str, page: Page) -> "Visit":
        stored = context.current().store.open(context.owner(), dataset)
        address = Address.of_request(stored, key, page.key)
        try:
            proposal, study = read_once(stored, address.analysis)
        except InputError as error:
            return cls(address, page, problems=error.problems)
        if study is None:
            return cls(address, page, proposal)
        address = address.of_tests([score.reference for score in study.scores])
        fitting = Fitting(_with_usual_bands(address, page))
        fitting.to_groups(study)
        fitting.to_targets(study)
        if page is not CALIBRATION:  # where it is an error beside its own control
            fitting.to_probabilities(study)
        return cls(replace(address, analysis=fitting.analysis), page, proposal, study, dropped=tuple(fitting.words))

    @property
    def analysis(self) -> Analysis:
        return self.address.analysis

    @property
    def is_settled(self) -> bool:
        """Whether results may be shown: there are no doubts, and the user has seen whatever deserves a look."""
        if self.study is None or self.proposal is None:
            return False
        return self.address.is_checked or not self.proposal.deserves_a_look

    @property
    def pinned_analysis(self) -> Analysis:
        """For a change to the data: with what the user has seen results for stated as their choice."""
        return pinned(self.analysis, self.proposal.understood) if self.proposal and self.is_settled else self.analysis

    @property
    def way_back(self) -> str:
        """The URL of the latest results, or nothing if there have been none."""
        return self.address.url("results") if self.is_settled else self.address.way_back

    @cached_property
    def form(self) -> OptionsForm:
        return form_for(self.analysis, self.address.test)

    @property
    def tabs(self) -> list[Page]:
        assert self.study
        assert self.proposal
        score = self.study.scores[self.address.focus]
        could_group = any(column.has_few_values and not column.role for column in self.proposal.columns)
        return [
            page
            for page in TABS
            if page.key == self.page.key or page.applies(self.study, score) or (page is GROUPS and could_group)
        ]

    def results(self) -> Results:
        """Of data without doubts. A bad option ends the request with the page that says so."""
        assert self.study
        # Half of a pair, such as one of the two costs, waits on its own page and blocks no other.
        for problem in self.analysis.conflicts():
            if self.page.needs_whole_analysis or problem.field in self.page.fields:
                self.form.show([problem])
        if not self.form.errors:
            only_score = None if self.page.is_for_every_score else self.address.focus
            token = on_progress.set(self._note_progress)
            try:
                sections = self.page.sections_for(self.analysis)
                results = analyse(self.study, self.analysis, sections, self._run, only_score)
                return replace(results, focus=self.address.focus)
            except InputError as error:
                self.form.show(error.problems)
            finally:
                on_progress.reset(token)
        return self.refuse(self.page.key)

    def render(self, template: str, results: Results | None = None, **more: Any) -> str:
        known = {"visit": self, "address": self.address, "links": self.address.links, "form": self.form}
        study = results.study if results else self.study  # which may have been re-weighted
        return render_template(f"dataset/{template}.html", study=study, **known, **shown_with(results), **more)

    def refuse(self, template: str, **more: Any) -> NoReturn:
        abort(make_response(self.render(template, **more), 422))

    def _run(self, task: Task, work: Callable[[], Section | None]) -> Section | None:
        assert self.study
        if task.section.cost is Cost.QUICK:
            return work()
        directions = tuple(score.direction for score in self.study.scores)
        key = (StudyKey(self.analysis.of(ReadOptions), directions), task)
        wait_for_turn = partial(context.turn_for, task, self.study)
        return context.current().cache.remember(self.address.stored.path, key, work, wait_for_turn)

    def _note_progress(self, done: int, total: int) -> None:
        context.check_deadline()
        self.address.stored.note_progress(done, total)


def _with_usual_bands(address: Address, page: Page) -> Analysis:
    """The Bands page always shows some, so its downloads must have them too. They come with its box, even if empty."""
    analysis = address.analysis
    is_from_bands = page is BANDS or "bands" in request.args
    if is_from_bands and not (analysis.texts("bands") or analysis.texts("cut", address.test)):
        return analysis.changing(bands=USUAL_BANDS)
    return analysis
